"""Black-box measurements of any language server. See README.md."""

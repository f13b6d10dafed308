"""Rust, with every `cfg` at once."""

from ragnav_lsp.inference.language import Language

RUST = Language(
    name="rust",
    group="rust",
    suffixes=(".rs",),
    grammar="tree_sitter_rust:language",
    extractor="ragnav_lsp.languages.rust.extract:extract",
    semantics="ragnav_lsp.languages.rust.semantics:RustSemantics",
    testing="ragnav_lsp.languages.rust.testing:RustTests",
    modules="ragnav_lsp.languages.rust.modules:RustModules",
    configs=("Cargo.toml",),
    prelude="rust/prelude.txt",
    shares_names=lambda text: b"macro_rules" in text,
)

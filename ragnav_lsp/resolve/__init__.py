"""Works out what names mean, when asked, from per-file facts. It knows no language by name.

`names` follows scopes and imports, `members` follows receivers and inheritance, `evaluate` and
`calls` follow values, and `uses` puts them together. They call one another freely, always through
one Resolver, which holds the memos and bounds the work.
"""

from ragnav_lsp.resolve.resolver import Resolver

__all__ = ["Resolver"]

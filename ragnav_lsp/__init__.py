"""Find your way around a large repository.

The public Python API is the names in `__all__`, the values in `ragnav_lsp.results` and
`ragnav_lsp.gateway.compute_route` with its result. Everything else may change.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ragnav_lsp.errors import ArgumentError, Cancelled, RagNavError

if TYPE_CHECKING:
    from ragnav_lsp.navigator import Navigator

__version__ = "0.1.0"
__all__ = ["ArgumentError", "Cancelled", "Navigator", "RagNavError"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that build workers and `--help` do not pay for it.
    if name == "Navigator":
        from ragnav_lsp.navigator import Navigator

        return Navigator
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

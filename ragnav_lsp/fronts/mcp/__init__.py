"""The MCP server, for coding agents. Only `server` imports the SDK, which is an extra."""

from __future__ import annotations

import importlib.util

from ragnav_lsp.errors import RagNavError
from ragnav_lsp.fronts import heap


def serve(repo: str | None, mode: str, auto_index: bool, is_compact: bool) -> None:
    """Serves on standard input and output until the input ends."""
    if importlib.util.find_spec("mcp") is None:
        raise RagNavError(
            "The MCP server needs the extra [mcp]. In a clone of ragnav-lsp, run: "
            "pip install '.[mcp]'"
        )
    from ragnav_lsp.fronts.mcp import server

    heap.keep_small()
    server.run(repo, mode == "human", auto_index, is_compact)

"""Serves the tools through the MCP SDK, while a background indexer keeps the index fresh."""

from __future__ import annotations

import json
import re
import threading
from typing import Any

import anyio
import anyio.to_thread
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ragnav_lsp import __version__
from ragnav_lsp.errors import RagNavError
from ragnav_lsp.fronts.mcp import tools
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.workspace.indexer import BackgroundIndexer

_INSTRUCTIONS = (
    "Finds your way around this repository. Start with get_route to learn what to read; each "
    "fetch_ref names a tool and its argument. Use where_used and lineage instead of text search, "
    "and impact after an edit to see what it reaches and which tests to run. Every answer sees "
    "the files as they are now. A hit marked possible matches by name alone. An empty "
    "answer proves nothing while its gaps list is not empty."
)


def run(navigator: Navigator, is_human: bool, auto_index: bool) -> None:
    offered = tools.offered(is_human)

    async def list_tools(_: Any, __: Any) -> types.ListToolsResult:
        listed = [
            types.Tool(
                name=name,
                description=tools.description(command),
                input_schema=tools.schema(command),
                annotations=types.ToolAnnotations(
                    read_only_hint=tools.is_read_only(command),
                    destructive_hint=False,
                    open_world_hint=False,
                ),
            )
            for name, command in offered.items()
        ]
        return types.ListToolsResult(tools=listed)

    async def call_tool(_: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if (command := offered.get(params.name)) is None:
            hint = " It needs --mode human." * (params.name in tools.offered(True))
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name!r:.60}.{hint}")
        cancel = threading.Event()
        given = navigator.pinned(cancel), command, params.arguments or {}
        try:
            result = await anyio.to_thread.run_sync(tools.call, *given, abandon_on_cancel=True)
        except RagNavError as error:
            return types.CallToolResult(content=[_text(str(error))], is_error=True)
        finally:
            cancel.set()
        text = _text(json.dumps(result, ensure_ascii=False, separators=(",", ":")))
        return types.CallToolResult(content=[text], structured_content=json.loads(text.text))

    async def serve() -> None:
        server = Server(
            "ragnav-lsp",
            version=__version__,
            instructions=_INSTRUCTIONS,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    indexer = BackgroundIndexer(
        str(navigator.root),
        read_status=lambda: navigator.status(idle=True),
        build=lambda cancel: navigator.pinned(cancel).build(),
    )
    if auto_index:
        threading.Thread(target=indexer.run, name="indexer", daemon=True).start()
    try:
        anyio.run(serve)
    finally:
        indexer.stop()


def _text(text: str) -> types.TextContent:
    """The name of a file may hold bytes that are not UTF-8."""
    return types.TextContent(type="text", text=re.sub("[\ud800-\udfff]", "\ufffd", text))

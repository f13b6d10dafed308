"""Serves the tools through the MCP SDK, while a background indexer keeps the index fresh."""

from __future__ import annotations

import json
import logging
import re
import threading
from pathlib import Path
from typing import Any

import anyio
import anyio.to_thread
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ragnav_lsp import __version__
from ragnav_lsp.errors import RagNavError
from ragnav_lsp.fronts.mcp import answers, compact, roots, structured, tools

_INSTRUCTIONS = (
    "Finds your way around this repository by what names mean, not by how they are spelled. "
    "Start with overview, or with get_route to learn what to read about a question; sourceBudget "
    "adds the code of its stops. source gives one definition without the rest of its file. Use "
    "where_used, lineage and implementations for a symbol, above all one with a common name, and "
    "impact after an edit to see what it reaches and which tests to run. Text search such as grep "
    "is the better tool for messages, comments, configuration, documentation, regular expressions "
    "and names built at run time, and for the files that an answer says it has not seen. Every "
    "answer sees the files as they are now. A hit marked possible may be of another symbol. An "
    "empty answer proves nothing if it has gaps."
)
_ROOTS = "roots"
_ROOTS_TIMEOUT_SECONDS = 5

Context = ServerRequestContext[Any, Any]


def run(repo: str | None, is_human: bool, auto_index: bool, is_compact: bool) -> None:
    with roots.Navigators(auto_index) as navigators:
        handlers = _Handlers(navigators, Path(repo) if repo else None, is_human, is_compact)
        server = Server(
            "ragnav-lsp",
            version=__version__,
            instructions=_INSTRUCTIONS,
            on_list_tools=handlers.list_tools,
            on_call_tool=handlers.call_tool,
        )

        async def serve() -> None:
            async with stdio_server() as (reading, writing):
                await server.run(reading, writing, server.create_initialization_options())

        anyio.run(serve)


class _Handlers:
    def __init__(
        self, navigators: roots.Navigators, repo: Path | None, is_human: bool, is_compact: bool
    ) -> None:
        self._navigators, self._repo, self._is_compact = navigators, repo, is_compact
        self._offered = tools.offered(is_human)
        self._roots_failed = False
        if repo:
            navigators.of(repo)

    async def list_tools(self, context: Context, _: Any) -> types.ListToolsResult:
        if not self._asks_for_roots(context):
            self._navigators.of(self._repo or roots.chosen(()))  # so that indexing starts early
        listed = [
            types.Tool(
                name=name,
                description=tools.description(command, self._is_compact),
                input_schema=tools.schema(command),
                annotations=types.ToolAnnotations(
                    read_only_hint=tools.is_read_only(command),
                    destructive_hint=tools.is_destructive(command),
                    open_world_hint=False,
                ),
            )
            for name, command in self._offered.items()
        ]
        return types.ListToolsResult(tools=listed)

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if (command := self._offered.get(params.name)) is None:
            hint = " It needs --mode human." * (params.name in tools.offered(True))
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name!r:.60}.{hint}")
        if (root_uris := await self._root_uris(context, params)) is None:
            return types.InputRequiredResult(input_requests={_ROOTS: types.ListRootsRequest()})
        cancel = threading.Event()
        try:
            navigator = self._navigators.of(self._repo or roots.chosen(root_uris))
            given = navigator.pinned(cancel), command, params.arguments or {}
            reply = await anyio.to_thread.run_sync(answers.answer, *given, abandon_on_cancel=True)
        except RagNavError as error:
            return types.CallToolResult(content=[_text(str(error))], is_error=True)
        finally:
            cancel.set()
        if self._is_compact:
            return types.CallToolResult(content=[_text(compact.render(reply))])
        text = _text(
            json.dumps(structured.render(reply), ensure_ascii=False, separators=(",", ":"))
        )
        return types.CallToolResult(content=[text], structured_content=json.loads(text.text))

    def _asks_for_roots(self, context: Context) -> bool:
        capabilities = context.session.client_capabilities
        has_roots = capabilities is not None and capabilities.roots is not None
        return has_roots and not self._repo and not self._roots_failed

    async def _root_uris(
        self, context: Context, params: types.CallToolRequestParams
    ) -> list[str] | None:
        """Asked for at every call, since they may change.

        None if the client must repeat the call with them, which is how the newer protocol asks.
        """
        if not self._asks_for_roots(context):
            return []
        if context.session.can_send_request:
            request = types.ListRootsRequest(), types.ListRootsResult, _ROOTS_TIMEOUT_SECONDS
            try:
                listed: object = await context.session.send_request(*request)
            except (MCPError, ValueError) as error:
                logging.warning(
                    "The client gave no roots, so the working folder is used: %s", error
                )
                self._roots_failed = True
                return []
        elif (listed := (params.input_responses or {}).get(_ROOTS)) is None:
            return None
        return (
            [str(root.uri) for root in listed.roots]
            if isinstance(listed, types.ListRootsResult)
            else []
        )


def _text(text: str) -> types.TextContent:
    """The name of a file may hold bytes that are not UTF-8."""
    return types.TextContent(type="text", text=re.sub("[\ud800-\udfff]", "\ufffd", text))

"""A handler for each message that we serve, and the server that has them all."""

from __future__ import annotations

from ragnav_lsp.fronts.lsp.handlers import (
    code_actions,
    commands,
    lifecycle,
    navigation,
    symbols,
    sync,
)
from ragnav_lsp.fronts.lsp.server import RagNavServer


def create_server() -> RagNavServer:
    server = RagNavServer()
    for module in (lifecycle, sync, navigation, symbols, commands, code_actions):
        for method, handler in module.HANDLERS.items():
            server.feature(method)(handler)
    return server

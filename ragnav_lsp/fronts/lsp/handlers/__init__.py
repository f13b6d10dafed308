"""A handler for each message that we serve, and the server that has them all.

Each module lists its handlers in `HANDLERS`. Requests have `async` handlers, which pygls can
cancel. Notifications have plain ones, which finish before the next message is read.
"""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types as lsp
from pygls import exceptions as rpc

from ragnav_lsp.errors import ArgumentError, Cancelled, RagNavError
from ragnav_lsp.fronts.lsp.handlers import (
    code_actions,
    commands,
    lifecycle,
    navigation,
    overlays,
    symbols,
    sync,
)
from ragnav_lsp.fronts.lsp.server import RagNavServer

RequestHandler = Callable[[RagNavServer, Any], Awaitable[object]]


def create_server() -> RagNavServer:
    server = RagNavServer()
    for module in (lifecycle, sync, navigation, overlays, symbols, commands, code_actions):
        for method, handler in module.HANDLERS.items():
            is_request = inspect.iscoroutinefunction(handler)
            server.feature(method)(_with_error_codes(handler) if is_request else handler)
    return server


def _with_error_codes(handler: RequestHandler) -> RequestHandler:
    """Gives our errors their codes in LSP. pygls would report each as an internal error."""

    async def handle(ls: RagNavServer, params: object) -> object:
        try:
            return await handler(ls, params)
        except ArgumentError as error:
            raise rpc.JsonRpcInvalidParams(str(error)) from error
        except Cancelled as error:
            raise rpc.JsonRpcRequestCancelled(str(error)) from error
        except (RagNavError, OSError) as error:
            raise rpc.JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed) from error

    return handle

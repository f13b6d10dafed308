"""The start and the end of a session, and of a single request."""

from __future__ import annotations

from collections.abc import Mapping

from lsprotocol import types as lsp

from ragnav_lsp.fronts.lsp.handshake import Editor, capabilities
from ragnav_lsp.fronts.lsp.server import RagNavServer


def initialize(ls: RagNavServer, params: Mapping[str, object]) -> lsp.InitializeResult:
    ls.editor = Editor.read(params)
    if ls.editor.pid:
        ls.lifetime.end_with(ls.editor.pid)
    ls.configuration.start(ls.editor.options, ls.editor.gives_settings)
    for uri in ls.editor.folders:
        ls.add_folder(uri)
    ls.protocol.initialized = True
    return lsp.InitializeResult(capabilities(ls.features), ls.protocol.server_info)


def initialized(ls: RagNavServer, _: object) -> None:
    ls.become_ready()


def cancel(ls: RagNavServer, params: lsp.CancelParams) -> None:
    ls.protocol.cancel(params.id)


def shutdown(ls: RagNavServer, _: object) -> None:
    ls.protocol.shut_down = True
    ls.stop_work()


def exit_(ls: RagNavServer, _: object) -> None:
    ls.lifetime.end(0 if ls.protocol.shut_down else 1)


HANDLERS = {
    lsp.INITIALIZE: initialize,
    lsp.INITIALIZED: initialized,
    lsp.CANCEL_REQUEST: cancel,
    lsp.SHUTDOWN: shutdown,
    lsp.EXIT: exit_,
}

"""The start and the end of a session."""

from __future__ import annotations

from lsprotocol import types as lsp

from ragnav_lsp.fronts.lsp.converter import InitializeParams
from ragnav_lsp.fronts.lsp.server import RagNavServer


def initialize(ls: RagNavServer, params: InitializeParams) -> None:
    ls.editor = params.editor
    if ls.editor.pid:
        ls.lifetime.end_with(ls.editor.pid)
    ls.configuration.start(ls.editor.options, ls.editor.gives_settings)
    for uri in ls.editor.folders:
        ls.add_folder(uri)


def initialized(ls: RagNavServer, _: object) -> None:
    ls.become_ready()


def shutdown(ls: RagNavServer, _: object) -> None:
    ls.protocol.shut_down = True
    ls.stop_work()


def exit_(ls: RagNavServer, _: object) -> None:
    ls.lifetime.end(0 if ls.protocol.shut_down else 1)


HANDLERS = {
    lsp.INITIALIZE: initialize,
    lsp.INITIALIZED: initialized,
    lsp.SHUTDOWN: shutdown,
    lsp.EXIT: exit_,
}

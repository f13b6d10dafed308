"""Follow the editor's documents, folders and settings."""

from __future__ import annotations

from lsprotocol import types as lsp

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.fronts.lsp.server import RagNavServer
from ragnav_lsp.fronts.lsp.wire import well_formed


def did_open(ls: RagNavServer, params: lsp.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    ls.space.open(document.uri, document.language_id, well_formed(document.text))
    ls.documents_moved()


def did_change(ls: RagNavServer, params: lsp.DidChangeTextDocumentParams) -> None:
    for change in params.content_changes[-1:]:
        if isinstance(change, lsp.TextDocumentContentChangePartial):
            ls.warn_once("The editor sent part of a document, but this server needs all of it.")
            raise ArgumentError("contentChanges: expected the whole text.")
        ls.space.change(params.text_document.uri, well_formed(change.text))


def did_close(ls: RagNavServer, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.space.close(params.text_document.uri)
    ls.documents_moved()


def folders_changed(ls: RagNavServer, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    for folder in params.event.removed:
        ls.space.remove_folder(folder.uri)
    for folder in params.event.added:
        ls.add_folder(folder.uri)
    ls.documents_moved()


def settings_changed(ls: RagNavServer, params: lsp.DidChangeConfigurationParams) -> None:
    ls.configuration.push(params.settings)


HANDLERS = {
    lsp.TEXT_DOCUMENT_DID_OPEN: did_open,
    lsp.TEXT_DOCUMENT_DID_CHANGE: did_change,
    lsp.TEXT_DOCUMENT_DID_CLOSE: did_close,
    lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: folders_changed,
    lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: settings_changed,
}

"""Follow the editor's documents, folders and settings."""

from __future__ import annotations

from lsprotocol import types as lsp

from ragnav_lsp.fronts.lsp.server import RagNavServer


def did_open(ls: RagNavServer, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.folders.open(ls.workspace.get_text_document(params.text_document.uri))
    ls.documents_moved()


def did_change(ls: RagNavServer, params: lsp.DidChangeTextDocumentParams) -> None:
    ls.folders.changed(params.text_document.uri)


def did_save(ls: RagNavServer, params: lsp.DidSaveTextDocumentParams) -> None:
    ls.folders.changed(params.text_document.uri)


def did_close(ls: RagNavServer, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.folders.close(params.text_document.uri)
    ls.documents_moved()


def folders_changed(ls: RagNavServer, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    for folder in params.event.removed:
        ls.folders.remove_folder(folder.uri)
    for folder in params.event.added:
        ls.add_folder(folder.uri)
    ls.documents_moved()


def settings_changed(ls: RagNavServer, params: lsp.DidChangeConfigurationParams) -> None:
    ls.configuration.push(params.settings)


HANDLERS = {
    lsp.TEXT_DOCUMENT_DID_OPEN: did_open,
    lsp.TEXT_DOCUMENT_DID_CHANGE: did_change,
    lsp.TEXT_DOCUMENT_DID_SAVE: did_save,
    lsp.TEXT_DOCUMENT_DID_CLOSE: did_close,
    lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: folders_changed,
    lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: settings_changed,
}

"""Symbols of one document, and of the whole workspace."""

from __future__ import annotations

import os

from lsprotocol import types as lsp

from ragnav_lsp.errors import ArgumentError, Cancelled, RagNavError
from ragnav_lsp.fronts.lsp import to_lsp
from ragnav_lsp.fronts.lsp.folder import Folder
from ragnav_lsp.fronts.lsp.protocol import Deferred
from ragnav_lsp.fronts.lsp.server import RagNavServer
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import SymbolInfo


def document_symbols(ls: RagNavServer, params: lsp.DocumentSymbolParams) -> Deferred | None:
    if not ls.features.document_symbol:
        return None
    folder, path = ls.space.locate(params.text_document.uri)

    def answer(nav: Navigator) -> list[to_lsp.Json]:
        nodes = nav.outline(path).items
        if ls.editor.nests_symbols:
            return [to_lsp.document_symbol(node) for node in nodes]
        return list(to_lsp.flat_outline(folder, nodes))

    return ls.ask(folder, answer)


def workspace_symbols(ls: RagNavServer, params: lsp.WorkspaceSymbolParams) -> Deferred | None:
    if not ls.features.workspace_symbol:
        return None

    def answer(navigators: dict[Folder, Navigator]) -> list[to_lsp.Json]:
        found = _in_each(ls, navigators, params.query)
        return [to_lsp.symbol_information(*hit) for hit in _merged(found, params.query)]

    return ls.ask_several(ls.space.searched, answer)


def _in_each(
    ls: RagNavServer, navigators: dict[Folder, Navigator], query: str
) -> dict[Folder, list[SymbolInfo]]:
    """A folder that cannot be searched spares the others, provided that they found something."""
    found, failures = {}, {}
    for folder, nav in navigators.items():
        try:
            found[folder] = nav.workspace_symbols(query).items
        except (ArgumentError, Cancelled):
            raise
        except RagNavError as error:
            failures[folder] = error
    for folder, failure in failures.items():
        if not any(found.values()):
            raise failure
        ls.warn_once(f"The symbols of {folder.root} are left out. {failure}")
    return found


def _merged(found: dict[Folder, list[SymbolInfo]], query: str) -> list[tuple[Folder, SymbolInfo]]:
    """Exact names first, then each folder's best in turn. Nested folders give a symbol once."""
    if len(found) == 1:
        return [(folder, symbol) for folder, symbols in found.items() for symbol in symbols]
    name = query.strip().rpartition(".")[2]
    ranked = [
        ((symbol.name != name, rank), folder, symbol)
        for folder, symbols in found.items()
        for rank, symbol in enumerate(symbols)
    ]
    merged: dict[object, tuple[Folder, SymbolInfo]] = {}
    for _, folder, symbol in sorted(ranked, key=lambda row: row[0]):
        span = symbol.span
        file = os.path.normpath(os.path.join(folder.root, span.path))
        place = folder.open_uris.get(span.path, file), span.line, span.column
        merged.setdefault(place, (folder, symbol))
    return list(merged.values())


HANDLERS = {
    lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: document_symbols,
    lsp.WORKSPACE_SYMBOL: workspace_symbols,
}

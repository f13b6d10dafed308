"""Symbols of one document, and of the whole workspace."""

from __future__ import annotations

import os

from lsprotocol import types as lsp

from ragnav_lsp.errors import ArgumentError, Cancelled, RagNavError
from ragnav_lsp.fronts.lsp import to_lsp
from ragnav_lsp.fronts.lsp.folder import Folder
from ragnav_lsp.fronts.lsp.server import RagNavServer
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import SymbolInfo


async def document_symbols(
    ls: RagNavServer, params: lsp.DocumentSymbolParams
) -> list[to_lsp.Json] | None:
    if not ls.features.document_symbol:
        return None
    folder, path = ls.folders.locate(params.text_document.uri)
    outline = await ls.ask(folder, lambda nav: nav.outline(path))
    kinds = ls.editor.document_symbol_kinds
    if ls.editor.nests_symbols:
        return [to_lsp.document_symbol(node, kinds) for node in outline.items]
    return list(to_lsp.flat_outline(folder, outline.items, kinds))


async def workspace_symbols(
    ls: RagNavServer, params: lsp.WorkspaceSymbolParams
) -> list[to_lsp.Json] | None:
    if not ls.features.workspace_symbol:
        return None
    by_folder = await ls.ask_several(
        ls.folders.searched, lambda navigators: _search_each(ls, navigators, params.query)
    )
    kinds = ls.editor.workspace_symbol_kinds
    return [
        to_lsp.symbol_information(folder, symbol, kinds)
        for folder, symbol in _merged(by_folder, params.query)
    ]


def _search_each(
    ls: RagNavServer, navigators: dict[Folder, Navigator], query: str
) -> dict[Folder, list[SymbolInfo]]:
    """A folder that cannot be searched spares the others, provided that they found something."""
    by_folder, failures = {}, {}
    for folder, nav in navigators.items():
        try:
            by_folder[folder] = nav.workspace_symbols(query).items
        except (ArgumentError, Cancelled):
            raise
        except RagNavError as error:
            failures[folder] = error
    for folder, failure in failures.items():
        if not any(by_folder.values()):
            raise failure
        ls.warn_once(f"The symbols of {folder.root} are left out. {failure}")
    return by_folder


def _merged(
    by_folder: dict[Folder, list[SymbolInfo]], query: str
) -> list[tuple[Folder, SymbolInfo]]:
    """Exact names first, then each folder's best in turn. Nested folders give a symbol once."""
    if len(by_folder) == 1:
        return [(folder, symbol) for folder, symbols in by_folder.items() for symbol in symbols]
    name = query.strip().replace("::", ".").rpartition(".")[2]
    ranked = [
        ((symbol.name != name, rank), folder, symbol)
        for folder, symbols in by_folder.items()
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

"""Requests about the name under the cursor. One whose feature is switched off answers null."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from lsprotocol import types as lsp

from ragnav_lsp.fronts.lsp import from_lsp, to_lsp
from ragnav_lsp.fronts.lsp.folder import Folder
from ragnav_lsp.fronts.lsp.protocol import Deferred
from ragnav_lsp.fronts.lsp.server import RagNavServer
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import Answer, Cursor, SymbolInfo

T = TypeVar("T")


def references(ls: RagNavServer, params: lsp.ReferenceParams) -> Deferred | None:
    if not ls.features.references:
        return None
    folder, cursor = from_lsp.cursor(ls.space, params.text_document.uri, params.position)
    declaration = params.context.include_declaration
    return _list(ls, folder, lambda nav: nav.references(cursor, declaration), to_lsp.location)


def definition(ls: RagNavServer, params: lsp.DefinitionParams) -> Deferred | None:
    if not ls.features.definition:
        return None
    folder, cursor = from_lsp.cursor(ls.space, params.text_document.uri, params.position)
    return _list(ls, folder, lambda nav: nav.definition(cursor), to_lsp.location)


def implementation(ls: RagNavServer, params: lsp.ImplementationParams) -> Deferred | None:
    if not ls.features.implementation:
        return None
    folder, cursor = from_lsp.cursor(ls.space, params.text_document.uri, params.position)
    return _list(ls, folder, lambda nav: nav.implementation(cursor), to_lsp.location)


def prepare_types(ls: RagNavServer, params: lsp.TypeHierarchyPrepareParams) -> Deferred | None:
    return _types(ls, params.text_document.uri, params.position, Navigator.types_at)


def supertypes(ls: RagNavServer, params: lsp.TypeHierarchySupertypesParams) -> Deferred | None:
    return _types(ls, params.item.uri, params.item.selection_range.start, Navigator.supertypes)


def subtypes(ls: RagNavServer, params: lsp.TypeHierarchySubtypesParams) -> Deferred | None:
    return _types(ls, params.item.uri, params.item.selection_range.start, Navigator.subtypes)


def _types(
    ls: RagNavServer,
    uri: str,
    position: lsp.Position,
    question: Callable[[Navigator, Cursor], Answer[SymbolInfo]],
) -> Deferred | None:
    if not ls.features.type_hierarchy:
        return None
    folder, cursor = from_lsp.cursor(ls.space, uri, position)
    return _list(ls, folder, lambda nav: question(nav, cursor), to_lsp.hierarchy_item)


def prepare_calls(ls: RagNavServer, params: lsp.CallHierarchyPrepareParams) -> Deferred | None:
    if not ls.features.call_hierarchy:
        return None
    folder, cursor = from_lsp.cursor(ls.space, params.text_document.uri, params.position)
    return _list(ls, folder, lambda nav: nav.callables_at(cursor), to_lsp.hierarchy_item)


def incoming(ls: RagNavServer, params: lsp.CallHierarchyIncomingCallsParams) -> Deferred | None:
    if not ls.features.call_hierarchy:
        return None
    folder, target = from_lsp.hierarchy_target(ls.space, params.item)
    return _list(
        ls, folder, lambda nav: nav.incoming_calls(target), partial(to_lsp.call, end="from")
    )


def outgoing(ls: RagNavServer, params: lsp.CallHierarchyOutgoingCallsParams) -> Deferred | None:
    if not ls.features.call_hierarchy:
        return None
    folder, target = from_lsp.hierarchy_target(ls.space, params.item)
    return _list(ls, folder, lambda nav: nav.outgoing_calls(target), partial(to_lsp.call, end="to"))


def _list(
    ls: RagNavServer,
    folder: Folder,
    question: Callable[[Navigator], Answer[T]],
    translate: Callable[[Folder, T], to_lsp.Json],
) -> Deferred:
    """LSP has no way to mark a list as cut short, so a message says it."""

    def answer(nav: Navigator) -> list[to_lsp.Json]:
        found = question(nav)
        if found.truncated:
            shown = len(found.items)
            ls.warn(f"Showing the first {shown} results. `ragnav-lsp where-used` can list more.")
        return [translate(folder, item) for item in found.items]

    return ls.ask(folder, answer)


HANDLERS = {
    lsp.TEXT_DOCUMENT_REFERENCES: references,
    lsp.TEXT_DOCUMENT_DEFINITION: definition,
    lsp.TEXT_DOCUMENT_IMPLEMENTATION: implementation,
    lsp.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY: prepare_types,
    lsp.TYPE_HIERARCHY_SUPERTYPES: supertypes,
    lsp.TYPE_HIERARCHY_SUBTYPES: subtypes,
    lsp.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: prepare_calls,
    lsp.CALL_HIERARCHY_INCOMING_CALLS: incoming,
    lsp.CALL_HIERARCHY_OUTGOING_CALLS: outgoing,
}

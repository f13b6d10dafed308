"""Requests about the name under the cursor. One whose feature is switched off answers null."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from lsprotocol import types as lsp

from ragnav_lsp.fronts.lsp import from_lsp, gaps, to_lsp
from ragnav_lsp.fronts.lsp.folder import Folder
from ragnav_lsp.fronts.lsp.server import RagNavServer
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import Answer, Cursor, SymbolInfo

T = TypeVar("T")
Items = list[to_lsp.Json]


async def references(ls: RagNavServer, params: lsp.ReferenceParams) -> Items | None:
    if not ls.features.references:
        return None
    folder, cursor = from_lsp.cursor(ls.folders, params.text_document.uri, params.position)
    declaration = params.context.include_declaration
    return await _ask_for_items(
        ls, folder, lambda nav: nav.references(cursor, declaration), to_lsp.location
    )


async def definition(ls: RagNavServer, params: lsp.DefinitionParams) -> Items | None:
    if not ls.features.definition:
        return None
    folder, cursor = from_lsp.cursor(ls.folders, params.text_document.uri, params.position)
    return await _ask_for_items(ls, folder, lambda nav: nav.definition(cursor), to_lsp.location)


async def implementation(ls: RagNavServer, params: lsp.ImplementationParams) -> Items | None:
    if not ls.features.implementation:
        return None
    folder, cursor = from_lsp.cursor(ls.folders, params.text_document.uri, params.position)
    return await _ask_for_items(ls, folder, lambda nav: nav.implementation(cursor), to_lsp.location)


async def prepare_types(ls: RagNavServer, params: lsp.TypeHierarchyPrepareParams) -> Items | None:
    return await _types(ls, params.text_document.uri, params.position, Navigator.types_at)


async def supertypes(ls: RagNavServer, params: lsp.TypeHierarchySupertypesParams) -> Items | None:
    return await _types(
        ls, params.item.uri, params.item.selection_range.start, Navigator.supertypes
    )


async def subtypes(ls: RagNavServer, params: lsp.TypeHierarchySubtypesParams) -> Items | None:
    return await _types(ls, params.item.uri, params.item.selection_range.start, Navigator.subtypes)


async def _types(
    ls: RagNavServer,
    uri: str,
    position: lsp.Position,
    question: Callable[[Navigator, Cursor], Answer[SymbolInfo]],
) -> Items | None:
    if not ls.features.type_hierarchy:
        return None
    folder, cursor = from_lsp.cursor(ls.folders, uri, position)
    return await _ask_for_items(
        ls, folder, lambda nav: question(nav, cursor), to_lsp.hierarchy_item
    )


async def prepare_calls(ls: RagNavServer, params: lsp.CallHierarchyPrepareParams) -> Items | None:
    if not ls.features.call_hierarchy:
        return None
    folder, cursor = from_lsp.cursor(ls.folders, params.text_document.uri, params.position)
    return await _ask_for_items(
        ls, folder, lambda nav: nav.callables_at(cursor), to_lsp.hierarchy_item
    )


async def incoming(ls: RagNavServer, params: lsp.CallHierarchyIncomingCallsParams) -> Items | None:
    if not ls.features.call_hierarchy:
        return None
    folder, target = from_lsp.hierarchy_target(ls.folders, params.item)
    return await _ask_for_items(
        ls, folder, lambda nav: nav.incoming_calls(target), partial(to_lsp.call, end="from")
    )


async def outgoing(ls: RagNavServer, params: lsp.CallHierarchyOutgoingCallsParams) -> Items | None:
    if not ls.features.call_hierarchy:
        return None
    folder, target = from_lsp.hierarchy_target(ls.folders, params.item)
    return await _ask_for_items(
        ls, folder, lambda nav: nav.outgoing_calls(target), partial(to_lsp.call, end="to")
    )


async def _ask_for_items(
    ls: RagNavServer,
    folder: Folder,
    question: Callable[[Navigator], Answer[T]],
    translate: Callable[[Folder, T], to_lsp.Json],
) -> Items:
    """LSP has no way to mark a list as incomplete, so a message says it."""
    answer = await ls.ask(folder, question)
    if answer.truncated:
        shown = len(answer.items)
        ls.warn(f"Showing the first {shown} results. `ragnav-lsp where-used` can list more.")
    if answer.gaps:
        is_partial = answer.items and any(gap.kind == "budget" for gap in answer.gaps)
        lead = (
            "This list may be incomplete." if is_partial else "No uses found in what was analysed."
        )
        ls.warn(f"{lead} {gaps.summary(answer.gaps)}")
    return [translate(folder, item) for item in answer.items]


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

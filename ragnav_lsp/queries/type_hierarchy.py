"""Implementations and the type hierarchy, in an editor's terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ragnav_lsp.facts.model import CLASSES, Kind
from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import describe, targets
from ragnav_lsp.resolve import Resolver, family, subtypes
from ragnav_lsp.resolve.values import Symbol
from ragnav_lsp.results import Answer, Cursor, Span, SymbolInfo


def implementation(r: Resolver, cursor: Cursor) -> Answer[Span]:
    """What stands in for the name at run time. Where nothing does, it is its own implementation."""
    found: list[Span] = []
    for symbol in targets.at_cursor(r, cursor):
        spans = [describe.info(r, one).span for one in _in_order(_counterparts(r, symbol))]
        own = describe.info(r, symbol).span
        on_it = (own.path, own.line) == (cursor.path, cursor.line)
        runs = symbol.is_member() and not on_it
        if not family.is_abstract(r, symbol) and (runs or not spans):
            found.append(own)
        found += spans
    return Answer(items=list(dict.fromkeys(found)))


def _counterparts(r: Resolver, symbol: Symbol) -> list[Symbol]:
    """Where methods alone decide, no text names a type's interfaces, so it leads up to them."""
    upward = symbol.unit.language.structural and not family.is_abstract(r, symbol)
    if symbol.kind() in CLASSES:
        return subtypes.supertypes(r, symbol) if upward else subtypes.descendants(r, symbol)
    if not symbol.is_member() or symbol.kind() == Kind.CONSTRUCTOR:
        return []
    return family.overridden(r, symbol)[1:] if upward else subtypes.implementations(r, symbol)


def types_at(r: Resolver, cursor: Cursor) -> Answer[SymbolInfo]:
    return related(r, cursor, lambda _, cls: [cls])


def related(
    r: Resolver, cursor: Cursor, step: Callable[[Resolver, Symbol], list[Symbol]]
) -> Answer[SymbolInfo]:
    """The types one `step` from those at the cursor."""
    start = [symbol for symbol in targets.at_cursor(r, cursor) if symbol.kind() in CLASSES]
    found = dict.fromkeys(one for cls in start for one in step(r, cls))
    return Answer(items=[describe.info(r, one) for one in found])


def supertypes(r: Resolver, cursor: Cursor) -> Answer[SymbolInfo]:
    return related(r, cursor, subtypes.supertypes)


def subtypes_of(r: Resolver, cursor: Cursor) -> Answer[SymbolInfo]:
    return related(r, cursor, lambda r, cls: _in_order(subtypes.subtypes(r, cls)))


def _in_order(symbols: Iterable[Symbol]) -> list[Symbol]:
    return sorted(symbols, key=lambda s: (reading_order(s.unit.path), s.definitions()[0].position))

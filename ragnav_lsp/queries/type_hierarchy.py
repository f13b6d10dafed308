"""Implementations and the type hierarchy, in an editor's terms."""

from __future__ import annotations

from collections.abc import Iterable

from ragnav_lsp.facts.model import CLASSES, Kind
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import describe, targets
from ragnav_lsp.results import Answer, Cursor, Span, SymbolInfo
from ragnav_lsp.search import Analysis, hierarchy, overrides


def implementation(analysis: Analysis, cursor: Cursor) -> Answer[Span]:
    """What stands in for the name at run time. Where nothing does, it is its own implementation."""
    spans: list[Span] = []
    for symbol in targets.at_cursor(analysis, cursor):
        others = [describe.info(other).span for other in counterparts(analysis, symbol)]
        own = describe.info(symbol).span
        is_a_use = symbol.is_member() and (own.path, own.line) != (cursor.path, cursor.line)
        if not overrides.is_abstract(analysis, symbol) and (is_a_use or not others):
            spans.append(own)
        spans += others
    return Answer(items=list(dict.fromkeys(spans)))


def counterparts(analysis: Analysis, symbol: Symbol) -> list[Symbol]:
    """The subtypes or overrides. A type that can have none leads up to its interfaces instead."""
    is_class = symbol.kind() in CLASSES
    cls = symbol if is_class else classes.owner_of(analysis, symbol)
    if cls is None or symbol.kind() == Kind.CONSTRUCTOR:
        return []
    if cls.file.semantics.has_subtypes(cls):
        below = hierarchy.descendants if is_class else overrides.implementations
        return _in_order(below(analysis, symbol))
    if is_class:
        return _in_order(hierarchy.supertypes(analysis, symbol))
    return _in_order(overrides.overridden(analysis, symbol)[1:])


def types_at(analysis: Analysis, cursor: Cursor) -> Answer[SymbolInfo]:
    return _answer(_classes_at(analysis, cursor))


def supertypes(analysis: Analysis, cursor: Cursor) -> Answer[SymbolInfo]:
    start = _classes_at(analysis, cursor)
    return _answer(above for cls in start for above in hierarchy.supertypes(analysis, cls))


def subtypes(analysis: Analysis, cursor: Cursor) -> Answer[SymbolInfo]:
    start = _classes_at(analysis, cursor)
    return _answer(_in_order(below for cls in start for below in hierarchy.subtypes(analysis, cls)))


def _classes_at(analysis: Analysis, cursor: Cursor) -> list[Symbol]:
    return [symbol for symbol in targets.at_cursor(analysis, cursor) if symbol.kind() in CLASSES]


def _answer(types: Iterable[Symbol]) -> Answer[SymbolInfo]:
    return Answer(items=[describe.info(cls) for cls in dict.fromkeys(types)])


def _in_order(symbols: Iterable[Symbol]) -> list[Symbol]:
    ours = (symbol for symbol in symbols if not symbol.file.is_stub)
    return sorted(ours, key=lambda own: (reading_order(own.file.path), own.first().position))

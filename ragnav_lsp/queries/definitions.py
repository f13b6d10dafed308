"""Answers that list definitions for a target: its own, with their code, and its implementations."""

from __future__ import annotations

from msgspec import structs

from ragnav_lsp.facts.model import FUNCTIONS, TYPES
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.queries import declarations, describe, gaps, targets, type_hierarchy
from ragnav_lsp.results import Cursor, ImplementationsResult, SourceItem, SourceResult
from ragnav_lsp.search import Analysis
from ragnav_lsp.workspace.view import View


def source(analysis: Analysis, target: str | Cursor, limit: int) -> SourceResult:
    symbols = targets.named(analysis, target)
    parts = dict.fromkeys(
        part for symbol in symbols for part in (symbol, *_declared_elsewhere(symbol))
    )
    items = [item for part in parts for item in _source_items(analysis.view, part)]
    return SourceResult(
        symbol=targets.label(target, symbols),
        items=items[:limit],
        truncated=len(items) > limit,
        total=len(items),
        suggestions=[] if symbols else targets.suggestions(analysis, target),
        skipped_files=[] if symbols else gaps.skipped_files(analysis, target, symbols),
    )


def implementations(analysis: Analysis, target: str | Cursor, limit: int) -> ImplementationsResult:
    symbols, view = targets.named(analysis, target), analysis.view
    counterparts = list(
        dict.fromkeys(
            other
            for symbol in symbols
            if not symbol.is_module()
            for other in type_hierarchy.counterparts(analysis, symbol)
        )
    )
    return ImplementationsResult(
        symbol=targets.label(target, symbols),
        items=[describe.definition(view, other) for other in counterparts[:limit]],
        truncated=len(counterparts) > limit,
        total=len(counterparts),
        definitions=[describe.definition(view, symbol) for symbol in symbols],
        suggestions=[] if symbols else targets.suggestions(analysis, target),
        skipped_files=gaps.skipped_files(analysis, target, symbols),
        gaps=gaps.in_callees_of(analysis, symbols) if symbols else [],
    )


def _declared_elsewhere(symbol: Symbol) -> list[Symbol]:
    """Its other declarations, such as the parts of a partial class."""
    others = () if symbol.is_module() else symbol.file.semantics.redeclarations(symbol)
    return [other for other in others if not other.file.is_stub]


def _source_items(view: View, symbol: Symbol) -> list[SourceItem]:
    """One for each overload, accessor or branch that defines it, but not for each assignment."""
    whole, path = describe.definition(view, symbol), symbol.file.path
    lines = view.lines(path)
    if symbol.is_module():
        text = "\n".join(lines).removesuffix("\n")
        end_line = text.count("\n") + 1
        return [SourceItem(**structs.asdict(whole), text=text, start_line=1, end_line=end_line)]
    declared = [own for own in symbol.definitions() if own.kind in FUNCTIONS | TYPES]
    items = []
    for declaration in declared or [describe.main_definition(symbol)]:
        line, column = describe.line_and_column(view, path, declaration.position)
        own = structs.replace(whole, id=f"{path}:{line}:{column}", line=line, column=column)
        shown = declarations.line_range(lines, declaration)
        text = "\n".join(lines[shown.start : shown.stop])
        items.append(
            SourceItem(
                **structs.asdict(own), text=text, start_line=shown.start + 1, end_line=shown.stop
            )
        )
    return items

"""Call hierarchy, in an editor's terms."""

from __future__ import annotations

from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Kind
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.queries import describe, lineage, navigation, targets
from ragnav_lsp.results import Answer, Calls, Cursor, Direction, SymbolInfo
from ragnav_lsp.search import Analysis
from ragnav_lsp.search.references import DISPATCHED, GUESSED, RESOLVED

_CALLABLE = FUNCTIONS | CLASSES


def callables_at(analysis: Analysis, cursor: Cursor) -> Answer[SymbolInfo]:
    symbols = targets.at_cursor(analysis, cursor)
    called = [symbol for symbol in symbols if symbol.kind() in _CALLABLE] or [
        symbol
        for symbol in symbols
        if not symbol.is_local() and symbol.kind() not in (Kind.ALIAS, Kind.MODULE)
    ]
    return Answer(items=[describe.info(symbol) for symbol in called])


def calls(analysis: Analysis, target: str | Cursor, direction: Direction) -> Answer[Calls]:
    grouped: dict[Symbol, Calls] = {}
    for symbol in targets.named(analysis, target)[:1]:
        if symbol.is_module() and direction == "upstream":
            continue  # a module is imported, not called
        level = RESOLVED
        if analysis.view.possible != "never":
            is_trusted = direction == "downstream" or navigation.trusted_level(analysis, symbol)
            level = GUESSED if is_trusted else DISPATCHED
        for _, end, site in lineage.step(analysis, [symbol], direction, level):
            if end not in grouped:
                grouped[end] = Calls(describe.info(end), [], describe.certainty(site.level))
            grouped[end].sites.append(describe.span_of(site))
    return Answer(items=list(grouped.values()))

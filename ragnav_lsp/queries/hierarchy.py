"""Call hierarchy, in an editor's terms."""

from __future__ import annotations

from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Kind
from ragnav_lsp.queries import describe, lineage, navigation, targets
from ragnav_lsp.resolve import Resolver, search
from ragnav_lsp.resolve.values import Symbol
from ragnav_lsp.results import Answer, Calls, Cursor, Direction, SymbolInfo

_CALLABLE = FUNCTIONS | CLASSES


def callables_at(r: Resolver, cursor: Cursor) -> Answer[SymbolInfo]:
    found = targets.at_cursor(r, cursor)
    called = [s for s in found if s.kind() in _CALLABLE] or [
        s for s in found if not s.is_local() and s.kind() not in (Kind.ALIAS, Kind.MODULE)
    ]
    return Answer(items=[describe.info(r, symbol) for symbol in called])


def calls(r: Resolver, target: str | Cursor, direction: Direction) -> Answer[Calls]:
    grouped: dict[Symbol, Calls] = {}
    for symbol in targets.named(r, target)[:1]:
        level = search.RESOLVED
        if r.view.possible != "never":
            trusted = direction == "downstream" or navigation.trusted_level(r, symbol)
            level = search.GUESSED if trusted else search.DISPATCHED
        if symbol.scope < 0 and direction == "upstream":
            continue  # a module is imported, not called
        for _, end, hit in lineage.step(r, [symbol], direction, level):
            if end not in grouped:
                grouped[end] = Calls(describe.info(r, end), [], describe.certainty(hit.level))
            grouped[end].sites.append(describe.span(hit.unit.path, hit.use.position, hit.name))
    return Answer(items=list(grouped.values()))

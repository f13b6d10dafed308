"""Where-used: every use with its role, its container and how sure we are."""

from __future__ import annotations

from ragnav_lsp.paths import is_test, reading_order
from ragnav_lsp.queries import describe, targets
from ragnav_lsp.resolve import Resolver, search
from ragnav_lsp.resolve.values import Symbol
from ragnav_lsp.results import Cursor, UseItem, WhereUsedResult


def where_used(
    r: Resolver,
    target: str | Cursor,
    limit: int,
    roles: frozenset[int],
    tests: bool,
    possible: bool,
) -> WhereUsedResult:
    symbols = targets.named(r, target)
    level = search.GUESSED if possible else search.RESOLVED
    rows: list[tuple[search.Hit, Symbol]] = []
    listed = set()
    for hit, symbol in search.uses_of_each(r, symbols, level, targets.units_of(r, target)):
        place = (hit.unit, hit.use.position)
        # A place that is surely one definition's is not offered as another's, nor a guess twice.
        repeated = hit.level != search.RESOLVED and place in listed
        if not repeated and hit.use.role in roles and (tests or not is_test(hit.unit.path)):
            rows.append((hit, symbol))
        listed.add(place)
    order = {path: reading_order(path) for path in {hit.unit.path for hit, _ in rows}}
    rows.sort(key=lambda row: (row[0].level, order[row[0].unit.path], row[0].use.position))
    definitions = {symbol: describe.definition(r, symbol) for symbol in symbols}
    return WhereUsedResult(
        symbol=targets.label(target, symbols),
        items=[UseItem(**describe.use_fields(r, hit, definitions[s])) for hit, s in rows[:limit]],
        truncated=len(rows) > limit,
        total=len(rows),
        definitions=list(definitions.values()),
        suggestions=[] if symbols else targets.suggestions(r, target),
        skipped_files=targets.skipped(r, target, symbols),
        gaps=targets.gaps(r, target, symbols),
    )

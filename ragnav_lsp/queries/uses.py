"""Where-used: every use with its role, its container and how sure we are."""

from __future__ import annotations

import functools

from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import describe, gaps, targets
from ragnav_lsp.results import Cursor, UseItem, WhereUsedResult
from ragnav_lsp.search import Analysis
from ragnav_lsp.search.aliased_calls import calls_through_variables
from ragnav_lsp.search.references import GUESSED, RESOLVED, Reference, references


def where_used(
    analysis: Analysis,
    target: str | Cursor,
    limit: int,
    roles: frozenset[int],
    with_tests: bool,
    with_possible: bool,
) -> WhereUsedResult:
    symbols, view = targets.named(analysis, target), analysis.view
    level = GUESSED if with_possible else RESOLVED
    uses: list[Reference] = []
    listed = set()
    named = references(analysis, symbols, level, targets.outside_project(analysis, target))
    aliased = calls_through_variables(analysis, named, level)
    for reference in sorted([*named, *aliased], key=lambda reference: reference.level):
        place = (reference.file, reference.use.position)
        # A place that is surely one definition's is not offered as another's, nor a guess twice.
        is_repeat = reference.level != RESOLVED and place in listed
        is_wanted = reference.use.role in roles and (with_tests or not reference.is_in_test())
        if is_wanted and not is_repeat:
            uses.append(reference)
        listed.add(place)
    order = functools.cache(reading_order)
    uses.sort(key=lambda use: (use.level, use.is_in_test(), order(use.file.path), use.use.position))
    definitions = {symbol: describe.definition(view, symbol) for symbol in symbols}
    return WhereUsedResult(
        symbol=targets.label(target, symbols),
        items=[
            UseItem(**describe.use_fields(view, u, definitions[u.symbol])) for u in uses[:limit]
        ],
        truncated=len(uses) > limit,
        total=len(uses),
        definitions=list(definitions.values()),
        suggestions=[] if symbols else targets.suggestions(analysis, target),
        skipped_files=gaps.skipped_files(analysis, target, symbols),
        gaps=gaps.in_uses_of(
            analysis, target, symbols, seems_unused=all(use.is_in_test() for use in uses)
        ),
    )

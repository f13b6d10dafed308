"""Lineage: callers or callees to a depth, breadth first, each definition expanded once."""

from __future__ import annotations

import functools
from typing import NamedTuple

from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import describe, gaps, targets
from ragnav_lsp.results import Cursor, Direction, LineageItem, LineageResult
from ragnav_lsp.search import Analysis, call_graph
from ragnav_lsp.search.call_graph import Edge
from ragnav_lsp.search.references import GUESSED, RESOLVED


class _Row(NamedTuple):
    depth: int
    edge: Edge


def lineage(
    analysis: Analysis,
    target: str | Cursor,
    direction: Direction,
    max_depth: int,
    limit: int,
    follow_guesses: bool,
    with_tests: bool = True,
    with_possible: bool = True,
) -> LineageResult:
    roots = targets.named(analysis, target)
    level = GUESSED if with_possible else RESOLVED
    followed: list[_Row] = []
    guessed: list[_Row] = []
    seen, frontier = set(roots), roots
    for depth in range(1, max_depth + 1):
        edges, frontier = step(analysis, frontier, direction, level), []
        for edge in edges:
            if not with_tests and _leads_into_tests(edge, direction):
                continue
            if edge.site.level == GUESSED and not follow_guesses:
                guessed.append(_Row(depth, edge))
                continue
            followed.append(_Row(depth, edge))
            if edge.end not in seen and (direction == "downstream" or _has_callers(edge.end)):
                seen.add(edge.end)
                frontier.append(edge.end)
        if len(followed) > limit or not frontier:
            break
    # Guesses are the first to be cut, so that they cannot crowd out a deeper, sure call.
    kept = sorted((followed + guessed)[:limit], key=lambda row: row.depth)
    definition = functools.cache(functools.partial(describe.definition, analysis.view))
    items = [
        LineageItem(
            **describe.use_fields(analysis.view, edge.site, definition(edge.end)),
            kind=definition(edge.end).kind,
            depth=depth,
            parent=definition(edge.start).id,
        )
        for depth, edge in kept
    ]
    if roots and direction == "downstream":
        unseen = gaps.in_callees_of(analysis, roots)
    else:
        unseen = gaps.in_uses_of(analysis, target, roots)
    return LineageResult(
        symbol=targets.label(target, roots),
        direction=direction,
        items=items,
        truncated=len(followed) + len(guessed) > limit,
        definitions=[definition(root) for root in roots],
        suggestions=[] if roots else targets.suggestions(analysis, target),
        skipped_files=gaps.skipped_files(analysis, target, roots),
        gaps=unseen,
    )


def step(analysis: Analysis, symbols: list[Symbol], direction: Direction, level: int) -> list[Edge]:
    """The edges from these symbols, surest first, then in reading order."""
    find = call_graph.callers if direction == "upstream" else call_graph.callees
    order = functools.cache(reading_order)
    return sorted(
        find(analysis, symbols, level),
        key=lambda edge: (
            edge.site.level,
            order(edge.site.file.path),
            edge.site.use.position,
            edge.end.sort_key(),
        ),
    )


def _leads_into_tests(edge: Edge, direction: Direction) -> bool:
    return edge.site.is_in_test() if direction == "upstream" else edge.end.is_test()


def _has_callers(symbol: Symbol) -> bool:
    """A module's importers do not call it, but views do render a template."""
    return not symbol.is_module() or bool(symbol.file.language.host)

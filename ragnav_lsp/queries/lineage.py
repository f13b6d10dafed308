"""Lineage: callers or callees to a depth, breadth first, each definition expanded once."""

from __future__ import annotations

from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import describe, targets
from ragnav_lsp.resolve import Resolver, edges
from ragnav_lsp.resolve.edges import Edge
from ragnav_lsp.resolve.search import GUESSED
from ragnav_lsp.resolve.values import Symbol
from ragnav_lsp.results import Cursor, Definition, Direction, LineageItem, LineageResult


def lineage(
    r: Resolver, target: str | Cursor, direction: Direction, depth: int, limit: int, guesses: bool
) -> LineageResult:
    roots = targets.named(r, target)
    followed: list[tuple[int, Edge]] = []
    guessed: list[tuple[int, Edge]] = []
    seen, frontier = set(roots), roots
    for level in range(1, depth + 1):
        found = step(r, frontier, direction, GUESSED)
        frontier = []
        for edge in found:
            if edge.hit.level == GUESSED and not guesses:
                guessed.append((level, edge))
                continue
            followed.append((level, edge))
            if edge.end not in seen and (edge.end.scope >= 0 or direction == "downstream"):
                seen.add(edge.end)
                frontier.append(edge.end)
        if len(followed) > limit or not frontier:
            break
    # Guesses are the first to be cut, so that they cannot crowd out a deeper, sure call.
    kept = sorted((followed + guessed)[:limit], key=lambda row: row[0])
    described: dict[Symbol, Definition] = {}

    def definition(symbol: Symbol) -> Definition:
        if symbol not in described:
            described[symbol] = describe.definition(r, symbol)
        return described[symbol]

    items = [
        LineageItem(
            **describe.use_fields(r, edge.hit, definition(edge.end)),
            kind=definition(edge.end).kind,
            depth=level,
            parent=definition(edge.start).id,
        )
        for level, edge in kept
    ]
    return LineageResult(
        symbol=targets.label(target, roots),
        direction=direction,
        items=items,
        truncated=len(followed) + len(guessed) > limit,
        definitions=[definition(root) for root in roots],
        suggestions=[] if roots else targets.suggestions(r, target),
        skipped_files=targets.skipped(r, target, roots),
        gaps=targets.gaps(r, target, roots)
        if direction == "upstream" or not roots
        else r.view.gaps((), {root.unit.language.family for root in roots}),
    )


def step(r: Resolver, symbols: list[Symbol], direction: Direction, level: int) -> list[Edge]:
    """The edges from these symbols, surest first, then in reading order."""
    found = (edges.callers if direction == "upstream" else edges.callees)(r, symbols, level)
    order = {path: reading_order(path) for path in {edge.hit.unit.path for edge in found}}
    return sorted(
        found,
        key=lambda e: (e.hit.level, order[e.hit.unit.path], e.hit.use.position, e.end.order()),
    )

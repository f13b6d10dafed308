"""Puts stops in the order of execution: a caller before what it calls, and calls as written."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ragnav_lsp.queries.route.ranking.flow import Call, Flow, Step

_FILE_POWER = 0.4
"""A caller from a file that the route hardly touches is a client, and a poor place to start."""


class Stop(NamedTuple):
    """`calls` leads here from an earlier stop, and is empty where a chain of calls starts."""

    step: Step
    score: float
    calls: list[Call]


def in_reading_order(flow: Flow, scores: Mapping[Step, float]) -> list[Stop]:
    """Depth first. Each chain starts at the entry point that leads to the most."""
    paths = {
        start: {end: path for end in scores if end != start and (path := flow.path(start, end))}
        for start in scores
    }
    stops: dict[Step, Stop] = {}

    def reached(start: Step) -> list[Step]:
        steps = [start]
        for step in steps:
            steps += [end for end in paths[step] if end not in steps and end not in stops]
        return steps

    def visit(step: Step, calls: list[Call]) -> None:
        stops[step] = Stop(step, scores[step], calls)
        for end, path in sorted(paths[step].items(), key=lambda item: item[1][0].position):
            # A stop that a later callee calls directly is better read after that one.
            has_nearer = len(path) > 1 and path[0].callee in scores and path[0].callee not in stops
            if end not in stops and not has_nearer:
                visit(end, path)

    def promise(start: Step) -> float:
        in_file = sum(score for step, score in scores.items() if step.file is start.file)
        return float(sum(scores[step] for step in reached(start)) * in_file**_FILE_POWER)

    while left := [step for step in scores if step not in stops]:
        start = max(left, key=promise)
        leading = (paths[step][start] for step in reversed(stops) if start in paths[step])
        visit(start, next(leading, []))
    return list(stops.values())

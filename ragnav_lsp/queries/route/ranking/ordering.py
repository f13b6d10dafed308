"""Puts stops in the order of execution: a caller before what it calls, and calls as written."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from ragnav_lsp.queries.route.ranking.flow import Call, Flow, Step

_FILE_POWER = 0.3
"""A caller from a file that the route hardly touches is a client, and a poor place to start."""


class Stop(NamedTuple):
    """`calls` leads here from an earlier stop, and is empty where a chain of calls starts."""

    step: Step
    score: float
    calls: list[Call]
    call_back: Call | None = None
    """A call from here to an earlier stop."""


def in_reading_order(flow: Flow, scores: Mapping[Step, float]) -> list[Stop]:
    """Depth first. Each chain starts at the stop that leads to the most, or at its endpoint."""
    paths = {
        start: {end: path for end in scores if end != start and (path := flow.path(start, end))}
        for start in scores
    }
    weights = {step: math.sqrt(score) for step, score in scores.items()}  # so that a chain counts
    stops: dict[Step, Stop] = {}

    def reached(start: Step) -> list[Step]:
        steps = [start]
        for step in steps:
            steps += [end for end in paths[step] if end not in steps and end not in stops]
        return steps

    def visit(step: Step, calls: list[Call]) -> None:
        back = (path[0] for end, path in paths[step].items() if end in stops and len(path) == 1)
        stops[step] = Stop(step, scores[step], calls, next(back, None))
        for end, path in sorted(paths[step].items(), key=lambda item: item[1][0].position):
            # A stop that a later callee calls directly is better read after that one.
            has_nearer = len(path) > 1 and path[0].callee in scores and path[0].callee not in stops
            if end not in stops and not has_nearer:
                visit(end, path)

    def promise(start: Step) -> float:
        in_file = sum(weights[step] for step in weights if step.file is start.file)
        return float(sum(weights[step] for step in reached(start)) * in_file**_FILE_POWER)

    while left := [step for step in scores if step not in stops]:
        start = max(left, key=promise)
        above = (step for step in left if step != start and start in reached(step))
        start = max(filter(flow.endpoints, above), key=promise, default=start)
        leading = (paths[step][start] for step in reversed(stops) if start in paths[step])
        visit(start, next(leading, []))
    return list(stops.values())

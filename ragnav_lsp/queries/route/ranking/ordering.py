"""Puts stops in the order of execution: a caller before what it calls, and calls as written.

Each stop hangs under the best of the stops that call it. The trees that this gives are read depth
first, the weightiest first.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ragnav_lsp.queries.route.ranking.flow import Call, Flow, Step

_OWN_POWER = 0.1
_CALLER_SHARE = 0.3
"""A caller with less than this share of a stop's score is a client, and a poor place to start."""


class Stop(NamedTuple):
    """`calls` leads here from an earlier stop, and is empty where a chain of calls starts."""

    step: Step
    score: float
    calls: list[Call]
    call_back: Call | None = None
    """A call from here to an earlier stop."""


def in_given_order(flow: Flow, scores: Mapping[Step, float]) -> list[Stop]:
    stops: list[Stop] = []
    for step, score in scores.items():
        arrivals = (flow.path(earlier.step, step) for earlier in stops)
        stops.append(Stop(step, score, next(filter(None, arrivals), []), _back(flow, step, stops)))
    return stops


def in_order_of_execution(
    flow: Flow, scores: Mapping[Step, float], entry: Step | None
) -> list[Stop]:
    """The route starts at `entry`, if there is one."""
    forest, stops = _Forest(flow, scores), dict[Step, Stop]()
    while left := [step for step in scores if step not in stops]:
        if stops:
            start = forest.above(max(left, key=forest.promise))[-1]
        else:
            start = entry or _first(flow, forest, scores)
        for step in forest.take(start):
            calls = forest.arrivals.get(step, [])
            stops[step] = Stop(step, scores[step], calls, _back(flow, step, stops.values()))
    return list(stops.values())


def _first(flow: Flow, forest: _Forest, scores: Mapping[Step, float]) -> Step:
    """The most promising stop, or its furthest caller that matches well or handles a URL."""
    best = max(scores, key=forest.promise)
    return next(
        step
        for step in reversed(forest.above(best))
        if scores[step] >= _CALLER_SHARE * scores[best] or flow.endpoints(step)
    )


def _back(flow: Flow, step: Step, earlier: Iterable[Stop]) -> Call | None:
    return next(filter(None, (flow.call(step, stop.step) for stop in earlier)), None)


class _Forest:
    """`arrivals` has for a stop the calls that lead to it from its parent."""

    def __init__(self, flow: Flow, scores: Mapping[Step, float]) -> None:
        self._scores = scores
        self.arrivals: dict[Step, list[Call]] = {}
        paths = (flow.path(start, end) for start in scores for end in scores if end != start)
        for path in sorted(filter(None, paths), key=self._strength, reverse=True):
            end = path[-1].callee
            if end not in self.arrivals and end not in self.above(path[0].caller):
                self.arrivals[end] = path

    def above(self, step: Step) -> list[Step]:
        """The stop itself, its parent, and so on."""
        path = self.arrivals.get(step)
        return [step, *self.above(path[0].caller)] if path else [step]

    def promise(self, start: Step) -> float:
        """What the stops from here down are worth, and those of its file."""
        # With square roots, a chain of fair stops outweighs a single good one.
        below = sum(math.sqrt(self._scores[step]) for step in self._from(start))
        neighbours = (step for step in self._scores if step.file is start.file)
        in_file = sum(math.sqrt(self._scores[step]) for step in neighbours)
        return below * math.sqrt(in_file) * math.pow(self._scores[start], _OWN_POWER)

    def take(self, start: Step) -> list[Step]:
        """Cuts a stop from its parent, and gives it and all below it in the order of reading."""
        self.arrivals.pop(start, None)
        return list(self._from(start))

    def _from(self, start: Step) -> Iterator[Step]:
        yield start
        paths = (path for path in self.arrivals.values() if path[0].caller == start)
        for path in sorted(paths, key=lambda path: path[0].position):
            yield from self._from(path[-1].callee)

    def _strength(self, path: list[Call]) -> float:
        certainty = min(call.certainty for call in path)
        return certainty * self._scores[path[0].caller] / len(path) ** 2

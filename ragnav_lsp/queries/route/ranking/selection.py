"""Chooses a route's stops from the scored definitions.

It takes the best one again and again, until the next has too small a share of all the scores. So a
route is short where a few definitions stand out, and longer where the answer is spread or in doubt.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter, defaultdict

from ragnav_lsp.queries.route.ranking.flow import Flow, Step
from ragnav_lsp.queries.route.ranking.question import Asks, Question
from ragnav_lsp.queries.route.ranking.relevance import Relevance

_CANDIDATES = 90
_MIN_SCORE = 0.05
"""A candidate with less has too little to do with the question, whatever it gains."""
_MIN_GAIN, _TOTAL_POWER = 0.1, 0.7
"""The route ends when no candidate gains this much, times this power of the sum of all scores."""
_FEW_STOPS, _WHILE_FEW = 3, 0.2
"""Until the route has so many stops, this share of that gain is enough."""
_NEW_FILE, _REST_OF_FILE = 3.5, 0.6
"""The first stop in a file gains, and the more so the more the rest of that file matches."""
_CALLED, _FIRST_CALLER = 2.2, 1.7
"""The factors for a candidate that a stop calls, and for the first one that calls a stop."""
_SAME_NAME = 0.8
"""The discount for each stop that has a candidate's name."""
_MAX_PER_FILE = 3
_MAX_HELPER_CALLS = 2
"""A definition that calls more names than this does work of its own."""


class Selection:
    def __init__(self, flow: Flow, question: Question, relevance: Relevance) -> None:
        self._flow, self._question, self._relevance = flow, question, relevance
        self._scores = dict(itertools.islice(relevance.scores().items(), _CANDIDATES))
        self._in_file: defaultdict[str, float] = defaultdict(float)
        for step, score in self._scores.items():
            self._in_file[step.file.path] += score
        self._candidates = [step for step, score in self._scores.items() if score >= _MIN_SCORE]
        """Those that are left."""
        self._stops: dict[Step, float] = {}
        self._visits: Counter[str] = Counter()
        self._names: Counter[str] = Counter()
        self._called: set[Step] = set()
        """What the stops call."""
        self._calls_stops: defaultdict[Step, list[Step]] = defaultdict(list)

    def choose(self, count: int, first: Step | None) -> dict[Step, float]:
        """The stops with their scores, in the order in which they were chosen."""
        if first:
            self._add(first, 1)
        least = _MIN_GAIN * math.fsum(self._scores.values()) ** _TOTAL_POWER
        while self._candidates and len(self._stops) < count:
            best = max(self._candidates, key=self._gain)
            if self._gain(best) < least * (_WHILE_FEW if len(self._stops) < _FEW_STOPS else 1):
                break
            self._candidates.remove(best)
            if not self._repeats(best):
                self._add(best, self._scores[best])
        asides = [step for step in self._stops if step != first and self._is_aside(step)]
        return {step: score for step, score in self._stops.items() if step not in asides}

    def _is_aside(self, step: Step) -> bool:
        """Whether it is a small helper that has no word of the question and calls no stop."""
        if self._question.asks != Asks.EXPLANATION or self._question.names:
            return False  # what the code builds on, or goes on to do, is the very answer
        is_small = self._flow.count_calls(step) <= _MAX_HELPER_CALLS
        leads_on = not self._stops.keys().isdisjoint(self._flow.callees(step))
        return is_small and not leads_on and not self._relevance.match(step)

    def _repeats(self, step: Step) -> bool:
        namesakes = (stop for stop in self._stops if stop.name == step.name)
        is_full = self._visits[step.file.path] >= _MAX_PER_FILE
        return is_full or any(self._flow.are_alternatives(step, stop) for stop in namesakes)

    def _gain(self, step: Step) -> float:
        path, gain = step.file.path, self._scores[step]
        if not self._visits[path]:
            gain *= _NEW_FILE * (self._in_file[path] / gain) ** _REST_OF_FILE
        if step in self._called:
            return gain * _CALLED
        if stops := self._calls_stops.get(step):
            return gain * (1 if self._called.issuperset(stops) else _FIRST_CALLER)
        return gain * _SAME_NAME ** self._names[step.name]

    def _add(self, stop: Step, score: float) -> None:
        self._stops[stop] = score
        self._visits[stop.file.path] += 1
        self._names[stop.name] += 1
        self._called.update(self._flow.callees(stop))
        for step in self._candidates:
            if self._flow.call(step, stop):
                self._calls_stops[step].append(stop)

"""Chooses a route's stops from the scored definitions.

It takes the best one again and again, until the next is worth too little. A candidate gains by
joining the stops so far, and loses by repeating their files or their names.
"""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection

from ragnav_lsp.queries.route.ranking.flow import Flow, Step
from ragnav_lsp.queries.route.ranking.question import Asks, Question
from ragnav_lsp.queries.route.ranking.relevance import Relevance

_CANDIDATES = 120
_MIN_GAIN = 0.08
"""The route ends when no candidate is worth this much, where the best one's score is 1."""
_MIN_STOPS = 3
_MIN_SCORE = 0.02
"""A candidate with less than this has too little to do with the question, whatever it gains."""
_JOINED = 2
"""What a candidate gains, times its score, by calling a stop or being called by one."""
_FOLLOWING = 2
"""What it gains besides by being called, times the score of that stop."""
_REST_OF_FILE = 0.6
"""The first stop in a file opens it, so it has this share of its other candidates' scores."""
_SAME_FILE, _SAME_NAME = 0.6, 0.4
"""The discounts for each stop that has a candidate's file, or its name."""
_MAX_PER_FILE = 4
_MAX_HELPER_CALLS = 2
"""A definition that calls more names than this does work of its own."""


class Selection:
    def __init__(self, flow: Flow, question: Question, relevance: Relevance) -> None:
        self._flow, self._question, self._relevance = flow, question, relevance
        self._scores = dict(itertools.islice(relevance.scores().items(), _CANDIDATES))
        self._in_file: defaultdict[str, float] = defaultdict(float)
        for step, score in self._scores.items():
            self._in_file[step.file.path] += score
        self._discounts = {step: 1.0 for step, score in self._scores.items() if score >= _MIN_SCORE}
        """Of the candidates that are left."""
        self._bonuses: dict[Step, float] = {}
        self._visits: Counter[str] = Counter()

    def choose(self, count: int) -> dict[Step, float]:
        """The stops with their scores, in the order in which they were chosen."""
        chosen: dict[Step, float] = {}
        while self._discounts and len(chosen) < count:
            best = max(self._discounts, key=self._gain)
            if len(chosen) >= _MIN_STOPS and self._gain(best) < _MIN_GAIN:
                break
            del self._discounts[best]
            namesakes = (stop for stop in chosen if stop.name == best.name)
            if self._visits[best.file.path] < _MAX_PER_FILE and not any(
                self._flow.are_alternatives(best, stop) for stop in namesakes
            ):
                chosen[best] = self._scores[best]
                self._note_stop(best)
        return {step: score for step, score in chosen.items() if not self._is_aside(step, chosen)}

    def _is_aside(self, step: Step, stops: Collection[Step]) -> bool:
        """Whether it is a small helper that has no word of the question and calls no stop."""
        if self._question.asks != Asks.EXPLANATION or self._question.names:
            return False  # what the code builds on, or goes on to do, is the very answer
        if self._flow.count_calls(step) > _MAX_HELPER_CALLS:
            return False
        return not self._relevance.match(step) and self._flow.callees(step).keys().isdisjoint(stops)

    def _gain(self, step: Step) -> float:
        path, score = step.file.path, self._scores[step]
        if not self._visits[path]:
            score += _REST_OF_FILE * (self._in_file[path] - score)
            score *= 1 + self._relevance.file_share(path) ** 2
        return score * self._discounts[step] * (1 + self._bonuses.get(step, 0))

    def _note_stop(self, stop: Step) -> None:
        self._visits[stop.file.path] += 1
        callees = self._flow.callees(stop)
        for step in self._discounts:
            is_joined = step in callees or self._flow.call(step, stop) is not None
            if is_joined:
                bonus = _JOINED + _FOLLOWING * self._scores[stop] * callees.get(step, 0)
                self._bonuses[step] = max(self._bonuses.get(step, 0), bonus)
            elif step.name == stop.name:
                self._discounts[step] *= _SAME_NAME
            if step.file is stop.file:
                self._discounts[step] *= _SAME_FILE

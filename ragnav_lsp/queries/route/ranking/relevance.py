"""Scores the definitions that may answer a question, by their words and by their calls.

A definition's *match* comes from its own words and its file's. The best matches give *support* to
their callers, to their callees and to the callees of those (spreading activation). Match and
support multiply, so a step that joins two matches scores well with no word of the question, and a
lone match scores less than one whose neighbours match too.
"""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Mapping

from ragnav_lsp.queries.route.ranking.files import FileRanking, Scored
from ragnav_lsp.queries.route.ranking.flow import Flow, Step
from ragnav_lsp.queries.route.ranking.matching import PassageScorer
from ragnav_lsp.queries.route.ranking.question import Asks, Question

_CANDIDATES = 100
"""So many of the best matches are scored, besides the definitions that have support."""
_SEEDS, _RELAYS = 15, 10
"""So many matches give support, and so many of their callees pass it on."""
_SEED_POWER = 3
"""A match of half the best one gives an eighth of its support."""
_RELAYED = 0.5
_FROM_CALLERS, _FROM_CALLEES = 6, 4.2
_WORDLESS = 0.25
"""The match that is taken for granted, where the best is 1."""
_CALLS_POWER, _MAX_CALLS = 0.3, 20
"""A definition that calls many others shows how they fit together."""
_IDLE, _UNASKED = 0.5, 0.85
_IMPORTS_POWER, _NOT_IMPORTED = 0.25, 0.1
_CROSSING_STEPS, _CROSSING_POWER, _NO_CROSSING = 20, 0.2, 0.03
_FILE_FLOOR = 0.3
"""The factor for a definition whose file does not match. In the best file it is 1."""


class Relevance:
    def __init__(
        self, flow: Flow, question: Question, ranking: FileRanking, files: list[Scored]
    ) -> None:
        self._flow, self._question, self._ranking = flow, question, ranking
        self._scorer = PassageScorer(
            question, ranking.rarity, [step.passage for step in flow.steps]
        )
        self._shares = {scored.path: scored.total / files[0].total for scored in files}
        self._best_total = files[0].total
        by_words = {step: score for step in flow.steps if (score := self._by_words(step))}
        self._best = max(by_words.values(), default=1)
        self._matches = {step: by_words[step] / self._best for step in _best_first(by_words)}

    def best_in(self, path: str) -> Step | None:
        """The definition of a file that matches best by words alone."""
        return next((step for step in self._matches if step.file.path == path), None)

    def match(self, step: Step) -> float:
        """By words alone. The best has 1."""
        return self._matches.get(step) or self._by_words(step) / self._best

    def file_share(self, path: str) -> float:
        """The score of a file, where that of the best one is 1."""
        if path not in self._shares:
            total = self._ranking.scores.get(path, 0) * self._ranking.prior(path)
            self._shares[path] = total / self._best_total
        return self._shares[path]

    def scores(self) -> dict[Step, float]:
        """Best first. The best has 1."""
        flow, ranked = self._flow, list(self._matches)
        seeds = {step: self._matches[step] ** _SEED_POWER for step in ranked[:_SEEDS]}
        from_above = _spread(seeds, flow.callees)
        relays = {step: _RELAYED * from_above[step] for step in _best_first(from_above)[:_RELAYS]}
        for step, support in _spread(relays, flow.callees).items():
            from_above[step] += support
        # To extend the code, one needs what its examples build on. Who runs them matters less.
        is_explanation = self._question.asks == Asks.EXPLANATION
        callers = flow.callers_of(seeds, self.file_share) if is_explanation else {}
        from_below = _spread(seeds, lambda seed: callers.get(seed, {}))

        scores = {}
        for step in dict.fromkeys([*ranked[:_CANDIDATES], *from_above, *from_below]):
            calls = min(flow.count_calls(step), _MAX_CALLS) if is_explanation else 0
            scores[step] = (
                (self.match(step) + _WORDLESS * self._scorer.prior(step.passage)) ** 2
                * (1 + _FROM_CALLERS * from_above[step] + _FROM_CALLEES * from_below[step])
                * (1 + calls) ** _CALLS_POWER
                * self._as_a_stop(step)
            )
        return self._favour_crossings(self._favour_imported(_normalized(scores)))

    def _as_a_stop(self, step: Step) -> float:
        """A stop should do some work, and its name should say little besides what was asked."""
        is_idle = not step.passage.is_code or self._flow.count_calls(step) <= 1
        return (_IDLE if is_idle else 1) * _UNASKED ** self._scorer.count_unasked(step.name)

    def _by_words(self, step: Step) -> float:
        factor = _FILE_FLOOR + (1 - _FILE_FLOOR) * self.file_share(step.file.path)
        return self._scorer.score(step.passage) * factor

    def _favour_imported(self, scores: Mapping[Step, float]) -> dict[Step, float]:
        """What the good files build on is the core of the matter. What none imports is a client."""
        best_of_file = {step.file: scores[step] for step in reversed(list(scores))}
        imported: defaultdict[str, float] = defaultdict(lambda: _NOT_IMPORTED)
        for file, score in best_of_file.items():
            paths = self._flow.imports(file)
            for path in paths:
                imported[path] += score / math.sqrt(len(paths))
        factors = {step: imported[step.file.path] ** _IMPORTS_POWER for step in scores}
        return _normalized({step: score * factors[step] for step, score in scores.items()})

    def _favour_crossings(self, scores: Mapping[Step, float]) -> dict[Step, float]:
        """A reader gets lost where execution passes to another file, so both ends count more."""
        entered, left = dict.fromkeys(scores, 0.0), dict.fromkeys(scores, 0.0)
        for caller in itertools.islice(scores, _CROSSING_STEPS):
            for callee, certainty in self._flow.callees(caller).items():
                if callee in scores and callee.file is not caller.file:
                    entered[callee] = max(entered[callee], certainty * scores[caller])
                    left[caller] = max(left[caller], certainty * scores[callee])
        factors = {
            step: ((entered[step] + _NO_CROSSING) * (left[step] + _NO_CROSSING)) ** _CROSSING_POWER
            for step in scores
        }
        return _normalized({step: score * factors[step] for step, score in scores.items()})


def _spread(
    sources: Mapping[Step, float], neighbours: Callable[[Step], Mapping[Step, float]]
) -> defaultdict[Step, float]:
    """A source with many neighbours gives less to each, and less to one that is not certain."""
    support: defaultdict[Step, float] = defaultdict(float)
    for source, worth in sources.items():
        certainties = neighbours(source)
        for step, certainty in certainties.items():
            support[step] += worth * certainty / math.sqrt(len(certainties))
    return support


def _best_first(scores: Mapping[Step, float]) -> list[Step]:
    return sorted(scores, key=lambda step: -scores[step])


def _normalized(scores: Mapping[Step, float]) -> dict[Step, float]:
    best = max(scores.values(), default=1)
    return {step: scores[step] / best for step in _best_first(scores)}

"""Chooses the definitions that answer a question.

A definition's *relevance* comes from its own words and its file's. The best matches pass some of
theirs along their calls as *support*, and so does each stop once it is chosen, so that a step which
joins two matches gains from both. Stops are taken greedily, with a discount for what the route has
already, until the next is worth too little.
"""

from __future__ import annotations

import functools
import itertools
import math
import re
from collections import Counter, defaultdict

from ragnav_lsp.paths import is_own_code
from ragnav_lsp.queries.route.ranking.files import FileRanking, Scored
from ragnav_lsp.queries.route.ranking.flow import Flow, Step
from ragnav_lsp.queries.route.ranking.guides import Guide
from ragnav_lsp.queries.route.ranking.passages import PassageScorer
from ragnav_lsp.queries.route.ranking.question import Asks, Question
from ragnav_lsp.store import terms

_MATCHES = 150
_SEEDS = 8
_FILE_FLOOR = 0.3
"""The factor for a definition whose file does not match. In the best file it is 1."""
_FROM_CALLER, _FROM_CALLEE, _FROM_NAMED_CALLER = 0.3, 0.3, 0.9
_FAN_POWER = 0.3
"""A definition with many callers or callees gives less to each."""
_SAME_FILE_LINK = 0.6
_SUPPORT = 2.0
_SUPPORT_POWER = 0.6
_WORDLESS = 0.3
"""The relevance that support takes for granted, so that a step needs no word of the question."""
_SAME_FILE, _SAME_NAME = 0.8, 0.4
"""The discounts for each stop that has a candidate's file, or its name."""
_MIN_GAIN = 0.35
"""The route ends when no candidate is worth this much, where the best match's relevance is 1."""
_NEW_FILE = 0.4
"""What the first stop in a file gains, times the file's share of the best file's score."""
_MAX_PER_FILE = 4
_TRIVIAL_LINES, _TRIVIAL = 5, 0.6
_MAX_PASSED_ON = 1.5
_CHOSEN = 0.3
"""What a stop passes on beyond its own gain, so that a route goes on from where it is."""
_ENDPOINT, _ENDPOINT_MATCHES = 1.0, 10
_URL_PARAMETER = re.compile(r"\{.*?\}|/api\b|/v\d+\b")
_MENTION = 0.3
_FEEDBACK, _FEEDBACK_MATCHES, _FEEDBACK_TERMS = 0.3, 8, 4
_FEEDBACK_IN_TEXT = 0.4

_is_own_code = functools.lru_cache(maxsize=1000)(is_own_code)


class Selection:
    def __init__(
        self,
        flow: Flow,
        question: Question,
        ranking: FileRanking,
        files: list[Scored],
        guide: Guide | None,
    ) -> None:
        self._flow, self._question, self._ranking = flow, question, ranking
        self._scorer = PassageScorer(
            question, ranking.rarity, [step.passage for step in flow.steps]
        )
        self._totals = {scored.path: scored.total for scored in files}
        self._best_total = files[0].total
        scores = {step: self._by_words(step) for step in flow.steps if self._is_wanted(step)}
        self._best = max(scores.values(), default=0) or 1
        self.relevance = {step: score / self._best for step, score in scores.items()}
        ranked = sorted(scores, key=lambda step: -scores[step])
        if question.asks == Asks.EXPLANATION:
            self._favour_endpoints(ranked)
        if guide:
            self._favour_mentioned(guide)
        self._favour_similar(ranked[:_FEEDBACK_MATCHES])
        self._ranked = sorted(scores, key=lambda step: -self.relevance[step])
        self._matches = {step for step, score in scores.items() if score}
        self._support: defaultdict[Step, float] = defaultdict(float)
        self._passed_on: dict[Step, float] = {}

    def best_in(self, path: str) -> Step | None:
        in_file = (step for step in self._ranked if step.file.path == path)
        return next((step for step in in_file if step in self._matches), None)

    def choose(self, count: int) -> dict[Step, float]:
        """The stops with their scores, in the order in which they were chosen."""
        seen: Counter[str] = Counter()
        matches: dict[Step, float] = {}
        for step in self._ranked:
            if step in self._matches:
                matches[step] = self.relevance[step] * _SAME_FILE ** seen[step.file.path]
                seen[step.file.path] += 1
        best_matches = sorted(matches, key=lambda step: -matches[step])[:_MATCHES]
        for step in best_matches[:_SEEDS]:
            self._spread(step, self.relevance[step])
        chosen: dict[Step, float] = {}
        discounts: dict[Step, float] = {}
        visits: Counter[str] = Counter()
        while len(chosen) < count:
            for step in (*best_matches, *self._support):
                if step not in discounts and step not in chosen:
                    discounts[step] = math.prod(self._overlap(step, other) for other in chosen)
            gains = {
                step: self._gain(step, not visits[step.file.path]) * discount
                for step, discount in discounts.items()
                if visits[step.file.path] < _MAX_PER_FILE
            }
            best = max(gains, key=gains.__getitem__, default=None)
            if best is None or gains[best] <= _MIN_GAIN * min(max(chosen.values(), default=0), 1):
                break
            chosen[best] = gains[best]
            visits[best.file.path] += 1
            del discounts[best]
            for step in discounts:
                discounts[step] *= self._overlap(step, best)
            self._spread(best, min(gains[best] + _CHOSEN, _MAX_PASSED_ON))
        # With room left, add the steps that join two stops.
        for start, end in itertools.permutations(list(chosen), 2):
            if len(chosen) < count and len(path := self._flow.path(start, end)) > 1:
                chosen.setdefault(path[0].callee, min(chosen[start], chosen[end]))
        return chosen

    def _favour_endpoints(self, ranked: list[Step]) -> None:
        """A handler is where it starts if the question has every word of its URL."""
        named = (step for step in ranked if self._question.spells(step.passage.listed.name))
        for step in itertools.islice(named, _ENDPOINT_MATCHES):
            for endpoint in self._flow.endpoints(step):
                words = set(map(terms.stem, terms.words(_URL_PARAMETER.sub("", endpoint.path))))
                if words and words <= self._question.spelling.keys():
                    self.relevance[step] += _ENDPOINT
                    break

    def _favour_mentioned(self, guide: Guide) -> None:
        """A guide speaks the asker's words, and names the code that they stand for."""
        for step, relevance in self.relevance.items():
            own = terms.of_name(step.passage.listed.name)
            if len(own) > 1 and all(term in guide.section.counts for term in own):
                self.relevance[step] += _MENTION * (0.5 + relevance)

    def _favour_similar(self, best: list[Step]) -> None:
        """Pseudo-relevance feedback: the rare words in the best matches' names count too."""
        weights: defaultdict[str, float] = defaultdict(float)
        for step in best:
            for term in terms.of_name(step.passage.listed.name):
                if term not in self._question.weights and term[0] != terms.PAIR:
                    weights[term] += self.relevance[step]
        for term in weights:
            holders = sum(term in step.passage.counts for step in self.relevance)
            weights[term] *= math.log(max(len(self.relevance) / (holders + 1), 1))
        added = sorted(weights, key=lambda term: -weights[term])[:_FEEDBACK_TERMS]
        scale = _FEEDBACK / (sum(weights[term] for term in added) or 1)
        for term in added:
            for step in self.relevance:
                if term in step.passage.counts:
                    in_name = term in terms.of_name(step.passage.listed.name)
                    share = 1 if in_name else _FEEDBACK_IN_TEXT
                    self.relevance[step] += scale * weights[term] * share

    def _is_wanted(self, step: Step) -> bool:
        """Tests, examples, migrations and templates explain nothing, unless they are asked for."""
        file, question = step.file, self._question
        if question.asks == Asks.PLACE:
            return question.wants_tests or not file.facts.marks_as_test(
                step.passage.listed.position
            )
        if file.is_test_at(step.passage.listed.position):
            return question.wants_tests
        return question.wants_side or (_is_own_code(file.path) and not file.language.host)

    def _file_share(self, path: str) -> float:
        if path not in self._totals:
            self._totals[path] = self._ranking.scores.get(path, 0) * self._ranking.prior(path)
        return self._totals[path] / self._best_total

    def _by_words(self, step: Step) -> float:
        factor = _FILE_FLOOR + (1 - _FILE_FLOOR) * self._file_share(step.file.path)
        return self._scorer.score(step.passage) * factor

    def _spread(self, step: Step, worth: float) -> None:
        """Gives its callers and callees support for as much of `worth` as they have not had yet."""
        amount = worth - self._passed_on.get(step, 0)
        if amount <= 0:
            return
        self._passed_on[step] = worth
        callees = {call.callee: call.certainty for call in self._flow.callees(step)}
        callers = {call.caller: call.certainty for call in self._flow.callers(step, self._ranked)}
        directions = [(callees, _FROM_CALLER), (callers, _FROM_CALLEE)]
        if step.passage.listed.name in self._question.names:
            directions = [(callees, _FROM_NAMED_CALLER)]  # the question asks what it goes on to do
        for neighbours, share in directions:
            for other in filter(self._is_wanted, neighbours):
                if other not in self.relevance:
                    self.relevance[other] = self._by_words(other) / self._best
                strength = neighbours[other] * share / len(neighbours) ** _FAN_POWER
                strength *= _SAME_FILE_LINK if other.file is step.file else 1
                self._support[other] += amount * strength

    def _gain(self, step: Step, is_new_file: bool) -> float:
        relevance, prior = self.relevance[step], self._scorer.prior(step.passage)
        support = self._support.get(step, 0)
        gain = relevance + _SUPPORT * support**_SUPPORT_POWER * (relevance + _WORDLESS * prior)
        if is_new_file:
            gain += _NEW_FILE * self._file_share(step.file.path) * prior
        return float(gain * (_TRIVIAL if step.passage.size <= _TRIVIAL_LINES else 1))

    def _overlap(self, step: Step, chosen: Step) -> float:
        """The factor for a candidate, now that `chosen` is a stop."""
        factor = _SAME_FILE if step.file is chosen.file else 1
        if step.passage.listed.name != chosen.passage.listed.name:
            return factor
        if self._flow.are_alternatives(step, chosen):
            return 0
        delegates = self._flow.call(chosen, step) or self._flow.call(step, chosen)
        return factor if delegates else _SAME_NAME

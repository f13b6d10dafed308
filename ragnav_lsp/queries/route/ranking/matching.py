"""Scores a passage against a question: BM25F over its name, its container's name and its text.

Of a term and its synonyms, the one that matches best counts.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from ragnav_lsp.facts.model import CLASSES, Kind
from ragnav_lsp.queries.route.ranking.passages import Passage
from ragnav_lsp.queries.route.ranking.question import Asks, Question
from ragnav_lsp.store import terms

_NAME_POWER = 0.25
_CONTAINER = 0.6
_SATURATION = 1.5
_LENGTH_SHARE = 0.4
_USUAL_LINES = 25
_ABBREVIATED = 0.5
_PART_OF_COMPOUND = 0.5
_NAMED = 1.5
"""The factor for a definition whose very name the question spells."""
_WHOLE_NAME = 1.25
"""The factor for one whose name has no other words than the question's."""
_CLASS = 0.5
"""The factor for a class apart from its methods, or an interface, in an explanation."""
_CONSTRUCTOR = 0.7
"""A constructor names all that its class holds, and does little with it."""
_DECLARATION = 0.36
"""The factor for a type alias or a constant."""
_SIZE_POWER = 0.15
_LOCAL_RARITY = 0.5


class PassageScorer:
    """`rarity` is by files. A term that few of the `rivals` have is worth more still."""

    def __init__(
        self, question: Question, rarity: Mapping[str, float], rivals: Sequence[Passage]
    ) -> None:
        self._question = question
        holders = Counter(term for rival in rivals for term in rarity.keys() & rival.counts.keys())
        self._names: dict[str, dict[str, float]] = {}
        self._worth = {}
        for term, by_files in rarity.items():
            asked = question.asked(term)
            local = math.log(1 + len(rivals) / (max(holders[term], holders[asked]) + 3))
            local *= question.weights[asked] * by_files / rarity[asked]
            self._worth[term] = by_files ** (1 - _LOCAL_RARITY) * local**_LOCAL_RARITY
        # Where the code says `login`, the "logging" of "logging in" is not about logs.
        for verb, compound in question.compounds.items():
            if any(compound in terms.of_name(rival.listed.name) for rival in rivals):
                self._worth[verb] *= _PART_OF_COMPOUND
        self._abbreviations = {
            term[:length]: term for term in question.spelling for length in range(3, len(term) - 1)
        }

    def score(self, passage: Passage) -> float:
        name = passage.listed.name
        score = math.fsum(self._by_term(passage).values())
        if not score:
            return 0
        if name in self._question.names:
            score *= _NAMED
        elif self._in_name(name) and self._question.spells(name):
            score *= _WHOLE_NAME
        return score * self.prior(passage)

    def _by_term(self, passage: Passage) -> dict[str, float]:
        """What each of the question's terms adds to the score."""
        listed, counts = passage.listed, passage.counts
        in_name = self._in_name(listed.name)
        in_container = self._in_name(listed.container)
        matched = self._worth.keys() & counts.keys() | in_name.keys() | in_container.keys()
        if not matched:
            return {}
        name_share = 1 / (len(terms.of_name(listed.name)) or 1) ** _NAME_POWER
        damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * passage.size / _USUAL_LINES)
        container_share = _CONTAINER / (len(terms.of_name(listed.container)) or 1) ** _NAME_POWER
        scores: dict[str, float] = {}
        for term in matched:
            named = max(
                name_share * in_name.get(term, 0), container_share * in_container.get(term, 0)
            )
            count, asked = counts.get(term, 0), self._question.asked(term)
            score = self._worth[term] * (named + count / (count + damping))
            scores[asked] = max(scores.get(asked, 0), score)
        return scores

    def count_unasked(self, name: str) -> int:
        """How many words of a name are neither in the question nor synonyms of its words."""
        return sum(
            term[0] != terms.PAIR and term not in self._worth for term in terms.of_name(name)
        )

    def prior(self, passage: Passage) -> float:
        """Longer code does more of the work. Someone who will extend the code needs its types."""
        kind, asks = passage.listed.kind, self._question.asks
        if passage.is_code:
            factor = _CONSTRUCTOR if kind == Kind.CONSTRUCTOR and asks != Asks.PLACE else 1
        elif kind in CLASSES:
            factor = _CLASS if asks == Asks.EXPLANATION else 1
        else:
            factor = _DECLARATION
        return float(factor * min(passage.size / _USUAL_LINES, 3) ** _SIZE_POWER)

    def _in_name(self, name: str) -> dict[str, float]:
        """Names abbreviate: `env` stands for "environment"."""
        if name in self._names:
            return self._names[name]
        shares = self._names[name] = {}
        for term in terms.of_name(name):
            if term in self._worth:
                shares[term] = 1
            elif term in self._abbreviations:
                shares.setdefault(self._abbreviations[term], _ABBREVIATED)
        return shares

"""What an intent asks for, as weighted terms."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from ragnav_lsp.store import terms

_PAIR_IN_NAME = 1.2
_PAIR_IN_PROSE = 0.5
"""Two words in a row may be one name in the code: "coset table" for `CosetTable`."""

_LINK = re.compile(r"https?://\S+")
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a about add added an and are as at be been by can code could did do does done explain
        find fix fixed fixes for from get gets happen happens has have how i if implemented in
        instead into is it its me my not now of on or our should show so that the their then
        there these this to understand use was we were what when where which who why will with
        work works would you""",
    )
)
_ASKS_FOR_TESTS = {"test", "fixtur", "spec"}
_ASKS_FOR_SIDE = {"exampl", "vendor", "benchmark", "demo", "sampl", "doc"}


class Synonym(NamedTuple):
    """A `word` that code may use for the term `asked`. A match on it is worth `share` of that."""

    word: str
    asked: str
    share: float


class Intent:
    """`weights` has its terms, and `spelling` the intent's own word for each plain one."""

    def __init__(self, text: str) -> None:
        every = terms.names_in(_LINK.sub(" ", text))
        self.names = [name for name in every if name.lower() not in _FILLER] or every
        self.weights: dict[str, float] = {}
        self.spelling: dict[str, str] = {}
        self.synonyms: dict[str, Synonym] = {}
        """By their terms, none of which is in `weights`."""
        for name in self.names:
            for word in terms.words(name):
                if len(word) > 1 and (word.lower() not in _FILLER or self.names is every):
                    self.weights[terms.stem(word)] = 1
                    self.spelling.setdefault(terms.stem(word), word.lower())
            self.weights |= {t: _PAIR_IN_NAME for t in terms.of_name(name) if t[0] == terms.PAIR}
        stems = [terms.stem(word) for name in every for word in terms.words(name)]
        for first, second in pairwise(stems):
            if first in self.spelling or second in self.spelling:
                self.weights.setdefault(terms.PAIR + first + second, _PAIR_IN_PROSE)
        # A question turns the name around: "how is middleware loaded" for `load_middleware`.
        for first, second in pairwise(self.spelling):
            self.weights.setdefault(terms.PAIR + second + first, _PAIR_IN_PROSE)
        whole = {terms.stem(name) for name in self.names}
        self.wants_tests = not whole.isdisjoint(_ASKS_FOR_TESTS)
        self.wants_side = not whole.isdisjoint(_ASKS_FOR_SIDE)

    def quote(self, matched: set[str] | frozenset[str]) -> str:
        """The intent's words among these terms, in its order, or else a synonym of each."""
        quoted = {
            synonym.asked: f'"{synonym.word}" for "{self.spelling[synonym.asked]}"'
            for term, synonym in sorted(self.synonyms.items(), key=lambda item: item[1].share)
            if term in matched
        }
        quoted |= {term: f'"{word}"' for term, word in self.spelling.items() if term in matched}
        return ", ".join([quoted[term] for term in self.spelling if term in quoted][:4])

    def asked(self, term: str) -> str:
        """The intent's own term, for that or for a synonym of it."""
        return self.synonyms[term].asked if term in self.synonyms else term

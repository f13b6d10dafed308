"""Scores every file by its words and its path: BM25, with a prior on size and standing."""

from __future__ import annotations

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection

from msgspec import Struct

from ragnav_lsp.languages import language_of
from ragnav_lsp.paths import SIDE, SOURCE, TEST, folder_of, is_own_code, name_of, standing
from ragnav_lsp.queries.route.ranking.intent import Intent
from ragnav_lsp.store import terms
from ragnav_lsp.workspace.view import View

_SATURATION = 2.5
_LENGTH_SHARE = 0.55
_RARITY_POWER = 0.8
"""Below 1, several common words can outweigh one rare word that is there by chance."""
_PATH = 0.8
_SIZE_PRIOR = 0.1
_ASIDE = 0.3
_COMMON_FILES, _COMMON_SHARE = 5, 0.2
_SHORTEST_ABBREVIATION = 4
_FOLDER_FILES = ("__init__", "index", "mod")
_SUITE = re.compile(r"(?:^|[/_.-])(?:tests|e2e)(?:[_.-][^/]*)?/", re.IGNORECASE)
"""A folder such as `tests_e2e` or `integration-tests`."""


class Scored(Struct):
    """`score` is what the evidence is worth, and `prior` what to multiply it by."""

    path: str
    score: float
    prior: float

    @property
    def total(self) -> float:
        return self.score * self.prior


def own_code_among(paths: Collection[str]) -> frozenset[str]:
    return frozenset(path for path in paths if is_own_code(path) and not _SUITE.search(path))


def _standing(path: str) -> int:
    """Templates repeat the words of their views, and would crowd those out."""
    language = language_of(path)
    return SIDE if language and language.host and standing(path) == SOURCE else standing(path)


class PathTerms:
    """The terms of every path. The file's own name shares its weight out among its words."""

    def __init__(self, paths: Collection[str]) -> None:
        self.standings = {path: _standing(path) for path in paths}
        self.files: defaultdict[str, dict[str, float]] = defaultdict(dict)
        of_folder: dict[str, dict[str, int]] = {}
        for path in paths:
            folder, name = folder_of(path), name_of(path).partition(".")[0]
            if folder not in of_folder:
                of_folder[folder] = terms.of_text(folder)
            for term in of_folder[folder]:
                self.files[term][path] = _PATH
            own = terms.of_name(name_of(folder) if name in _FOLDER_FILES else name)
            share = _PATH / math.sqrt(sum(term[0] != terms.PAIR for term in own) or 1)
            share /= 8 if name in _FOLDER_FILES else 1  # its folder has been counted
            for term in own:
                self.files[term][path] = self.files[term].get(path, 0) + share

    def matching(self, term: str) -> dict[str, float]:
        """Folders abbreviate: `auth` stands for "authentication" where nothing spells it out."""
        for length in range(len(term), min(len(term), _SHORTEST_ABBREVIATION) - 1, -1):
            if shares := self.files.get(term[:length]):
                return shares if length == len(term) else {p: w / 2 for p, w in shares.items()}
            if term[0] == terms.PAIR:
                break
        return {}


class FileRanking:
    """`rarity` is what each of the intent's terms, and each synonym, is worth in this repository.

    Of a term and its synonyms, the one that matches a file best counts.
    """

    def __init__(self, view: View, intent: Intent) -> None:
        self.paths = view.by_paths(PathTerms)
        self._intent, standings = intent, self.paths.standings
        self._counts, self._lengths = view.term_counts([*intent.weights, *intent.synonyms])
        # Tests repeat the words of what they test, so rarity is judged without them.
        sizes = [self._lengths[p] for p, place in standings.items() if place == SOURCE]
        counted = (SOURCE,) if sizes else (SIDE, TEST)
        sizes = sizes or list(self._lengths.values())
        self._scale = _LENGTH_SHARE * len(sizes) / (sum(sizes) or 1)
        self._common: set[str] = set()
        self.rarity: dict[str, float] = {}
        for term, counts in self._counts.items():
            paths = counts.keys() | self.paths.matching(term).keys()
            holders = sum(standings[path] in counted for path in paths)
            if holders > max(_COMMON_FILES, _COMMON_SHARE * len(sizes)):
                self._common.add(term)
            rarity = math.log(1 + (len(sizes) - holders + 0.5) / (holders + 0.5))
            self.rarity[term] = intent.weights[intent.asked(term)] * rarity**_RARITY_POWER
        by_term = {term: self._scores_for(term) for term in intent.weights}
        for term, synonym in intent.synonyms.items():
            self.rarity[term] = synonym.share * min(self.rarity[term], self.rarity[synonym.asked])
            best = by_term[synonym.asked]
            for path, score in self._scores_for(term).items():
                best[path] = max(best[path], score)
        self.scores: defaultdict[str, float] = defaultdict(float)
        for scores in by_term.values():
            for path, score in scores.items():
                self.scores[path] += score

    def _scores_for(self, term: str) -> defaultdict[str, float]:
        worth, scores = self.rarity[term], defaultdict[str, float](float)
        for path, count in self._counts[term].items():
            damping = _SATURATION * (1 - _LENGTH_SHARE + self._scale * self._lengths[path])
            scores[path] = worth * count / (count + damping)
        for path, share in self.paths.matching(term).items():
            scores[path] += worth * share
        return scores

    def best(self, count: int, pull: Callable[[str], float] | None) -> list[Scored]:
        """`pull` gives a further factor for a path."""
        candidates = (
            Scored(path, score, self.prior(path) * (pull(path) if pull else 1))
            for path, score in self.scores.items()
        )
        return heapq.nsmallest(
            count, candidates, key=lambda scored: (-scored.score * scored.prior, scored.path)
        )

    def prior(self, path: str, place: int | None = None) -> float:
        """`place` is the file's standing, where more than its path is known."""
        place, intent = self.paths.standings[path] if place is None else place, self._intent
        wanted = place == SOURCE or (intent.wants_tests if place == TEST else intent.wants_side)
        size = 1 + _SIZE_PRIOR * math.log1p(self._lengths[path] / 1000)
        return (1 if wanted else _ASIDE) * size

    def is_common(self, term: str) -> bool:
        """Whether so many files have the term that it says little about a text."""
        return term in self._common

    def in_text(self, path: str) -> set[str]:
        return {term for term, counts in self._counts.items() if path in counts}

    def in_path(self, path: str) -> set[str]:
        return {term for term in self._counts if path in self.paths.matching(term)}

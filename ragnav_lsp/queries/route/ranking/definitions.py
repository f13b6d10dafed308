"""Finds the definitions in a file that best answer an intent."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Kind, Listed
from ragnav_lsp.facts.position import line_of
from ragnav_lsp.queries.route.ranking.intent import Intent
from ragnav_lsp.store import terms
from ragnav_lsp.workspace.facts_cache import LruCache
from ragnav_lsp.workspace.view import View

_SHOWN = CLASSES | FUNCTIONS | {Kind.TYPE}
_BODY = 0.45
_CONTAINER = 0.4
_MAX_MENTIONS = 60
_MAX_BODY_TERMS = 4
_CACHED_DEFINITIONS = 20_000


class Outline:
    """A file's definitions in the order of the text, and which of them have each term."""

    def __init__(self, facts: Facts, with_tests: bool) -> None:
        listed = [
            definition
            for definition in facts.listed()
            if definition.kind in _SHOWN or not definition.container
        ]
        functions = {f"{f.container}.{f.name}".lstrip(".") for f in listed if f.kind in FUNCTIONS}
        outer = (definition for definition in listed if definition.container not in functions)
        self.symbols = sorted(outer, key=lambda definition: definition.position)
        self.lines = [line_of(definition.position) for definition in self.symbols]
        self._marked_tests = {
            number
            for number, own in enumerate(self.symbols)
            if not with_tests and facts.marks_as_test(own.position)
        }
        """Tests that stand in the file that they test, and that the intent does not ask for."""
        wanted = {n: own for n, own in enumerate(self.symbols) if n not in self._marked_tests}
        self.names = {own.name for own in wanted.values() if own.kind in _SHOWN}
        self.having: dict[str, list[int]] = {}
        for number, definition in wanted.items():
            for term in terms.of_name(definition.name):
                self.having.setdefault(term, []).append(number)

    def joined(self, intent: Intent, rarity: Mapping[str, float]) -> float:
        """The worth of the name that comes closest to being the intent's words and no others."""
        matched: defaultdict[int, list[float]] = defaultdict(list)
        for term in intent.spelling:
            for number in self.having.get(term, ()):
                matched[number].append(rarity[term])
        best = 0.0
        for number, worths in matched.items():
            if len(worths) > 1:
                of_name = len(worths) / len(terms.words(self.symbols[number].name))
                of_intent = len(worths) / len(intent.spelling)
                best = max(best, math.fsum(worths) * (of_name * of_intent) ** 2)
        return best

    def best(self, text: bytes, intent: Intent, rarity: Mapping[str, float]) -> list[Listed]:
        """By name first, then by what their docstrings and bodies mention. At most three."""
        scores: defaultdict[int, float] = defaultdict(float)
        for term, worth in rarity.items():
            for number in self.having.get(term, ()):
                scores[number] += worth / len(terms.of_name(self.symbols[number].name)) ** 0.2
        lowered = text.lower()
        present = [term for term in intent.spelling if term.encode() in lowered]
        for term in sorted(present, key=lambda term: -rarity[term])[:_MAX_BODY_TERMS]:
            for number, count in self._mentions(lowered, term.encode()).items():
                scores[number] += _BODY * rarity[term] * count / (count + 1)
        for number in scores:
            definition = self.symbols[number]
            own = terms.of_name(definition.name)
            shared = [term for term in terms.of_name(definition.container) if term not in own]
            scores[number] += _CONTAINER * math.fsum(rarity.get(term, 0) for term in shared)
            scores[number] *= 1.5 if definition.name in intent.names else 1
            scores[number] *= 1 if definition.kind in _SHOWN else 0.5
            scores[number] *= 0.65 if definition.name[0] == "_" else 1
        ranked = sorted(scores.keys() - self._marked_tests, key=lambda n: (-scores[n], n))
        return [self.symbols[number] for number in ranked[:3]]

    def _mentions(self, text: bytes, word: bytes) -> Counter[int]:
        mentions: Counter[int] = Counter()
        line = counted = 0
        offset = text.find(word)
        for _ in range(_MAX_MENTIONS):
            if offset < 0:
                break
            line, counted = line + text.count(b"\n", counted, offset), offset
            if number := bisect_right(self.lines, line):
                mentions[number - 1] += 1
            offset = text.find(word, offset + len(word))
        return mentions


_recent: LruCache[Outline] = LruCache(_CACHED_DEFINITIONS, lambda outline: len(outline.symbols) + 1)


def outline_of(view: View, path: str, with_tests: bool) -> Outline:
    key = view.snapshot.keys[path] + bytes([with_tests])
    return _recent.get_or_make(key, lambda: Outline(view.facts(path), with_tests))

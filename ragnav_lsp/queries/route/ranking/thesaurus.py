"""Reads `thesaurus.txt`, which knows that code says `teardown` where a newcomer says "clean up"."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from ragnav_lsp.store import terms

_DECAY = 0.8
"""What a line's first word is worth beside the asked one, and each next word beside the last."""


def code_words(*asked: str) -> Mapping[str, float]:
    """For one term, or two in a row: the words that code may use instead, each with its share."""
    return _entries().get(asked, {})


@functools.cache
def _entries() -> dict[tuple[str, ...], dict[str, float]]:
    entries: defaultdict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        phrases, _, words = line.partition("#")[0].partition(":")
        for phrase in phrases.split():
            shares = entries[tuple(map(terms.stem, phrase.split("_")))]
            for rank, word in enumerate(words.split(), 1):
                shares[word] = max(shares.get(word, 0), _DECAY**rank)
    return dict(entries)

"""The words of a text as routes match them: identifiers split, stemmed and paired.

Terms need no parsing, so the live scan can rank a repository that it has never indexed.
"""

from __future__ import annotations

import functools
import re
import threading
from collections import Counter
from itertools import pairwise

import Stemmer
from msgspec import msgpack

PAIR = "="
"""Starts a term for two words that stand together in one name."""
LENGTH = ""
"""The term whose count is the length of the text in bytes."""

NAME = re.compile(r"\w+(?:-\w+)*")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_LONGEST_NAME = 100  # beyond that it is data
_stemmer, _stemmer_lock = Stemmer.Stemmer("english", 0), threading.Lock()

decode = msgpack.Decoder(dict[str, int]).decode


@functools.lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    with _stemmer_lock:
        found: str = _stemmer.stemWord(word.lower())
    # Code names a thing after what it does: "hasher" should meet "hashed", "expiry" "expired".
    while len(found) > 5 and found.endswith("er"):
        found = found[:-2]
    return found.removesuffix("i") if len(found) > 4 else found


def words(text: str) -> list[str]:
    return _WORD.findall(text)


@functools.lru_cache(maxsize=30_000)
def of_name(name: str) -> tuple[str, ...]:
    stems = [stem(word) for word in words(name)] if len(name) <= _LONGEST_NAME else []
    pairs = [PAIR + first + second for first, second in pairwise(stems)]
    return tuple(dict.fromkeys([*(one for one in stems if len(one) > 1), *pairs]))


def of_text(text: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for name, count in Counter(NAME.findall(text)).items():
        if not name.isdigit():
            for term in of_name(name):
                counts[term] = counts.get(term, 0) + count
    return counts


def encode(text: bytes) -> bytes:
    return msgpack.encode({**of_text(text.decode(errors="replace")), LENGTH: len(text)})

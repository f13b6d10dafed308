"""The words of a text as routes match them: identifiers split, stemmed and paired.

Terms need no parsing, so the live scan can rank a repository that it has never indexed.
"""

from __future__ import annotations

import functools
import re
import threading
import unicodedata
from collections import Counter
from itertools import pairwise

import snowballstemmer
from msgspec import msgpack

PAIR = "="
"""Starts a term for two words that stand together in one name."""
QUOTED = '"'
"""Starts a term for a word, as it is spelled, that ends a string or a dotted name in one."""
LENGTH = ""
"""The term whose count is the length of the text in bytes."""

_NAME = re.compile(r"\w+(?:-\w+)*")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_SPACED = bytes(c if c > 127 or chr(c).isalnum() or c in b"_-" else 32 for c in range(256))
_AFTER_QUOTE = re.compile(rb"""["']([\w.]+)""")
_LONGEST_NAME = 100  # beyond that it is data
_stemmer, _stemmer_lock = snowballstemmer.stemmer("english"), threading.Lock()
_stemmer.maxCacheSize = 0  # `stem` has a cache of its own

decode = msgpack.Decoder(dict[str, int]).decode


@functools.lru_cache(maxsize=15_000)
def stem(word: str) -> str:
    with _stemmer_lock:
        root: str = _stemmer.stemWord(word.lower())
    # Code names a thing after what it does: "hasher" should meet "hashed", "expiry" "expired".
    while len(root) > 5 and root.endswith("er"):
        root = root[:-2]
    return root.removesuffix("i") if len(root) > 4 else root


def names_in(text: str) -> list[str]:
    """An accent counts the same whether or not it is a character of its own."""
    return _NAME.findall(text if text.isascii() else unicodedata.normalize("NFC", text))


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def _of_name(name: str) -> tuple[str, ...]:
    stems = list(map(stem, _WORD.findall(name))) if len(name) <= _LONGEST_NAME else []
    terms = [root for root in stems if len(root) > 1]
    terms += [PAIR + first + second for first, second in pairwise(stems)]
    return tuple(dict.fromkeys(terms))


of_name = functools.lru_cache(maxsize=15_000)(_of_name)


@functools.lru_cache(maxsize=20_000)
def _of_run(run: bytes) -> tuple[str, ...]:
    names = names_in(run.decode(errors="replace"))
    return tuple([term for name in names if not name.isdigit() for term in _of_name(name)])


def _counted(text: bytes) -> dict[str, int]:
    """Splitting at plain ASCII first is several times quicker than finding each name."""
    counts: dict[str, int] = {}
    get = counts.get
    for run, count in Counter(text.translate(_SPACED).split()).items():
        for term in _of_run(run):
            counts[term] = get(term, 0) + count
    return counts


def of_text(text: str) -> dict[str, int]:
    return _counted(text.encode(errors="replace"))


def of_quoted(name: str) -> list[str]:
    """Terms that every text has in which `name`, or a dotted name with it, ends a string."""
    is_indexed = name.isascii() and name.isidentifier() and len(name) <= _LONGEST_NAME
    return [QUOTED + name] if is_indexed else list(of_text(name))


def _quoted_terms(text: bytes) -> set[str]:
    """It reads backwards from each quote, which is linear and far quicker than trying each word."""
    words = b".".join(set(_AFTER_QUOTE.findall(text[::-1])))[::-1].decode().split(".")
    return {QUOTED + word for word in words if word.isidentifier() and len(word) <= _LONGEST_NAME}


def encode(text: bytes) -> bytes:
    counts = _counted(text) | dict.fromkeys(sorted(_quoted_terms(text)), 1)
    counts[LENGTH] = len(text)
    return msgpack.encode(counts)

"""The inverted index of one state of a worktree, and the manifest that points at it.

An index never changes. Files that differ from it are scanned, and a build replaces it once there
are enough of them. Tokens are spread over numbered buckets that must all exist, so a lost or
garbled piece is an error and never an empty answer.
"""

from __future__ import annotations

import functools
import os
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import xxhash
from msgspec import Raw, Struct, msgpack

from ragnav_lsp.facts.encoded import summary_of
from ragnav_lsp.facts.model import Listed
from ragnav_lsp.inference.language import Language
from ragnav_lsp.languages import LANGUAGES, language_of
from ragnav_lsp.snapshot.keys import version_of
from ragnav_lsp.snapshot.stamps import Stamp
from ragnav_lsp.store import names, terms
from ragnav_lsp.store.database import Database

# The first byte of a piece's key says what it holds.
FACTS, TERMS, INDEX, MANIFEST = b"f", b"t", b"i", b"m"
KNOWLEDGE = b"k"
ID_LENGTH = 8
MAX_COUNT = 255

_TOKENS_PER_BUCKET = 48
_BUCKETS_KEPT = 1_000
"""Decoded, in some 8 MB. A search of the subclasses looks up hundreds of tokens."""
_bucket = msgpack.Decoder(dict[str, Raw]).decode
_numbers = msgpack.Decoder(list[int]).decode


class Manifest(Struct, array_like=True):
    """What the last build of a worktree saw."""

    index: bytes
    paths: bytes
    entries: list[tuple[Stamp, bytes]]
    versions: dict[str, int]
    """The version of each language that had files."""

    @classmethod
    def of(cls, index: bytes, known: Mapping[str, tuple[Stamp, bytes]]) -> Manifest:
        used = set(map(language_of, known))
        versions = {language.name: version_of(language) for language in used if language}
        return cls(index, _pack_paths(list(known)), list(known.values()), versions)

    @classmethod
    def decode(cls, data: bytes) -> Manifest:
        return msgpack.decode(data, type=cls)

    def outdated(self) -> list[Language]:
        """The languages whose code has changed since the build."""
        built = (language for language in LANGUAGES if language.name in self.versions)
        return [each for each in built if version_of(each) != self.versions[each.name]]

    def known(self) -> dict[str, tuple[Stamp, bytes]]:
        """The files whose keys still hold, if their stamps do."""
        known = dict(zip(_unpack_paths(self.paths), self.entries, strict=True))
        if outdated := self.outdated():
            return {path: seen for path, seen in known.items() if language_of(path) not in outdated}
        return known


def manifest_key(root: Path) -> bytes:
    return MANIFEST + os.fsencode(root)


class _Header(Struct, array_like=True):
    paths: bytes
    keys: list[bytes]
    buckets: int
    problems: dict[int, str]


class _TermsHeader(Struct, array_like=True):
    lengths: list[int]
    buckets: int


class Index:
    """It has two halves, of tokens and of terms, which are written side by side."""

    def __init__(self, database: Database, identity: bytes) -> None:
        self.identity = identity
        self._database, self._prefix = database, INDEX + identity
        self._read_bucket = functools.lru_cache(_BUCKETS_KEPT)(
            lambda key: _bucket(database.require(key))
        )
        header = msgpack.decode(database.require(self._prefix), type=_Header)
        self._buckets = header.buckets
        self.paths = _unpack_paths(header.paths)
        self.keys = dict(zip(self.paths, header.keys, strict=True))
        self.problems = {self.paths[file]: reason for file, reason in header.problems.items()}

    @staticmethod
    def exists(database: Database, identity: bytes) -> bool:
        return all(database.get(INDEX + identity + half) is not None for half in (b"", TERMS))

    def files_with(self, token: str) -> list[str]:
        """In the order of their paths."""
        return [self.paths[file] for file in self._postings(self._prefix, self._buckets, token)]

    def counts_of(self, term: str) -> dict[str, int]:
        """How often each file has a term, up to MAX_COUNT."""
        postings = self._postings(self._prefix + TERMS, self._terms.buckets, term)
        return {self.paths[n >> 8]: n & MAX_COUNT for n in postings}

    def _postings(self, prefix: bytes, buckets: int, token: str) -> list[int]:
        key = prefix + b"%d" % _bucket_of(token, buckets)
        postings = self._read_bucket(key).get(token)
        return _numbers(postings) if postings is not None else []

    @functools.cached_property
    def _terms(self) -> _TermsHeader:
        return msgpack.decode(self._database.require(self._prefix + TERMS), type=_TermsHeader)

    @functools.cached_property
    def lengths(self) -> dict[str, int]:
        return dict(zip(self.paths, self._terms.lengths, strict=True))

    @functools.cached_property
    def names(self) -> names.NameTable:
        return names.NameTable(self._database.require(self._prefix + b"names"), self.paths)


def identity_of(keys: Mapping[str, bytes]) -> bytes:
    paths = sorted(keys)
    return xxhash.xxh3_64_digest(_pack_paths(paths) + b"".join(keys[path] for path in paths))


def write_tokens(database: Database, keys: Mapping[str, bytes]) -> None:
    """Indexes the tokens and names of the files given, whose facts are in the store."""
    paths, problems = sorted(keys), {}
    postings: defaultdict[str, list[int]] = defaultdict(list)

    def read() -> Iterator[tuple[str, list[Listed]]]:
        for file, path in enumerate(paths):
            summary = summary_of(database.require(FACTS + keys[path]))
            if summary.problem:
                problems[file] = summary.problem
            for token in summary.tokens:
                postings[token].append(file)
            yield path, summary.listed

    table, prefix = names.pack(read()), INDEX + identity_of(keys)
    buckets = _buckets(prefix, postings)
    header = _Header(_pack_paths(paths), [keys[path] for path in paths], len(buckets), problems)
    database.write([*buckets, (prefix + b"names", table), (prefix, msgpack.encode(header))])


def write_terms(database: Database, keys: Mapping[str, bytes]) -> None:
    postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    lengths = []
    for file, path in enumerate(sorted(keys)):
        counts, high = terms.decode(database.require(TERMS + keys[path])), file << 8
        lengths.append(counts.pop(terms.LENGTH))
        for term, count in counts.items():
            postings[term].append(high + (count if count < MAX_COUNT else MAX_COUNT))
    prefix = INDEX + identity_of(keys) + TERMS
    buckets = _buckets(prefix, postings)
    database.write([*buckets, (prefix, msgpack.encode(_TermsHeader(lengths, len(buckets))))])


def _buckets(prefix: bytes, postings: Mapping[str, Sequence[int]]) -> list[tuple[bytes, bytes]]:
    buckets: list[list[str]] = [[] for _ in range(len(postings) // _TOKENS_PER_BUCKET + 1)]
    for token in postings:
        buckets[_bucket_of(token, len(buckets))].append(token)
    return [
        (
            prefix + b"%d" % number,
            msgpack.encode({token: list(postings[token]) for token in tokens}),
        )
        for number, tokens in enumerate(buckets)
    ]


def _bucket_of(token: str, buckets: int) -> int:
    return xxhash.xxh3_64_intdigest(token.encode(errors="replace")) % buckets


def _pack_paths(paths: Sequence[str]) -> bytes:
    return os.fsencode("\0".join(paths))


def _unpack_paths(packed: bytes) -> list[str]:
    return os.fsdecode(packed).split("\0") if packed else []

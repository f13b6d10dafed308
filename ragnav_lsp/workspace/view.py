"""What one question sees: a snapshot, and the means to find candidate files in it."""

from __future__ import annotations

import functools
import heapq
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from ragnav_lsp.errors import Cancelled, FileDeleted, RagNavError, Unreadable
from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.model import Token
from ragnav_lsp.frameworks import all_frameworks
from ragnav_lsp.frameworks.stubs import stub_for
from ragnav_lsp.inference.framework import Framework
from ragnav_lsp.inference.language import Language
from ragnav_lsp.inference.module_rules import PRELUDE, ModuleRules
from ragnav_lsp.inference.resolver import StubFacts
from ragnav_lsp.languages import group_of, head_of, language_of
from ragnav_lsp.results import Gap
from ragnav_lsp.settings import PossibleHits
from ragnav_lsp.snapshot.keys import key_of
from ragnav_lsp.snapshot.snapshot import Buffer, Snapshot
from ragnav_lsp.snapshot.text import has_word
from ragnav_lsp.store import names, terms
from ragnav_lsp.store.database import Database
from ragnav_lsp.store.index import MAX_COUNT, Index
from ragnav_lsp.workspace.facts_cache import FactsCache
from ragnav_lsp.workspace.gaps import GapFinder, Quoted
from ragnav_lsp.workspace.layout import Layout
from ragnav_lsp.workspace.word_index import WordIndex

T = TypeVar("T")


class Coverage:
    """Which files an index answers for. The rest are `unindexed`, and are scanned.

    The live scan is the case with no index, in which every file is unindexed.
    """

    def __init__(
        self, index: Index | None, unindexed: Collection[str], hidden: Collection[str]
    ) -> None:
        self.index = index
        self.unindexed = sorted(unindexed)
        self.hidden = hidden
        """Files of the index that have changed or gone."""
        self.edited: Collection[str] = ()
        self.on_disk: dict[tuple[str, str], str | None] = {}
        """For a token and a group that were asked about, a saved file that has it, if one does."""

    @classmethod
    def of(cls, index: Index | None, keys: dict[str, bytes]) -> Coverage:
        if index is None:
            return cls(None, keys, ())
        differing = {path for path, _ in index.keys.items() ^ keys.items()}
        return cls(index, differing & keys.keys(), differing & index.keys.keys())

    def with_edits(self, edited: dict[str, bytes | None]) -> Coverage:
        if not edited:
            return self
        unindexed = {*self.unindexed, *edited} - {
            path for path, key in edited.items() if key is None
        }
        coverage = Coverage(self.index, unindexed, {*self.hidden, *edited})
        coverage.edited, coverage.on_disk = {*self.edited, *edited}, self.on_disk
        return coverage


class View:
    """For one thread. `possible` is the setting `references.possible`."""

    def __init__(
        self,
        snapshot: Snapshot,
        coverage: Coverage,
        layout: Layout,
        cache: FactsCache,
        database: Database | None,
        cancel: threading.Event,
        possible: PossibleHits,
    ) -> None:
        self.snapshot, self.coverage, self.possible = snapshot, coverage, possible
        self._layout, self._cache, self._database = layout, cache, database
        self.skips_deleted = False
        """Whether a scan passes over a deleted file, instead of starting the question again."""
        self._cancel = cancel
        self._unindexed: dict[str, WordIndex] = {}
        self._lines: dict[str, list[str]] = {}
        self._mentions: dict[tuple[str, str], list[str]] = {}
        self._tokens: dict[str, frozenset[str]] = {}

    def with_texts(self, texts: Mapping[str, bytes]) -> View:
        """The same project, were these files to read so."""
        overlay = {path: Buffer(text.decode(errors="replace")) for path, text in texts.items()}
        old = self.snapshot
        buffers = {path: old.buffers[path] for path in old.buffers.keys() & old.files} | overlay
        snapshot = Snapshot(old.root, old.disk, buffers, lambda path: True)
        edited = {path: snapshot.keys.get(path) for path in overlay}
        given = self._cache, self._database, self._cancel, self.possible
        return View(snapshot, self.coverage.with_edits(edited), Layout(snapshot), *given)

    def check(self) -> None:
        if self._cancel.is_set():
            raise Cancelled

    def language_of(self, path: str) -> Language | None:
        """None unless the path is that of a source file."""
        return language_of(path) if self.snapshot.key(path) else None

    def rules(self, language: Language) -> ModuleRules:
        return self._layout.rules(language)

    def by_paths(self, work: Callable[[Collection[str]], T]) -> T:
        """`work(paths of the source files)`, remembered for as long as those stay the same."""
        return self._layout.by_paths(work)

    def text(self, path: str) -> bytes:
        """Raises Unreadable for a file that is not text."""
        key = self.snapshot.keys.get(path)
        return (key and self._cache.texts.get(key)) or self.snapshot.text(path)

    def searched_text(self, path: str, needle: bytes) -> bytes:
        """Like `text`, but it may be empty if the file does not hold `needle`."""
        try:
            return (
                self.text(path) if path in self.snapshot.keys else self.snapshot.text(path, needle)
            )
        except FileDeleted:
            if self.skips_deleted:
                return b""
            raise

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self.text(path).decode(errors="replace").split("\n")
        return self._lines[path]

    def is_source(self, path: str) -> bool:
        """Whether the file has facts. Raises for a source file that we had to skip."""
        if self.snapshot.key(path):
            problem = self.facts(path).problem
        else:
            problem = self.snapshot.skipped.get(path, "") if language_of(path) else ""
        if problem:
            raise RagNavError(f"{path} is skipped: {problem}.")
        return self.snapshot.key(path) is not None

    def facts(self, path: str) -> Facts:
        self.check()
        key, language = self.snapshot.key(path), language_of(path)
        if key is None or language is None:
            raise Unreadable(f"{path} is not a source file of this project.")
        saved = self.snapshot.disk.keys.get(path) == key
        database = self._database if saved else None
        return self._cache.facts(key, language, database, lambda: self.text(path), saved)

    def stored(self, key: bytes) -> bytes | None:
        """A piece of the store, or None if it is missing or the store cannot be used."""
        return self._cache.stored(key, self._database)

    def save(self, key: bytes, data: bytes) -> None:
        """Puts a piece in the store once the question is answered, if that can be done at once."""
        self._cache.save(key, data)

    def prelude(self, language: Language) -> Facts:
        language = head_of(language)
        text, key = _prelude(language)
        return self._cache.facts(key, language, self._database, lambda: text, True)

    def stub(self, language: Language, specifier: str) -> StubFacts | None:
        if (stub := stub_for(language.group, specifier)) is None:
            return None
        language = head_of(language)
        key = key_of(PRELUDE.encode() + stub.text, language)
        facts = self._cache.facts(key, language, self._database, lambda: stub.text, True)
        return StubFacts(stub.framework, facts)

    def framework(self, name: str) -> Framework:
        return all_frameworks()[name]

    def files_with(self, kind: str, name: str, group: str) -> Iterator[str]:
        """The files of a language group that have the token, in the order of their paths."""
        index, hidden = self.coverage.index, self.coverage.hidden
        stored = (p for p in index.files_with(kind + name) if p not in hidden) if index else ()
        scanned = self._scan(kind, name, group)
        for path in heapq.merge(stored, scanned) if self.coverage.unindexed else stored:
            if group_of(path) == group:
                yield path

    def has_token(self, kind: str, name: str, group: str) -> bool:
        """For the few tokens that every question asks about. What is on disk is remembered."""
        token, edited, on_disk = kind + name, self.coverage.edited, self.coverage.on_disk
        if (token, group) in on_disk and (holder := on_disk[token, group]) not in edited:
            sources = (p for p in edited if self.snapshot.key(p) and group_of(p) == group)
            mentioning = (p for p in sources if has_word(self.scanned_text(p), name))
            return bool(holder) or any(token in self.facts(p).tokens() for p in mentioning)
        holder = next(self.files_with(kind, name, group), None)
        if not edited and not self.skips_deleted:
            on_disk[token, group] = holder
        return holder is not None

    def term_counts(
        self, wanted: Collection[str]
    ) -> tuple[dict[str, dict[str, int]], dict[str, int]]:
        """For each term, how often each file has it; and the length of every file."""
        index, hidden = self.coverage.index, self.coverage.hidden
        by_term = {term: index.counts_of(term) if index else {} for term in wanted}
        lengths = dict(index.lengths) if index else {}
        for table in (lengths, *by_term.values()):
            for path in hidden:
                table.pop(path, None)
        for path in self.coverage.unindexed:
            self.check()
            saved = path not in self.snapshot.edited
            key, text = self.snapshot.keys[path], functools.partial(self.text, path)
            try:
                counts = self._cache.terms(key, self._database if saved else None, text, saved)
            except FileDeleted:
                if self.skips_deleted:
                    continue
                raise
            lengths[path] = counts[terms.LENGTH]
            for term in counts.keys() & wanted:
                by_term[term][path] = min(counts[term], MAX_COUNT)
        return by_term, lengths

    def name_tables(self, wanted: Callable[[bytes, Language], bool]) -> list[names.NameTable]:
        """Tables for every indexed file, and each unindexed one whose text is `wanted`."""
        paths = []
        for path in self.coverage.unindexed:
            if (language := language_of(path)) and wanted(self.scanned_text(path), language):
                paths.append(path)
        unindexed = names.NameTable(names.pack((p, self.facts(p).listed()) for p in paths), paths)
        return [unindexed, self.coverage.index.names] if self.coverage.index else [unindexed]

    def scanned_text(self, path: str) -> bytes:
        """The text of an unindexed file, which the next scan will want again."""
        key = self.snapshot.keys[path]
        if (text := self._cache.texts.get(key)) is None:
            self.check()
            text = self.searched_text(path, b"")
            if text and path not in self.snapshot.edited:
                self._cache.texts.put(key, text)
        return text

    def _scan(self, kind: str, name: str, group: str) -> Iterator[str]:
        for path in self._files_mentioning(name, group):
            if path not in self._tokens:
                if kind == Token.GLOBAL and not _may_define(path, self.scanned_text(path), name):
                    continue
                self._tokens[path] = frozenset(self.facts(path).tokens())
            if kind + name in self._tokens[path]:
                yield path

    def _files_mentioning(self, name: str, group: str) -> list[str]:
        """The unindexed files of a language group whose text may have `name` as a word.

        One whose tokens are at hand is not searched again, or a file of many types would be read
        once for each.
        """
        if group not in self._unindexed:
            paths = (p for p in self.coverage.unindexed if group_of(p) == group)
            self._unindexed[group] = WordIndex({p: self.scanned_text(p) for p in paths})
        if (name, group) not in self._mentions:
            self.check()
            index = self._unindexed[group]
            self._mentions[name, group] = [
                path
                for path in index.candidates(name)
                if path in self._tokens or has_word(index.texts[path], name)
            ]
        return self._mentions[name, group]

    def gaps(self, names: Iterable[str], groups: Collection[str]) -> list[Gap]:
        """The files that an answer about `names` could not see. No language `groups` means any."""
        return GapFinder(self, self._cache, names, groups).gaps()

    def names_in_strings(self, names: Iterable[str], groups: Collection[str]) -> Iterator[Quoted]:
        """Where source files of the language `groups` have one of the names as a string."""
        return GapFinder(self, self._cache, names, groups).in_strings()

    def unseen(self, name: str, groups: Collection[str]) -> dict[str, str]:
        """The skipped files that may use `name`, each with the reason. No groups means any."""
        return GapFinder(self, self._cache, [name], groups).skipped_sources()

    def config_problems(self, groups: Collection[str]) -> dict[str, str]:
        """The files that steer imports and are not followed in full, each with the cause."""
        return self._layout.problems(groups)


def _may_define(path: str, text: bytes, name: str) -> bool:
    language = language_of(path)
    return bool(language and language.may_define_global(text, name))


@functools.cache
def _prelude(language: Language) -> tuple[bytes, bytes]:
    folder = Path(__file__).parent.parent / "languages"
    text = (folder / language.prelude).read_bytes().replace(b"\r", b"") if language.prelude else b""
    return text, key_of(PRELUDE.encode() + text, language)

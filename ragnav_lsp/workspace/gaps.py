"""Works out which files an answer could not see, and says so in sentences.

A gap that comes with every answer is soon ignored, so a file counts only if its code holds one of
the names sought as a whole word, or if we cannot look. Everything is decided from the snapshot and
the files' present text. The index only narrows down which source files to read, so the graph and
the live scan give the same gaps.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from ragnav_lsp import limits
from ragnav_lsp.errors import Binary, Unreadable
from ragnav_lsp.facts.position import Position, position_at, width
from ragnav_lsp.languages import LANGUAGES, group_of, language_of
from ragnav_lsp.results import Gap
from ragnav_lsp.settings import SHARED_FILE
from ragnav_lsp.snapshot.keys import key_of
from ragnav_lsp.snapshot.stamps import UNTRUSTED, stamp_of, trusted
from ragnav_lsp.snapshot.text import decode, has_word, may_hold_word, read_bytes
from ragnav_lsp.store import terms
from ragnav_lsp.workspace.facts_cache import FactsCache
from ragnav_lsp.workspace.file_kinds import FileKind, code_in, is_vendored, size_limit
from ragnav_lsp.workspace.unanalysed_files import MAX_WORDS

if TYPE_CHECKING:
    from ragnav_lsp.workspace.view import View

_WORD = re.compile(r"\w+")
_MAX_NAMES_SEARCHED_SINGLY = 16
"""With more names, splitting a text into words is quicker than searching it for each."""
_MAX_NAMES_SHOWN = 3
_STARTS_STRING = re.compile(rb"""["'](?:[\w./:#?@$\\-]*[./:#@\\])?\Z""")
_ENDS_STRING = rb"""(?:\.\w+)*["']"""
_MAX_PATH_BYTES = 200
"""A string with more before the name is no path to it."""
_COMMENT = re.compile(rb"\s*(?:#(?![\[!])|//|/?\*|--)")

Mentions = dict[str, set[str]]
"""For each file, the names that it holds."""


class Quoted(NamedTuple):
    """The places at which a file has a name as a string."""

    path: str
    name: str
    positions: list[Position]


class GapFinder:
    """The gaps of one question about `names`, in the language `groups`. No groups means any."""

    def __init__(
        self, view: View, cache: FactsCache, names: Iterable[str], groups: Collection[str]
    ) -> None:
        self._view, self._snapshot, self._texts = view, view.snapshot, cache.texts
        self._unanalysed_files = cache.unanalysed_files
        self._groups = groups
        self._words = {
            name: max(words, key=len) for name in names if (words := _WORD.findall(name))
        }
        """The word by which each name is sought: `valid` for `valid?`, `user` for `user$`."""

    def gaps(self) -> list[Gap]:
        return [*self._unanalysed(), *self._links(), *self._settings()]

    def skipped_sources(self) -> dict[str, str]:
        """The skipped source files and unreadable folders that may hold a name, with the reason."""
        mentions, unreadable = self._skipped()
        reasons = self._snapshot.skipped
        return unreadable | {p: reasons.get(p) or self._view.facts(p).problem for p in mentions}

    def in_strings(self) -> Iterator[Quoted]:
        sought = [terms.of_quoted(name) for name in self._words]
        for path in sorted(self._candidates(self._groups, sought)):
            self._view.check()
            text = self._view.scanned_text(path)
            for name in self._names_in(text):
                if not is_vendored(path) and (positions := list(_quoted(text, name))):
                    yield Quoted(path, name, positions)

    def _unanalysed(self) -> Iterator[Gap]:
        if not self._words:
            return
        skipped, unreadable = self._skipped()
        if skipped:
            yield mentioned(skipped, "source file", "that had to be skipped")
        words, check = self._words.values(), self._view.check
        for kind, paths in self._unanalysed_files.candidates(self._snapshot, words, check).items():
            if mentions := self._mentions(paths, kind, unreadable):
                yield mentioned(mentions, kind.value, "that we do not analyse")
        if mentions := self._in_other_languages():
            yield mentioned(mentions, "file", "in another language, from which we follow no calls")
        if unreadable:
            what = _count(len(unreadable), "file or folder", "files or folders")
            yield Gap("unanalysed", f"{what} could not be read.", sorted(unreadable))

    def _skipped(self) -> tuple[Mentions, dict[str, str]]:
        """The skipped source files that hold a name, and what cannot be read to find that out."""
        view, skipped = self._view, self._snapshot.skipped
        unreadable = {path: reason for path, reason in skipped.items() if path.endswith("/")}
        mentions = self._mentions(filter(self._is_concerned, skipped), FileKind.CODE, unreadable)
        coverage = view.coverage
        problems = coverage.index.problems.keys() - coverage.hidden if coverage.index else set()
        for path in filter(self._is_concerned, (*problems, *coverage.unindexed)):
            text = view.scanned_text(path)
            if self._names_in(text) and view.facts(path).problem:
                mentions[path] = self._names_in(text)
        return mentions, unreadable

    def _in_other_languages(self) -> Mentions:
        """Leaves out a name that the other language defines too, as its files surely mean that."""
        if not self._groups:
            return {}
        mentions: Mentions = {}
        defined: defaultdict[str, set[str]] = defaultdict(set)
        foreign = self._view.by_paths(_paths_by_group).keys() - self._groups
        for path in sorted(self._candidates(foreign, map(terms.of_text, self._words.values()))):
            language = language_of(path)
            if language is None or len(defined[language.group]) == len(self._words):
                continue
            text = self._view.scanned_text(path)
            kind = FileKind.TEMPLATE if language.host else FileKind.CODE
            if self._names_in(text) and (names := self._names_in(self._code_in(path, kind, text))):
                for facts in (self._view.prelude(language), self._view.facts(path)):
                    defined[language.group] |= names & {item.name for item in facts.listed()}
                if not is_vendored(path):
                    mentions[path] = names
        rest = {path: names - defined[group_of(path)] for path, names in mentions.items()}
        return {path: names for path, names in rest.items() if names}

    def _candidates(self, groups: Iterable[str], sought: Iterable[Iterable[str]]) -> set[str]:
        """The source files of these language groups that may have all the terms of some name."""
        by_group, coverage = self._view.by_paths(_paths_by_group), self._view.coverage
        paths = {path for group in groups for path in by_group.get(group, ())}
        candidates = paths.intersection(coverage.unindexed)
        if index := coverage.index:
            for of_name in sought:
                having = paths
                # The longest terms are the rarest, and mostly settle it.
                for term in sorted(of_name, key=len, reverse=True):
                    having = having and having.intersection(index.counts_of(term))
                candidates |= having
        return candidates

    def _links(self) -> Iterator[Gap]:
        links = self._snapshot.disk.links
        reasons = dict.fromkeys(links.too_many, "it leads to too many paths") | links.unfollowed
        bearing = {link: reason for link, reason in reasons.items() if self._may_matter(link)}
        for reason, paths in _by_reason(bearing).items():
            if len(paths) == 1:
                message = f"A symbolic link was not followed, as {reason}."
            else:
                plural = reason.replace("it leads", "they lead")
                message = f"{len(paths)} symbolic links were not followed, as {plural}."
            yield Gap("link", message, paths)

    def _may_matter(self, link: str) -> bool:
        if language_of(link):
            return self._is_concerned(link)
        return self._steers_imports(link) or os.path.isdir(self._snapshot.root / link)

    def _settings(self) -> Iterator[Gap]:
        skipped = self._snapshot.skipped
        if problem := skipped.get(SHARED_FILE):
            message = f"{SHARED_FILE} could not be read in full: {problem.rstrip('.')}."
            yield Gap("settings", message, [SHARED_FILE])
        unread = {p: why for p, why in skipped.items() if not language_of(p)}
        problems = {p: why for p, why in unread.items() if self._steers_imports(p)}
        problems |= self._view.config_problems(self._groups)
        for reason, paths in _by_reason(problems).items():
            which = paths[0] if len(paths) == 1 else f"{len(paths)} files"
            message = f"Imports may be missed, as {which} could not be read in full: {reason}."
            yield Gap("settings", message, paths)

    def _is_concerned(self, path: str) -> bool:
        group = group_of(path)
        return group in self._groups if self._groups else bool(group)

    def _steers_imports(self, path: str) -> bool:
        return any(
            language.is_steered_by(path)
            for language in LANGUAGES
            if not self._groups or language.group in self._groups
        )

    def _mentions(
        self, paths: Iterable[str], kind: FileKind, unreadable: dict[str, str]
    ) -> Mentions:
        """Adds to `unreadable` the files that it cannot read."""
        mentions = {}
        for path in paths:
            self._view.check()
            try:
                if names := self._names_in(self._code_of(path, kind)):
                    mentions[path] = names
            except FileNotFoundError:
                continue  # it has just been deleted
            except Unreadable as problem:
                unreadable[path] = str(problem)
        return mentions

    def _code_of(self, path: str, kind: FileKind) -> bytes:
        """The tree does not track these files' contents, so they are cached by their stamps."""
        if buffer := self._snapshot.buffers.get(path):
            return code_in(path, kind, buffer.text)
        file = f"{self._snapshot.root}/{path}"
        stamp = stamp_of(file)
        if (limit := size_limit(kind)) and stamp[0] > limit:
            return b""
        key = os.fsencode(f"{file}\0{stamp}")
        if (data := self._texts.get(key)) is None:
            is_settled = trusted(stamp) != UNTRUSTED
            data = read_bytes(file, limits.TEXT_BYTES)
            if is_settled:
                self._texts.put(key, data)
        words = self._words.values()
        if len(words) <= MAX_WORDS and not any(may_hold_word(data, word) for word in words):
            return b""
        key = _code_key(path, kind, data)
        if (code := self._texts.get(key)) is None:
            try:
                code = code_in(path, kind, decode(data))
            except Binary:  # source with a stray NUL in it, say
                code = data if language_of(path) else b""
            self._texts.put(key, code)
        return code

    def _code_in(self, path: str, kind: FileKind, text: bytes) -> bytes:
        key = _code_key(path, kind, text)
        return self._texts.get_or_make(key, lambda: code_in(path, kind, text))

    def _names_in(self, text: bytes) -> set[str]:
        """The names that `text` holds as whole words."""
        if len(self._words) > _MAX_NAMES_SEARCHED_SINGLY:
            present = set(_WORD.findall(text.decode(errors="replace")))
            return {name for name, word in self._words.items() if word in present}
        return {name for name, word in self._words.items() if has_word(text, word)}


def _quoted(text: bytes, name: str) -> Iterator[Position]:
    """Where the name is all of a string, or a part of one such as `cart/add` or `Till#open`."""
    for match in re.finditer(re.escape(name.encode()) + _ENDS_STRING, text):
        start = match.start()
        before = text[text.rfind(b"\n", 0, start) + 1 : start]
        if _STARTS_STRING.search(before[-_MAX_PATH_BYTES:]) and not _COMMENT.match(before):
            yield position_at(text.count(b"\n", 0, start), width(before.decode(errors="replace")))


def _code_key(path: str, kind: FileKind, contents: bytes) -> bytes:
    return os.fsencode(f"{kind}\0{path}\0") + key_of(contents, None)


def _paths_by_group(paths: Collection[str]) -> dict[str, list[str]]:
    by_group: dict[str, list[str]] = {}
    for path in paths:
        by_group.setdefault(group_of(path), []).append(path)
    return by_group


def mentioned(mentions: Mentions, noun: str, qualifier: str) -> Gap:
    names = sorted(set().union(*mentions.values()))
    shown = ", ".join(f"`{name}`" for name in names[:_MAX_NAMES_SHOWN])
    if len(names) > _MAX_NAMES_SHOWN:
        shown += f" and {len(names) - _MAX_NAMES_SHOWN} more"
    subject = f"The name {shown} appears" if len(names) == 1 else f"The names {shown} appear"
    files = _count(len(mentions), noun, f"{noun}s")
    return Gap("unanalysed", f"{subject} in {files} {qualifier}.", sorted(mentions))


def _by_reason(reasons: Mapping[str, str]) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = {}
    for path, reason in sorted(reasons.items()):
        paths.setdefault(reason, []).append(path)
    return paths


def _count(number: int, singular: str, plural: str) -> str:
    return f"{number} {singular if number == 1 else plural}"

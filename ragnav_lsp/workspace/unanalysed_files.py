"""Narrows the files that we do not analyse to those that may hold a name.

Each file is kept as its vocabulary: the distinct runs of ASCII word characters in its bytes, which
need no decoding. A file is read again when its stamp changes. The stamps of a watched tree are
compared only after the watcher has reported a change. Too many files may be given, never too few.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection

from msgspec import Struct

from ragnav_lsp import limits
from ragnav_lsp.errors import Unreadable
from ragnav_lsp.snapshot.snapshot import Snapshot
from ragnav_lsp.snapshot.stamps import UNTRUSTED, Stamp, is_hard_linked, stamp_of, trusted
from ragnav_lsp.snapshot.text import read_bytes, vocabulary_of
from ragnav_lsp.snapshot.tree import DiskState
from ragnav_lsp.workspace.file_kinds import FileKind, size_limit, unanalysed_kind

_MAX_VOCABULARY_BYTES = 200_000
"""A larger one is not worth its memory: it is mostly data, such as a notebook's images."""
MAX_WORDS = 300
"""With more, searching for each takes longer than decoding every file."""


class _File(Struct, gc=False):
    kind: FileKind
    stamp: Stamp = UNTRUSTED
    vocabulary: bytes | None = None
    """None if the file may hold anything."""


class UnanalysedFiles:
    """Outlives snapshots. Threads take turns."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._listed: frozenset[str] = frozenset()
        self._files: dict[str, _File] = {}
        self._checked: DiskState | None = None
        self._hard_linked: set[str] = set()
        """A write through another of their names may never reach the watcher."""

    def candidates(
        self, snapshot: Snapshot, words: Collection[str], check: Callable[[], None]
    ) -> dict[FileKind, list[str]]:
        """The files that may hold one of `words`, or cannot be read. `check` raises to cancel."""
        with self._lock:
            self._refresh(snapshot, check)
            kinds = {path: self._files[path].kind for path in self._holding(words)}
        for path in snapshot.buffers:
            if path in snapshot.files and (kind := unanalysed_kind(path)):
                kinds[path] = kind
        return {kind: [path for path in kinds if kinds[path] is kind] for kind in FileKind}

    def _holding(self, words: Collection[str]) -> Collection[str]:
        if len(words) > MAX_WORDS or not all(word.isascii() for word in words):
            return self._files
        return [
            path
            for needle in {word.encode() for word in words}
            for path, file in self._files.items()
            if file.vocabulary is None or needle in file.vocabulary
        ]

    def _refresh(self, snapshot: Snapshot, check: Callable[[], None]) -> None:
        disk = snapshot.disk
        is_unchanged = disk is self._checked and disk.is_watched
        self._checked = None  # in case of a cancellation half way
        if disk.files is not self._listed:
            self._list(disk.files)
        for path in list(self._hard_linked if is_unchanged else self._files):
            check()
            self._refresh_file(path, f"{snapshot.root}/{path}")
        self._checked = disk

    def _list(self, paths: frozenset[str]) -> None:
        for path in self._listed - paths:
            self._files.pop(path, None)
            self._hard_linked.discard(path)
        for path in paths - self._listed:
            if kind := unanalysed_kind(path):
                self._files[path] = _File(kind)
        self._listed = paths

    def _refresh_file(self, path: str, place: str) -> None:
        file, stamp = self._files[path], stamp_of(place)
        if stamp == file.stamp:
            return
        if is_hard_linked(stamp):
            self._hard_linked.add(path)
        file.stamp, file.vocabulary = trusted(stamp), None
        if (limit := size_limit(file.kind)) and stamp[0] > limit:
            file.vocabulary = b""
            return
        try:
            vocabulary = vocabulary_of(read_bytes(place, limits.TEXT_BYTES))
        except (FileNotFoundError, Unreadable):
            return
        if len(vocabulary) <= _MAX_VOCABULARY_BYTES:
            file.vocabulary = vocabulary

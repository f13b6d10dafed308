"""Lays unsaved buffers over the state of the disk."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from ragnav_lsp import limits
from ragnav_lsp.errors import FileDeleted, SnapshotMoved, Unreadable
from ragnav_lsp.inference.language import Language
from ragnav_lsp.languages import language_of, steers_imports
from ragnav_lsp.paths import name_of
from ragnav_lsp.snapshot.keys import key_of, text_with_key
from ragnav_lsp.snapshot.text import check_source, decode, encode, may_hold, read_bytes
from ragnav_lsp.snapshot.tree import DiskState


class Buffer:
    """An editor's text. Nothing is worked out from it until a question needs it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._keys: dict[Language | None, bytes] = {}

    @functools.cached_property
    def text(self) -> bytes:
        return encode(self._text)

    def key(self, language: Language | None) -> bytes:
        if language not in self._keys:
            if language:
                check_source(self.text)
            self._keys[language] = key_of(self.text, language)
        return self._keys[language]


_MAX_REMEMBERED_BYTES = 50_000
_decode_small = functools.lru_cache(maxsize=200)(decode)


def _decode_other(data: bytes) -> bytes:
    """Every route reads the same pages of documentation, and decoding is most of that."""
    return _decode_small(data) if len(data) <= _MAX_REMEMBERED_BYTES else decode(data)


class Snapshot:
    """A file reads the same for a snapshot's whole life, or reading it raises SnapshotMoved.

    `outside_project` has the keys of open files that are not part of the project, such as ignored
    ones. They can be asked about, but are no part of the answers about other files.
    """

    def __init__(
        self,
        root: Path,
        disk: DiskState,
        buffers: Mapping[str, Buffer],
        belongs: Callable[[str], bool],
    ) -> None:
        self.root, self.disk, self.buffers = root, disk, buffers
        self.outside_project: dict[str, bytes] = {}
        self.edited: dict[str, bytes | None] = {}
        """The source files whose buffers differ from the disk. None is for one that is skipped."""
        self.configs, self.skipped = disk.configs, disk.skipped
        self._prefix = os.path.join(root, "")
        self._unsaved_files = {p for p in buffers if p not in disk.files and belongs(p)}
        for path, buffer in buffers.items():
            inside = path in disk.files or path in self._unsaved_files
            if language := language_of(path):
                self._lay(path, buffer, language, inside)
            elif inside and steers_imports(name_of(path)):
                self.configs = {**self.configs, path: buffer.key(None)}
        self.keys = disk.keys
        """The content key of every source file."""
        if self.edited:
            keys = dict(disk.keys)
            for path, key in self.edited.items():
                if key:
                    keys[path] = key
                else:
                    keys.pop(path, None)
            self.keys = keys

    @functools.cached_property
    def files(self) -> frozenset[str]:
        """Every file, in any language or none."""
        return self.disk.files | self._unsaved_files if self._unsaved_files else self.disk.files

    def key(self, path: str) -> bytes | None:
        return self.keys.get(path) or self.outside_project.get(path)

    def text(self, path: str, needle: bytes = b"") -> bytes:
        """Raises Unreadable for a file that is binary or too large.

        A caller that only wants to find `needle` may get an empty text for a file without it.
        """
        if buffer := self.buffers.get(path):
            return buffer.text
        key = self.keys.get(path)
        try:
            data = read_bytes(self._prefix + path, limits.TEXT_BYTES)
        except FileNotFoundError:
            raise FileDeleted(path) from None
        except Unreadable:
            if key:
                raise SnapshotMoved(path) from None
            raise
        if key is None:
            config_key = self.configs.get(path)
            if config_key and (text := text_with_key(data, None, config_key)) is not None:
                return text
            return _decode_other(data) if may_hold(data, needle) else b""
        if (text := text_with_key(data, language_of(path), key)) is None:
            raise SnapshotMoved(path)
        return text

    def _lay(self, path: str, buffer: Buffer, language: Language, inside: bool) -> None:
        try:
            key = buffer.key(language)
        except Unreadable as problem:
            self.skipped = {**self.skipped, path: str(problem)}
            if path in self.disk.keys:
                self.edited[path] = None
            return
        if not inside:
            self.outside_project[path] = key
        elif key != self.disk.keys.get(path):
            self.edited[path] = key
            if path in self.skipped:
                self.skipped = {p: reason for p, reason in self.skipped.items() if p != path}

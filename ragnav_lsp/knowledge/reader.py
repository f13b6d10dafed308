"""Reads knowledge files, and keeps their `stat` stamps to tell cheaply whether any has changed.

It goes to the disk itself, because git may ignore `.palace/` and the snapshot then leaves it out.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from ragnav_lsp import limits
from ragnav_lsp.errors import Malformed, Unreadable
from ragnav_lsp.knowledge.model import Problem
from ragnav_lsp.paths import folder_of, name_of
from ragnav_lsp.snapshot.disk import inside
from ragnav_lsp.snapshot.snapshot import Buffer, Snapshot
from ragnav_lsp.snapshot.stamps import UNTRUSTED, Stamp, stamp_of, trusted
from ragnav_lsp.snapshot.text import read_text

T = TypeVar("T")


class Parsed(NamedTuple):
    """The result of parsing a file: a value, a Problem, or None."""

    version: Buffer | str | None
    """The unsaved text or the stamps that it came from. None if the file was too young to trust."""
    value: object


class Reader:
    """One pass over the knowledge files. It reuses the results `before` that still hold."""

    def __init__(self, snapshot: Snapshot, before: Mapping[str, Parsed]) -> None:
        self.root, self.files, self.buffers = snapshot.root, snapshot.disk.files, snapshot.buffers
        self.problems: list[Problem] = []
        self._stamps: dict[str, Stamp] = {}
        self._present: dict[str, bool] = {}
        self.results: dict[str, Parsed] = {}
        self._before = before

    def is_current(self, snapshot: Snapshot) -> bool:
        """Whether reading `snapshot` would give the same result."""
        return (
            snapshot.disk.files is self.files
            and snapshot.buffers.keys() == self.buffers.keys()
            and all(
                buffer is self.buffers[path] or path not in self.results
                for path, buffer in snapshot.buffers.items()
            )
            and all(stamp_of(file) == stamp for file, stamp in self._stamps.items())
            and all(os.path.lexists(file) == existed for file, existed in self._present.items())
        )

    def report(self, path: str, line: int, message: str) -> None:
        self.problems.append(Problem(path, line, message))

    def line_with(self, path: str, pattern: re.Pattern[str]) -> int:
        """The first line of a file that matches, from 1, or else its first line."""
        try:
            text = self._text(path, self.buffers.get(path))
        except (FileNotFoundError, Unreadable):
            return 1
        match = pattern.search(text)
        return text.count("\n", 0, match.start()) + 1 if match else 1

    def stamp(self, path: str) -> Stamp:
        """Makes this reading depend on `path`."""
        file = os.path.join(self.root, path)
        stamp = self._stamps[file] = trusted(stamp_of(file))
        return stamp

    def exists(self, path: str) -> bool:
        """Raises Unreadable if the way to `path` has a link or leaves the repository."""
        if path in self.files or path in self.buffers:
            return True
        file = os.path.join(self.root, path)
        self._present[file] = os.path.lexists(file)
        return os.path.lexists(inside(self.root, path))

    def listing(self, folder: str) -> list[str]:
        """The paths in `folder` in order, with unsaved files and without hidden ones."""
        self.stamp(folder)
        names = {name_of(path) for path in self.buffers if folder_of(path) == folder}
        try:
            names.update(os.listdir(inside(self.root, folder)))
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, Unreadable) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self.report(folder, 1, f"This folder is left out: {cause}.")
        return [f"{folder}/{name}" for name in sorted(names) if not name.startswith(".")]

    def parsed(self, path: str, noun: str, parse: Callable[[str, str], T]) -> T | None:
        """`parse(path, text)`, or None if the file is gone or has been reported."""
        buffer = self.buffers.get(path)
        version = buffer or self._version([path])
        return self._cached(path, noun, version, lambda: parse(path, self._text(path, buffer)))

    def opened(
        self, path: str, noun: str, companions: tuple[str, ...], read: Callable[[Path], T]
    ) -> T | None:
        """Like `parsed`, for a file that is not text and changes with its `companions`."""
        version = self._version([path + suffix for suffix in ("", *companions)])
        return self._cached(path, noun, version, lambda: read(inside(self.root, path)))

    def _version(self, paths: list[str]) -> str | None:
        stamps = [self.stamp(path) for path in paths]
        return None if UNTRUSTED in stamps else str(stamps)

    def _text(self, path: str, buffer: Buffer | None) -> str:
        if buffer and len(buffer.text) <= limits.KNOWLEDGE_BYTES:
            return buffer.text.decode()
        if buffer:
            raise Unreadable(f"it is larger than {limits.KNOWLEDGE_BYTES // 1_000_000} MB")
        return read_text(inside(self.root, path), limits.KNOWLEDGE_BYTES).decode(errors="replace")

    def _cached(
        self, path: str, noun: str, version: Buffer | str | None, read: Callable[[], T]
    ) -> T | None:
        cached_version, value = self._before.get(path, (None, None))
        if version is None or version != cached_version:
            try:
                value = read()
            except FileNotFoundError:
                value = None
            except Unreadable as error:
                line = error.line if isinstance(error, Malformed) else 1
                value = Problem(path, line, f"This {noun} is left out: {error}.")
        self.results[path] = Parsed(version, value)
        if isinstance(value, Problem):
            self.problems.append(value)
            return None
        return cast("T | None", value)

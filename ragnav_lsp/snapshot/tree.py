"""The working tree: which files there are, and the content key of each source file.

A refresh learns what may have changed from the watcher, or else by a sweep that compares every
file's stamp, and reads only those files again.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from msgspec import Struct

from ragnav_lsp.errors import RagNavError, Unreadable
from ragnav_lsp.inference.language import Language
from ragnav_lsp.languages import language_of, steers_imports
from ragnav_lsp.paths import folder_of, name_of
from ragnav_lsp.settings import SHARED_FILE, Settings, parse_shared
from ragnav_lsp.snapshot.git import Checkout, GitError, checkout_around
from ragnav_lsp.snapshot.ignore import IGNORE_FILE
from ragnav_lsp.snapshot.keys import key_of
from ragnav_lsp.snapshot.links import Links, real_path
from ragnav_lsp.snapshot.listing import Listing, TooManyFiles
from ragnav_lsp.snapshot.stamps import MISSING, UNTRUSTED, Stamp, is_hard_linked, stamp_of, trusted
from ragnav_lsp.snapshot.text import check_source, decode, read_bytes, read_text
from ragnav_lsp.snapshot.watch import Changes, Watcher

Known = Mapping[str, tuple[Stamp, bytes]]
"""Files that were read before, with the stamp that each had and its key."""

_REFUSAL_SECONDS = 300


def source_keys(known: Known) -> dict[str, bytes]:
    """The keys of the source files, without the files that steer imports."""
    return {path: key for path, (_, key) in known.items() if language_of(path)}


class DiskState(Struct, frozen=True, eq=False):
    """The tree at one moment. An unchanged tree gives the same object."""

    files: frozenset[str] = frozenset()
    keys: Mapping[str, bytes] = {}
    """The source files that can be analysed."""
    configs: Mapping[str, bytes] = {}
    """The keys of the files that steer imports."""
    skipped: Mapping[str, str] = {}
    shared: Settings = Settings()
    links: Links = Links()
    is_watched: bool = False
    """Whether a write to a file that has no key gives a new object too."""


class Tree:
    """Not for several threads at once. `sweeps` counts the times that every file was checked."""

    def __init__(self, root: Path, watch: bool, known: Callable[[], Known]) -> None:
        self.root = root
        self.checkout: Checkout | None = None
        self.state = DiskState()
        self.sweeps = 0
        self.sweep_seconds = 0.0
        self._prefix = os.path.join(root, "")
        self._wants_watch = watch
        self._known = known
        self._watcher: Watcher | None = None
        self._listing: Listing | None = None
        self._identity: object = None
        self._refusal: tuple[float, TooManyFiles] | None = None
        self._stamps: dict[str, Stamp] = {}
        self._keys: dict[str, bytes] = {}
        self._configs: dict[str, bytes] = {}
        self._ignore_files: dict[str, bytes] = {}
        self._skipped: dict[str, str] = {}
        self._shared: tuple[Stamp, Settings, list[str]] = (UNTRUSTED, Settings(), [])
        self._suspects: set[str] = set()
        self._hard_linked: set[str] = set()

    @property
    def is_watched(self) -> bool:
        return self._watcher is not None

    @property
    def git_problem(self) -> str:
        return self._listing.git_problem if self._listing else ""

    def belongs(self, path: str) -> bool:
        return self._listing is None or self._listing.belongs(path)

    def known(self) -> Known:
        keys = self._keys | self._configs
        return {path: (self._stamps[path], key) for path, key in keys.items()}

    def suspect(self, path: str) -> None:
        """Has the next refresh read a file again, whatever its stamp says."""
        self._suspects.add(path)

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = self._listing = None

    def refresh(self, exclude: tuple[str, ...]) -> DiskState:
        exclude += self._shared_settings().exclude
        try:
            status = os.stat(self.root)
        except OSError as error:
            self.close()
            raise RagNavError(f"{self.root} cannot be read: {error.strerror}.") from None
        self.checkout = checkout_around(self.root)
        identity = (status.st_dev, status.st_ino, self.checkout, exclude)
        if identity != self._identity:
            self.close()
            self._identity, self._refusal = identity, None
        if self._refusal and time.monotonic() < self._refusal[0]:
            raise TooManyFiles(*self._refusal[1].args)
        try:
            if self._listing is None or not self._update(self._listing):
                self._start(exclude)
        except BaseException as error:
            self.close()  # half updated, so start anew next time
            if isinstance(error, TooManyFiles):
                self._refusal = (time.monotonic() + _REFUSAL_SECONDS, error)
            raise
        return self.state

    def _shared_settings(self) -> Settings:
        file = self._prefix + SHARED_FILE
        if os.path.islink(file):
            file = self._prefix + (real_path(self.root, SHARED_FILE) or SHARED_FILE)
        if (stamp := stamp_of(file)) != self._shared[0]:
            try:
                self._shared = (trusted(stamp), *parse_shared(read_text(file).decode()))
            except FileNotFoundError:
                self._shared = (stamp, Settings(), [])
            except Unreadable as problem:
                self._shared = (trusted(stamp), Settings(), [str(problem)])
        return self._shared[1]

    def _start(self, exclude: tuple[str, ...]) -> None:
        known = self.known() or self._known()
        self.close()
        self._watcher = Watcher.start(self.root) if self._wants_watch else None
        self._stamps, self._keys, self._configs, self._skipped = {}, {}, {}, {}
        self._ignore_files, self._hard_linked = {}, set()
        listing = self._listing = Listing(self.root, self.checkout, exclude, self._watcher)
        listing.read([""])
        self.sweeps += 1
        self.state = DiskState()
        self._absorb(listing, Changes(folders={""}), known)

    def _update(self, listing: Listing) -> bool:
        """False if changes were lost, so that only starting anew will do."""
        if self._watcher and not self._watcher.sound:
            self._watcher.close()
            self._watcher, self._wants_watch = None, False
            return False
        changes = self._watcher.drain() if self._watcher else self._sweep(listing)
        if changes is None:
            return False
        if self._watcher:
            changes.files |= self._changed_under_another_name(changes.files)
        try:
            changes.folders |= listing.changed_by_git()
        except GitError:
            return False
        changes.files |= self._suspects
        self._suspects = set()
        for path in changes.replaced:
            listing.drop(path)
        for path in changes.files | self._new_ignore_files(changes.folders):
            if name_of(path) == IGNORE_FILE and self._reread_ignore_file(path):
                changes.folders |= listing.reconsider(folder_of(path))
        if changes.folders:
            listing.read(changes.folders)
        self._absorb(listing, changes, {})
        return True

    def _sweep(self, listing: Listing) -> Changes:
        started = time.perf_counter()
        changes = Changes(listing.changed_folders(), self._with_new_stamps(self._stamps))
        self.sweeps += 1
        self.sweep_seconds = time.perf_counter() - started
        return changes

    def _with_new_stamps(self, paths: Iterable[str]) -> set[str]:
        prefix, stamps = self._prefix, self._stamps
        return {path for path in paths if stamp_of(prefix + path) != stamps.get(path)}

    def _changed_under_another_name(self, reported: set[str]) -> set[str]:
        """inotify names only the hard link that was written to, so the others need their stamps.

        Nor does it tell a file's folder that the file has gained a link, so a link that is new to
        us could be to any file.
        """
        stamps = (stamp_of(self._prefix + path) for path in reported)
        suspects = self._stamps if any(map(is_hard_linked, stamps)) else self._hard_linked
        return self._with_new_stamps(suspects)

    def _new_ignore_files(self, folders: set[str]) -> set[str]:
        paths = (f"{folder}/{IGNORE_FILE}".lstrip("/") for folder in folders)
        return {p for p in paths if p not in self._stamps and os.path.lexists(self._prefix + p)}

    def _reread_ignore_file(self, path: str) -> bool:
        """Whether its rules have changed. It counts even when it ignores itself."""
        before = self._ignore_files.pop(path, b"")
        self._stamps[path] = trusted(stamp_of(self._prefix + path))
        try:
            self._ignore_files[path] = read_bytes(self._prefix + path)
        except FileNotFoundError:
            del self._stamps[path]
        except Unreadable:
            pass
        return before != self._ignore_files.get(path, b"")

    def _absorb(self, listing: Listing, changes: Changes, known: Known) -> None:
        """Reads the files that came or changed, and makes the new state."""
        state, added, removed = self.state, listing.added, listing.removed
        listing.added, listing.removed = set(), set()
        self._hard_linked -= removed
        for path in removed:
            if path not in self._ignore_files:
                self._stamps.pop(path, None)
            for table in (self._keys, self._configs, self._skipped):
                table.pop(path, None)
        changed = bool(added or removed) or self._may_change_others(changes.files)
        for path in added | (changes.files & self._stamps.keys()):
            if language := language_of(path):
                changed |= self._read(path, self._keys, language, known.get(path))
            elif (name := name_of(path)) == IGNORE_FILE:
                if path not in self._stamps:
                    self._reread_ignore_file(path)
            elif steers_imports(name):
                changed |= self._read(path, self._configs, None, known.get(path))
        skipped = self._skipped | {f"{p}/": reason for p, reason in listing.unreadable.items()}
        if problems := self._shared[2]:
            skipped[SHARED_FILE] = " ".join(problems)
        files = state.files - removed | added if added or removed else state.files
        links = state.links
        if changes.folders or changes.replaced:
            links = Links(self.root, listing.links(), files, listing.folders)
            changed |= not links.same_as(state.links)
        if changed or skipped != state.skipped or self._shared[1] != state.shared:
            keys, configs = dict(self._keys), dict(self._configs)
            shared = self._shared[1]
            self.state = DiskState(files, keys, configs, skipped, shared, links, self.is_watched)

    def _may_change_others(self, reported: set[str]) -> bool:
        """Whether the watcher's report may be of a file that has no key, under any of its names."""
        return self.is_watched and any(
            (path in self.state.files and path not in self._keys)
            or is_hard_linked(stamp_of(self._prefix + path))
            for path in reported
        )

    def _read(
        self,
        path: str,
        keys: dict[str, bytes],
        language: Language | None,
        known: tuple[Stamp, bytes] | None,
    ) -> bool:
        """Puts a file's key in `keys`, and says whether that changed anything."""
        stamp, before = stamp_of(self._prefix + path), keys.get(path)
        if is_hard_linked(stamp):
            self._hard_linked.add(path)
        if known and known[0] == stamp:
            self._stamps[path], keys[path] = known
            return True
        self._stamps[path] = trusted(stamp)
        self._skipped.pop(path, None)
        try:
            data = read_bytes(self._prefix + path)
            if language:  # before decoding too, to spare a minified file that cost at each start
                check_source(data.replace(b"\r", b"\n"))
            text = decode(data)
            if language and text != data:
                check_source(text)
            keys[path] = key_of(text, language)
        except FileNotFoundError:
            keys.pop(path, None)
            self._stamps[path] = MISSING
        except Unreadable as problem:
            keys.pop(path, None)
            self._skipped[path] = str(problem)
        return keys.get(path) != before

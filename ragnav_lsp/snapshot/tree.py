"""The working tree: which files there are, and the content key of each source file."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec import Struct

from ragnav_lsp.errors import RagNavError, Unreadable
from ragnav_lsp.languages import language_of, steers_imports
from ragnav_lsp.paths import folder_of, name_of
from ragnav_lsp.settings import SHARED_FILE, Settings, parse_shared
from ragnav_lsp.snapshot.git import Checkout, GitError, checkout_around
from ragnav_lsp.snapshot.ignore import IGNORE_FILE
from ragnav_lsp.snapshot.links import Links, real_path
from ragnav_lsp.snapshot.listing import Listing, TooManyFiles
from ragnav_lsp.snapshot.stamps import MISSING, UNTRUSTED, Stamp, stamp_of, trusted
from ragnav_lsp.snapshot.text import check_source, key_of, read_text
from ragnav_lsp.snapshot.watch import Changes, Watcher

Known = Mapping[str, tuple[Stamp, bytes]]
"""Files that were read before, with the stamp that each had and its key."""

_REFUSAL_SECONDS = 300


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

    @property
    def is_watched(self) -> bool:
        return self._watcher is not None

    @property
    def git_problem(self) -> str:
        return self._listing.git_problem if self._listing else ""

    def belongs(self, path: str) -> bool:
        return self._listing is None or self._listing.belongs(path)

    def known(self) -> Known:
        return {path: (self._stamps[path], key) for path, key in self._keys.items()}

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
        self._ignore_files = {}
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
        started, prefix = time.perf_counter(), self._prefix
        files = {path for path, stamp in self._stamps.items() if stamp_of(prefix + path) != stamp}
        changes = Changes(listing.changed_folders(), files)
        self.sweeps += 1
        self.sweep_seconds = time.perf_counter() - started
        return changes

    def _new_ignore_files(self, folders: set[str]) -> set[str]:
        paths = (f"{folder}/{IGNORE_FILE}".lstrip("/") for folder in folders)
        return {p for p in paths if p not in self._stamps and os.path.lexists(self._prefix + p)}

    def _reread_ignore_file(self, path: str) -> bool:
        """Whether its rules have changed. It counts even when it ignores itself."""
        before = self._ignore_files.pop(path, b"")
        self._stamps[path] = trusted(stamp_of(self._prefix + path))
        try:
            self._ignore_files[path] = read_text(self._prefix + path)
        except FileNotFoundError:
            del self._stamps[path]
        except Unreadable:
            pass
        return before != self._ignore_files.get(path, b"")

    def _absorb(self, listing: Listing, changes: Changes, known: Known) -> None:
        """Reads the files that came or changed, and makes the new state."""
        state, added, removed = self.state, listing.added, listing.removed
        listing.added, listing.removed = set(), set()
        for path in removed:
            if path not in self._ignore_files:
                self._stamps.pop(path, None)
            for table in (self._keys, self._configs, self._skipped):
                table.pop(path, None)
        changed = bool(added or removed)
        for path in added | (changes.files & self._stamps.keys()):
            if language := language_of(path):
                changed |= self._read(path, self._keys, language.name, known.get(path))
            elif (name := name_of(path)) == IGNORE_FILE:
                if path not in self._stamps:
                    self._reread_ignore_file(path)
            elif steers_imports(name):
                changed |= self._read(path, self._configs, "", None)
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
            self.state = DiskState(files, keys, configs, skipped, self._shared[1], links)

    def _read(
        self, path: str, keys: dict[str, bytes], language: str, known: tuple[Stamp, bytes] | None
    ) -> bool:
        """Puts a file's key in `keys`, and says whether that changed anything."""
        stamp, before = stamp_of(self._prefix + path), keys.get(path)
        if known and known[0] == stamp:
            self._stamps[path], keys[path] = known
            return True
        self._stamps[path] = trusted(stamp)
        self._skipped.pop(path, None)
        try:
            text = read_text(self._prefix + path)
            if language:
                check_source(text)
            keys[path] = key_of(text, language)
        except FileNotFoundError:
            keys.pop(path, None)
            self._stamps[path] = MISSING
        except Unreadable as problem:
            keys.pop(path, None)
            self._skipped[path] = str(problem)
        return keys.get(path) != before

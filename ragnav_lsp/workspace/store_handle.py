"""A reader's hold on the store, which may vanish, be replaced or turn out damaged at any time."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from pathlib import Path

from ragnav_lsp.errors import StoreDamaged, StoreError
from ragnav_lsp.snapshot.stamps import MISSING, Stamp, stamp_of
from ragnav_lsp.snapshot.tree import Known
from ragnav_lsp.store import location
from ragnav_lsp.store.database import Database, damage_note
from ragnav_lsp.store.index import Index, Manifest, manifest_key
from ragnav_lsp.store.prune import prune

_TIMEOUT_SECONDS = 1
"""How long a question waits for another program's write, before the live scan answers it."""
_PRUNE_EVERY = 500


class StoreHandle:
    """After `refresh`, either there is an `index` or `problem` is a clause that says why not."""

    def __init__(self, root: Path, owner: Path) -> None:
        self.owner, self.file = owner, location.store_file(owner)
        self.database: Database | None = None
        self.index: Index | None = None
        self.known: Known = {}
        """What the last build saw."""
        self.problem = ""
        self._root = root
        self._version: int | None = None
        self._manifest = b""
        self._damaged: tuple[Stamp, str] | None = None
        self._fills = 0

    def close(self) -> None:
        if self.database:
            self.database.close()
        self.database, self.index, self._version, self._manifest = None, None, None, b""

    def refresh(self) -> None:
        if self.database and not self.database.is_in_place():
            self.close()
        if self._damaged and self._damaged[0] != stamp_of(self.file):
            self._damaged = None
        if self._damaged is None and stamp_of(note := damage_note(self.file)) != MISSING:
            self.close()
            with contextlib.suppress(OSError):
                self._damaged = (stamp_of(self.file), note.read_text("ascii", "replace")[:200])
        if self._damaged:
            self.problem = f"the store is damaged ({self._damaged[1]})"
        elif self.database is None and stamp_of(self.file)[0] <= 0:
            self.problem = "the store is missing"
        else:
            try:
                self._load()
            except StoreError as error:
                self.failed(error)

    def failed(self, error: StoreError, index: Index | None = None) -> None:
        """Takes note of a failed read, from `index` if it was from one."""
        if index:
            self.refresh()
            if self.index is not index:
                return  # a build has replaced it under the reader, which is no damage
        if self.database and not self.database.is_in_place():
            error = StoreError("it was replaced")
        self.close()
        self.problem = f"the store cannot be used ({error})"
        if isinstance(error, StoreDamaged):
            self._damaged = (stamp_of(self.file), str(error))
            self.problem = f"the store is damaged ({error})"
            with contextlib.suppress(OSError):
                damage_note(self.file).write_text(str(error), "ascii", "replace")

    def fill(self, pieces: list[tuple[bytes, bytes]], in_use: Iterable[bytes]) -> None:
        """Saves facts for next time, if that can be done at once."""
        if self._damaged:
            return
        with contextlib.suppress(StoreError, OSError):
            if self.database is None:
                location.claim(self.file, self.owner)
                self.database = Database(self.file, create=True, timeout=_TIMEOUT_SECONDS)
            self.database.write(pieces)
            self._fills += len(pieces)
            if self._fills > _PRUNE_EVERY:
                self._fills = 0
                prune(self.database, in_use, indexes=False)

    def _load(self) -> None:
        database = self.database = self.database or Database(self.file, timeout=_TIMEOUT_SECONDS)
        while (version := database.version()) != self._version:
            self._version = version
            data = database.get(manifest_key(self._root))
            if data is None:
                self.index, self.known, self._manifest = None, {}, b""
                self.problem = "the store has no index of this folder"
            elif data != self._manifest:
                manifest, problem = Manifest.decode(data), ""
                try:
                    if manifest.outdated():
                        self.index, problem = None, "the index was built by another version"
                    elif self.index is None or self.index.identity != manifest.index:
                        self.index = Index(database, manifest.index)
                except StoreDamaged:
                    if database.version() == version:
                        raise
                    continue
                self.known, self._manifest, self.problem = manifest.known(), data, problem

"""One folder's long-lived state: its tree, its hold on the store and its memos."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from msgspec import structs

from ragnav_lsp.errors import Cancelled, FileDeleted, RagNavError, SnapshotMoved, StoreError
from ragnav_lsp.results import BuildResult, Result, SkippedFile, Status
from ragnav_lsp.settings import Settings
from ragnav_lsp.snapshot.git import checkout_around
from ragnav_lsp.snapshot.snapshot import Buffer, Snapshot
from ragnav_lsp.snapshot.tree import DiskState, Known, Tree, source_keys
from ragnav_lsp.store.index import Index
from ragnav_lsp.workspace.facts_cache import FactsCache
from ragnav_lsp.workspace.freshness import LONE_FILE, Freshness, FreshnessChecker
from ragnav_lsp.workspace.layout import Layout
from ragnav_lsp.workspace.store_handle import StoreHandle
from ragnav_lsp.workspace.view import Coverage, View

R = TypeVar("R", bound=Result)
Buffers = Mapping[str, Buffer]

_MAX_ATTEMPTS = 8
_MAX_DELETION_SECONDS = 30
"""For this long, a file that is deleted under a question does not use up an attempt."""
_IDLE_SWEEP_SHARE = 0.005
"""The share of an idle server's time that sweeps may take."""


class Repository:
    """Threads take turns to bring the state up to date, and then answer side by side."""

    def __init__(self, root: Path, watch: bool, only_buffers: bool) -> None:
        self.root = root
        self.tree = Tree(root, watch, self._known_before)
        self.cache = FactsCache(self._store_failed)
        self._only_buffers = only_buffers
        self._settings = Settings()
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._freshness = FreshnessChecker(root)
        self._store: StoreHandle | None = None
        self._snapshot = Snapshot(root, DiskState(), {}, self.tree.belongs)
        self._layout = Layout(self._snapshot)
        self._coverage: tuple[DiskState, Coverage] | None = None
        self._changed: tuple[DiskState, Known, set[str]] | None = None
        self._next_idle_sweep = 0.0
        self._builds = 0
        self._failure = ""

    def configure(self, settings: Settings) -> None:
        self._settings = settings
        self._next_idle_sweep = 0.0

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            self.tree.close()
            if self._store:
                self._store.close()

    def ask(self, buffers: Buffers, cancel: threading.Event, question: Callable[[View], R]) -> R:
        """Asks again when a file changes underfoot, and of the live scan when the store fails."""
        attempt, deletions, deadline = 1, 0, time.monotonic() + _MAX_DELETION_SECONDS
        while True:
            with self._lock:
                freshness = self._refresh(buffers)
                if freshness.state == "FRESH" and attempt > _MAX_ATTEMPTS // 2:
                    freshness = structs.replace(freshness, state="STALE")
                view = self._view(freshness, cancel)
            # At first, a missing file may have been renamed. If more go, they are being removed.
            view.skips_deleted = deletions > 1
            try:
                view.check()
                result = question(view)
            except StoreError as error:
                attempt += 1
                self._store_failed(error, view.coverage.index)
            except SnapshotMoved as moved:
                if isinstance(moved, FileDeleted) and time.monotonic() < deadline:
                    deletions += 1
                elif (attempt := attempt + 1) > _MAX_ATTEMPTS:
                    raise
                with self._lock:
                    self.tree.suspect(moved.path)
            else:
                result.source, result.freshness_state = freshness.source, freshness.state
                return result
            finally:
                self._save_facts()

    def latest_view(self, buffers: Buffers) -> View:
        """Cheap enough to poll: it may put off a sweep of the files."""
        with self._lock:
            return self._view(self._refresh(buffers, idle=True), threading.Event())

    def status(self, buffers: Buffers, idle: bool = False) -> Status:
        with self._lock:
            try:
                freshness = self._refresh(buffers, idle)
            except Cancelled:
                raise
            except RagNavError as refusal:
                freshness = Freshness("UNKNOWN", str(refusal))
            stored, reason = freshness.status, freshness.reason
            if freshness.state != "FRESH" and self._failure.rstrip(".") not in reason:
                reason = f"{self._failure} {reason}"
            return Status(
                source=freshness.source,
                freshness_state=freshness.state,
                root=str(self.root),
                reason=reason,
                indexing=self._builds > 0,
                head=freshness.head,
                last_indexed_commit=stored.last_indexed_commit if stored else None,
                last_indexed_at=stored.last_indexed_at if stored else None,
                files=len(self._snapshot.keys),
                changed_files=self._count_changed(),
                skipped_files=self._skipped(),
                rebuild_helps=freshness.rebuild_helps,
            )

    def build(
        self,
        buffers: Buffers,
        progress: Callable[[int, int], None] | None,
        cancel: threading.Event,
        outside_git: bool,
    ) -> BuildResult:
        from ragnav_lsp.workspace import rebuild

        def check() -> None:
            if cancel.is_set() or self._closed.is_set():
                raise Cancelled

        if self._only_buffers:
            raise RagNavError("This file is in no project, so there is nothing to index.")
        with self._lock:
            before, store = self._refresh(buffers), self._current_store()
            checkout = self.tree.checkout
            has_artifacts = outside_git or bool(checkout and not self.tree.git_problem)
            self._builds += 1

        def may_write() -> bool:
            """Not once the checkout is being removed: a new `.llmc` would be in a clone's way."""
            return has_artifacts and checkout_around(self.root) == checkout

        try:
            with rebuild.build_lock(store.file, store.owner, check):
                with self._lock:
                    # HEAD is read first: if it moves on meanwhile, the index is merely stale.
                    head = self._refresh(buffers).head
                    self._refresh(buffers)
                    known = self.tree.known()
                verify = before.state == "FRESH"  # then only distrust can have asked for a build
                parsed = rebuild.write_store(
                    store.file, self.root, known, verify, progress or (lambda *_: None), check
                )
                if may_write():
                    rebuild.write_artifacts(self.root, known, head)
            self._failure = ""
        except Cancelled:
            raise
        except RagNavError as error:
            self._failure = str(error)
            if may_write() and before.state != "FRESH":
                rebuild.note_failure(self.root, before.status, self._failure)
            raise
        finally:
            with self._lock:
                self._builds -= 1
        self.cache.texts.clear()
        return BuildResult(**structs.asdict(self.status(buffers)), parsed_files=parsed)

    def _refresh(self, buffers: Buffers, idle: bool = False) -> Freshness:
        if self._closed.is_set():
            raise Cancelled
        disk, tree = self._snapshot.disk, self.tree
        if not self._only_buffers and not (idle and time.monotonic() < self._next_idle_sweep):
            disk = tree.refresh(self._settings.exclude)
            pause = 0 if tree.is_watched else max(1, tree.sweep_seconds / _IDLE_SWEEP_SHARE)
            self._next_idle_sweep = time.monotonic() + pause
        if disk is not self._snapshot.disk or buffers is not self._snapshot.buffers:
            self._snapshot = Snapshot(self.root, disk, buffers, tree.belongs)
        if not self._layout.adopt(self._snapshot):
            self._layout = Layout(self._snapshot)
        if self._only_buffers:
            return LONE_FILE
        store = self._current_store()
        store.refresh()
        head = self._freshness.head(tree.checkout, tree.git_problem)
        return self._freshness.read(head, store.file, "" if store.index else store.problem)

    def _current_store(self) -> StoreHandle:
        checkout = self.tree.checkout or checkout_around(self.root)
        owner = checkout.common_dir if checkout else self.root
        if self._store is None or self._store.owner != owner:
            if self._store:
                self._store.close()
            self._store = StoreHandle(self.root, owner)
        return self._store

    def _known_before(self) -> Known:
        store = self._current_store()
        store.refresh()
        return store.known

    def _view(self, freshness: Freshness, cancel: threading.Event) -> View:
        snapshot, store = self._snapshot, self._store
        index = store.index if store and freshness.state == "FRESH" else None
        memo = self._coverage
        if memo and index and memo[1].index is None:
            self.cache.texts.clear()  # a live scan that outlasted the build has filled it again
        if memo is None or memo[0] is not snapshot.disk or memo[1].index is not index:
            memo = self._coverage = (snapshot.disk, Coverage.of(index, dict(snapshot.disk.keys)))
        possible = self._settings.references.possible or snapshot.disk.shared.references.possible
        return View(
            snapshot,
            memo[1].with_edits(snapshot.edited),
            self._layout,
            self.cache,
            store.database if store else None,
            cancel,
            possible or "distinctive",
        )

    def _store_failed(self, error: StoreError, index: Index | None = None) -> None:
        with self._lock:
            if self._store and self._store.database:
                self._store.failed(error, index)

    def _save_facts(self) -> None:
        if pieces := self.cache.take_unsaved():
            with self._lock:
                if self._store and not self._closed.is_set():
                    self._store.fill(pieces, self._snapshot.disk.keys.values())

    def _count_changed(self) -> int:
        """The source files that differ from what the last build saw."""
        snapshot, known = self._snapshot, self._store.known if self._store else {}
        if not known:
            return len(snapshot.edited)
        memo = self._changed
        if memo is None or memo[0] is not snapshot.disk or memo[1] is not known:
            built = source_keys(known)
            differing = {path for path, _ in built.items() ^ snapshot.disk.keys.items()}
            memo = self._changed = (snapshot.disk, known, differing)
        return len(memo[2] | snapshot.edited.keys())

    def _skipped(self) -> list[SkippedFile]:
        snapshot, index = self._snapshot, self._store.index if self._store else None
        skipped = {**self._layout.problems(), **snapshot.skipped}
        problems = dict(self.cache.problems)
        if index:
            problems |= {index.keys[path]: reason for path, reason in index.problems.items()}
        if problems:
            skipped |= {p: problems[key] for p, key in snapshot.keys.items() if key in problems}
        return [SkippedFile(path, reason) for path, reason in sorted(skipped.items())]

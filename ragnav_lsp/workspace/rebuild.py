"""The order of a build: take the lock, then write the store, the graph file and the status."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import filelock

from ragnav_lsp import artifacts
from ragnav_lsp.artifacts import IndexStatus
from ragnav_lsp.errors import RagNavError, StoreDamaged, StoreError
from ragnav_lsp.snapshot.tree import Known, source_keys
from ragnav_lsp.store import location
from ragnav_lsp.store.build import Build
from ragnav_lsp.store.database import Database, damage_note, discard


@contextlib.contextmanager
def build_lock(store: Path, owner: Path, check: Callable[[], None]) -> Iterator[None]:
    """Waits for any other build of this store. Failures come out as one sentence."""
    try:
        location.claim(store, owner)
        lock = filelock.FileLock(store.with_name("build.lock"))
        while not lock.is_locked:
            check()
            with contextlib.suppress(filelock.Timeout):
                lock.acquire(timeout=0.1, poll_interval=0.02)
        try:
            yield
        finally:
            lock.release()
    except NotImplementedError:  # filelock's word for a file system without locks
        raise RagNavError(
            f"Cannot lock the index in {store.parent}: files there have no locks."
        ) from None
    except (StoreError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise RagNavError(f"Cannot write the index in {store.parent}: {cause}.") from None


def write_store(
    store: Path,
    root: Path,
    known: Known,
    verify: bool,
    progress: Callable[[int, int], None],
    check: Callable[[], None],
) -> int:
    """Returns how many files were parsed. A damaged store is thrown away and made anew."""

    def attempt() -> int:
        with contextlib.closing(Database(store, create=True)) as database:
            if verify:
                database.verify()
            build = Build(database, root, progress, check)
            build.run(known)
            database.shrink()
            return build.parsed

    location.remove_abandoned(store)
    if store.exists() and not damage_note(store).exists():
        with contextlib.suppress(StoreDamaged):
            return attempt()
    discard(store)
    return attempt()


def write_artifacts(root: Path, known: Known, head: str | None) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    artifacts.write_graph(root, source_keys(known), now)
    artifacts.write_status(root, IndexStatus(str(root), "fresh", now, head))


def note_failure(root: Path, before: IndexStatus | None, failure: str) -> None:
    """Tells other processes why the index is not fresh, if the status can be written at all."""
    status = before or IndexStatus(str(root), "error")
    with contextlib.suppress(RagNavError):
        failed = dataclasses.replace(status, index_state="error", last_error=failure)
        if failed != before:
            artifacts.write_status(root, failed)

"""Brings the store up to date with a worktree, parsing only contents that it has never seen."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path
from queue import SimpleQueue

from msgspec import msgpack

from ragnav_lsp.errors import StoreError
from ragnav_lsp.languages.extraction.run import unreadable
from ragnav_lsp.snapshot.tree import Known, source_keys
from ragnav_lsp.store import jobs, terms
from ragnav_lsp.store.database import Database
from ragnav_lsp.store.index import FACTS, TERMS, Index, Manifest, identity_of, manifest_key
from ragnav_lsp.store.prune import prune
from ragnav_lsp.store.workers import Job, Worker, WorkerDied

_MAX_WORKERS = 8
_BATCH_FILES = 40
_FEW_FILES = 12
"""Up to here parsing is quicker than starting a worker."""
_SMALL_PROJECT = 200
"""Up to here making an index is quicker than starting a worker, and is done at every build."""
_MAX_DRIFT = 48
"""With more files changed since the index was made, scanning them costs more than a new index."""


class Build:
    """One build. `check` raises when it should stop; `parsed` counts the files that it parsed."""

    def __init__(
        self,
        database: Database,
        root: Path,
        progress: Callable[[int, int], None],
        check: Callable[[], None],
    ) -> None:
        self.parsed = 0
        self._database, self._root = database, root
        self._progress, self._check = progress, check
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._workers = [Worker(database.file, root) for _ in range(min(cores or 1, _MAX_WORKERS))]
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def run(self, known: Known) -> None:
        threads = ThreadPoolExecutor(len(self._workers))
        try:
            self._run(known, threads)
        finally:
            for worker in self._workers:
                worker.stop()
            threads.shutdown(cancel_futures=True)
            for worker in self._workers:
                worker.close()

    def _run(self, known: Known, threads: ThreadPoolExecutor) -> None:
        keys = source_keys(known)
        stored = self._database.sizes(FACTS) | self._database.sizes(TERMS)
        new = {
            key: path
            for path, key in keys.items()
            if FACTS + key not in stored or TERMS + key not in stored
        }
        order = sorted(new, key=lambda key: -known[new[key]][0][0])  # the largest first
        batches = -(-len(order) // _BATCH_FILES)
        work = [(jobs.parse, {new[key]: key for key in order[n::batches]}) for n in range(batches)]
        self._progress(0, len(new))
        moved = self._each(work, threads if len(new) > _FEW_FILES else None, len(new))
        # What changed under us is left out: it then differs from the index, and is scanned.
        lost = {keys[path] for path in moved}
        keys = {path: key for path, key in keys.items() if key not in lost}
        self.parsed = sum(FACTS + key not in stored for key in new.keys() - lost)

        identity = self._usable_index(keys)
        if identity is None:
            halves = [(jobs.index_tokens, keys), (jobs.index_terms, keys)]
            self._each(halves, threads if len(keys) > _SMALL_PROJECT else None, 0)
            identity = identity_of(keys)
        self._check()
        manifest = msgpack.encode(Manifest.of(identity, known))
        self._database.write([(manifest_key(self._root), manifest)])
        prune(self._database)

    def _usable_index(self, keys: Mapping[str, bytes]) -> bytes | None:
        if Index.exists(self._database, identity := identity_of(keys)):
            return identity
        if len(keys) > _SMALL_PROJECT and (data := self._database.get(manifest_key(self._root))):
            index = Index(self._database, Manifest.decode(data).index)
            if len({path for path, _ in index.keys.items() ^ keys.items()}) <= _MAX_DRIFT:
                return index.identity
        return None

    def _each(
        self,
        work: Sequence[tuple[Job, dict[str, bytes]]],
        threads: ThreadPoolExecutor | None,
        total: int,
    ) -> list[str]:
        """Runs each job on its files: in workers, or here when there are no `threads`."""
        if threads is None:
            moved = [
                path for job, keys in work for path in job(self._database, str(self._root), keys)
            ]
            if total:
                self._progress(total, total)
            return moved
        running = {threads.submit(self._in_worker, job, keys): len(keys) for job, keys in work}
        moved, done = [], 0
        while running:
            self._check()
            for finished in wait(running, 0.1, FIRST_COMPLETED).done:
                moved += finished.result()
                done += running.pop(finished)
                if total:
                    self._progress(done, total)
        return moved

    def _in_worker(self, job: Job, keys: dict[str, bytes]) -> list[str]:
        worker = self._idle.get()
        try:
            return self._persist(worker, job, keys)
        finally:
            self._idle.put(worker)

    def _persist(self, worker: Worker, job: Job, keys: dict[str, bytes]) -> list[str]:
        """Runs a job again after a worker's death. A file that kills every worker is skipped."""
        for _ in range(3):
            try:
                return worker.run(job, keys)
            except WorkerDied:
                self._check()
                if job is jobs.parse and len(keys) > 1:
                    return [
                        p for pair in keys.items() for p in self._persist(worker, job, dict([pair]))
                    ]
        try:
            if job is not jobs.parse:
                raise WorkerDied
            worker.run(job, {})  # if this dies too, the file is not to blame
        except WorkerDied as error:
            raise StoreError(str(error)) from None
        empty = {FACTS: unreadable("it crashes the parser"), TERMS: terms.encode(b"")}
        self._database.write((k + key, data) for key in keys.values() for k, data in empty.items())
        return []

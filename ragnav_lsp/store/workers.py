"""Runs a build's jobs in processes of their own.

`multiprocessing` would import the caller's main module again in each, and leave a tracker process
behind. A worker here ends when its input does, so it cannot outlive us however we end.
"""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from ragnav_lsp.errors import RagNavError, StoreError
from ragnav_lsp.store.database import Database

Job = Callable[[Database, str, Mapping[str, bytes]], list[str]]

_START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import serve; serve()"


class WorkerDied(RagNavError):
    def __init__(self) -> None:
        super().__init__("a worker process ended unexpectedly")


class Worker:
    """Starts its process on the first job, and again after a death. For one thread."""

    def __init__(self, file: Path, root: Path) -> None:
        self._arguments = [str(Path(__file__).parents[2]), str(file), str(root)]
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def run(self, job: Job, keys: Mapping[str, bytes]) -> list[str]:
        if self._process is None:
            self._start()
        outcome = self._exchange((job, keys))
        if isinstance(outcome, Exception):
            raise outcome
        assert isinstance(outcome, list)
        return outcome

    def stop(self) -> None:
        """May be called from any thread."""
        self._stopped = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with contextlib.suppress(OSError), process:
                pass

    def _start(self) -> None:
        try:
            # -P keeps the current folder, which may be the repository, off the import path.
            command = [sys.executable, "-P", "-c", _START, *self._arguments]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise StoreError(f"a worker process cannot be started ({error.strerror})") from None

    def _exchange(self, request: object) -> object:
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            if self._stopped:
                raise EOFError
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            raise WorkerDied from None


def serve() -> None:
    """The main function of a worker."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    if hasattr(os, "nice"):
        os.nice(5)  # answers come before the index
    requests: queue.SimpleQueue[tuple[Job, Mapping[str, bytes]]] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    database = None
    while True:
        job, keys = requests.get()
        outcome: list[str] | StoreError
        try:
            database = database or Database(Path(sys.argv[2]))
            outcome = job(database, sys.argv[3], keys)
        except StoreError as error:
            outcome = error
        pickle.dump(outcome, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        gc.collect(0)  # all that the job left is young

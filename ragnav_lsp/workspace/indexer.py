"""Keeps a folder's index fresh in the background, for the fronts that stay running.

One thread polls the status, because editors and agents do not report changes reliably. When a
rebuild would help, a second thread runs it, so that the status keeps coming meanwhile. After a
build that fails or leaves the index out of date, the next one waits twice as long as the last
(exponential backoff). A new commit ends the wait. No exception ends the polling.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable

from ragnav_lsp.errors import Cancelled, RagNavError
from ragnav_lsp.results import BuildResult, Status

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
POLL_AFTER_FAILURE_SECONDS = 5.0
FIRST_RETRY_SECONDS = 0.5
MAX_RETRY_SECONDS = 300.0


class BackgroundIndexer:
    """Polls `read_status`, passes each status to `on_status`, and calls `build` when it is due.

    `build` is given an event that is set when it should stop. `may_build` is asked before each
    build. The first poll also reads the folder, so that the first question finds that done.
    """

    def __init__(
        self,
        root: str,
        read_status: Callable[[], Status],
        build: Callable[[threading.Event], BuildResult],
        may_build: Callable[[], bool] = lambda: True,
        on_status: Callable[[Status], None] = lambda status: None,
    ) -> None:
        self._root = root
        self._read_status = read_status
        self._build = build
        self._may_build = may_build
        self._on_status = on_status
        self._woken = threading.Event()
        self._stopped = threading.Event()
        self._builder: threading.Thread | None = None
        self._poll_failure: str | None = None
        self._last_built_head: str | None = None
        self._retry_seconds = FIRST_RETRY_SECONDS
        self._retry_at = 0.0

    def run(self) -> None:
        """Polls until `stop` is called. Give it a thread of its own."""
        while not self._stopped.is_set():
            self._woken.clear()
            failure = self._poll()
            if failure and str(failure) != self._poll_failure:
                _log_failure(f"Cannot keep track of {self._root}", failure)
            self._poll_failure = str(failure) if failure else None
            if not self._stopped.is_set():
                self._woken.wait(POLL_AFTER_FAILURE_SECONDS if failure else POLL_SECONDS)

    def wake(self) -> None:
        """Polls now, without waiting for the interval to pass."""
        self._woken.set()

    def stop(self) -> None:
        """Ends the polling, and cancels the build that it started, if one is running."""
        self._stopped.set()
        self.wake()

    def _poll(self) -> Exception | None:
        """Reports the status and starts a build if one is due. Returns what went wrong."""
        # Checked first: if the build ended after the status was read, that status is out of date.
        building = self._builder is not None and self._builder.is_alive()
        failure = None
        try:
            status = self._read_status()
        except Exception as error:
            status, failure = _unreadable(self._root, error), error
        if self._stopped.is_set():
            return None
        try:
            self._on_status(status)
        except Exception as error:
            failure = failure or error
        if not building and self._is_build_due(status):
            self._last_built_head = status.head
            self._builder = threading.Thread(target=self._run_build, name="build", daemon=True)
            self._builder.start()
        return failure

    def _is_build_due(self, status: Status) -> bool:
        if not status.rebuild_helps or status.indexing:
            if status.freshness_state == "FRESH":
                self._reset_backoff()
            return False
        if status.head != self._last_built_head:
            self._reset_backoff()
        return time.monotonic() >= self._retry_at and self._may_build()

    def _run_build(self) -> None:
        try:
            built = self._build(self._stopped)
        except Exception as error:
            _log_failure(f"Cannot index {self._root}", error)
        else:
            log.info(
                "Indexed %s: parsed %d of %d files", self._root, built.parsed_files, built.files
            )
            if not built.rebuild_helps:
                self._reset_backoff()
                return
        self._retry_at = time.monotonic() + self._retry_seconds
        self._retry_seconds = min(2 * self._retry_seconds, MAX_RETRY_SECONDS)

    def _reset_backoff(self) -> None:
        self._retry_seconds, self._retry_at = FIRST_RETRY_SECONDS, 0.0


def _log_failure(what: str, error: Exception) -> None:
    """Only an unexpected error gets a traceback."""
    if not isinstance(error, Cancelled):
        traceback = None if isinstance(error, RagNavError) else error
        log.warning("%s: %s", what, error, exc_info=traceback)


def _unreadable(root: str, error: Exception) -> Status:
    reason = str(error) if isinstance(error, RagNavError) else f"Cannot read the folder: {error}."
    return Status(
        root=root,
        reason=reason,
        indexing=False,
        head=None,
        last_indexed_commit=None,
        last_indexed_at=None,
        files=0,
        changed_files=0,
        skipped_files=[],
        rebuild_helps=False,
    )

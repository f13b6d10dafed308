"""Keep one folder's index fresh, and keep the editor told of its state."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from lsprotocol import types as lsp

from ragnav_lsp.errors import Cancelled, RagNavError
from ragnav_lsp.fronts.commands import Progress
from ragnav_lsp.fronts.lsp import to_lsp
from ragnav_lsp.fronts.lsp.diagnostics import FreshnessDiagnostics
from ragnav_lsp.fronts.lsp.folder import Folder, Origin
from ragnav_lsp.fronts.lsp.problems import ProblemDiagnostics
from ragnav_lsp.fronts.lsp.process import in_background
from ragnav_lsp.fronts.lsp.progress import BuildProgress
from ragnav_lsp.results import Status

if TYPE_CHECKING:
    from ragnav_lsp.fronts.lsp.server import RagNavServer

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.25
_KNOWLEDGE_POLL_SECONDS = 1.0
_POLL_AFTER_FAILURE_SECONDS = 5.0
_FIRST_RETRY_SECONDS = 0.5
_LAST_RETRY_SECONDS = 300.0


class Keeper:
    """Polls the status in a thread of its own, since editors do not report changes reliably.

    Its first look also reads the folder, so that the first question finds that done.
    """

    def __init__(self, server: RagNavServer, folder: Folder) -> None:
        self.diagnostics = FreshnessDiagnostics(server)
        self._problems = ProblemDiagnostics(server, folder)
        self._problems_due = time.monotonic() + _KNOWLEDGE_POLL_SECONDS  # first answers go first
        self._server = server
        self._folder = folder
        self._wake = threading.Event()
        self._stopped = threading.Event()
        self._builds: set[BuildProgress] = set()
        self._builder: threading.Thread | None = None
        self._announced: Status | None = None
        self._failure: str | None = None
        self._tried_head: str | None = None
        self._retry_seconds = _FIRST_RETRY_SECONDS
        self._retry_at = 0.0

    def start(self) -> None:
        self._folder.hold()
        in_background("keeper", self._run)

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        """Also cancels the build that the keeper started, if one is running."""
        self._stopped.set()
        self.diagnostics.set_files(())
        self.wake()

    @contextmanager
    def building(self, token: lsp.ProgressToken | None = None) -> Iterator[Progress]:
        """Goes around any build of the folder, to show its progress and then its outcome."""
        title = f"Indexing {os.path.basename(self._folder.root)}"
        progress = BuildProgress(self._server, title, token, self._server.editor.shows_progress)
        self._builds.add(progress)
        try:
            with progress:
                yield progress.report
        finally:
            self._builds.discard(progress)
            self.wake()

    def _run(self) -> None:
        try:
            while not self._stopped.is_set():
                self._wake.clear()
                self._tend()
                self._wake.wait(_POLL_AFTER_FAILURE_SECONDS if self._failure else _POLL_SECONDS)
            self._problems.show(())
        finally:
            self._folder.release()

    def _tend(self) -> None:
        # Read first: a build that ends during the look would leave us with the state before it.
        busy = bool(self._builds) or bool(self._builder and self._builder.is_alive())
        status = self._look()
        if self._stopped.is_set() or not self._server.ready:
            return
        if status != self._announced:
            self._announced = status
            self._server.protocol.notify("ragnav/status", to_lsp.result(self._folder, status))
        self.diagnostics.set_status(status)
        if not busy and self._is_time_to_build(status):
            self._tried_head = status.head
            self._folder.hold()
            self._builder = in_background("build", self._build)
        if not self._failure and time.monotonic() >= self._problems_due:
            self._check_knowledge()
            self._problems_due = time.monotonic() + _KNOWLEDGE_POLL_SECONDS

    def _check_knowledge(self) -> None:
        folder, settings = self._folder, self._server.configuration.settings
        wanted = settings.diagnostics and folder.origin is Origin.WORKSPACE
        try:
            self._problems.show(folder.navigator.knowledge_problems() if wanted else ())
        except RagNavError:
            pass  # the status says why the folder cannot be read
        except Exception as error:
            _log_failure(f"Cannot read the rooms and records of {folder.root}", error)

    def _look(self) -> Status:
        try:
            status = self._folder.navigator.status(idle=True)
        except Exception as error:
            reason = _explain(error)
            if reason != self._failure and not isinstance(error, Cancelled):
                _log_failure(f"Cannot read {self._folder.root}", error)
            self._failure = reason
            return _unreadable(self._folder.root, reason)
        self._failure = None
        return status

    def _is_time_to_build(self, status: Status) -> bool:
        if status.freshness_state == "FRESH" or status.head != self._tried_head:
            self._retry_seconds, self._retry_at = _FIRST_RETRY_SECONDS, 0.0
        return (
            status.rebuild_helps
            and self._folder.origin is Origin.WORKSPACE
            and self._server.auto_index
            and time.monotonic() >= self._retry_at
        )

    def _build(self) -> None:
        try:
            with self.building() as progress:
                built = self._folder.navigator.pinned(self._stopped).build(progress)
            log.info(
                "Indexed %s: parsed %d of %d files", built.root, built.parsed_files, built.files
            )
            if built.freshness_state == "FRESH":
                return
        except Cancelled:
            return
        except Exception as error:
            _log_failure(f"Cannot index {self._folder.root}", error)
        finally:
            self._folder.release()
        self._retry_at = time.monotonic() + self._retry_seconds
        self._retry_seconds = min(2 * self._retry_seconds, _LAST_RETRY_SECONDS)


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, RagNavError) else f"Cannot read the folder: {error}."


def _log_failure(what: str, error: Exception) -> None:
    log.warning("%s: %s", what, error, exc_info=None if isinstance(error, RagNavError) else error)


def _unreadable(root: str, reason: str) -> Status:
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

"""Runs one folder's background indexer, and keeps the editor told of the folder's state.

Each status that the indexer polls becomes a `ragnav/status` notification, if it has changed, and
updates the diagnostics. Each build is shown with `$/progress`.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from lsprotocol import types as lsp

from ragnav_lsp.errors import RagNavError
from ragnav_lsp.fronts.commands import Progress
from ragnav_lsp.fronts.lsp import to_lsp
from ragnav_lsp.fronts.lsp.diagnostics import FreshnessDiagnostics
from ragnav_lsp.fronts.lsp.folder import Folder, Origin
from ragnav_lsp.fronts.lsp.problems import ProblemDiagnostics
from ragnav_lsp.fronts.lsp.process import in_background
from ragnav_lsp.fronts.lsp.progress import BuildProgress
from ragnav_lsp.results import BuildResult, Status
from ragnav_lsp.workspace.indexer import BackgroundIndexer

if TYPE_CHECKING:
    from ragnav_lsp.fronts.lsp.server import RagNavServer

_KNOWLEDGE_POLL_SECONDS = 1.0


class FolderMonitor:
    def __init__(self, server: RagNavServer, folder: Folder) -> None:
        self.diagnostics = FreshnessDiagnostics(server)
        self._problems = ProblemDiagnostics(server, folder)
        self._problems_due = time.monotonic() + _KNOWLEDGE_POLL_SECONDS  # first answers go first
        self._server = server
        self._folder = folder
        self._announced: Status | None = None
        self._records_version: int | None = None
        self._indexer = BackgroundIndexer(
            folder.root,
            read_status=lambda: folder.navigator.status(idle=True),
            build=self._build,
            may_build=lambda: folder.origin is Origin.WORKSPACE and server.auto_index,
            on_status=self._publish,
        )

    def start(self) -> None:
        in_background("indexer", self._run)

    def wake(self) -> None:
        self._indexer.wake()

    def stop(self) -> None:
        """Stops the indexer and withdraws the folder's diagnostics."""
        self._indexer.stop()
        self.diagnostics.set_files(())

    @contextmanager
    def building(self, token: lsp.ProgressToken | None = None) -> Iterator[Progress]:
        """Goes around any build of the folder, to show its progress and then its outcome."""
        title = f"Indexing {os.path.basename(self._folder.root)}"
        may_create = self._server.editor.shows_progress
        try:
            with BuildProgress(self._server, title, token, may_create) as progress:
                yield progress.report
        finally:
            self.wake()

    def _run(self) -> None:
        self._indexer.run()
        self._problems.show(())

    def _build(self, cancel: threading.Event) -> BuildResult:
        with self.building() as progress:
            return self._folder.navigator.pinned(cancel).build(progress)

    def _publish(self, status: Status) -> None:
        if not self._server.ready:
            return
        if status != self._announced:
            self._announced = status
            self._server.protocol.notify("ragnav/status", to_lsp.result(self._folder, status))
        self.diagnostics.set_status(status)
        if time.monotonic() >= self._problems_due:
            self._publish_knowledge_problems()
            self._refresh_lenses()
            self._problems_due = time.monotonic() + _KNOWLEDGE_POLL_SECONDS

    def _publish_knowledge_problems(self) -> None:
        folder, settings = self._folder, self._server.configuration.settings
        wanted = settings.diagnostics and folder.origin is Origin.WORKSPACE
        with suppress(RagNavError):  # the status says why the folder cannot be read
            self._problems.show(folder.navigator.knowledge_problems() if wanted else ())

    def _refresh_lenses(self) -> None:
        """A lens names the decisions about its file, which change while the file does not."""
        if not (self._server.editor.refreshes_lenses and self._server.features.code_lens):
            return
        with suppress(RagNavError):
            version = self._folder.navigator.records_version()
            if version != self._records_version:
                self._records_version = version
                self._server.workspace_code_lens_refresh(None)

"""The state of a running server, and `ask`, by which handlers put their questions.

`ask` is the one place that pins the buffers, leaves the event loop and handles cancellation.
"""

from __future__ import annotations

import asyncio
import logging
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls import exceptions as rpc
from pygls.lsp.server import LanguageServer

from ragnav_lsp import __version__
from ragnav_lsp.errors import ArgumentError, RagNavError
from ragnav_lsp.fronts.lsp.configuration import Configuration
from ragnav_lsp.fronts.lsp.converter import create_converter
from ragnav_lsp.fronts.lsp.editor import Editor
from ragnav_lsp.fronts.lsp.folder import Folder, Origin
from ragnav_lsp.fronts.lsp.folders import Folders
from ragnav_lsp.fronts.lsp.monitor import FolderMonitor
from ragnav_lsp.fronts.lsp.process import Lifetime, in_background
from ragnav_lsp.fronts.lsp.protocol import RagNavProtocol
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.settings import Features

log = logging.getLogger(__name__)

T = TypeVar("T")

# Threads are made only as needed. With this many, no quick request queues behind slow ones.
_MAX_WORKERS = 64
_SETTINGS_TIMEOUT_SECONDS = 5.0


class RagNavServer(LanguageServer):
    protocol: RagNavProtocol

    def __init__(self) -> None:
        super().__init__(
            "ragnav-lsp",
            __version__,
            # pygls counts a form feed as a line end, so it would misplace incremental edits.
            text_document_sync_kind=lsp.TextDocumentSyncKind.Full,
            protocol_cls=RagNavProtocol,
            converter_factory=create_converter,
        )
        self.lifetime = Lifetime()
        self.editor = Editor()
        self.configuration = Configuration(self, self._settings_changed)
        self.folders = Folders(self._folder_added, self._folder_removed)
        self.monitors: dict[Folder, FolderMonitor] = {}
        # Not pygls's own pool: that one also reads the input, and pygls waits for it at the end.
        self._workers = ThreadPoolExecutor(_MAX_WORKERS, "question")
        self._pending: set[asyncio.Future[Any]] = set()
        self._ready_at: float | None = None
        self._warned: set[str] = set()

    @property
    def features(self) -> Features:
        return self.configuration.settings.features

    @property
    def ready(self) -> bool:
        """Whether the handshake is over, so that we may speak unasked."""
        return self._ready_at is not None

    @property
    def auto_index(self) -> bool:
        """Off for a while if the editor has yet to give its settings, which may switch it off."""
        if self._ready_at is None:
            return False
        timed_out = time.monotonic() - self._ready_at >= _SETTINGS_TIMEOUT_SECONDS
        if self.configuration.awaited and not timed_out:
            return False
        return self.configuration.settings.auto_index

    def report_server_error(self, error: Exception, source: type[Exception]) -> None:
        """Logs what pygls caught, with a traceback only if it was unexpected."""
        cause = sys.exception() or error  # pygls may have wrapped it
        if source is rpc.JsonRpcException and isinstance(cause, ValueError | RecursionError):
            self.protocol.refuse(None, rpc.JsonRpcParseError(f"The message is not JSON: {cause}."))
        elif not isinstance(cause, RagNavError | rpc.JsonRpcException):
            log.error("Could not handle a message", exc_info=cause)
        elif source is not rpc.FeatureRequestError:  # a request's response tells its error
            log.warning("Ignored a message: %s", cause)

    def become_ready(self) -> None:
        self.configuration.pull()
        self._ready_at = time.monotonic()
        for monitor in self.monitors.values():
            monitor.wake()

    def stop_work(self) -> None:
        """Stops the indexers, and has each running request answered as cancelled."""
        for monitor in self.monitors.values():
            monitor.stop()
        for answer in self._pending:
            answer.cancel()

    def close(self) -> None:
        """Closes every folder. Any thread may call it, as the process ends."""
        for monitor in list(self.monitors.values()):
            monitor.stop()
        # Side by side, since each may have a build to stop and there is little time.
        closing = [in_background("close", folder.navigator.close) for folder in self.folders.all]
        for thread in closing:
            thread.join()

    async def ask(self, folder: Folder, question: Callable[[Navigator], T]) -> T:
        """Has `question` answered in a worker thread, about the buffers as they are now."""
        return await self.ask_several([folder], lambda navigators: question(navigators[folder]))

    async def ask_several(
        self, folders: Sequence[Folder], question: Callable[[dict[Folder, Navigator]], T]
    ) -> T:
        cancel = threading.Event()
        navigators = {folder: folder.navigator.pinned(cancel) for folder in folders}

        def release_folders(_: object) -> None:
            for folder in navigators:
                folder.release()

        for folder in navigators:
            folder.hold()
        job = self._workers.submit(question, navigators)
        job.add_done_callback(release_folders)
        answer = asyncio.wrap_future(job)
        self._pending.add(answer)
        try:
            return await answer
        except asyncio.CancelledError:
            cancel.set()  # a thread cannot be interrupted, so the Navigator checks this
            raise
        finally:
            self._pending.discard(answer)

    def add_folder(self, uri: str) -> None:
        try:
            self.folders.add_folder(uri)
        except ArgumentError as error:
            self.warn(str(error))

    def documents_moved(self) -> None:
        """Call it when a document has been opened or closed, or has changed folders."""
        wanted = self.configuration.settings.diagnostics
        for folder, monitor in self.monitors.items():
            shown = wanted and folder.origin is Origin.WORKSPACE
            monitor.diagnostics.set_files(self.folders.sources_of(folder) if shown else ())

    def warn(self, message: str) -> None:
        log.warning("%s", message)
        self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Warning, message))

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.warn(message)

    def _settings_changed(self, problems: list[str]) -> None:
        if problems:
            self.warn(" ".join(problems))
        for folder, monitor in self.monitors.items():
            folder.navigator.configure(self.configuration.settings)
            monitor.wake()
        self.documents_moved()

    def _folder_added(self, folder: Folder) -> None:
        folder.navigator.configure(self.configuration.settings)
        monitor = self.monitors[folder] = FolderMonitor(self, folder)
        # Beside real folders, the status of a stray buffer would only be noise.
        if folder.origin is not Origin.BUFFERS or not self.folders.declared:
            monitor.start()

    def _folder_removed(self, folder: Folder) -> None:
        self.monitors.pop(folder).stop()
        folder.release()

"""The state of a running server, and `ask`, by which handlers put their questions."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from ragnav_lsp import __version__
from ragnav_lsp.errors import ArgumentError, Cancelled
from ragnav_lsp.fronts.lsp.configuration import Configuration
from ragnav_lsp.fronts.lsp.folder import Folder, Origin
from ragnav_lsp.fronts.lsp.handshake import Editor
from ragnav_lsp.fronts.lsp.keeper import Keeper
from ragnav_lsp.fronts.lsp.process import Lifetime, in_background
from ragnav_lsp.fronts.lsp.protocol import Deferred, Protocol
from ragnav_lsp.fronts.lsp.workspace import Workspace
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.settings import Features

log = logging.getLogger(__name__)

# Threads are made only as needed. With this many, no quick request queues behind slow ones.
_WORKERS = 64
_SETTINGS_PATIENCE_SECONDS = 5.0


class RagNavServer(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("ragnav-lsp", __version__, protocol_cls=Protocol, max_workers=_WORKERS)
        self.lifetime = Lifetime()
        self.editor = Editor()
        self.configuration = Configuration(self, self._settings_changed)
        self.space = Workspace(self._folder_added, self._folder_removed)
        self.keepers: dict[Folder, Keeper] = {}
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
        patient = time.monotonic() - self._ready_at < _SETTINGS_PATIENCE_SECONDS
        if self.configuration.awaited and patient:
            return False
        return self.configuration.settings.auto_index

    def listen(self, bodies: Iterable[bytes]) -> int:
        """Handles messages until they end, and gives the exit status."""
        for body in bodies:
            self.protocol.receive(body)
        return 0

    def become_ready(self) -> None:
        self.configuration.pull()
        self._ready_at = time.monotonic()
        for keeper in self.keepers.values():
            keeper.wake()

    def stop_work(self) -> None:
        for keeper in list(self.keepers.values()):
            keeper.stop()
        self.protocol.cancel_all()

    def close(self) -> None:
        # Side by side, since each may have a build to stop and there is little time.
        closing = [in_background("close", folder.navigator.close) for folder in self.space.folders]
        self.stop_work()
        for thread in closing:
            thread.join()

    def ask(self, folder: Folder, question: Callable[[Navigator], object]) -> Deferred:
        """Has `question` answered off this thread, about the buffers as they are now."""
        return self.ask_several([folder], lambda navigators: question(navigators[folder]))

    def ask_several(
        self, folders: Sequence[Folder], question: Callable[[dict[Folder, Navigator]], object]
    ) -> Deferred:
        cancel = threading.Event()
        navigators = {folder: folder.navigator.pinned(cancel) for folder in folders}
        for folder in navigators:
            folder.hold()

        def work() -> object:
            try:
                if cancel.is_set():
                    raise Cancelled
                return question(navigators)
            finally:
                for folder in navigators:
                    folder.release()

        return Deferred(work, cancel)

    def add_folder(self, uri: str) -> None:
        try:
            self.space.add_folder(uri)
        except ArgumentError as error:
            self.warn(str(error))

    def documents_moved(self) -> None:
        """Call it when a document has been opened or closed, or has changed folders."""
        wanted = self.configuration.settings.diagnostics
        for folder, keeper in self.keepers.items():
            shown = wanted and folder.origin is Origin.WORKSPACE
            keeper.diagnostics.set_files(self.space.sources_of(folder) if shown else ())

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
        for folder, keeper in self.keepers.items():
            folder.navigator.configure(self.configuration.settings)
            keeper.wake()
        self.documents_moved()

    def _folder_added(self, folder: Folder) -> None:
        folder.navigator.configure(self.configuration.settings)
        keeper = self.keepers[folder] = Keeper(self, folder)
        # Beside real folders, the status of a stray buffer would only be noise.
        if folder.origin is not Origin.BUFFERS or not self.space.declared:
            keeper.start()

    def _folder_removed(self, folder: Folder) -> None:
        self.keepers.pop(folder).stop()
        folder.release()

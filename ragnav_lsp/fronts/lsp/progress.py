"""Show a build in the editor, through `$/progress`."""

from __future__ import annotations

import threading
import uuid
from concurrent.futures import Future
from typing import Self

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer


class BuildProgress:
    """A context manager around one build. The build never waits for the editor.

    It reports under the request's own `token`, or else under a new one if `may_create`.
    """

    def __init__(
        self, server: LanguageServer, title: str, token: lsp.ProgressToken | None, may_create: bool
    ) -> None:
        self._server = server
        self._title = title
        self._given = token is not None
        self._may_create = may_create
        self._token = f"ragnav/{uuid.uuid4()}" if token is None else token
        self._lock = threading.Lock()
        self._begun = False
        self._ended = False
        self._percentage = -1

    def __enter__(self) -> Self:
        if self._given:
            self._begin()
        elif self._may_create:
            params = lsp.WorkDoneProgressCreateParams(self._token)
            self._server.window_work_done_progress_create(params).add_done_callback(self._created)
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._ended = True
            if self._begun:
                self._send(lsp.WorkDoneProgressEnd())

    def report(self, done: int, total: int) -> None:
        percentage = 100 * done // total if total else 100
        with self._lock:
            if self._begun and not self._ended and percentage > self._percentage:
                self._percentage = percentage
                message = f"{done}/{total} files"
                self._send(lsp.WorkDoneProgressReport(message=message, percentage=percentage))

    def _created(self, request: Future[None]) -> None:
        if request.exception() is None:
            self._begin()

    def _begin(self) -> None:
        with self._lock:
            self._begun = True
            self._send(lsp.WorkDoneProgressBegin(self._title, percentage=0))
            if self._ended:  # the editor keeps a token until it has seen the end
                self._send(lsp.WorkDoneProgressEnd())

    def _send(self, value: object) -> None:
        self._server.progress(lsp.ProgressParams(self._token, value))

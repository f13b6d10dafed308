"""The diagnostic that says a folder's index is out of date, and its quick fix."""

from __future__ import annotations

import threading
import time

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from ragnav_lsp.results import Status

SOURCE = "ragnav"

_DELAY_SECONDS = 1.0
_TOP = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))


class FreshnessDiagnostics:
    """Keeps one diagnostic on each open source file of a folder while a rebuild would help.

    It waits for the state to last a second, so that a commit causes no flicker.
    """

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._lock = threading.Lock()
        self._since: float | None = None
        self._diagnostic: lsp.Diagnostic | None = None
        self._uris: tuple[str, ...] = ()
        self._shown: dict[str, lsp.Diagnostic] = {}

    def set_status(self, status: Status) -> None:
        now = time.monotonic()
        with self._lock:
            if not status.rebuild_helps:
                self._since = self._diagnostic = None
            elif self._since is None:
                self._since = now
            elif now - self._since >= _DELAY_SECONDS:
                self._diagnostic = _diagnostic(status)
            self._publish()

    def set_files(self, uris: tuple[str, ...]) -> None:
        with self._lock:
            self._uris = uris
            self._publish()

    def shown_on(self, uri: str) -> lsp.Diagnostic | None:
        return self._shown.get(uri)

    def _publish(self) -> None:
        wanted = dict.fromkeys(self._uris, self._diagnostic) if self._diagnostic else {}
        shown, self._shown = self._shown, wanted
        for uri in {**shown, **wanted}:
            if shown.get(uri) != wanted.get(uri):
                params = lsp.PublishDiagnosticsParams(uri, [wanted[uri]] if uri in wanted else [])
                self._server.text_document_publish_diagnostics(params)


def quick_fix(diagnostic: lsp.Diagnostic, root_uri: str) -> lsp.CodeAction:
    title = "Rebuild the RagNav index"
    return lsp.CodeAction(
        title,
        kind=lsp.CodeActionKind.QuickFix,
        diagnostics=[diagnostic],
        command=lsp.Command(title, command="ragnav.buildGraph", arguments=[{"root": root_uri}]),
    )


def _diagnostic(status: Status) -> lsp.Diagnostic:
    stale = status.freshness_state == "STALE"
    return lsp.Diagnostic(
        range=_TOP,
        message=status.reason,
        severity=lsp.DiagnosticSeverity.Warning if stale else lsp.DiagnosticSeverity.Information,
        code=status.freshness_state,
        source=SOURCE,
    )

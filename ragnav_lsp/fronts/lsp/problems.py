"""The diagnostics on rooms and records that cannot be used as they are written."""

from __future__ import annotations

import threading
from collections.abc import Iterable

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from ragnav_lsp.fronts.lsp.diagnostics import SOURCE
from ragnav_lsp.fronts.lsp.folder import Folder
from ragnav_lsp.results import Problem

CODE = "KNOWLEDGE"


class ProblemDiagnostics:
    """Shows each problem on its file, open or not. These are never source files."""

    def __init__(self, server: LanguageServer, folder: Folder) -> None:
        self._server, self._folder = server, folder
        self._lock = threading.Lock()
        self._shown: dict[str, list[Problem]] = {}

    def show(self, problems: Iterable[Problem]) -> None:
        wanted: dict[str, list[Problem]] = {}
        for problem in problems:
            wanted.setdefault(self._folder.uri_of(problem.file), []).append(problem)
        with self._lock:
            shown, self._shown = self._shown, wanted
            for uri in {**shown, **wanted}:
                if shown.get(uri) != wanted.get(uri):
                    diagnostics = [_diagnostic(problem) for problem in wanted.get(uri, ())]
                    params = lsp.PublishDiagnosticsParams(uri, diagnostics)
                    self._server.text_document_publish_diagnostics(params)


def _diagnostic(problem: Problem) -> lsp.Diagnostic:
    return lsp.Diagnostic(
        range=lsp.Range(lsp.Position(problem.line - 1, 0), lsp.Position(problem.line, 0)),
        message=problem.message,
        severity=lsp.DiagnosticSeverity.Warning,
        code=CODE,
        source=SOURCE,
    )

"""Finds the test conventions of a file's language."""

from __future__ import annotations

from collections.abc import Collection

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.facts.position import Position, line_of
from ragnav_lsp.inference.language import load
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.languages.testing import TestConventions
from ragnav_lsp.search import Analysis, hierarchy, importers


class _Search:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def with_subclasses(self, cls: Symbol) -> list[Symbol]:
        return hierarchy.with_subclasses(self._analysis, [cls])

    def importers(self, file: SourceFile) -> list[SourceFile]:
        return importers.importers(self._analysis, file)

    def files(self) -> Collection[str]:
        return self._analysis.view.snapshot.files

    def text(self, path: str) -> str:
        """Empty for a file that is not text, which then configures nothing."""
        try:
            return self._analysis.view.text(path).decode(errors="replace")
        except Unreadable:
            return ""

    def line_at(self, path: str, position: Position) -> str:
        return self._analysis.view.lines(path)[line_of(position)]


def conventions_of(analysis: Analysis, file: SourceFile) -> TestConventions:
    return _loaded(analysis, file.language.testing)


@cached
def _loaded(analysis: Analysis, reference: str) -> TestConventions:
    conventions: TestConventions = load(reference)(analysis, _Search(analysis))
    return conventions

"""Finds the test conventions of a file's language."""

from __future__ import annotations

from ragnav_lsp.inference.language import load
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.languages.testing import TestConventions
from ragnav_lsp.search import Analysis, hierarchy


class _Search:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def with_subclasses(self, cls: Symbol) -> list[Symbol]:
        return hierarchy.with_subclasses(self._analysis, [cls])


def conventions_of(analysis: Analysis, file: SourceFile) -> TestConventions:
    return _loaded(analysis, file.language.testing)


@cached
def _loaded(analysis: Analysis, reference: str) -> TestConventions:
    conventions: TestConventions = load(reference)(analysis, _Search(analysis))
    return conventions

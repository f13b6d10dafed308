"""Which files import a module."""

from __future__ import annotations

from ragnav_lsp.facts.model import Token
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.symbols import SourceFile
from ragnav_lsp.inference.values import Value
from ragnav_lsp.search.analysis import Analysis


def importers(analysis: Analysis, file: SourceFile) -> list[SourceFile]:
    """The files with a specifier that finds the module of `file`."""
    semantics, module = file.semantics, module_of(file)
    words = semantics.rules.import_words(file.path)
    candidates = {f for word in words for f in analysis.files_with(Token.MODULE, word, semantics)}
    in_order = sorted(candidates, key=lambda candidate: candidate.path)
    return [candidate for candidate in in_order if module in imported_by(analysis, candidate)]


def module_of(file: SourceFile) -> Value:
    return file.semantics.find_module(file, "")


@cached
def imported_by(analysis: Analysis, file: SourceFile) -> frozenset[Value]:
    return frozenset(file.semantics.find_module(file, each) for each in file.facts.specifiers())

"""Measures what some files lean on: which they import, and which definitions they name most."""

from __future__ import annotations

import functools
import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ragnav_lsp.facts.model import CLASSES, Kind, Role, Token
from ragnav_lsp.inference.meaning import meaning_of
from ragnav_lsp.inference.symbols import SourceFile, Symbol, symbols_named
from ragnav_lsp.queries import describe
from ragnav_lsp.search import Analysis

_MAX_USES_TRIED = 3
_CANDIDATES = 4
"""For each central type."""
_ERROR_SUFFIXES = ("Error", "Exception", "Warning")
_TYPES = CLASSES | {Kind.TYPE}


class Used(NamedTuple):
    symbol: Symbol
    users: int
    """How many other files name it."""


class Usage:
    def __init__(self, analysis: Analysis, files: Sequence[SourceFile]) -> None:
        self._analysis, self._files = analysis, files
        self._meant = functools.cache(self._meant_by)
        self._mentions: dict[str, list[SourceFile]] = {}
        for file in files:
            for token in file.facts.tokens():
                if token.startswith(Token.USE):
                    self._mentions.setdefault(token.removeprefix(Token.USE), []).append(file)

    def imports(self) -> dict[str, set[str]]:
        """For each file's path, the paths that it imports."""
        declaring: dict[str, list[str]] = {}
        for file in self._files:
            declaring.setdefault(file.facts.imports.package, []).append(file.path)
        imported = {}
        for file in self._files:
            self._analysis.view.check()
            rules, specifiers = file.semantics.rules, file.facts.specifiers()
            modules = (rules.find(file.path, specifier) for specifier in specifiers)
            paths = {
                path for module in modules if module is not None for path in rules.files(module)
            }
            if not paths:  # where the source declares the modules, paths do not tell
                paths.update(symbol.file.path for symbol in self._imported_names(file))
            if not paths:
                dotted = (specifier for specifier in specifiers if "." in specifier)
                paths.update(path for package in dotted for path in declaring.get(package, ()))
            imported[file.path] = paths - {file.path}
        return imported

    def most_used(
        self, paths: Collection[str], count: int, with_functions: bool = False
    ) -> list[Used]:
        """The types that these files define and that most other files name, the most used first.

        The files that have a name are an upper bound on its users. Names are confirmed in that
        order, until none that is left could make the list.
        """
        kinds = _TYPES | {Kind.FUNCTION} if with_functions else _TYPES
        defining: dict[str, list[SourceFile]] = {}
        for file in map(self._analysis.file, paths):
            for listed in file.facts.listed():
                if listed.kind in kinds and listed.name in self._mentions and listed.name[0] != "_":
                    defining.setdefault(listed.name, []).append(file)
        best: list[Used] = []
        for name in sorted(defining, key=lambda name: (-len(self._mentions[name]), name)):
            if len(best) == count and len(self._mentions[name]) <= best[-1].users:
                break
            for symbol in (
                each for file in dict.fromkeys(defining[name]) for each in symbols_named(file, name)
            ):
                if symbol.kind() in kinds and not symbol.is_local() and not symbol.is_test():
                    others = (file for file in self._mentions[name] if file is not symbol.file)
                    users = sum(symbol in self._meant(file, name) for file in others)
                    best += [Used(symbol, users)] * bool(users)
            best = sorted(best, key=lambda used: -used.users)[:count]
        return best

    def central_types(self, count: int) -> list[Used]:
        """Of the most used types, those that also have most to them. Errors are not among them."""

        def weight(used: Used) -> float:
            extent = describe.info(used.symbol).extent
            return used.users * math.log2(2 + extent.end_line - extent.line)

        candidates = self.most_used([file.path for file in self._files], count * _CANDIDATES)
        types = (used for used in candidates if not used.symbol.name.endswith(_ERROR_SUFFIXES))
        return sorted(types, key=lambda used: -weight(used))[:count]

    def _imported_names(self, file: SourceFile) -> Iterator[Symbol]:
        for name, use in file.facts.all_uses():
            if use.role == Role.IMPORT:
                symbols = meaning_of(self._analysis, file, name, use).symbols
                yield from (symbol for symbol in symbols if not symbol.is_module())

    def _meant_by(self, file: SourceFile, name: str) -> set[Symbol]:
        """What a name means as a type, alone, or after one other name such as a module's."""
        self._analysis.view.check()
        uses = [
            use
            for use in file.facts.uses(name)
            if use.role != Role.IMPORT
            if use.role == Role.TYPE or use.is_bare or isinstance(use.receiver, str)
        ]
        uses.sort(key=lambda use: use.role != Role.TYPE)
        meanings = (meaning_of(self._analysis, file, name, use) for use in uses[:_MAX_USES_TRIED])
        return {symbol for meaning in meanings for symbol in meaning.symbols}

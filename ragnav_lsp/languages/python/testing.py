"""The conventions of pytest and unittest: what they collect, and their hooks."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence

from ragnav_lsp.facts.model import FUNCTIONS, Token
from ragnav_lsp.facts.position import Position, line_of
from ragnav_lsp.inference.symbols import SourceFile, Symbol, enclosing_symbol
from ragnav_lsp.languages.python import runners
from ragnav_lsp.languages.python.collection import Collection
from ragnav_lsp.languages.testing import Test, TestConventions
from ragnav_lsp.paths import is_test
from ragnav_lsp.results import TestCommand

_HOOK = re.compile(r"pytest_\w+|pytestmark|(?:setup|teardown)_?(?:module|function)", re.IGNORECASE)
_SET_UP = re.compile(r"(?:async)?(?:set_?up|tear_?down)|run$", re.IGNORECASE)
_QUOTED = re.compile(r"""["'](\w+)["']""")


class PythonTests(TestConventions):
    plain_import = re.compile(r"(?m)^ *(?:from \S+ )?import (?:\([^)]*\)|[\w., ]+)$")

    @functools.cached_property
    def _collection(self) -> Collection:
        return Collection(self.resolver, self.search)

    def tests_in(self, symbol: Symbol) -> list[Test]:
        return self._collection.tests_in(symbol)

    def commands(self, tests: Sequence[Test]) -> Iterator[TestCommand]:
        return runners.commands(tests, self.search, self._collection)

    def test_id(self, test: Test, path: str) -> str:
        return "::".join((path, *test.names))

    def computed_uses(self, member: Symbol) -> list[tuple[SourceFile, Position]]:
        """The name is quoted in a function that calls `getattr`."""
        places = []
        for file, text in self._reflective:
            if f'"{member.name}"' in text or f"'{member.name}'" in text:
                lines = text.split("\n")
                for use in file.facts.uses("getattr"):
                    if not (function := enclosing_symbol(file, use.scope)).is_module():
                        first, last = line_of(function.first().start), line_of(function.first().end)
                        if member.name in _QUOTED.findall("\n".join(lines[first : last + 1])):
                            places.append((file, use.position))
        return places

    @functools.cached_property
    def _reflective(self) -> list[tuple[SourceFile, str]]:
        paths = self.resolver.codebase.files_with(Token.USE, "getattr", "python")
        return [(self.resolver.file(path), self.search.text(path)) for path in paths]

    def runs_with_module(self, symbol: Symbol) -> bool:
        is_hook = symbol.scope == 0 and _HOOK.fullmatch(symbol.name) is not None
        return is_hook and is_test(symbol.file.path)

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool | None:
        if member.name.startswith("__") and member.name.endswith("__"):
            return True
        if (
            is_test(member.file.path)
            and member.kind() in FUNCTIONS
            and self._collection.is_case(owner)
        ):
            return _SET_UP.match(member.name) is not None
        return None

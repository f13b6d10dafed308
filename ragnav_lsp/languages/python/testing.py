"""The conventions of pytest and unittest: what they collect, and their hooks."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence

from ragnav_lsp.facts.model import FUNCTIONS
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.languages.python import runners
from ragnav_lsp.languages.python.collection import Collection
from ragnav_lsp.languages.testing import Test, TestConventions
from ragnav_lsp.paths import is_test
from ragnav_lsp.results import TestCommand

_HOOK = re.compile(r"pytest_\w+|pytestmark|(?:setup|teardown)_?(?:module|function)", re.IGNORECASE)
_SET_UP = re.compile(r"(?:async)?(?:set_?up|tear_?down)|run$", re.IGNORECASE)


class PythonTests(TestConventions):
    @functools.cached_property
    def _collection(self) -> Collection:
        return Collection(self.resolver, self.search)

    def tests_in(self, symbol: Symbol) -> list[Test]:
        return self._collection.tests_in(symbol)

    def commands(self, tests: Sequence[Test]) -> Iterator[TestCommand]:
        return runners.commands(tests, self.search, self._collection)

    def test_id(self, test: Test, path: str) -> str:
        return "::".join((path, *test.names))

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

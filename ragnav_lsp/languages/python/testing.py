"""The conventions of pytest and unittest: what they collect, and their hooks."""

from __future__ import annotations

import re

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Kind
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.symbols import (
    Symbol,
    local_name,
)
from ragnav_lsp.languages.testing import Test, TestConventions
from ragnav_lsp.paths import is_test

_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$")
_HOOK = re.compile(r"pytest_\w+|pytestmark|(?:setup|teardown)_?(?:module|function)", re.IGNORECASE)
_SET_UP = re.compile(r"(?:async)?(?:set_?up|tear_?down)|run$", re.IGNORECASE)


class PythonTests(TestConventions):
    def tests_in(self, symbol: Symbol) -> list[Test]:
        """A method of a mixin is a test in each class that takes it."""
        file = symbol.file
        if symbol.is_module():
            top = (Symbol(file, 0, own.name) for own in file.facts.listed() if not own.container)
            has_tests = _TEST_FILE.search(file.path) and any(
                self.tests_in(own) for own in top if own.indexes()
            )
            return [Test(symbol, "pytest")] if has_tests else []
        if symbol.kind() == Kind.CLASS:
            return [Test(symbol, "pytest", _names(symbol))] if self._is_suite(symbol) else []
        is_named = symbol.kind() in FUNCTIONS and symbol.name.startswith("test")
        if not is_named or _is_fixture(symbol):
            return []
        if owner := classes.owner_of(self.resolver, symbol):
            return [
                Test(symbol if cls == owner else cls, "pytest", (*_names(cls), symbol.name))
                for cls in self.search.with_subclasses(owner)
                if self._is_suite(cls)
            ]
        is_collected = symbol.scope == 0 and _TEST_FILE.search(file.path)
        return [Test(symbol, "pytest", (symbol.name,))] if is_collected else []

    def _is_suite(self, cls: Symbol) -> bool:
        """Whether a runner collects the class, and finds a test in it."""
        if not _TEST_FILE.search(cls.file.path) or cls.is_local() or not self._is_case(cls):
            return False
        return any(
            member.name.startswith("test")
            for ancestor in classes.hierarchy(self.resolver, cls).ancestors
            for member in classes.own_members(self.resolver, ancestor)
        )

    def _is_case(self, cls: Symbol) -> bool:
        bases = classes.hierarchy(self.resolver, cls).library_ancestors()
        return cls.name.startswith("Test") or any("Test" in base for base in bases)

    def test_id(self, test: Test, path: str) -> str:
        return "::".join((path, *test.names))

    def runs_with_module(self, symbol: Symbol) -> bool:
        is_hook = symbol.scope == 0 and _HOOK.fullmatch(symbol.name) is not None
        return is_hook and is_test(symbol.file.path)

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool | None:
        if member.name.startswith("__") and member.name.endswith("__"):
            return True
        if is_test(member.file.path) and member.kind() in FUNCTIONS and self._is_case(owner):
            return _SET_UP.match(member.name) is not None
        return None


def _is_fixture(function: Symbol) -> bool:
    """A fixture such as `test_client` is named like a test."""
    return any(expr.callee_name(own).endswith("fixture") for own in function.first().decorators)


def _names(cls: Symbol) -> tuple[str, ...]:
    return tuple(local_name(cls).split("."))

"""The conventions of pytest and unittest: what they collect, their hooks, and fixtures."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Kind
from ragnav_lsp.facts.position import line_of, position_at, width
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.symbols import (
    SourceFile,
    Symbol,
    enclosing_symbol,
    local_name,
    symbols_named,
)
from ragnav_lsp.languages.testing import Place, Test, TestConventions
from ragnav_lsp.paths import folder_of, is_test, name_of

_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$")
_HOOK = re.compile(r"pytest_\w+|pytestmark|(?:setup|teardown)_?(?:module|function)", re.IGNORECASE)
_SET_UP = re.compile(r"(?:async)?(?:set_?up|tear_?down)|run$", re.IGNORECASE)
_RENAMED = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_AUTOUSE = re.compile(r"\bautouse\s*=\s*True")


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
        if not is_named or self.is_fixture(symbol):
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

    def is_fixture(self, symbol: Symbol) -> bool:
        decorators = (decorator for own in symbol.definitions() for decorator in own.decorators)
        return any(expr.callee_name(decorator).endswith("fixture") for decorator in decorators)

    def fixture_requests(self, fixture: Symbol) -> Iterator[Place]:
        file, first = fixture.file, fixture.first()
        lines = self._lines(file.path)
        decorators = "\n".join(lines[line_of(first.start) : line_of(first.position)])
        if _AUTOUSE.search(decorators):
            owner = classes.owner_of(self.resolver, fixture)
            yield Place(file, owner.first().position if owner else -1)
        name = renamed[1] if (renamed := _RENAMED.search(decorators)) else fixture.name
        for path in self._served_by(fixture):
            if name.encode() in self.search.text(path):
                yield from self._requests_in(self.resolver.file(path), name)

    def _requests_in(self, file: SourceFile, name: str) -> Iterator[Place]:
        """Parameters of tests and fixtures, and the name in quotes near the word `fixture`."""
        for parameter in symbols_named(file, name):
            if parameter.kind() == Kind.PARAMETER:
                function = enclosing_symbol(file, parameter.scope)
                if function.name.startswith("test") or self.is_fixture(function):
                    yield Place(file, parameter.first().position)
        quoted, lines = re.compile(rf"""(["']){re.escape(name)}\1"""), self._lines(file.path)
        for number, line in enumerate(lines):
            match = quoted.search(line)
            if match and "fixture" in "".join(lines[max(number - 3, 0) : number + 1]):
                yield Place(file, position_at(number, width(line[: match.start()])))

    def _served_by(self, fixture: Symbol) -> list[str]:
        """One in a `conftest.py` serves its folder. One in any other helper may be a plugin's."""
        home = fixture.file.path
        if _TEST_FILE.search(home):
            return [home]
        folder = folder_of(home) if name_of(home) == "conftest.py" else ""
        inside = (p for p in self.search.source_paths() if not folder or p.startswith(f"{folder}/"))
        return sorted({home, *(path for path in inside if path.endswith(".py") and is_test(path))})

    def _lines(self, path: str) -> list[str]:
        return self.search.text(path).decode(errors="replace").split("\n")


def _names(cls: Symbol) -> tuple[str, ...]:
    return tuple(local_name(cls).split("."))

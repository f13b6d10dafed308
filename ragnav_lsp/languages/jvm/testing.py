"""The conventions of JUnit, TestNG and kotlin.test."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.symbols import Symbol, local_name, symbol_of
from ragnav_lsp.languages.jvm import KOTLIN
from ragnav_lsp.languages.testing import Test, TestConventions

_TESTS = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"})
_AROUND_TESTS = frozenset(
    when + what
    for when in ("Before", "After")
    for what in ("", "Each", "All", "Class", "Method", "Test", "Suite")
)


def _annotations(symbol: Symbol) -> set[str]:
    return set() if symbol.is_module() else set(map(expr.callee_name, symbol.first().decorators))


class JUnitTests(TestConventions):
    def tests_in(self, symbol: Symbol) -> list[Test]:
        """A test that is inherited runs as each subclass's."""
        if symbol.is_module():
            file = symbol.file
            declared = (
                symbol_of(file, i)
                for i, own in enumerate(file.facts.definitions())
                if own.scope == 0
            )
            return [test for cls in declared for test in self.tests_in(cls)]
        if symbol.kind() == Kind.CLASS:
            return [Test(symbol, "other", _names(symbol))] if self._has_tests(symbol) else []
        owner = classes.owner_of(self.resolver, symbol) if self._is_test(symbol) else None
        runs_in = self.search.with_subclasses(owner) if owner else []
        return [Test(symbol, "other", (*_names(cls), symbol.name)) for cls in runs_in]

    def _is_test(self, method: Symbol) -> bool:
        if method.kind() != Kind.METHOD:
            return False
        if not _TESTS.isdisjoint(_annotations(method)):
            return True
        owner = classes.owner_of(self.resolver, method) if method.name.startswith("test") else None
        return owner is not None and classes.derives_from_external(self.resolver, owner, "TestCase")

    def _has_tests(self, cls: Symbol) -> bool:
        ancestors = (
            c for c in classes.hierarchy(self.resolver, cls).ancestors if not c.file.is_stub
        )
        return any(
            self._is_test(member) or "Nested" in _annotations(member)
            for owner in ancestors
            for member in classes.own_members(self.resolver, owner)
        )

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool | None:
        """A container or a runner may call whatever bears its annotation."""
        if not _annotations(member) <= {"Override", "Deprecated", "SuppressWarnings"}:
            return member.kind() == Kind.METHOD or None
        return (
            None if "Override" in _annotations(member) or member.file.language is KOTLIN else False
        )


def _names(cls: Symbol) -> tuple[str, ...]:
    return tuple(local_name(cls).split("."))

"""What is a test to JUnit, TestNG and kotlin.test."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.symbols import Symbol, local_name, symbol_of
from ragnav_lsp.languages.jvm import build_tools
from ragnav_lsp.languages.jvm.build_tools import Module, Selector
from ragnav_lsp.languages.testing import Test, TestConventions
from ragnav_lsp.results import TestCommand

_TESTS = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"})
_FOR_THE_COMPILER = frozenset(
    {"Deprecated", "SuppressWarnings", "SafeVarargs", "Nullable", "NonNull", "NotNull", "Nonnull"}
)


def _annotations(symbol: Symbol) -> set[str]:
    return set(map(expr.callee_name, symbol.first().decorators))


class JUnitTests(TestConventions):
    """The `names` of a test are those of its classes, and then of its method if it is one."""

    def tests_in(self, symbol: Symbol) -> list[Test]:
        """An inherited test runs as a test of each subclass."""
        if symbol.is_module():
            definitions = enumerate(symbol.file.facts.definitions())
            declared = (symbol_of(symbol.file, i) for i, own in definitions if own.scope == 0)
            return [test for cls in declared for test in self.tests_in(cls)]
        if symbol.kind() == Kind.CLASS:
            return self._test(symbol, symbol) if self._has_tests(symbol) else []
        owner = classes.owner_of(self.resolver, symbol) if self._is_test(symbol) else None
        runs_in = self.search.with_subclasses(owner) if owner else []
        return [
            t
            for cls in runs_in
            for t in self._test(symbol if cls == owner else cls, cls, symbol.name)
        ]

    def _test(self, symbol: Symbol, cls: Symbol, *method: str) -> list[Test]:
        if cls.kind() != Kind.CLASS or cls.has_flag(Flag.ABSTRACT | Flag.ANONYMOUS):
            return []
        runner = build_tools.module_of(cls.file.path, self.search).runner
        return [Test(symbol, runner, (*local_name(cls).split("."), *method))]

    def _is_test(self, method: Symbol) -> bool:
        if method.kind() != Kind.METHOD:
            return False
        if not _TESTS.isdisjoint(_annotations(method)):
            return True
        owner = classes.owner_of(self.resolver, method) if method.name.startswith("test") else None
        return owner is not None and classes.derives_from_external(self.resolver, owner, "TestCase")

    def _has_tests(self, cls: Symbol) -> bool:
        return "Test" in _annotations(cls) or any(
            self._is_test(member) or "Nested" in _annotations(member)
            for owner in classes.hierarchy(self.resolver, cls).ancestors
            if not owner.file.is_stub
            for member in classes.own_members(self.resolver, owner)
        )

    def test_id(self, test: Test, path: str) -> str:
        return _selector(test).spelled_for(test.runner)

    def commands(self, tests: Sequence[Test]) -> Iterator[TestCommand]:
        by_module: dict[Module, list[Selector]] = {}
        for test in tests:
            module = build_tools.module_of(test.symbol.file.path, self.search)
            by_module.setdefault(module, []).append(_selector(test))
        for module, selectors in by_module.items():
            yield from build_tools.commands(module, selectors, self.search)

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool | None:
        """A container or a runner may call a method that bears its annotation."""
        annotations = _annotations(member) - _FOR_THE_COMPILER - {"Override"}
        return True if annotations and member.kind() == Kind.METHOD else None


def _selector(test: Test) -> Selector:
    depth = len(local_name(test.symbol).split(".")) - (test.symbol.kind() == Kind.METHOD)
    package, names = test.symbol.file.facts.imports.package, [n.strip("`") for n in test.names]
    return Selector(f"{package}.{'$'.join(names[:depth])}".lstrip("."), *names[depth:])

"""The conventions of xUnit, NUnit and MSTest, and the commands of `dotnet test`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ragnav_lsp import limits
from ragnav_lsp.facts.model import CLASSES, Kind
from ragnav_lsp.inference import classes, evaluate
from ragnav_lsp.inference.symbols import SourceFile, Symbol, local_name, site_of, symbol_of
from ragnav_lsp.inference.values import Instance
from ragnav_lsp.languages.csharp import keys, modifiers, namespaces
from ragnav_lsp.languages.testing import Test, TestConventions, relative
from ragnav_lsp.paths import folder_of
from ragnav_lsp.results import TestCommand

_TEST_ENDINGS = ("Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod")
"""How the names of attributes that make a test end, as a library's `SkippableFact` does too."""
_AROUND_TESTS = {
    *("SetUp", "TearDown", "OneTimeSetUp", "OneTimeTearDown", "TestInitialize", "TestCleanup"),
    *("ClassInitialize", "ClassCleanup", "AssemblyInitialize", "AssemblyCleanup"),
}
_CALLED_BY_THE_COMPILER = {
    *(keys.INDEXER, "Dispose", "DisposeAsync", "Deconstruct", "GetEnumerator", "GetAwaiter"),
    *("GetAsyncEnumerator", "MoveNext", "Current", "ToString", "Equals", "GetHashCode"),
}


class CSharpTests(TestConventions):
    def tests_in(self, symbol: Symbol) -> list[Test]:
        """A test that a class inherits runs once for each class that is not abstract."""
        if symbol.is_module():
            return [_test(symbol)] if self._classes_in(symbol.file) else []
        if symbol.kind() in CLASSES:
            has_tests = self._has_tests(symbol)
            return [_test(cls, local_name(cls)) for cls in self._runnable(symbol) if has_tests]
        owner = classes.owner_of(self.resolver, symbol)
        if owner is None or not self._is_test(symbol):
            return []
        return [
            _test(cls, local_name(cls), symbol.name, own=symbol) for cls in self._runnable(owner)
        ]

    def _is_test(self, member: Symbol) -> bool:
        if member.kind() != Kind.METHOD:
            return False
        site = site_of(member.file, member.first())
        for name, call in modifiers.attributes(member.first()):
            spelled = [name]
            for type in evaluate.as_type(self.resolver, site, call.callee):
                if isinstance(type, Instance):
                    bases = classes.hierarchy(self.resolver, type.cls).library_ancestors()
                    spelled += [keys.parse(base).name for base in bases]
            if any(n.removesuffix(keys.ATTRIBUTE_SUFFIX).endswith(_TEST_ENDINGS) for n in spelled):
                return True
        return False

    def _has_tests(self, cls: Symbol) -> bool:
        ancestors = classes.hierarchy(self.resolver, cls).ancestors
        own = (ancestor for ancestor in ancestors if not ancestor.file.is_stub)
        return any(
            any(map(self._is_test, classes.own_members(self.resolver, each))) for each in own
        )

    def _runnable(self, cls: Symbol) -> list[Symbol]:
        every = self.search.with_subclasses(cls.file.semantics.whole_of(cls))
        return [each for each in every if modifiers.ABSTRACT not in each.first().decorators]

    def _classes_in(self, file: SourceFile) -> list[Symbol]:
        definitions = enumerate(file.facts.definitions())
        declared = (symbol_of(file, index) for index, own in definitions if own.kind == Kind.CLASS)
        return [cls for cls in declared if self._has_tests(cls)]

    def test_id(self, test: Test, path: str) -> str:
        return _full_name(test) if test.names else path

    def commands(self, tests: Sequence[Test]) -> Iterator[TestCommand]:
        """One for each project. A filter too long for a command line gives way to all its tests."""
        by_project: dict[str, dict[str, None]] = {}
        for test in tests:
            classes_in = () if test.names else self._classes_in(test.symbol.file)
            for each in [own for cls in classes_in for own in self.tests_in(cls)] or [test]:
                name = _full_name(each) + "." * (len(each.names) == 1)
                by_project.setdefault(namespaces.project_of(each.symbol.file), {})[name] = None
        for project, names in by_project.items():
            folder = folder_of(project)
            selection = "|".join(f"FullyQualifiedName~{name}" for name in names)
            flags = ["--filter", selection] if len(selection) <= limits.COMMAND_LENGTH // 2 else []
            target = [relative(project, folder)] if project else []
            yield TestCommand("dotnet", folder or ".", ["dotnet", "test", *target, *flags])

    def runs_with_module(self, symbol: Symbol) -> bool:
        return not symbol.is_module() and "ModuleInitializer" in _attributes(symbol)

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool | None:
        is_operator = "operator" in member.name.split() or member.name.startswith("~")
        if is_operator or member.name in _CALLED_BY_THE_COMPILER:
            return True
        if member.kind() == Kind.CONSTRUCTOR:  # a runner or a container may be what calls it
            return True
        if not _AROUND_TESTS.isdisjoint(_attributes(member)):
            return True
        is_hidden = {modifiers.PRIVATE, modifiers.STATIC} & set(member.first().decorators)
        return False if is_hidden else None


def _attributes(symbol: Symbol) -> list[str]:
    return [name for name, _ in modifiers.attributes(symbol.first())]


def _test(cls: Symbol, *names: str, own: Symbol | None = None) -> Test:
    """The test is reported as its method `own`, unless the class only inherits that."""
    return Test(own if own and own.file is cls.file else cls, "dotnet", names)


def _full_name(test: Test) -> str:
    """The name that runners know: nested classes are joined by `+`."""
    symbol, (local, *method) = test.symbol, test.names
    namespace = namespaces.namespace_at(symbol.file, symbol.scope)
    qualified = f"{symbol.file.facts.imports.package}.{local}".lstrip(".")
    nested = qualified.removeprefix(namespace).lstrip(".").replace(".", "+")
    return ".".join(filter(None, (namespace, nested, *method)))

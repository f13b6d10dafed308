"""The conventions of `go test`, and its commands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ragnav_lsp import limits
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.facts.position import Position, column_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.languages.testing import (
    Test,
    TestConventions,
    commands_for,
    nearest_folder,
    relative,
)
from ragnav_lsp.paths import folder_of
from ragnav_lsp.results import TestCommand

_TEST_NAME = re.compile(r"(?:Test|Fuzz|Example|Benchmark)(?![a-z]|Main$).*")
_IGNORED_FOLDER = re.compile(r"(?:^|/)(?:testdata/|[._])")
_CONSTRAINT = re.compile(r"(?m)^//go:build (.*)")
_WANTED_TAG = re.compile(r"!\s*\([^()]*\)|!\s*[\w.]+|([\w.]+)")
_SET_BY_THE_TOOLCHAIN = re.compile(
    r"go1\.\d+|goexperiment\..*|cgo|gc|gccgo|race|msan|asan|unix|ignore"
    r"|aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris"
    r"|wasip1|windows|zos|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm"
)
_OF_STANDARD_INTERFACE = re.compile(
    r"(?:Unm|M)arshal\w+|String|Error|Unwrap|Is|As|Format|Len|Less|Swap|Scan|Value|Set"
    r"|(?:Read|Write)(?:At|From|To|Header)?|Close|Flush|Seek|Accept|ServeHTTP|RoundTrip"
)
"""The methods that the standard library calls on the values that it is given."""


class _Run(NamedTuple):
    """What the packages of one command have in common."""

    module: str
    tags: tuple[str, ...]


class GoTests(TestConventions):
    plain_import = re.compile(r'(?m)^(?:import \($|\)$|(?:import |\t)(?:[a-zA-Z]\w* )?"[^"]+"$)')

    def tests_in(self, symbol: Symbol) -> list[Test]:
        path = symbol.file.path
        if not path.endswith("_test.go") or _IGNORED_FOLDER.search(path):
            return []
        if symbol.is_module():
            return [Test(symbol, "go")] if _test_names(symbol.file) else []
        return [Test(symbol, "go", (symbol.name,))] if _is_test(symbol.name, symbol.kind()) else []

    def test_id(self, test: Test, path: str) -> str:
        return _package(path)

    def commands(self, tests: Sequence[Test]) -> Iterator[TestCommand]:
        runs: dict[_Run, list[Test]] = {}
        for test in tests:
            path = test.symbol.file.path
            module = nearest_folder(folder_of(path), ("go.mod",), self.search) or ""
            runs.setdefault(_Run(module, self._tags(path)), []).append(test)
        for run, own in runs.items():
            packages = [_package(relative(test.symbol.file.path, run.module)) for test in own]
            names = [name for test in own for name in test.names or _test_names(test.symbol.file)]
            flags = [f"-tags={','.join(run.tags)}"] if run.tags else []
            flags += _selecting(list(dict.fromkeys(names)))
            yield from commands_for("go", run.module, ["go", "test"], packages, flags)

    def _tags(self, path: str) -> tuple[str, ...]:
        """The build tags without which the file would be left out."""
        constraint = _CONSTRAINT.search(self.search.text(path).partition("\npackage ")[0])
        tags = filter(None, _WANTED_TAG.findall(constraint[1])) if constraint else ()
        return tuple(sorted({tag for tag in tags if not _SET_BY_THE_TOOLCHAIN.fullmatch(tag)}))

    def makes_instance(self, file: SourceFile, position: Position) -> bool:
        """A variable or field has a zero value. A pointer or a signature makes none."""
        before = self.search.line_at(file.path, position)[: column_of(position)]
        is_signature = before.startswith("func ") and "{" not in before
        return not is_signature and not re.search(r"\*(?:\w+\.)?$", before)

    def may_import(self, importer: SourceFile, file: SourceFile) -> bool:
        """A test file is compiled only into the tests of its own folder."""
        is_beside = folder_of(importer.path) == folder_of(file.path)
        return not file.path.endswith("_test.go") or (
            is_beside and importer.path.endswith("_test.go")
        )

    def may_load(self, test: SourceFile, file: SourceFile) -> bool:
        """A package's tests are linked with what they import, and with nothing else."""
        if file.language is not test.language:
            return True
        return folder_of(file.path) in _linked(self.resolver, test.semantics, folder_of(test.path))

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool:
        """An embedded type never calls the methods of the type around it."""
        return _OF_STANDARD_INTERFACE.fullmatch(member.name) is not None

    def runs_with_module(self, symbol: Symbol) -> bool:
        return symbol.scope == 0 and symbol.name in ("init", "TestMain")


@cached
def _linked(resolver: Resolver, semantics: Semantics, tested: str) -> set[str]:
    """The packages in the program that tests one of them."""
    linked = {tested}
    for package in (pending := [tested]):
        imported = _imported(resolver, semantics, package, package == tested) - linked
        linked |= imported
        pending += imported
    return linked


@cached
def _imported(resolver: Resolver, semantics: Semantics, package: str, with_tests: bool) -> set[str]:
    rules = semantics.rules
    paths = (path for path in rules.files(package) if with_tests or not path.endswith("_test.go"))
    imports = ((path, each) for path in paths for each in resolver.file(path).facts.specifiers())
    return {folder for path, each in imports if (folder := rules.find(path, each)) is not None}


def _selecting(names: list[str]) -> list[str]:
    """The flags that select these tests, or all of them if the names would not fit in a command."""
    tests = "|".join(name for name in names if not name.startswith("Benchmark"))
    benchmarks = "|".join(name for name in names if name.startswith("Benchmark"))
    fits = len(tests) + len(benchmarks) <= limits.COMMAND_LENGTH // 2
    flags = [f"-run=^({tests})$"] if fits else []
    if benchmarks:
        flags += [f"-bench=^({benchmarks})$" if fits else "-bench=.", "-benchtime=1x"]
    return flags


def _package(path: str) -> str:
    return f"./{folder_of(path.removeprefix('./'))}".rstrip("/")


def _test_names(file: SourceFile) -> list[str]:
    return [own.name for own in file.facts.listed() if _is_test(own.name, own.kind)]


def _is_test(name: str, kind: int) -> bool:
    return kind == Kind.FUNCTION and _TEST_NAME.fullmatch(name) is not None

"""The conventions of `cargo test`, and its commands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Def, Kind
from ragnav_lsp.facts.position import END_OF_FILE
from ragnav_lsp.inference.symbols import (
    Symbol,
    enclosing_symbol,
    local_name,
    module_symbol,
    symbol_of,
)
from ragnav_lsp.languages.rust import forms, impls, module_tree
from ragnav_lsp.languages.rust.modules import Crate
from ragnav_lsp.languages.testing import Test, TestConventions, commands_for
from ragnav_lsp.paths import folder_of
from ragnav_lsp.results import TestCommand

_MODULES = (Kind.MODULE, Kind.NAMESPACE)
_STARTS_PROGRAMS = re.compile(r"\bCommand\b|CARGO_BIN_EXE|cargo_bin|\btrycmd\b")


class _Run(NamedTuple):
    """What the tests of one command have in common."""

    crate: Crate
    is_exact: bool


class RustTests(TestConventions):
    def tests_in(self, symbol: Symbol) -> list[Test]:
        """A module of test code is run whole, since macros may declare tests in it."""
        if symbol.kind() not in _MODULES:
            return [_test(symbol)] if _is_test(symbol.first()) else self._tests_that_start(symbol)
        inside = _tests_inside(symbol)
        if symbol.is_test() and (inside or _calls_macros(symbol)):
            return [_test(symbol)]
        return [_test(function) for function in inside]

    def _tests_that_start(self, function: Symbol) -> list[Test]:
        """For a program's `main`, the package's integration tests, if any starts a process."""
        rules = module_tree.rules_of(function.file)
        crate = rules.crate_at(function.file.path)
        if (function.name, function.scope) != ("main", 0) or not crate or crate.kind != "bin":
            return []
        roots = list(
            filter(self.resolver.codebase.language_of, rules.crates_of(crate.folder, "test"))
        )
        folders = tuple(f"{folder_of(root)}/" for root in roots)
        paths = (p for p in self.search.files() if p.startswith(folders) and p.endswith(".rs"))
        if not any(_STARTS_PROGRAMS.search(self.search.text(path)) for path in paths):
            return []
        return [_test(module_symbol(self.resolver.file(root))) for root in roots]

    def test_id(self, test: Test, path: str) -> str:
        return self._filter(test) or path

    def _filter(self, test: Test) -> str:
        """The test's path in its crate, or for a module, how the paths of its tests start."""
        modules = module_tree.path_in_crate(self.resolver, test.symbol.file)
        names = [*modules, *test.names, *([""] if test.symbol.kind() in _MODULES else [])]
        return "::".join(names)

    def commands(self, tests: Sequence[Test]) -> Iterator[TestCommand]:
        runs: dict[_Run, list[str]] = {}
        for test in tests:
            root = module_tree.root_of(self.resolver, test.symbol.file)
            crate = module_tree.rules_of(root).crate_at(root.path)
            if crate and crate.kind != "build":
                is_exact = test.symbol.kind() not in _MODULES and _keeps_its_name(test.symbol)
                runs.setdefault(_Run(crate, is_exact), []).append(self._filter(test))
        for (crate, is_exact), filters in runs.items():
            program = [
                "cargo",
                "test",
                "--lib" if crate.kind == "lib" else f"--{crate.kind}={crate.name}",
            ]
            program += [f"--features={','.join(crate.features)}"] if crate.features else []
            if "" in filters:
                yield TestCommand("cargo", crate.folder or ".", program)
            else:
                program += ["--", "--exact"] if is_exact else ["--"]
                yield from commands_for("cargo", crate.folder, program, filters)

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool:
        """The compiler and other crates call the methods of their own traits, such as `drop`."""
        impl = impls.impl_around(member)
        return bool(impl and not all(map(impls.is_ours, impls.trait_of(self.resolver, impl))))


def _test(symbol: Symbol) -> Test:
    return Test(symbol, "cargo", () if symbol.is_module() else tuple(local_name(symbol).split(".")))


def _is_test(definition: Def) -> bool:
    is_marked = not forms.TEST_ATTRIBUTES.isdisjoint(definition.decorators)
    return definition.kind == Kind.FUNCTION and is_marked


def _keeps_its_name(function: Symbol) -> bool:
    """An attribute such as `rstest` makes a module of the function, with a test for each case."""
    return forms.TEST_ATTRIBUTES.intersection(function.first().decorators) <= {"test", "bench"}


def _positions_in(module: Symbol) -> range:
    return (
        range(END_OF_FILE)
        if module.is_module()
        else range(module.first().start, module.first().end)
    )


def _tests_inside(module: Symbol) -> list[Symbol]:
    file, positions = module.file, _positions_in(module)
    definitions = enumerate(file.facts.definitions())
    return [
        symbol_of(file, i) for i, own in definitions if _is_test(own) and own.position in positions
    ]


def _calls_macros(module: Symbol) -> bool:
    """Whether a macro is called where an item would stand."""
    file, positions = module.file, _positions_in(module)
    return any(
        use.position in positions and enclosing_symbol(file, use.scope).is_module()
        for _, use in file.facts.all_uses()
        if isinstance(use.receiver, expr.Computed) and use.receiver.rule == forms.MACROS
    )

"""Which of Python's functions and classes a runner collects as tests, and under which names.

One id that pytest cannot find aborts the whole run. So where a test may be missing when the file is
imported, its class or file is selected in its place.
"""

from __future__ import annotations

import functools
import re

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Kind, Role
from ragnav_lsp.facts.position import END_OF_FILE
from ragnav_lsp.inference import classes, names, shapes
from ragnav_lsp.inference.meaning import symbols_of
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import (
    Site,
    SourceFile,
    Symbol,
    enclosing_symbol,
    local_name,
    module_symbol,
)
from ragnav_lsp.languages.python.pytest_config import PytestConfig, config_in, config_paths
from ragnav_lsp.languages.testing import Search, Test
from ragnav_lsp.paths import folder_of

_GENERATES_NAMES = {"expand", "data", "idata", "file_data", "parameters", "named_parameters"}
_GENERATES_NAMES |= {"parameterized", "parameterized_class"}
"""Decorators of ddt, parameterized and absl, which replace a test by several with longer names."""
_SKIPS_MODULE = ("importorskip", "skip", "SkipTest")
_PYTEST, _EITHER = ("pytest",), ("pytest", "unittest")


class Collection:
    def __init__(self, resolver: Resolver, search: Search) -> None:
        self._resolver, self._search = resolver, search
        self.config_at = functools.cache(self._config_at)
        self._collects_file = functools.cache(self._is_test_file)
        self._is_suite = functools.cache(self._has_tests)
        self._takers = functools.cache(self._files_importing)
        self._may_be_skipped = functools.cache(self._skips_itself)

    def _config_at(self, folder: str) -> PytestConfig:
        """The nearest configuration at or above the folder."""
        paths = {
            n: path for n, path in config_paths(folder).items() if path in self._search.files()
        }
        config = config_in(folder, {name: self._search.text(path) for name, path in paths.items()})
        return config or (self.config_at(folder_of(folder)) if folder else PytestConfig())

    def tests_in(self, symbol: Symbol) -> list[Test]:
        """A method of a mixin is a test in each class that takes it."""
        if symbol.is_module():
            return self._whole(symbol.file)
        if symbol.kind() == Kind.CLASS:
            return self._placed(symbol, symbol, ()) if self._is_suite(symbol) else []
        config = self.config_at(folder_of(symbol.file.path))
        is_named = config.collects_function(symbol.name) or symbol.name.startswith("test")
        if symbol.kind() not in FUNCTIONS or not is_named or _is_fixture(symbol):
            return []
        if (owner := classes.owner_of(self._resolver, symbol)) is None:
            is_test = symbol.scope == 0 and config.collects_function(symbol.name)
            return self._placed(symbol, symbol, ()) if is_test and self._is_on(symbol) else []
        method = () if _may_be_missing(symbol) else (symbol.name,)
        return [
            test
            for cls in self._search.with_subclasses(owner)
            if self._is_suite(cls) and self._is_test_method(cls, symbol.name)
            for test in self._placed(cls, symbol if cls == owner else cls, method)
        ]

    def _whole(self, file: SourceFile) -> list[Test]:
        if not self._collects_file(file):
            return []
        top = (Symbol(file, 0, own.name) for own in file.facts.listed() if not own.container)
        has_tests = any(self.tests_in(own) for own in top if own.indexes())
        if has_tests or file.facts.imports.star_imports:
            return [Test(module_symbol(file), "pytest", (), _EITHER)]
        return []

    def _placed(self, top: Symbol, shown: Symbol, inner: tuple[str, ...]) -> list[Test]:
        """The tests that a function or class is, in its own file and in those that import it."""
        runners = _EITHER if top.kind() == Kind.CLASS and self._is_unittest(top) else _PYTEST
        takers = [file for file in self._takers(top.file) if self._imports(file, top)]
        tests = []
        for file in filter(self._collects_file, [top.file, *takers]):
            symbol = shown if file is top.file else module_symbol(file)
            is_sure = not _may_be_missing(top) and not self._may_be_skipped(file)
            is_sure = is_sure and not self._is_deleted(file, top.name)
            path = (*local_name(top).split("."), *inner) if is_sure else ()
            tests.append(Test(symbol, "pytest", path, runners))
        return tests

    def _files_importing(self, file: SourceFile) -> list[SourceFile]:
        """Those that import the file, or that get its names through a chain of star imports."""
        importers = dict.fromkeys(self._search.importers(file))
        for importer in (pending := list(importers)):
            for other in (
                self._search.importers(importer) if importer.facts.imports.star_exports else ()
            ):
                if other not in importers:
                    importers[other] = None
                    pending.append(other)
        return [importer for importer in importers if importer is not file]

    def _imports(self, file: SourceFile, symbol: Symbol) -> bool:
        if not file.facts.imports.star_imports and not file.facts.bindings(symbol.name):
            return False
        named = names.lookup(Site(file, 0, END_OF_FILE), symbol.name)
        return symbol in symbols_of(self._resolver, named)

    def _is_test_file(self, file: SourceFile) -> bool:
        is_named = self.config_at(folder_of(file.path)).collects_file(file.path)
        return is_named and not self._is_false(Symbol(file, 0, "__test__"))

    def _has_tests(self, cls: Symbol) -> bool:
        """Whether a runner would collect the class, and find a test in it."""
        if cls.is_local() or not self.is_case(cls) or self._is_abstract(cls):
            return False
        switch = shapes.member_of(self._resolver, cls, "__test__")
        if switch and self._is_false(switch):
            return False
        if not self._is_unittest(cls) and shapes.member_of(self._resolver, cls, "__init__"):
            return False
        return any(self._is_test_method(cls, member.name) for member in self._members(cls))

    def is_case(self, cls: Symbol) -> bool:
        config = self.config_at(folder_of(cls.file.path))
        return config.collects_class(cls.name) or self._is_unittest(cls)

    def _is_unittest(self, cls: Symbol) -> bool:
        hierarchy = classes.hierarchy(self._resolver, cls)
        return any("Test" in base for base in hierarchy.library_ancestors())

    def _is_test_method(self, cls: Symbol, name: str) -> bool:
        config = self.config_at(folder_of(cls.file.path))
        is_named = (
            name.startswith("test") if self._is_unittest(cls) else config.collects_function(name)
        )
        member = shapes.member_of(self._resolver, cls, name) if is_named else None
        return member is not None and not self._has_value(member, "None")

    def _members(self, cls: Symbol) -> list[Symbol]:
        ancestors = classes.hierarchy(self._resolver, cls).ancestors
        ours = (ancestor for ancestor in ancestors if not ancestor.file.is_stub)
        return [member for each in ours for member in classes.own_members(self._resolver, each)]

    def _is_abstract(self, cls: Symbol) -> bool:
        if not any(
            base.module == "abc" for base in classes.hierarchy(self._resolver, cls).externals
        ):
            return False
        abstract = (m for m in self._members(cls) if "abstractmethod" in _decorators(m))
        return any(shapes.member_of(self._resolver, cls, m.name) == m for m in abstract)

    def _is_on(self, function: Symbol) -> bool:
        if not function.file.facts.uses("__test__"):
            return True
        switch = rf"(?m)^{re.escape(function.name)}\.__test__\s*=\s*False\b"
        return not re.search(switch, self._search.text(function.file.path))

    def _is_false(self, variable: Symbol) -> bool:
        return bool(variable.indexes()) and self._has_value(variable, "False")

    def _has_value(self, variable: Symbol, constant: str) -> bool:
        if variable.kind() in FUNCTIONS or variable.file.is_stub:
            return False
        line = self._search.line_at(variable.file.path, variable.definitions()[-1].position)
        return re.search(rf"=\s*{constant}\b", line) is not None

    def _skips_itself(self, file: SourceFile) -> bool:
        uses = (use for name in _SKIPS_MODULE for use in file.facts.uses(name))
        return any(
            use.role == Role.CALL
            and enclosing_symbol(file, use.scope).is_module()
            and not self._search.line_at(file.path, use.position).lstrip().startswith("@")
            for use in uses
        )

    def _is_deleted(self, file: SourceFile, name: str) -> bool:
        lines = (self._search.line_at(file.path, use.position) for use in file.facts.uses(name))
        return any(line.startswith("del ") for line in lines)


def _decorators(symbol: Symbol) -> set[str]:
    return {expr.callee_name(each) for own in symbol.definitions() for each in own.decorators}


def _is_fixture(function: Symbol) -> bool:
    return any(name.endswith("fixture") for name in _decorators(function))


def _may_be_missing(test: Symbol) -> bool:
    """Whether it is defined in a branch, or is replaced by tests of other names."""
    is_conditional = all(definition.until for definition in test.definitions())
    return is_conditional or not _GENERATES_NAMES.isdisjoint(_decorators(test))

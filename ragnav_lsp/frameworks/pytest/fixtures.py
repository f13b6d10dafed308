"""Finds the fixture that a name means, in the order of class, module, conftest and plugins."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import ScopeKind
from ragnav_lsp.facts.position import END_OF_FILE
from ragnav_lsp.frameworks.pytest import FIXTURE, PLUGIN
from ragnav_lsp.inference import classes, modules, names
from ragnav_lsp.inference.meaning import symbols_of
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, enclosing_symbol, symbol_of
from ragnav_lsp.inference.values import Module
from ragnav_lsp.paths import folders_above, is_test, join


class Fixture(NamedTuple):
    function: Symbol
    name: str
    is_autouse: bool


def fixture_of(resolver: Resolver, symbol: Symbol) -> Fixture | None:
    return _declared_in(resolver, symbol.file).get(symbol)


@cached
def _declared_in(resolver: Resolver, file: SourceFile) -> dict[Symbol, Fixture]:
    fixtures = {}
    for link in file.facts.links(FIXTURE):
        if isinstance(defined := link.attribute("function"), expr.Defined):
            function = symbol_of(file, defined.index)
            fixtures[function] = Fixture(function, link.text, bool(link.attribute("autouse")))
    return fixtures


@cached
def all_named(resolver: Resolver, name: str) -> list[Symbol]:
    files = dict.fromkeys(file for file, _ in resolver.links(FIXTURE, [name], ["python"]))
    declared = (fixture for file in files for fixture in _declared_in(resolver, file).values())
    return [fixture.function for fixture in declared if fixture.name == name]


def requested(resolver: Resolver, file: SourceFile, scope: int, name: str) -> Symbol | None:
    """A fixture that requests its own name gets the one that it overrides."""
    requester = enclosing_symbol(file, scope)
    if not is_test(file.path) and not fixture_of(resolver, requester):
        return None
    candidates = visible(resolver, file, class_around(file, scope), name)
    return next((fixture for fixture in candidates if fixture != requester), None)


def class_around(file: SourceFile, scope: int) -> Symbol | None:
    while scope > 0:
        around = file.facts.scope(scope)
        if around.kind == ScopeKind.MEMBERS and around.owner >= 0:
            return symbol_of(file, around.owner)
        scope = around.parent
    return None


@memoized(on_cycle=(), on_limit=())
def visible(
    resolver: Resolver, file: SourceFile, cls: Symbol | None, name: str
) -> tuple[Symbol, ...]:
    """The fixtures of that name for a test in the file and class, the nearest first."""
    if cls is None:
        homes = dict.fromkeys([file, *_conftests(resolver, file), *_plugins(resolver)])
        named = [own for home in homes for own in _in_module(resolver, home, name, [name])]
        # One with `name=` is imported by another name, which takes a search of every file to find.
        spellings = [] if named else [function.name for function in all_named(resolver, name)]
        renamed = [own for home in homes for own in _in_module(resolver, home, name, spellings)]
        return tuple(named or renamed)
    inherited = (
        fixture.function
        for ancestor in classes.hierarchy(resolver, cls).ancestors
        for fixture in _declared_in(resolver, ancestor.file).values()
        if fixture.name == name and classes.owner_of(resolver, fixture.function) == ancestor
    )
    return (*inherited, *visible(resolver, file, class_around(file, cls.scope), name))


def _conftests(resolver: Resolver, file: SourceFile) -> Iterator[SourceFile]:
    for folder in folders_above(file.path):
        if resolver.codebase.language_of(path := join(folder, "conftest.py")):
            yield resolver.file(path)


@cached
def _plugins(resolver: Resolver) -> list[SourceFile]:
    """Wherever a plugin is named, it serves every test."""
    named = resolver.links(PLUGIN, ["pytest_plugins"], ["python"])
    return [plugin for file, link in named for plugin in plugin_files(resolver, file, link.text)]


def plugin_files(resolver: Resolver, file: SourceFile, specifier: str) -> list[SourceFile]:
    module = file.semantics.find_module(file, specifier)
    return modules.files_of(resolver, module) if isinstance(module, Module) else []


def _in_module(
    resolver: Resolver, file: SourceFile, name: str, spellings: list[str]
) -> list[Symbol]:
    """Those that the module defines, or imports under one of the spellings."""
    declared = _declared_in(resolver, file).values()
    if own := [each.function for each in declared if each.name == name and not each.function.scope]:
        return own
    for spelling in spellings:
        for symbol in symbols_of(resolver, names.lookup(Site(file, 0, END_OF_FILE), spelling)):
            fixture = fixture_of(resolver, symbol)
            if fixture and name == (spelling if fixture.name == symbol.name else fixture.name):
                return [symbol]
    return []

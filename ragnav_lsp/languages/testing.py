"""What impact needs to know about a language's tests, and about code that runs without a call."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from ragnav_lsp import limits
from ragnav_lsp.facts.position import Position, column_of
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol, module_symbol
from ragnav_lsp.paths import folders_above, is_test, join
from ragnav_lsp.results import Runner, TestCommand

_LITERAL = re.compile(r"\w+ ?\{")


class Test(NamedTuple):
    """`names` lead from the file to the test. With none, it is the whole file."""

    symbol: Symbol
    runner: Runner
    names: tuple[str, ...] = ()
    runners: tuple[str, ...] = ()
    """The programs that can run it, where `runner` stands for several."""


class Search(Protocol):
    """What conventions need from the layers above them."""

    def with_subclasses(self, cls: Symbol) -> list[Symbol]: ...
    def importers(self, file: SourceFile) -> list[SourceFile]: ...
    def files(self) -> Collection[str]: ...
    def text(self, path: str) -> str: ...
    def line_at(self, path: str, position: Position) -> str: ...


class TestConventions:
    """As they stand, a file is one test if its path says so, and nothing runs implicitly."""

    plain_import: re.Pattern[str] | None = None
    """An import that is there for the names that it binds, and not for its effects."""

    def __init__(self, resolver: Resolver, search: Search) -> None:
        self.resolver, self.search = resolver, search

    def tests_in(self, symbol: Symbol) -> list[Test]:
        """The tests that the symbol is. A module is one if a runner finds a test in it."""
        return [Test(module_symbol(symbol.file), "other")] if is_test(symbol.file.path) else []

    def test_id(self, test: Test, path: str) -> str:
        """The argument that selects the test, given its file's path as an argument."""
        return path

    def commands(self, tests: Sequence[Test]) -> Iterable[TestCommand]:
        """The commands that run these tests, none of which holds another. See `commands_for`."""
        return ()

    def runs_with_module(self, symbol: Symbol) -> bool:
        """Whether it runs when its module is imported, or around each of the module's tests."""
        return False

    def computed_uses(self, member: Symbol) -> Iterable[tuple[SourceFile, Position]]:
        """The places where reflection may be given the member's name as a string."""
        return ()

    def makes_instance(self, file: SourceFile, position: Position) -> bool:
        """Whether naming a type there may make a value of it, as a literal does."""
        line = self.search.line_at(file.path, position)
        return _LITERAL.match(line, column_of(position)) is not None

    def may_import(self, importer: SourceFile, file: SourceFile) -> bool:
        """Whether the file is part of its module for this importer of the module."""
        return True

    def may_load(self, test: SourceFile, file: SourceFile) -> bool:
        """Whether the program that runs the tests of one file may hold the other file's code."""
        return True

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool | None:
        """Whether the language or a runner calls the member. None leaves it to the base classes."""
        return None


def commands_for(
    runner: str,
    cwd: str,
    program: Sequence[str],
    arguments: Iterable[str],
    flags: Sequence[str] = (),
) -> Iterator[TestCommand]:
    """`program`, the distinct `arguments` and `flags`, in as many commands as the system needs."""
    room = limits.COMMAND_LENGTH - len(" ".join((*program, *flags)))
    batches: list[list[str]] = []
    used = room
    for argument in dict.fromkeys(arguments):
        length = len(argument) + len(' ""')
        if used + length > room:
            batches.append([])
            used = 0
        batches[-1].append(argument)
        used += length
    return (TestCommand(runner, cwd or ".", [*program, *batch, *flags]) for batch in batches)


def nearest_folder(folder: str, names: Sequence[str], search: Search) -> str | None:
    """The folder, or the nearest above it, that has a file with one of the names."""
    around = (folder, *folders_above(folder))
    return next((f for f in around if any(join(f, name) in search.files() for name in names)), None)


def relative(path: str, folder: str) -> str:
    """The path from a folder above it, spelled so that no program takes it for an option."""
    inside = path[len(folder) + 1 :] if folder else path
    return f"./{inside}" if inside.startswith(("-", "@")) else inside

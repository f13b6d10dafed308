"""What impact needs to know about a language's tests, and about code that runs without a call."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol, module_symbol
from ragnav_lsp.paths import is_test
from ragnav_lsp.results import Runner


class Test(NamedTuple):
    """`names` lead from the file to the test. With none, it is the whole file."""

    symbol: Symbol
    runner: Runner
    names: tuple[str, ...] = ()


class Search(Protocol):
    """What conventions need from the layers above them."""

    def with_subclasses(self, cls: Symbol) -> list[Symbol]: ...


class TestConventions:
    """As they stand, a file is one test if its path says so, and nothing runs implicitly."""

    def __init__(self, resolver: Resolver, search: Search) -> None:
        self.resolver, self.search = resolver, search

    def tests_in(self, symbol: Symbol) -> list[Test]:
        """The tests that the symbol is. A module is one if a runner finds a test in it."""
        return [Test(module_symbol(symbol.file), "other")] if is_test(symbol.file.path) else []

    def test_id(self, test: Test, path: str) -> str:
        """The argument that selects the test, given its file's path as an argument."""
        return path

    def runs_with_module(self, symbol: Symbol) -> bool:
        """Whether it runs when its module is imported, or around each of the module's tests."""
        return False

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool | None:
        """Whether the language or a runner calls the member. None leaves it to the base classes."""
        return None

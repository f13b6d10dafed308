"""The table of endpoints as people read it: a handler, its methods and its path."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ragnav_lsp.frameworks.endpoints import patterns, record
from ragnav_lsp.frameworks.endpoints.handlers import may_be_handler, member_of
from ragnav_lsp.frameworks.endpoints.table import Endpoint, endpoints
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol


class HandledEndpoint(NamedTuple):
    """With no `methods` the handler gets every request for the path."""

    handler: Symbol
    methods: tuple[str, ...]
    pattern: patterns.Pattern

    @property
    def path(self) -> str:
        return patterns.shown(self.pattern)

    def fits(self, word: str, handler_name: str) -> bool:
        """Whether the word is one of its methods, a URL that it matches, or part of its text."""
        if word in record.METHODS:
            return word in (self.methods or record.METHODS)
        if word.startswith("/") and patterns.compiled(self.pattern).fullmatch(word):
            return True
        return word.lower() in " ".join([*self.methods, self.path, handler_name]).lower()


def all_endpoints(resolver: Resolver) -> list[HandledEndpoint]:
    return _sorted(row for endpoint in endpoints(resolver) for row in _rows(resolver, endpoint))


def endpoints_outside_tests(resolver: Resolver) -> list[HandledEndpoint]:
    """Without those that only a test declares or mounts, whatever handles them."""
    return _sorted(
        row
        for endpoint in endpoints(resolver)
        if not endpoint.route.file.is_test_at(endpoint.route.link.position)
        if not endpoint.root.file.is_test_at(0)
        for row in _rows(resolver, endpoint)
    )


def endpoints_handled_by(resolver: Resolver, symbol: Symbol) -> list[HandledEndpoint]:
    if not may_be_handler(resolver, symbol):
        return []
    return _sorted(
        row
        for endpoint in endpoints_by_symbol(resolver).get(symbol, ())
        for row in _rows(resolver, endpoint)
        if symbol == row.handler or symbol in endpoint.route.classes
    )


@cached
def endpoints_by_symbol(resolver: Resolver) -> dict[Symbol, list[Endpoint]]:
    """For each handler, and each member of one that a request may run."""
    table: dict[Symbol, list[Endpoint]] = {}
    for endpoint in endpoints(resolver):
        route = endpoint.route
        own = (member_of(resolver, cls, name) for cls in route.classes for _, name in route.members)
        for symbol in {*route.handlers, *(member for members in own for member in members)}:
            table.setdefault(symbol, []).append(endpoint)
    return table


def _sorted(rows: Iterable[HandledEndpoint]) -> list[HandledEndpoint]:
    distinct = {(row.path, row.methods, row.handler.sort_key()): row for row in rows}
    return [distinct[key] for key in sorted(distinct)]


def _rows(resolver: Resolver, endpoint: Endpoint) -> Iterator[HandledEndpoint]:
    """A class stands for the methods for which it has no member of its own."""
    route = endpoint.route
    for handler in route.handlers:
        by_member: dict[Symbol, tuple[str, ...]] = {}
        for method, name in route.members if handler in route.classes else ():
            if method in (route.methods or record.METHODS):
                for member in member_of(resolver, handler, name):
                    by_member[member] = (*by_member.get(member, ()), method)
        for member, methods in by_member.items():
            yield HandledEndpoint(member, methods, endpoint.path)
        taken = {method for methods in by_member.values() for method in methods}
        inherited = tuple(method for method in route.methods if method not in taken)
        if inherited or not by_member:
            yield HandledEndpoint(handler, inherited, endpoint.path)

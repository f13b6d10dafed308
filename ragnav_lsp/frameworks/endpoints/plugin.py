"""Offers requests to search as links, and lists the endpoints that a symbol handles."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.endpoints import patterns, record
from ragnav_lsp.frameworks.endpoints.handlers import may_be_handler, member_of
from ragnav_lsp.frameworks.endpoints.matching import handlers_reached
from ragnav_lsp.frameworks.endpoints.origins import attribute_of, frames
from ragnav_lsp.frameworks.endpoints.requests import all_requests, requests_from
from ragnav_lsp.frameworks.endpoints.table import Route, endpoints
from ragnav_lsp.inference.meaning import NOTHING, Meaning
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol


class HandledEndpoint(NamedTuple):
    """With no `methods` the handler gets every request for the path."""

    handler: Symbol
    methods: tuple[str, ...]
    path: str


class EndpointsPlugin(Plugin):
    def link_targets(self, file: SourceFile, link: Link) -> Meaning:
        if link.kind == record.CALL:
            called = frames(self.resolver, attribute_of(file, link, "call"))
            senders = list(dict.fromkeys(frame.overload.function.file for frame in called))
        else:
            senders = [file] if link.kind in (record.REQUEST, record.NAME) else []
        reached: dict[Symbol, bool] = {}
        for sender in senders:
            for request in requests_from(self.resolver, sender):
                if request.file is file and request.link == link:
                    handlers = handlers_reached(self.resolver, file, request.target)
                    for symbol, is_sure in handlers.items():
                        reached[symbol] = reached.get(symbol, False) or is_sure
        if not reached:
            return NOTHING
        possible = tuple(symbol for symbol in reached if not reached[symbol])
        return Meaning(tuple(s for s in reached if reached[s]), name_matches=possible)

    def links_to(self, symbol: Symbol) -> Iterable[LinkUse]:
        if may_be_handler(self.resolver, symbol) and symbol in _routes_by_symbol(self.resolver):
            return _links_by_handler(self.resolver).get(symbol, ())
        return ()


@cached
def all_endpoints(resolver: Resolver) -> list[HandledEndpoint]:
    """Sorted by path. A class stands for the methods that it has no member of its own for."""
    listed = {
        HandledEndpoint(handler, methods, patterns.shown(endpoint.path))
        for endpoint in endpoints(resolver)
        for handler, methods in _handlers_with_methods(resolver, endpoint.route)
    }
    return sorted(listed, key=lambda each: (each.path, each.methods, each.handler.sort_key()))


def endpoints_handled_by(resolver: Resolver, symbol: Symbol) -> list[HandledEndpoint]:
    """It is quick to ask about any symbol. A class handles the endpoints of its members too."""
    if not may_be_handler(resolver, symbol):
        return []
    routes = _routes_by_symbol(resolver).get(symbol, ())
    handlers = {
        handler
        for route in routes
        for handler, _ in _handlers_with_methods(resolver, route)
        if symbol == handler or symbol in route.handlers
    }
    paths = {
        patterns.shown(e.path) for e in endpoints(resolver) if any(e.route is r for r in routes)
    }
    return [e for e in all_endpoints(resolver) if e.handler in handlers and e.path in paths]


def _handlers_with_methods(
    resolver: Resolver, route: Route
) -> Iterator[tuple[Symbol, tuple[str, ...]]]:
    for handler in route.handlers:
        by_member: dict[Symbol, tuple[str, ...]] = {}
        for method, name in route.members if handler in route.classes else ():
            if method in (route.methods or record.METHODS):
                for member in member_of(resolver, handler, name):
                    by_member[member] = (*by_member.get(member, ()), method)
        yield from by_member.items()
        taken = {method for methods in by_member.values() for method in methods}
        inherited = tuple(method for method in route.methods if method not in taken)
        if inherited or not by_member:
            yield handler, inherited


@cached
def _routes_by_symbol(resolver: Resolver) -> dict[Symbol, list[Route]]:
    table: dict[Symbol, list[Route]] = {}
    for endpoint in endpoints(resolver):
        route = endpoint.route
        own = (member_of(resolver, cls, name) for cls in route.classes for _, name in route.members)
        for symbol in {*route.handlers, *(member for members in own for member in members)}:
            table.setdefault(symbol, []).append(route)
    return table


@cached
def _links_by_handler(resolver: Resolver) -> dict[Symbol, list[LinkUse]]:
    table: dict[Symbol, list[LinkUse]] = {}
    for file, link, target in all_requests(resolver):
        for symbol, is_certain in handlers_reached(resolver, file, target).items():
            table.setdefault(symbol, []).append(LinkUse(file, link, is_certain))
    return table

"""Composes the table of endpoints from the routers, mounts and routes that readers recorded."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Flag, Link
from ragnav_lsp.frameworks.endpoints import PROVIDERS, patterns, record
from ragnav_lsp.frameworks.endpoints.handlers import handlers_of, open_parameters
from ragnav_lsp.frameworks.endpoints.holes import Hole, Text, as_string
from ragnav_lsp.frameworks.endpoints.origins import (
    MAX_HELPERS,
    CallChain,
    Frame,
    Origin,
    attribute_of,
    elements,
    frame_of,
    open_parameter,
    origins,
    recorded_calls,
    returned,
)
from ragnav_lsp.frameworks.endpoints.patterns import UNKNOWN, Pattern
from ragnav_lsp.frameworks.endpoints.record import Syntax, text_of
from ragnav_lsp.frameworks.endpoints.texts import strings, texts
from ragnav_lsp.inference import names
from ragnav_lsp.inference.language import load
from ragnav_lsp.inference.meaning import symbols_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import PlacedLink, Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol, enclosing_symbol

_MAX_MOUNTINGS = 1_000
"""A router that is mounted in more ways keeps so many, and one with an unknown prefix."""


class Router(NamedTuple):
    """A router is known by its symbol, or by the position at which it is made."""

    file: SourceFile
    identity: Symbol | int


class Route(NamedTuple):
    """A route within its router. `record.route` explains the fields. `expand_route` gets one."""

    file: SourceFile
    link: Link
    path: Pattern
    handlers: tuple[Symbol, ...]
    methods: tuple[str, ...]
    names: tuple[Text, ...]
    members: tuple[tuple[str, str], ...]
    root: Router | None = None
    """For a route with no router, the application in which it competes with other files'."""

    @property
    def syntax(self) -> Syntax:
        return _syntax(self.link)

    @property
    def classes(self) -> list[Symbol]:
        return [handler for handler in self.handlers if handler.kind() in CLASSES]


class Mounting(NamedTuple):
    """One way from a router that nothing mounts, the `root`, down to another."""

    root: Router
    prefix: Pattern
    namespaces: tuple[str, ...]
    order: tuple[int, ...] = ()


class Endpoint(NamedTuple):
    """A route with its whole path. `order` sorts those of one root, the winner first."""

    route: Route
    root: Router
    path: Pattern
    names: tuple[Text, ...]
    order: tuple[int, ...]
    test: Symbol | None
    """The test that declares the route for its own requests, if one does."""


@cached
def endpoints(resolver: Resolver) -> list[Endpoint]:
    routers, table = _Routers(resolver), []
    for file, link in _links(resolver, record.ROUTE):
        test = _declaring_test(resolver, file, link)
        for calls in _declaring_calls(resolver, file, link):
            frame, places = frame_of(calls), tuple(call.position for call, _ in reversed(calls))
            routes = list(_routes(resolver, file, link, frame))
            mountings = routers.mountings_of(file, link, frame)
            # A helper that returns its routes is mounted once for each of its calls.
            own = [each for each in mountings if places and each.order[-1:] == places[-1:]]
            for mounting, (number, route) in itertools.product(own or mountings, enumerate(routes)):
                path = patterns.join(mounting.prefix, route.path, route.syntax)
                order = (*mounting.order, *places, link.position, number)
                if link.attribute("by_specificity"):
                    order = (*patterns.specificity(path), -1, *order)
                full_names = [(ns, *name) for ns in mounting.namespaces for name in route.names]
                root = route.root or mounting.root
                table.append(Endpoint(route, root, path, tuple(full_names), order, test))
    return sorted(table, key=lambda endpoint: endpoint.order)


def _declaring_calls(
    resolver: Resolver, file: SourceFile, route: Link, calls: CallChain = ()
) -> list[CallChain]:
    """Where the handler is a helper's parameter, each call of the helper declares a route."""
    handler = attribute_of(file, route, "handler", frame_of(calls))
    open_handlers = open_parameters(resolver, handler) if len(calls) < MAX_HELPERS else []
    callers = [call for each in open_handlers[:1] for call in recorded_calls(resolver, *each)]
    # Two readers may have recorded one call.
    distinct = {
        (frame.call.site.file, frame.call.site.scope, frame.call.value): (link, frame)
        for link, frame in reversed(callers)
    }
    chains = (_declaring_calls(resolver, file, route, (*calls, call)) for call in distinct.values())
    return [chain for group in chains for chain in group] or [calls]


def _declaring_test(resolver: Resolver, file: SourceFile, route: Link) -> Symbol | None:
    """A fixture declares routes for others. A test also sends requests or makes URLs."""
    if not route.scope or not file.is_test_at(route.position):
        return None
    function = enclosing_symbol(file, route.scope)
    return function if function in _senders(resolver, file) else None


@cached
def _senders(resolver: Resolver, file: SourceFile) -> set[Symbol]:
    links = [*file.facts.links(record.REQUEST), *file.facts.links(record.NAME)]
    senders = (enclosing_symbol(file, link.scope) for link in links)
    return {sender for sender in senders if sender.kind() in FUNCTIONS}


def _links(resolver: Resolver, kind: str) -> list[PlacedLink]:
    return resolver.links(kind, [record.ANY_WORD], PROVIDERS)


def _syntax(link: Link) -> Syntax:
    return Syntax(text_of(link, "syntax"))


def _paths(
    resolver: Resolver, file: SourceFile, link: Link, attribute: str, frame: Frame | None = None
) -> list[Pattern]:
    """If some alternatives can be read in full, as a setting's default can, only those."""
    every = texts(resolver, attribute_of(file, link, attribute, frame)) or [()]
    known = [text for text in every if as_string(text) is not None]
    parsed = [patterns.parse(text, _syntax(link)) for text in known or every]
    return list(dict.fromkeys(parsed))


def _routes(
    resolver: Resolver, file: SourceFile, link: Link, frame: Frame | None
) -> Iterator[Route]:
    given_handlers = handlers_of(resolver, attribute_of(file, link, "handler", frame))
    handlers = tuple(
        each for each in given_handlers if not (frame and each.has_flag(Flag.ANONYMOUS))
    )
    given = elements(resolver, attribute_of(file, link, "methods", frame))
    spelled = [as_string(text) for method in given for text in texts(resolver, method)]
    methods = () if None in spelled else tuple(each.upper() for each in spelled if each)
    route_names = texts(resolver, attribute_of(file, link, "name", frame))
    readable = tuple(name for name in route_names if not all(type(p) is Hole for p in name))
    pairs = link.attribute("members")
    items = pairs.items if isinstance(pairs, expr.Tuple) else ()
    split = [item.text.partition(" ") for item in items if isinstance(item, expr.Literal)]
    members = tuple((method, member) for method, _, member in split)
    for path in _paths(resolver, file, link, "path", frame):
        route = Route(file, link, path, handlers, methods, readable, members)
        if framework := text_of(link, "expanded_by"):
            yield from load(resolver.codebase.framework(framework).expand_route)(resolver, route)
        else:
            yield route


class _Mount(NamedTuple):
    """A router's place under `parent`. A group or a parameter has no link."""

    parent: Router
    position: int
    placed: PlacedLink | None = None


class _Routers:
    """The graph of routers, and the ways to each from a root."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._made_by: defaultdict[tuple[SourceFile, expr.Expr], list[int]] = defaultdict(list)
        self._declared: dict[Router, PlacedLink] = {}
        self._mounts: defaultdict[Router, list[_Mount]] = defaultdict(list)
        self._mountings: dict[Router, list[Mounting]] = {}
        self._parameters: set[Router] = set()
        declarations = _links(resolver, record.ROUTER)
        for file, link in declarations:
            self._made_by[file, link.attribute("router")].append(link.position)
        for placed in declarations:
            self._declare(placed)
        for placed in _links(resolver, record.MOUNT):
            file, link = placed
            parents = self._routers(attribute_of(file, link, "parent"))
            for child in self._routers(attribute_of(file, link, "child")):
                self._mounts[child] += (_Mount(each, link.position, placed) for each in parents)

    def _declare(self, placed: PlacedLink) -> None:
        file, link = placed
        is_made = not isinstance(link.attribute("router"), expr.Computed)
        own = [Router(file, link.position)]
        for router in own if is_made else self._routers(attribute_of(file, link, "router")):
            self._declared[router] = placed
            if link.attribute("parent"):
                parents = self._routers(attribute_of(file, link, "parent"))
                self._mounts[router] += (_Mount(parent, link.position) for parent in parents)

    def mountings_of(self, file: SourceFile, route: Link, frame: Frame | None) -> list[Mounting]:
        if route.attribute("router") is None:
            return [Mounting(Router(file, -1), ("/",), ("",))]
        routers = self._routers(attribute_of(file, route, "router", frame))
        return [mounting for router in routers for mounting in self._ways_to(router)]

    def _routers(self, start: Origin) -> list[Router]:
        ends = origins(self._resolver, start)
        return list(dict.fromkeys([router for end in ends for router in self._routers_at(end)]))

    def _routers_at(self, origin: Origin) -> list[Router]:
        site, value = origin.site, origin.value
        match value:
            case expr.Computed(record.VARIABLE, (name,)):
                named = symbols_of(self._resolver, names.resolve(self._resolver, site, name))
                return [Router(symbol.file, symbol) for symbol in named]
            case expr.Computed(record.INLINE, (expr.Literal(position),)):
                return [Router(site.file, int(position))]
        if positions := self._made_by.get((site.file, value)):
            later = [position for position in positions if position >= site.position]
            return [Router(site.file, min(later) if later else max(positions))]
        if ends := returned(self._resolver, origin):
            return [router for end in ends for router in self._routers_at(end)]
        router = Router(site.file, site.position)
        parameter = open_parameter(origin)
        if parameter is not None and router not in self._parameters:
            self._parameters.add(router)
            name = site.file.facts.definition(parameter).name
            for link, frame in recorded_calls(self._resolver, site.file, parameter):
                passed = self._routers(Origin(site, name, frame))
                self._mounts[router] += (_Mount(parent, link.position) for parent in passed)
        return [router]

    def _ways_to(self, router: Router) -> list[Mounting]:
        if router not in self._mountings:
            self._mountings[router] = []  # a router that is mounted under itself
            ways = [way for mount in self._mounts[router] for way in self._under(mount, router)]
            known = {(way.root, way.namespaces) for way in ways if UNKNOWN not in way.prefix}
            ways = [  # a prefix that a setting may add says less than the path without it
                way
                for way in dict.fromkeys(ways)
                if UNKNOWN not in way.prefix or (way.root, way.namespaces) not in known
            ]
            if not ways or len(ways) > _MAX_MOUNTINGS:
                declared = self._declared.get(router)
                is_root = not ways and declared and declared.link.attribute("is_application")
                start = Mounting(router, ("/",) if is_root else (UNKNOWN,), ("",))
                ways = [*ways[:_MAX_MOUNTINGS], *self._extended(start, [declared], [declared])]
            self._mountings[router] = ways
        return self._mountings[router]

    def _under(self, mount: _Mount, router: Router) -> Iterator[Mounting]:
        both = [mount.placed, self._declared.get(router)]
        is_replaced = mount.placed and mount.placed.link.attribute("replaces_prefix")
        for above in self._ways_to(mount.parent):
            start = above._replace(order=(*above.order, mount.position))
            yield from self._extended(start, both[:1] if is_replaced else both, both)

    def _extended(
        self, start: Mounting, prefixed: list[PlacedLink | None], named: list[PlacedLink | None]
    ) -> list[Mounting]:
        """`start` with the prefixes of some links in turn, and the namespace of any of others."""
        prefixes = [start.prefix]
        for file, link in filter(None, prefixed):
            own = _paths(self._resolver, file, link, "prefix")
            prefixes = [patterns.join(a, b, _syntax(link)) for a in prefixes for b in own]
        given = (attribute_of(file, link, "namespace") for file, link in filter(None, named))
        inner = [name for each in given for name in strings(self._resolver, each) if name]
        namespaces = dict.fromkeys(a + b for a in start.namespaces for b in inner or [""])
        return [start._replace(prefix=each, namespaces=tuple(namespaces)) for each in prefixes]

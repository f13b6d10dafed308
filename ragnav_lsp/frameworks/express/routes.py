"""Records Express's routers, what is mounted on them, and their routes."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.record import Syntax
from ragnav_lsp.frameworks.endpoints.sites import FUNCTION_LITERALS, CallAt, Sites
from ragnav_lsp.frameworks.express import MAKERS, VERBS
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

_CHAINED = (*VERBS, "use", "route")
_ROUTER_NAME = re.compile(r"app|routes?|\w*[Rr]outer")
"""A router that the file imports or is passed is known by such a name."""
_PATH_NAME = re.compile(r"(?i:.*(?:prefix|path|url|base|root|version))|[A-Z_]+")
_PATH_NODES = ("string", "template_string", "binary_expression")


def read(walk: ScriptWalk, root: Node) -> None:
    if not _may_have_routers(walk):
        return
    routers = Routers(Sites(walk))
    routers.declare(root)
    for call in routers.sites.calls_named((*VERBS, "use")):
        if router := routers.router_of(call):
            if call.name == "use":
                _mount(routers.sites, call, router)
            else:
                _route(routers.sites, call, router)
    routers.sites.record_calls_of_route_helpers(root)


def _may_have_routers(walk: ScriptWalk) -> bool:
    words = (b"express", b"oute", b"app.", b"app\n")
    return any(word in walk.source for word in words)


class Routers:
    """Tells which calls are made on a router."""

    def __init__(self, sites: Sites) -> None:
        self.sites = sites
        imported = (specifier.endswith("express") for specifier in sites.facts.specifiers)
        self._makers = sites.calls_named(MAKERS) if any(imported) else []
        self._chains = {maker.node.id: self._end_of_chain(maker) for maker in self._makers}
        self._variables = {self._assigned_to(end) for end in self._chains.values()} - {""}

    def declare(self, root: Node) -> None:
        sites = self.sites
        for maker in self._makers:
            at = record.Place(maker.name, sites.walk.start(maker.node), maker.scope)
            made = sites.made(self._chains[maker.node.id])
            record.router(sites.facts, at, made, is_application=maker.name == "express")
        names = "|".join(map(re.escape, [*self._variables, "app", "router"]))
        passed = re.compile(rf"(?<![\w$.])(?:{names})\s*[,)]".encode())
        for call in sites.calls_around(root, passed):
            if call.name not in _CHAINED:
                sites.record_helper_call(call)

    def router_of(self, call: CallAt) -> Expr:
        """The router that a chain such as `router.route("/a").get(…).post(…)` starts from."""
        sites, receiver = self.sites, call.receiver
        while (inner := sites.call(receiver)) and inner.name in _CHAINED:
            receiver = inner.receiver
        if receiver and receiver.id in self._chains:
            return sites.made(self._chains[receiver.id])
        name = sites.last_word(receiver)
        if name in self._variables:
            return sites.value(receiver)
        takes_handler = call.name == "use" or call.receiver != receiver or len(call.arguments) > 1
        has_options = any(argument.type == "object" for argument in call.arguments)
        is_router = takes_handler and not has_options and _ROUTER_NAME.fullmatch(name)
        return sites.value(receiver) if is_router else None

    def _end_of_chain(self, call: CallAt) -> CallAt:
        """`Router().use(a).use(b)` is one router, and it is the last call that is assigned."""
        while (member := call.node.parent) and member.type == "member_expression":
            outer = self.sites.call(member.parent)
            if outer is None or not self.sites.made(outer):
                break
            call = outer
        return call

    def _assigned_to(self, call: CallAt) -> str:
        holder = call.node.parent
        return self.sites.last_word(parts(holder)[0]) if holder else ""


def _route(sites: Sites, call: CallAt, router: Expr) -> None:
    inner = sites.call(call.receiver)
    while inner and inner.name != "route":
        inner = sites.call(inner.receiver)
    paths, handlers = (
        (inner.arguments, call.arguments) if inner else (call.arguments, call.arguments[1:])
    )
    if not paths or not handlers:
        return
    at = sites.place(call, paths[0])
    last = handlers[-1]
    last = (last, *parts(last))[-1] if last.type == "array" else last
    handler = sites.handler(last, f"{call.name.upper()} {at.text}", at)
    methods = () if call.name == "all" else (record.literal(call.name),)
    path = sites.value(paths[0])
    record.route(sites.facts, at, router, path, handler, methods=methods, syntax=Syntax.COLONS)


def _mount(sites: Sites, call: CallAt, parent: Expr) -> None:
    """Any argument may be a router. Mounting a middleware adds no route, and so does no harm."""
    has_prefix = len(call.arguments) > 1 and _is_path(sites, call.arguments[0])
    prefix = sites.value(call.arguments[0]) if has_prefix else record.EMPTY
    for argument in call.arguments[has_prefix:]:
        if argument.type not in FUNCTION_LITERALS:
            child = _required(sites, argument) or sites.value(argument)
            for own_prefix, own_child in _unrolled(sites, call, prefix, child):
                at = sites.place(call)
                record.mount(
                    sites.facts, at, parent, own_child, prefix=own_prefix, syntax=Syntax.COLONS
                )


def _required(sites: Sites, node: Node) -> Expr:
    """The value of `require("./users")`, which has no use of a name to be rebuilt from."""
    return sites.walk.peek(node) if sites.walk.text(node).startswith("require(") else None


def _is_path(sites: Sites, node: Node) -> bool:
    first = (*parts(node), node)[0] if node.type == "array" else node
    return first.type in _PATH_NODES or bool(_PATH_NAME.fullmatch(sites.last_word(first)))


def _unrolled(sites: Sites, call: CallAt, prefix: Expr, child: Expr) -> list[tuple[Expr, Expr]]:
    """Pairs each row's own path and router in `rows.forEach(row => app.use(row.path, row.router))`.

    In any other loop the prefix is left unknown, since each would be paired with every router.
    """
    loop = call.node.parent
    while loop and loop.type not in (*FUNCTION_LITERALS, "for_in_statement"):
        loop = loop.parent
    each = sites.call(loop.parent.parent) if loop and loop.parent else None
    if each and each.name == "forEach":
        table = each.receiver
    elif loop and loop.type == "for_in_statement":
        table = loop.child_by_field_name("right")
    else:
        return [(prefix, child)]
    if isinstance(prefix, expr.Literal):
        return [(prefix, child)]
    bound = sites.facts.bound(sites.last_word(table), call.scope)
    rows = sites.facts.defs[bound[0]].value if bound else None
    match rows:
        case expr.Tuple(items) | expr.InstanceOf(
            expr.Subscript(_, [expr.TypeOf(expr.Union(items))])
        ):
            path, router = expr.last_name(prefix), expr.last_name(child)
            if path and router:
                return [(expr.attribute(row, path), expr.attribute(row, router)) for row in items]
    return [(None, child)]

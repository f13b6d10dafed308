"""The routes of minimal APIs: `MapGet` and its kin, on an application or on a group.

A method that adds routes to one of its parameters, such as `MapOrders(this RouteGroupBuilder
group)`, counts as a router, and each call of it mounts that router.
"""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.frameworks.aspnet import VERBS, sites
from ragnav_lsp.frameworks.aspnet.sites import Invocation
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.record import Place, Syntax
from ragnav_lsp.languages.csharp import keys
from ragnav_lsp.languages.extraction.walk import Walk

_APPLICATION = "WebApplication"
_GROUP = "MapGroup"
_VERSIONED = "NewVersionedApi"
"""Makes a group with no prefix."""
_ROUTES = {f"Map{verb}": (record.literal(verb),) for verb in VERBS} | {"MapMethods": ()}
_GIVE_THEIR_GROUP = ("With", "Require", "Allow", "Add", "Has", "Produces", "Disable", "Cache")
"""How the names of the calls that configure a group begin."""


def read(walk: Walk, root: Node) -> None:
    facts = walk.facts
    if _APPLICATION in facts.uses:
        facts.module(_APPLICATION)  # implicit usings leave no other sign of the framework
        for at, call in sites.invocations(facts, "Build"):
            record.router(facts, at, call, is_application=True)
    for name in list(facts.uses):
        is_configuring = _GROUP in facts.uses and name.startswith(_GIVE_THEIR_GROUP)
        if name.startswith("Map") or is_configuring or name == _VERSIONED:
            for invocation in sites.invocations(facts, name):
                _read_call(facts, invocation)


def _read_call(facts: FactsBuilder, invocation: Invocation) -> None:
    at, call = invocation
    name, receiver = at.text, invocation.receiver
    if name in _ROUTES:
        handler = sites.argument(call, 2 if name == "MapMethods" else 1, "handler")
        if receiver and handler:
            pattern = sites.argument(call, 0, "pattern")
            _name_lambda(facts, handler, name, pattern)
            record.route(
                facts,
                at,
                _router(facts, at, receiver),
                pattern,
                handler,
                methods=_ROUTES[name],
                syntax=Syntax.CONSTRAINTS,
                by_specificity=True,
            )
    elif name in (_GROUP, _VERSIONED) or _is_group(facts, receiver):
        prefix = sites.argument(call, 0, "prefix") if name == _GROUP else record.EMPTY
        parent = _router(facts, at, receiver)
        record.router(
            facts,
            at,
            call,
            prefix=prefix,
            syntax=Syntax.CONSTRAINTS,
            parent=parent,
            is_application=parent is None,
        )
    if name.startswith("Map") and name not in (*_ROUTES, _GROUP):
        is_extension = receiver is not None and not expr.last_name(receiver)[:1].isupper()
        if parent := _router(facts, at, receiver if is_extension else sites.argument(call, 0)):
            record.mount(facts, at, parent, record.variable(call.callee))


def _name_lambda(facts: FactsBuilder, handler: Expr, map_method: str, pattern: Expr) -> None:
    if isinstance(handler, expr.Defined) and facts.defs[handler.index].flags & Flag.ANONYMOUS:
        verb = map_method.removeprefix("Map").upper() if _ROUTES[map_method] else "ANY"
        if isinstance(pattern, expr.Literal):
            path = "/" + pattern.text.removeprefix("/")
        else:
            path = expr.last_name(pattern) or "handler"
        record.name_handler(facts, handler.index, f"{verb} {path}")


def _is_group(facts: FactsBuilder, value: Expr) -> bool:
    """Whether it is a call of `MapGroup`, or a chain of calls that configure one."""
    while call := sites.call_of(facts, value):
        name = keys.parse(expr.last_name(call.callee)).name
        if not name.startswith(_GIVE_THEIR_GROUP):
            return name in (_GROUP, _VERSIONED)
        value = expr.receiver_of(call)
    return False


def _router(facts: FactsBuilder, at: Place, value: Expr) -> Expr:
    """None for the parameter of a lambda, as in `UseEndpoints`, which is the application's root."""
    bound = facts.bound(value, at.scope) if isinstance(value, str) else []
    if not bound or (parameter := facts.defs[bound[0]]).kind != Kind.PARAMETER:
        return value
    method = facts.scopes[parameter.scope].owner
    if facts.defs[method].flags & Flag.ANONYMOUS:
        return None
    router = record.variable(expr.Defined(method))
    is_group = keys.parse(expr.last_name(parameter.type)).name == "RouteGroupBuilder"
    record.router(facts, at, router, is_application=not is_group)
    return router

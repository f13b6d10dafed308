"""Reads FastAPI's routers and path operations."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.endpoints import python_syntax as syntax
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.record import EMPTY, Place, literal
from ragnav_lsp.languages.extraction.walk import Walk

_GET = (literal("GET"),)
_DECORATORS = (*syntax.VERBS, "api_route", "websocket")


def read(walk: Walk, root: Node) -> None:
    facts, routers = walk.facts, syntax.calls_of(walk, "FastAPI", "APIRouter")
    for site in routers:
        record.router(
            facts,
            syntax.place_of(walk, site),
            site.call,
            prefix=syntax.argument(site.call, None, "prefix", EMPTY),
            is_application=expr.callee_name(site.call) == "FastAPI",
        )
    syntax.record_calls_given(walk, root, routers)
    for site in syntax.calls_of(walk, "include_router"):
        parent, child = expr.receiver_of(site.call), syntax.argument(site.call, 0, "router")
        prefix = syntax.argument(site.call, None, "prefix", EMPTY)
        record.mount(facts, syntax.place_of(walk, site), parent, child, prefix=prefix)
    for site in syntax.calls_of(walk, "mount") if syntax.imports(walk, "fastapi") else ():
        parent, child = expr.receiver_of(site.call), syntax.argument(site.call, 1, "app")
        prefix = syntax.argument(site.call, 0, "path")
        record.mount(facts, syntax.place_of(walk, site), parent, child, prefix=prefix)
    for site in syntax.calls_of(walk, "add_api_route"):
        handler = syntax.argument(site.call, 1, "endpoint")
        _route(walk, syntax.place_of(walk, site), site.call, handler, expr.last_name(handler))
    syntax.record_calls_of(walk, root, record.route_helpers(facts))
    syntax.record_names(walk, root, syntax.calls_of(walk, "url_path_for"), "name")


def read_decorators(walk: Walk, root: Node) -> None:
    """A file need not import FastAPI to use a router, so only signs of Flask rule it out."""
    if syntax.imports(walk, "flask"):
        return
    is_fastapi = syntax.imports(walk, "fastapi")
    for index, handler, call in syntax.decorated(walk, _DECORATORS):
        path = syntax.argument(call, 0, "path")
        is_ours = "<" not in path.text if isinstance(path, expr.Literal) else is_fastapi
        if is_ours and syntax.may_declare_route(call, path):
            _route(walk, syntax.place_at(handler), call, expr.Defined(index), handler.name)


def _route(walk: Walk, at: Place, call: expr.Call, handler: Expr, name: str) -> None:
    verb = expr.callee_name(call)
    record.route(
        walk.facts,
        at,
        expr.receiver_of(call),
        syntax.argument(call, 0, "path"),
        handler,
        methods=syntax.methods_in(call, _GET) if verb.endswith("route") else (literal(verb),),
        name=syntax.argument(call, None, "name", literal(name)),
    )

"""Reads the routes of Flask and Flask-RESTful, and the names that `url_for` is given."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.frameworks.endpoints import python_syntax as syntax
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.record import EMPTY, Place, Syntax, literal
from ragnav_lsp.languages.extraction.walk import Walk

_GET = literal("GET")
_MEMBERS = (*syntax.MEMBER_PER_METHOD, (record.ANY_METHOD, "dispatch_request"))


def read(walk: Walk, root: Node) -> None:
    if syntax.imports(walk, "flask"):
        _read_routers(walk, root)
        for site in syntax.calls_of(walk, "redirect"):
            if target := syntax.argument(site.call, 0, "location"):
                record.route_name(walk.facts, syntax.place_of(walk, site), target, method=_GET)
    _read_mounts(walk)
    _read_rules(walk)
    syntax.record_calls_of(walk, root, record.route_helpers(walk.facts))
    syntax.record_names(walk, root, syntax.calls_of(walk, "url_for"), "endpoint")


def read_decorators(walk: Walk, root: Node) -> None:
    """FastAPI has the decorators that are named for a method too, and takes the doubtful ones."""
    is_flask = syntax.imports(walk, "flask")
    if not is_flask and syntax.imports(walk, "fastapi", "starlette"):
        return
    for index, view, call in syntax.decorated(walk, ("route", *syntax.VERBS)):
        verb, rule = expr.callee_name(call), syntax.argument(call, 0, "rule")
        text = rule.text if isinstance(rule, expr.Literal) else ""
        if verb == "route":
            methods = syntax.methods_in(call, () if view.kind == Kind.CLASS else (_GET,))
        elif (is_flask or "<" in text) and syntax.may_declare_route(call, rule):
            methods = (literal(verb),)
        else:
            continue
        name = syntax.argument(call, None, "endpoint", literal(view.name))
        _route(walk, syntax.place_at(view), call, rule, expr.Defined(index), methods, name)


def _read_routers(walk: Walk, root: Node) -> None:
    sites = syntax.calls_of(walk, "Flask", "Blueprint", "Api")
    for site in sites:
        call, kind = site.call, expr.callee_name(site.call)
        is_blueprint = kind == "Blueprint"
        record.router(
            walk.facts,
            syntax.place_of(walk, site),
            call,
            prefix=syntax.argument(call, None, "url_prefix" if is_blueprint else "prefix", EMPTY),
            syntax=Syntax.ANGLES,
            namespace=_namespace(syntax.argument(call, 0, "name")) if is_blueprint else EMPTY,
            parent=syntax.argument(call, 0, "app") if kind == "Api" else None,
            is_application=not is_blueprint,
        )
    syntax.record_calls_given(walk, root, sites)


def _read_mounts(walk: Walk) -> None:
    for site in syntax.calls_of(walk, "register_blueprint"):
        prefix = syntax.argument(site.call, None, "url_prefix", EMPTY)
        record.mount(
            walk.facts,
            syntax.place_of(walk, site),
            expr.receiver_of(site.call),
            syntax.argument(site.call, 0, "blueprint"),
            prefix=prefix,
            syntax=Syntax.ANGLES,
            namespace=_namespace(syntax.argument(site.call, None, "name")),
            replaces_prefix=prefix is not EMPTY,
        )
    for site in syntax.calls_of(walk, "init_app"):
        if "api" in expr.last_name(api := expr.receiver_of(site.call)).lower():
            parent = syntax.argument(site.call, 0, "app")
            record.mount(walk.facts, syntax.place_of(walk, site), parent, api)


def _read_rules(walk: Walk) -> None:
    for site in syntax.calls_of(walk, "add_url_rule"):
        call, view = site.call, syntax.argument(site.call, 2, "view_func")
        methods: tuple[Expr, ...] = (_GET,)
        name = literal(expr.last_name(view))
        if made := _as_view(walk, view, site.scope):
            methods, name = (), syntax.argument(made, 0, "name")
        given = syntax.argument(call, 1, "endpoint", expr.NULL)
        rule, at = syntax.argument(call, 0, "rule"), syntax.place_of(walk, site)
        methods = syntax.methods_in(call, methods)
        _route(walk, at, call, rule, view, methods, name if given == expr.NULL else given)
    for site in syntax.calls_of(walk, "add_resource"):
        call, resource = site.call, syntax.argument(site.call, 0, "resource")
        name = syntax.argument(call, None, "endpoint", literal(expr.last_name(resource).lower()))
        for rule in call.arguments[1:]:
            at = syntax.place_of(walk, site, 1)
            _route(walk, at, call, rule, resource, syntax.methods_in(call, ()), name)


def _as_view(walk: Walk, view: Expr, scope: int) -> expr.Call | None:
    """The call `View.as_view("name")` that the view is, wraps or was assigned."""
    if isinstance(view, str) and (bound := walk.facts.bound(view, scope)):
        view = walk.facts.defs[bound[-1]].value
    while isinstance(view, expr.Call):
        if expr.callee_name(view) == "as_view":
            return view
        view = view.arguments[0] if view.arguments else None
    return None


def _route(
    walk: Walk,
    at: Place,
    call: expr.Call,
    rule: Expr,
    view: Expr,
    methods: tuple[Expr, ...],
    name: Expr,
) -> None:
    record.route(
        walk.facts,
        at,
        expr.receiver_of(call),
        rule,
        view,
        methods=methods,
        syntax=Syntax.ANGLES,
        name=name,
        members=_MEMBERS,
        by_specificity=True,
    )


def _namespace(name: Expr) -> Expr:
    return record.joined(name, literal(".")) if name else EMPTY

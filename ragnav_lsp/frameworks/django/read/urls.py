"""Reads Django's URL tables, and the names that `reverse` and `redirect` are given.

A router is a list of patterns: a variable, the result of a function, or one written inside
`include`. A list that is added to another is mounted there with no prefix.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def
from ragnav_lsp.facts.position import Position
from ragnav_lsp.frameworks.django import ALWAYS_RUN
from ragnav_lsp.frameworks.endpoints import python_syntax as syntax
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.record import EMPTY, Place, Syntax
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.extraction.walk import CallSite, Walk

_TABLE = "urlpatterns"
_TABLE_STATEMENT = re.compile(rb"^[ \t]*(urlpatterns)\b", re.MULTILINE)
_SEQUENCES = ("list", "tuple", "binary_operator", "parenthesized_expression", "list_splat")
_ALWAYS_RUN = tuple((record.ANY_METHOD, name) for name in ALWAYS_RUN)
_REDIRECTS = ("redirect", "HttpResponseRedirect", "HttpResponsePermanentRedirect")


def read_names(walk: Walk, root: Node) -> None:
    reversals = syntax.calls_of(walk, "reverse", "reverse_lazy", "resolve_url")
    syntax.record_names(walk, root, reversals, "viewname")
    for site in syntax.calls_of(walk, *_REDIRECTS) if syntax.imports(walk, "django") else ():
        if target := syntax.argument(site.call, 0, "to"):
            at = syntax.place_of(walk, site, 0, "to")
            if isinstance(target, (str, expr.Attribute)):  # it may be a model
                target = expr.union([target, expr.Call(expr.Attribute(target, "get_absolute_url"))])
            record.route_name(walk.facts, at, target, method=record.literal("GET"))


def read_table(walk: Walk, root: Node) -> None:
    if syntax.imports(walk, "django.urls", "django.conf.urls") or _TABLE in walk.facts.bindings:
        _TableReader(walk).read(root)


class _TableReader:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        sites = syntax.calls_of(walk, "path", "re_path", "url")
        self._patterns = {site.node.id: site for site in sites if _is_pattern(site.call)}
        self._scope = 0

    def read(self, root: Node) -> None:
        walk = self._walk
        if tables := walk.facts.bindings.get(_TABLE, {}).get(0):
            is_named = 0 in walk.facts.bindings.get("app_name", {})
            record.router(
                walk.facts,
                syntax.place_at(walk.facts.defs[tables[-1]]),
                record.variable(expr.Defined(tables[-1])),
                namespace=_namespace(
                    expr.Attribute(expr.OWN_MODULE, "app_name") if is_named else None
                ),
                is_application=not is_named,
            )
        named = (
            root.descendant_for_byte_range(*m.span(1))
            for m in _TABLE_STATEMENT.finditer(walk.source)
        )
        inside = [*named, *(site.node for site in self._patterns.values())]
        for statement in {each.id: each for each in filter(None, map(_statement, inside))}.values():
            self._scope = syntax.scope_at(walk, statement)
            self._read_statement(statement)

    def _read_statement(self, node: Node) -> None:
        if node.type == "return_statement":
            owner = self._walk.facts.scope(self._scope).owner
            self._read_lists(
                parts(node), record.variable(expr.Defined(owner) if owner >= 0 else None)
            )
        elif node.type == "call":
            function = node.children[0]  # `urlpatterns.append(...)`
            if function.type == "attribute":
                holder = self._list(function.children[0], self._walk.end(node))
                self._read_lists(parts(node.child_by_field_name("arguments")), holder)
        elif source := node.child_by_field_name("right"):
            end = self._walk.end(node)
            holder = self._list(node.children[0], end)
            self._read_list(source, holder)
            if any(each.end == end and each.until for each in self._wrappings(node.children[0])):
                # It stands in a branch, so the list may also stay as it was.
                record.mount(self._walk.facts, self._place(node), holder, record.inline(end))

    def _list(self, name: Node, position: Position) -> Expr:
        """The list that a name holds at a position. A later wrapping makes it another list."""
        later = [each.end for each in self._wrappings(name) if each.end > position]
        held = expr.At(self._scope, position, self._value(name))
        return record.inline(later[0]) if later else record.variable(held)

    def _wrappings(self, name: Node) -> list[Def]:
        """The assignments such as `urlpatterns = [path("v1/", include(urlpatterns))]`."""
        facts, text = self._walk.facts, self._walk.text(name)
        later = map(facts.definition, facts.bindings.get(text, {}).get(self._scope, [])[1:])
        reads = [use.position for use in facts.uses.get(text, ()) if use.is_bare]
        return [each for each in later if any(each.start < read < each.end for read in reads)]

    def _read_lists(self, nodes: list[Node], holder: Expr) -> None:
        for node in nodes:
            self._read_list(node, holder)

    def _read_list(self, node: Node, holder: Expr) -> None:
        """Puts in `holder` the patterns that the expression gives."""
        if site := self._patterns.get(node.id):
            self._read_pattern(site, holder)
        elif node.type in _SEQUENCES:
            self._read_lists(parts(node), holder)
        elif node.type == "conditional_expression":
            self._read_lists(parts(node)[::2], holder)
        elif node.type in ("list_comprehension", "generator_expression"):
            self._read_lists(parts(node)[:1], holder)
        elif node.type in ("identifier", "attribute", "call"):
            for child in self._routers(node.children[0] if node.type == "call" else node):
                record.mount(self._walk.facts, self._place(node), holder, child)
            if node.type == "call":  # a helper, or a wrapper such as `i18n_patterns(...)`
                syntax.record_helper_call(self._walk, node, self._place(node))
                self._read_lists(parts(node.child_by_field_name("arguments")), holder)

    def _routers(self, node: Node) -> Iterator[Expr]:
        """What a name may stand for: a list, a module that has one, or a router's `urls`."""
        value = self._value(node)
        yield self._list(node, self._walk.start(node))
        if isinstance(value, expr.Attribute) and value.name == "urls":
            yield value.base
        if expr.last_name(value) != _TABLE:
            yield record.variable(expr.attribute(value, _TABLE))

    def _read_pattern(self, site: CallSite, holder: Expr) -> None:
        walk, call = self._walk, site.call
        path, at = syntax.argument(call, 0, "route"), syntax.place_of(walk, site, 0, "route")
        style = Syntax.FRAGMENT if expr.callee_name(call) == "path" else Syntax.REGEX
        view, view_node = (
            syntax.argument(call, 1, "view"),
            syntax.argument_node(walk, site.node, 1, "view"),
        )
        if view_node and (
            expr.callee_name(view) in ("include", "urls") or view_node.type == "tuple"
        ):
            child, namespace = self._included(view_node, view)
            record.mount(
                walk.facts, at, holder, child, prefix=path, syntax=style, namespace=namespace
            )
            return
        if (
            style == Syntax.REGEX
            and type(path) is expr.Literal
            and not path.text.endswith(("$", r"\Z"))
        ):
            path = record.literal(path.text + ".*")
        actions = list(self._actions(view_node)) if view_node else []
        record.route(
            walk.facts,
            at,
            holder,
            path,
            view,
            syntax=style,
            name=syntax.argument(call, 3, "name"),
            methods=[record.literal(method) for method, _ in actions],
            members=[*(actions or syntax.MEMBER_PER_METHOD), *_ALWAYS_RUN],
        )

    def _included(self, node: Node, view: Expr) -> tuple[Expr, Expr]:
        """The router of `include(...)`, and the namespace that it is given there."""
        walk, namespace = self._walk, None
        if node.type == "call" and isinstance(view, expr.Call):
            namespace = syntax.argument(view, 1, "namespace")
            node = syntax.argument_node(walk, node, 0, "arg") or node
        items = parts(node) if node.type == "tuple" else []
        if len(items) > 1 and items[1].id not in self._patterns:  # `(patterns, "app_name")`
            node, namespace = items[0], expr.union([namespace, *map(self._value, items[1:])])
        if node.type == "string":
            module = self._value(node)
            dotted = expr.Dotted(module.text) if isinstance(module, expr.Literal) else None
            return record.variable(expr.attribute(dotted, _TABLE)), _namespace(namespace)
        child = record.inline(walk.start(node))
        self._read_list(node, child)
        return child, _namespace(namespace)

    def _actions(self, view: Node) -> Iterator[tuple[str, str]]:
        """The methods and members of `ViewSet.as_view({"get": "list"})`."""
        table = (
            syntax.argument_node(self._walk, view, 0, "actions") if view.type == "call" else None
        )
        for pair in parts(table) if table and table.type == "dictionary" else ():
            match [self._value(half) for half in parts(pair)]:
                case [expr.Literal(method), expr.Literal(member)]:
                    yield method.upper(), member

    def _value(self, node: Node) -> Expr:
        return syntax.value_of(self._walk, node, self._scope)

    def _place(self, node: Node) -> Place:
        return Place("", self._walk.start(node), self._scope)


def _is_pattern(call: expr.Call) -> bool:
    return len(call.arguments) > 1 or syntax.argument(call, None, "view") is not None


def _namespace(name: Expr) -> Expr:
    return record.joined(name, record.literal(":")) if name else EMPTY


def _statement(node: Node | None) -> Node | None:
    """The assignment, call or `return` that the node is part of."""
    while node and node.type not in ("assignment", "augmented_assignment", "return_statement"):
        parent = node.parent
        if parent and parent.type == "expression_statement":
            return node if node.type == "call" else None
        node = parent
    return node

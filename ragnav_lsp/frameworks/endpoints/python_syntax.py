"""What the readers of Python's routes and requests share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Kind
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.record import Place
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.extraction.walk import CallSite, Walk

VERBS = tuple(method.lower() for method in record.METHODS)
MEMBER_PER_METHOD = tuple(zip(record.METHODS, VERBS, strict=True))

_DEFINES_NAMES = re.compile(rb"\blambda\b|\bfor\b|:=")
_URL_SIGN = re.compile("[/?]")
_AROUND_AN_ARGUMENT = (
    *("string", "interpolation", "concatenated_string", "parenthesized_expression"),
    *("attribute", "binary_operator", "keyword_argument", "call"),
)


def calls_of(walk: Walk, *names: str) -> list[CallSite]:
    return [site for name in names for site in walk.calls.get(name, ())]


def imports(walk: Walk, *starts: str) -> bool:
    return any(specifier.startswith(starts) for specifier in walk.facts.specifiers)


def argument(call: expr.Call, number: int | None, keyword: str, default: Expr = None) -> Expr:
    """The argument that is passed in that position or by that keyword."""
    if number is not None and number < len(call.arguments):
        return call.arguments[number]
    return next((each.value for each in call.keywords if each.name == keyword), default)


def argument_node(walk: Walk, call: Node, number: int, keyword: str) -> Node | None:
    for index, node in enumerate(parts(call.child_by_field_name("arguments"))):
        if node.type != "keyword_argument":
            if index == number:
                return node
        elif walk.text(node.children[0]) == keyword:
            return node.children[-1]
    return None


def callee_node(call: Node) -> Node:
    """The last name of what is called."""
    function = call.children[0]
    return function.children[-1] if function.type == "attribute" else function


def place_of(walk: Walk, site: CallSite, number: int = 0, keyword: str = "") -> Place:
    """The string in one of the call's arguments, or else the name of what is called."""
    name = callee_node(site.node)
    given = argument_node(walk, site.node, number, keyword)
    return record.place(walk, given or name, site.scope, name)


def decorated(walk: Walk, names: Iterable[str]) -> Iterator[tuple[int, Def, expr.Call]]:
    """The definitions that are decorated as `@anything.name(...)`, each with that call."""
    for index, definition in enumerate(walk.facts.defs):
        for call in definition.decorators:
            if (
                isinstance(call, expr.Call)
                and expr.receiver_of(call)
                and expr.callee_name(call) in names
            ):
                yield index, definition, call


def place_at(definition: Def) -> Place:
    return Place(definition.name, definition.position, definition.scope)


def methods_in(call: expr.Call, default: tuple[Expr, ...]) -> tuple[Expr, ...]:
    """Those of the call's `methods=[...]`."""
    given = argument(call, None, "methods", expr.NULL)
    return default if given == expr.NULL else (expr.operation(given, expr.ELEMENT),)


def value_of(walk: Walk, node: Node, scope: int) -> Expr:
    """None for an expression that defines names, as a second look would define them again."""
    if _DEFINES_NAMES.search(walk.source, *node.byte_range) and node.type != "string":
        return None
    walk.scope = scope
    return walk.peek(node)


def scope_at(walk: Walk, node: Node) -> int:
    """The body of the innermost function or class around the node."""
    position, defs = walk.start(node), walk.facts.defs
    owners = (defs[scope.owner] for scope in reversed(walk.facts.scopes) if scope.owner >= 0)
    return next((owner.body for owner in owners if owner.position < position < owner.end), 0)


def calls_passing(walk: Walk, root: Node, pattern: re.Pattern[bytes]) -> Iterator[Node]:
    """The calls with an argument in which the pattern's text stands."""
    seen = set()
    for match in pattern.finditer(walk.source):
        node = root.descendant_for_byte_range(match.start(), match.start() + 1)
        while node and (node := node.parent) and node.type in _AROUND_AN_ARGUMENT:
            pass
        if node and node.type == "argument_list" and node.id not in seen:
            seen.add(node.id)
            if (call := node.parent) and call.type == "call":
                yield call


def record_helper_call(walk: Walk, call: Node, at: Place | None = None) -> None:
    name, scope = callee_node(call), scope_at(walk, call)
    arguments, keywords = [], []
    shown = None
    for node in parts(call.child_by_field_name("arguments")):
        given = node.children[-1] if node.type == "keyword_argument" else node
        is_data = given.type in ("dictionary", "list", "list_splat", "dictionary_splat")
        value = None if is_data else value_of(walk, given, scope)
        if (
            not shown
            and not is_data
            and (given.type == "call" or _URL_SIGN.search(walk.text(given)))
        ):
            shown = given
        if given is node:
            arguments.append(value)
        else:
            keywords.append(expr.Keyword(walk.text(node.children[0]), value))
    made = expr.Call(value_of(walk, call.children[0], scope), tuple(arguments), tuple(keywords))
    record.helper_call(walk.facts, at or record.place(walk, shown or name, scope, name), made)


def record_calls_given(walk: Walk, root: Node, routers: Iterable[CallSite]) -> None:
    """Records the calls that are passed a router which this file makes: `add_routes(app)`."""
    assignments = (site.node.parent for site in routers)
    names = {walk.text(a.children[0]) for a in assignments if a and a.type == "assignment"}
    for name in sorted(names):
        pattern = re.compile(rb"\b%s\s*[,)]" % re.escape(name.encode()))
        for call in calls_passing(walk, root, pattern):
            record_helper_call(walk, call)


def record_names(walk: Walk, root: Node, sites: list[CallSite], keyword: str) -> None:
    """Records calls that make a URL from a route's name, and those of helpers that pass it on."""
    facts, helpers = walk.facts, set()
    for site in sites:
        if name := argument(site.call, 0, keyword):
            record.route_name(facts, place_of(walk, site, 0, keyword), name, call=site.call)
            for index in facts.bound(name, site.scope) if isinstance(name, str) else ():
                if facts.defs[index].kind == Kind.PARAMETER:
                    helpers.add(facts.defs[facts.scopes[facts.defs[index].scope].owner].name)
    record_calls_of(walk, root, sorted(helpers))


def record_calls_of(walk: Walk, root: Node, helpers: Iterable[str]) -> None:
    for helper in helpers:
        for call in calls_passing(walk, root, record.opening_of_call(helper)):
            record_helper_call(walk, call)


def may_declare_route(decorator: expr.Call, path: Expr) -> bool:
    """Rules out `@mock.patch("a.b")` and its like."""
    if isinstance(path, expr.Literal):
        return path.text[:1] in ("", "/")
    return "mock" not in expr.last_name(expr.receiver_of(decorator))

"""Reads the requests of Python's HTTP clients: test clients, requests, httpx and their like.

They all have a method for each verb, and their types are seldom declared. So a client is known by
its name, or by the name of what it was made with. A path that is given to anything else is a
possible request.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import VARIABLES
from ragnav_lsp.frameworks.endpoints import python_syntax as syntax
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.languages.extraction.walk import CallSite, Walk

_TAKE_A_METHOD = ("request", "generic", "stream")
_CLIENT = re.compile(r"(?i)client|^(requests|httpx|https?)$|^_?(test_?)?app$")
_NO_CLIENT = re.compile(r"(?i)factory|^rf$|mock|^responses$|^respx$|router|cache|environ")
_URL_NAME = re.compile(r"(?i)url|uri|endpoint|reverse")
_URL_ARGUMENT = re.compile(rb"""["']/|url(?:join)?\b|reverse\(""")
_NO_HELPER = re.compile(
    r"assert(Equal|NotEqual|In|NotIn|Redirects|Contains|NotContains|URLEqual|_\w+)|[A-Z]\w*"
    r"|(url)?join|split|replace|[lr]?strip|(start|end)swith|open|print|(re_)?path|append|route"
)


def read(walk: Walk, root: Node) -> None:
    requests = {
        site.node.id
        for name, sites in list(walk.calls.items())
        if name in syntax.VERBS or name in _TAKE_A_METHOD or name == "open"
        for site in sites
        if _record_request(walk, name, site)
    }
    if requests:
        _record_appends(walk, root)
    if requests or b"def test" in walk.source:
        for call in syntax.calls_passing(walk, root, _URL_ARGUMENT):
            name = walk.text(syntax.callee_node(call))
            if call.id not in requests and not _NO_HELPER.fullmatch(name):
                syntax.record_helper_call(walk, call)


def _record_appends(walk: Walk, root: Node) -> None:
    """One that stands in a branch or a loop may also be skipped."""
    for match in re.finditer(rb"\+=", walk.source):
        operator = root.descendant_for_byte_range(*match.span())
        node = operator.parent if operator else None
        if node and node.type == "augmented_assignment" and node.children[0].type == "identifier":
            scope = syntax.scope_at(walk, node)
            value = syntax.value_of(walk, node.children[-1], scope)
            if _is_conditional(node):
                value = expr.union([value, record.EMPTY])
            record.append(walk.facts, record.place(walk, node.children[0], scope), value)


def _is_conditional(node: Node | None) -> bool:
    while node and node.type != "function_definition":
        if node.type in ("if_statement", "for_statement", "while_statement", "try_statement"):
            return True
        node = node.parent
    return False


def _record_request(walk: Walk, verb: str, site: CallSite) -> bool:
    """Returns whether the call surely is one."""
    call, number = site.call, int(verb in _TAKE_A_METHOD)
    keyword = "url" if syntax.argument(call, None, "url") else "path"
    url, receiver = syntax.argument(call, number, keyword), expr.receiver_of(call)
    if not url or not receiver or (type(url) is expr.Literal and "/" not in url.text):
        return False
    sources = [receiver, *_assigned(walk, receiver, site.scope)]
    names = [expr.callee_name(source) for source in sources]
    is_client = any(map(_CLIENT.search, names))
    may_be_request = is_client or (verb != "open" and bool(call.arguments) and _looks_like_url(url))
    if not may_be_request or _is_decorator(walk, site.node):
        return False
    is_client = is_client or ("Session" in names and syntax.imports(walk, "requests"))
    if any(map(_NO_CLIENT.search, names)) and not _CLIENT.search(expr.callee_name(receiver)):
        return False
    if base := next(filter(None, map(_base_url, sources)), None):
        url = record.joined(base, url)
    method = syntax.argument(call, 0, "method") if number else record.literal(verb)
    if verb == "open":  # Werkzeug's
        method = syntax.argument(call, None, "method", record.literal("GET"))
    at = syntax.place_of(walk, site, number, keyword)
    record.request(walk.facts, at, url, method, is_certain=is_client)
    return is_client


def _is_decorator(walk: Walk, call: Node) -> bool:
    """`@app.get("/")` and `app.get("/")(view)` declare a route."""
    start, end = call.byte_range
    return walk.source[start - 1 : start] == b"@" or walk.source[end : end + 1] == b"("


def _looks_like_url(value: Expr) -> bool:
    if isinstance(value, expr.Joined):
        return any(map(_looks_like_url, value.parts))
    if isinstance(value, expr.Literal):
        return value.text.startswith(("/", "http"))
    return bool(_URL_NAME.search(expr.callee_name(value)))


def _assigned(walk: Walk, receiver: Expr, scope: int) -> Iterator[Expr]:
    """The values and types that this file gives to the variable or attribute."""
    if isinstance(receiver, str):
        indexes = walk.facts.bound(receiver, scope)
    else:
        by_scope = walk.facts.bindings.get(expr.last_name(receiver), {})
        indexes = [index for in_scope in by_scope.values() for index in in_scope]
    for definition in map(walk.facts.definition, indexes[-1:]):
        if definition.kind in VARIABLES:
            yield from (_made_by(walk, definition.value), _made_by(walk, definition.type))


def _made_by(walk: Walk, value: Expr) -> Expr:
    """The expression without what `with` and `await` put around it."""
    match value:
        case expr.At(inner=inner) | expr.Operation(operand=inner):
            return _made_by(walk, inner)
        case expr.Shared():
            return _made_by(walk, walk.facts.shared[value.index])
        case expr.Call(expr.Attribute(base, "__enter__" | "__aenter__")):
            return _made_by(walk, base)
    return value


def _base_url(source: Expr) -> Expr:
    """That of a client which goes over the network. An in-process one may name any host."""
    if not isinstance(source, expr.Call) or source.arguments:
        return None
    if syntax.argument(source, None, "transport") or syntax.argument(source, None, "app"):
        return None
    return syntax.argument(source, None, "base_url")

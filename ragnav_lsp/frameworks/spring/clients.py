"""Records the requests of MockMvc, RestTemplate, WebClient, WebTestClient and RestClient."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.spring import CLIENT_CALLS
from ragnav_lsp.languages.extraction.walk import Walk
from ragnav_lsp.languages.jvm import keys

_CLIENT_IMPORT = re.compile(
    r"org\.springframework\.(?:test\.web|web\.client|web\.reactive\.function\.client"
    r"|boot\.(?:test\.web|resttestclient)|http\.RequestEntity)"
)
_CLIENT = re.compile(r"(?i)template|client|mvc|Request(?:Builders|Entity)")
_VARIABLE = re.compile(r"\{\w+\}")


def read(walk: Walk, root: Node) -> None:
    if not any(map(_CLIENT_IMPORT.match, walk.facts.specifiers)):
        return
    for name, verb in CLIENT_CALLS.items():
        for node, call, scope in walk.calls.get(name, ()):
            receiver = expr.receiver_of(call)
            is_verb = verb == name.upper()
            if not call.arguments or (is_verb and receiver and not _CLIENT.search(_name(receiver))):
                continue
            method = verb
            if name == "uri":  # `client.get().uri(...)`
                method = _name(_called(walk, receiver)).upper()
            elif name == "exchange":
                method = _name(call.arguments[1]) if len(call.arguments) > 1 else ""
            written = node.child_by_field_name("arguments") or node.named_children[-1]
            at = record.place(walk, written.named_children[0], scope)
            known = record.literal(method) if method in record.METHODS else None
            record.request(walk.facts, at, _with_holes(call.arguments[0]), known)


def _with_holes(url: Expr) -> Expr:
    """In `get("/pets/{id}", id)`, the client fills in the variable."""
    if not isinstance(url, expr.Literal):
        return url
    first, *rest = map(record.literal, _VARIABLE.split(url.text))
    return record.joined(first, *(part for piece in rest for part in (None, piece)))


def _name(value: Expr) -> str:
    return keys.split(expr.last_name(value)).name


def _called(walk: Walk, value: Expr) -> Expr:
    made = walk.facts.shared[value.index].inner if isinstance(value, expr.Shared) else value
    return made.callee if isinstance(made, expr.Call) else None

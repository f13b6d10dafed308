"""String literals, and the names that a string can spell: a dotted path, a member or a key."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.facts.position import Position, width
from ragnav_lsp.facts.receiver import KeyOf
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.python.extract.walk import (
    STRING,
    PythonWalk,
)

handlers = Handlers[PythonWalk]()

_MAX_LITERAL_BYTES = 200
"""A longer string is only known to be a `str`."""
_MAX_PIECES = 24
_QUOTE = rb"""("{3}|'{3}|["'])"""
_PLAIN = re.compile(rb"[uU]?%s([^\\\n]*)\1|[rR]%s(.*)\3" % (_QUOTE, _QUOTE))
_DOTTED = re.compile(r"[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+")


@handlers.on("string")
def string(walk: PythonWalk, node: Node, widen: bool = False) -> Expr:
    """With `widen`, its value is any `str` and not this very one."""
    text = text_of(walk, node)
    if text is None:
        if walk.source[node.start_byte] in b"\"'":
            return STRING
        value = joined([_piece(walk, part) for part in node.named_children[1:-1]])
        return STRING if widen else value
    if ("." in text or ":" in text) and _DOTTED.fullmatch(text):
        _use_dotted_path(walk, node, text)
    return STRING if widen else expr.Literal(text, "str")


@handlers.on("concatenated_string")
def concatenated_string(walk: PythonWalk, node: Node) -> Expr:
    return joined([walk.visit(part) for part in parts(node)])


def _piece(walk: PythonWalk, node: Node) -> Expr:
    """A run of text or an interpolation in a formatted string."""
    if node.type == "interpolation":
        values = [walk.visit(child) for child in node.named_children]
        return values[0] if values else None
    is_short = node.end_byte - node.start_byte <= _MAX_LITERAL_BYTES
    return expr.Literal(walk.text(node)) if is_short else None


def joined(pieces: list[Expr]) -> Expr:
    """The pieces are kept only if they may make a path or a key, which prose does not."""
    flat = [part for p in pieces for part in (p.parts if type(p) is expr.Joined else (p,))]
    is_useful = any(part and part is not STRING for part in flat) and len(flat) <= _MAX_PIECES
    if is_useful and not any(map(is_prose, flat)):
        return expr.Joined(tuple(flat), "str")
    return STRING


def is_prose(value: Expr) -> bool:
    return type(value) is expr.Literal and " " in value.text.partition("?")[0]


def text_of(walk: PythonWalk, node: Node) -> str | None:
    """What a short string on one line holds. None if it has an escape or an interpolation."""
    start, end = node.byte_range
    if end - start > _MAX_LITERAL_BYTES or not (match := _PLAIN.fullmatch(walk.source, start, end)):
        return None
    return (match[2] if match[1] else match[4]).decode("utf-8", "replace")


def is_string(value: Expr) -> bool:
    return value is STRING or type(value) in (expr.Literal, expr.Joined)


def name_in(value: Expr) -> str:
    """The identifier that a string's value spells, or ""."""
    return value.text if type(value) is expr.Literal and value.text.isidentifier() else ""


def content_start(walk: PythonWalk, node: Node) -> Position:
    """Where the text of a string begins, past its prefix and quotes."""
    return walk.end(node.child(0) or node)


def use_as_key(
    walk: PythonWalk, node: Node, key: Expr, container: Expr, role: int = Role.READ
) -> None:
    """Records a string, whose value is `key`, as what may be a field of a TypedDict."""
    if container and (name := name_in(key)) and node.type == "string":
        walk.use_at(name, content_start(walk, node), role, KeyOf(container, is_quoted=True))


def use_as_member(walk: PythonWalk, node: Node, member: Expr, receiver: Expr) -> None:
    """Records the string in a call such as `getattr(receiver, "member")`."""
    if receiver and (name := name_in(member)) and node.type == "string":
        walk.use_at(name, content_start(walk, node), Role.STRING, receiver)


def _use_dotted_path(walk: PythonWalk, node: Node, text: str) -> None:
    """Each name of `pkg.mod.Class` or `pkg.mod:name` is looked up in those before it."""
    path, *names = text.replace(":", ".").split(".")
    start = content_start(walk, node)
    for name in names:
        walk.use_at(name, start + width(path) + 1, Role.STRING, expr.Dotted(path))
        path += "." + name

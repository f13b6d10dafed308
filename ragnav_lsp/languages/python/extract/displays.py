"""Tuples, lists, sets and dicts that are written out, and comprehensions.

`expected` is a value of the type that the context asks for, such as an annotation or a parameter.
It is handed down to nested displays, and makes the keys of a dict uses of a TypedDict's fields.
"""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr, builtin_instance
from ragnav_lsp.facts.model import Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    parts,
)
from ragnav_lsp.languages.python.extract import assignments, expressions, narrowing, strings
from ragnav_lsp.languages.python.extract.walk import (
    STRING,
    PythonWalk,
)

handlers = Handlers[PythonWalk]()

_MAX_EXACT_BYTES = 400
"""The strings of a longer display are widened to `str`, which keeps a table of data small."""
_COMPREHENSIONS = {
    "list_comprehension": "list",
    "set_comprehension": "set",
    "dictionary_comprehension": "dict",
    "generator_expression": "Iterator",
}
_SEQUENCES = ("tuple", "expression_list", "list", "set")
TAKES_EXPECTED = frozenset(
    {
        "dictionary",
        "parenthesized_expression",
        "conditional_expression",
        *_SEQUENCES,
        *_COMPREHENSIONS,
    }
)


def visit_expecting(walk: PythonWalk, node: Node, expected: Expr, widen: bool = False) -> Expr:
    """Visits any expression, in a context that expects a type of it."""
    kind = node.type
    if kind == "string":
        return strings.string(walk, node, widen)
    if kind not in TAKES_EXPECTED:
        return walk.visit(node)
    if expected and not _has_keys(walk, node):
        expected = None
    walk.descend()
    if kind == "dictionary":
        value = dictionary(walk, node, expected, widen)
    elif kind in _SEQUENCES:
        value = sequence(walk, node, expected, widen)
    elif kind in _COMPREHENSIONS:
        value = comprehension(walk, node, expected)
    elif kind == "conditional_expression":
        value = expressions.conditional(walk, node, expected)
    else:
        inner = first_part(node)
        value = visit_expecting(walk, inner, expected, widen) if inner else None
    walk.ascend()
    return value


def _has_keys(walk: PythonWalk, node: Node) -> bool:
    """Whether a dict may be written inside the node. If not, nothing needs the expected type."""
    return walk.source.find(b"{", node.start_byte, node.end_byte) >= 0


@handlers.on(*_SEQUENCES)
def sequence(walk: PythonWalk, node: Node, expected: Expr = None, widen: bool = False) -> Expr:
    kind, items = node.type, parts(node)
    widen = widen or node.end_byte - node.start_byte > _MAX_EXACT_BYTES
    expected = expected and walk.shared(expected, node)
    if kind in ("list", "set") or any(item.type == "list_splat" for item in items):
        element = expected and expr.Operation(expected, expr.ELEMENT)
        values = [visit_expecting(walk, item, element, widen) for item in items]
        cls = kind if kind in ("list", "set") else "tuple"
        return builtin_instance(cls, expr.union(values) if values else None)
    values = [
        visit_expecting(walk, item, expected and expr.Item(expected, index), widen)
        for index, item in enumerate(items)
    ]
    return expr.Tuple(tuple(values))


@handlers.on("dictionary")
def dictionary(walk: PythonWalk, node: Node, expected: Expr = None, widen: bool = False) -> Expr:
    entries = parts(node)
    if not entries:
        return builtin_instance("dict")
    widen = widen or node.end_byte - node.start_byte > _MAX_EXACT_BYTES
    expected = walk.shared(expected, node)
    keys, values = [], []
    for entry in entries:
        key, value = _entry(walk, entry, expected, widen)
        keys.append(key)
        values.append(value)
    return builtin_instance("dict", expr.union(keys), expr.union(values))


def _entry(walk: PythonWalk, entry: Node, expected: Expr, widen: bool) -> tuple[Expr, Expr]:
    """The key and the value of `key: value`. Nothing is known of those of `**other`."""
    if entry.type != "pair":
        walk.visit(entry)
        return None, None
    children = entry.children
    key = walk.visit(children[0])
    if expected:
        strings.use_as_key(walk, children[0], key, expected, Role.WRITE)
        expected = expr.Subscript(expected, (key if strings.name_in(key) else None,))
    value = visit_expecting(walk, children[-1], expected, widen)
    return STRING if widen and strings.is_string(key) else key, value


@handlers.on(*_COMPREHENSIONS)
def comprehension(walk: PythonWalk, node: Node, expected: Expr = None) -> Expr:
    outer, expected = walk.scope, walk.shared(expected, node)
    inner = walk.facts.add_scope(ScopeKind.BLOCK, outer)
    body = node.child_by_field_name("body")
    for clause in node.named_children:
        if clause.type == "for_in_clause":
            # The first iterable is read in the scope around the comprehension.
            iterable = walk.here(walk.visit(clause.child_by_field_name("right")), clause)
            walk.scope = inner
            if target := clause.child_by_field_name("left"):
                element = expr.operation(walk.repeatable(iterable, clause), expr.ELEMENT)
                assignments.bind(walk, target, element, target)
        elif clause != body:
            walk.visit(clause)
            if body and (test := first_part(clause)):
                narrowing.narrow(walk, test, True, walk.start(body), walk.end(body))
    walk.scope = inner
    contents: list[Expr] = []
    if body and body.type == "pair":
        contents += [walk.here(half, body) for half in _entry(walk, body, expected, False)]
    elif body:
        value = visit_expecting(walk, body, expr.operation(expected, expr.ELEMENT))
        contents.append(walk.here(value, body))
    walk.scope = outer
    return builtin_instance(_COMPREHENSIONS[node.type], *contents)

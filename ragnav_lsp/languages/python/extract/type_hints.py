"""Reads syntax as a type: annotations, in strings too, and the special forms of `typing`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser, Range

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr, last_name
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.extraction.parsing import grammar_of
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    member_access,
    parts,
)
from ragnav_lsp.languages.python.extract.walk import (
    PythonWalk,
)

_QUALIFIERS = {"Optional", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar"}
_UNINFORMATIVE = {"Any", "object", "Final", "ClassVar", "TypeAlias"}
_STARTS_A_TYPE = re.compile(r"\s*[^\W\d]")


def read(walk: PythonWalk, node: Node | None, role: int = Role.TYPE) -> Expr:
    """Records the uses in a type, and returns its expression. `role` is that of its main name."""
    if node is None:
        return None
    walk.descend()
    annotation = _read(walk, node, role)
    walk.ascend()
    return annotation


def _read(walk: PythonWalk, node: Node, role: int) -> Expr:
    kind = node.type
    if kind == "identifier":
        return _plain_name(walk, walk.use(node, role))
    children = parts(node)
    match kind:
        case "type" | "parenthesized_expression" if children:
            return read(walk, children[0], role)
        case "attribute" if len(children) == 2:
            return _plain_name(walk, member_access(walk, children[0], children[1], role))
        case "member_type" if len(children) == 2:
            holder = walk.repeatable(read(walk, children[0], Role.READ), children[0])
            return _plain_name(walk, expr.Attribute(holder, walk.use(children[1], role, holder)))
        case "generic_type" if len(children) == 2:
            return _subscripted(walk, children[0], parts(children[1]), role)
        case "subscript" if children:
            return _subscripted(walk, children[0], children[1:], role)
        case "union_type" | "binary_operator":
            return expr.union([read(walk, arm) for arm in _arms(node)])
        case "list" | "tuple":
            return expr.Tuple(tuple(read(walk, item) for item in children))
        case "none":
            return expr.NULL
        case "string":
            return _forward_reference(walk, node)
        case "call" if role == Role.INHERIT:
            return walk.visit(node)
    walk.visit(node)
    return None


def _arms(union: Node) -> Iterator[Node]:
    """The arms of `A | B | C`, which nests one level for each, without recursion."""
    pending = [union]
    while pending:
        node = pending.pop()
        if node.type in ("union_type", "binary_operator", "type"):
            pending += reversed(parts(node))
        else:
            yield node


def _plain_name(walk: PythonWalk, name: Expr) -> Expr:
    last = last_name(name)
    if last == "Self" and walk.enclosing_class >= 0:
        return expr.TypeOf(expr.Self(walk.enclosing_class))
    return None if last in _UNINFORMATIVE else name


def _subscripted(walk: PythonWalk, generic: Node, arguments: list[Node], role: int) -> Expr:
    base = read(walk, generic, role)
    if not arguments:
        return base
    form = walk.text(generic).rpartition(".")[2]
    if form == "Literal":
        return expr.type_of(expr.union([walk.visit(value) for value in arguments]))
    if form == "Annotated":
        annotated = read(walk, arguments[0])
        for metadata in arguments[1:]:
            walk.visit(metadata)
        return annotated
    types = tuple(read(walk, argument) for argument in arguments)
    if form in _QUALIFIERS:
        return types[0]
    if form == "Union":
        return expr.union(types)
    if form in ("type", "Type"):
        return expr.TypeOf(expr.ClassOf(expr.instance_of(types[0])))
    if role != Role.INHERIT:
        if form == "Callable":
            return expr.Signature(
                types[0].items if isinstance(types[0], expr.Tuple) else (), types[-1]
            )
        if form in ("tuple", "Tuple") and walk.text(arguments[-1]) != "...":
            return expr.Tuple(types)
    return expr.Subscript(base, types)


def _forward_reference(walk: PythonWalk, string: Node) -> Expr:
    """Parses a string's content as a type, where it stands in the file.

    The quotes on either side are read as parentheses, which lets the type span lines.
    """
    children = string.named_children
    if len(children) != 3 or children[1].type != "string_content":
        return None
    content = children[1]
    if not _STARTS_A_TYPE.match(walk.text(content)):
        return None
    start, end = content.byte_range
    (first_line, first_column), (last_line, last_column) = content.start_point, content.end_point
    extent = Range((first_line, first_column - 1), (last_line, last_column + 1), start - 1, end + 1)
    text = b"(" + walk.source[start:end] + b")"
    parser = Parser(grammar_of(walk.language.grammar), included_ranges=[extent])
    root = parser.parse(lambda offset, _: text[offset - extent.start_byte :]).root_node
    if root.has_error or root.named_child_count != 1:
        return None
    return read(walk, first_part(root.named_children[0]))

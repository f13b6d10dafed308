"""Constants, arrays and objects. An object literal is the one instance of an anonymous class."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role
from ragnav_lsp.facts.receiver import FieldOf
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.typescript.extract import classes, expressions, functions
from ragnav_lsp.languages.typescript.extract.walk import (
    FUNCTION_NODES,
    PRIMITIVE,
    STRING,
    ScriptWalk,
)

handlers = Handlers[ScriptWalk]()

_MAX_CONSTANT_BYTES = 200
"""Of a longer string only the type is kept."""
_MAX_JOINED_BYTES = 400
"""Of a longer template or concatenation, likewise."""
_MAX_TUPLE_ITEMS = 16
"""A longer array is an `Array` of all its items' types, with the order of them forgotten."""
_MAX_DISCRIMINANTS = 8
"""This many of an object's constants choose among the alternatives of the type expected of it."""
_CONSTANTS = ("string", "true", "false", "number")


@handlers.on("string")
def string(walk: ScriptWalk, node: Node) -> Expr:
    is_short = node.end_byte - node.start_byte <= _MAX_CONSTANT_BYTES
    text = walk.string_text(node) if is_short else None
    if text is None or "\n" in text:
        return expr.InstanceOf(STRING)
    return expr.Literal(text, STRING.name)


@handlers.on("template_string")
def template_string(walk: ScriptWalk, node: Node) -> Expr:
    pieces = [
        expr.Literal(walk.text(part)) if part.type == "string_fragment" else walk.visit(part)
        for part in node.named_children
    ]
    has_holes = any(part.type == "template_substitution" for part in node.named_children)
    return (joined(pieces, node) if has_holes else None) or string(walk, node)


@handlers.on("template_substitution")
def template_substitution(walk: ScriptWalk, node: Node) -> Expr:
    return expressions.last_operand(walk, node)


def joined(pieces: list[Expr], node: Node) -> Expr:
    """The pieces of a string are kept only if they may make a path, which prose and sums do not."""
    texts = [piece.text for piece in pieces if isinstance(piece, expr.Literal)]
    is_path = any("/" in text for text in texts) and not any(" " in text for text in texts)
    is_named = all(isinstance(piece, (str, expr.Attribute, expr.Joined)) for piece in pieces)
    is_query = any(text.startswith("?") for text in texts)
    if not (is_path or is_named or is_query) or node.end_byte - node.start_byte > _MAX_JOINED_BYTES:
        return None
    return expr.Joined(
        tuple(pieces), STRING.name if texts or node.type == "template_string" else ""
    )


@handlers.on("true", "false", "number")
def primitive(walk: ScriptWalk, node: Node) -> Expr:
    return expr.Literal(walk.text(node), PRIMITIVE.name)


@handlers.on("null", "undefined")
def null(walk: ScriptWalk, node: Node) -> Expr:
    return expr.NULL


@handlers.on("regex")
def regex(walk: ScriptWalk, node: Node) -> Expr:
    return expr.builtin_instance("RegExp")


@handlers.on("array")
def array(walk: ScriptWalk, node: Node) -> Expr:
    items, expected = parts(node), walk.expected(node)
    if expected and len(items) > 1:
        expected = walk.shared(expected, node) if walk.takes_context(node) else None
    if 0 < len(items) <= _MAX_TUPLE_ITEMS and all(item.type != "spread_element" for item in items):
        placed = enumerate(items)
        return expr.Tuple(
            tuple(walk.visit_expecting(item, expr.item(expected, index)) for index, item in placed)
        )
    element = expr.operation(expected, expr.INDEXED)
    values = [widened(walk.visit_expecting(item, element)) for item in items]
    return expr.builtin_instance("Array", expr.union(values) if values else None)


def widened(value: Expr) -> Expr:
    """Constants become their types, as in a field that may change or the rows of a long table."""
    if isinstance(value, expr.Literal) and value.builtin:
        if value.text.startswith("/"):  # a path, which a request may be made of
            return expr.Joined((value,), value.builtin)
        return expr.InstanceOf(expr.Builtin(value.builtin))
    return expr.Tuple(tuple(map(widened, value.items))) if isinstance(value, expr.Tuple) else value


@handlers.on("object")
def object_literal(walk: ScriptWalk, node: Node) -> Expr:
    context = walk.expected(node)
    if context and not node.named_child_count:
        return expr.NULL
    expected = walk.shared(_discriminated(walk, context, node), node) if context else None
    index = classes.add_anonymous_class(walk, node, Kind.STRUCT)
    cls = walk.facts.defs[index]
    spread = define_properties(walk, node, cls.body, expr.Self(index), expected)
    bases = [walk.here(expr.type_of(value), node) for value in reversed(spread) if value]
    is_declared = context and not isinstance(context, expr.ExpectedArgument)
    if is_declared and any(map(_holds_function, parts(node))):
        bases.append(expr.type_of(expected))  # it implements that type
    cls.bases = tuple(bases)
    return expr.InstanceOf(expr.Defined(index))


def _discriminated(walk: ScriptWalk, expected: Expr, literal: Node) -> Expr:
    """The alternatives of a union that the literal's constants and enum members leave."""
    count = 0
    for pair in literal.named_children:
        if pair.type == "pair" and count < _MAX_DISCRIMINANTS:
            key, value = pair.children[0], pair.children[-1]
            if value.type in _CONSTANTS:
                tag = walk.visit(value)
            elif value.type == "member_expression" and walk.text(value)[:1].isupper():
                tag = expressions.reference(walk, value)
            else:
                continue
            name = walk.string_text(key) or walk.text(key)
            expected, count = expr.Discriminated(expected, name, (tag,), True), count + 1
    return expected


def _holds_function(part: Node) -> bool:
    value = part.child_by_field_name("value")
    return part.type == "method_definition" or (value is not None and value.type in FUNCTION_NODES)


def define_properties(
    walk: ScriptWalk, literal: Node, scope: int, this: Expr, expected: Expr = None
) -> list[Expr]:
    """Defines the literal's properties in `scope`, and returns what is spread into it."""
    spread = []
    for part in parts(literal):
        if part.type == "spread_element":
            spread.append(walk.visit_expecting(first_part(part), expected))
        else:
            define_property(walk, part, scope, this, expected)
    return spread


def define_property(
    walk: ScriptWalk, part: Node, scope: int, this: Expr, expected: Expr = None
) -> None:
    child = part.child_by_field_name
    is_method, is_pair = part.type == "method_definition", part.type == "pair"
    name = walk.member_name(child("key") if is_pair else child("name") if is_method else part)
    if name and expected:
        inner = expr.attribute(expected, walk.use(name, Role.WRITE, FieldOf(expected)))
    else:
        inner = expr.operation(expected, expr.INDEXED)
    if is_method:
        functions.define(walk, part, classes.method(walk, part, name, scope), this, inner)
    elif name:
        define_member(walk, name, part, child("value") if is_pair else None, scope, this, inner)
    elif is_pair:
        walk.visit_expecting(child("value"), inner)


def define_member(
    walk: ScriptWalk,
    name: Node,
    extent: Node,
    initializer: Node | None,
    scope: int,
    this: Expr,
    expected: Expr = None,
) -> Expr:
    """With no initializer it is a shorthand, which has the value of the variable of its name."""
    if initializer is None:
        value: Expr = walk.use(name, Role.READ)
    elif initializer.type in FUNCTION_NODES and (
        initializer.type != "arrow_function" or walk.frame.scope == 0
    ):
        function = walk.definition_in(scope, name, classes.function_kind(walk, scope), extent)
        return functions.define(walk, initializer, function, this, expected)
    else:
        value = walk.visit_expecting(initializer, expected)
    kind = Kind.FIELD
    if scope == walk.exports:
        kind = Kind.ALIAS if isinstance(value, (str, expr.Attribute)) else Kind.VARIABLE
    member = walk.definition_in(scope, name, kind, extent)
    member.value = walk.here(value, name)
    walk.facts.add(member)
    return value

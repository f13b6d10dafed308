"""Names, members, literals and operators: the uses in each, and the type of its value."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.facts.receiver import BARE, Bare
from ragnav_lsp.languages.csharp import intrinsics, keys
from ragnav_lsp.languages.csharp.extract import nodes, patterns, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import operator_chain

handlers = Handlers[CSharpWalk]()

_GIVE_A_BOOLEAN = {"==", "!=", "<", "<=", ">", ">=", "&&", "||"}
_MAX_STRING_BYTES = 200
"""A longer string is prose or data, and no route, key or name."""
_INTEGER_SUFFIXES = {"u": "UInt32", "l": "Int64", "ul": "UInt64", "lu": "UInt64"}
_REAL_SUFFIXES = {"f": "Single", "m": "Decimal"}
_OF_ONE_TYPE = {
    "boolean_literal": intrinsics.BOOLEAN,
    "character_literal": intrinsics.instance("Char"),
    "raw_string_literal": intrinsics.STRING,
    "null_literal": expr.NULL,
    "range_expression": intrinsics.instance("Range"),
    "throw_expression": None,
}


@handlers.on_name("identifier")
def identifier(walk: CSharpWalk, node: Node, role: int = Role.READ) -> Expr:
    return _named(walk, node, role, BARE, walk.expected(node))


@handlers.on("generic_name", "alias_qualified_name")
def generic_name(walk: CSharpWalk, node: Node) -> Expr:
    """A type that stands before a dot, or a generic method that is passed as a delegate."""
    if node.type == "generic_name" and (expected := walk.expected(node)):
        return _named(walk, node, Role.READ, BARE, expected)
    return types.visit_type(walk, node, Role.READ)


@handlers.on_name("member_access_expression", "member_binding_expression")
def member_access(walk: CSharpWalk, node: Node, role: int = Role.READ) -> Expr:
    expected, name = walk.expected(node), node.child_by_field_name("name")
    if name is None:
        return walk.visit_children(node)
    if name.type == "generic_name" and not expected:
        return types.visit_type(walk, node, role)
    return _named(walk, name, role, receiver_of(walk, node, name), expected)


def receiver_of(walk: CSharpWalk, access: Node, name: Node) -> Expr:
    """Visits the `a` of `a.name`, `a->name` or `a?.name`."""
    if (holder := access.child_by_field_name("expression")) is None:
        return walk.conditional_receiver
    if holder.type == "identifier":  # in `Color.Red`, the member says if `Color` is the type
        value: Expr = walk.use_name(holder, Role.READ, BARE, walk.name(name).partition("<")[0])
    else:
        value = walk.repeatable(walk.visit(holder), holder)
    is_pointer = walk.source.endswith(b"->", 0, name.start_byte)
    return expr.operation(value, expr.INDEXED) if is_pointer else value


def _named(walk: CSharpWalk, name: Node, role: int, receiver: Expr | Bare, expected: Expr) -> Expr:
    """Where a delegate may be expected, its type chooses among the overloads of a method."""
    identifier, type_arguments = types.simple_name(walk, name)
    word = walk.name(identifier)
    is_local = receiver is BARE and bool(walk.facts.bound(word, walk.scope))
    if word == "_" and receiver is BARE and not is_local:
        return None
    value = word if isinstance(receiver, Bare) else expr.attribute(receiver, word)
    call = None
    if expected and value and not is_local:
        call = intrinsics.method_group(value, expected, type_arguments)
    walk.use_name(identifier, role, receiver, call)
    return value


@handlers.on_name("conditional_access_expression")
def conditional_access(walk: CSharpWalk, node: Node, role: int = Role.READ) -> Expr:
    """In `a?.b.c()`, all that follows the `?` is one node, which starts with the `.b`."""
    condition = node.child_by_field_name("condition")
    receiver = intrinsics.unwrapped(walk.visit(condition))
    walk.conditional_receiver = walk.repeatable(receiver, condition or node)
    walk.descend()
    value = walk.visit_as(nodes.last_operand(node), role)
    walk.ascend()
    return intrinsics.lifted(value)


@handlers.on("this", "base")
def receiver_keyword(walk: CSharpWalk, node: Node) -> Expr:
    if walk.cls < 0:
        return None
    return expr.Self(walk.cls) if node.type == "this" else expr.Super(walk.cls)


@handlers.on("element_access_expression", "element_binding_expression")
def element_access(walk: CSharpWalk, node: Node) -> Expr:
    """A range as the index gives a slice, which has the collection's own type."""
    holder = node.child_by_field_name("expression")
    collection = walk.visit(holder) if holder else walk.conditional_receiver
    arguments = nodes.operands(node.child_by_field_name("subscript") or node)
    indexes = [walk.visit(nodes.last_operand(argument)) for argument in arguments]
    is_slice = indexes == [_OF_ONE_TYPE["range_expression"]]
    return collection if is_slice else expr.operation(collection, expr.INDEXED)


@handlers.on(*_OF_ONE_TYPE)
def of_one_type(walk: CSharpWalk, node: Node) -> Expr:
    walk.visit_children(node)
    return _OF_ONE_TYPE[node.type]


@handlers.on("string_literal", "verbatim_string_literal")
def string(walk: CSharpWalk, node: Node) -> Expr:
    if node.end_byte - node.start_byte > _MAX_STRING_BYTES or "\n" in (text := walk.text(node)):
        return intrinsics.STRING
    is_bytes = not text.endswith('"')  # "text"u8
    return None if is_bytes else expr.Literal(text.removeprefix("@")[1:-1], "String")


@handlers.on("interpolated_string_expression")
def interpolated_string(walk: CSharpWalk, node: Node) -> Expr:
    pieces: list[Expr] = []
    for part in node.named_children:
        if part.type == "interpolation":
            values = [walk.visit(operand) for operand in nodes.operands(part)]
            pieces += values[1:2]  # after the brace
        elif part.type == "string_content":
            pieces.append(expr.Literal(walk.text(part), "String"))
    return _joined(pieces)


def _joined(pieces: list[Expr]) -> Expr:
    """The pieces of a string are kept only if it may be a path, which frameworks will read."""
    may_be_path = any(isinstance(piece, expr.Literal) and "/" in piece.text for piece in pieces)
    return expr.Joined(tuple(pieces), "String") if may_be_path else intrinsics.STRING


@handlers.on("integer_literal")
def integer(walk: CSharpWalk, node: Node) -> Expr:
    text = walk.text(node).lower()
    digits = text.rstrip("ul")
    return expr.Literal(digits, _INTEGER_SUFFIXES.get(text[len(digits) :]) or _narrowest(digits))


def _narrowest(digits: str) -> str:
    """The type of a constant with no suffix is the first that can hold it."""
    try:
        bits = int(
            digits.replace("_", ""), 0 if digits.startswith(("0x", "0b")) else 10
        ).bit_length()
    except ValueError:  # it is half typed
        return "Int32"
    return "Int32" if bits < 32 else "UInt32" if bits == 32 else "Int64" if bits < 64 else "UInt64"


@handlers.on("real_literal")
def real(walk: CSharpWalk, node: Node) -> Expr:
    return intrinsics.instance(_REAL_SUFFIXES.get(walk.text(node)[-1:].lower(), "Double"))


@handlers.on(
    "parenthesized_expression", "checked_expression", "ref_expression", "postfix_unary_expression"
)
def same_as_operand(walk: CSharpWalk, node: Node) -> Expr:
    operand = nodes.last_operand(node)
    if walk.source.endswith((b"++", b"--"), node.start_byte, node.end_byte):
        return walk.visit_as(operand, Role.WRITE)
    return walk.visit_expecting(operand, walk.expected(node))


@handlers.on("prefix_unary_expression")
def prefix_unary(walk: CSharpWalk, node: Node) -> Expr:
    operator, operand = node.children[0].type, nodes.last_operand(node)
    value = walk.visit_as(operand, Role.WRITE) if operator in ("++", "--") else walk.visit(operand)
    if operator == "!":
        return intrinsics.BOOLEAN
    if operator == "&":
        return expr.builtin_instance("__Pointer", value)
    if isinstance(value, expr.Literal):
        return intrinsics.instance(value.builtin)
    return expr.operation(value, expr.INDEXED) if operator == "*" else value


@handlers.on("await_expression")
def await_expression(walk: CSharpWalk, node: Node) -> Expr:
    return expr.operation(walk.visit(nodes.last_operand(node)), expr.AWAITED)


@handlers.on("binary_expression")
def binary(walk: CSharpWalk, node: Node) -> Expr:
    chain = operator_chain(node)
    value = walk.visit(chain.first)
    operands = [chain.first, *(step.right for step in chain.steps)]
    has_string = any(each is not None and "string" in each.type for each in operands)
    if has_string and all(step.operator == "+" for step in chain.steps):
        return _joined([value, *map(walk.visit, operands[1:])])
    for left, operator, right in chain.steps:
        value = walk.repeatable(value, left)
        if operator == "??":
            value = intrinsics.unwrapped(value)
            value = intrinsics.common_type([value, walk.visit_expecting(right, value)])
        elif operator in _GIVE_A_BOOLEAN:
            walk.visit(right)
            value = intrinsics.BOOLEAN
        else:
            value = intrinsics.binary(value, operator, walk.visit(right))
    return value


@handlers.on("conditional_expression")
def conditional(walk: CSharpWalk, node: Node) -> Expr:
    expected, field = walk.expected(node), node.child_by_field_name
    walk.visit(field("condition"))
    arms = [walk.visit_expecting(field(arm), expected) for arm in ("consequence", "alternative")]
    return intrinsics.common_type(arms)


@handlers.on("assignment_expression")
def assignment(walk: CSharpWalk, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is not None and left.type in ("tuple_expression", "declaration_expression"):
        patterns.deconstruct(walk, left, walk.visit(right))
        return None
    target = walk.repeatable(walk.visit_as(left, Role.WRITE), left or node)
    walk.visit_expecting(right, target)
    return target


@handlers.on("cast_expression")
def cast(walk: CSharpWalk, node: Node) -> Expr:
    value = expr.instance_of(types.visit_type(walk, node.child_by_field_name("type")))
    walk.visit_expecting(node.child_by_field_name("value"), value)
    return value


@handlers.on("as_expression", "is_expression")
def type_test(walk: CSharpWalk, node: Node) -> Expr:
    """What follows `is` may be a constant, which the grammar reads as a type."""
    walk.visit(node.child_by_field_name("left"))
    right = node.child_by_field_name("right")
    if node.type == "as_expression":
        return expr.instance_of(types.visit_type(walk, right))
    types.visit_type(walk, right, key_of=keys.of_type_or_constant)
    return intrinsics.BOOLEAN


@handlers.on("typeof_expression", "sizeof_expression", "default_expression")
def type_operator(walk: CSharpWalk, node: Node) -> Expr:
    type = types.visit_type(walk, node.child_by_field_name("type"))
    if node.type == "default_expression":
        return expr.instance_of(type)
    return intrinsics.instance("Type" if node.type == "typeof_expression" else "Int32")


@handlers.on("tuple_expression")
def tuple_expression(walk: CSharpWalk, node: Node) -> Expr:
    expected, fields = walk.expected(node), []
    for number, item in enumerate(nodes.operands(node)):
        field = types.anonymous_field(walk, item.child_by_field_name("name"), item)
        wanted = intrinsics.part(expected, number)
        field.value = walk.visit_expecting(nodes.last_operand(item), wanted)
        fields.append(field)
    return expr.instance_of(types.anonymous_type(walk, node, fields))

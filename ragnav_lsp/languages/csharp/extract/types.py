"""Types as they are written. Arrays and pointers are generic types of the prelude."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Kind, Role, ScopeKind
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.csharp import intrinsics, keys
from ragnav_lsp.languages.csharp.extract import nodes
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts

handlers = Handlers[CSharpWalk]()

_PREDEFINED = {
    "bool": "Boolean",
    "byte": "Byte",
    "char": "Char",
    "decimal": "Decimal",
    "double": "Double",
    "float": "Single",
    "int": "Int32",
    "long": "Int64",
    "nint": "IntPtr",
    "nuint": "UIntPtr",
    "object": "Object",
    "sbyte": "SByte",
    "short": "Int16",
    "string": "String",
    "uint": "UInt32",
    "ulong": "UInt64",
    "ushort": "UInt16",
    "void": "Void",
}
_BUILT_IN: dict[str, Expr] = {word: expr.Builtin(name) for word, name in _PREDEFINED.items()}
_BUILT_IN |= {"var": None, "dynamic": None}
_QUALIFIERS = {"qualified_name": "qualifier", "member_access_expression": "expression"}

KeyMaker = Callable[[str, int], str]


class SimpleName(NamedTuple):
    """`Name` or `Name<A, B>`, whose type arguments have been visited."""

    identifier: Node
    type_arguments: tuple[Expr, ...] = ()


def simple_name(walk: CSharpWalk, node: Node) -> SimpleName:
    if node.type != "generic_name":
        return SimpleName(node)
    identifier, *_, argument_list = node.children
    arguments = tuple([visit_type(walk, argument) for argument in parts(argument_list)])
    left_out = (None,) * (len(nodes.children(argument_list, ",")) + 1)  # as in `typeof(Map<,>)`
    return SimpleName(identifier, arguments or left_out)


def visit_type(
    walk: CSharpWalk,
    node: Node | None,
    role: int = Role.TYPE,
    call: Expr = None,
    key_of: KeyMaker = keys.of_type,
) -> Expr:
    """Visits a type, whose own name has the role. `var` and `dynamic` say nothing."""
    if node is None:
        return None
    kind = node.type
    if kind in ("identifier", "predefined_type", "implicit_type"):
        if (word := walk.text(node)) in _BUILT_IN:
            return _BUILT_IN[word]
    elif kind != "generic_name" and kind not in _QUALIFIERS and kind != "alias_qualified_name":
        return walk.visit(node)
    walk.descend()
    holder: Expr = None
    if kind in _QUALIFIERS:
        holder = visit_type(walk, node.child_by_field_name(_QUALIFIERS[kind]), Role.READ)
    elif kind == "alias_qualified_name":
        holder = alias_qualifier(walk, node)
    name = simple_name(walk, node.child_by_field_name("name") or node)
    key = key_of(walk.name(name.identifier), len(name.type_arguments))
    type = expr.Attribute(holder, key) if holder else key
    walk.use_name(name.identifier, role, Denotes(type), call)
    walk.ascend()
    return expr.Subscript(type, name.type_arguments) if name.type_arguments else type


def alias_qualifier(walk: CSharpWalk, node: Node) -> Expr:
    """The `global` of `global::System`, which is the namespace with no name, or else an alias."""
    alias = node.child_by_field_name("alias")
    word = walk.name(alias) if alias else "global"
    return expr.Module("") if word == "global" else keys.of_type(word)


@handlers.on("predefined_type", "implicit_type", "qualified_name")
def named_type(walk: CSharpWalk, node: Node) -> Expr:
    return visit_type(walk, node)


@handlers.on("nullable_type")
def nullable_type(walk: CSharpWalk, node: Node) -> Expr:
    return intrinsics.nullable_type(visit_type(walk, node.child_by_field_name("type")))


@handlers.on("ref_type", "scoped_type", "function_pointer_parameter")
def wrapped_type(walk: CSharpWalk, node: Node) -> Expr:
    return visit_type(walk, node.child_by_field_name("type"))


@handlers.on("array_type")
def array_type(walk: CSharpWalk, node: Node) -> Expr:
    walk.visit(node.child_by_field_name("rank"))
    return expr.builtin_type("__Array", visit_type(walk, node.child_by_field_name("type")))


@handlers.on("pointer_type")
def pointer_type(walk: CSharpWalk, node: Node) -> Expr:
    return expr.builtin_type("__Pointer", visit_type(walk, node.child_by_field_name("type")))


@handlers.on("function_pointer_type")
def function_pointer_type(walk: CSharpWalk, node: Node) -> Expr:
    parameters = [walk.visit(each) for each in nodes.children(node, "function_pointer_parameter")]
    return expr.Signature(tuple(parameters), visit_type(walk, node.child_by_field_name("returns")))


@handlers.on("tuple_type")
def tuple_type(walk: CSharpWalk, node: Node) -> Expr:
    fields = []
    for element in parts(node):
        field = anonymous_field(walk, element.child_by_field_name("name"), element)
        field.type = visit_type(walk, element.child_by_field_name("type"))
        fields.append(field)
    return anonymous_type(walk, node, fields)


def anonymous_field(walk: CSharpWalk, name: Node | None, extent: Node) -> Def:
    return walk.definition(name, Kind.FIELD, extent) if name else walk.anonymous(extent, Kind.FIELD)


def anonymous_type(walk: CSharpWalk, node: Node, fields: Sequence[Def]) -> Expr:
    """The type of a tuple or of `new { ... }`. Its `parameters` are its fields, in order."""
    definition = walk.anonymous(node, Kind.STRUCT)
    definition.type_parameters = walk.type_parameters
    index = walk.facts.add(definition)
    body = walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, index)
    for field in fields:
        field.scope = body
        field.type, field.value = walk.here(field.type, node), walk.here(field.value, node)
    definition.parameters = tuple(map(walk.define, fields))
    return expr.Defined(index)


def may_hold_url(type: Expr) -> bool:
    """What such a value is made from says which endpoint it is for, so its expression is kept."""
    return keys.parse(expr.last_name(type)).name in ("Uri", "String")

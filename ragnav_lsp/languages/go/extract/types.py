"""Type expressions.

A pointer is taken for what it points at, since both have the same members. Slices, maps and
channels become generic types of the prelude.
"""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.go.extract import members
from ragnav_lsp.languages.go.extract.walk import GoWalk

handlers = Handlers[GoWalk]()

_WRAPPERS = {"pointer_type", "parenthesized_type", "negated_type"}
_WRAPPERS |= {"unary_expression", "parenthesized_expression"}
_TYPE_ENDINGS = ("_type", "type_elem", "type_constraint", "selector_expression")


def visit_type(walk: GoWalk, node: Node | None, role: int = Role.TYPE) -> Expr:
    """Visits a type. The grammar reads some as expressions, as in `new(*pkg.T)`."""
    if node is None:
        return None
    kind = node.type
    if kind in ("type_identifier", "identifier"):
        return walk.use(node, role)
    type = None
    walk.descend()
    if kind in _WRAPPERS:
        type = visit_type(walk, first_part(node), role)
    elif kind.endswith(_TYPE_ENDINGS):
        type = walk.visit_as(node, role)
    else:
        walk.visit(node)
    walk.ascend()
    return type


def visit_types(walk: GoWalk, type_list: Node | None) -> tuple[Expr, ...]:
    return tuple(visit_type(walk, node) for node in parts(type_list))


@handlers.on_name("type_identifier", "pointer_type")
def plain_type(walk: GoWalk, node: Node, role: int = Role.TYPE) -> Expr:
    return visit_type(walk, node, role)


@handlers.on_name("qualified_type")
def qualified_type(walk: GoWalk, node: Node, role: int = Role.TYPE) -> Expr:
    """`pkg.T`"""
    package, name = node.child_by_field_name("package"), node.child_by_field_name("name")
    if package is None or name is None:
        return None
    qualifier = walk.use(package)
    return expr.Attribute(qualifier, walk.use(name, role, qualifier))


@handlers.on_name("generic_type")
def generic_type(walk: GoWalk, node: Node, role: int = Role.TYPE) -> Expr:
    """`Stack[int]`"""
    generic = visit_type(walk, node.child_by_field_name("type"), role)
    return expr.Subscript(generic, visit_types(walk, node.child_by_field_name("type_arguments")))


@handlers.on_name("type_elem", "type_constraint")
def type_union(walk: GoWalk, node: Node, role: int = Role.TYPE) -> Expr:
    """`A | B`, or a single type where a union could stand."""
    return expr.union([visit_type(walk, term, role) for term in parts(node)])


@handlers.on("slice_type", "array_type", "implicit_length_array_type")
def slice_type(walk: GoWalk, node: Node) -> Expr:
    walk.visit(node.child_by_field_name("length"))
    return expr.builtin_type("slice", visit_type(walk, node.child_by_field_name("element")))


@handlers.on("map_type")
def map_type(walk: GoWalk, node: Node) -> Expr:
    key = visit_type(walk, node.child_by_field_name("key"))
    return expr.builtin_type("mapping", key, visit_type(walk, node.child_by_field_name("value")))


@handlers.on("channel_type")
def channel_type(walk: GoWalk, node: Node) -> Expr:
    return expr.builtin_type("channel", visit_type(walk, node.child_by_field_name("value")))


@handlers.on("struct_type", "interface_type")
def anonymous_type(walk: GoWalk, node: Node) -> Expr:
    """Nothing is known of a value whose type is `interface{}`."""
    is_struct = node.type == "struct_type"
    if not is_struct and not parts(node):
        return None
    index = walk.facts.add(walk.anonymous(node, Kind.STRUCT if is_struct else Kind.INTERFACE))
    members.define_members(walk, node, index)
    return expr.Defined(index)


@handlers.on("function_type")
def function_type(walk: GoWalk, node: Node) -> Expr:
    """`func(yield func(T) bool)` is an iterator, which `range` can loop over."""
    parameters = _parameter_types(walk, node.child_by_field_name("parameters"))
    result = node.child_by_field_name("result")
    if result is None:
        match parameters:
            case [expr.Signature([value], "bool")]:
                return expr.builtin_type("Seq", value)
            case [expr.Signature([key, value], "bool")]:
                return expr.builtin_type("Seq2", key, value)
        return expr.Signature(tuple(parameters), expr.NULL)
    if result.type == "parameter_list":
        return expr.Signature(tuple(parameters), result_type(_parameter_types(walk, result)))
    return expr.Signature(tuple(parameters), visit_type(walk, result))


def result_type(results: list[Expr]) -> Expr:
    """One type for all that a function returns."""
    if len(results) == 1:
        return results[0]
    return expr.Tuple(tuple(results)) if results else expr.NULL


def declared_type(walk: GoWalk, declaration: Node, name_count: int) -> Expr:
    """Visits `T` in `a, b T`, which each of the names will repeat."""
    node = declaration.child_by_field_name("type")
    type = visit_type(walk, node)
    return walk.repeatable(type, node) if node and name_count > 1 else type


def _parameter_types(walk: GoWalk, parameter_list: Node | None) -> list[Expr]:
    parameter_types = []
    for declaration in parts(parameter_list):
        count = len(declaration.children_by_field_name("name")) or 1
        parameter_types += [declared_type(walk, declaration, count)] * count
    return parameter_types

"""Types, bounds and type parameters.

A reference or a pointer is taken for what it points at, `dyn Trait` and `impl Trait` for the trait,
and `A + B` for either. `Trait<Item = T>` passes T as one more type argument, which the traits of
the prelude declare a parameter for.
"""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import add_type_parameter, ignore, parts
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.languages.rust.extract import paths
from ragnav_lsp.languages.rust.extract.walk import RustWalk

handlers = Handlers[RustWalk]()
handlers.on("lifetime", "label", "for_lifetimes", "use_bounds", "removed_trait_bound")(ignore)
handlers.on("visibility_modifier")(ignore)

_NO_TYPES = ("lifetime", "removed_trait_bound", "use_bounds")


@handlers.on_name("type_identifier", "scoped_type_identifier", "primitive_type")
def type_path(walk: RustWalk, node: Node, role: int = Role.TYPE) -> Expr:
    return paths.path(walk, node, forms.TYPES, role)


@handlers.on_name("generic_type", "generic_type_with_turbofish")
def generic_type(walk: RustWalk, node: Node, role: int = Role.TYPE) -> Expr:
    generic = paths.path(walk, node.child_by_field_name("type"), forms.TYPES, role)
    arguments = type_arguments(walk, node.child_by_field_name("type_arguments"), generic)
    return expr.Subscript(generic, arguments) if generic and arguments else generic


def type_arguments(walk: RustWalk, node: Node | None, generic: Expr = None) -> tuple[Expr, ...]:
    arguments = []
    for argument in parts(node):
        if argument.type == "type_binding":
            if name := argument.child_by_field_name("name"):
                walk.use(name, Role.TYPE, expr.Computed(forms.TYPES, (generic,)))
            arguments.append(walk.visit(argument.child_by_field_name("type")))
        elif argument.type == "trait_bounds":
            walk.visit(argument)
        elif argument.type != "lifetime":
            arguments.append(walk.visit(argument))
    return tuple(arguments)


@handlers.on_name("reference_type", "pointer_type", "higher_ranked_trait_bound")
def pointee(walk: RustWalk, node: Node, role: int = Role.TYPE) -> Expr:
    walk.descend()
    type = walk.visit_as(node.child_by_field_name("type"), role)
    walk.ascend()
    return type


@handlers.on("dynamic_type", "abstract_type")
def trait_object(walk: RustWalk, node: Node) -> Expr:
    return walk.visit(node.child_by_field_name("trait"))


@handlers.on("bounded_type", "trait_bounds")
def all_bounds(walk: RustWalk, node: Node) -> Expr:
    return _joined(bounds(walk, node))


def bounds(walk: RustWalk, node: Node | None, role: int = Role.TYPE) -> list[Expr]:
    visited = (walk.visit_as(bound, role) for bound in parts(node) if bound.type not in _NO_TYPES)
    return [bound for bound in visited if bound]


def _joined(traits: list[Expr]) -> Expr:
    """Of `Fn(T) + Send`, only the signature says anything."""
    signatures: list[Expr] = [each for each in traits if isinstance(each, expr.Signature)]
    return expr.union(signatures or traits) if traits else None


@handlers.on("array_type")
def array_type(walk: RustWalk, node: Node) -> Expr:
    walk.visit(node.child_by_field_name("length"))
    return expr.builtin_type("slice", walk.visit(node.child_by_field_name("element")))


@handlers.on("tuple_type")
def tuple_type(walk: RustWalk, node: Node) -> Expr:
    """The grammar also takes `(dyn A + B)` for a tuple."""
    items = tuple([walk.visit(item) for item in parts(node)])
    is_tuple = len(items) != 1 or any(child.type == "," for child in node.children)
    return expr.Tuple(items) if is_tuple else items[0]


@handlers.on("unit_type", "unit_expression")
def unit(walk: RustWalk, node: Node) -> Expr:
    return expr.Tuple(())


@handlers.on("function_type")
def function_type(walk: RustWalk, node: Node) -> Expr:
    """`fn(A) -> B` and `FnMut(A) -> B`"""
    listed = parts(node.child_by_field_name("parameters"))
    parameters = [walk.visit(_type_of_parameter(parameter)) for parameter in listed]
    return expr.Signature(tuple(parameters), walk.visit(node.child_by_field_name("return_type")))


def _type_of_parameter(node: Node) -> Node | None:
    return node.child_by_field_name("type") if node.type == "parameter" else node


def define_generics(walk: RustWalk, item: Node) -> tuple[int, ...]:
    """Defines an item's type parameters in the current scope, with all of their bounds."""
    indexes: dict[str, int] = {}
    traits: dict[str, list[Expr]] = {}
    for parameter in parts(item.child_by_field_name("type_parameters")):
        field = parameter.child_by_field_name
        if (name := field("name")) is None or name.type == "lifetime":
            continue
        if parameter.type == "const_parameter":
            constant = walk.definition(name, Kind.CONSTANT, parameter)
            constant.type = walk.visit(field("type"))
            indexes[constant.name] = walk.facts.add(constant)
            continue
        traits[walk.text(name)] = bounds(walk, field("bounds"))
        default = walk.visit(field("default_type"))
        indexes[walk.text(name)] = add_type_parameter(walk, name, parameter, None, default)
    for clause in item.named_children:
        for predicate in parts(clause) if clause.type == "where_clause" else ():
            subject = walk.visit(predicate.child_by_field_name("left"))
            listed = bounds(walk, predicate.child_by_field_name("bounds"))
            if isinstance(subject, str) and subject in traits:
                traits[subject] += listed
            elif isinstance(subject, str):
                _add_bounds(walk, subject, listed, item)
    for word, listed in traits.items():
        walk.facts.defs[indexes[word]].type = _joined(listed)
    return tuple(indexes.values())


def _add_bounds(walk: RustWalk, name: str, traits: list[Expr], item: Node) -> None:
    """A method's `where` clause may bound a parameter of its `impl`. It then holds in all."""
    for index in walk.facts.bound(name, walk.scope):
        parameter = walk.facts.defs[index]
        if parameter.kind == Kind.TYPE_PARAMETER and traits:
            added = walk.here(_joined(traits), item)
            parameter.type = expr.union([parameter.type, added]) if parameter.type else added

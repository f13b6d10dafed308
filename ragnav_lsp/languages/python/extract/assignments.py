"""Assignments, and the binding of a target, which loops, `with` and patterns share."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr, builtin_instance
from ragnav_lsp.facts.model import Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    parts,
)
from ragnav_lsp.languages.python.extract import (
    displays,
    imports,
    narrowing,
    type_declarations,
    type_hints,
)
from ragnav_lsp.languages.python.extract.walk import (
    PythonWalk,
)

handlers = Handlers[PythonWalk]()

_UNPACKINGS = {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}


@handlers.on("assignment")
def assignment(walk: PythonWalk, node: Node) -> Expr:
    target, source = node.child_by_field_name("left"), node.child_by_field_name("right")
    annotation = node.child_by_field_name("type")
    if target is None:
        return walk.visit_children(node)
    declared = type_hints.read(walk, annotation) if annotation else None
    if source is None:
        bind(walk, target, None, node, declared)
        return None
    is_name, kind = target.type == "identifier", source.type
    may_declare = is_name and (annotation or kind in ("call", "subscript"))
    if may_declare and type_declarations.declare(walk, target, annotation, source, node):
        return None
    if kind not in displays.TAKES_EXPECTED:
        value = walk.visit(source)
        if kind == "assignment":
            value = walk.repeatable(value, source)
    elif target.type == "subscript":
        return displays.visit_expecting(walk, source, walk.visit_as(target, Role.WRITE))
    else:
        expected = expr.instance_of(declared) if annotation else _expected_by(walk, target)
        value = displays.visit_expecting(walk, source, expected)
    if is_name and walk.scope == 0 and walk.text(target) == "__all__":
        walk.facts.imports.public_names = []
        imports.add_public_names(walk, source)
    bind(walk, target, value, node, declared)
    return value


def _expected_by(walk: PythonWalk, target: Node) -> Expr:
    """A value of the type that a target may have been declared with elsewhere."""
    if target.type != "identifier":
        return narrowing.dotted_name(walk, target)
    earlier = walk.facts.bindings.get(walk.text(target), {}).get(walk.scope)
    return expr.instance_of(walk.facts.defs[earlier[0]].type) if earlier else None


@handlers.on("augmented_assignment")
def augmented_assignment(walk: PythonWalk, node: Node) -> Expr:
    target = walk.visit_as(node.child_by_field_name("left"), Role.WRITE)
    if source := node.child_by_field_name("right"):
        displays.visit_expecting(walk, source, target)
        if target == "__all__":
            imports.add_public_names(walk, source)
    return None


def bind(walk: PythonWalk, target: Node, value: Expr, extent: Node, declared: Expr = None) -> None:
    """Assigns `value` to a name, a member, a subscript, or several of them by unpacking."""
    kind = target.type
    if kind == "identifier":
        variable = walk.definition(target, Kind.VARIABLE, extent)
        if walk.is_in_class_body():
            variable.kind = Kind.FIELD
        elif walk.scope == 0 and variable.name.isupper():
            variable.kind = Kind.CONSTANT
        variable.value, variable.type = value, declared
        walk.add(variable)
    elif kind == "attribute":
        _bind_member(walk, target, value, extent, declared)
    elif kind in _UNPACKINGS:
        _unpack(walk, target, value, extent)
    elif kind in ("list_splat_pattern", "list_splat") and (rest := first_part(target)):
        bind(walk, rest, builtin_instance("list", value), extent)
    elif kind in ("as_pattern_target", "parenthesized_expression") and (
        inner := first_part(target)
    ):
        walk.descend()
        bind(walk, inner, value, extent)
        walk.ascend()
    else:
        walk.visit_as(target, Role.WRITE)


def _unpack(walk: PythonWalk, targets: Node, value: Expr, extent: Node) -> None:
    walk.descend()
    value, is_past_star = walk.shared(value, targets), False
    for index, target in enumerate(parts(targets)):
        is_past_star = is_past_star or "splat" in target.type
        item = expr.operation(value, expr.ELEMENT) if is_past_star else expr.item(value, index)
        bind(walk, target, item, extent)
    walk.ascend()


def _bind_member(walk: PythonWalk, target: Node, value: Expr, extent: Node, declared: Expr) -> None:
    """An assignment to a member of `self` also defines a field of the class."""
    walk.visit_as(target, Role.WRITE)
    children, receiver = target.children, walk.function.receiver
    if receiver and walk.text(children[0]) == receiver.name:
        field = walk.definition(children[-1], Kind.FIELD, extent, Flag.ON_INSTANCE)
        field.value, field.type = walk.here(value, extent), walk.here(declared, extent)
        field.scope, field.until, field.skip = receiver.class_scope, 0, 0
        walk.facts.add(field)


def drop_shadowed_fields(walk: PythonWalk) -> None:
    """An assignment to a property or method of the receiver is a write, and makes no field."""
    defs = walk.facts.defs
    for table in walk.facts.bindings.values():
        for scope, indexes in table.items():
            if len(indexes) > 1 and any(defs[index].kind != Kind.FIELD for index in indexes):
                table[scope] = [
                    index for index in indexes if not defs[index].flags & Flag.ON_INSTANCE
                ]


@handlers.on("global_statement", "nonlocal_statement")
def scope_declaration(walk: PythonWalk, node: Node) -> Expr:
    for child in parts(node):
        name = walk.use(child)
        is_global = node.type == "global_statement"
        walk.redirected[walk.scope, name] = 0 if is_global else _nonlocal_scope(walk, name)
    return None


def _nonlocal_scope(walk: PythonWalk, name: str) -> int:
    """The nearest enclosing function that has bound `name` so far, or else the nearest."""
    scopes, bound = walk.facts.scopes, walk.facts.bindings.get(name, {})
    scope, nearest = scopes[walk.scope].parent, 0
    while scope > 0:
        if scopes[scope].kind == ScopeKind.FUNCTION:
            if scope in bound:
                return scope
            nearest = nearest or scope
        scope = scopes[scope].parent
    return nearest

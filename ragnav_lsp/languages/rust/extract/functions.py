"""Functions, methods and closures."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.rust.extract import patterns, types
from ragnav_lsp.languages.rust.extract.walk import RustWalk

handlers = Handlers[RustWalk]()

_NO_PARAMETERS = ("attribute_item", "line_comment", "block_comment")


@handlers.on("function_item", "function_signature_item")
def function(walk: RustWalk, node: Node) -> None:
    """Each method is a symbol of its own, as two traits may give a type the same name."""
    field = node.child_by_field_name
    if (name := field("name")) is None:
        walk.visit_children(node)
        return
    if walk.is_in_members():
        definition = walk.item(name, Kind.METHOD, node, Flag.DISTINCT)
    else:
        definition = walk.item(name, Kind.FUNCTION, node)
    if field("body") is None and walk.is_in_trait():
        definition.flags |= Flag.SIGNATURE
    index = walk.facts.add(definition)
    with walk.in_scope(ScopeKind.BLOCK, index):
        definition.type_parameters = types.define_generics(walk, node)
        with walk.function_body(index):
            definition.parameters = _parameters(walk, field("parameters"), None)
            if "self" in walk.locals:
                definition.flags |= Flag.RECEIVER
            result = field("return_type")
            definition.type = walk.here(walk.visit(result), node) if result else expr.Tuple(())
            walk.visit(field("body"))


@handlers.on("closure_expression")
def closure(walk: RustWalk, node: Node) -> Expr:
    """A parameter with no type has the one that the call which is given the closure expects."""
    field, expected, mark = node.child_by_field_name, walk.expected(node), walk.mark_locals()
    definition = walk.anonymous(node, Kind.FUNCTION)
    index = walk.facts.add(definition)
    definition.parameters = _parameters(walk, field("parameters"), walk.shared(expected, node))
    definition.type = walk.visit(field("return_type"))
    definition.value = walk.visit(field("body"))
    walk.drop_locals(mark)
    return expr.Defined(index)


def _parameters(walk: RustWalk, node: Node | None, expected: Expr) -> tuple[int, ...]:
    indexes: list[int] = []
    for parameter in node.children if node else ():
        kind = parameter.type
        if kind == "self_parameter":
            indexes.append(
                walk.add_local(parts(parameter)[-1], Kind.PARAMETER, None, walk.self_type)
            )
        elif kind == "parameter":
            declared = walk.visit(parameter.child_by_field_name("type"))
            pattern = parameter.child_by_field_name("pattern") or parameter
            indexes.append(_parameter(walk, pattern, None, _callable(walk, declared)))
        elif kind == "_" or (parameter.is_named and kind not in _NO_PARAMETERS):
            value = expr.ParameterOf(expected, len(indexes)) if expected else None
            indexes.append(_parameter(walk, parameter, value, None))
    return tuple(indexes)


def _callable(walk: RustWalk, declared: Expr) -> Expr:
    """For `F` where `F: Fn(T) -> U`, the signature, so that a closure can be matched against it."""
    for index in walk.facts.bound(declared, walk.scope) if isinstance(declared, str) else ():
        parameter = walk.facts.defs[index]
        if parameter.kind == Kind.TYPE_PARAMETER and isinstance(parameter.type, expr.Signature):
            return parameter.type
    return declared


def _parameter(walk: RustWalk, pattern: Node, value: Expr, declared: Expr) -> int:
    """One that nothing is known of is a plain variable, as no call fills its type in."""
    kind = Kind.PARAMETER if value or declared else Kind.VARIABLE
    if pattern.type == "self" or patterns.is_variable(walk, pattern):
        return walk.add_local(pattern, kind, value, declared)
    parameter = walk.anonymous(pattern, kind)
    parameter.value, parameter.type = value, declared
    index = walk.facts.add(parameter)
    if pattern.type != "parameter":
        patterns.bind(walk, pattern, expr.Defined(index))
    return index

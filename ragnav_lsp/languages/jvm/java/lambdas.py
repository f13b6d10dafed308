"""Parameters, and the Java expressions whose type is the one that their place expects."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, Role, ScopeKind
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    has_keyword,
    parts,
)
from ragnav_lsp.languages.jvm import keys
from ragnav_lsp.languages.jvm.java import types
from ragnav_lsp.languages.jvm.walk import (
    NULL,
    JvmWalk,
    method_key,
)

_TAKE_THE_EXPECTED_TYPE = frozenset(
    {
        *("lambda_expression", "method_reference", "array_initializer"),
        *("parenthesized_expression", "ternary_expression"),
    }
)


def parameter(walk: JvmWalk, node: Node, kind: int = Kind.PARAMETER) -> int | None:
    """Defines a parameter in the current scope. The explicit `this` is none."""
    modifiers, flags = types.modifiers_of(walk, node), 0
    if node.type == "spread_parameter":
        written = [part for part in parts(node) if part.type != "modifiers"]
        element, *_ = [walk.visit(part) for part in written[:-1]] or [None]
        name, flags = written[-1].child_by_field_name("name"), Flag.VARIADIC
        type = types.array_of(element)
    elif node.type == "formal_parameter":
        name = node.child_by_field_name("name")
        type = types.with_dimensions(walk.visit(node.child_by_field_name("type")), node)
    else:
        walk.visit(node)
        return None
    own = walk.define(name, kind, node, flags) if name else walk.anonymous(node, kind)
    own.type, own.decorators = type, modifiers.annotations
    return walk.facts.add(own)


def arguments_of(walk: JvmWalk, node: Node, call: expr.Shared) -> tuple[Expr, ...]:
    """The arguments of `node`. `call` is the slot that the call will be put in."""
    values = []
    for number, argument in enumerate(parts(node.child_by_field_name("arguments"))):
        if argument.type in _TAKE_THE_EXPECTED_TYPE:
            expected = expr.TypeOf(expr.ExpectedArgument(call, number))
            values.append(visit_expecting(walk, argument, expected))
        else:
            values.append(walk.visit(argument))
    return tuple(values)


def visit_expecting(walk: JvmWalk, node: Node | None, type: Expr) -> Expr:
    """Visits an expression that has to be of the type, which is read in the current scope."""
    if node is None or node.type not in _TAKE_THE_EXPECTED_TYPE:
        return walk.visit(node)
    walk.descend()
    value = None
    if node.type == "lambda_expression":
        value = _lambda(walk, node, walk.shared(expr.instance_of(type), node))
    elif node.type == "method_reference":
        value = _method_reference(walk, node, expr.instance_of(type))
    elif node.type == "parenthesized_expression":
        value = visit_expecting(walk, first_part(node), type)
    elif node.type == "ternary_expression":
        walk.visit(node.child_by_field_name("condition"))
        arms = map(node.child_by_field_name, ("consequence", "alternative"))
        value = either([visit_expecting(walk, arm, type) for arm in arms])
    else:
        element = expr.type_of(expr.operation(expr.instance_of(type), expr.INDEXED))
        for part in parts(node):
            visit_expecting(walk, part, element)
        value = expr.instance_of(type)
    walk.ascend()
    return value


def either(arms: list[Expr]) -> Expr:
    """A null arm says nothing about the type."""
    return expr.union([arm for arm in arms if arm is not NULL] or [NULL])


def _lambda(walk: JvmWalk, node: Node, expected: Expr) -> Expr:
    function = walk.anonymous(node, Kind.FUNCTION)
    index, outer = walk.facts.add(function), (walk.result, walk.returned)
    with walk.in_scope(ScopeKind.FUNCTION, index):
        function.parameters = _lambda_parameters(walk, node, expected)
        returned: list[Expr] = []
        walk.result = expr.TypeOf(expr.Call(expected)) if expected else None
        walk.returned, body = returned, node.child_by_field_name("body")
        if body and body.type == "block":
            walk.visit_children(body)
        elif body:
            returned.append(walk.shared(visit_expecting(walk, body, walk.result), body))
        function.value = either(returned) if returned else None
    walk.result, walk.returned = outer
    return expr.Defined(index)


def _lambda_parameters(walk: JvmWalk, node: Node, expected: Expr) -> tuple[int, ...]:
    written, indexes = node.child_by_field_name("parameters"), []
    nodes = [written] if written and written.type == "identifier" else parts(written)
    for number, each in enumerate(nodes):
        if each.type == "identifier":
            index: int | None = walk.facts.add(walk.define(each, Kind.PARAMETER, each))
        else:
            index = parameter(walk, each)
        if index is not None:
            indexes.append(index)
            if (own := walk.facts.defs[index]).type is None:
                own.value = expr.ParameterOf(expected, number)
    return tuple(indexes)


def _method_reference(walk: JvmWalk, node: Node, expected: Expr) -> Expr:
    """It counts as a call, and the expected type chooses among the overloads."""
    holder, *rest = parts(node)
    suits = (expr.Keyword(keys.REFERENCE, expected),)
    if has_keyword(node, "new"):
        name = holder.child_by_field_name("field") or holder
        if name.type != "identifier":
            return walk.visit_as(holder, Role.CALL)
        outer = walk.visit(holder.child_by_field_name("object"))
        cls = expr.Attribute(outer, walk.text(name)) if outer else walk.text(name)
        walk.use_in_call(name, Denotes(cls), expr.Call(cls, (), suits, has_spread=True))
        return cls
    receiver = walk.repeatable(walk.visit(holder), holder)
    if not rest:
        return None
    *type_arguments, name = rest
    for each in type_arguments:
        walk.visit(each)
    method = expr.Attribute(receiver, method_key(walk.text(name)))
    walk.use_in_call(name, receiver, expr.Call(method, (), suits, has_spread=True))
    return method

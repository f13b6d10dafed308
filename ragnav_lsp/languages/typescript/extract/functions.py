"""Functions of every form: their signatures, their parameters and what they return."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.typescript.extract import classes, destructuring, jsdoc, types
from ragnav_lsp.languages.typescript.extract.walk import FUNCTION_NODES, Frame, ScriptWalk

handlers = Handlers[ScriptWalk]()

_FIELD_MODIFIERS = ("accessibility_modifier", "override_modifier", "readonly")
_ASSIGNS_TO_THIS = re.compile(rb"\bthis\.\w+ *=[^=]")


class Parameter(NamedTuple):
    pattern: Node
    type: Expr = None
    default: Node | None = None


@handlers.on("function_declaration", "generator_function_declaration", "function_signature")
def function_declaration(walk: ScriptWalk, node: Node) -> Expr:
    if (name := node.child_by_field_name("name")) is None:
        return function_expression(walk, node)
    flags = Flag.SIGNATURE if node.type == "function_signature" else 0
    return define_named(walk, node, walk.definition(name, Kind.FUNCTION, node, flags))


@handlers.on(*FUNCTION_NODES)
def function_expression(walk: ScriptWalk, node: Node) -> Expr:
    return define(walk, node, walk.anonymous(node, Kind.FUNCTION), None, walk.expected(node))


def define_named(walk: ScriptWalk, node: Node, function: Def, expected: Expr = None) -> Expr:
    """Like `define`, for a function that is no member. In JavaScript it may serve as a class."""
    may_construct = not walk.is_typed and node.type != "arrow_function"
    if (may_construct and function.name[:1].isupper()) and (
        function.name.encode() in walk.with_prototype
        or _ASSIGNS_TO_THIS.search(walk.source, node.start_byte, node.end_byte)
    ):
        return classes.define_constructor_function(walk, node, function)
    value = define(walk, node, function, None, expected)
    if expected and not function.type:
        function.type = expr.TypeOf(expr.Call(expected))
    return value


def define(walk: ScriptWalk, node: Node, function: Def, this: Expr, expected: Expr = None) -> Expr:
    """Adds the definition of the function `node`, and reads its signature and body.

    `expected` is a value of the type that its place in the text gives it.
    """
    child, index = node.child_by_field_name, walk.facts.add(function)
    expected, outer = walk.shared(expected, node), walk.frame
    with walk.block(-1 if function.flags & Flag.SYNTHETIC else index, ScopeKind.FUNCTION) as scope:
        this = outer.this if node.type == "arrow_function" else this
        walk.frame = Frame(scope, this, outer.base_class)
        if node.type == "function_expression":
            bind_own_name(walk, node, index)
        function.type_parameters = types.define_type_parameters(walk, node)
        documented = jsdoc.declared_types(walk, node)
        function.parameters = _parameters(walk, node, function, expected, documented)
        body = child("body")
        annotation = child("return_type") or (None if body else child("type"))
        result = walk.visit(annotation) or documented.get(jsdoc.RESULT)
        function.type = walk.here(result, annotation or node)
        if body:
            if function.type:
                returned = walk.repeatable(expr.instance_of(function.type), annotation or node)
            else:
                returned = expr.Call(expected) if expected else None
            function.value = _body(walk, node, body, returned)
        walk.frame = outer
    return expr.Defined(index)


def bind_own_name(walk: ScriptWalk, node: Node, index: int) -> None:
    """The name of a function or class expression is in scope inside it alone."""
    name = node.child_by_field_name("name")
    if name and walk.start(name) != walk.facts.defs[index].position:
        walk.add_alias(name, expr.Defined(index), walk.scope)


def _body(walk: ScriptWalk, node: Node, body: Node, expected: Expr) -> Expr:
    """Visits the body, and gives what a call of the function returns."""
    frame, keywords = walk.frame, {child.type for child in node.children}
    frame.expected = expr.operation(expected, expr.AWAITED) if "async" in keywords else expected
    if body.type == "statement_block":
        walk.visit_children(body)
    else:
        frame.returns.append(walk.here(walk.visit_expecting(body, frame.expected), body))
    if "*" in keywords:
        return None
    returned = expr.union(frame.returns)
    if "async" in keywords:
        return expr.builtin_instance("Promise", expr.operation(returned, expr.AWAITED))
    return returned


@handlers.on("return_statement")
def return_statement(walk: ScriptWalk, node: Node) -> Expr:
    for part in parts(node):
        walk.frame.returns.append(walk.here(walk.visit_expecting(part, walk.frame.expected), part))
    return None


def _parameters(
    walk: ScriptWalk, node: Node, function: Def, expected: Expr, documented: Mapping[str, Expr]
) -> tuple[int, ...]:
    def bind(name: Node, value: Expr) -> None:
        variable = walk.definition(name, Kind.VARIABLE, name)
        variable.value = value
        walk.facts.add(variable)

    indexes: list[int] = []
    lone = node.child_by_field_name("parameter")
    for declared in [lone] if lone else parts(node.child_by_field_name("parameters")):
        pattern, type, default = _parameter(walk, declared)
        if documented and pattern.type == "identifier":
            type = documented.get(walk.text(pattern))
        if pattern.type == "this":
            walk.frame.this = walk.shared(expr.instance_of(type), declared)
            continue
        flags = Flag.OPTIONAL if declared.type == "optional_parameter" or default else 0
        passed: Expr = expr.ParameterOf(expected, len(indexes)) if expected else None
        if pattern.type == "rest_pattern":
            pattern, flags = first_part(pattern) or pattern, Flag.VARIADIC
            passed = expr.builtin_instance("Array", passed)
        is_name = pattern.type in ("identifier", "undefined")
        is_field = is_name and function.kind == Kind.CONSTRUCTOR and _declares_field(declared)
        if is_name and not is_field:
            parameter = walk.definition(pattern, Kind.PARAMETER, declared)
        else:
            parameter = walk.anonymous(declared, Kind.PARAMETER)
        parameter.flags |= flags
        parameter.type = type or expr.type_of(passed)
        if default:
            parameter.value = walk.visit_expecting(default, expr.instance_of(parameter.type))
        elif type and not isinstance(type, expr.Builtin):
            parameter.value = passed
        indexes.append(walk.facts.add(parameter))
        if not is_name:
            destructuring.destructure(walk, pattern, expr.Defined(indexes[-1]), bind)
        elif is_field:
            _parameter_property(walk, pattern, declared, parameter, function.scope)
    return tuple(indexes)


def _parameter(walk: ScriptWalk, declared: Node) -> Parameter:
    """Visits the decorators and the type of a parameter."""
    child = declared.child_by_field_name
    if declared.type == "assignment_pattern":
        return Parameter(child("left") or declared, None, child("right"))
    if not declared.type.endswith("_parameter"):
        return Parameter(declared)
    for decorator in declared.children_by_field_name("decorator"):
        walk.visit(decorator)
    return Parameter(child("pattern") or declared, walk.visit(child("type")), child("value"))


def _declares_field(parameter: Node) -> bool:
    return any(child.type in _FIELD_MODIFIERS for child in parameter.children)


def _parameter_property(
    walk: ScriptWalk, name: Node, extent: Node, parameter: Def, members: int
) -> None:
    """In the constructor the name stands for the field, so that both have one set of uses."""
    member = walk.definition_in(members, name, Kind.FIELD, extent)
    member.type = walk.here(parameter.type, extent)
    member.value = walk.here(parameter.value, extent)
    walk.add_alias(name, expr.Defined(walk.facts.add(member)), walk.scope)


@handlers.on("function_type", "constructor_type")
def function_type(walk: ScriptWalk, node: Node) -> Expr:
    """It needs a definition and a scope only if it declares names that its result can mention."""
    child = node.child_by_field_name
    result = child("return_type") or child("type")
    if child("type_parameters") or (result and result.type in ("type_predicate", "asserts")):
        return define(walk, node, walk.anonymous(node, Kind.FUNCTION), walk.frame.this)
    taken = []
    for declared in parts(child("parameters")):
        pattern, type, _ = _parameter(walk, declared)
        if pattern.type != "this":
            taken.append(types.element_type(type) if pattern.type == "rest_pattern" else type)
    return expr.Signature(tuple(taken), walk.visit(result))

"""Kotlin's functions, lambdas, properties and local variables."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    parts,
)
from ragnav_lsp.languages.jvm import keys
from ragnav_lsp.languages.jvm.kotlin import types
from ragnav_lsp.languages.jvm.kotlin.expressions import call_with
from ragnav_lsp.languages.jvm.kotlin.recovery import CONTEXT_HOLDER
from ragnav_lsp.languages.jvm.kotlin.types import part_of
from ragnav_lsp.languages.jvm.walk import (
    JvmWalk,
)

handlers: Handlers[JvmWalk] = Handlers()

_VARIABLES = ("variable_declaration", "multi_variable_declaration")


@handlers.on("function_declaration")
def function_declaration(walk: JvmWalk, node: Node) -> Expr:
    if (name := node.child_by_field_name("name")) is None:
        return walk.visit_children(node)
    modifiers = types.modifiers_of(walk, node)
    if walk.text(name) == CONTEXT_HOLDER:
        walk.context = part_of(node, "function_value_parameters")
        return None
    kind = Kind.METHOD if walk.in_class_body() else Kind.FUNCTION
    flags = modifiers.flags | (0 if part_of(node, "function_body") else Flag.SIGNATURE)
    own = walk.define(name, kind, node, flags)
    own.decorators = modifiers.annotations
    _function(walk, node, own)
    return None


@handlers.on("anonymous_function")
def anonymous_function(walk: JvmWalk, node: Node) -> Expr:
    return expr.Defined(_function(walk, node, walk.anonymous(node, Kind.FUNCTION)))


@handlers.on("secondary_constructor")
def secondary_constructor(walk: JvmWalk, node: Node) -> Expr:
    """It has no name, so its code counts as the class's."""
    types.modifiers_of(walk, node)
    with walk.in_scope(ScopeKind.FUNCTION):
        _parameters(walk, part_of(node, "function_value_parameters"))
        if delegation := part_of(node, "constructor_delegation_call"):
            call_with(walk, None, [delegation])
        walk.visit(part_of(node, "block"))
    return None


def _function(walk: JvmWalk, node: Node, own: Def) -> int:
    """A type before the parameters is that of an extension's receiver."""
    index, has_parameters = walk.facts.add(own), False
    with walk.in_scope(ScopeKind.FUNCTION, index):
        own.type_parameters = types.type_parameters(walk, node)
        _context_parameters(walk)
        for part in parts(node):
            if part.type == "function_value_parameters":
                own.parameters, has_parameters = _parameters(walk, part), True
            elif part.type in types.TYPES and has_parameters:
                own.type = walk.here(walk.visit(part), part)
            elif part.type in types.TYPES:
                _add_receiver(walk, part)
            elif part.type == "function_body":
                value = walk.visit(first_part(part))
                own.value = None if own.type else walk.here(value, part)
    return index


def _context_parameters(walk: JvmWalk) -> None:
    """They stand before their declaration, and no call passes them."""
    written, walk.context = walk.context, None
    _parameters(walk, written)


def _add_receiver(walk: JvmWalk, type: Node) -> None:
    _add_implicit(walk, keys.RECEIVER, type).type = walk.visit(type)


def _add_implicit(walk: JvmWalk, name: str, place: Node) -> Def:
    start, flags = walk.start(place), Flag.SYNTHETIC | Flag.DISTINCT
    variable = Def(name, Kind.VARIABLE, walk.scope, start, start, start, flags)
    walk.facts.add(variable)
    return variable


def _parameters(walk: JvmWalk, node: Node | None) -> tuple[int, ...]:
    """The grammar puts a parameter's modifiers and its default value beside it."""
    indexes: list[int] = []
    flags = 0
    for part in parts(node):
        if part.type == "parameter_modifiers":
            flags = Flag.VARIADIC * any(walk.text(each) == "vararg" for each in parts(part))
            walk.visit(part)
        elif part.type == "parameter" and (name := part_of(part, "identifier")):
            own = walk.define(name, Kind.PARAMETER, part, flags)
            own.type, flags = parameter_type(types.declared_type(walk, part), flags), 0
            indexes.append(walk.facts.add(own))
        else:
            walk.visit(part)
            if indexes:
                walk.facts.defs[indexes[-1]].flags |= Flag.OPTIONAL
    return tuple(indexes)


def parameter_type(written: Expr, flags: int) -> Expr:
    return expr.builtin_type("_Array", written) if flags & Flag.VARIADIC else written


@handlers.on("lambda_literal")
def lambda_literal(walk: JvmWalk, node: Node) -> Expr:
    index = walk.facts.add(walk.anonymous(node, Kind.FUNCTION))
    subject, walk.lambda_subject = walk.lambda_subject, None
    passed = subject.value if subject and subject.name == "it" else None
    with walk.in_scope(ScopeKind.FUNCTION, index):
        if parameters := part_of(node, "lambda_parameters"):
            for parameter in parts(parameters):
                _declare(walk, parameter, parameter, passed)
        elif subject and subject.name == keys.RECEIVER:
            _add_implicit(walk, keys.RECEIVER, node).value = subject.value
        else:
            _add_implicit(walk, "it", node).value = passed
        for statement in parts(node)[bool(parameters) :]:
            walk.visit(statement)
    return expr.Defined(index)


@handlers.on("property_declaration")
def property_declaration(walk: JvmWalk, node: Node) -> Expr:
    modifiers, variable = types.modifiers_of(walk, node), part_of(node, *_VARIABLES)
    if variable is None:
        return None
    rest = [part for part in parts(node) if part.start_byte >= variable.end_byte]
    name = part_of(variable, "identifier")
    if name is None or not (walk.scope == 0 or walk.in_class_body()):
        _declare(walk, variable, node, next(iter([walk.visit(part) for part in rest]), None))
        return None
    own = walk.define(name, Kind.FIELD if walk.scope else Kind.VARIABLE, node, modifiers.flags)
    own.decorators = modifiers.annotations
    with walk.in_scope(ScopeKind.BLOCK, walk.facts.add(own)):
        types.type_parameters(walk, node)
        _context_parameters(walk)
        if extended := part_of(node, *types.TYPES):
            _add_receiver(walk, extended)
        own.type = walk.here(types.declared_type(walk, variable), name)
        values = [walk.here(walk.visit(part), part) for part in rest]
        own.value = next(iter(values), None)
    return None


@handlers.on("getter", "setter")
def property_accessor(walk: JvmWalk, node: Node) -> Expr:
    types.modifiers_of(walk, node)
    with walk.in_scope(ScopeKind.FUNCTION):
        type = types.declared_type(walk, node)
        if name := part_of(node, "identifier"):
            walk.add_local(name, name, type)
        return walk.here(walk.visit(first_part(part_of(node, "function_body"))), node)


def _declare(walk: JvmWalk, variable: Node, extent: Node, value: Expr) -> None:
    """Declares a local variable, or each of those that a value is taken apart into."""
    is_several = variable.type == "multi_variable_declaration"
    for each in parts(variable) if is_several else [variable]:
        if name := part_of(each, "identifier"):
            type = types.declared_type(walk, each)
            walk.add_local(name, extent, type, None if is_several else value)


@handlers.on("block", "when_expression")
def block(walk: JvmWalk, node: Node) -> Expr:
    with walk.in_scope():
        return walk.visit_children(node)


@handlers.on("when_subject")
def when_subject(walk: JvmWalk, node: Node) -> Expr:
    if variable := part_of(node, *_VARIABLES):
        _declare(walk, variable, node, walk.visit(parts(node)[-1]))
        return None
    return walk.visit_children(node)


@handlers.on("for_statement")
def for_statement(walk: JvmWalk, node: Node) -> Expr:
    variable = part_of(node, *_VARIABLES)
    rest = [part for part in parts(node) if variable and part.start_byte >= variable.end_byte]
    if variable is None or not rest:
        return walk.visit_children(node)
    element = expr.operation(walk.here(walk.visit(rest[0]), node), expr.ELEMENT)
    with walk.in_scope():
        _declare(walk, variable, variable, element)
        for body in rest[1:]:
            walk.visit(body)
    return None


@handlers.on("catch_block")
def catch_block(walk: JvmWalk, node: Node) -> Expr:
    with walk.in_scope():
        if name := part_of(node, "identifier"):
            walk.add_local(name, name, types.declared_type(walk, node))
        walk.visit(part_of(node, "block"))
    return None

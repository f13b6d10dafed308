"""A function's receiver, type parameters, parameters and results."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, ScopeKind
from ragnav_lsp.languages.extraction.syntax import add_type_parameter, parts
from ragnav_lsp.languages.go.extract import nodes, types
from ragnav_lsp.languages.go.extract.walk import GoWalk


def define_signature(walk: GoWalk, node: Node, index: int) -> int:
    """Fills in the function that has this index, and returns the scope of its body.

    Types are read in a scope around that one, where no parameter hides a name: `func(url url.URL)`.
    """
    facts, field, outer = walk.facts, node.child_by_field_name, walk.scope
    function = facts.defs[index]
    walk.scope = facts.add_scope(ScopeKind.BLOCK, outer, index)
    function.type_parameters = define_type_parameters(walk, field("type_parameters"))
    body = facts.add_scope(ScopeKind.FUNCTION, walk.scope, index)
    if receiver := field("receiver"):
        _define_receiver(walk, receiver, body)
    parameters = _parameters(walk, field("parameters"), Kind.PARAMETER, body)
    function.parameters = tuple(map(facts.add, parameters))
    function.type = _define_results(walk, node, body)
    walk.scope = outer
    return body


def define_type_parameters(walk: GoWalk, parameter_list: Node | None) -> tuple[int, ...]:
    indexes = []
    for declaration in parts(parameter_list):
        names = declaration.children_by_field_name("name")
        bound = types.declared_type(walk, declaration, len(names))
        indexes += [add_type_parameter(walk, name, declaration, bound) for name in names]
    return tuple(indexes)


def _define_receiver(walk: GoWalk, receiver: Node, body: int) -> None:
    """In `(s *Stack[T])`, T is this method's name for the first type parameter of Stack."""
    declared = nodes.receiver_type(receiver)
    if declared and declared.type == "generic_type":
        generic = walk.text(nodes.type_name(declared))
        for number, name in enumerate(parts(declared.child_by_field_name("type_arguments"))):
            type_parameter = walk.definition(name, Kind.TYPE_PARAMETER, name)
            type_parameter.value = expr.TypeParameterOf(generic, number)
            walk.facts.add(type_parameter)
    _add_named(walk, _parameters(walk, receiver, Kind.PARAMETER, body))


def _define_results(walk: GoWalk, function: Node, body: int) -> Expr:
    """Returns the function's result type. A result that has a name is a variable of the body."""
    result = function.child_by_field_name("result")
    if result is None:
        return expr.NULL
    if result.type != "parameter_list":
        return walk.here(types.visit_type(walk, result), function)
    results = _parameters(walk, result, Kind.VARIABLE, body)
    _add_named(walk, results)
    return types.result_type([variable.type for variable in results])


def _parameters(walk: GoWalk, parameter_list: Node | None, kind: int, body: int) -> list[Def]:
    """A definition for each place in the list, named or not, yet to be added to the facts."""
    parameters = []
    for declaration in parts(parameter_list):
        names = declaration.children_by_field_name("name")
        type, flags = types.declared_type(walk, declaration, len(names)), 0
        if declaration.type == "variadic_parameter_declaration":
            type, flags = expr.builtin_type("slice", type), Flag.VARIADIC
        type = walk.here(type, declaration)
        for name in names or (None,):
            if name is None or walk.is_blank(name):
                parameter = walk.anonymous(declaration, kind)
            else:
                parameter = walk.definition(name, kind, declaration)
            parameter.scope, parameter.type = body, type
            parameter.flags |= flags
            parameters.append(parameter)
    return parameters


def _add_named(walk: GoWalk, definitions: list[Def]) -> None:
    for definition in definitions:
        if definition.name:
            walk.facts.add(definition)

"""Type parameters with their constraints, and parameters."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role
from ragnav_lsp.languages.csharp import modifiers
from ragnav_lsp.languages.csharp.extract import attributes, nodes, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.syntax import parts


def define_type_parameters(walk: CSharpWalk, declaration: Node) -> tuple[int, ...]:
    """Defines them in the current scope, and adds them to those that the walk has in scope."""
    if (parameter_list := nodes.child(declaration, "type_parameter_list")) is None:
        return ()
    indexes: dict[str, int] = {}
    for parameter in parts(parameter_list):
        if name := parameter.child_by_field_name("name"):
            definition = walk.definition(name, Kind.TYPE_PARAMETER, parameter)
            definition.decorators = attributes.decorators_of(walk, parameter)
            indexes[definition.name] = walk.define(definition)
    walk.type_parameters += tuple(indexes.values())
    for clause in nodes.children(declaration, "type_parameter_constraints_clause"):
        name, *constraints = parts(clause)
        index = indexes.get(walk.use_name(name, Role.TYPE))
        written = (each.child_by_field_name("type") for each in constraints)
        bounds = [types.visit_type(walk, each) for each in written if each]
        if bounds and index is not None:
            walk.facts.defs[index].type = expr.union(bounds)
    return tuple(indexes.values())


def parameters(walk: CSharpWalk, parameter_list: Node | None) -> list[Def]:
    """A definition for each parameter, yet to be added to the facts."""
    if parameter_list is None:
        return []
    definitions = []
    for part in parts(parameter_list):
        if part.type == "parameter":
            definitions.append(parameter(walk, part))
        elif part.type == "attribute_list":
            walk.visit(part)
    # The grammar gives `params T[] rest` no node of its own.
    if name := parameter_list.child_by_field_name("name"):
        rest = walk.definition(name, Kind.PARAMETER, name, Flag.VARIADIC)
        rest.type = types.visit_type(walk, parameter_list.child_by_field_name("type"))
        definitions.append(rest)
    return definitions


def parameter(walk: CSharpWalk, node: Node) -> Def:
    name = node.child_by_field_name("name")
    if name is None:
        definition = walk.anonymous(node, Kind.PARAMETER)
    else:
        definition = walk.definition(name, Kind.PARAMETER, node)
    type = node.child_by_field_name("type")
    definition.type = types.visit_type(walk, type)
    if node.child_count > 2:
        definition.decorators = attributes.decorators_of(walk, node)
        if default := nodes.after(node, "="):
            definition.flags |= Flag.OPTIONAL
            walk.visit_expecting(default, expr.instance_of(definition.type))
    if type is not None and type.type == "nullable_type":
        definition.decorators += (modifiers.NULLABLE,)
    return definition


def extends_its_first(walk: CSharpWalk, parameter_list: Node | None) -> bool:
    """Whether the first parameter is marked `this`, as an extension method's is."""
    first = nodes.child(parameter_list, "parameter") if parameter_list else None
    return first is not None and "this" in attributes.keywords_of(walk, first)


def visit_body(walk: CSharpWalk, body: Node | None, result: Expr) -> None:
    """Visits a block or `=> value`. `result` is a value of the type that it should return."""
    outer = walk.result, walk.returned
    walk.result, walk.returned = result, None
    if body is not None and body.type == "arrow_expression_clause":
        walk.visit_expecting(nodes.last_operand(body), result)
    elif body is not None:
        walk.visit_children(body)
    walk.result, walk.returned = outer

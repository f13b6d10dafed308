"""Lambdas and anonymous methods. A parameter with no type has that of the expected delegate's."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, ScopeKind
from ragnav_lsp.languages.csharp import intrinsics
from ragnav_lsp.languages.csharp.extract import attributes, nodes, signatures, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers

handlers = Handlers[CSharpWalk]()


@handlers.on("lambda_expression", "anonymous_method_expression")
def lambda_expression(walk: CSharpWalk, node: Node) -> Expr:
    delegate = walk.shared(walk.expected(node), node)
    definition = walk.anonymous(node, Kind.FUNCTION)
    index = walk.facts.add(definition)
    outer = walk.open_scope(ScopeKind.FUNCTION, index)
    attributes.decorators_of(walk, node)
    definition.type = walk.here(types.visit_type(walk, node.child_by_field_name("type")), node)
    if parameter_list := node.child_by_field_name("parameters"):
        definition.parameters = tuple(map(walk.define, _parameters(walk, parameter_list, delegate)))
    else:
        definition.flags |= Flag.VARIADIC  # `delegate { ... }` suits any parameters
    result: Expr = expr.Call(delegate) if delegate else None
    is_async = "async" in attributes.keywords_of(walk, node)
    body = node.child_by_field_name("body") or nodes.child(node, "block")
    value = _visit_body(walk, body, expr.operation(result, expr.AWAITED) if is_async else result)
    definition.value = walk.here(
        expr.builtin_instance("__Task", value) if is_async else value, node
    )
    walk.scope = outer
    return expr.Defined(index)


def _parameters(walk: CSharpWalk, parameter_list: Node, delegate: Expr) -> list[Def]:
    if parameter_list.type == "parameter_list":
        parameters = signatures.parameters(walk, parameter_list)
    else:
        parameters = [walk.definition(parameter_list, Kind.PARAMETER, parameter_list)]
    for number, parameter in enumerate(parameters):
        if parameter.type is None and delegate:
            parameter.value = expr.ParameterOf(delegate, number)
    return parameters


def _visit_body(walk: CSharpWalk, body: Node | None, result: Expr) -> Expr:
    """Returns the value of the body. A block that returns nothing has the type `void`."""
    if body is None or body.type != "block":
        return walk.visit_expecting(body, result)
    outer = walk.result, walk.returned
    returned: list[Expr] = []
    walk.result, walk.returned = result, returned
    walk.visit_children(body)
    walk.result, walk.returned = outer
    return intrinsics.common_type(returned) if returned else intrinsics.VOID

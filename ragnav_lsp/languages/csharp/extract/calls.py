"""Calls and their arguments.

Each call is stored once. The use of its callee's name refers to it, so that the arguments can
choose an overload, and so does each argument that takes its type from its parameter.
"""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.facts.receiver import BARE, KeywordOf
from ragnav_lsp.languages.csharp import intrinsics, keys
from ragnav_lsp.languages.csharp.extract import expressions, nodes, types
from ragnav_lsp.languages.csharp.extract.walk import CSharpWalk
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import parts

handlers = Handlers[CSharpWalk]()

_MEMBER_ACCESSES = ("member_access_expression", "member_binding_expression")


@handlers.on("invocation_expression")
def invocation(walk: CSharpWalk, node: Node) -> Expr:
    function = node.child_by_field_name("function") or node.children[0]
    arguments = parts(node.child_by_field_name("arguments"))
    kind = function.type
    if kind == "identifier" and walk.text(function) == "nameof":
        for argument in arguments:
            walk.visit(nodes.last_operand(argument))
        return intrinsics.STRING
    slot = walk.reserve(node)
    name = function.child_by_field_name("name") if kind in _MEMBER_ACCESSES else None
    if name is None and kind not in ("identifier", "generic_name"):
        complete_call(walk, slot, walk.visit(function), arguments)
        return slot
    receiver = expressions.receiver_of(walk, function, name) if name else None
    identifier, type_arguments = types.simple_name(walk, name or function)
    word = walk.use_name(identifier, Role.CALL, receiver if name else BARE, slot)
    key = keys.of_call(word, len(type_arguments))
    callee = expr.Attribute(receiver, key) if name else key
    walk.note_call(word, node, complete_call(walk, slot, callee, arguments, type_arguments))
    return slot


def complete_call(
    walk: CSharpWalk,
    slot: expr.Shared,
    callee: Expr,
    arguments: Sequence[Node],
    type_arguments: tuple[Expr, ...] = (),
) -> expr.Call:
    """Visits the arguments, and puts the call in the place that was reserved for it."""
    positional: list[Expr] = []
    named: list[expr.Keyword] = []
    last_unnamed = max(
        (number for number, each in enumerate(arguments) if not each.child_by_field_name("name")),
        default=-1,
    )
    for number, argument in enumerate(arguments):
        name = argument.child_by_field_name("name")
        keyword = walk.use_name(name, Role.WRITE, KeywordOf(callee), slot) if name else ""
        if number <= last_unnamed:  # a named argument before an unnamed one is in its own place
            positional.append(_argument(walk, argument, expr.ExpectedArgument(slot, number)))
        else:
            value = _argument(walk, argument, expr.ExpectedArgument(slot, keyword))
            named.append(expr.Keyword(keyword, value))
    call = expr.Call(callee, tuple(positional), tuple(named), type_arguments)
    walk.facts.fill(slot, call)
    return call


def _argument(walk: CSharpWalk, argument: Node, expected: Expr) -> Expr:
    *before, node = argument.children or (argument,)
    passing = before[-1].type if before else ""
    if passing == "out" and node.type != "declaration_expression":
        value = walk.visit_as(node, Role.WRITE)
    else:
        value = walk.visit_expecting(node, expected)
    return expr.Operation(value, keys.BY_REFERENCE) if passing in ("ref", "out") else value

"""Operators and `?:`, and what each shows when its truth is tested.

Long chains are walked without recursion.
"""

from __future__ import annotations

import itertools
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import Step, first_part, operator_chain
from ragnav_lsp.languages.typescript.extract import expressions, literals, narrowing
from ragnav_lsp.languages.typescript.extract.walk import PRIMITIVE, STRING, ScriptWalk, is_reference

handlers = Handlers[ScriptWalk]()

_LOGICAL = ("&&", "||", "??")
_TYPEOF: dict[str, Expr] = {
    "function": expr.Signature((), None),
    "string": STRING,
    **dict.fromkeys(("number", "boolean"), PRIMITIVE),
}
_FALSE, _TRUE = expr.Literal("false", PRIMITIVE.name), expr.Literal("true", PRIMITIVE.name)


class Condition(NamedTuple):
    value: Expr
    proof: narrowing.Proof = narrowing.NOTHING


def condition(walk: ScriptWalk, node: Node | None, expected: Expr = None) -> Condition:
    """Visits an expression whose truth is tested."""
    while node and node.type == "parenthesized_expression" and node.named_child_count == 1:
        node = node.named_child(0)
    if node is None:
        return Condition(None)
    kind = node.type
    if kind == "binary_expression":
        walk.descend()
        tested = _binary(walk, node, expected)
        walk.ascend()
        return tested
    if kind == "unary_expression" and walk.source.startswith(b"!", node.start_byte):
        walk.descend()
        proof = condition(walk, node.child_by_field_name("argument")).proof
        walk.ascend()
        return Condition(None, proof.negated())
    value = walk.visit_expecting(node, expected)
    if walk.is_typed and kind == "call_expression":
        return Condition(value, _predicate(walk, node, value))
    if walk.is_typed and isinstance(value, expr.Attribute):
        return Condition(value, _truthy(value))
    return Condition(value)


def _predicate(walk: ScriptWalk, node: Node, value: Expr) -> narrowing.Proof:
    """What a call shows if its function turns out to be a type predicate."""
    if not isinstance(call := walk.unshared(value), expr.Call):
        return narrowing.NOTHING
    receiver = expr.receiver_of(call)
    subject = call.arguments[0] if call.arguments else receiver
    if not is_reference(subject):
        return narrowing.NOTHING
    proven = expr.Attribute(walk.repeatable(value, node), "__proven__")
    return narrowing.check(subject, "", (expr.TypeOf(proven),))


def _truthy(member: expr.Attribute) -> narrowing.Proof:
    """`if (result.ok)` tells apart the alternatives whose `ok` is `true` and `false`."""
    if not is_reference(member.base) or isinstance(member.base, expr.Self):
        return narrowing.NOTHING
    return narrowing.Proof(
        {member.base: narrowing.Check(member.name, (_FALSE,), False)},
        {member.base: narrowing.Check(member.name, (_TRUE,), False)},
    )


@handlers.on("unary_expression")
def unary_expression(walk: ScriptWalk, node: Node) -> Expr:
    walk.visit(node.child_by_field_name("argument"))
    return None


@handlers.on("binary_expression")
def binary_expression(walk: ScriptWalk, node: Node) -> Expr:
    return _binary(walk, node, walk.expected(node)).value


def _binary(walk: ScriptWalk, node: Node, expected: Expr) -> Condition:
    first, steps = operator_chain(node)
    if not steps:
        return Condition(walk.visit_children(node))
    if all(step.operator == "+" for step in steps):
        pieces = [walk.visit(first), *(walk.visit(step.right) for step in steps)]
        return Condition(literals.joined(pieces, node))
    expected = _for_each_arm(walk, expected, node)
    if steps[0].operator in _LOGICAL:
        left = condition(walk, first, expected)
    else:
        left = Condition(walk.visit(first))
    for operator, run in itertools.groupby(steps, key=lambda step: step.operator):
        if operator in _LOGICAL:
            operands = [step.right for step in run if step.right]
            left = _logical(walk, left, operator, operands, expected) if operands else left
        else:
            for step in run:
                left = Condition(None, _comparison(walk, step, left.value, walk.visit(step.right)))
    return left


def _logical(
    walk: ScriptWalk, first: Condition, operator: str, operands: list[Node], expected: Expr
) -> Condition:
    """A run of one operator. Each operand is reached only if those before it went one way."""
    if not expected and operator != "&&" and any(map(walk.takes_context, operands)):
        expected = walk.shared(first.value, operands[0])
    values, proofs = [first.value], [first.proof]
    for operand in operands:
        shown = proofs[-1].if_true if operator == "&&" else proofs[-1].if_false
        if shown and operator != "??":
            narrowing.assume(walk, shown, walk.start(operand), walk.end(operands[-1]))
        value, proof = condition(walk, operand, expected)
        values.append(value)
        proofs.append(proof)
    if operator == "&&":
        return Condition(values[-1], narrowing.conjunction(proofs))
    return Condition(expr.union(values), narrowing.disjunction(proofs))


def _comparison(walk: ScriptWalk, step: Step, left: Expr, right: Expr) -> narrowing.Proof:
    if step.operator == "instanceof":
        return narrowing.check(left, "", (right,))
    if step.operator == "in" and isinstance(left, expr.Literal) and left.text:
        return narrowing.check(right, left.text, ())
    if step.operator not in ("===", "==", "!==", "!="):
        return narrowing.NOTHING
    tested = step.left
    if isinstance(left, expr.Literal) and step.right:
        tested, left, right = step.right, right, left
    proof = equality(walk, tested, left, (right,)) if is_tag(right) else narrowing.NOTHING
    return proof if step.operator[0] == "=" else proof.negated()


def is_tag(value: Expr) -> bool:
    return isinstance(value, expr.Literal) or is_reference(value)


def equality(walk: ScriptWalk, node: Node, value: Expr, tags: tuple[Expr, ...]) -> narrowing.Proof:
    """What it shows that the expression `node`, whose value is given, is one of `tags`."""
    if node.type == "unary_expression" and walk.source.startswith(b"typeof", node.start_byte):
        named = (_TYPEOF.get(tag.text) if isinstance(tag, expr.Literal) else None for tag in tags)
        return narrowing.check(expressions.reference(walk, first_part(node)), "", tuple(named))
    if isinstance(value, str) and (bound := walk.facts.bound(value, walk.scope)):
        variable = walk.facts.defs[bound[0]]  # `const { kind } = shape` stands for `shape.kind`
        value = variable.value if variable.kind == Kind.CONSTANT else None
    if isinstance(value, expr.Attribute):
        return narrowing.check(value.base, value.name, tags)
    return narrowing.NOTHING


def _for_each_arm(walk: ScriptWalk, expected: Expr, node: Node) -> Expr:
    is_short = expected is None or isinstance(expected, expr.ExpectedArgument)
    return expected if is_short else walk.repeatable(expected, node)


@handlers.on("ternary_expression")
def ternary_expression(walk: ScriptWalk, node: Node) -> Expr:
    expected = _for_each_arm(walk, walk.expected(node), node)
    values, is_narrowed = [], False
    rest: Node | None = node
    while rest and rest.type == "ternary_expression":
        child = rest.child_by_field_name
        proof = condition(walk, child("condition")).proof
        is_narrowed = is_narrowed or proof != narrowing.NOTHING
        if consequence := child("consequence"):
            narrowing.assume_in(walk, proof.if_true, consequence)
            value = walk.visit_expecting(consequence, expected)
            values.append(walk.here(value, consequence) if is_narrowed else value)
        if rest := child("alternative"):
            narrowing.assume_in(walk, proof.if_false, rest)
    if rest:
        value = walk.visit_expecting(rest, expected)
        values.append(walk.here(value, rest) if is_narrowed else value)
    return expr.union(values)

"""Records what `isinstance` tests show about a name, as guards."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.position import Position
from ragnav_lsp.languages.extraction.syntax import (
    OperatorChain,
    parts,
)
from ragnav_lsp.languages.python.extract.walk import (
    PythonWalk,
)


def may_narrow(walk: PythonWalk, test: Node) -> bool:
    """A quick check that spares most conditions a closer look."""
    return walk.source.find(b"isinstance", test.start_byte, test.end_byte) >= 0


def narrow(walk: PythonWalk, test: Node, holds: bool, start: Position, end: Position) -> bool:
    """Adds the guards for a stretch in which `test` is `holds`, and says whether there were any."""
    if not may_narrow(walk, test):
        return False
    pending, has_narrowed = [(test, holds)], False
    while pending:
        node, holds = pending.pop()
        children = parts(node)
        if node.type in ("not_operator", "parenthesized_expression") and children:
            pending.append((children[0], holds != (node.type == "not_operator")))
        elif node.type == "boolean_operator":
            operator = node.child_by_field_name("operator")
            if operator and (operator.type == "and") == holds:
                pending += [(operand, holds) for operand in children]
        elif node.type == "call" and holds and walk.text(children[0]) == "isinstance":
            arguments = parts(children[-1])
            if len(arguments) == 2:
                subject, classes = dotted_name(walk, arguments[0]), _classes(walk, arguments[1])
                walk.facts.add_guard(subject, classes, start, end)
                has_narrowed = True
    return has_narrowed


def narrow_operands(walk: PythonWalk, chain: OperatorChain, end: Position) -> None:
    """Each operand of `a and b or c` runs only if those before it came out a certain way."""
    conjuncts = [step.right for step in chain.steps if step.operator == "and" and step.right]
    previous, previous_operator = chain.first, ""
    for left, operator, right in chain.steps:
        if right:
            last = walk.end(conjuncts[-1]) if operator == "and" else end
            test = previous if operator == previous_operator else left
            narrow(walk, test, operator == "and", walk.start(right), last)
            previous, previous_operator = right, operator


def dotted_name(walk: PythonWalk, node: Node) -> Expr:
    """The expression for a name such as `a.b.c`, with no use recorded."""
    if node.type == "named_expression":
        node = node.named_children[0]
    first, *members = names = walk.text(node).split(".")
    if not all(name.isidentifier() for name in names):
        return None
    name: Expr = first
    for member in members:
        name = expr.Attribute(name, member)
    return name


def _classes(walk: PythonWalk, node: Node) -> Expr:
    """The type that the second argument of `isinstance` stands for."""
    pending, classes = [node], []
    while pending:
        node = pending.pop()
        if node.type in ("tuple", "binary_operator", "parenthesized_expression"):
            pending += reversed(parts(node))
        else:
            classes.append(dotted_name(walk, node))
    return expr.union(classes)

"""What a condition shows about the names in it, and the stretch of text for which that holds."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.languages.base import Language
from ragnav_lsp.languages.extractor import parts
from ragnav_lsp.languages.typescript.extract.context import STRING, attribute, type_of
from ragnav_lsp.languages.typescript.extract.types import Types

_HEAVIEST = 16
_TYPEOF: dict[str, Expr] = {
    "'function": (expr.SIGNATURE, [], None),
    "'string": STRING,
    **dict.fromkeys(("'number", "'boolean"), (expr.BUILTIN, "Number")),
}


class Step(NamedTuple):
    """`narrow` turns a value into what is left of it, and mentions it `weight` times at most."""

    narrow: Callable[[Expr], Expr]
    weight: int = 1


Shown = dict[Expr, Step]
"""By subject."""


class Proof(NamedTuple):
    if_true: Shown
    if_false: Shown


NOTHING = Proof({}, {})


class Narrowing(Types):
    def __init__(self, language: Language, text: bytes) -> None:
        super().__init__(language, text)
        self.proofs: dict[int, Proof] = {}
        """For the conditions that have been visited, by node."""

    def proof(self, node: Node | None) -> Proof:
        return self.proofs.pop(node.id, NOTHING) if node else NOTHING

    def condition(self, node: Node | None) -> Proof:
        self.visit(node)
        return self.proof(node)

    def assume(self, shown: Shown, start: int, end: int) -> None:
        for subject, step in shown.items():
            self.facts.add_guard(subject, (expr.TYPEOF, step.narrow(subject)), start, end)

    def forget(self, subject: Expr, position: int) -> None:
        """An assignment ends what was known of its target."""
        for guard in self.facts.guards.get(expr.last_name(subject), ()):
            if guard.start <= position < guard.end and guard.subject == subject:
                guard.end = position

    def compared(self, node: Node, operator: str, left: Expr, right: Expr) -> Proof:
        """What `left operator right` shows. `node` is the left operand."""
        if operator == "instanceof":
            return of_type(left, right)
        if operator == "in" and left and left[0] == expr.LITERAL and is_reference(right):
            name = left[1][1:]
            return Proof({right: Step(lambda v: (expr.TAGGED, v, name, [], True))}, {})
        if operator not in ("===", "==", "!==", "!="):
            return NOTHING
        proof = self.equal(node, left, [right])
        return proof if operator[0] == "=" else Proof(proof.if_false, proof.if_true)

    def equal(self, node: Node, value: Expr, tags: list[Expr]) -> Proof:
        """What it shows that the expression `node` is one of `tags`."""
        if not all(tag and (tag[0] == expr.LITERAL or is_reference(tag)) for tag in tags):
            return NOTHING
        if self.source.startswith(b"typeof", node.start_byte) and node.type == "unary_expression":
            types = [_TYPEOF.get(tag[1]) if tag[0] == expr.LITERAL else None for tag in tags]
            subject = self._spelt(next(iter(parts(node)), None))
            return of_type(subject, expr.union(types)) if all(types) else NOTHING
        if not value or not is_reference(value) or value[0] != expr.ATTR:
            return NOTHING
        return _both(value[1], lambda v, holds: (expr.TAGGED, v, value[2], tags, holds))

    def _spelt(self, node: Node | None) -> Expr:
        """The expression of a name or a member, with no use recorded."""
        if node and node.type == "member_expression":
            name, holder = node.child_by_field_name("property"), node.child_by_field_name("object")
            is_short = node.end_byte - node.start_byte < 200
            return attribute(self._spelt(holder), self.text(name)) if name and is_short else None
        if node and node.type == "this":
            return self.frame.this
        return self.text(node) if node and node.type == "identifier" else None


def of_type(subject: Expr, type: Expr) -> Proof:
    return _both(subject, lambda v, holds: (expr.REFINED, v, type, holds)) if type else NOTHING


def predicated(subject: Expr, call: Expr) -> Proof:
    """What a call shows if its function turns out to be a type predicate."""
    return of_type(subject, type_of(attribute(call, "__proven__")))


def _both(subject: Expr, narrow: Callable[[Expr, bool], Expr]) -> Proof:
    if not is_reference(subject):
        return NOTHING
    return Proof(
        {subject: Step(lambda v: narrow(v, True))}, {subject: Step(lambda v: narrow(v, False))}
    )


def is_reference(value: Expr) -> bool:
    """Whether it is a name, or a member of a name or of `this`."""
    while isinstance(value, tuple) and value[0] == expr.ATTR:
        value = value[1]
    return isinstance(value, str) or (isinstance(value, tuple) and value[0] == expr.SELF)


def joined(operator: str, left: Proof, right: Proof) -> Proof:
    if operator == "&&":
        return Proof(_all(left.if_true, right.if_true), _any(left.if_false, right.if_false))
    return Proof(_any(left.if_true, right.if_true), _all(left.if_false, right.if_false))


def _all(first: Shown, second: Shown) -> Shown:
    found = first | second
    for subject in first.keys() & second.keys():
        a, b = first[subject], second[subject]
        if (weight := a.weight * b.weight + 1) <= _HEAVIEST:
            found[subject] = _chained(a, b, weight)
    return found


def _chained(a: Step, b: Step, weight: int) -> Step:
    return Step(lambda v: b.narrow(a.narrow(v)), weight)


def _any(first: Shown, second: Shown) -> Shown:
    found = {s: _either(step, second[s]) for s, step in first.items() if s in second}
    return {subject: step for subject, step in found.items() if step.weight <= _HEAVIEST}


def _either(a: Step, b: Step) -> Step:
    return Step(lambda v: (expr.UNION, a.narrow(v), b.narrow(v)), a.weight + b.weight)

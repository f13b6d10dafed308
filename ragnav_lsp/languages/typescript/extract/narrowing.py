"""What a condition shows about the names in it, and the guards that record that.

A guard narrows what the guards around its start have left. So each test is recorded once, and a run
of early returns or a chain of `&&` takes space in proportion to its length.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.position import Position
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk, is_reference


class Check(NamedTuple):
    """The subject's `member` is one of `options` or, with no member, its type is one of them.

    With no options, the subject has the member. Unless `holds`, the opposite is so.
    """

    member: str
    options: tuple[Expr, ...]
    holds: bool


class Combination(NamedTuple):
    tests: list[Check | Combination]
    all_hold: bool
    """If not, at least one does."""


Shown: TypeAlias = Mapping[Expr, Check | Combination]
"""What is known of each subject."""


class Proof(NamedTuple):
    if_true: Shown
    if_false: Shown

    def negated(self) -> Proof:
        return Proof(self.if_false, self.if_true)


NOTHING = Proof({}, {})


def check(subject: Expr, member: str, options: tuple[Expr, ...]) -> Proof:
    """What a test of one subject shows either way. `Check` explains the arguments."""
    if not is_reference(subject) or not all(options):
        return NOTHING
    return Proof({subject: Check(member, options, True)}, {subject: Check(member, options, False)})


def conjunction(proofs: Sequence[Proof]) -> Proof:
    """What `a && b && …` shows."""
    if_true: dict[Expr, list[Check | Combination]] = {}
    for proof in proofs:
        for subject, test in proof.if_true.items():
            if_true.setdefault(subject, []).append(test)
    if_false = {
        subject: _combine([proof.if_false[subject] for proof in proofs], all_hold=False)
        for subject in proofs[0].if_false
        if all(subject in proof.if_false for proof in proofs)
    }
    return Proof({subject: _combine(tests, True) for subject, tests in if_true.items()}, if_false)


def disjunction(proofs: Sequence[Proof]) -> Proof:
    """What `a || b || …` shows."""
    return conjunction([proof.negated() for proof in proofs]).negated()


def _combine(tests: list[Check | Combination], all_hold: bool) -> Check | Combination:
    """Checks of one member merge: "is a or is b" into "is one of", and likewise "is none of"."""
    if len(tests) == 1:
        return tests[0]
    options: dict[str, list[Expr]] = {}
    combined: list[Check | Combination] = []
    for test in tests:
        if isinstance(test, Check) and test.options and test.holds != all_hold:
            options.setdefault(test.member, []).extend(test.options)
        else:
            combined.append(test)
    combined += [Check(member, tuple(merged), not all_hold) for member, merged in options.items()]
    return combined[0] if len(combined) == 1 else Combination(combined, all_hold)


def assume(walk: ScriptWalk, shown: Shown, start: Position, end: Position) -> None:
    """Records that what was shown holds from `start` to `end`."""
    for subject, test in shown.items():
        if name := expr.last_name(subject):
            type = expr.TypeOf(_narrowed(walk, subject, test, start - 1))
            walk.facts.add_guard(subject, type, start, end)
            walk.open_guards.setdefault(subject, []).append(walk.facts.guards[name][-1])


def assume_in(walk: ScriptWalk, shown: Shown, node: Node) -> None:
    if shown:
        assume(walk, shown, walk.start(node), walk.end(node))


def forget(walk: ScriptWalk, subject: Expr, position: Position) -> None:
    """An assignment ends what was known of its target, and cancels what was to be known later."""
    if is_reference(subject) and (guards := walk.open_guards.get(subject)):
        for guard in guards:
            guard.end = min(guard.end, position)
        guards.clear()


def _narrowed(walk: ScriptWalk, value: Expr, test: Check | Combination, before: Position) -> Expr:
    if isinstance(test, Check):
        if test.member:
            return expr.Discriminated(value, test.member, test.options, test.holds)
        return expr.Narrowed(value, expr.union(test.options), test.holds)
    if not test.all_hold:
        return expr.Union(tuple(_narrowed(walk, value, part, before) for part in test.tests))
    for part in test.tests[:-1]:
        value = walk.facts.share(_narrowed(walk, value, part, before), walk.scope, before)
    return _narrowed(walk, value, test.tests[-1], before)

"""`if`, `while` and `switch`: over which stretch of text each of their tests holds.

A guard for the code after a statement is made before the statement's branches are visited, so that
an assignment in one of them cancels it.
"""

from __future__ import annotations

from collections.abc import Iterable

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.position import Position
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.typescript.extract import conditions, narrowing
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

handlers = Handlers[ScriptWalk]()

_JUMPS = ("return_statement", "throw_statement", "continue_statement", "break_statement")


@handlers.on("if_statement")
def if_statement(walk: ScriptWalk, node: Node) -> Expr:
    """If all branches up to one leave, its test is also known to be false after the statement."""
    link: Node | None = node
    all_leave = True
    while link and link.type == "if_statement":
        child = link.child_by_field_name
        proof = conditions.condition(walk, child("condition")).proof
        link = first_part(child("alternative"))
        if (consequence := child("consequence")) is None:
            continue
        has_else = link is not None and link.type != "if_statement"
        if proof.if_true and all_leave and has_else and _leaves(link):
            narrowing.assume(walk, proof.if_true, walk.end(node) + 1, _end_of_block(walk, node))
        narrowing.assume_in(walk, proof.if_true, consequence)
        walk.visit(consequence)
        if proof.if_false or link:
            all_leave = all_leave and _leaves(consequence)
        if proof.if_false and (all_leave or link):
            goes_on = all_leave and not (has_else and _leaves(link))
            end = _end_of_block(walk, node) if goes_on else walk.end(node)
            narrowing.assume(walk, proof.if_false, walk.end(consequence) + 1, end)
    walk.visit(link)
    return None


@handlers.on("while_statement")
def while_statement(walk: ScriptWalk, node: Node) -> Expr:
    proof = conditions.condition(walk, node.child_by_field_name("condition")).proof
    if body := node.child_by_field_name("body"):
        narrowing.assume_in(walk, proof.if_true, body)
        walk.visit(body)
    return None


@handlers.on("switch_statement")
def switch_statement(walk: ScriptWalk, node: Node) -> Expr:
    """A case's body is reached by its own tag, and by those of the cases that fall through."""
    tested = first_part(node.child_by_field_name("value"))
    if tested is None:
        return walk.visit_children(node)
    value, cases = walk.visit(tested), parts(node.child_by_field_name("body"))
    if tested.type == "true":
        return _switch_on_conditions(walk, cases)
    tags = {case: walk.visit(case.child_by_field_name("value")) for case in cases}

    def among(options: Iterable[Expr]) -> narrowing.Proof:
        listed = tuple(options)
        is_usable = listed and all(map(_is_option, listed))
        return conditions.equality(walk, tested, value, listed) if is_usable else narrowing.NOTHING

    def entering(chosen: list[Node]) -> narrowing.Shown:
        """What it shows that the switch jumped to one of these cases."""
        if all(case.type != "switch_default" for case in chosen):
            return among(tags[case] for case in chosen).if_true
        inside = set(chosen)
        return among(tags[case] for case in cases if case not in inside).if_false

    runs = _runs(cases)
    exiting = {case for run in runs if _exits(walk, run) for case in run}
    if any(case.type == "switch_default" for case in exiting):
        after = entering([case for case in cases if case not in exiting])
    else:
        after = among(tags[case] for case in cases if case in exiting).if_false
    with walk.block():
        if after:
            narrowing.assume(walk, after, walk.end(node) + 1, _end_of_block(walk, node))
        for run in runs:
            reaching: list[Expr] = []
            is_default = False
            for index, case in enumerate(run):
                reaching.append(tags[case])
                is_default = is_default or case.type == "switch_default"
                if not (body := case.children_by_field_name("body")):
                    continue
                shown = entering(run[: index + 1]) if is_default else among(reaching).if_true
                _case_body(walk, body, shown)
                if case is not run[-1]:  # the tags so far are stored once, for the cases below
                    is_default, is_usable = False, all(map(_is_option, reaching))
                    reaching = [walk.shared(expr.union(reaching), case) if is_usable else None]
    return None


def _is_option(tag: Expr) -> bool:
    return conditions.is_tag(tag) or isinstance(tag, expr.Shared)


def _switch_on_conditions(walk: ScriptWalk, cases: list[Node]) -> Expr:
    """`switch (true)`. Only a case that nothing falls into is narrowed."""
    with walk.block():
        for run in _runs(cases):
            for case in run:
                proof = conditions.condition(walk, case.child_by_field_name("value")).proof
                if body := case.children_by_field_name("body"):
                    _case_body(walk, body, proof.if_true if case is run[0] else {})
    return None


def _case_body(walk: ScriptWalk, body: list[Node], shown: narrowing.Shown) -> None:
    narrowing.assume(walk, shown, walk.start(body[0]), walk.end(body[-1]))
    for statement in body:
        walk.visit(statement)


def _runs(cases: list[Node]) -> list[list[Node]]:
    """Groups the cases that fall through with the one that they fall into."""
    runs: list[list[Node]] = [[]]
    for case in cases:
        runs[-1].append(case)
        if _leaves(case):
            runs.append([])
    return runs if runs[-1] else runs[:-1]


def _exits(walk: ScriptWalk, run: list[Node]) -> bool:
    """Whether these cases surely never go on to the code after their switch."""
    has_break = walk.source.find(b"break", run[0].start_byte, run[-1].end_byte) >= 0
    return not has_break and _leaves(run[-1])


def _end_of_block(walk: ScriptWalk, statement: Node) -> Position:
    """The end of the statements that run after this one in its block."""
    parent = statement.parent
    return walk.end(statement if parent is None or parent.type.endswith("statement") else parent)


def _leaves(statement: Node | None) -> bool:
    """Whether control never goes on to what follows."""
    while statement:
        if statement.type in ("statement_block", "else_clause", "switch_case", "switch_default"):
            statement = next(reversed(parts(statement)), None)
        elif statement.type == "if_statement":
            if not _leaves(statement.child_by_field_name("consequence")):
                return False
            statement = statement.child_by_field_name("alternative")
        else:
            return statement.type in _JUMPS
    return False

"""Statements that branch, loop or leave: where a binding holds, and where a test narrows a type."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.position import END_OF_FILE, Position
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    parts,
)
from ragnav_lsp.languages.extraction.walk import Branch
from ragnav_lsp.languages.python.extract import assignments, displays, narrowing
from ragnav_lsp.languages.python.extract.walk import (
    PythonWalk,
)

handlers = Handlers[PythonWalk]()

_LEAVES_FUNCTION = ("return_statement", "raise_statement")
_LEAVES_BLOCK = (*_LEAVES_FUNCTION, "continue_statement", "break_statement")


@handlers.on("return_statement")
def return_statement(walk: PythonWalk, node: Node) -> Expr:
    for child in parts(node):
        value = displays.visit_expecting(walk, child, walk.function.result)
        walk.function.returns.append(walk.here(value, child))
    return None


@handlers.on("assert_statement")
def assert_statement(walk: PythonWalk, node: Node) -> Expr:
    walk.visit_children(node)
    if narrowing.may_narrow(walk, node) and (test := first_part(node)):
        narrowing.narrow(walk, test, True, walk.end(node), _block_end(walk, node))
    return None


@handlers.on("if_statement")
def if_statement(walk: PythonWalk, node: Node) -> Expr:
    end = walk.end(node)
    for clause in (node, *node.children_by_field_name("alternative")):
        test = clause.child_by_field_name("condition")
        body = clause.child_by_field_name("consequence") or clause.child_by_field_name("body")
        walk.visit(test)
        if body is None:
            continue
        last_statement = _last_statement(body)
        if test and narrowing.may_narrow(walk, test):
            narrowing.narrow(walk, test, True, walk.start(body), walk.end(body))
            is_early_exit = clause is node and last_statement in _LEAVES_BLOCK
            false_until = _block_end(walk, node) if is_early_exit else end
            narrowing.narrow(walk, test, False, walk.end(body), false_until)
        _visit_branch(walk, body, END_OF_FILE if last_statement in _LEAVES_FUNCTION else end)
    if node.has_error:
        for child in node.named_children:
            if child.is_error:
                walk.visit(child)
    return None


@handlers.on("while_statement")
def while_statement(walk: PythonWalk, node: Node) -> Expr:
    for child in node.named_children:
        if child.type in ("block", "else_clause"):
            _visit_branch(walk, child)
        else:
            walk.visit(child)
    return None


@handlers.on("for_statement")
def for_statement(walk: PythonWalk, node: Node) -> Expr:
    target, iterable = node.child_by_field_name("left"), node.child_by_field_name("right")
    element = expr.operation(walk.visit(iterable), expr.ELEMENT)
    if target and iterable:
        outer, walk.branch = walk.branch, Branch(walk.end(node))
        first = len(walk.facts.defs)
        assignments.bind(walk, target, element, target)
        # The target takes effect only once the iterable, further on, has been read.
        for variable in walk.facts.defs[first:]:
            variable.end = max(variable.end, walk.end(iterable))
        walk.branch = outer
    for child in node.named_children:
        if child not in (target, iterable):
            _visit_branch(walk, child)
    return None


@handlers.on("try_statement")
def try_statement(walk: PythonWalk, node: Node) -> Expr:
    for child in node.named_children:
        if child.type == "finally_clause":
            walk.visit_children(child)
        else:
            _visit_branch(walk, child)
    return None


@handlers.on("except_clause")
def except_clause(walk: PythonWalk, node: Node) -> Expr:
    for child in node.named_children:
        if child.type == "as_pattern" and len(halves := parts(child)) == 2:
            caught = walk.visit(halves[0])
            if isinstance(caught, expr.Tuple):
                caught = expr.union(caught.items)
            assignments.bind(walk, halves[1], expr.Call(caught) if caught else None, halves[1])
        else:
            walk.visit(child)
    return None


@handlers.on("as_pattern")
def with_item(walk: PythonWalk, node: Node) -> Expr:
    """The `manager as name` of a `with` statement."""
    halves = parts(node)
    if len(halves) != 2:
        return walk.visit_children(node)
    method = "__aenter__" if walk.is_in_async_with else "__enter__"
    enter = expr.attribute(walk.visit(halves[0]), method)
    assignments.bind(walk, halves[1], expr.Call(enter) if enter else None, halves[1])
    return None


@handlers.on("with_statement")
def with_statement(walk: PythonWalk, node: Node) -> Expr:
    walk.is_in_async_with = walk.source.startswith(b"async", node.start_byte)
    return walk.visit_children(node)


def _visit_branch(walk: PythonWalk, body: Node, skip: Position = 0) -> None:
    """Visits code that may not run. Up to `skip` comes code that never runs after it."""
    outer, walk.branch = walk.branch, Branch(walk.end(body), skip)
    walk.visit(body)
    walk.branch = outer


def _block_end(walk: PythonWalk, statement: Node) -> Position:
    return walk.end(statement.parent or statement)


def _last_statement(block: Node) -> str:
    """The kind of the statement that a block ends in."""
    for statement in reversed(block.named_children):
        if not statement.is_extra:
            return statement.type
    return ""

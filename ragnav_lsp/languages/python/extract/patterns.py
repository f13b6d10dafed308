"""The `match` statement: the names that its patterns capture, and the classes that they test."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    parts,
)
from ragnav_lsp.languages.extraction.walk import Branch
from ragnav_lsp.languages.python.extract import assignments, strings
from ragnav_lsp.languages.python.extract.walk import (
    PythonWalk,
)

handlers = Handlers[PythonWalk]()


@handlers.on("match_statement")
def match_statement(walk: PythonWalk, node: Node) -> Expr:
    nodes = node.children_by_field_name("subject")
    values = [walk.visit(subject) for subject in nodes]
    subject = values[0] if len(values) == 1 else None
    matched = walk.repeatable(subject, nodes[0]) if subject else None
    body, branch = node.child_by_field_name("body"), walk.branch
    for case in body.named_children if body else ():
        walk.branch = Branch(walk.end(case), walk.end(node))
        for child in case.named_children:
            if child.type != "case_pattern":
                walk.visit(child)
            elif tested := _pattern(walk, child, matched):
                walk.facts.add_guard(subject, tested, walk.end(child), walk.end(case))
    walk.branch = branch
    return None


def _pattern(walk: PythonWalk, node: Node, subject: Expr) -> Expr:
    """Binds the captures of a pattern, and returns the class that it tests for."""
    walk.descend()
    children, tested = parts(node), None
    match node.type:
        case "dotted_name" if len(children) == 1:
            assignments.bind(walk, children[0], subject, children[0])
        case "dotted_name":
            _value_pattern(walk, node)
        case "class_pattern":
            tested = _value_pattern(walk, children[0])
            for argument in children[1:]:
                is_keyword = (first_part(argument) or argument).type == "keyword_pattern"
                _pattern(walk, argument, expr.instance_of(tested) if is_keyword else None)
        case "keyword_pattern":
            name = walk.use(children[0], Role.READ, subject)
            for inner in children[1:]:
                _pattern(walk, inner, expr.attribute(subject, name))
        case "dict_pattern":
            _mapping_pattern(walk, children, walk.shared(subject, node))
        case "as_pattern" if len(children) == 2:
            tested = _pattern(walk, children[0], subject)
            assignments.bind(walk, children[1], expr.instance_of(tested) or subject, children[1])
        case "splat_pattern" if children:
            assignments.bind(walk, children[0], None, children[0])
        case "case_pattern" | "union_pattern":
            classes = [_pattern(walk, inner, subject) for inner in children]
            tested = expr.union(classes) if classes and all(classes) else None
        case kind if kind != "string":
            for inner in children:
                _pattern(walk, inner, None)
    walk.ascend()
    return tested


def _mapping_pattern(walk: PythonWalk, keys_and_values: list[Node], subject: Expr) -> None:
    entry: Expr = None
    for node in keys_and_values:
        if node.type == "string":
            key = walk.visit(node)
            strings.use_as_key(walk, node, key, subject)
            entry = expr.Subscript(subject, (key,)) if subject else None
        else:
            _pattern(walk, node, entry)
            entry = None


def _value_pattern(walk: PythonWalk, dotted_name: Node) -> Expr:
    first, *members = dotted_name.named_children
    value: Expr = walk.use(first)
    for member in members:
        value = expr.Attribute(value, walk.use(member, Role.READ, value))
    return value

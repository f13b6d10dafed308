"""Constant folding for the small functions that import a name on demand.

It knows strings, lists, dicts and imports, and reads syntax only: none of the file's code runs.
Whatever else it meets is unknown. Where a condition is unknown, the first branch that returns
something known gives the result.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    operator_chain,
    parts,
)
from ragnav_lsp.languages.python.extract.walk import (
    PythonWalk,
)

_MAX_CALL_DEPTH = 4
"""Helpers that call helpers are followed this far, which also ends recursion."""
_OWN_PACKAGE = ("__name__", "__package__", "__spec__.parent", "__spec__.name")
"""These fold to "", which makes `f"{__name__}.tools"` the relative import `.tools`."""


@dataclass(frozen=True)
class Reference:
    """A module, or a name in one."""

    target: Expr


Constant: TypeAlias = "str | bool | Reference | list[Constant] | dict[str, Constant] | None"
"""None is unknown. A tuple or a set is a list."""
Variables: TypeAlias = dict[str, Constant]


class _Exit(NamedTuple):
    """A `return` or a `raise` that is reached."""

    result: Constant


class Folder:
    def __init__(self, walk: PythonWalk, definitions: dict[str, Node]) -> None:
        """`definitions` has the module's functions, and the values assigned to its names."""
        self._walk = walk
        self._definitions = definitions
        self._globals: Variables = {}
        self._call_depth = 0

    def call(self, function: Node, arguments: list[Constant]) -> Constant:
        if self._call_depth == _MAX_CALL_DEPTH:
            return None
        parameters = parts(function.child_by_field_name("parameters"))
        names = [self._walk.text(first_part(parameter) or parameter) for parameter in parameters]
        self._call_depth += 1
        outcome = self._run(
            function.child_by_field_name("body"), dict(zip(names, arguments, strict=False))
        )
        self._call_depth -= 1
        return outcome.result if outcome else None

    def _run(self, node: Node | None, variables: Variables) -> _Exit | None:
        if node is None:
            return None
        child = node.child_by_field_name
        match node.type:
            case "return_statement":
                return _Exit(self._fold(first_part(node), variables))
            case "raise_statement":
                return _Exit(None)
            case "expression_statement":
                self._fold(first_part(node), variables)
            case "import_statement" | "import_from_statement":
                self._import(node, variables)
            case "if_statement":
                return self._run_if(node, variables)
            case "match_statement":
                return self._run_match(node, variables)
            case "for_statement":
                for item in _items(self._fold(child("right"), variables)):
                    self._assign(child("left"), item, variables)
                    if outcome := self._run(child("body"), variables):
                        return outcome
            case "block" | "try_statement" | "with_statement" | "else_clause":
                for statement in node.named_children:
                    if outcome := self._run(statement, variables):
                        return outcome
        return None

    def _run_if(self, node: Node, variables: Variables) -> _Exit | None:
        for clause in (node, *node.children_by_field_name("alternative")):
            if clause.type == "else_clause":
                return self._run(clause, variables)
            test = self._fold(clause.child_by_field_name("condition"), variables)
            if test or test is None:
                outcome = self._run(clause.child_by_field_name("consequence"), variables)
                if test or (outcome and outcome.result):
                    return outcome
        return None

    def _run_match(self, node: Node, variables: Variables) -> _Exit | None:
        subject = self._fold(node.child_by_field_name("subject"), variables)
        for case in parts(node.child_by_field_name("body")):
            pattern = first_part(first_part(case))
            options = parts(pattern) if pattern and pattern.type == "union_pattern" else [pattern]
            if pattern is None or any(self._fold(option, {}) == subject for option in options):
                return self._run(case.child_by_field_name("consequence"), variables)
        return None

    def _import(self, node: Node, variables: Variables) -> None:
        text, source = self._walk.text, node.child_by_field_name("module_name")
        for item in node.children_by_field_name("name"):
            name, alias = (
                text(item.child_by_field_name("name") or item),
                item.child_by_field_name("alias"),
            )
            if source is None and alias is None:
                name = name.partition(".")[0]
            target = (
                expr.Attribute(expr.Module(text(source)), name) if source else expr.Module(name)
            )
            variables[text(alias) if alias else name] = Reference(target)

    def _assign(self, target: Node | None, value: Constant, variables: Variables) -> None:
        if target and target.type == "identifier":
            variables[self._walk.text(target)] = value
        elif target and target.type in ("pattern_list", "tuple_pattern"):
            for index, part in enumerate(parts(target)):
                self._assign(part, _at(value, index), variables)

    def _fold(self, node: Node | None, variables: Variables) -> Constant:
        if node is None:
            return None
        self._walk.descend()
        value = self._fold_node(node, variables)
        self._walk.ascend()
        return value

    def _fold_node(self, node: Node, variables: Variables) -> Constant:
        child, text = node.child_by_field_name, self._walk.text
        match node.type:
            case "identifier" | "attribute" if text(node) in _OWN_PACKAGE:
                return ""
            case "identifier":
                return (
                    variables[text(node)] if text(node) in variables else self._global(text(node))
                )
            case "attribute":
                return _member(self._fold(child("object"), variables), text(node.children[-1]))
            case "string_content":
                return text(node)
            case "string":
                return _joined([self._fold(part, variables) for part in node.named_children[1:-1]])
            case "parenthesized_expression" | "interpolation":
                return self._fold(first_part(node), variables)
            case "tuple" | "list" | "set" | "expression_list" | "pair":
                return [self._fold(part, variables) for part in parts(node)]
            case "dictionary":
                return _table([self._fold(pair, variables) for pair in parts(node)])
            case "dictionary_comprehension":
                body, *clauses = parts(node)
                return _table(list(self._comprehend(body, clauses, dict(variables))))
            case "assignment" | "named_expression":
                value = self._fold(child("right") or child("value"), variables)
                self._assign(node.children[0], value, variables)
                return value
            case "subscript":
                base, index = self._fold(child("value"), variables), node.named_children[-1]
                if re.fullmatch(r"-?\d", text(index)):
                    return _at(base, int(text(index)))
                return _at(base, self._fold(index, variables))
            case "not_operator":
                operand = self._fold(first_part(node), variables)
                return None if operand is None else not operand
            case "binary_operator" if (operator := child("operator")) and operator.type == "+":
                chain = operator_chain(node)
                terms = [chain.first, *(step.right for step in chain.steps)]
                return _joined([self._fold(term, variables) for term in terms])
            case "comparison_operator" if node.child_count == 3:
                left, operator, right = node.children
                return _compare(
                    self._fold(left, variables), operator.type, self._fold(right, variables)
                )
            case "none":
                return False
            case "call":
                return self._fold_call(node, variables)
        return None

    def _global(self, name: str) -> Constant:
        if name not in self._globals:
            self._globals[name] = None  # its value may mention it
            value = self._fold(self._definitions.get(name), {})
            is_bound = 0 in self._walk.facts.bindings.get(name, ())
            self._globals[name] = Reference(name) if value is None and is_bound else value
        return self._globals[name]

    def _comprehend(
        self, body: Node, clauses: list[Node], variables: Variables
    ) -> Iterator[Constant]:
        if not clauses:
            yield self._fold(body, variables)
            return
        for item in _items(self._fold(clauses[0].child_by_field_name("right"), variables)):
            self._assign(clauses[0].child_by_field_name("left"), item, variables)
            yield from self._comprehend(body, clauses[1:], variables)

    def _fold_call(self, node: Node, variables: Variables) -> Constant:
        callee, given = node.children[0], parts(node.children[-1])
        arguments = [
            self._fold(
                part.child_by_field_name("value") if part.type == "keyword_argument" else part,
                variables,
            )
            for part in given
        ]
        name = self._walk.text(callee.child_by_field_name("attribute") or callee)
        receiver = self._fold(callee.child_by_field_name("object"), variables)
        match name.lstrip("_"), receiver, arguments:
            case "import_module", _, [str(path), str(package)] if path.startswith("."):
                return Reference(expr.Module(package + path))
            case ("import_module", _, [str(path), *_]) | ("import__", _, [str(path), _, *_]) if (
                path
            ):
                return Reference(expr.Module(path))
            case "getattr", _, [holder, str(member), *_]:
                return _member(holder, member)
            case "locals" | "globals", _, []:
                return variables
            case "frozenset" | "set" | "tuple" | "list" | "sorted", None, [
                list() | dict() as items
            ]:
                return _items(items)
            case "get", dict(table), [str(key), *_]:
                return table.get(key, False)
            case "keys", dict(table), []:
                return list(table)
            case "items", dict(table), []:
                return [[key, value] for key, value in table.items()]
            case "split" | "partition" | "rsplit" | "rpartition", str(whole), [
                str(separator),
                *_,
            ] if separator:
                pieces = (
                    whole.rpartition(separator) if name[0] == "r" else whole.partition(separator)
                )
                return list(pieces if name.endswith("partition") else pieces[::2])
        helper = self._definitions.get(self._walk.text(callee))
        return (
            self.call(helper, arguments)
            if helper and helper.type == "function_definition"
            else None
        )


def _member(holder: Constant, name: str) -> Constant:
    return Reference(expr.Attribute(holder.target, name)) if isinstance(holder, Reference) else None


def _at(container: Constant, key: Constant | int) -> Constant:
    if isinstance(container, dict) and isinstance(key, str):
        return container.get(key)
    if (
        isinstance(container, list)
        and isinstance(key, int)
        and -len(container) <= key < len(container)
    ):
        return container[key]
    return None


def _items(container: Constant) -> list[Constant]:
    return list(container) if isinstance(container, list | dict) else []


def _joined(pieces: list[Constant]) -> Constant:
    texts = [piece for piece in pieces if isinstance(piece, str)]
    return "".join(texts) if len(texts) == len(pieces) else None


def _table(pairs: list[Constant]) -> dict[str, Constant]:
    return {key: _at(pair, 1) for pair in pairs if isinstance(key := _at(pair, 0), str)}


def _compare(left: Constant, operator: str, right: Constant) -> bool | None:
    if left is None or right is None:
        return None
    if operator in ("==", "!=", "is", "is not"):
        return (left == right) == (operator in ("==", "is"))
    if operator in ("in", "not in") and isinstance(left, str) and isinstance(right, list | dict):
        return (left in right) == (operator == "in")
    return None

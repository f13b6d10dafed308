"""For the readers of JavaScript and Go: the calls and values at any node of a walked file.

Visiting a node again would define its function literals twice. So a value is rebuilt from the
syntax and from the uses that the walk recorded, which know their scope and receiver.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import FUNCTIONS, Flag, Use
from ragnav_lsp.facts.position import Position
from ragnav_lsp.facts.receiver import (
    Bare,
    Denotes,
    FieldOf,
    Interpreted,
    KeyOf,
    KeywordOf,
    NameMatch,
)
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.languages.extraction.syntax import first_part, operator_chain, parts
from ragnav_lsp.languages.extraction.walk import Walk

FUNCTION_LITERALS = ("arrow_function", "function_expression", "func_literal")

_MAX_DEPTH = 20
"""What nests more deeply in an argument cannot be read."""
_MEMBERS = ("member_expression", "selector_expression")
_STRINGS = ("string", "interpreted_string_literal", "raw_string_literal")
_WRAPPERS = ("parenthesized_expression", "non_null_expression", "as_expression", "await_expression")
_WITHIN_ARGUMENT = (
    *(*_STRINGS, *_WRAPPERS, "template_string", "template_substitution", "binary_expression"),
    *("ternary_expression", "pair", "object", "arguments", "argument_list"),
)
_NO_VALUE = (Bare, Denotes, FieldOf, Interpreted, KeyOf, KeywordOf, NameMatch)


class CallAt(NamedTuple):
    """`receiver.name(arguments)`, or with no receiver `name(arguments)`."""

    node: Node
    receiver: Node | None
    name: str
    arguments: list[Node]
    scope: int


class Sites:
    def __init__(self, walk: Walk) -> None:
        self.walk, self.facts = walk, walk.facts
        self._uses: dict[str, dict[Position, Use]] = {}
        self._watched = {site.node.id: site for sites in walk.calls.values() for site in sites}

    def calls_named(self, names: Iterable[str]) -> list[CallAt]:
        """The calls of these names, which some reader must watch, in the order of the text."""
        nodes = [site.node for name in names for site in self.walk.calls.get(name, ())]
        return list(filter(None, map(self.call, sorted(nodes, key=lambda node: node.byte_range))))

    def calls_around(self, root: Node, pattern: re.Pattern[bytes]) -> Iterator[CallAt]:
        """The calls that have a match of the pattern in an argument, and in no function there."""
        seen = set()
        for match in pattern.finditer(self.walk.source, 0, root.end_byte):
            inner = root.descendant_for_byte_range(match.start(), match.start() + 1)
            node = inner and inner.parent
            while node and node.type in _WITHIN_ARGUMENT:
                inner, node = node, node.parent
            is_argument = inner and inner.type in ("arguments", "argument_list")
            if is_argument and (call := self.call(node)) and call.node.id not in seen:
                seen.add(call.node.id)
                yield call

    def call(self, node: Node | None) -> CallAt | None:
        if node is None or node.type != "call_expression":
            return None
        callee = node.child_by_field_name("function")
        if callee and callee.type == "await_expression":  # how `await f<T>()` is parsed
            callee = first_part(callee)
        is_member = callee is not None and callee.type in _MEMBERS
        name = callee.children[-1] if callee and is_member else callee
        if callee is None or name is None or (use := self._use(name)) is None:
            return None
        receiver = callee.children[0] if is_member else None
        arguments = parts(node.child_by_field_name("arguments"))
        return CallAt(node, receiver, self.walk.text(name), arguments, use.scope)

    def place(self, call: CallAt, shown: Node | None = None) -> record.Place:
        """At the first string in `shown`, which is the first argument unless it is given."""
        return record.place(self.walk, shown or (*call.arguments, call.node)[0], call.scope)

    def last_word(self, node: Node | None) -> str:
        """The name that a variable or a member ends in."""
        name = node.children[-1] if node and node.type in _MEMBERS else node
        return self.walk.text(name) if name and name.type.endswith("identifier") else ""

    def made(self, call: CallAt) -> Expr:
        """A watched call, just as the definitions that it is assigned to have it."""
        site = self._watched.get(call.node.id)
        return site.call if site else None

    def value(self, node: Node | None, depth: int = 0) -> Expr:
        if node is None or depth > _MAX_DEPTH:
            return None
        kind, inner = node.type, functools.partial(self.value, depth=depth + 1)
        if kind in _STRINGS:
            return record.literal(self.walk.text(node)[1:-1])
        if kind == "template_string":
            return record.joined(*map(inner, parts(node)))
        if kind == "string_fragment":
            return record.literal(self.walk.text(node))
        if kind in ("identifier", "shorthand_property_identifier"):
            return self.walk.text(node)
        if kind in _MEMBERS:
            use = self._use(node.children[-1])
            if use is None or isinstance(use.receiver, _NO_VALUE):
                return None
            return expr.attribute(use.receiver, self.walk.text(node.children[-1]))
        if kind in _WRAPPERS or kind in ("template_substitution", "unary_expression"):
            return inner(first_part(node))
        if kind == "ternary_expression":
            return expr.union(map(inner, parts(node)[1:]))
        if kind == "array":
            return expr.union(map(inner, parts(node)))
        if kind == "binary_expression":
            first, steps = operator_chain(node)
            operands = [inner(first), *(inner(step.right) for step in steps)]
            operators = {step.operator for step in steps}
            if operators <= {"||", "??"}:
                return expr.union(operands)
            return record.joined(*operands) if operators == {"+"} else None
        if kind in FUNCTION_LITERALS or kind == "object":
            index = self.definition_at(node)
            literal = None if index is None else expr.Defined(index)
            return expr.instance_of(literal) if kind == "object" else literal
        if kind == "composite_literal":
            return expr.instance_of(self.last_word(node.child_by_field_name("type")))
        if node.id in self._watched:
            return self._watched[node.id].call
        return self.call_value(node, depth)

    def call_value(self, node: Node, depth: int = 0) -> Expr:
        if node.type not in ("call_expression", "new_expression") or not parts(node):
            return None
        callee, listed = parts(node)[0], parts(node.child_by_field_name("arguments"))
        arguments = tuple(self.value(argument, depth + 1) for argument in listed)
        function = self.value(callee, depth + 1)
        return expr.Call(function, arguments) if function else None

    def record_helper_call(self, call: CallAt, shown: Node | None = None) -> None:
        if isinstance(value := self.call_value(call.node), expr.Call):
            record.helper_call(self.facts, self.place(call, shown), value)

    def record_calls_of_route_helpers(self, root: Node) -> None:
        for helper in record.route_helpers(self.facts):
            for call in self.calls_around(root, record.opening_of_call(helper)):
                self.record_helper_call(call)

    def definition_at(self, node: Node) -> int | None:
        """The function or object literal that starts with `node`, or whose name it is."""
        return self._definitions.get(self.walk.start(node))

    def handler(self, node: Node, title: str, at: record.Place) -> Expr:
        """A function that is written in the route gets a title, so that callers can pass by it."""
        literal = node
        while (wrapper := self.call(literal)) and wrapper.arguments:
            literal = wrapper.arguments[-1]
        index = self.definition_at(literal) if literal.type in FUNCTION_LITERALS else None
        if index is None:
            return self.value(node)
        function = self.facts.defs[index]
        if function.flags & Flag.ANONYMOUS:
            record.name_handler(self.facts, index, title)
            function.start = function.position = at.position
        return expr.Defined(index)

    def scope_of(self, name: Node) -> int:
        use = self._use(name)
        return use.scope if use else 0

    def _use(self, name: Node) -> Use | None:
        if not name.type.endswith("identifier"):
            return None
        word = self.walk.text(name)
        if word not in self._uses:
            self._uses[word] = {use.position: use for use in self.facts.uses.get(word, ())}
        return self._uses[word].get(self.walk.start(name))

    @functools.cached_property
    def _definitions(self) -> dict[Position, int]:
        numbered = reversed(list(enumerate(self.facts.defs)))
        return {
            own.position: index
            for index, own in numbered
            if own.kind in FUNCTIONS or own.flags & Flag.ANONYMOUS
        }


def property_value(walk: Walk, literal: Node | None, *names: str) -> Node | None:
    """In an object literal, the value of the property with one of these names."""
    for part in parts(literal) if literal and literal.type == "object" else ():
        key = part.child_by_field_name("key") or part.child_by_field_name("name") or part
        if walk.text(key).strip("'\"") in names:
            return part.child_by_field_name("value") or part
    return None

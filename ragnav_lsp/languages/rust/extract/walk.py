"""The state of a pass over a Rust file, beyond what every language has."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

from tree_sitter import Node

from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Extent, Flag, Kind, ScopeKind
from ragnav_lsp.facts.position import Position
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Parsed
from ragnav_lsp.languages.extraction.walk import Walk
from ragnav_lsp.languages.rust.extract.fragments import Fragments


class Attribute(NamedTuple):
    """`#[path(..)]` or `#[path = ..]`. `name` is the path's last segment."""

    name: str
    node: Node


class _Shadowed(NamedTuple):
    name: str
    definition: int | None


class _Expectation(NamedTuple):
    node: int
    value: Expr


_NO_EXPECTATION = _Expectation(0, None)


class RustWalk(Walk):
    def __init__(self, parsed: Parsed, handlers: Handlers[Self]) -> None:
        super().__init__(parsed._replace(blanked_names=()), handlers)
        self.fragments = Fragments(parsed)
        self.attributes: list[Attribute] = []
        """Those of the item that is about to be visited."""
        self.self_type: Expr = None
        self.inline_modules: tuple[str, ...] = ()
        """The folder names that the `mod name { }` around the walk stand for."""
        self.locals: dict[str, int] = {}
        """The definitions of the variables in scope."""
        self._shadowed: list[_Shadowed] = []
        self.local_scope = -1
        """The scope that holds all the variables of the function that the walk is in."""
        self._expected = _NO_EXPECTATION

    def visit_expecting(self, node: Node | None, value: Expr) -> Expr:
        """Visits an expression that must have the type of `value`."""
        self._expected = _Expectation(node.id if node else 0, value)
        actual = self.visit(node)
        self._expected = _NO_EXPECTATION
        return actual

    def expected(self, node: Node) -> Expr:
        """A value of the type that the expression must have. Ask before visiting its parts."""
        return self._expected.value if self._expected.node == node.id else None

    def item(self, name: Node, kind: int, node: Node, flags: int = 0) -> Def:
        """The definition of an item, from its first attribute on, yet to be added to the facts."""
        definition = self.definition(name, kind, node, flags | visibility_of(node))
        if self.attributes:
            definition.start = self.start(self.attributes[0].node.parent or node)
            definition.decorators = tuple(attribute.name for attribute in self.attributes)
        return definition

    def hidden(self, name: str, kind: int, node: Node) -> Def:
        """A definition whose name the text does not spell, yet to be added to the facts."""
        start = self.start(node)
        return Def(name, kind, self.scope, start, start, self.end(node), Flag.SYNTHETIC)

    def add_local(self, name: Node, kind: int, value: Expr, type: Expr = None) -> int:
        """Defines a variable, which hides any earlier one of its name from here on."""
        if self.local_scope < 0:  # in the value of a constant
            self.local_scope = self.facts.add_scope(ScopeKind.BLOCK, self.scope)
        variable = self.definition(name, kind, name, Flag.DISTINCT | Flag.VISIBLE_AFTER_END)
        if self.scope != self.local_scope:
            value, type = self.here(value, name), self.here(type, name)
        variable.scope, variable.value, variable.type = self.local_scope, value, type
        index = self.facts.add(variable)  # which names it, if error recovery left it blank
        self._shadowed.append(_Shadowed(variable.name, self.locals.get(variable.name)))
        self.locals[variable.name] = index
        return index

    def mark_locals(self) -> int:
        return len(self._shadowed)

    def drop_locals(self, mark: int) -> None:
        """Ends the scope of the variables that were added since `mark_locals`."""
        while len(self._shadowed) > mark:
            name, definition = self._shadowed.pop()
            if definition is None:
                del self.locals[name]
            else:
                self.locals[name] = definition

    @contextmanager
    def function_body(self, function: int) -> Iterator[None]:
        """A function sees none of the variables around it."""
        outer = self.locals, self._shadowed, self.local_scope
        with self.in_scope(ScopeKind.FUNCTION, function) as scope:
            self.locals, self._shadowed, self.local_scope = {}, [], scope
            yield
        self.locals, self._shadowed, self.local_scope = outer

    def is_in_members(self) -> bool:
        return self.facts.scopes[self.scope].kind == ScopeKind.MEMBERS

    def is_in_trait(self) -> bool:
        owner = self.facts.scopes[self.scope].owner
        return self.is_in_members() and self.facts.defs[owner].kind == Kind.INTERFACE

    def mark_as_test(self, start: Position, end: Position) -> None:
        tests = self.facts.tests
        if not tests or tests[-1].end <= start:
            tests.append(Extent(start, end))


def visibility_of(item: Node) -> int:
    first = item.child(0)
    return 0 if first and first.type == "visibility_modifier" else Flag.PRIVATE

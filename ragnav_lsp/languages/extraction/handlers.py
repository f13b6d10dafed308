"""The table that says which function handles which kind of syntax node.

Each module of an extractor has a `Handlers` of its own, and the extractor joins them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Concatenate, Generic, ParamSpec, Protocol, TypeVar, cast

from tree_sitter import Node

from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.languages.extraction.parsing import grammar_of

W = TypeVar("W", contravariant=True)
V = TypeVar("V")
P = ParamSpec("P")

Handler = Callable[[W, Node], Expr]
"""Records a node's facts, and returns the expression for its value or type."""
_Extended = Callable[Concatenate[W, Node, P], Expr]


class NameHandler(Protocol[W]):
    """A handler for a node that ends in a name, such as `a` or `a.b`. `role` is that name's."""

    def __call__(self, walk: W, node: Node, role: int = ..., /) -> Expr: ...


class Handlers(Generic[W]):
    def __init__(self, *parts: Handlers[W]) -> None:
        """Joins `parts`, no two of which may handle one kind of node."""
        self._by_kind: dict[str, Handler[W]] = {}
        self.for_names: dict[str, NameHandler[W]] = {}
        self._tables: dict[str, list[Handler[W]]] = {}
        for part in parts:
            for kind, handler in part._by_kind.items():
                self._add(kind, handler)
            self.for_names |= part.for_names

    def on(self, *kinds: str) -> Callable[[_Extended[W, P]], _Extended[W, P]]:
        """A decorator: the function handles these kinds of node. Other parameters need defaults."""

        def register(handler: _Extended[W, P]) -> _Extended[W, P]:
            for kind in kinds:
                self._add(kind, cast("Handler[W]", handler))
            return handler

        return register

    def on_name(self, *kinds: str) -> Callable[[NameHandler[W]], NameHandler[W]]:
        """Likewise, for a function that `Walk.visit_as` can also give a role."""

        def register(handler: NameHandler[W]) -> NameHandler[W]:
            self.for_names |= dict.fromkeys(kinds, handler)
            self.on(*kinds)(handler)
            return handler

        return register

    def overridden_by(self, other: Handlers[V]) -> Handlers[V]:
        """A table for a dialect, in which `other` replaces the handlers of some kinds of node."""
        joined = Handlers(cast("Handlers[V]", self))
        joined._by_kind |= other._by_kind
        return joined

    def table(self, grammar: str, default: Handler[W]) -> list[Handler[W]]:
        """The handlers by the grammar's node ids, which are quicker to read than kinds."""
        if grammar not in self._tables:
            language = grammar_of(grammar)
            table = [default] * 0x10000  # ERROR has the highest id
            for number in range(language.node_kind_count):
                table[number] = self._by_kind.get(language.node_kind_for_id(number) or "", default)
            self._tables[grammar] = table
        return self._tables[grammar]

    def _add(self, kind: str, handler: Handler[W]) -> None:
        if kind in self._by_kind:
            raise ValueError(f"Two functions handle the node kind {kind}.")
        self._by_kind[kind] = handler

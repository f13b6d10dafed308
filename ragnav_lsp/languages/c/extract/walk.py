"""Where the walk over a file stands, and how a declaration gets its scope and its linkage."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from tree_sitter import Node

from ragnav_lsp.facts.model import LOCAL_SCOPES, Def, Flag, ScopeKind
from ragnav_lsp.facts.position import Position
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Parsed
from ragnav_lsp.languages.extraction.walk import Walk


class CWalk(Walk):
    def __init__(self, parsed: Parsed, handlers: Handlers[Self]) -> None:
        super().__init__(parsed, handlers)
        self.is_cpp = parsed.language.name == "cpp"
        self.is_internal = False
        """The walk is inside an unnamed namespace."""
        self.template_parameters: dict[int, tuple[int, ...]] = {}
        """By the scope that holds them, which holds nothing else."""
        self._starts: list[Position] = [0]
        self._scopes = [0]
        """The scope that is current from each of `_starts` on."""

    @contextmanager
    def inside(self, scope: int, node: Node) -> Iterator[None]:
        """Makes a scope current for the text of `node`."""
        outer, self.scope = self.scope, scope
        self._starts.append(max(self.start(node), self._starts[-1]))
        self._scopes.append(scope)
        yield
        self.scope = outer
        self._starts.append(max(self.end(node), self._starts[-1]))
        self._scopes.append(outer)

    def scope_at(self, position: Position) -> int:
        return self._scopes[bisect_right(self._starts, position) - 1]

    def declaring_scope(self) -> int:
        scope = self.scope
        while scope in self.template_parameters:
            scope = self.facts.scopes[scope].parent
        return scope

    def is_in_function(self) -> bool:
        return self.facts.scopes[self.declaring_scope()].kind in LOCAL_SCOPES

    def is_in_class(self) -> bool:
        return self.facts.scopes[self.declaring_scope()].kind == ScopeKind.MEMBERS

    def declare(self, name: Node, kind: int, extent: Node, flags: int = 0) -> Def:
        """A definition with the flags that its place gives it, yet to be added to the facts."""
        definition = self.definition(name, kind, extent, flags)
        definition.scope = self.declaring_scope()
        definition.type_parameters = self.template_parameters.get(self.scope, ())
        if self.is_in_function():
            definition.flags |= Flag.VISIBLE_AFTER_END
        elif self.is_in_class() and not self.facts.scopes[definition.scope].attached_to:
            definition.flags |= Flag.DISTINCT
        else:
            definition.flags |= Flag.DISTINCT | Flag.GLOBAL | (self.is_internal and Flag.PRIVATE)
        return definition

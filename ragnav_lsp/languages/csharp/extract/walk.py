"""The state of a pass over a C# file, beyond what every language has."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind, Use
from ragnav_lsp.facts.receiver import BARE, Receiver
from ragnav_lsp.languages.extraction.recovery import RawName
from ragnav_lsp.languages.extraction.walk import Walk


class CSharpWalk(Walk):
    namespace = ""
    cls = -1
    """The definition of the innermost type."""
    type_parameters: tuple[int, ...] = ()
    """All that are in scope."""
    result: Expr = None
    """A value of the type that the current function returns."""
    returned: list[Expr] | None = None
    """In a lambda, the values that it returns."""
    conditional_receiver: Expr = None
    """The `a` of the `a?.b` that is being visited."""
    extended = -1
    """In an `extension` block, the definition of its receiver parameter."""
    _expecting = 0
    _expected: Expr = None

    def visit_expecting(self, node: Node | None, expected: Expr) -> Expr:
        """Visits an expression that may take its type from its place, as `new()` and lambdas do."""
        if node is not None:
            self._expecting, self._expected = node.id, expected
        return self.visit(node)

    def expected(self, node: Node) -> Expr:
        """A value of the type that the node's place wants. Ask before visiting anything else."""
        return self._expected if node.id == self._expecting else None

    def name(self, node: Node) -> str:
        return self.text(node).removeprefix("@")

    def use_name(self, node: Node, role: int, receiver: Receiver = BARE, call: Expr = None) -> str:
        """Like `use`. The `@` that lets a keyword be a name is no part of that name."""
        name, position = self.text(node), self.start(node)
        if name.startswith("@"):
            name, position = name[1:], position + 1
        if name:
            self.facts.uses[name].append(Use(position, role, self.scope, receiver, call))
        return name

    def definition(self, name: Node, kind: int, extent: Node, flags: int = 0) -> Def:
        definition = super().definition(name, kind, extent, flags)
        if definition.name.startswith("@"):
            definition.name, definition.position = definition.name[1:], definition.position + 1
        return definition

    def define(self, definition: Def) -> int:
        """Adds the definition. Nothing is rebound in C#, so two of one name are two symbols."""
        index = self.facts.add(definition)
        namesakes = self.facts.bindings[definition.name][definition.scope]
        if len(namesakes) > 1:
            definition.flags |= Flag.DISTINCT
            self.facts.defs[namesakes[0]].flags |= Flag.DISTINCT
        return index

    def define_local(self, name: Node, type: Expr, value: Expr = None) -> None:
        """A variable with a declared type or, if that is `var`, with the type of the value."""
        if self.text(name) != "_":
            variable = self.definition(name, Kind.VARIABLE, name)
            variable.type, variable.value = type, value
            self.define(variable)

    def reserve(self, node: Node) -> expr.Shared:
        """A place for a call, which its own arguments and the use of its name refer to."""
        return self.facts.share(None, self.scope, self.start(node))

    def open_scope(self, kind: int = ScopeKind.BLOCK, owner: int = -1) -> int:
        """Enters a new scope, and returns the one to go back to."""
        outer, self.scope = self.scope, self.facts.add_scope(kind, self.scope, owner)
        return outer

    def use_unparsed(self, names: Sequence[RawName]) -> None:
        """Records names from code that was blanked, each in the definition that surrounds it."""
        if not names:
            return
        bodies = sorted((own for own in self.facts.defs if own.body >= 0), key=lambda d: d.start)
        for name in names:
            before = bisect_right(bodies, name.position, key=lambda own: own.start)
            self.scope = bodies[before - 1].body if before else 0
            while self.scope > 0 and self._ends_before(self.scope, name):
                self.scope = self.facts.scopes[self.scope].parent
            role = Role.CALL if name.is_called else Role.READ
            self.use_at(name.name, name.position, role, None if name.is_member else BARE)

    def _ends_before(self, scope: int, name: RawName) -> bool:
        owner = self.facts.scopes[scope].owner
        return owner >= 0 and self.facts.defs[owner].end < name.position

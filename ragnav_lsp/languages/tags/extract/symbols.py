"""One file's definitions, indexed so that looking up a name costs the same however many it has.

The *holder* of a scope is the name of the type or namespace whose members it holds. Several scopes
may have one holder, as when Ruby reopens a class, and their members are looked up together.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.model import FUNCTIONS, TYPES, VARIABLES, Def, Kind, Role, ScopeKind
from ragnav_lsp.facts.position import Position
from ragnav_lsp.languages.tags import Dialect
from ragnav_lsp.languages.tags.members import may_be


class Binding(NamedTuple):
    """What a name means in this file. `first` is the first definition that fits."""

    first: Def
    target: int | None
    """The index of the definition that is surely meant. None if other files have a say."""


class _MemberQuery(NamedTuple):
    scope: int
    role: int
    is_path: bool


class SymbolTable:
    def __init__(self, facts: FactsBuilder, dialect: Dialect) -> None:
        self._facts = facts
        self._dialect = dialect
        self.holders: dict[int, str] = {}
        """By scope."""
        self.first_scope_of: dict[str, int] = {}
        """By holder."""
        self._attached: dict[int, dict[str, int]] = {}
        """By the scope around them and their holder, the scopes of members declared apart."""
        self._members: dict[str, dict[str, list[int]]] = {}
        """By holder and name."""
        self._visible_from: dict[int, Position] = {}
        self._known_members: dict[str, dict[_MemberQuery, Binding | None]] = {}
        self._known_functions: dict[str, Binding | None] = {}

    def set_holder(self, scope: int, holder: str) -> None:
        if holder:
            self.holders[scope] = holder
            self.first_scope_of.setdefault(holder, scope)

    def attached_scope(self, parent: int, holder: str) -> int:
        """The scope for members that are declared as `Holder::name` in the scope `parent`."""
        scopes = self._attached.setdefault(parent, {})
        if holder not in scopes:
            scopes[holder] = self._facts.add_scope(ScopeKind.MEMBERS, parent, attached_to=holder)
            self.set_holder(scopes[holder], holder)
        return scopes[holder]

    def add(self, definition: Def, visible_from: Position = 0) -> int:
        index = self._facts.add(definition)
        if visible_from:
            self._visible_from[index] = visible_from
        if holder := self.holders.get(definition.scope):
            self._members.setdefault(holder, {}).setdefault(definition.name, []).append(index)
        self._known_members.pop(definition.name, None)
        self._known_functions.pop(definition.name, None)
        return index

    def enclosing(self, kind: int, scope: int) -> int:
        """The innermost scope of this kind from `scope` outwards, or else the module's."""
        scopes = self._facts.scopes
        while scope > 0 and scopes[scope].kind != kind:
            scope = scopes[scope].parent
        return scope

    def lexical(self, name: str, scope: int, role: int, position: Position) -> Binding | None:
        """What a bare name means, by the scopes around it."""
        by_scope, scopes = self._facts.bindings.get(name), self._facts.scopes
        while by_scope and scope >= 0:
            binding = None
            if scopes[scope].kind == ScopeKind.MEMBERS:
                if self._dialect.implicit_receiver or role == Role.TYPE:
                    binding = self.member(name, scope, role, is_path=False)
            elif scope in by_scope:
                binding = self._in_scope(by_scope[scope], role, position)
            if binding:
                return binding
            scope = scopes[scope].parent
        return None

    def member(self, name: str, scope: int, role: int, is_path: bool) -> Binding | None:
        """What `name` means in the type or namespace whose members `scope` holds."""
        known, query = self._known_members.setdefault(name, {}), _MemberQuery(scope, role, is_path)
        if query not in known:
            known[query] = self._find_member(name, query) if scope else None
        return known[query]

    def function(self, name: str) -> Binding | None:
        """A function of this name in any scope, as a shell's functions are all global."""
        if name not in self._known_functions:
            defs, by_scope = self._facts.defs, self._facts.bindings.get(name, {})
            anywhere = (index for indexes in by_scope.values() for index in indexes)
            functions = [index for index in anywhere if defs[index].kind in FUNCTIONS]
            self._known_functions[name] = self._binding(functions)
        return self._known_functions[name]

    def _in_scope(self, indexes: list[int], role: int, position: Position) -> Binding | None:
        """The definitions of one name in one scope are one symbol, so the first will do."""
        for index in indexes:
            definition = self._facts.defs[index]
            if self._fits(definition, role) and self._visible_from.get(index, 0) <= position:
                return Binding(definition, None if definition.kind == Kind.NAMESPACE else index)
        return None

    def _find_member(self, name: str, query: _MemberQuery) -> Binding | None:
        """The scope's own members come before those of other scopes with its holder."""
        own = self._facts.bindings.get(name, {}).get(query.scope, ())
        of_holder = self._members.get(self.holders.get(query.scope, ""), {}).get(name, ())
        return self._binding(self._fitting(own, query) or self._fitting(of_holder, query))

    def _fitting(self, members: Sequence[int], query: _MemberQuery) -> list[int]:
        defs = self._facts.defs
        members = [index for index in members if self._fits(defs[index], query.role)]
        if self._dialect.calls_only_methods and not query.is_path:
            return [index for index in members if may_be([defs[index]], query.role)]
        return members

    def _fits(self, definition: Def, role: int) -> bool:
        """Whether a use with this role can mean a definition of this kind."""
        if role in (Role.TYPE, Role.INHERIT):
            return definition.kind in TYPES
        dialect = self._dialect
        if role == Role.CALL and dialect.calls_only_methods and dialect.implicit_receiver:
            return definition.kind not in VARIABLES
        return definition.kind != Kind.CONSTRUCTOR

    def _binding(self, indexes: list[int]) -> Binding | None:
        if not indexes:
            return None
        defs = self._facts.defs
        first = defs[indexes[0]]
        is_one_symbol = len({defs[index].scope for index in indexes}) == 1
        # The rest of a namespace lies in other files.
        return Binding(
            first, indexes[0] if is_one_symbol and first.kind != Kind.NAMESPACE else None
        )

"""Collects one file's facts and encodes them."""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from msgspec import Raw, msgpack

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import (
    BARE,
    FUNCTIONS,
    Def,
    Encoded,
    Flag,
    Guard,
    Kind,
    Listed,
    Scope,
    ScopeKind,
    Token,
    Use,
)

_encode = msgpack.encode
_NEVER_LISTED = (Kind.ALIAS, Kind.PARAMETER, Kind.TYPE_PARAMETER)
_LOCAL = (ScopeKind.FUNCTION, ScopeKind.BLOCK)


class FactsBuilder:
    """Scope 0 is the module. The fields that `Encoded` shares mean what they mean there."""

    def __init__(self) -> None:
        self.scopes = [Scope(ScopeKind.MODULE, -1)]
        self.defs: list[Def] = []
        self.bindings: dict[str, dict[int, list[int]]] = {}
        self.uses: defaultdict[str, list[Use]] = defaultdict(list)
        self.guards: dict[str, list[Guard]] = {}
        self.specifiers: set[str] = set()
        self.exports = 0
        self.imports_all: list[Expr] = []
        self.exports_all: list[Expr] = []
        self.public: list[str] | None = None
        self.package = ""
        self.packages: list[str] = []
        self.problem = ""

    def add_scope(self, kind: int, parent: int, owner: int = -1, attached_to: str = "") -> int:
        self.scopes.append(Scope(kind, parent, owner, attached_to))
        if owner >= 0:
            self.defs[owner].body = len(self.scopes) - 1
        return len(self.scopes) - 1

    def add(self, definition: Def) -> int:
        index = len(self.defs)
        if definition.flags & Flag.NAMELESS:
            definition.name = f"<{index}>"
        self.defs.append(definition)
        self.bindings.setdefault(definition.name, {}).setdefault(definition.scope, []).append(index)
        return index

    def add_guard(self, subject: Expr, type: Expr, start: int, end: int) -> None:
        """Narrows a name or a member. Any other subject is passed over."""
        if subject and (isinstance(subject, str) or subject[0] == expr.ATTR):
            name = subject if isinstance(subject, str) else subject[2]
            self.guards.setdefault(name, []).append(Guard(subject, type, start, end))

    def module(self, specifier: str) -> Expr:
        self.specifiers.add(specifier)
        return (expr.MODULE, specifier)

    def encode(self) -> bytes:
        renames = self._renames()
        tokens = self._tokens() | {Token.USE + name for name in renames}
        pieces: tuple[Any, Any, Any, Any] = self.scopes, self.defs, self.bindings, self.uses
        return _encode(
            Encoded(
                Raw(_encode(sorted(tokens))),
                Raw(_encode(self._listed())),
                self.problem,
                *pieces,  # a piece is Raw only to its reader
                self.guards,
                renames,
                Raw(_encode(sorted(self.specifiers))),
                self.exports,
                self.imports_all,
                self.exports_all,
                self.public,
                self.package,
                self.packages,
            )
        )

    def _renames(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, alias in enumerate(self.defs):
            if alias.kind == Kind.ALIAS and (value := alias.value):
                if value[0] == expr.MODULE:
                    name = re.split("[./]", value[1])[-1]
                else:
                    name = expr.last_name(value)
                if name and name != alias.name:
                    found.setdefault(name, []).append(index)
        return found

    def _tokens(self) -> set[str]:
        tokens = {Token.MODULE + w for s in self.specifiers for w in specifier_words(s)}
        tokens.update(Token.SHARED + one.name for one in self.defs if one.flags & Flag.SHARED)
        for name, table in self.bindings.items():
            for scope in table:
                if self.scopes[scope].kind == ScopeKind.MEMBERS:
                    tokens.add(Token.MEMBER + name)
        for name, uses in self.uses.items():
            elsewhere = own = False
            scope, receiver = -1, None
            for use in uses:
                if use.scope == scope and use.receiver == receiver:
                    continue
                scope, receiver = use.scope, use.receiver
                if receiver == BARE:
                    elsewhere = elsewhere or not self._is_bound_here(name, scope)
                elif isinstance(receiver, tuple) and receiver[0] == expr.KEYWORDS:
                    tokens.add(Token.KEYWORD + name)
                elif not (own and elsewhere):
                    if own_receiver := self._own_receiver(receiver, scope):
                        own = own or not self._declares(own_receiver, name)
                    elif not _names_own_definition(receiver):
                        elsewhere = True
            if elsewhere:
                tokens.add(Token.USE + name)
            if own:
                tokens.add(Token.SELF_USE + name)
        return tokens

    def bound(self, name: str, scope: int) -> list[int]:
        """The definitions that `name` surely means in `scope`."""
        if table := self.bindings.get(name):
            while scope >= 0:
                if scope in table and self.scopes[scope].kind != ScopeKind.MEMBERS:
                    return table[scope]
                scope = self.scopes[scope].parent
        return []

    def defines(self, name: str) -> bool:
        """Whether the file has so far defined `name`, other than by importing it."""
        table = self.bindings.get(name, {})
        return any(self.defs[i].kind != Kind.ALIAS for found in table.values() for i in found)

    def _is_bound_here(self, name: str, scope: int) -> bool:
        bound = self.bound(name, scope)
        for index in bound:
            definition = self.defs[index]
            if definition.kind == Kind.ALIAS or definition.flags & Flag.LATE:
                return False
            if definition.scope == 0 and (self.package or self.imports_all):
                return False
        return bool(bound)

    def _own_receiver(self, receiver: Expr, scope: int) -> Expr:
        """The SELF or SUPER expression that `receiver` surely stands for, if any."""
        if isinstance(receiver, str):
            bound = self.bound(receiver, scope)
            if len(bound) != 1 or receiver in self.guards:
                return None
            receiver = self.defs[bound[0]].value
        is_own = isinstance(receiver, tuple) and receiver[0] in (expr.SELF, expr.SUPER)
        return receiver if is_own else None

    def _declares(self, receiver: Expr, name: str) -> bool:
        """Whether the receiver's own class settles what the member is."""
        if receiver[0] != expr.SELF or receiver[1] < 0:
            return False
        members = self.bindings.get(name, {}).get(self.defs[receiver[1]].body, ())
        return any(not self.defs[index].flags & Flag.ON_INSTANCE for index in members)

    def _listed(self) -> list[Listed]:
        scopes, defs = self.scopes.__getitem__, self.defs.__getitem__
        container = functools.cache(functools.partial(container_name, scopes, defs))
        return [
            Listed(d.name, d.kind, container(d.scope), d.position)
            for index, d in enumerate(self.defs)
            if d.kind not in _NEVER_LISTED and is_listed(d, scopes, defs)
            if not d.flags & Flag.TITLED and self._is_first(index, d)
        ]

    def _is_first(self, index: int, definition: Def) -> bool:
        others = self.bindings[definition.name][definition.scope]
        if others[0] == index:
            return True
        return next(i for i in others if self.defs[i].kind not in _NEVER_LISTED) == index


def specifier_words(specifier: str) -> list[str]:
    """The words under which an import is indexed. One that has only dots is under a dot."""
    return re.findall(r"\w+", specifier) or ["."]


def _names_own_definition(receiver: Expr) -> bool:
    return (
        isinstance(receiver, tuple) and receiver[0] == expr.DENOTES and receiver[1][0] == expr.DEF
    )


def is_listed(definition: Def, scopes: Callable[[int], Scope], defs: Callable[[int], Def]) -> bool:
    """Whether outlines and symbol search show it: all but imports, locals and nameless things."""
    if definition.kind in _NEVER_LISTED or definition.flags & (Flag.NAMELESS | Flag.IMPLIED):
        return False
    scope = scopes(definition.scope)
    if scope.kind in _LOCAL:
        return definition.kind not in (Kind.VARIABLE, Kind.CONSTANT)
    if scope.kind == ScopeKind.MEMBERS and scope.owner >= 0 and definition.kind not in FUNCTIONS:
        return not defs(scope.owner).flags & Flag.NAMELESS
    return True


def container_name(scopes: Callable[[int], Scope], defs: Callable[[int], Def], index: int) -> str:
    """The dotted names of the definitions around the scope `index`."""
    names = []
    while index > 0:
        scope = scopes(index)
        if scope.attached_to:
            names.append(scope.attached_to)
        elif scope.owner >= 0:
            owner = defs(scope.owner)
            if not owner.flags & Flag.NAMELESS:
                names.append(owner.name)
            index = owner.scope
            continue
        index = scope.parent
    return ".".join(reversed(names))

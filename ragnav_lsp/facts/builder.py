"""Collects one file's facts while an extractor walks it, and then encodes them."""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec import msgpack

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.encoded import Encoded
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.listing import NEVER_LISTED, container_name, is_listed
from ragnav_lsp.facts.model import (
    Def,
    Extent,
    Flag,
    Guard,
    Imports,
    Kind,
    Link,
    Listed,
    Scope,
    ScopeKind,
    Use,
    lies_in,
)
from ragnav_lsp.facts.position import Position
from ragnav_lsp.facts.tables import pack_list, pack_table
from ragnav_lsp.facts.tokens import link_prefix, tokens_of


class FactsBuilder:
    """Scope 0 is the module. The fields that `Facts` shares mean what they mean there."""

    def __init__(self) -> None:
        self.scopes = [Scope(ScopeKind.MODULE, -1)]
        self.defs: list[Def] = []
        self.shared: list[expr.At] = []
        self.bindings: dict[str, dict[int, list[int]]] = {}
        self.uses: defaultdict[str, list[Use]] = defaultdict(list)
        self.guards: dict[str, list[Guard]] = {}
        self.links: dict[str, list[Link]] = {}
        self.link_tokens: set[str] = set()
        self.attached: dict[str, list[int]] = {}
        self.specifiers: set[str] = set()
        self.imports = Imports()
        self.tests: list[Extent] = []
        """The code that the source itself marks as tests: in order, and none inside another."""
        self.unparsed: defaultdict[str, list[Position]] = defaultdict(list)
        self.problem = ""

    def scope(self, index: int) -> Scope:
        return self.scopes[index]

    def definition(self, index: int) -> Def:
        return self.defs[index]

    def add_scope(self, kind: int, parent: int, owner: int = -1, attached_to: str = "") -> int:
        index = len(self.scopes)
        self.scopes.append(Scope(kind, parent, owner, attached_to))
        if owner >= 0:
            self.defs[owner].body = index
        if attached_to:
            self.attached.setdefault(attached_to, []).append(index)
        return index

    def add(self, definition: Def) -> int:
        """Binds the definition's name in its scope, and returns its index."""
        index = len(self.defs)
        # A name can be blank after error recovery, and LSP forbids a symbol with a blank name.
        if definition.flags & Flag.ANONYMOUS or not definition.name.strip():
            definition.name = f"<{index}>"
            definition.flags |= Flag.ANONYMOUS
        self.defs.append(definition)
        self.bindings.setdefault(definition.name, {}).setdefault(definition.scope, []).append(index)
        return index

    def add_guard(self, subject: Expr, type: Expr, start: Position, end: Position) -> None:
        """Narrows a name or a member. Any other subject is passed over."""
        if isinstance(subject, str | expr.Attribute):
            guard = Guard(subject, type, start, end)
            self.guards.setdefault(expr.last_name(subject), []).append(guard)

    def add_link(self, link: Link, words: Iterable[str]) -> None:
        """The index lists the file under `words`. The live scan needs each whole in the text."""
        self.links.setdefault(link.kind, []).append(link)
        self.link_tokens.update(link_prefix(link.kind) + word for word in words)

    def share(self, value: Expr, scope: int, position: Position) -> expr.Shared:
        """Puts `value` in the table of expressions. `fill` can replace it later."""
        self.shared.append(expr.At(scope, position, value))
        return expr.Shared(len(self.shared) - 1)

    def fill(self, slot: expr.Shared, value: Expr) -> None:
        """For an expression that others refer to before it is complete."""
        place = self.shared[slot.index]
        self.shared[slot.index] = expr.At(place.scope, place.position, value)

    def module(self, specifier: str) -> expr.Module:
        self.specifiers.add(specifier)
        return expr.Module(specifier)

    def bound(self, name: str, scope: int) -> list[int]:
        """The definitions so far that `name` surely means in `scope`."""
        if table := self.bindings.get(name):
            while scope >= 0:
                if scope in table and self.scopes[scope].kind != ScopeKind.MEMBERS:
                    return table[scope]
                scope = self.scopes[scope].parent
        return []

    def defines(self, name: str) -> bool:
        """Whether the file has so far defined `name`, other than by importing it."""
        tables = self.bindings.get(name, {}).values()
        return any(self.defs[index].kind != Kind.ALIAS for indexes in tables for index in indexes)

    def encode(self) -> bytes:
        renames = self._renames()
        derived = self._derived(renames)
        self._sort_guards()
        pieces: Encoded[object] = Encoded(
            tokens=sorted(tokens_of(self, renames, derived)),
            listed=self._listed(),
            problem=self.problem,
            scopes=pack_list(self.scopes),
            defs=pack_list(self.defs),
            shared=pack_list(self.shared),
            bindings=pack_table(self.bindings),
            uses=pack_table(self.uses),
            guards=self.guards,
            links=self.links,
            derived=derived,
            renames=renames,
            attached=self.attached,
            specifiers=sorted(self.specifiers),
            imports=self.imports,
            tests=self.tests,
            unparsed=self.unparsed,
        )
        return msgpack.encode(pieces)

    def _sort_guards(self) -> None:
        for guards in self.guards.values():
            guards.sort(key=lambda guard: guard.start)
            reach = 0
            for guard in guards:
                guard.reach = reach = max(reach, guard.end)

    def _renames(self) -> dict[str, list[int]]:
        renames: dict[str, list[int]] = {}
        for index, alias in enumerate(self.defs):
            if alias.kind == Kind.ALIAS:
                if isinstance(alias.value, expr.Module):
                    name = re.split("[./]", alias.value.specifier)[-1]
                else:
                    name = expr.last_name(alias.value)
                if name and name != alias.name:
                    renames.setdefault(name, []).append(index)
        return renames

    def _derived(self, renames: dict[str, list[int]]) -> dict[str, list[int]]:
        originals = {self.defs[i].name: name for name, aliases in renames.items() for i in aliases}
        derived: dict[str, list[int]] = {}
        for index, definition in enumerate(self.defs):
            for base in definition.bases:
                while isinstance(base, (expr.At, expr.Subscript)):
                    base = base.inner if isinstance(base, expr.At) else base.base
                name = expr.last_name(base)
                derived.setdefault(originals.get(name, name), []).append(index)
        return derived

    def _listed(self) -> list[Listed]:
        container = functools.cache(functools.partial(container_name, self))
        listed, seen = [], set()
        for definition in self.defs:
            if definition.kind in NEVER_LISTED or not is_listed(self, definition):
                continue
            name, scope, flags = definition.name, definition.scope, definition.flags
            if not flags & Flag.TEST_TITLE and (flags & Flag.DISTINCT or (name, scope) not in seen):
                seen.add((name, scope))
                position = definition.position
                is_test = bool(self.tests) and lies_in(self.tests, position)
                listed.append(Listed(name, definition.kind, container(scope), position, is_test))
        return listed

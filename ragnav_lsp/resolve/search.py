"""Finds the uses of symbols: candidates by token, aliases to a fixed point, then confirmation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Final, NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import BARE, VARIABLES, Flag, Kind, Role, Token, Use
from ragnav_lsp.resolve import calls, classes, family, imports, names, subtypes, uses
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import Binding, Instance, Symbol, Unit, symbol_of

RESOLVED: Final = 0
DISPATCHED: Final = 1
"""The name resolves to a member that this one overrides or implements."""
GUESSED: Final = 2
"""The name matches, and the receiver is unknown."""


class Hit(NamedTuple):
    unit: Unit
    name: str
    use: Use
    level: int


def uses_of(r: Resolver, symbol: Symbol, level: int, also: Sequence[Unit] = ()) -> list[Hit]:
    return [hit for hit, _ in uses_of_each(r, [symbol], level, also)]


def uses_of_each(
    r: Resolver, symbols: list[Symbol], level: int, also: Sequence[Unit] = ()
) -> list[tuple[Hit, Symbol]]:
    """The uses that are at least as sure as `level`, surest first, each with its symbol.

    Symbols of one name are sought together, and a possible use goes to the first that it fits. A
    later assignment is a use; a function's other definitions are not. `also` are files to look in
    that are no part of the project.
    """
    found: list[tuple[Hit, Symbol]] = []
    declarations = set()
    for group in _by_name(symbols):
        search = _Search(r, group, level, also)
        found += search.run()
        for twin, symbol in search.targets.items():
            for number, one in enumerate(twin.definitions()):
                if number == 0:
                    declarations.add((twin.unit, one.position, symbol))
                elif one.kind in VARIABLES and not one.flags & Flag.ON_INSTANCE:
                    write = Use(one.position, Role.WRITE, one.scope)
                    found.append((Hit(twin.unit, one.name, write, RESOLVED), symbol))
            if twin.kind() == Kind.CONSTRUCTOR and (owner := classes.owner_of(r, twin)):
                if twin.unit.language.by_name:
                    made = [hit for hit in uses_of(r, owner, level) if hit.use.role == Role.CALL]
                else:
                    made = _constructions(r, owner, twin, set())
                found += [(hit, symbol) for hit in made]
    unique: dict[tuple[Unit, int, Symbol], tuple[Hit, Symbol]] = {}
    for row in sorted(found, key=lambda row: row[0].level):
        unique.setdefault((row[0].unit, row[0].use.position, row[1]), row)
    return [row for place, row in unique.items() if place not in declarations]


def uses_in_role(r: Resolver, symbols: list[Symbol], role: int) -> list[tuple[Hit, Symbol]]:
    """The resolved uses in one role, which is far quicker to find than all of them."""
    found = []
    for group in _by_name(symbols):
        search = _Search(r, group, RESOLVED, ())
        search.only_role = role
        found += search.run()
    return found


def _by_name(symbols: list[Symbol]) -> list[list[Symbol]]:
    groups: defaultdict[tuple[str, str], list[Symbol]] = defaultdict(list)
    for symbol in symbols:
        groups[symbol.name, symbol.unit.language.family].append(symbol)
    return list(groups.values())


def _constructions(r: Resolver, cls: Symbol, constructor: Symbol, seen: set[Symbol]) -> list[Hit]:
    """The calls of the class, and of the subclasses that inherit the constructor."""
    own = (member.found for member in calls.constructors(r, Instance(cls)))
    if cls in seen or not any(isinstance(b, Binding) and b.symbol == constructor for b in own):
        return []
    seen.add(cls)
    named = uses_of(r, cls, RESOLVED)
    hits = [hit for hit in named if hit.use.role == Role.CALL]
    for hit in named:
        if hit.use.role == Role.INHERIT and (inner := family.heir(hit.unit, hit.use)):
            hits += _constructions(r, inner, constructor, seen)
            word = hit.unit.language.super_call
            for use in hit.unit.facts.uses(word):
                if constructor in uses.meaning(r, hit.unit, word, use).symbols:
                    hits.append(Hit(hit.unit, word, use, RESOLVED))
    return hits


def _tokens_for(symbol: Symbol) -> tuple[str, ...]:
    """The kinds of token that another file has if it uses the symbol."""
    kind = symbol.kind()
    if kind == Kind.PARAMETER:
        return (Token.KEYWORD,)
    if kind == Kind.FIELD:
        return (Token.USE, Token.SELF_USE, Token.KEYWORD)
    if symbol.is_member():
        return (Token.USE, Token.SELF_USE)
    return () if symbol.is_local() or kind == Kind.ALIAS else (Token.USE,)


class _Search:
    """One pass over the candidates for some symbols of one name."""

    def __init__(self, r: Resolver, group: list[Symbol], level: int, also: Sequence[Unit]) -> None:
        self.targets = {twin: s for s in reversed(group) for twin in family.twins(r, s)}
        """The symbols sought and their twins, each with the symbol that was asked for."""
        self._r, self._name, self._family = r, group[0].name, group[0].unit.language.family
        self._own = {unit.path for unit in (*also, *(twin.unit for twin in self.targets))}
        self._tokens = sorted({token for symbol in group for token in _tokens_for(symbol)})
        self._members = [symbol for symbol in group if symbol.is_member()]
        if level >= DISPATCHED:  # a class's uses of its own members have no token
            above = (one for member in self._members for one in family.inherited(r, member))
            self._own.update(one.unit.path for one in above if not one.unit.is_prelude)
        self._only_members = len(self._members) == len(group)
        self._level = level
        self.only_role: int | None = None
        self._names: list[str] = []
        self._defaults: set[Unit] = set()
        self._hits: list[tuple[Hit, Symbol]] = []
        self._overriders: dict[Symbol, Symbol | None] = {}

    def run(self) -> list[tuple[Hit, Symbol]]:
        files_with = self._r.view.files_with
        for twin in self.targets:
            if self._name not in self._names:
                self._add_name(twin.unit, self._name)
        for name in self._names:  # it grows as aliases are found
            tokens = self._tokens if name == self._name else [Token.USE]
            paths = self._own.union(*(files_with(token, name, self._family) for token in tokens))
            for path in sorted(paths):
                unit = self._r.unit(path)
                self._confirm(unit, name)
                self._follow_renames(unit, name)
        return self._hits

    def _confirm(self, unit: Unit, name: str) -> None:
        r, targets, level = self._r, self.targets, self._level
        skip_keywords = Token.KEYWORD not in self._tokens
        skip_bare = self._only_members and name == self._name and unit.path not in self._own
        for use in unit.facts.uses(name):
            receiver = use.receiver
            if self.only_role is not None and use.role != self.only_role:
                continue
            if receiver == BARE:
                if skip_bare:
                    continue
            elif skip_keywords and isinstance(receiver, list) and receiver[0] == expr.KEYWORDS:
                continue
            r.view.check()
            meant = uses.meaning(r, unit, name, use)
            if found := [targets[symbol] for symbol in meant.symbols if symbol in targets]:
                self._hits += [(Hit(unit, name, use, RESOLVED), symbol) for symbol in found]
            elif meant.spelt:
                sure = DISPATCHED if meant.likely else GUESSED
                if sure <= level and (one := next(filter(targets.get, meant.spelt), None)):
                    self._hits.append((Hit(unit, name, use, sure), targets[one]))
            elif level >= DISPATCHED and (
                found := list(filter(None, map(self._overrider, meant.receivers)))
            ):
                self._hits.append((Hit(unit, name, use, DISPATCHED), found[0]))
            elif level >= GUESSED and meant.unknown and self._members:
                self._hits.append((Hit(unit, name, use, GUESSED), self._members[0]))

    def _follow_renames(self, unit: Unit, name: str) -> None:
        for index in unit.facts.file.renames.get(name, ()):
            alias = symbol_of(unit, index)
            if alias.name not in self._names:
                found = uses.symbols_of(self._r, names.followed(self._r, Binding(alias, (index,))))
                if any(symbol in self.targets for symbol in found):
                    self._add_name(unit, alias.name)

    def _add_name(self, unit: Unit, name: str) -> None:
        """So many files have an unwritten name that it is sought in the importers alone."""
        if name not in unit.language.unwritten:
            self._names.append(name)
        elif unit not in self._defaults:
            self._defaults.add(unit)
            for importer in [unit, *imports.importers(self._r, unit)]:
                for unwritten in unit.language.unwritten:
                    self._confirm(importer, unwritten)
                    self._follow_renames(importer, unwritten)
                    self._follow_reexport(importer, unwritten)

    def _follow_reexport(self, unit: Unit, name: str) -> None:
        scope = unit.facts.file.exports
        if indexes := unit.facts.bindings(name).get(scope):
            found = names.followed(self._r, Binding(Symbol(unit, scope, name), indexes))
            if any(symbol in self.targets for symbol in uses.symbols_of(self._r, found)):
                self._add_name(unit, name)

    def _overrider(self, receiver: Symbol) -> Symbol | None:
        """A member sought whose class a receiver declared as `receiver` may have at run time."""
        if receiver not in self._overriders:
            self._overriders[receiver] = None
            for member in self._members:
                if member.kind() != Kind.CONSTRUCTOR and subtypes.may_run(
                    self._r, member, receiver
                ):
                    self._overriders[receiver] = member
                    break
        return self._overriders[receiver]

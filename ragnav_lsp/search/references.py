"""Finds the uses of symbols: candidates by token, aliases to a fixed point, then confirmation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from ragnav_lsp.facts.model import VARIABLES, Flag, Kind, Role, Token, Use
from ragnav_lsp.facts.receiver import KeyOf, KeywordOf
from ragnav_lsp.inference import classes, names
from ragnav_lsp.inference.meaning import Meaning, meaning_of, overloads_called, symbols_of
from ragnav_lsp.inference.plugin import OtherName, Registration
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, symbol_of
from ragnav_lsp.inference.values import Binding, External, Reason
from ragnav_lsp.languages import groups_using
from ragnav_lsp.search import hierarchy, importers, links, overrides
from ragnav_lsp.search.analysis import Analysis

RESOLVED: Final = 0
DISPATCHED: Final = 1
"""The name resolves to a member that this one overrides, or a link's key matches in part."""
GUESSED: Final = 2
"""The name matches, and the receiver is unknown."""


class Reference(NamedTuple):
    """A use, spelled `name`, of `symbol`. `level` is one of the three above."""

    symbol: Symbol
    file: SourceFile
    name: str
    use: Use
    level: int = RESOLVED
    is_registration: bool = False
    """It hands the symbol to a framework, which calls it."""
    link_kind: str = ""

    def is_in_test(self) -> bool:
        return self.file.is_test_at(self.use.position)


def references(
    analysis: Analysis, symbols: Sequence[Symbol], level: int, also: Sequence[SourceFile] = ()
) -> list[Reference]:
    """The uses that are at least as sure as `level`, surest first.

    Symbols of one name are sought together, and a possible use goes to the first that it fits. A
    later assignment is a use; a function's other definitions are not. `also` are files to look in
    that are no part of the project.
    """
    found: list[Reference] = []
    declarations = set()
    for group in _by_name(symbols):
        search = _Search(analysis, group, level, also)
        found += search.run()
        for symbol in group:
            found += (each for each in _links(analysis, symbol) if each.level <= level)
        for declared, symbol in search.targets.items():
            if not declared.is_module():
                declarations.add((declared.file, declared.first().position, symbol))
                found += _reassignments(declared, symbol)
            if declared.kind() == Kind.CONSTRUCTOR:
                found += _constructions(analysis, declared, symbol, level)
    unique: dict[tuple[SourceFile, int, Symbol], Reference] = {}
    for reference in sorted(found, key=lambda reference: reference.level):
        place = reference.file, reference.use.position, reference.symbol
        if unique.setdefault(place, reference) is not reference and reference.is_registration:
            unique[place] = unique[place]._replace(is_registration=True)
    return [
        reference
        for place, reference in unique.items()
        if place not in declarations and reference.level <= level
    ]


def references_in_role(analysis: Analysis, symbols: Sequence[Symbol], role: int) -> list[Reference]:
    """The resolved uses in one role, which are far quicker to find than all of them."""
    searches = (_Search(analysis, group, RESOLVED, only_role=role) for group in _by_name(symbols))
    return [reference for search in searches for reference in search.run()]


def as_use_of(symbol: Symbol, file: SourceFile, use: Use) -> Use:
    """A template calls a method by naming it, so there the role depends on the symbol."""
    may_call = file.semantics.reading_a_method_calls_it and use.role == Role.READ
    if may_call and symbol.kind() == Kind.METHOD:
        return Use(use.position, Role.CALL, use.scope, use.receiver)
    return use


def _by_name(symbols: Sequence[Symbol]) -> list[list[Symbol]]:
    groups: defaultdict[object, list[Symbol]] = defaultdict(list)
    for symbol in symbols:
        groups[symbol.name, symbol.file.semantics].append(symbol)
    return list(groups.values())


def _links(analysis: Analysis, symbol: Symbol) -> Iterator[Reference]:
    for end in links.links_to(analysis, symbol):
        (file, link, is_certain), is_registration = end, isinstance(end, Registration)
        use = Use(link.position, Role.READ, link.scope) if is_registration else link.as_use()
        level = RESOLVED if is_certain else DISPATCHED
        yield Reference(symbol, file, link.text, use, level, is_registration, link.kind)


def _reassignments(declared: Symbol, symbol: Symbol) -> Iterator[Reference]:
    for later in declared.definitions()[1:]:
        if later.kind in VARIABLES and not later.flags & Flag.ON_INSTANCE:
            write = Use(later.position, Role.WRITE, later.scope)
            yield Reference(symbol, declared.file, later.name, write)


def _constructions(
    analysis: Analysis, constructor: Symbol, symbol: Symbol, level: int
) -> Iterator[Reference]:
    """The calls of the constructor's class, and of the subclasses that inherit the constructor."""
    owner = classes.owner_of(analysis, constructor)
    pending, seen = [owner] if owner else [], set()
    file = constructor.file
    yield from _delegations(analysis, file, file.semantics.sibling_constructor, constructor, symbol)
    if word := file.semantics.inferred_constructor:
        for user in analysis.files_with(Token.USE, word, file.semantics):
            yield from _delegations(analysis, user, word, constructor, symbol)
    while pending:
        cls = pending.pop()
        own = (member.target for member in cls.file.semantics.constructors(cls))
        if cls in seen or constructor not in symbols_of(analysis, own):
            continue
        seen.add(cls)
        for named in references(analysis, [cls], level):
            if named.use.role == Role.CALL:
                site = Site(named.file, named.use.scope, named.use.position)
                call = named.use.call if constructor.only >= 0 else None
                chosen = overloads_called(analysis, site, call) or [constructor]
                own_level = named.level if len(chosen) == 1 else max(named.level, DISPATCHED)
                if constructor in chosen and own_level <= level:
                    yield named._replace(symbol=symbol, level=own_level)
            elif named.use.role == Role.INHERIT and (
                subclass := hierarchy.class_with_base(analysis, named)
            ):
                pending.append(subclass)
                word = named.file.semantics.super_constructor
                yield from _delegations(analysis, named.file, word, constructor, symbol)


def _delegations(
    analysis: Analysis, file: SourceFile, word: str, constructor: Symbol, symbol: Symbol
) -> Iterator[Reference]:
    """The calls of the constructor that a file spells with a keyword such as `super`."""
    for use in file.facts.uses(word):
        meaning = meaning_of(analysis, file, word, use)
        if constructor in meaning.symbols:
            yield Reference(symbol, file, word, use)
        elif constructor in meaning.name_matches:
            yield Reference(symbol, file, word, use, DISPATCHED)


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
    """One pass over the candidate files for some symbols of one name."""

    def __init__(
        self,
        analysis: Analysis,
        symbols: list[Symbol],
        level: int,
        also: Sequence[SourceFile] = (),
        only_role: int | None = None,
    ) -> None:
        self._analysis, self._level, self._only_role = analysis, level, only_role
        self._name, self._semantics = symbols[0].name, symbols[0].file.semantics
        self.targets = {
            declared: symbol
            for symbol in reversed(symbols)
            for declared in self._semantics.redeclarations(symbol)
        }
        """The symbols sought and their redeclarations, each with the symbol that was asked for."""
        self._symbols = symbols
        self._members = [symbol for symbol in symbols if symbol.is_member()]
        self._are_all_members = len(self._members) == len(symbols)
        self._tokens = sorted({token for symbol in symbols for token in _tokens_for(symbol)})
        self._own_paths = {file.path for file in (*also, *(each.file for each in self.targets))}
        if level >= DISPATCHED:  # a class's uses of its own members have no token
            above = (each for own in self._members for each in overrides.inherited(analysis, own))
            self._own_paths.update(each.file.path for each in above if not each.file.is_stub)
            for own in self._members:
                self._own_paths.update(cls.file.path for cls in overrides.mixed_into(analysis, own))
        self._names: set[str] = set()
        self._pending: list[str] = []
        self._default_exporters: set[SourceFile] = set()
        self._pending_exporters: list[SourceFile] = []
        self._dispatched: dict[Symbol | External, list[Symbol]] = {}
        self._found: list[Reference] = []

    def run(self) -> list[Reference]:
        for declared in self.targets:
            self._add_name(declared.file, self._name)
        while self._pending or self._pending_exporters:
            if self._pending:
                self._search_name(self._pending.pop(0))
            else:
                self._search_importers(self._pending_exporters.pop(0))
        for member in self._members:
            if member.kind() == Kind.FIELD:
                for other in links.other_names(self._analysis, member):
                    self._search_other_name(member, other)
        return self._found

    def _add_name(self, file: SourceFile, name: str) -> None:
        """So many files have a default export that it is sought in the importers alone."""
        if name in self._semantics.default_exports:
            if file not in self._default_exporters:
                self._default_exporters.add(file)
                self._pending_exporters.append(file)
        elif name not in self._names:
            self._names.add(name)
            self._pending.append(name)
            for spelling in self._semantics.other_spellings(self._symbols[0], name):
                self._add_name(self._symbols[0].file, spelling)

    def _candidates(self, name: str, tokens: list[str]) -> Iterator[SourceFile]:
        files_with = self._analysis.view.files_with
        own, *templates = groups_using(self._semantics.language.group)
        paths = self._own_paths.union(*(files_with(token, name, own) for token in tokens))
        if Token.USE in tokens:
            paths.update(*(files_with(Token.USE, name, group) for group in templates))
        return map(self._analysis.file, sorted(paths))

    def _search_name(self, name: str) -> None:
        renamed = [Token.USE, Token.SELF_USE] if self._members else [Token.USE]
        for file in self._candidates(name, self._tokens if name == self._name else renamed):
            self._confirm(file, name)
            self._follow_aliases(file, file.facts.renames.get(name, ()))

    def _search_other_name(self, field: Symbol, other: OtherName) -> None:
        analysis, name = self._analysis, other.name
        may_guess = other.is_distinctive and self._level >= GUESSED
        for file in self._candidates(name, self._tokens):
            for use in file.facts.uses(name):
                if not use.is_bare and self._only_role in (None, use.role):
                    analysis.view.check()
                    meaning = meaning_of(analysis, file, name, use)
                    if field in meaning.symbols:
                        self._found.append(Reference(field, file, name, use))
                    elif may_guess and meaning.unknown:
                        self._found.append(Reference(field, file, name, use, GUESSED))

    def _search_importers(self, exporter: SourceFile) -> None:
        for file in [exporter, *importers.importers(self._analysis, exporter)]:
            for name in self._semantics.default_exports:
                self._confirm(file, name)
                self._follow_aliases(file, file.facts.renames.get(name, ()))
                exported = file.facts.bindings(name).get(file.facts.imports.export_scope, ())
                self._follow_aliases(file, exported)

    def _follow_aliases(self, file: SourceFile, indexes: Sequence[int]) -> None:
        """Adds the names under which these definitions pass one of the targets on."""
        for index in indexes:
            alias = symbol_of(file, index)
            if alias.name not in self._names:
                named = names.follow(self._analysis, Binding(alias, (index,)))
                if not self.targets.keys().isdisjoint(symbols_of(self._analysis, named)):
                    self._add_name(file, alias.name)

    def _confirm(self, file: SourceFile, name: str) -> None:
        skip_keywords = Token.KEYWORD not in self._tokens
        skip_bare = self._are_all_members and name == self._name
        skip_bare = (
            skip_bare and file.path not in self._own_paths and not self._semantics.implicit_receiver
        )
        for use in file.facts.uses(name):
            if self._only_role not in (None, use.role) or (skip_bare and use.is_bare):
                continue
            if skip_keywords and _is_keyword(use):
                continue
            self._analysis.view.check()
            self._record(file, name, use, meaning_of(self._analysis, file, name, use))

    def _record(self, file: SourceFile, name: str, use: Use, meaning: Meaning) -> None:
        if resolved := [self.targets[own] for own in meaning.symbols if own in self.targets]:
            self._found += [Reference(s, file, name, as_use_of(s, file, use)) for s in resolved]
            return
        stood_for = (above for own in meaning.symbols for above in file.semantics.stands_for(own))
        if declared := next((each for each in stood_for if each in self.targets), None):
            # A default body may be what was asked about, and this use does not run it.
            certainty = RESOLVED if declared.has_flag(Flag.SIGNATURE) else DISPATCHED
            if certainty <= self._level:
                self._found.append(Reference(self.targets[declared], file, name, use, certainty))
            return
        site = Site(file, use.scope, use.position)

        def first_that_fits(members: Iterable[Symbol]) -> Symbol | None:
            return next((m for m in members if overrides.fits_use(site, use, meaning, m)), None)

        symbol, level = None, GUESSED
        reached = (member for each in meaning.receivers for member in self._dispatched_to(each))
        if symbol := next(filter(None, map(self.targets.get, meaning.name_matches)), None):
            level = DISPATCHED if meaning.is_likely else GUESSED
        elif self._level >= DISPATCHED and (symbol := first_that_fits(reached)):
            level = DISPATCHED
        elif meaning.name_matches:
            return
        elif meaning.unknown and (guesses := file.semantics.open_to_guessing(use, self._symbols)):
            symbol = first_that_fits(
                guess for guess in guesses if not links.is_ruled_out(self._analysis, guess, use)
            )
        elif meaning.unknown == Reason.BUDGET:
            symbol = self._symbols[0]
        if symbol and level <= self._level:
            self._found.append(Reference(symbol, file, name, as_use_of(symbol, file, use), level))

    def _dispatched_to(self, receiver: Symbol | External) -> list[Symbol]:
        """The members sought that a receiver declared as `receiver` may have at run time.

        A use goes to the first that it fits, so only overloads are followed by others.
        """
        if receiver not in self._dispatched:
            reached = self._dispatched[receiver] = []
            for member in self._members:
                is_method = member.kind() != Kind.CONSTRUCTOR
                if is_method and overrides.may_run(self._analysis, member, receiver):
                    reached.append(member)
                    if member.only < 0:
                        break
        return self._dispatched[receiver]


def _is_keyword(use: Use) -> bool:
    receiver = use.receiver
    return isinstance(receiver, KeywordOf) or (isinstance(receiver, KeyOf) and receiver.is_quoted)

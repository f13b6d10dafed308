"""Which declarations are one symbol: a prototype and its definition, a struct and its typedef.

A definition joins the declarations that its file includes. One that no definition includes joins
the nearest that has external linkage. So two programs in one repository keep their own `usage`.
"""

from __future__ import annotations

import enum
from collections.abc import Sequence

from ragnav_lsp.facts.listing import container_name
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Def, Flag, Kind, ScopeKind
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.name_matching import global_symbols, nearest_first
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import SourceFile, Symbol, symbols_in, symbols_named
from ragnav_lsp.languages.c import C, forms
from ragnav_lsp.languages.c.modules import Includes

Group = tuple[Symbol, ...]
"""The declarations of one symbol, the definitions first."""


class Sort(enum.Enum):
    """Declarations of different sorts are never one symbol."""

    MACRO = enum.auto()
    NAMESPACE = enum.auto()
    TAG = enum.auto()
    TYPEDEF = enum.auto()
    USING = enum.auto()
    VALUE = enum.auto()


def sort_of(definition: Def) -> Sort:
    if definition.flags & Flag.MACRO:
        return Sort.MACRO
    if definition.kind == Kind.TYPE:
        return Sort.TAG if definition.flags & Flag.SIGNATURE else Sort.TYPEDEF
    return Sort.TAG if definition.kind in CLASSES else _SORTS.get(definition.kind, Sort.VALUE)


_SORTS = {Kind.NAMESPACE: Sort.NAMESPACE, Kind.ALIAS: Sort.USING, Kind.TYPE_PARAMETER: Sort.TYPEDEF}


@cached
def translation_unit(resolver: Resolver, file: SourceFile) -> dict[SourceFile, None]:
    """The file, and all that it includes at any depth."""
    files, seen = [file], {file: None}
    for each in files:  # it grows
        for included in _includes(resolver, each):
            if included not in seen:
                seen[included] = None
                files.append(included)
    return seen


@cached
def _includes(resolver: Resolver, file: SourceFile) -> list[SourceFile]:
    rules = file.semantics.rules
    assert isinstance(rules, Includes)
    paths = (path for each in file.facts.specifiers() for path in rules.included(file.path, each))
    return [resolver.file(path) for path in paths if resolver.codebase.language_of(path)]


@cached
def namespace_at(resolver: Resolver, file: SourceFile, scope: int) -> str:
    """The dotted name of the namespace whose braces are around a scope."""
    while scope > 0 and file.facts.scope(scope).kind != ScopeKind.NAMESPACE:
        scope = file.facts.scope(scope).parent
    return container_name(file.facts, scope)


def full_name(namespace: Symbol) -> str:
    return container_name(namespace.file.facts, namespace.first().body)


def is_out_of_line(symbol: Symbol) -> bool:
    return bool(symbol.file.facts.scope(symbol.scope).attached_to)


@cached
def by_namespace(resolver: Resolver, semantics: Semantics, name: str) -> dict[str, list[Symbol]]:
    """What stands directly in each namespace under a name, the prelude's last."""
    table: dict[str, list[Symbol]] = {}
    built_in = [own for own in symbols_named(semantics.prelude, name) if own.has_flag(Flag.GLOBAL)]
    for symbol in (*global_symbols(resolver, semantics, name), *built_in):
        if not symbol.is_member():
            table.setdefault(namespace_at(resolver, symbol.file, symbol.scope), []).append(symbol)
    return table


@cached
def _out_of_line(resolver: Resolver, semantics: Semantics, name: str) -> dict[str, list[Symbol]]:
    """The definitions that are spelled `Holder::name`, by that holder."""
    table: dict[str, list[Symbol]] = {}
    for symbol in global_symbols(resolver, semantics, name):
        if holder := symbol.file.facts.scope(symbol.scope).attached_to:
            table.setdefault(holder, []).append(symbol)
    return table


def _holder(resolver: Resolver, symbol: Symbol) -> Symbol | str | None:
    """The class, or the namespace's name. None if a qualifier names nothing of ours."""
    if not symbol.is_member():
        return namespace_at(resolver, symbol.file, symbol.scope)
    owner = classes.owner_of(resolver, symbol)
    return full_name(owner) if owner and owner.kind() == Kind.NAMESPACE else owner


def declarations(resolver: Resolver, symbol: Symbol) -> Group:
    if symbol.only < 0 or symbol.file.is_stub:
        return (symbol,)
    if (holder := _holder(resolver, symbol)) is None:
        return (symbol,)
    semantics, sort = symbol.file.semantics, sort_of(symbol.first())
    return _groups(resolver, semantics, holder, symbol.name, sort).get(symbol, (symbol,))


def definition_of(resolver: Resolver, symbol: Symbol) -> Symbol:
    """The declaration that stands for them all. The blocks of a namespace are equals."""
    first = symbol.first()
    is_complete = not first.flags & Flag.SIGNATURE and first.kind not in CLASSES
    return symbol if is_complete else declarations(resolver, symbol)[0]


@memoized(on_cycle={}, on_limit={})
def _groups(
    resolver: Resolver, semantics: Semantics, holder: Symbol | str, name: str, sort: Sort
) -> dict[Symbol, Group]:
    if isinstance(holder, str):
        inside = by_namespace(resolver, semantics, name).get(holder, [])
        spelled = holder.rpartition(".")[2]
    else:
        indexes = holder.file.facts.bindings(name).get(holder.first().body, ())
        inside, spelled = symbols_in(holder.file, indexes), holder.name
    symbols = [own for own in inside if sort_of(own.first()) is sort and not own.file.is_stub]
    if sort is Sort.NAMESPACE:
        return dict.fromkeys(symbols, tuple(symbols))
    if spelled and (isinstance(holder, str) or any(map(_is_declaration, symbols))):
        for other in _out_of_line(resolver, semantics, name).get(spelled, ()):
            if sort_of(other.first()) is sort and _holder(resolver, other) == holder:
                symbols.append(other)
    return _link(resolver, symbols)


def _is_declaration(symbol: Symbol) -> bool:
    return bool(symbol.first().flags & Flag.SIGNATURE)


def _link(resolver: Resolver, symbols: list[Symbol]) -> dict[Symbol, Group]:
    groups = {symbol: [symbol] for symbol in symbols}

    def join(symbol: Symbol, other: Symbol) -> None:
        larger, smaller = sorted((groups[symbol], groups[other]), key=len, reverse=True)
        if larger is not smaller:
            larger += smaller
            groups.update(dict.fromkeys(smaller, larger))

    in_one_file: dict[object, Symbol] = {}
    for symbol in symbols:  # the branches of an `#if`
        signature = None if symbol.file.language is C else forms.signature(symbol.first())
        join(symbol, in_one_file.setdefault((symbol.file, signature), symbol))
    declared = list(filter(_is_declaration, symbols))
    defined = [symbol for symbol in symbols if not _is_declaration(symbol)]
    for definition in defined if declared else ():
        unit = translation_unit(resolver, definition.file)
        seen = [each for each in declared if each.file in unit]
        if definition.has_flag(Flag.PRIVATE) and definition.kind() not in CLASSES:
            seen = [each for each in seen if each.has_flag(Flag.PRIVATE)]
        for declaration in _matching(definition, seen, defined):
            join(definition, declaration)
    linked = [each for each in defined if not each.has_flag(Flag.PRIVATE)]
    undefined: dict[object, Symbol] = {}
    for declaration in declared:
        if not declaration.has_flag(Flag.PRIVATE) and all(
            map(_is_declaration, groups[declaration])
        ):
            matches = nearest_first(declaration.file, _matching(declaration, linked, declared))
            alike = undefined.setdefault(forms.signature(declaration.first()), declaration)
            join(declaration, matches[0] if matches else alike)
    ordered = {
        id(group): tuple(sorted(group, key=_definitions_first))
        for group in {id(group): group for group in groups.values()}.values()
    }
    return {symbol: ordered[id(group)] for symbol, group in groups.items()}


def _definitions_first(symbol: Symbol) -> tuple[bool, bool, tuple[str, int, str, int]]:
    return _is_declaration(symbol), symbol.has_flag(Flag.SYNTHETIC), symbol.sort_key()


def _matching(symbol: Symbol, others: Sequence[Symbol], rivals: Sequence[Symbol]) -> list[Symbol]:
    """Those with its signature. Failing that, a type may be spelled in two ways, and those with
    as many parameters count unless one of the `rivals` has their very signature.
    """
    own = symbol.first()
    if own.kind not in FUNCTIONS or symbol.file.language is C:
        return list(others)
    if exact := [each for each in others if forms.signature(each.first()) == forms.signature(own)]:
        return exact
    taken = {forms.signature(rival.first()) for rival in rivals}
    alike = [
        each
        for each in others
        if each.file.language is C
        or (
            len(each.first().parameters) == len(own.parameters)
            and forms.signature(each.first()) not in taken
        )
    ]
    return alike if len({forms.signature(each.first()) for each in alike}) == 1 else []

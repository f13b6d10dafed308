"""Looks a name up through blocks, classes and namespaces, among what the file includes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ragnav_lsp.facts.model import LOCAL_SCOPES, TYPES, Def, Flag, Kind, ScopeKind
from ragnav_lsp.facts.position import END_OF_FILE
from ragnav_lsp.inference import members, names
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.name_matching import global_symbols
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, site_of, symbol_of
from ragnav_lsp.inference.values import OVER_BUDGET, Binding, SelfInstance, Value, Values, union
from ragnav_lsp.languages.c import C, forms, linkage
from ragnav_lsp.languages.c.linkage import Sort
from ragnav_lsp.languages.c.modules import is_header
from ragnav_lsp.languages.resolution import Resolution


def unqualified(resolver: Resolver, site: Site, key: str) -> Resolution:
    """A name that the grammar took for a type's may be a value's, as in a macro's arguments."""
    resolution = _outwards(resolver, site, key)
    prefix, name = forms.split(key)
    return (
        _outwards(resolver, site, name)
        if prefix == forms.TYPE and not resolution.targets
        else resolution
    )


def _outwards(resolver: Resolver, site: Site, key: str) -> Resolution:
    file, index = site.file, site.scope
    prefix, name = forms.split(key)
    table, directives = file.facts.bindings(name), file.facts.bindings(forms.USING_NAMESPACE)
    while index >= 0:
        scope = file.facts.scope(index)
        if scope.kind in LOCAL_SCOPES:
            if index in table and (targets := _local(resolver, site, table[index], prefix)):
                return Resolution(targets)
            for directive in directives.get(index, ()):
                if targets := _through_directive(resolver, file, directive, key):
                    return Resolution(targets)
        elif scope.kind != ScopeKind.MEMBERS:
            namespace = linkage.namespace_at(resolver, file, index)
            targets = in_namespace(resolver, file, namespace, key)
            if targets := tuple(each for each in targets if not _is_later_macro(site, each)):
                return Resolution(targets)
        elif (resolution := _in_holder(resolver, file, index, key)).targets:
            return resolution
        index = scope.parent
    return Resolution(_beyond_includes(resolver, file, key))


def _local(resolver: Resolver, site: Site, indexes: tuple[int, ...], prefix: str) -> Values:
    file = site.file
    for index in reversed(indexes):
        definition = file.facts.definition(index)
        if definition.position <= site.position and fits(definition, prefix):
            if definition.flags & Flag.SIGNATURE and definition.kind not in TYPES:
                return _with_external_linkage(resolver, file, definition.name)
            if definition.flags & Flag.SIGNATURE and len(indexes) > 1:
                continue
            return names.follow(resolver, Binding(symbol_of(file, index), (index,)))
    return ()


def _with_external_linkage(resolver: Resolver, file: SourceFile, name: str) -> Values:
    """What a prototype or an `extern` inside a function declares."""
    symbols = linkage.by_namespace(resolver, file.semantics, name).get("", ())
    linked = (own for own in symbols if not own.has_flag(Flag.PRIVATE | Flag.MACRO))
    return in_namespace(resolver, file, "", name) or _if_one_symbol(resolver, linked)


def _is_later_macro(site: Site, target: Value) -> bool:
    """A macro's body is read where the macro is used, so it sees later ones too."""
    if not isinstance(target, Binding) or target.symbol.file is not site.file:
        return False
    facts, symbol = site.file.facts, target.symbol
    if not symbol.has_flag(Flag.MACRO) or site.scope == 0 or is_in_macro(site):
        return False
    return all(facts.definition(i).position > site.position for i in symbol.indexes())


def is_in_macro(site: Site) -> bool:
    owner = site.file.facts.scope(site.scope).owner
    return owner >= 0 and bool(site.file.facts.definition(owner).flags & Flag.MACRO)


def fits(definition: Def, prefix: str) -> bool:
    """A constructor has no name of its own."""
    if prefix == forms.TAG:
        return linkage.sort_of(definition) in (Sort.TAG, Sort.USING)
    if prefix == forms.TYPE:
        return linkage.sort_of(definition) is not Sort.VALUE
    return definition.kind != Kind.CONSTRUCTOR


@memoized(on_cycle=None, on_limit=None)
def holder_of(resolver: Resolver, file: SourceFile, index: int) -> Symbol | None:
    """The class or namespace whose members a scope holds."""
    scope = file.facts.scope(index)
    if scope.owner >= 0:
        return symbol_of(file, scope.owner)
    if scope.target is None:
        return None
    for target in names.resolve(resolver, Site(file, scope.parent, END_OF_FILE), scope.target):
        if isinstance(target, Binding):
            return target.symbol
    return None


def class_scope(site: Site) -> int:
    """The innermost scope of members around the site, or else the file's."""
    index = site.scope
    while index > 0 and site.file.facts.scope(index).kind != ScopeKind.MEMBERS:
        index = site.file.facts.scope(index).parent
    return index


def _in_holder(resolver: Resolver, file: SourceFile, index: int, key: str) -> Resolution:
    if (holder := holder_of(resolver, file, index)) is None:
        return Resolution()
    if holder.kind() == Kind.NAMESPACE:
        return Resolution(in_namespace(resolver, file, linkage.full_name(holder), key))
    receiver = SelfInstance(holder)
    return Resolution(
        tuple(each.target for each in members.find(resolver, receiver, key)), (receiver,)
    )


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def in_namespace(resolver: Resolver, file: SourceFile, namespace: str, key: str) -> Values:
    """What code in `file` finds in a namespace, or in those that the namespace uses."""
    if targets := _declared_in(resolver, file, namespace, key):
        return targets
    return union(
        target
        for used in _used_namespaces(resolver, file, namespace)
        for target in in_namespace(resolver, file, used, key)
    )


def _declared_in(resolver: Resolver, file: SourceFile, namespace: str, key: str) -> Values:
    prefix, name = forms.split(key)
    symbols = linkage.by_namespace(resolver, file.semantics, name).get(namespace, ())
    fitting = [own for own in symbols if fits(own.first(), prefix)]
    if any(own.file is not file and not own.file.is_stub for own in fitting):
        unit = linkage.translation_unit(resolver, file)
        fitting = [own for own in fitting if own.file in unit or own.file.is_stub]
    if prefix != forms.TAG:  # any other name hides a tag
        hiding = (Sort.TYPEDEF, Sort.VALUE)
        if any(linkage.sort_of(own.first()) in hiding for own in fitting):
            fitting = [own for own in fitting if linkage.sort_of(own.first()) is not Sort.TAG]
    return targets_of(resolver, fitting)


@memoized(on_cycle=(), on_limit=())
def _used_namespaces(resolver: Resolver, file: SourceFile, namespace: str) -> tuple[str, ...]:
    used = (
        name
        for owner, index in _directives(resolver, file).get(namespace, ())
        for name in _named_by(resolver, owner, index)
    )
    return tuple(name for name in dict.fromkeys(used) if name != namespace)


class _Directive(NamedTuple):
    file: SourceFile
    definition: int


@cached
def _directives(resolver: Resolver, file: SourceFile) -> dict[str, list[_Directive]]:
    """Each `using namespace` that reaches the file, by the namespace that it stands in."""
    table: dict[str, list[_Directive]] = {}
    for each in linkage.translation_unit(resolver, file):
        for scope, indexes in each.facts.bindings(forms.USING_NAMESPACE).items():
            if each.facts.scope(scope).kind in (ScopeKind.MODULE, ScopeKind.NAMESPACE):
                own = table.setdefault(linkage.namespace_at(resolver, each, scope), [])
                own += (_Directive(each, index) for index in indexes)
    return table


@memoized(on_cycle=(), on_limit=())
def _named_by(resolver: Resolver, file: SourceFile, directive: int) -> tuple[str, ...]:
    definition = file.facts.definition(directive)
    targets = names.resolve(resolver, site_of(file, definition), definition.type)
    symbols = (target.symbol for target in targets if isinstance(target, Binding))
    return tuple(linkage.full_name(own) for own in symbols if own.kind() == Kind.NAMESPACE)


def _through_directive(resolver: Resolver, file: SourceFile, directive: int, key: str) -> Values:
    used = _named_by(resolver, file, directive)
    return union(target for each in used for target in in_namespace(resolver, file, each, key))


def qualified(resolver: Resolver, file: SourceFile, namespace: str, key: str) -> Values:
    """A qualifier is evidence enough, even where we saw no include that declares the name."""
    if targets := in_namespace(resolver, file, namespace, key):
        return targets
    prefix, name = forms.split(key)
    symbols = linkage.by_namespace(resolver, file.semantics, name).get(namespace, ())
    shared = (own for own in symbols if namespace and is_shared(own) and fits(own.first(), prefix))
    return targets_of(resolver, shared)


def is_shared(symbol: Symbol) -> bool:
    """Whether a file that we do not see include it could still mean it."""
    if is_header(symbol.file.path):
        return True
    definition = symbol.first()
    is_linked = linkage.sort_of(definition) is Sort.VALUE and definition.kind != Kind.CONSTANT
    same = symbol.file.semantics.redeclarations(symbol) if is_linked else ()
    return is_linked and not any(own.has_flag(Flag.PRIVATE) for own in same)


def _beyond_includes(resolver: Resolver, file: SourceFile, key: str) -> Values:
    """C's nested tags and enumerators, and the types that a header leaves its includer to bring."""
    prefix, name = forms.split(key)
    symbols = global_symbols(resolver, file.semantics, name)
    if symbols and (prefix == forms.TAG or file.language is C):
        unit = linkage.translation_unit(resolver, file)
        nested = [
            own
            for own in symbols
            if own.file in unit and own.is_member() and not linkage.is_out_of_line(own)
            if fits(own.first(), prefix)
        ]
        if nested:
            return targets_of(resolver, nested)
    if prefix != forms.TAG and not (prefix and is_header(file.path)):
        return ()
    at_top = linkage.by_namespace(resolver, file.semantics, name).get("", ())
    types = [own for own in at_top if own.kind() in TYPES and fits(own.first(), prefix)]
    if prefix == forms.TAG and is_header(file.path):  # it may declare a source file's own struct
        return _if_one_symbol(resolver, types)
    return _if_one_symbol(resolver, filter(is_shared, types))


def _if_one_symbol(resolver: Resolver, symbols: Iterable[Symbol]) -> Values:
    targets = targets_of(resolver, symbols)
    return targets if len(targets) == 1 else ()


def targets_of(resolver: Resolver, symbols: Iterable[Symbol]) -> Values:
    """One target for each symbol that these declare: its definition, if it has one."""
    targets: list[Value] = []
    seen: set[object] = set()
    for symbol in symbols:
        definition = symbol.first()
        if definition.kind == Kind.ALIAS:
            targets += names.follow(resolver, Binding(symbol, symbol.indexes()))
            continue
        if definition.kind == Kind.NAMESPACE:
            identity: object = linkage.full_name(symbol)
        else:
            symbol = linkage.definition_of(resolver, symbol)
            definition = symbol.first()
            identity = symbol.file, linkage.sort_of(definition), forms.signature(definition)
        if identity not in seen:
            seen.add(identity)
            targets.append(Binding(symbol, symbol.indexes()))
    return union(targets)

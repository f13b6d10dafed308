"""What a simple name means, by the order of the language's specification.

Locals come first. Then, from the inside out, come the members of each type with those that it
inherits, and the types of each namespace with what its `using` directives import.
"""

from __future__ import annotations

from bisect import bisect_right

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, LOCAL_SCOPES, Kind, ScopeKind
from ragnav_lsp.inference import classes, evaluate, members, names
from ragnav_lsp.inference.members import Members
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, site_of, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    External,
    Instance,
    Reach,
    SelfInstance,
    Value,
    Values,
)
from ragnav_lsp.languages.csharp import access, intrinsics, keys, namespaces
from ragnav_lsp.languages.csharp.keys import Key
from ragnav_lsp.languages.resolution import Resolution

_NOTHING = Resolution()


def find(resolver: Resolver, site: Site, text: str) -> Resolution:
    for alternative in keys.alternatives(text):
        if (resolution := _find(resolver, site, alternative)).targets:
            return resolution
    key = keys.parse(text)
    if key.is_type:
        return Resolution((External("", keys.of_type(key.name, key.arity), Reach.NEVER),))
    if key.arity or _may_inherit_ours(resolver, site):
        return Resolution((UNKNOWN,))
    return Resolution((External("", key.name, Reach.NEVER),))


def _find(resolver: Resolver, site: Site, text: str) -> Resolution:
    key, file, scope = keys.parse(text), site.file, site.scope
    if key.member:
        return _before_a_dot(resolver, site, key)
    table = file.facts.bindings(key.name)
    while scope >= 0:
        around = file.facts.scope(scope)
        if around.kind in LOCAL_SCOPES:
            if scope in table and (local := _local(site, table[scope], key)):
                return Resolution((local,))
        elif around.kind != ScopeKind.MEMBERS:
            return _in_namespaces(resolver, file, scope, text)
        else:
            cls = symbol_of(file, around.owner)
            is_generic = cls.first().type_parameters  # each part has its own type parameters
            receiver = SelfInstance(cls if is_generic else file.semantics.whole_of(cls))
            own = access.visible(resolver, site, members.find(resolver, receiver, text))
            if own:
                return _of_members(own, (receiver,))
        scope = around.parent
    return _NOTHING


def _local(site: Site, indexes: tuple[int, ...], key: Key) -> Binding | None:
    """Sibling statements may each declare the name, so the last before the site is meant."""
    definition_of = site.file.facts.definition
    before = bisect_right(indexes, site.position, key=lambda index: definition_of(index).position)
    index = indexes[max(before - 1, 0)]
    kind = definition_of(index).kind
    if key.is_type:
        fits = kind == Kind.TYPE_PARAMETER and not key.arity
    else:
        fits = kind != Kind.ALIAS and (before > 0 or kind != Kind.VARIABLE)
    return Binding(symbol_of(site.file, index), (index,)) if fits else None


def _of_members(named: Members, receivers: Values) -> Resolution:
    first = named[0].target
    is_type = isinstance(first, Binding) and first.symbol.kind() in namespaces.NAMED_TYPES
    return Resolution(tuple(member.target for member in named), () if is_type else receivers)


@memoized(on_cycle=_NOTHING, on_limit=Resolution((OVER_BUDGET,)))
def _in_namespaces(resolver: Resolver, file: SourceFile, scope: int, text: str) -> Resolution:
    key = keys.parse(text)
    if file.is_stub:
        own = namespaces.in_stub(file, key) or _through_usings(resolver, file, scope, text).targets
        return Resolution(own or namespaces.in_stub(file.semantics.prelude, key))
    while scope >= 0:
        for number, namespace in enumerate(namespaces.declared_by(file, scope)):
            if not key.is_called and (targets := namespaces.member(resolver, file, namespace, key)):
                return Resolution(targets)
            if number == 0 and (resolution := _through_usings(resolver, file, scope, text)).targets:
                return resolution
        scope = file.facts.scope(scope).parent
    return (
        _NOTHING if key.is_called else Resolution(namespaces.in_stub(file.semantics.prelude, key))
    )


def _through_usings(resolver: Resolver, file: SourceFile, scope: int, text: str) -> Resolution:
    key = keys.parse(text)
    if scope > 0 and file.facts.scope(scope).parent < 0:
        return _NOTHING  # where the file's own directives are read
    if not key.is_called and not key.arity and (aliased := _alias(resolver, file, scope, key.name)):
        return Resolution(aliased)
    imported = namespaces.imported(resolver, file, scope)
    types = [
        type
        for namespace in (() if key.is_called else imported.namespaces)
        for type in namespaces.types_in(resolver, file, namespace, key)
        if isinstance(type, Binding)
    ]
    if types:  # a namespace that several projects share shows only the ones that this one sees
        nearest = min(namespaces.distance(file, type.symbol.file) for type in types)
        return Resolution(
            tuple(t for t in types if namespaces.distance(file, t.symbol.file) == nearest)
        )
    having = tuple(cls for cls in imported.classes if _static_members(resolver, cls, text))
    static = tuple(member for cls in having for member in _static_members(resolver, cls, text))
    return _of_members(static, having) if static else _NOTHING


def _static_members(resolver: Resolver, cls: Value, text: str) -> Members:
    return tuple(filter(access.is_static, members.find(resolver, cls, text)))


def _alias(resolver: Resolver, file: SourceFile, scope: int, name: str) -> Values:
    for index in file.facts.bindings(name).get(scope, ()):
        if namespaces.is_alias(symbol := symbol_of(file, index)):
            return names.follow(resolver, Binding(symbol, (index,)))
    return () if scope > 0 or file.is_stub else namespaces.global_alias(resolver, file, name)


def _before_a_dot(resolver: Resolver, site: Site, key: Key) -> Resolution:
    """With a property `Color Color`, the `Color` of `Color.Red` is the type if `Red` is static."""
    resolution = _find(resolver, site, key.name)
    if len(resolution.targets) != 1 or not isinstance(variable := resolution.targets[0], Binding):
        return resolution
    definition = variable.symbol.first()
    is_method = definition.kind in FUNCTIONS and definition.kind != Kind.PROPERTY
    as_type, declared = keys.of_type(key.name), intrinsics.without_question_mark(definition.type)
    is_in_itself = (
        variable.symbol.file is site.file and definition.start <= site.position < definition.end
    )
    if is_method or (is_in_itself and expr.last_name(declared) == as_type):
        return _find(resolver, site, as_type)
    if expr.last_name(declared) != as_type:
        return resolution
    types = evaluate.as_type(resolver, site_of(variable.symbol.file, definition), declared)
    named = [
        member
        for type in types
        if isinstance(type, Instance)
        for member in members.find(resolver, type, key.member)
    ]
    return (
        _find(resolver, site, as_type)
        if named and all(map(access.is_static, named))
        else resolution
    )


def _may_inherit_ours(resolver: Resolver, site: Site) -> bool:
    """Whether a base that we cannot see, such as `Page<Order>`, may hand out one of our types."""
    return any(
        base.reach != Reach.NEVER
        for cls in access.types_around(site)
        for base in classes.hierarchy(resolver, cls).externals
    )

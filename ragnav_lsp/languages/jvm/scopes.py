"""Looks a bare name up: in blocks and classes from the inside out, then in imports and packages."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind, ScopeKind
from ragnav_lsp.inference import bindings, evaluate, members, names
from ragnav_lsp.inference.externals import holds_ours
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    Binding,
    ClassOf,
    Module,
    SelfInstance,
    Value,
    Values,
)
from ragnav_lsp.languages.jvm import KOTLIN, keys, kotlin_members, packages
from ragnav_lsp.languages.jvm.members import binding_of, in_namespace
from ragnav_lsp.languages.resolution import Resolution


def find(resolver: Resolver, site: Site, key: str) -> Resolution:
    file, scope = site.file, site.scope
    is_kotlin, declaring = file.language is KOTLIN, file.facts.bindings(keys.split(key).name)
    while scope > 0:
        around = file.facts.scope(scope)
        if around.kind == ScopeKind.MEMBERS:
            if resolution := _in_class(resolver, file, around.owner, key):
                return resolution
        elif scope in declaring and (local := _local(site, scope, key, is_kotlin)):
            return Resolution((local,))
        elif is_kotlin and (extended := in_namespace(file, scope, keys.RECEIVER, keys.VARIABLE)):
            receivers = bindings.value_of(resolver, binding_of(file, extended))
            if resolution := _on_receivers(resolver, file, receivers, key):
                return resolution
        scope = around.parent
    return free_name(resolver, file, key)


@memoized(on_cycle=None, on_limit=Resolution((OVER_BUDGET,)))
def _in_class(resolver: Resolver, file: SourceFile, cls: int, key: str) -> Resolution | None:
    return _on_receivers(resolver, file, (SelfInstance(symbol_of(file, cls)),), key)


def _local(site: Site, scope: int, key: str, is_kotlin: bool) -> Binding | None:
    name, namespace = keys.split(key)
    file = site.file
    indexes = in_namespace(file, scope, name, namespace)
    if not indexes and (namespace == keys.VARIABLE or is_kotlin):
        indexes = in_namespace(file, scope, name, keys.TYPE)
    if not indexes and namespace == keys.METHOD and is_kotlin:
        indexes = tuple(
            index
            for index in in_namespace(file, scope, name, keys.VARIABLE)
            if kotlin_members.may_be_invoked(file.facts.definition(index))
        )
    visible = names.declared_before(site, indexes)
    return (
        binding_of(file, visible if namespace == keys.METHOD else visible[-1:]) if visible else None
    )


def _on_receivers(
    resolver: Resolver, user: SourceFile, receivers: Values, key: str
) -> Resolution | None:
    """Those of the receivers that have the member. A type's name means no other member."""
    is_type = keys.split(key).namespace == keys.TYPE
    having: list[Value] = []
    targets: list[Value] = []
    for receiver in receivers:
        named = members.find(resolver, receiver, key)
        if user.language is KOTLIN and not is_type:
            named = kotlin_members.as_kotlin_sees(resolver, receiver, key, named)
        declared = [
            member.target for member in named if member.owner or member.target == OVER_BUDGET
        ]
        if is_type:
            declared = [target for target in declared if _is_type(target)]
        having += [receiver] if declared else []
        targets += declared
    return Resolution(tuple(targets), () if is_type else tuple(having)) if targets else None


def _is_type(target: Value) -> bool:
    return not isinstance(target, Binding) or keys.namespace_of(target.symbol.first()) == keys.TYPE


@memoized(on_cycle=Resolution(()), on_limit=Resolution((OVER_BUDGET,)))
def free_name(resolver: Resolver, file: SourceFile, key: str) -> Resolution:
    """By custom, an unknown name is a class's if it is capitalised, and else a package's."""
    name, namespace = keys.split(key)
    if resolution := _single_imports(resolver, file, key):
        return resolution
    own = packages.top_level(resolver, file, key)
    if not file.is_stub and (not own or namespace == keys.METHOD):
        in_package = packages.declared_in(resolver, packages.package_of(file), key)
        own = packages.nearest(file, tuple(dict.fromkeys([*own, *in_package])))
    if own:
        return Resolution(own)
    if resolution := _star_imports(resolver, file, key):
        return resolution
    semantics = file.semantics
    if file.language is KOTLIN:
        key = kotlin_members.JAVA_NAMES.get(name, key)
    if built_in := packages.top_level(resolver, semantics.prelude, key):
        return Resolution(built_in)
    is_package = namespace != keys.METHOD and name[:1].islower()
    return Resolution((Module(name, semantics) if is_package else semantics.external("", name),))


def _single_imports(resolver: Resolver, file: SourceFile, key: str) -> Resolution | None:
    """The imports that spell the name. One from a library counts only if ours have nothing."""
    name, namespace = keys.split(key)
    top, outside = Site(file, 0, 0), None
    receivers: list[Value] = []
    targets: list[Value] = []
    for alias in map(file.facts.definition, file.facts.bindings(name).get(0, ())):
        if alias.kind == Kind.ALIAS and isinstance(alias.value, expr.Attribute):
            original = alias.value.name + namespace
            holders = evaluate.as_value(resolver, top, alias.value.base)
            classes = tuple([holder for holder in holders if isinstance(holder, ClassOf)])
            if resolution := _on_receivers(resolver, file, classes, original):
                receivers += resolution.receivers if alias.value.name == name else ()
                targets += resolution.targets
            elif not holds_ours(classes):
                named = names.resolve(resolver, top, expr.Attribute(alias.value.base, original))
                targets += [each for each in named if isinstance(each, (Binding, Module))]
                outside = outside or Resolution(named)
    return Resolution(tuple(targets), tuple(receivers)) if targets else outside


def _star_imports(resolver: Resolver, file: SourceFile, key: str) -> Resolution | None:
    top = Site(file, 0, 0)
    stars = file.facts.imports.star_imports
    holders = [holder for star in stars for holder in evaluate.as_value(resolver, top, star)]
    for package in holders:
        if isinstance(package, Module) and (
            declared := packages.declared_in(resolver, package, key)
        ):
            return Resolution(packages.nearest(file, declared))
    classes = tuple([holder for holder in holders if isinstance(holder, ClassOf)])
    return _on_receivers(resolver, file, classes, key)

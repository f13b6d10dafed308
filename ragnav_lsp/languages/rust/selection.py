"""What a name means after a `.` or a `::`, for the code at one site.

It picks among what `scopes` and `methods` find by the traits that are in scope, and decides what
to say when they find nothing.
"""

from __future__ import annotations

from collections.abc import Iterable

from ragnav_lsp.facts.model import Kind, Token
from ragnav_lsp.inference import bindings, evaluate, externals, names
from ragnav_lsp.inference.meaning import is_library_member
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Body, Site, Symbol, site_of, symbol_of, symbols_named
from ragnav_lsp.inference.values import (
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Instance,
    Reach,
    Reason,
    SelfInstance,
    Signature,
    TypeVar,
    Unknown,
    Value,
    Values,
)
from ragnav_lsp.languages.rust import forms, impls, methods, scopes
from ragnav_lsp.languages.rust.methods import Candidates, Query
from ragnav_lsp.languages.rust.modules import STANDARD_CRATES

FROM_LIBRARY = Unknown(Reason.EXTERNAL)
_CONSTRUCTORS = ("new", "default", "from", "with_capacity")


class Namespace(Value, frozen=True):
    """The names of one kind in any of `holders` or, with none, in the scopes around a site."""

    kind: str
    holders: Values = ()


class Variant(Value, frozen=True):
    """An instance of an enum, known to be of one variant."""

    variant: Symbol
    instance: Instance


class AsTrait(Value, frozen=True):
    """`<Type as Trait>`"""

    type: Value
    trait: Value


def select(resolver: Resolver, site: Site, namespace: Namespace, name: str) -> Members:
    query = Query(site.file.semantics, name, namespace.kind)
    if not namespace.holders:
        return _as_members(resolver, query, scopes.lookup(resolver, site, name, namespace.kind))
    if namespace.kind in (forms.METHODS, forms.FIELDS):
        return _on_value(resolver, site, query, namespace.holders)
    named = [m for holder in namespace.holders for m in _in_holder(resolver, site, query, holder)]
    return tuple(m for m in named if not isinstance(m.target, Unknown)) or tuple(named)


def _as_members(resolver: Resolver, query: Query, targets: Values) -> Members:
    return tuple(Member(target, value=_item_value(resolver, query, target)) for target in targets)


def _item_value(resolver: Resolver, query: Query, target: Value) -> Values | None:
    """The value of an item, where that is not what its definition is to any language."""
    if not isinstance(target, Binding):
        return (Signature((), (UNKNOWN,)),) if query.namespace == forms.MACROS else None
    file = target.symbol.file
    definition = file.facts.definition(target.indexes[0])
    if definition.value == forms.UNWRAPS:
        return bindings.values_of(resolver, names.builtin(file.semantics, "__unwrap__"))
    if definition.kind == Kind.STRUCT and query.namespace == forms.VALUES:
        return evaluate.as_value(resolver, site_of(file, definition), definition.value)
    return None


def _in_holder(resolver: Resolver, site: Site, query: Query, holder: Value) -> Members:
    name, kind = query.name, query.namespace
    if bodies := scopes.bodies_of(resolver, holder):
        by_body = (scopes.member_of(resolver, site, body, name, kind) for body in bodies)
        return _as_members(resolver, query, tuple(each for targets in by_body for each in targets))
    if isinstance(holder, AsTrait):
        own = methods.on_type(resolver, query, holder.type)
        chosen = tuple(candidate for candidate in own if _is_of(candidate, holder.trait))
        chosen = chosen or methods.of_trait(resolver, query, holder.trait, holder.type, False)
        return tuple(each.member for each in chosen) or _unfound(query, (holder.trait,))
    type = holder.instance if isinstance(holder, ClassOf) else holder
    if isinstance(type, External) and not type.last_name[:1].isupper():
        return _in_external_module(resolver, site, query, type)
    if isinstance(type, Instance) and (variants := scopes.variants(type.cls, name)):
        return tuple(map(Member, variants))
    if isinstance(type, External):
        type = externals.instance_of(type)
    return _on_steps(resolver, site, query, [(type,)])


def _is_of(candidate: methods.Candidate, trait: Value) -> bool:
    own = candidate.trait
    return bool(own and impls.is_same_type(own, trait) and impls.matches((own,), (trait,), {}))


def _in_external_module(resolver: Resolver, site: Site, query: Query, module: External) -> Members:
    """Another crate's `Result`, `HashMap` or `Mutex` is taken to work as the standard one does."""
    name, kind = query.name, query.namespace
    if module.module == forms.EXTERN:  # `::name`
        crate = scopes.extern_crate(site.file, name)
        root = query.semantics.find_module(site.file, forms.CRATE)
        return (
            tuple(map(Member, crate))
            or _in_holder(resolver, site, query, root)
            or (Member(query.semantics.external(name, "")),)
        )
    prelude = Body(query.semantics.prelude, 0)
    is_function = kind != forms.TYPES and module.module in STANDARD_CRATES and bool(module.name)
    if name[:1].isupper() or is_function:
        inner = scopes.in_module(resolver, prelude, module.last_name, forms.TYPES, True)
        stubs = [
            b for m in bindings.values_of(resolver, inner) for b in scopes.bodies_of(resolver, m)
        ]
        for body in [*stubs, prelude] if name[:1].isupper() else stubs:
            if targets := scopes.in_module(resolver, body, name, kind, True):
                return _as_members(resolver, query, targets)
    return (Member(externals.member_of(module, name)),)


def _on_value(resolver: Resolver, site: Site, query: Query, receivers: Values) -> Members:
    own = [
        candidate.member
        for receiver in receivers
        if isinstance(receiver, Variant)
        for candidate in methods.fields_of(resolver, query, receiver.variant, receiver.instance)
    ]
    steps = methods.steps(resolver, query.semantics, receivers)
    return tuple(own) or _on_steps(resolver, site, query, steps)


def _on_steps(resolver: Resolver, site: Site, query: Query, steps: Iterable[Values]) -> Members:
    tried: list[Value] = []
    chosen: Candidates = ()
    for types in steps:
        candidates = tuple(c for type in types for c in methods.on_type(resolver, query, type))
        chosen = _usable(resolver, site, candidates, any(map(impls.is_ours, types))) or chosen
        tried += types
        if not all(candidate.forwards for candidate in chosen):
            break
    is_forwarded_blindly = all(c.forwards for c in chosen) and impls.is_open(tried[-1])
    if chosen and not is_forwarded_blindly:
        return tuple(dict.fromkeys(candidate.member for candidate in chosen))
    if query.namespace != forms.FIELDS and (blanket := _of_any_type(resolver, site, query, tried)):
        return tuple(candidate.member for candidate in blanket)
    return _unfound(query, tuple(tried))


def _usable(resolver: Resolver, site: Site, candidates: Candidates, is_ours: bool) -> Candidates:
    """Those whose trait is in scope. A type of ours has no members but these, so one must be."""
    if is_ours and len(candidates) < 2:
        return candidates
    usable = tuple(c for c in candidates if c.trait is None or _in_scope(resolver, site, c.trait))
    return usable or tuple(
        c for c in candidates if is_ours or not impls.is_ours(c.trait or UNKNOWN)
    )


def _in_scope(resolver: Resolver, site: Site, trait: Value) -> bool:
    if not isinstance(trait, (Instance, External)):
        return True
    name = trait.cls.name if isinstance(trait, Instance) else trait.last_name
    facts, scope = site.file.facts, site.scope
    if scopes.imported(resolver, site, name, forms.TYPES):
        return True
    while scope > 0:
        around = facts.scope(scope)
        if around.owner >= 0 and facts.definition(around.owner).kind == Kind.CLASS:
            implemented = impls.trait_of(resolver, impls.Impl(site.file, scope))
            if any(impls.is_same_type(trait, each) for each in implemented):
                return True
        scope = around.parent
    aliases = {"_", *(facts.definition(index).name for index in facts.renames.get(name, ()))}
    renamed = [
        t for alias in sorted(aliases) for t in scopes.imported(resolver, site, alias, forms.TYPES)
    ]
    types = evaluate.instances_of(bindings.values_of(resolver, tuple(renamed)))
    return any(impls.is_same_type(trait, each) for each in types)


def _of_any_type(resolver: Resolver, site: Site, query: Query, types: list[Value]) -> Candidates:
    """An item of no `impl` for the types: of a blanket one, or of one that a macro makes."""
    if isinstance(types[-1], Unknown):
        return ()
    if is_library_member(site.file, query.name):
        every = Instance(Symbol(query.semantics.prelude, 0, "__every_type__"))
        if candidates := methods.of_trait(resolver, query, every, types[0], True):
            return candidates
        if not any(map(impls.is_ours, types)):
            return ()
    for trait in _traits_declaring(resolver, query):
        if _in_scope(resolver, site, trait) and (
            candidates := _by_trait(resolver, query, trait, types)
        ):
            return candidates
    return ()


@cached
def _traits_declaring(resolver: Resolver, query: Query) -> list[Instance]:
    traits = []
    for file in resolver.files_with(Token.MEMBER, query.name, query.semantics):
        for member in filter(Symbol.is_member, symbols_named(file, query.name)):
            owner = symbol_of(file, file.facts.scope(member.scope).owner)
            traits += [Instance(owner)] if owner.kind() == Kind.INTERFACE else []
    return traits


def _by_trait(resolver: Resolver, query: Query, trait: Instance, types: list[Value]) -> Candidates:
    unattached = [
        impl
        for impl in impls.attached_to(resolver, query.semantics, trait.cls.name)
        if any(impls.is_same_type(trait, each) for each in impls.trait_of(resolver, impl))
        if not _only_forwards(resolver, impl, trait)
    ]
    for type in types:
        blocks = methods.applying(resolver, unattached, type)
        if candidates := tuple(
            c for b in blocks for c in methods.in_block(resolver, query, b, type)
        ):
            return candidates
    is_in_sight = impls.is_ours(types[-1]) or isinstance(types[-1], TypeVar)
    is_certain = is_in_sight and not is_library_member(query.semantics.prelude, query.name)
    candidates = methods.of_trait(resolver, query, trait, types[-1], False)
    return candidates if is_certain or not candidates else (methods.Candidate(Member(UNKNOWN)),)


def _only_forwards(resolver: Resolver, impl: impls.Impl, trait: Instance) -> bool:
    """Whether it is such as `impl<T: Trait> Trait for &T`, which gives the trait to no new type."""
    variables = (type for type in impls.type_of(resolver, impl) if isinstance(type, TypeVar))
    bounds = (bound for type in variables for bound in bindings.upper_bound(resolver, type))
    return any(impls.is_same_type(trait, bound) for bound in bounds)


def _unfound(query: Query, types: Values) -> Members:
    """A library's member, or else a possible use: a macro or an unseen type may supply the name."""
    if unknown := [type for type in types if isinstance(type, Unknown)]:
        return tuple(map(Member, unknown))
    last = types[-1]
    if isinstance(last, TypeVar) and not last.symbol.first().type:
        return (Member(UNKNOWN),)
    is_stub = isinstance(last, Instance) and last.cls.file.is_stub and not impls.is_trait(last)
    is_closed = isinstance(last, External) and last.reach == Reach.NEVER
    if isinstance(last, (Instance, SelfInstance, TypeVar, External)) and not (is_stub or is_closed):
        return (Member(FROM_LIBRARY),)
    result: Value = FROM_LIBRARY
    if query.namespace == forms.VALUES and (
        query.name in _CONSTRUCTORS or query.name[:1].isupper()
    ):
        result = last
    is_called = query.namespace in (forms.METHODS, forms.VALUES) and not query.name[:1].isupper()
    value = Signature((), (result,)) if is_called else result
    return (
        Member(External("", query.name, Reach.NEVER), receiver=last, is_exact=True, value=(value,)),
    )

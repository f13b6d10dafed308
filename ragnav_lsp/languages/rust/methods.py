"""Finds a field, a method or an associated item on a type.

As in the compiler, the receiver is dereferenced step by step, and at each step an inherent item
comes before a trait's. Bounds on an `impl` are not checked, since the code is taken to compile.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ragnav_lsp import limits
from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import bindings, classes, evaluate, members
from ragnav_lsp.inference.members import Member
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import bounded, substitute
from ragnav_lsp.inference.symbols import Body, Symbol, site_of, symbols_in
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    Binding,
    External,
    Instance,
    SelfInstance,
    Substitution,
    Tuple,
    TypeVar,
    Value,
    Values,
    union,
)
from ragnav_lsp.languages.rust import forms, impls
from ragnav_lsp.languages.rust.impls import Impl

if TYPE_CHECKING:
    from ragnav_lsp.inference.semantics import Semantics

POINTERS = ("Box", "Rc", "Pin")
"""The prelude has `Arc` as another name for `Rc`."""
_CONVERSIONS = {"from": "From", "try_from": "TryFrom"}


class Query(NamedTuple):
    semantics: Semantics
    name: str
    namespace: str


class Candidate(NamedTuple):
    """`trait` is the one that must be in scope for the member to count, if any."""

    member: Member
    trait: Value | None = None
    forwards: bool = False
    """It is a pointer's, as in `impl<T> Trait for Box<T>`, and passes the call on to its target."""


Candidates = tuple[Candidate, ...]


def steps(resolver: Resolver, semantics: Semantics, receivers: Values) -> Iterator[Values]:
    """The receiver, then what it dereferences to, and so on."""
    for _ in range(limits.TYPE_DEPTH):
        if not (receivers := normalized(resolver, receivers)):
            return
        yield receivers
        targets = associated_type(resolver, semantics, receivers, "Target")
        receivers = () if targets == receivers else targets


def normalized(resolver: Resolver, values: Values) -> Values:
    """Works out the prelude's `__item_of__<C>`, which had to wait until C was known."""
    known: list[Value] = []
    for value in values:
        if isinstance(value, Instance) and value.cls.name == "__item_of__":
            collections = normalized(resolver, value.arguments[0])
            known += normalized(resolver, members.operate(resolver, collections, expr.ELEMENT))
        else:
            known.append(value)
    return tuple(known)


def associated_type(resolver: Resolver, semantics: Semantics, types: Values, name: str) -> Values:
    query = Query(semantics, name, forms.TYPES)
    candidates = [each for type in types for each in on_type(resolver, query, type)]
    return union(evaluate.instances_of(candidates[0].member.value or ())) if candidates else ()


@memoized(on_cycle=(), on_limit=(Candidate(Member(OVER_BUDGET)),))
def on_type(resolver: Resolver, query: Query, type: Value) -> Candidates:
    """What the type has itself, with no dereferencing and no blanket `impl`."""
    if query.namespace == forms.FIELDS:
        return _field(resolver, query, type)
    if isinstance(type, TypeVar):
        bounds = bindings.upper_bound(resolver, type)
        return tuple(c for bound in bounds for c in of_trait(resolver, query, bound, type, False))
    blocks = _blocks(resolver, query.semantics, type)
    inherent = [block for block in blocks if not block.impl.definition.bases]
    if candidates := tuple(c for block in inherent for c in declared(resolver, query, block, type)):
        return candidates
    if impls.is_trait(type):
        return of_trait(resolver, query, type, type, False)
    return _from_traits(resolver, query, type, blocks)


class Block(NamedTuple):
    """An `impl` that applies to a type, with what its parameters then stand for."""

    impl: Impl
    filled: Substitution


def _blocks(resolver: Resolver, semantics: Semantics, type: Value) -> list[Block]:
    candidates: Sequence[Impl] = ()
    if isinstance(type, (Instance, SelfInstance)):
        candidates = impls.of_class(resolver, type.cls)
    elif isinstance(type, External) and type.name:
        candidates = impls.attached_to(resolver, semantics, type.last_name)
        candidates = [
            impl
            for impl in candidates
            if any(impls.is_same_type(type, own) for own in impls.type_of(resolver, impl))
        ]
    return applying(resolver, candidates, type)


def applying(resolver: Resolver, candidates: Sequence[Impl], type: Value) -> list[Block]:
    blocks = []
    for impl in candidates:
        filled: dict[Value, Values] = {}
        if impls.matches(impls.type_of(resolver, impl), (type,), filled):
            blocks.append(Block(impl, filled))
    return blocks


def _from_traits(resolver: Resolver, query: Query, type: Value, blocks: list[Block]) -> Candidates:
    candidates: list[Candidate] = []
    for block in blocks:
        traits = impls.trait_of(resolver, block.impl)
        # Such as `From<Ours> for String`: it is one of many, and the others are not in sight.
        is_one_of_many = (
            not any(map(impls.is_ours, (type, *traits))) and not block.impl.file.is_stub
        )
        if traits and (not is_one_of_many or query.name in _CONVERSIONS):
            forwards = _is_for_any_pointer(resolver, block.impl)
            candidates += (
                own._replace(forwards=forwards) for own in in_block(resolver, query, block, type)
            )
    if candidates and not impls.is_ours(type) and query.name in _CONVERSIONS:
        conversion = Instance(Symbol(query.semantics.prelude, 0, _CONVERSIONS[query.name]))
        candidates += of_trait(resolver, query, conversion, type, True)
    if not candidates and isinstance(type, Instance):
        for struct in type.cls.definitions():
            for base in struct.bases:
                for derived in evaluate.as_type(resolver, site_of(type.cls.file, struct), base):
                    candidates += _inherited(resolver, query, derived, type, True)
    return tuple(candidates)


def _is_for_any_pointer(resolver: Resolver, impl: Impl) -> bool:
    match impls.type_of(resolver, impl):
        case [Instance(cls, [[TypeVar()]])] if cls.file.is_stub and not impl.file.is_stub:
            return cls.name in POINTERS
    return False


def in_block(resolver: Resolver, query: Query, block: Block, type: Value) -> Candidates:
    """What the `impl` of a trait declares, or else leaves to the trait."""
    own = declared(resolver, query, block, type)
    for trait in impls.trait_of(resolver, block.impl):
        if own:
            return tuple(candidate._replace(trait=trait) for candidate in own)
        if isinstance(trait, Instance) and classes.declared(resolver, trait.cls, query.name):
            return of_trait(resolver, query, substitute((trait,), block.filled)[0], type, True)
    return own


def declared(resolver: Resolver, query: Query, block: Block, type: Value) -> Candidates:
    own = _members(resolver, query, Body(*block.impl), block.filled)
    return tuple(Candidate(member._replace(receiver=type, is_exact=True)) for member in own)


def of_trait(
    resolver: Resolver, query: Query, trait: Value, type: Value, is_exact: bool
) -> Candidates:
    """The item of a trait or its supertraits, on a value of `type`."""
    if not impls.is_trait(trait):
        return ()
    candidates = _inherited(resolver, query, trait, type, is_exact)
    return (
        candidates if is_exact else tuple(Candidate(candidate.member) for candidate in candidates)
    )


def _inherited(
    resolver: Resolver, query: Query, trait: Value, type: Value, is_exact: bool
) -> Candidates:
    if not isinstance(trait, (Instance, SelfInstance)):
        return ()
    for owner in classes.hierarchy(resolver, trait.cls).ancestors:
        if not classes.declared(resolver, owner, query.name):
            continue
        filled = dict(classes.arguments_as(resolver, trait, owner) or {})
        filled[SelfInstance(owner)] = (type,)
        bodies = classes.bodies(resolver, owner)
        if own := [m for body in bodies for m in _members(resolver, query, body, filled)]:
            placed = (member._replace(receiver=trait, is_exact=is_exact) for member in own)
            return tuple(Candidate(member, Instance(owner)) for member in placed)
    return ()


def _members(resolver: Resolver, query: Query, body: Body, filled: Substitution) -> list[Member]:
    """The items of one scope, each with its value in the receiver's terms."""
    items = []
    for symbol in symbols_in(body.file, body.file.facts.bindings(query.name).get(body.scope, ())):
        if _suits(symbol, query.namespace):
            binding = Binding(symbol, symbol.indexes())
            values = bounded(substitute(bindings.value_of(resolver, binding), filled))
            through_class = query.namespace != forms.METHODS
            values = tuple(members.bind_method(value, through_class) for value in values)
            items.append(Member(binding, value=values))
    return items


def _suits(item: Symbol, namespace: str) -> bool:
    first = item.first()
    if namespace == forms.METHODS:
        return bool(first.flags & Flag.RECEIVER)
    if namespace == forms.FIELDS:
        return first.kind == Kind.FIELD
    return namespace in (forms.IMPORTS, forms.namespace_of(first))


def _field(resolver: Resolver, query: Query, type: Value) -> Candidates:
    if isinstance(type, Tuple) and query.name.isdecimal():
        items = type.items[int(query.name) :][:1]
        return tuple(Candidate(Member(type, value=item)) for item in items)
    return fields_of(resolver, query, type.cls, type) if isinstance(type, Instance) else ()


def fields_of(resolver: Resolver, query: Query, owner: Symbol, instance: Instance) -> Candidates:
    """A field of a struct, or of a variant of the enum that `instance` is of."""
    file, parameters = owner.file, instance.cls.first().type_parameters
    variables = [TypeVar(symbols_in(file, (index,))[0]) for index in parameters]
    filled = classes.fill_parameters(resolver, variables, instance.arguments)
    bodies = (Body(file, own.body) for own in owner.definitions() if own.body >= 0)
    return tuple(Candidate(m) for body in bodies for m in _members(resolver, query, body, filled))

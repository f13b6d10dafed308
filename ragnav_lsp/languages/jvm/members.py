"""Finds the members of a class: which are inherited, which hidden, and which overridden."""

from __future__ import annotations

from collections.abc import Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import classes, evaluate, names
from ragnav_lsp.inference.members import Member, Members, find
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import all_parts, substitute
from ragnav_lsp.inference.symbols import SourceFile, Symbol, site_of, symbol_of
from ragnav_lsp.inference.values import (
    Binding,
    ClassOf,
    External,
    Instance,
    Reach,
    SelfInstance,
    Value,
)
from ragnav_lsp.languages.jvm import KOTLIN, keys, signatures

UNSEEN_OVERLOAD = "_unseen"
"""A function of the prelude, which stands for the overloads that a library's class may add."""
NOT_OURS = External("", keys.VARIABLE, Reach.NEVER, is_instance=True)
"""Some object of a library."""


def in_namespace(file: SourceFile, scope: int, name: str, namespace: str) -> tuple[int, ...]:
    """The definitions of the name in one scope that are of one namespace."""
    indexes, definition = file.facts.bindings(name).get(scope, ()), file.facts.definition
    return tuple([index for index in indexes if keys.namespace_of(definition(index)) == namespace])


def binding_of(file: SourceFile, indexes: tuple[int, ...]) -> Binding:
    return Binding(symbol_of(file, indexes[0]), indexes)


def candidates(
    resolver: Resolver, receiver: Value, ancestors: Sequence[Symbol], key: str
) -> Members:
    assert isinstance(receiver, (Instance, SelfInstance))
    ancestors = ancestors or [receiver.cls]  # a class's bases may name its own member types
    if key == keys.CONSTRUCTOR:
        cls = ancestors[0]
        indexes = in_namespace(cls.file, cls.first().body, cls.name, keys.CONSTRUCTOR)
        own = (
            Member(binding_of(cls.file, indexes), cls, receiver, is_exact=True) if indexes else None
        )
        return (own,) if own else ()
    name, namespace = keys.split(key)
    matching = _nearest(receiver, ancestors, name, namespace) if namespace != keys.METHOD else ()
    if not matching and namespace != keys.METHOD:
        other = keys.TYPE if namespace == keys.VARIABLE else keys.VARIABLE
        matching = _nearest(receiver, ancestors, name, other)
    if not matching and namespace != keys.VARIABLE:
        matching = _methods(resolver, receiver, ancestors, name)
    if not matching and name == "Companion":  # its members are taken for those of its class
        return (Member(ClassOf(Instance(receiver.cls))),)
    if not matching and not name.startswith("__") and _holds_only_library_types(receiver):
        return (Member(NOT_OURS, None, receiver),)
    return matching


def _holds_only_library_types(receiver: Value) -> bool:
    return all(
        isinstance(part, External)
        or (
            isinstance(part, Instance)
            and part.cls.file.is_stub
            and part.cls.name != "Object"
            and len(part.arguments) == len(part.cls.first().type_parameters)
        )
        for part in all_parts((receiver,))
    )


def _inherited(ancestors: Sequence[Symbol], owner: Symbol, name: str, namespace: str) -> list[int]:
    """A private member is not inherited."""
    if not owner.file.facts.bindings(name):
        return []
    indexes = in_namespace(owner.file, owner.first().body, name, namespace)
    definition = owner.file.facts.definition
    return [i for i in indexes if owner == ancestors[0] or not definition(i).flags & Flag.PRIVATE]


def _nearest(receiver: Value, ancestors: Sequence[Symbol], name: str, namespace: str) -> Members:
    """A field or type hides those further up, and no subclass's can stand in for it."""
    for owner in ancestors:
        if indexes := _inherited(ancestors, owner, name, namespace):
            is_exact = owner.file.language is not KOTLIN  # a property can be overridden
            binding = binding_of(owner.file, (indexes[0],))
            return (Member(binding, owner, receiver, is_exact=is_exact),)
    return ()


def _methods(
    resolver: Resolver, receiver: Instance | SelfInstance, ancestors: Sequence[Symbol], name: str
) -> Members:
    """The overloads of all the ancestors, but for those that a nearer one overrides."""
    methods: list[Member] = []
    nearer: list[Symbol] = []
    for owner in ancestors:
        file = owner.file
        declared = _inherited(ancestors, owner, name, keys.METHOD)
        kept = _not_replaced(resolver, receiver.cls, nearer, file, declared)
        nearer += [symbol_of(file, index) for index in kept]
        written = tuple([i for i in kept if file.facts.definition(i).kind != Kind.ALIAS])
        if written:
            methods.append(Member(binding_of(file, written), owner, receiver))
        for index in kept:
            if index not in written:
                methods += _accessor(resolver, receiver, owner, index)
    if any(not each.file.is_stub for each in nearer) and _has_unseen_members(
        resolver, receiver.cls
    ):
        methods += map(Member, names.builtin(receiver.cls.file.semantics, UNSEEN_OVERLOAD))
    return tuple(methods)


def _not_replaced(
    resolver: Resolver, cls: Symbol, nearer: list[Symbol], file: SourceFile, indexes: list[int]
) -> list[int]:
    """A visitor has hundreds of overloads, so each is compared only with those that share a key."""
    if not nearer or not indexes:
        return indexes
    by_key: dict[Value | None, list[Symbol]] = {}
    for own in nearer:
        for key in signatures.override_keys(resolver, cls, own):
            by_key.setdefault(key, []).append(own)

    def is_replaced(method: Symbol) -> bool:
        shared = signatures.override_keys(resolver, cls, method)
        rivals = (own for key in shared for own in by_key.get(key, ()))
        return any(_replaces(resolver, cls, own, method) for own in rivals)

    return [index for index in indexes if not is_replaced(symbol_of(file, index))]


def _replaces(resolver: Resolver, cls: Symbol, nearer: Symbol, method: Symbol) -> bool:
    """If two unrelated interfaces declare one method, a call may mean either."""
    if not signatures.overrides(resolver, cls, nearer, method):
        return False
    holder, other = classes.owner_of(resolver, nearer), classes.owner_of(resolver, method)
    if holder is None or holder.kind() != Kind.INTERFACE:
        return True
    return other in classes.hierarchy(resolver, holder).ancestors


def _has_unseen_members(resolver: Resolver, cls: Symbol) -> bool:
    hierarchy = classes.hierarchy(resolver, cls)
    return bool(hierarchy.externals) or any(
        each.file.is_stub and each.name not in ("Object", "Enum") for each in hierarchy.ancestors
    )


def _accessor(resolver: Resolver, receiver: Value, owner: Symbol, index: int) -> list[Member]:
    """A generated method leads to its field, and has the value of its signature."""
    alias = owner.file.facts.definition(index)
    site = site_of(owner.file, alias)
    signature = evaluate.as_type(resolver, site, alias.type)
    given = classes.arguments_as(resolver, receiver, owner) or {}
    value = substitute(signature, {**given, SelfInstance(owner): (receiver,)})
    target = alias.value
    if isinstance(target, expr.Attribute):  # the field, even if a method shares its name
        target = expr.Attribute(target.base, target.name + keys.VARIABLE)
    fields = names.resolve(resolver, site, target)
    return [Member(field, owner, receiver, value=value) for field in fields]


@memoized(on_cycle=None, on_limit=None)
def functional_method(resolver: Resolver, cls: Symbol) -> Symbol | None:
    """The one abstract method of an interface, which a lambda can stand for."""
    if cls.kind() != Kind.INTERFACE:
        return None
    universal = Instance(signatures.object_class(cls))
    seen: set[tuple[str, int]] = set()
    abstract = []
    for owner in classes.hierarchy(resolver, cls).ancestors:
        for member in classes.own_members(resolver, owner):
            own = member.first()
            if own.kind == Kind.METHOD and (own.name, len(own.parameters)) not in seen:
                seen.add((own.name, len(own.parameters)))
                if own.flags & Flag.SIGNATURE and not find(resolver, universal, own.name):
                    abstract.append(member)
    return abstract[0] if len(abstract) == 1 else None

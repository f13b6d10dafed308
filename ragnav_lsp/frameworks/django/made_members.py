"""The members that Django's classes gain at run time, and what a field is on an instance."""

from __future__ import annotations

from ragnav_lsp.facts.model import Flag
from ragnav_lsp.frameworks.django import placeholders, registry, relations
from ragnav_lsp.frameworks.django.library import is_a
from ragnav_lsp.inference import members, names
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.values import (
    UNKNOWN,
    Binding,
    Instance,
    Reason,
    SelfInstance,
    Unknown,
    Value,
    Values,
    union,
)


def find(
    resolver: Resolver, receiver: Instance | SelfInstance, name: str, declared: Members
) -> Members:
    if name.startswith("_"):
        return declared
    is_stub = receiver.cls.file.is_stub
    if is_stub and receiver.cls.name == "LazySettings":
        settings = registry.settings_named(resolver, name)
        declared = tuple(Member(t) for s in settings for t in names.follow(resolver, s)) or declared
    elif is_stub and is_a(resolver, receiver, "_Queries"):
        declared = _of_plain_queryset(resolver, receiver, name, declared)
    elif not _is_in_a_class_body(declared) and is_a(resolver, receiver, "Model"):
        made = relations.made_from_field(resolver, receiver, name)
        declared = (made or relations.reverse_members(resolver, receiver, name)) + declared
    if is_stub and not declared:  # a stub is partial, and middleware adds to a request
        return (Member(Unknown(Reason.EXTERNAL), value=(UNKNOWN,)),)
    return declared


def _is_in_a_class_body(declared: Members) -> bool:
    """`self.author_id = 1` in a method declares nothing new."""
    targets = (member.target for member in declared)
    return any(
        not isinstance(target, Binding) or not target.symbol.first().flags & Flag.ON_INSTANCE
        for target in targets
    )


def _of_plain_queryset(
    resolver: Resolver, queryset: Instance | SelfInstance, name: str, declared: Members
) -> Members:
    """It has no other model's overrides, but may have the methods of its own model's queryset."""
    if declared:
        return tuple(member._replace(is_exact=True) for member in declared)
    managers = relations.managers_of(resolver, placeholders.model_of(resolver, queryset))
    custom = [
        each
        for manager in managers
        if isinstance(manager, Instance) and not manager.cls.file.is_stub
        for each in placeholders.querysets_of(resolver, manager)
        if isinstance(each, Instance) and not each.cls.file.is_stub
    ]
    return tuple(member for each in custom for member in members.find(resolver, each, name))


def value_of(resolver: Resolver, member: Member, values: Values) -> Values:
    holder = member.receiver
    assert isinstance(holder, Instance | SelfInstance) and isinstance(member.target, Binding)
    if member.target.symbol.file.is_stub or not is_a(resolver, holder, "Model"):
        return placeholders.fill(resolver, values, holder)
    if not member.through_class and (
        relation := relations.relation_of(resolver, member.target.symbol)
    ):
        return relations.forward_value(resolver, relation, holder)
    return union([each for value in values for each in _on_model(resolver, member, value)])


def _on_model(resolver: Resolver, member: Member, value: Value) -> Values:
    """A manager learns its model, and a field becomes its value."""
    if not isinstance(value, Instance):
        return (value,)
    if not value.arguments and is_a(resolver, value, "_Queries"):
        return placeholders.for_model([value], (member.receiver,))
    if not member.through_class and is_a(resolver, value, "Field"):
        is_custom = not value.cls.file.is_stub
        return members.read_named(resolver, value, "_value") + (UNKNOWN,) * is_custom
    return (value,)

"""What a name means in a lookup such as `author__name__in`, or in an option such as `fields`."""

from __future__ import annotations

from ragnav_lsp.facts.model import Kind, Token
from ragnav_lsp.frameworks.django import library, placeholders, relations
from ragnav_lsp.inference import classes, members
from ragnav_lsp.inference.meaning import Meaning, symbols_of
from ragnav_lsp.inference.members import Members
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Symbol, symbols_named
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Instance,
    Reach,
    Reason,
    SelfInstance,
    TypeVar,
    Unknown,
    Value,
    Values,
)


def of_lookup(
    resolver: Resolver,
    semantics: Semantics,
    subjects: Values,
    before: list[str],
    name: str,
    only_fields: bool,
) -> Meaning:
    """`before` are the relations that lead from the subjects' model to the one that has `name`."""
    rows, find = _rows(resolver, subjects), _fields if only_fields else members.find
    for step in before:
        fields = [field for row in rows for field in find(resolver, row, step)]
        values = [value for field in fields for value in members.read(resolver, field)]
        if not fields and any(map(_may_be_any_model, rows)):
            values.append(OVER_BUDGET if OVER_BUDGET in rows else UNKNOWN)
        rows = _rows(resolver, tuple(values))
    symbols = symbols_of(resolver, (f.target for row in rows for f in find(resolver, row, name)))
    if OVER_BUDGET in rows:
        return Meaning(symbols, unknown=Reason.BUDGET)
    if not symbols and any(map(_may_be_any_model, rows)):
        return Meaning(name_matches=_fields_named(resolver, semantics, name))
    return Meaning(symbols)


def _may_be_any_model(row: Value) -> bool:
    """`self` in an abstract model or a mixin may have fields that only a subclass declares."""
    if isinstance(row, Instance):
        return row.cls.file.is_stub and row.cls.name == "Model"
    return isinstance(row, Unknown | TypeVar | SelfInstance)


def _rows(resolver: Resolver, subjects: Values) -> Values:
    """Those of a dict or a string are none, and those of an unknown value are unknown."""
    return placeholders.models_of(
        resolver, tuple(s for s in subjects if _may_have_rows(resolver, s))
    )


def _may_have_rows(resolver: Resolver, subject: Value) -> bool:
    if isinstance(subject, ClassOf):
        subject = subject.instance
    if isinstance(subject, Instance | SelfInstance):
        return "django" in classes.hierarchy(resolver, subject.cls).frameworks
    if isinstance(subject, External):
        return subject.reach != Reach.NEVER
    return isinstance(subject, Unknown | TypeVar)


def _fields(resolver: Resolver, row: Value, name: str) -> Members:
    if not isinstance(row, Instance | SelfInstance):
        return ()
    own = tuple(
        member
        for member in members.find(resolver, row, name)
        if isinstance(member.target, Binding) and member.target.symbol.kind() == Kind.FIELD
    )
    return own or relations.reverse_members(resolver, row, name, in_lookups=True)


@cached
def _fields_named(resolver: Resolver, semantics: Semantics, name: str) -> tuple[Symbol, ...]:
    """The fields of that name in all the models."""
    return tuple(
        field
        for file in resolver.files_with(Token.MEMBER, name, semantics)
        for field in symbols_named(file, name)
        if relations.declaration(resolver, field)
        and (owner := classes.owner_of(resolver, field))
        and library.derives(resolver, owner, "Model")
    )


def of_option(resolver: Resolver, holders: Values, name: str) -> Meaning:
    """A form, serializer or admin may declare the name itself, as well as its model."""
    ours = tuple(holder for holder in holders if _may_have_rows(resolver, holder))
    owners = (*ours, *_rows(resolver, ours))
    named = (member for owner in owners for member in members.find(resolver, owner, name))
    return Meaning(symbols_of(resolver, (member.target for member in named)))

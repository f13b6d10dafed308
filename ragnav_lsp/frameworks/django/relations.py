"""Relations between models, and the members that Django makes out of a field.

`book.author_id`, `author.book_set` and `book.get_kind_display` are declared nowhere. Each is given
as a member whose target is the field that causes it, so that it counts as a use of that field.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.frameworks.django import library, names, registry
from ragnav_lsp.inference import classes, evaluate, members
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.meaning import is_library_member
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.plugin import OtherName
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol, site_of
from ragnav_lsp.inference.values import (
    UNKNOWN,
    Binding,
    ClassOf,
    Instance,
    Literal,
    SelfInstance,
    Value,
    Values,
    as_unknown,
    union,
)

_MADE_FROM_FIELD = re.compile(r"(\w+)_id|get_(\w+)_display|get_(?:next|previous)_by_(\w+)")
_TEMPLATE_VARIABLE = re.compile(r"%\((class|model_name|app_label)\)s")


class Relation(NamedTuple):
    field: Symbol
    kind: str
    """One of `RELATION_FIELDS`."""
    targets: Values
    """An instance of the model that it leads to."""


class ReverseNames(NamedTuple):
    """What a relation is called on the model that it leads to."""

    accessor: str
    in_lookups: str


def declaration(resolver: Resolver, field: Symbol) -> Arguments | None:
    """The call that a class body assigns to the name."""
    definition = field.first()
    if definition.kind != Kind.FIELD or definition.flags & Flag.ON_INSTANCE:
        return None
    return Arguments.of(resolver, site_of(field.file, definition), definition.value)


@memoized(on_cycle=None, on_limit=None)
def relation_of(resolver: Resolver, field: Symbol) -> Relation | None:
    arguments, owner = declaration(resolver, field), classes.owner_of(resolver, field)
    if not arguments or not owner or not (kind := _kind(resolver, arguments)):
        return None
    key = "to" if "to" in arguments.expressions else 0
    targets: list[Value] = []
    for given in arguments[key] if key in arguments.expressions else (UNKNOWN,):
        if isinstance(given, Literal) and given.text == "self":
            targets.append(SelfInstance(owner))
        else:
            targets += registry.instances_meant(resolver, field.file, (given,))
    return Relation(field, kind, union(targets))


def cascading_to(resolver: Resolver, models: Iterable[Symbol]) -> set[Symbol]:
    """These models, and those whose rows take theirs along when they are deleted."""
    reached = set(models)
    for model in (pending := list(reached)):
        ancestors = classes.hierarchy(resolver, model).ancestors
        for field in (each for cls in ancestors for each in classes.own_members(resolver, cls)):
            relation, arguments = relation_of(resolver, field), declaration(resolver, field)
            given = arguments.expressions.values() if arguments else ()
            if relation and "CASCADE" in map(expr.last_name, given):
                new = {each.cls for each in relation.targets if type(each) is Instance} - reached
                reached |= new
                pending += new
    return reached


def _kind(resolver: Resolver, arguments: Arguments) -> str:
    """Another library's field, such as `TreeForeignKey`, is known by how its name ends."""
    spellings = [expr.last_name(arguments.call.callee)]
    for callee in evaluate.as_value(resolver, arguments.site, arguments.call.callee):
        if isinstance(callee, ClassOf) and isinstance(callee.instance, Instance):
            spellings += classes.hierarchy(resolver, callee.instance.cls).library_ancestors()
    kinds = (kind for name in spellings for kind in names.RELATION_FIELDS if name.endswith(kind))
    return next(kinds, "")


def forward_value(resolver: Resolver, relation: Relation, holder: Value) -> Values:
    """What the field is on an instance."""
    targets = tuple(holder if type(each) is SelfInstance else each for each in relation.targets)
    return managers_of(resolver, targets) if relation.kind == "ManyToManyField" else targets


def managers_of(resolver: Resolver, rows: Values) -> Values:
    """A related manager has the methods of its model's own."""
    return union(
        manager
        for row in rows
        for manager in (
            members.read_named(resolver, ClassOf(row), "objects")
            if library.is_a(resolver, row, "Model")
            else (as_unknown(row),)
        )
    )


def made_from_field(resolver: Resolver, model: Instance | SelfInstance, name: str) -> Members:
    """`author_id`, `get_kind_display` and `get_next_by_date`."""
    if not (match := _MADE_FROM_FIELD.fullmatch(name)):
        return ()
    key, choice, date = match.groups()
    prelude = model.cls.file.semantics.prelude
    value = UNKNOWN if date else Instance(Symbol(prelude, 0, "int" if key else "str"))
    ancestors = list(classes.hierarchy(resolver, model.cls).ancestors)
    return tuple(
        member._replace(value=(value,), is_exact=True)
        for member in members.first_declared(resolver, model, ancestors, key or choice or date)
        if isinstance(member.target, Binding)
        and (relation_of if key else declaration)(resolver, member.target.symbol)
    )


def reverse_members(
    resolver: Resolver, model: Instance | SelfInstance, name: str, in_lookups: bool = False
) -> Members:
    """The relations that lead to the model, and that it knows by this name."""
    ancestors = classes.hierarchy(resolver, model.cls).ancestors
    accessors = []
    for field, source in _reverse_table(resolver, in_lookups).get(name, ()):
        relation = relation_of(resolver, field)
        if not relation or not _inherits(resolver, source, field):
            continue
        targets = (Instance(source) if type(t) is SelfInstance else t for t in relation.targets)
        if any(isinstance(target, Instance) and target.cls in ancestors for target in targets):
            rows: Values = (Instance(source),)
            value = rows if relation.kind == "OneToOneField" else managers_of(resolver, rows)
            target = Binding(field, field.indexes())
            accessors.append(Member(target, source, model, is_exact=True, value=value))
    return tuple(accessors)


def other_names(resolver: Resolver, field: Symbol) -> Iterator[OtherName]:
    """The names for which `made_from_field` and `reverse_members` may give this field."""
    arguments, owner = declaration(resolver, field), classes.owner_of(resolver, field)
    if not arguments or not owner or not library.derives(resolver, owner, "Model"):
        return
    if "choices" in arguments.expressions:
        yield OtherName(f"get_{field.name}_display")
    if "Date" in expr.last_name(arguments.call.callee):
        yield from (OtherName(f"get_{way}_by_{field.name}") for way in ("next", "previous"))
    if relation_of(resolver, field):
        yield OtherName(f"{field.name}_id")
        for model in models_with(resolver, field):
            accessor, lookup = reverse_names(resolver, field, model)
            is_common = is_library_member(field.file, accessor) or accessor == model.name.lower()
            yield OtherName(accessor, is_distinctive=not is_common)
            if lookup != accessor:
                yield OtherName(lookup, is_distinctive=False)


def _inherits(resolver: Resolver, model: Symbol, field: Symbol) -> bool:
    return classes.owner_of(resolver, field) in classes.hierarchy(resolver, model).ancestors


class _Source(NamedTuple):
    """A relation, and the model that has it. That may inherit it from an abstract one."""

    field: Symbol
    model: Symbol


@cached
def _reverse_table(resolver: Resolver, in_lookups: bool) -> dict[str, list[_Source]]:
    """Every relation under its reverse name. It goes by spelling, so it may hold too many."""
    table: dict[str, list[_Source]] = {}
    for file, link in resolver.links(names.RELATION, [names.INDEX_WORD], ["python"]):
        field = Symbol(file, link.scope, link.text)
        for model in models_with(resolver, field):
            accessor, lookup = reverse_names(resolver, field, model)
            table.setdefault(lookup if in_lookups else accessor, []).append(_Source(field, model))
    return table


def models_with(resolver: Resolver, field: Symbol) -> Iterator[Symbol]:
    """The field's own model or, if that is abstract, the nearest concrete ones that name it."""
    owner = classes.owner_of(resolver, field)
    pending, seen = [owner] if owner else [], set()
    while pending:
        if (model := pending.pop()) not in seen:
            seen.add(model)
            if registry.meta_option(resolver, model, "abstract"):
                pending += _classes_by_base(resolver).get(model.name, ())
            else:
                yield model


@cached
def _classes_by_base(resolver: Resolver) -> dict[str, list[Symbol]]:
    table: dict[str, list[Symbol]] = {}
    for named in registry.classes_by_name(resolver).values():
        for cls in named:
            for base in cls.first().bases:
                table.setdefault(expr.last_name(base), []).append(cls)
    return table


def reverse_names(resolver: Resolver, field: Symbol, model: Symbol) -> ReverseNames:
    arguments = declaration(resolver, field)
    if arguments is None:
        return ReverseNames("", "")

    def text(value: expr.Expr) -> str:
        given = value.text if isinstance(value, expr.Literal) else ""
        return _TEMPLATE_VARIABLE.sub(variable, given)

    def variable(match: re.Match[str]) -> str:
        is_label = match[1] == "app_label"
        return (registry.app_label(resolver, model) if is_label else model.name).lower()

    default = registry.meta_option(resolver, model, "default_related_name")
    related = text(arguments.expressions.get("related_name") or default)
    is_single = expr.last_name(arguments.call.callee).endswith("OneToOneField")
    return ReverseNames(
        related or model.name.lower() + ("" if is_single else "_set"),
        text(arguments.expressions.get("related_query_name")) or related or model.name.lower(),
    )

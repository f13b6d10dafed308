"""Finds the places from which Django goes on to call our code: uses of a class or its members."""

from __future__ import annotations

from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Link, Role, Token, Use
from ragnav_lsp.inference import classes, evaluate
from ragnav_lsp.inference.meaning import meaning_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.plugin import LinkUse, Registration
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, symbol_of
from ragnav_lsp.inference.values import Values

_IMPLIED = "django.implied"


class Place(NamedTuple):
    file: SourceFile
    name: str
    use: Use

    def as_trigger(self, is_certain: bool = True) -> LinkUse:
        link = Link(_IMPLIED, self.name, self.use.position, self.use.scope)
        return LinkUse(self.file, link, is_certain)

    def as_registration(self, is_certain: bool = True) -> LinkUse:
        return Registration(*self.as_trigger(is_certain))


class MemberUse(NamedTuple):
    place: Place
    receivers: Values


@cached
def member_uses(resolver: Resolver, name: str) -> list[MemberUse]:
    """Every use of a member of that name, with what it is used on."""
    files_with = resolver.codebase.files_with
    tokens = (Token.USE, Token.SELF_USE, Token.MEMBER)
    paths = {path for token in tokens for path in files_with(token, name, "python")}
    return [
        MemberUse(
            Place(file, name, use),
            evaluate.as_value(resolver, Site(file, use.scope, use.position), use.receiver),
        )
        for file in map(resolver.file, sorted(paths))
        for use in file.facts.uses(name)
        if isinstance(use.receiver, str | expr.Attribute | expr.Call | expr.Shared | expr.Item)
        and use.role != Role.IMPORT
    ]


@cached
def class_uses(resolver: Resolver, cls: Symbol) -> list[Place]:
    """The uses outside the class itself, also under a name that an import gives it."""
    places, own = [], cls.first()
    users = resolver.files_with(Token.USE, cls.name, cls.file.semantics)
    for file in dict.fromkeys([cls.file, *users]):
        aliases = (file.facts.definition(i).name for i in file.facts.renames.get(cls.name, ()))
        for name in dict.fromkeys([cls.name, *aliases]):
            for use in file.facts.uses(name):
                is_inside = file is cls.file and own.start <= use.position < own.end
                if not is_inside and cls in meaning_of(resolver, file, name, use).symbols:
                    places.append(Place(file, name, use))
    return places


@cached
def with_subclasses(resolver: Resolver, cls: Symbol) -> list[Symbol]:
    group, seen = [cls], {cls}
    for base in group:  # it grows
        for file in resolver.files_with(Token.BASE, base.name, base.file.semantics):
            for subclass in (symbol_of(file, i) for i in file.facts.derived()[base.name]):
                if subclass not in seen and base in classes.hierarchy(resolver, subclass).ancestors:
                    seen.add(subclass)
                    group.append(subclass)
    return group

"""What a name may mean in a language that is matched by name.

The extractor has bound what one file settles. Across files there is only the spelling, narrowed by
the role of the use and by any type or namespace that qualifies it.
"""

from __future__ import annotations

from ragnav_lsp.facts.listing import container_name
from ragnav_lsp.facts.model import LOCAL_SCOPES, Kind, Role, Use
from ragnav_lsp.facts.receiver import NameMatch
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.meaning import Meaning
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.name_matching import fits_role, global_symbols, is_type, nearest_first
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Body, Site, SourceFile, Symbol, symbols_named
from ragnav_lsp.inference.values import Binding, Instance
from ragnav_lsp.languages.tags import DIALECTS
from ragnav_lsp.languages.tags.members import may_be


class NameMatching(Semantics):
    matches_names_only = True

    def resolve_unbound(self, site: Site, name: str, use: Use) -> Meaning:
        qualifier = use.receiver.qualifier if isinstance(use.receiver, NameMatch) else ""
        matches = _matches(self.resolver, site.file, name, use.role, qualifier)
        return Meaning(name_matches=matches, is_likely=len(matches) == 1 and qualifier is not None)

    def redeclarations(self, symbol: Symbol) -> list[Symbol]:
        return [symbol]

    def bodies(self, cls: Symbol) -> list[Body]:
        attached = [Body(cls.file, scope) for scope in cls.file.facts.attached.get(cls.name, ())]
        return super().bodies(cls) + attached

    def constructors(self, cls: Symbol) -> Members:
        return tuple(
            Member(Binding(member, member.indexes()), cls, Instance(cls))
            for member in classes.own_members(self.resolver, cls)
            if member.kind() == Kind.CONSTRUCTOR
        )


@cached
def _matches(
    resolver: Resolver, file: SourceFile, name: str, role: int, qualifier: str | None
) -> tuple[Symbol, ...]:
    """`qualifier` is as in `NameMatch`."""
    dialect = DIALECTS[file.language.name]
    private = [symbol for symbol in symbols_named(file, name) if symbol.is_member()]
    everywhere = dict.fromkeys([*private, *global_symbols(resolver, file.semantics, name)])
    matches = [symbol for symbol in everywhere if fits_role(symbol, role)]
    if qualifier == "":
        if role not in (Role.IMPORT, Role.TYPE, Role.INHERIT) and not dialect.implicit_receiver:
            matches = [symbol for symbol in matches if not symbol.is_member()]
    elif qualifier is None:
        matches = [symbol for symbol in matches if symbol.scope > 0 or dialect.implicit_receiver]
        if dialect.calls_only_methods and role != Role.IMPORT:
            matches = [symbol for symbol in matches if may_be(symbol.definitions(), role)]
    elif inside := [symbol for symbol in matches if qualifier in _qualifiers(symbol)]:
        matches = inside
    elif qualifier[0].isupper():
        matches = _inherited(resolver, file, qualifier, matches)
    else:  # a namespace that passes the name on
        matches = [symbol for symbol in matches if not symbol.is_member()]
    return nearest_first(file, matches)


def _inherited(
    resolver: Resolver, file: SourceFile, qualifier: str, matches: list[Symbol]
) -> list[Symbol]:
    """Those that a qualifier with no such member of its own may have from elsewhere."""
    named = global_symbols(resolver, file.semantics, qualifier)
    if not all(map(is_type, named)):  # a constant or a table, whose type we do not know
        return [symbol for symbol in matches if symbol.scope > 0]
    ancestors = [qualifier]
    for name in ancestors:  # it grows
        for type in filter(is_type, global_symbols(resolver, file.semantics, name)):
            listed = _bases_by_scope(resolver, type.file)
            bases = {base for own in type.definitions() for base in listed.get(own.body, ())}
            ancestors += sorted(bases.difference(ancestors))
    return [symbol for symbol in matches if _mixin_or_holder(symbol) in ancestors]


@cached
def _bases_by_scope(resolver: Resolver, file: SourceFile) -> dict[int, list[str]]:
    """The names that each class extends, implements or mixes in, by its body."""
    table: dict[int, list[str]] = {}
    for name, use in file.facts.all_uses():
        if use.role == Role.INHERIT:
            scope = use.scope
            while scope > 0 and file.facts.scope(scope).kind in LOCAL_SCOPES:
                scope = file.facts.scope(scope).parent
            table.setdefault(scope, []).append(name)
    return table


def _mixin_or_holder(symbol: Symbol) -> str:
    """By Ruby's custom, what includes a module is extended by that module's `ClassMethods`."""
    container = container_name(symbol.file.facts, symbol.scope)
    return container.removesuffix(".ClassMethods").rpartition(".")[2]


def _holder(symbol: Symbol) -> str:
    return container_name(symbol.file.facts, symbol.scope).rpartition(".")[2]


def _qualifiers(symbol: Symbol) -> list[str]:
    """The names that may qualify the symbol: of what holds it, or at the top, of its file."""
    if symbol.scope > 0:
        return [_holder(symbol)]
    return symbol.file.path.rpartition(".")[0].split("/")[-2:]

"""What a name may mean in a language that is matched by name.

The extractor has bound what one file settles. Across files there is only the spelling, narrowed by
the role of the use and by any type or namespace that qualifies it.
"""

from __future__ import annotations

from ragnav_lsp.facts.listing import container_name
from ragnav_lsp.facts.model import FUNCTIONS, Flag, Kind, Role, Use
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
        """With its prototypes if it is a function's body, or its bodies if it is a prototype."""
        if symbol.is_module() or not symbol.has_flag(Flag.GLOBAL):
            return [symbol]
        others = _globals_by_holder(self.resolver, self, symbol.name).get(_holder(symbol), [])
        return [symbol] + [
            other
            for other in others
            if _is_prototype(other) != _is_prototype(symbol)
            and (other.kind() in FUNCTIONS) == (symbol.kind() in FUNCTIONS)
        ]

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
    elif qualifier[0].isupper():  # a type that inherits the name, unless it lies outside
        is_ours = global_symbols(resolver, file.semantics, qualifier)
        matches = [each for each in matches if (is_ours and each.scope > 0) or is_type(each)]
    else:  # a namespace that passes the name on
        matches = [symbol for symbol in matches if not symbol.is_member()]
    return nearest_first(file, matches)


@cached
def _globals_by_holder(
    resolver: Resolver, semantics: Semantics, name: str
) -> dict[str, list[Symbol]]:
    table: dict[str, list[Symbol]] = {}
    for symbol in global_symbols(resolver, semantics, name):
        table.setdefault(_holder(symbol), []).append(symbol)
    return table


def _is_prototype(symbol: Symbol) -> bool:
    return all(definition.flags & Flag.SIGNATURE for definition in symbol.definitions())


def _holder(symbol: Symbol) -> str:
    return container_name(symbol.file.facts, symbol.scope).rpartition(".")[2]


def _qualifiers(symbol: Symbol) -> list[str]:
    """The names that may qualify the symbol: of what holds it, or at the top, of its file."""
    if symbol.scope > 0:
        return [_holder(symbol)]
    return symbol.file.path.rpartition(".")[0].split("/")[-2:]

"""Override sets: the members of one name that can stand in for one another at run time."""

from __future__ import annotations

from collections.abc import Sequence

from ragnav_lsp.facts.model import Flag, Kind, Use
from ragnav_lsp.inference import classes, members, shapes
from ragnav_lsp.inference.meaning import Meaning, is_library_member
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Site, Symbol
from ragnav_lsp.inference.values import External, Instance
from ragnav_lsp.search import hierarchy
from ragnav_lsp.search.analysis import Analysis


def inherited(analysis: Analysis, member: Symbol) -> list[Symbol]:
    """The member, and those of its name in the classes that its class derives from."""
    owner = classes.owner_of(analysis, member)
    ancestors = classes.hierarchy(analysis, owner).ancestors if owner else {}
    declared = (own for cls in ancestors for own in classes.declared(analysis, cls, member.name))
    above = (each for own in declared for each in own.symbols() if _same_overload(member, each))
    return list(dict.fromkeys([member, *above]))


def overridden(analysis: Analysis, member: Symbol) -> list[Symbol]:
    """The member, and those that it overrides or implements."""
    if (owner := classes.owner_of(analysis, member)) is None:
        return [member]
    semantics = member.file.semantics
    interfaces = hierarchy.interfaces_with(analysis, member.name, semantics)
    above = [
        other
        for cls in dict.fromkeys([*classes.hierarchy(analysis, owner).ancestors, *interfaces])
        for binding in classes.declared(analysis, cls, member.name)
        if cls != owner and semantics.is_subtype(owner, cls)
        for other in binding.symbols()
        if _same_overload(member, other)
    ]
    return [member, *above]


def _same_overload(member: Symbol, other: Symbol) -> bool:
    """Where each overload is a symbol, the name alone does not make an override."""
    return other.only < 0 or member.file.semantics.implements(member, other)


def fits_use(site: Site, use: Use, meaning: Meaning, member: Symbol) -> bool:
    """Whether `member` overrides what the use resolves to or, if that is nothing, suits the use."""
    if member.only >= 0 and (meant := meaning.symbols or meaning.name_matches):
        return any(_same_overload(member, each) for each in meant)
    return site.file.semantics.may_mean(site, use, member)


def overriding(
    analysis: Analysis, receivers: Sequence[Symbol | External], name: str, semantics: Semantics
) -> list[Symbol]:
    """The members of that name in the strict subtypes of any of these types."""
    candidates = _members_named(analysis, name, semantics) if receivers else []
    return [m for m in candidates if any(may_run(analysis, m, each) for each in receivers)]


@cached
def _members_named(analysis: Analysis, name: str, semantics: Semantics) -> list[Symbol]:
    return list(hierarchy.members_named(analysis, name, semantics))


def implementations(analysis: Analysis, member: Symbol) -> list[Symbol]:
    """The members that stand in for this one in the subtypes of its class."""
    if (owner := classes.owner_of(analysis, member)) is None:
        return []
    semantics = member.file.semantics
    below = (
        other.without_prototypes()[0]
        for other in overriding(analysis, semantics.redeclarations(owner), member.name, semantics)
        if _same_overload(other, member)
        and (not is_abstract(analysis, other) or member in inherited(analysis, other))
    )
    return list(dict.fromkeys(below))


def may_run(analysis: Analysis, member: Symbol, receiver: Symbol | External) -> bool:
    """Whether a use of the name on a value declared as `receiver` may reach `member` instead."""
    owner, semantics = classes.owner_of(analysis, member), member.file.semantics
    if owner is None or owner == receiver:
        return False
    if isinstance(receiver, External):
        return semantics.is_subtype(owner, receiver)
    if (declared := _dispatching_type(analysis, receiver, member.name)) is None:
        return False
    if semantics.is_subtype(owner, declared):
        return owner != declared
    if declared in mixed_into(analysis, member):
        return True
    is_structural = declared.has_flag(Flag.STRUCTURAL)
    required = shapes.member_of(analysis, declared, member.name) if is_structural else None
    if required is None or not semantics.implements(member, required):
        return False
    # A class that lacks some of the members may pass this one on to a class that has them all.
    return any(
        shapes.member_of(analysis, cls, member.name) == member and semantics.conforms(cls, declared)
        for cls in hierarchy.with_subclasses(analysis, [owner])[1:]
    )


@cached
def mixed_into(analysis: Analysis, member: Symbol) -> frozenset[Symbol]:
    return frozenset(member.file.semantics.mixed_into(member))


def _dispatching_type(analysis: Analysis, receiver: Symbol, name: str) -> Symbol | None:
    """The receiver's type or, if that has no subtypes, an interface that it has the name from."""
    has_subtypes = receiver.file.semantics.has_subtypes
    if has_subtypes(receiver):
        return receiver
    owners = (member.owner for member in members.find(analysis, Instance(receiver), name))
    return next((owner for owner in owners if owner and has_subtypes(owner)), None)


def is_abstract(analysis: Analysis, symbol: Symbol) -> bool:
    """Whether it is an interface or one of an interface's members."""
    holder = classes.owner_of(analysis, symbol) or symbol
    return holder.kind() == Kind.INTERFACE or holder.has_flag(Flag.STRUCTURAL)


@cached
def sole_override_set(analysis: Analysis, name: str, semantics: Semantics) -> list[Symbol]:
    """The members of that name, the overridden ones first, if the name is distinctive.

    It is when they all override one member, and no library type has a member of that name.
    """
    if is_library_member(semantics.prelude, name):
        return []
    depths: dict[Symbol, int] = {}
    common: set[Symbol] | None = None
    for member in hierarchy.members_named(analysis, name, semantics):
        above = overridden(analysis, member)
        same = {declared for each in above for declared in semantics.redeclarations(each)}
        common = same if common is None else common & same
        if not common:
            return []
        depths[member] = len(above)
    return sorted(depths, key=depths.__getitem__)


def is_distinctive(analysis: Analysis, symbol: Symbol) -> bool:
    """Whether a mere match of its name is worth following."""
    semantics = symbol.file.semantics
    return semantics.matches_names_only or bool(sole_override_set(analysis, symbol.name, semantics))

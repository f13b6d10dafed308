"""How a member is reached by code that does not spell it as a member of its class."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Flag, Kind
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.meaning import meaning_of
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.queries.impact.conventions import conventions_of
from ragnav_lsp.queries.impact.links import Link
from ragnav_lsp.queries.impact.parts import holders
from ragnav_lsp.search import Analysis, overrides
from ragnav_lsp.search.references import DISPATCHED, GUESSED, Reference


def to_class(analysis: Analysis, member: Symbol, owner: Symbol) -> Iterator[Link]:
    """Whoever has an instance may get to the member, by way of code that we do not see."""
    is_anonymous = owner.has_flag(Flag.ANONYMOUS)
    for end in holders(analysis, owner.file, owner.first().start) if is_anonymous else [owner]:
        yield Link(member, end, "member", place(member, end), member.kind() == Kind.CONSTRUCTOR)


def shared_uses(analysis: Analysis, uses: Mapping[Symbol, list[Reference]]) -> list[Reference]:
    """A search gives a use to one member of its name. These are for the others that it may run.

    One use for each type of receiver is enough, as the rest are followed from that member.
    """
    by_name: dict[str, list[Symbol]] = {}
    for member in filter(Symbol.is_member, uses):
        by_name.setdefault(member.name, []).append(member)
    shared: list[Reference] = []
    for namesakes in (group for group in by_name.values() if len(group) > 1):
        by_receiver = {
            receiver: use
            for member in namesakes
            for use in uses[member]
            if use.level != GUESSED and not use.link_kind
            for receiver in meaning_of(analysis, use.file, use.name, use.use).receivers
        }
        shared += (
            use._replace(symbol=member, level=DISPATCHED)
            for member in namesakes
            for receiver, use in by_receiver.items()
            if use.symbol != member and member.kind() != Kind.CONSTRUCTOR
            if overrides.may_run(analysis, member, receiver)
        )
    return shared


def place(inner: Symbol, holder: Symbol) -> int:
    """Where a link from a definition to its holder stands, in the holder's file."""
    return (inner if holder.file is inner.file else holder).first().position


def redeclared(analysis: Analysis, method: Symbol) -> Iterator[Link]:
    """A subclass that only gives the name a new type still has the method."""
    if method.kind() == Kind.METHOD and not method.is_test():
        for other in overrides.implementations(analysis, method):
            if other.kind() == Kind.FIELD and not any(each.value for each in other.definitions()):
                yield Link(method, other, "override", other.first().position, False)


def by_reflection(analysis: Analysis, member: Symbol) -> Iterator[Link]:
    if not member.is_test() and overrides.is_distinctive(analysis, member):
        for file, position in conventions_of(analysis, member.file).computed_uses(member):
            ends = (end for end in holders(analysis, file, position) if end != member)
            yield from (Link(member, end, "string", position, False) for end in ends)


def may_be_called_unseen(
    analysis: Analysis, member: Symbol, owner: Symbol, users: list[Link]
) -> bool:
    """Whether the language, a base class from outside or a computed name may lead to it."""
    verdict = conventions_of(analysis, member.file).is_called_implicitly(member, owner)
    bases, kind = classes.hierarchy(analysis, owner), member.kind()
    if verdict or kind == Kind.CONSTRUCTOR:
        return True
    # Nearly every test has an instance of some model, and few call its unused methods.
    is_of_model = kind in FUNCTIONS and bases.frameworks and "Model" in bases.library_ancestors()
    if not users and not is_of_model:
        return True
    if verdict is not None or kind not in FUNCTIONS:
        return False
    if any(above.file.is_stub for above in overrides.inherited(analysis, member)):
        return True
    if not bases.library_ancestors() or member.name.startswith("_"):
        return False
    # A framework's stubs name what it calls. Any other base seldom calls what we call ourselves.
    is_ours = bases.frameworks or any(_calls_from_outside(analysis, user, owner) for user in users)
    return not is_ours or _calls_super(member)


def _calls_from_outside(analysis: Analysis, link: Link, owner: Symbol) -> bool:
    """A caller of the same name does not count: it may be an override that calls `super()`."""
    is_call = link.via == "call" and link.is_sure and not link.end.is_test()
    is_call = is_call and link.end.name != link.start.name
    return is_call and (link.end.is_module() or classes.owner_of(analysis, link.end) != owner)


def _calls_super(method: Symbol) -> bool:
    uses = method.file.facts.uses(method.name)
    calls = [use.position for use in uses if isinstance(use.receiver, expr.Super)]
    return any(own.start <= call < own.end for own in method.definitions() for call in calls)

"""Which uses say that their code may run a definition, and which say little or nothing."""

from __future__ import annotations

from collections.abc import Collection

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Kind, Role
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.meaning import meaning_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.symbols import Symbol, enclosing_symbol
from ragnav_lsp.queries.impact import web
from ragnav_lsp.queries.impact.conventions import conventions_of
from ragnav_lsp.queries.impact.links import plugins_of
from ragnav_lsp.queries.impact.parts import holders
from ragnav_lsp.search import Analysis, hierarchy, overrides
from ragnav_lsp.search.references import (
    GUESSED,
    RESOLVED,
    Reference,
)

MAX_GUESSES = 25
"""With more uses on unknown receivers, a common name is followed through its class instead."""


def is_idle(analysis: Analysis, reference: Reference, is_first: bool) -> bool:
    """An annotation matters only where the type itself has changed."""
    file, use = reference.file, reference.use
    if is_first or use.role == Role.IMPORT:
        return use.role == Role.IMPORT
    if use.role != Role.TYPE:  # as `typeof App` is, in an interface
        holder = holders(analysis, file, use.position)[0]
        is_declared = holder.kind() == Kind.FIELD and holder.first().value is None
        return use.role == Role.READ and is_declared and overrides.is_abstract(analysis, holder)
    symbol = reference.symbol
    is_concrete = symbol.kind() in CLASSES and not overrides.is_abstract(analysis, symbol)
    return not (is_concrete and conventions_of(analysis, file).makes_instance(file, use.position))


def is_known_by_class(analysis: Analysis, reference: Reference, added: Collection[Symbol]) -> bool:
    """Whether a possible use is better followed from the few places that name the member's class.

    So it is for a class that has just been added, and for a test's class in any other file.
    """
    symbol = reference.symbol
    if reference.level == RESOLVED or reference.link_kind:
        return False
    owner = classes.owner_of(analysis, symbol)
    is_foreign = symbol.is_test() and reference.file is not symbol.file
    return owner is not None and (is_foreign or owner in added)


def is_doubtful(analysis: Analysis, reference: Reference) -> bool:
    """Whether the use fits so many members that it says little about this one.

    So it is with a common name on an unknown receiver, and with a call on a library's interface.
    """
    symbol, file, name, use, level = reference[:5]
    if level == GUESSED:
        return not overrides.is_distinctive(analysis, symbol)
    if level == RESOLVED or reference.link_kind or not symbol.is_member():
        return False
    receivers = meaning_of(analysis, file, name, use).receivers
    ours = (each for each in receivers if isinstance(each, Symbol) and not each.file.is_stub)
    return bool(receivers) and not any(ours)


def is_misled_by_super(analysis: Analysis, reference: Reference) -> bool:
    """`super()` leads to a later class in some object's order of bases, so never to a subclass."""
    if reference.level == RESOLVED or not isinstance(reference.use.receiver, expr.Super):
        return False
    caller = classes.owner_of(analysis, enclosing_symbol(reference.file, reference.use.scope))
    owner = classes.owner_of(analysis, reference.symbol)
    if caller is None or owner is None:
        return False
    if caller in classes.hierarchy(analysis, owner).ancestors:
        return True
    return owner not in _after(analysis, caller)


@cached
def _after(analysis: Analysis, base: Symbol) -> set[Symbol]:
    """The classes that follow this one in the order of bases of some class."""
    later: set[Symbol] = set()
    for cls in hierarchy.with_subclasses(analysis, [base]):
        order = list(classes.hierarchy(analysis, cls).ancestors)
        later.update(order[order.index(base) + 1 :] if base in order else ())
    return later


def are_worth_following(analysis: Analysis, symbol: Symbol, doubts: list[Reference]) -> bool:
    """A few guesses reach less than the class does.

    They seldom mean a member of an inner class, and an interface's field has no code to run.
    """
    owner = classes.owner_of(analysis, symbol)
    is_declared = symbol.kind() == Kind.FIELD and overrides.is_abstract(analysis, symbol)
    most = 0 if is_declared or (owner and owner.is_member()) else MAX_GUESSES
    return len(doubts) <= most and all(doubt.level == GUESSED for doubt in doubts)


def only_hands_over(analysis: Analysis, reference: Reference) -> bool:
    """Whether it routes, registers or exports the symbol, whose true users the search finds."""
    symbol, file, name, use = reference[:4]
    plugins = plugins_of(analysis, file) if symbol.kind() in FUNCTIONS else ()
    return (
        web.only_routes(analysis, reference)
        or any(plugin.only_registers(file, name, use) for plugin in plugins)
        or _is_named_export(reference)
    )


def _is_named_export(reference: Reference) -> bool:
    """As in `module.exports = { pay }`. A default export may be used without any name."""
    file, name, use = reference[1:4]
    if use.scope or use.role != Role.READ:
        return False
    facts, defaults = file.facts, file.semantics.default_exports
    exported = facts.bindings(name).get(facts.imports.export_scope, ())
    aliases = map(facts.definition, (*exported, *facts.renames.get(name, ())))
    earlier = (each.position for each in facts.uses(name) if each.position < use.position)
    previous = max(earlier, default=-1)
    return any(
        previous < alias.position <= use.position
        for alias in aliases
        if alias.kind == Kind.ALIAS and alias.scope and alias.name not in defaults
    )

"""The uses that today's files still make of what only the base has."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts.model import Kind, Role, Use
from ragnav_lsp.inference import classes, names
from ragnav_lsp.inference.meaning import NOTHING, Meaning, meaning_of, symbols_of
from ragnav_lsp.inference.symbols import SourceFile, Symbol, module_symbol, symbols_named
from ragnav_lsp.inference.values import Binding
from ragnav_lsp.queries import describe
from ragnav_lsp.queries.impact.changes import Change
from ragnav_lsp.queries.impact.links import Link, links_of
from ragnav_lsp.queries.impact.parts import holders
from ragnav_lsp.search import Analysis, overrides
from ragnav_lsp.search.references import GUESSED, RESOLVED, Reference, references


class Orphan(NamedTuple):
    """A use in today's files of a symbol of the base. It `is_broken` if it now leads nowhere."""

    reference: Reference
    is_broken: bool


def links(now: Analysis, before: Analysis, changed: list[Change], edited: list[str]) -> list[Link]:
    """The links from what is gone, or no longer exported, to the code that still names it."""
    gone = {each.before: None for each in changed if each.before and each.kind != "modified"}
    hidden = {symbol: None for path in edited for symbol in _unexported(now, before, path)}
    result: list[Link] = []
    seen: set[tuple[SourceFile, int]] = set()
    for old in references(before, [*(gone | hidden)], GUESSED):
        if old.level == GUESSED and not overrides.is_distinctive(before, old.symbol):
            continue
        if not now.view.snapshot.key(old.file.path):
            continue
        if old.is_registration and old.file is old.symbol.file:
            result += [_to_holder(now, before, old.symbol)] if old.symbol in gone else []
            continue
        for orphan in (_by_link if old.link_kind else _by_name)(now, before, old):
            reference = orphan.reference
            if (place := (reference.file, reference.use.position)) in seen:
                continue
            seen.add(place)
            if orphan.is_broken:
                result += _broken(now, reference)
            elif old.symbol in gone and reference.use.role != Role.IMPORT:
                result += links_of(now, reference)
    return result


def _broken(now: Analysis, reference: Reference) -> Iterator[Link]:
    position = reference.use.position
    for end in holders(now, reference.file, position):
        yield Link(reference.symbol, end, "deleted", position, reference.level == RESOLVED)


def _to_holder(now: Analysis, before: Analysis, registered: Symbol) -> Link:
    """A decorator is deleted with its function, so the class or the module stands for it."""
    file, owner = now.file(registered.file.path), classes.owner_of(before, registered)
    if owner and (classes_now := symbols_named(file, owner.name)):
        position = classes_now[0].first().position
        return Link(registered, holders(now, file, position)[0], "hook", position, False)
    return Link(registered, module_symbol(file), "hook", 0, False)


def _unexported(now: Analysis, before: Analysis, path: str) -> Iterator[Symbol]:
    """What importers could get from the file, and no longer can, though it may still exist."""
    old, new = before.file(path), now.file(path).facts
    scope = old.facts.imports.export_scope
    for name in old.facts.bound_names():
        indexes = old.facts.bindings(name).get(scope)
        if indexes and new.imports.export_scope not in new.bindings(name):
            exported = names.follow(before, Binding(Symbol(old, scope, name), indexes))
            yield from symbols_of(before, exported)


def _by_name(now: Analysis, before: Analysis, old: Reference) -> Iterator[Orphan]:
    is_sure = old.level == RESOLVED or old.file.semantics.matches_names_only
    for reference in _today(now, before, old):
        meaning = _meaning(now, reference)
        is_found = meaning.name_matches or any(s.kind() != Kind.ALIAS for s in meaning.symbols)
        yield Orphan(reference, is_sure and not is_found)


def _by_link(now: Analysis, before: Analysis, old: Reference) -> Iterator[Orphan]:
    """Only a link that spells its target can break. Any other place merely loses a callback."""
    file = now.file(old.file.path)
    spelled = [link for link in file.facts.links(old.link_kind) if link.text == old.name]
    if spelled and not old.is_registration:
        plugin, is_sure = now.plugin(old.link_kind), old.level == RESOLVED
        for link in spelled:
            is_missed = plugin.needs_target(link) and plugin.link_targets(file, link) == NOTHING
            yield Orphan(old._replace(file=file, use=link.as_use()), is_sure and is_missed)
    elif file.facts is old.file.facts:
        yield Orphan(old._replace(file=file), False)
    else:
        alike = (old._replace(file=file, use=use) for use in file.facts.uses(old.name))
        holder = _holder(before, old)
        yield from (Orphan(each, False) for each in alike if _holder(now, each) == holder)


def _today(now: Analysis, before: Analysis, old: Reference) -> list[Reference]:
    """In a file that has changed, the like uses in the same definition stand for the old one."""
    path = old.file.path
    file = now.file(path)
    if now.view.snapshot.key(path) == before.view.snapshot.key(path):
        return [old._replace(file=file)]
    alike = [
        old._replace(file=file, use=use)
        for use in file.facts.uses(old.name)
        if _receiver_shape(use) == _receiver_shape(old.use)
    ]
    if old.use.is_bare:  # it means the same anywhere, unless something else binds it
        return [
            each for each in alike if not any(s.is_local() for s in _meaning(now, each).symbols)
        ]
    return [each for each in alike if _holder(now, each) == _holder(before, old)]


def _meaning(analysis: Analysis, reference: Reference) -> Meaning:
    return meaning_of(analysis, reference.file, reference.name, reference.use)


def _holder(analysis: Analysis, reference: Reference) -> str:
    return describe.local_name(holders(analysis, reference.file, reference.use.position)[0])


def _receiver_shape(use: Use) -> object:
    """A receiver without the numbers that any edit shifts."""
    return use.receiver if use.is_bare or isinstance(use.receiver, str | None) else "expression"

"""The uses that today's files still make of what only the base has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ragnav_lsp.facts.model import Kind, Role, Use
from ragnav_lsp.inference import classes, names
from ragnav_lsp.inference.meaning import NOTHING, Meaning, meaning_of, symbols_of
from ragnav_lsp.inference.symbols import SourceFile, Symbol, symbols_named
from ragnav_lsp.inference.values import Binding
from ragnav_lsp.queries import describe
from ragnav_lsp.queries.impact.parts import holders
from ragnav_lsp.search import Analysis, overrides
from ragnav_lsp.search.references import DISPATCHED, GUESSED, RESOLVED, Reference, references


class Orphan(NamedTuple):
    """A use in today's files of a symbol of the base. It `is_broken` if it now leads nowhere."""

    reference: Reference
    is_broken: bool


def unexported(now: Analysis, before: Analysis, path: str) -> Iterator[Symbol]:
    """What importers could get from the file, and no longer can, though it may still exist."""
    old, new = before.file(path), now.file(path).facts
    scope = old.facts.imports.export_scope
    for name in old.facts.bound_names():
        indexes = old.facts.bindings(name).get(scope)
        if indexes and new.imports.export_scope not in new.bindings(name):
            exported = names.follow(before, Binding(Symbol(old, scope, name), indexes))
            yield from symbols_of(before, exported)


def left_behind(now: Analysis, before: Analysis, symbols: Sequence[Symbol]) -> Iterator[Orphan]:
    seen = set()
    for old in references(before, symbols, GUESSED):
        if old.level == GUESSED and not overrides.is_distinctive(before, old.symbol):
            continue
        find = _by_link if old.link_kind else _by_name
        for orphan in find(now, before, old):
            if (place := (orphan.reference.file, orphan.reference.use.position)) not in seen:
                seen.add(place)
                yield orphan


def _by_name(now: Analysis, before: Analysis, old: Reference) -> Iterator[Orphan]:
    is_sure = old.level == RESOLVED or old.file.semantics.matches_names_only
    for reference in _today(now, before, old):
        meaning = _meaning(now, reference)
        is_found = meaning.name_matches or any(s.kind() != Kind.ALIAS for s in meaning.symbols)
        yield Orphan(reference, is_sure and not is_found)


def _by_link(now: Analysis, before: Analysis, old: Reference) -> Iterator[Orphan]:
    """Only a link that spells its target can break. Any other place merely loses a callback."""
    if not now.view.snapshot.key(old.file.path):
        return
    file = now.file(old.file.path)
    spelled = [link for link in file.facts.links(old.link_kind) if link.text == old.name]
    if old.is_registration and old.file is old.symbol.file:
        yield Orphan(_in_holder(file, before, old), False)
    elif spelled and not old.is_registration:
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


def _in_holder(file: SourceFile, before: Analysis, old: Reference) -> Reference:
    """A decorator is deleted with its function, so the class or the module stands for it."""
    owner = classes.owner_of(before, old.symbol)
    classes_now = symbols_named(file, owner.name) if owner else []
    position = classes_now[0].first().position if classes_now else 0
    return old._replace(file=file, use=Use(position, Role.READ, 0), level=DISPATCHED)


def _today(now: Analysis, before: Analysis, old: Reference) -> list[Reference]:
    """In a file that has changed, the like uses in the same definition stand for the old one."""
    path = old.file.path
    if not (key := now.view.snapshot.key(path)):
        return []
    file = now.file(path)
    if key == before.view.snapshot.key(path):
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

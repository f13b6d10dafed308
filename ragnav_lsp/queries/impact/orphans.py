"""The uses that today's files still make of what only the base has."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ragnav_lsp.facts.model import BARE, Kind
from ragnav_lsp.queries import describe
from ragnav_lsp.queries.impact.parts import holders
from ragnav_lsp.resolve import Resolver, family, names, search, uses
from ragnav_lsp.resolve.search import Hit
from ragnav_lsp.resolve.values import Binding, Symbol


def unexported(now: Resolver, before: Resolver, path: str) -> Iterator[Symbol]:
    """What importers could get from the file, and no longer can, though it may still exist."""
    old, new = before.unit(path), now.unit(path).facts
    for name in old.facts.file.bindings:
        indexes = old.facts.bindings(name).get(scope := old.facts.file.exports)
        if indexes and new.file.exports not in new.bindings(name):
            found = names.followed(before, Binding(Symbol(old, scope, name), indexes))
            yield from uses.symbols_of(before, found)


def left_behind(
    now: Resolver, before: Resolver, symbols: Iterable[Symbol]
) -> Iterator[tuple[Hit, Symbol, bool]]:
    """Each use, its symbol in `before`, and whether it now leads nowhere."""
    seen = set()
    for old, symbol in search.uses_of_each(before, list(symbols), search.GUESSED):
        if old.level == search.GUESSED and not family.is_distinctive(before, symbol):
            continue
        for hit in _today(now, before, old):
            if (place := (hit.unit, hit.use.position)) not in seen:
                seen.add(place)
                meant = uses.meaning(now, hit.unit, hit.name, hit.use)
                is_found = meant.spelt or any(one.kind() != Kind.ALIAS for one in meant.symbols)
                is_sure = hit.level == search.RESOLVED or symbol.unit.language.by_name
                yield hit, symbol, not is_found and is_sure


def _today(now: Resolver, before: Resolver, old: Hit) -> list[Hit]:
    """In a file that has changed, the like uses in the same definition stand for the old one."""
    path = old.unit.path
    if not (key := now.view.snapshot.key(path)):
        return []
    unit = now.unit(path)
    if key == before.view.snapshot.key(path):
        return [old._replace(unit=unit)]

    def holder(r: Resolver, hit: Hit) -> str:
        return describe.local_name(r, holders(r, hit.unit, hit.use.position)[0])

    alike = (
        use for use in unit.facts.uses(old.name) if _shape(use.receiver) == _shape(old.use.receiver)
    )
    found = [Hit(unit, old.name, use, old.level) for use in alike]
    if old.use.receiver == BARE:  # it means the same anywhere, unless something else binds it
        return [hit for hit in found if not _is_local(now, hit)]
    return [hit for hit in found if holder(now, hit) == holder(before, old)]


def _is_local(r: Resolver, hit: Hit) -> bool:
    return any(one.is_local() for one in uses.meaning(r, hit.unit, hit.name, hit.use).symbols)


def _shape(receiver: object) -> object:
    """A receiver without the numbers that any edit shifts."""
    return isinstance(receiver, list) or receiver

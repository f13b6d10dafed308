"""What reaches a definition: one step at a time, and then to the end."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Flag, Kind, Role
from ragnav_lsp.paths import is_test, reading_order
from ragnav_lsp.queries.impact import suites
from ragnav_lsp.queries.impact.parts import holders, in_function
from ragnav_lsp.resolve import Resolver, classes, family, imports, search, uses
from ragnav_lsp.resolve.search import GUESSED, RESOLVED, Hit
from ragnav_lsp.resolve.values import Outside, Symbol, Unit
from ragnav_lsp.results import Via

_VIA: dict[int, Via] = {
    Role.CALL: "call",
    Role.INHERIT: "inheritance",
    Role.TYPE: "type",
    Role.STRING: "string",
}


class Link(NamedTuple):
    """`end` reaches `start` through what stands at `position` in the file of `end`."""

    start: Symbol
    end: Symbol
    via: Via
    position: int
    is_sure: bool = True
    beside_holder: bool = False
    """It leads to a module whose import makes the call, beside the link to what holds the call."""

    @property
    def runs(self) -> bool:
        """Whether running `end` may run `start`, rather than only hand it on."""
        is_made = self.via == "member" and self.is_sure
        return is_made or self.via in ("call", "override", "inheritance", "import", "deleted")


def spread(
    r: Resolver, changed: list[Symbol], first: list[Link], depth: int | None
) -> tuple[list[Link], bool]:
    """Every link from the changed symbols on, and whether `depth` cut that short.

    `app = App()` brings in its module only if making an App runs changed code. If that merely gives
    an object with a changed method, the users of `app` are affected and its importers are not.
    """
    links: list[Link] = []
    onward: dict[Symbol, list[Link]] = {}
    running = {*changed, *(link.start for link in first)}
    seen, frontier, level = set(changed), changed, 0
    while frontier or first:
        new = first + _step(r, frontier, is_first=not level)
        for link in new:
            onward.setdefault(link.start, []).append(link)
        found = [link for link in new if not link.beside_holder]
        pending = [link for link in new if link.start in running]
        for link in pending:  # it grows
            found += [link] * link.beside_holder
            if link.runs and link.end not in running:
                running.add(link.end)
                pending += onward.get(link.end, ())
        frontier = list(dict.fromkeys(link.end for link in found if link.end not in seen))
        if level == depth:
            return links, bool(frontier)
        links += found
        seen.update(frontier)
        first, level = [], level + 1
    return links, False


def links_of(r: Resolver, start: Symbol, hit: Hit) -> Iterator[Link]:
    use, via = hit.use, _VIA.get(hit.use.role, "use")
    if hit.level == search.DISPATCHED and not hit.unit.language.by_name:
        via = "override"
    elif via == "use" and start.kind() in FUNCTIONS:
        via = "call" if uses.is_call(use, start) else "callback"
    ends = holders(r, hit.unit, use.position)
    is_sure = hit.level == RESOLVED and use.role != Role.STRING
    yield from (Link(start, end, via, use.position, is_sure) for end in ends if end != start)
    is_held = ends[0].scope >= 0 and not _is_titled(ends[0])
    if use.role == Role.CALL and is_held and not in_function(hit.unit, use.scope):
        yield Link(start, uses.module_symbol(r, hit.unit), via, use.position, is_sure, True)


def _is_titled(symbol: Symbol) -> bool:
    return any(one.flags & Flag.TITLED for one in symbol.definitions())


def _step(r: Resolver, symbols: list[Symbol], is_first: bool) -> list[Link]:
    """An annotation matters only where the type itself has changed."""
    found: list[Link] = []
    used: set[Symbol] = set()
    doubted: set[str] = set()
    named = [one for one in symbols if one.scope >= 0 and not _is_titled(one)]
    for hit, symbol in search.uses_of_each(r, named, GUESSED):
        if hit.use.role == Role.IMPORT or (hit.use.role == Role.TYPE and not is_first):
            continue
        if hit.level == GUESSED and not family.is_distinctive(r, symbol):
            doubted.add(symbol.name)
        else:
            links = list(links_of(r, symbol, hit))
            found += links
            used.update([symbol] if links else [])
    for symbol in named:
        r.view.check()
        found += _unspelt(r, symbol, symbol not in used or symbol.name in doubted)
    found += _importers(r, [one for one in symbols if one.scope < 0])
    return sorted(
        found,
        key=lambda link: (reading_order(link.end.unit.path), link.position, link.start.order()),
    )


def _importers(r: Resolver, modules: list[Symbol]) -> Iterator[Link]:
    places: dict[Symbol, dict[Unit, int]] = {module: {} for module in modules}
    for hit, module in search.uses_in_role(r, modules, Role.IMPORT):
        places[module].setdefault(hit.unit, hit.use.position)
    for module, found in places.items():
        unit = module.unit
        implied = map(r.unit, r.view.rules(unit.language).runs_before(unit.path))
        for other in dict.fromkeys([*found, *imports.importers(r, unit), *implied]):
            if other is not unit:
                yield Link(module, uses.module_symbol(r, other), "import", found.get(other, 0))


def _unspelt(r: Resolver, symbol: Symbol, has_unseen_users: bool) -> Iterator[Link]:
    """The ways of reaching a definition that do not spell its name."""
    first, module = symbol.definitions()[0], uses.module_symbol(r, symbol.unit)
    if suites.is_fixture(symbol):
        yield from (
            Link(symbol, end, "fixture", at)
            for end, at in suites.takers(r, symbol)
            if end != symbol
        )
    elif suites.is_hook(symbol) or (
        not symbol.scope and symbol.name in symbol.unit.language.run_on_import
    ):
        yield Link(symbol, module, "hook", first.position)
    elif first.kind not in CLASSES and suites.tests_in(r, symbol):
        return
    elif owner := classes.owner_of(r, symbol):
        # Whoever has an instance may get to the member, by way of code that we do not see.
        if first.kind == Kind.CONSTRUCTOR or has_unseen_users or _is_protocol(r, symbol, owner):
            is_nameless = owner.definitions()[0].flags & Flag.NAMELESS
            for end in (
                holders(r, owner.unit, owner.definitions()[0].start) if is_nameless else [owner]
            ):
                place = first.position if end.unit is symbol.unit else end.definitions()[0].position
                yield Link(symbol, end, "member", place, first.kind == Kind.CONSTRUCTOR)
    elif has_unseen_users and first.decorators:  # the decorator has registered it somewhere
        yield Link(symbol, module, "hook", first.position, False)


def _is_protocol(r: Resolver, member: Symbol, owner: Symbol) -> bool:
    """Whether the language, or a base class outside the repository, may call it."""
    is_special = member.name.startswith("__") and member.name.endswith("__")
    if is_special or member.kind() not in FUNCTIONS:
        return is_special
    if is_test(member.unit.path) and suites.is_case(r, owner):
        return suites.sets_up(member.name)
    above = [classes.ancestry(r, one).bases for one in classes.ancestry(r, owner).classes]
    if any(isinstance(base, Outside) for bases in above for base in bases):
        return not member.name.startswith(("_", "#"))
    return any(one.unit.is_prelude for one in family.inherited(r, member))

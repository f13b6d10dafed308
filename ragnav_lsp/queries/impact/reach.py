"""What reaches a definition: one step at a time, and then to the end."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Flag, Kind, Role
from ragnav_lsp.frameworks.pytest.fixtures import fixture_of
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.symbols import SourceFile, Symbol, module_symbol
from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries.impact.conventions import conventions_of
from ragnav_lsp.queries.impact.parts import holders, in_function
from ragnav_lsp.results import Via
from ragnav_lsp.search import Analysis, importers, overrides
from ragnav_lsp.search.call_graph import is_call
from ragnav_lsp.search.references import (
    DISPATCHED,
    GUESSED,
    RESOLVED,
    Reference,
    references,
    references_in_role,
)

_VIA: dict[int, Via] = {
    Role.CALL: "call",
    Role.INHERIT: "inheritance",
    Role.TYPE: "type",
    Role.STRING: "string",
    Role.LINK: "link",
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
    analysis: Analysis, changed: list[Symbol], first: list[Link], depth: int | None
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
        new = first + _step(analysis, frontier, is_first=not level)
        for link in new:
            onward.setdefault(link.start, []).append(link)
        step = [link for link in new if not link.beside_holder]
        pending = [link for link in new if link.start in running]
        for link in pending:  # it grows
            step += [link] * link.beside_holder
            if link.runs and link.end not in running:
                running.add(link.end)
                pending += onward.get(link.end, ())
        frontier = list(dict.fromkeys(link.end for link in step if link.end not in seen))
        if level == depth:
            return links, bool(frontier)
        links += step
        seen.update(frontier)
        first, level = [], level + 1
    return links, False


def links_of(analysis: Analysis, reference: Reference) -> Iterator[Link]:
    start = reference.symbol
    use, via = reference.use, _VIA.get(reference.use.role, "use")
    is_by_name = reference.file.semantics.matches_names_only or use.role == Role.LINK
    if use.role == Role.LINK and fixture_of(analysis, start):
        via = "fixture"
    elif reference.level == DISPATCHED and not is_by_name:
        via = "override"
    elif via == "use" and start.kind() in FUNCTIONS:
        via = "call" if is_call(use, start) else "callback"
    ends = holders(analysis, reference.file, use.position)
    is_sure = reference.level == RESOLVED and use.role != Role.STRING
    yield from (Link(start, end, via, use.position, is_sure) for end in ends if end != start)
    is_held = ends[0].scope >= 0 and not _is_titled(ends[0])
    if use.role == Role.CALL and is_held and not in_function(reference.file, use.scope):
        yield Link(start, module_symbol(reference.file), via, use.position, is_sure, True)


def _is_titled(symbol: Symbol) -> bool:
    return symbol.has_flag(Flag.TEST_TITLE)


def _step(analysis: Analysis, symbols: list[Symbol], is_first: bool) -> list[Link]:
    """An annotation matters only where the type itself has changed."""
    step: list[Link] = []
    used: set[Symbol] = set()
    doubted: set[str] = set()
    named = [each for each in symbols if each.scope >= 0 and not _is_titled(each)]
    for reference in references(analysis, named, GUESSED):
        symbol = reference.symbol
        if reference.use.role == Role.IMPORT or (reference.use.role == Role.TYPE and not is_first):
            continue
        if reference.use.role == Role.LINK and reference.file.language.host:
            continue  # rendering a page does not run the handlers that it points to
        if reference.level == GUESSED and not overrides.is_distinctive(analysis, symbol):
            doubted.add(symbol.name)
        else:
            links = list(links_of(analysis, reference))
            step += links
            used.update([symbol] if links else [])
    for symbol in named:
        analysis.view.check()
        step += _implicit_links(analysis, symbol, symbol not in used or symbol.name in doubted)
    templates = [each for each in symbols if each.is_module() and each.file.language.host]
    for reference in references(analysis, templates, DISPATCHED):
        step += links_of(analysis, reference)
    step += _importers(analysis, [each for each in symbols if each.is_module()])
    return sorted(
        step,
        key=lambda link: (reading_order(link.end.file.path), link.position, link.start.sort_key()),
    )


def _importers(analysis: Analysis, modules: list[Symbol]) -> Iterator[Link]:
    places: dict[Symbol, dict[SourceFile, int]] = {module: {} for module in modules}
    for reference in references_in_role(analysis, modules, Role.IMPORT):
        places[reference.symbol].setdefault(reference.file, reference.use.position)
    for module, positions in places.items():
        file = module.file
        implied = map(analysis.file, file.semantics.rules.runs_before(file.path))
        for other in dict.fromkeys([*positions, *importers.importers(analysis, file), *implied]):
            if other is not file:
                yield Link(module, module_symbol(other), "import", positions.get(other, 0))


def _implicit_links(analysis: Analysis, symbol: Symbol, has_unseen_users: bool) -> Iterator[Link]:
    """The ways of reaching a definition that do not spell its name."""
    first, module = symbol.first(), module_symbol(symbol.file)
    conventions = conventions_of(analysis, symbol.file)
    if fixture := fixture_of(analysis, symbol):
        if fixture.is_autouse:
            served = classes.owner_of(analysis, symbol) or module
            yield Link(symbol, served, "fixture", first.position)
    elif conventions.runs_with_module(symbol):
        yield Link(symbol, module, "hook", first.position)
    elif first.kind not in CLASSES and conventions.tests_in(symbol):
        return
    elif owner := classes.owner_of(analysis, symbol):
        # Whoever has an instance may get to the member, by way of code that we do not see.
        is_constructor = first.kind == Kind.CONSTRUCTOR
        if is_constructor or has_unseen_users or _is_called_implicitly(analysis, symbol, owner):
            is_anonymous = owner.has_flag(Flag.ANONYMOUS)
            for end in (
                holders(analysis, owner.file, owner.first().start) if is_anonymous else [owner]
            ):
                place = first.position if end.file is symbol.file else end.first().position
                yield Link(symbol, end, "member", place, is_constructor)
    elif has_unseen_users and first.decorators and first.kind in FUNCTIONS:
        yield Link(symbol, module, "hook", first.position, False)  # a decorator has registered it


def _is_called_implicitly(analysis: Analysis, member: Symbol, owner: Symbol) -> bool:
    """Whether the language, or a base class outside the repository, may call it."""
    verdict = conventions_of(analysis, member.file).is_called_implicitly(member, owner)
    if verdict is not None or member.kind() not in FUNCTIONS:
        return bool(verdict)
    if classes.hierarchy(analysis, owner).library_ancestors():
        return not member.name.startswith("_")
    return any(above.file.is_stub for above in overrides.inherited(analysis, member))

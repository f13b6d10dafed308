"""One step of impact: the code that reaches some definitions directly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, VARIABLES, Role
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.symbols import SourceFile, Symbol, enclosing_symbol, module_symbol
from ragnav_lsp.queries.impact import members, relevance, web
from ragnav_lsp.queries.impact.conventions import conventions_of
from ragnav_lsp.queries.impact.links import Link, is_fixture, is_titled, links_of, plugins_of
from ragnav_lsp.queries.impact.parts import holders, in_function
from ragnav_lsp.search import Analysis, importers
from ragnav_lsp.search.references import (
    DISPATCHED,
    GUESSED,
    Reference,
    references,
    references_in_role,
)


@dataclass
class Step:
    links: list[Link] = field(default_factory=list)
    reserve: list[Link] = field(default_factory=list)
    """Links that reach far and seldom run the code. They are for a change that no test reaches."""
    open_ends: list[Symbol] = field(default_factory=list)
    """Handlers and templates, which a request that we cannot read may run."""
    registered: list[Symbol] = field(default_factory=list)
    """Functions that only a decorator hands on, and that are followed through their module."""


def step(
    analysis: Analysis, symbols: list[Symbol], is_first: bool, added: Collection[Symbol]
) -> Step:
    result = Step()
    named = [each for each in symbols if each.scope >= 0 and not is_titled(each)]
    uses: dict[Symbol, list[Reference]] = {symbol: [] for symbol in named}
    doubts: defaultdict[str, list[Reference]] = defaultdict(list)
    by_class: set[Symbol] = set()
    for reference in references(analysis, named, GUESSED):
        if relevance.is_idle(analysis, reference, is_first) or relevance.is_misled_by_super(
            analysis, reference
        ):
            continue
        if relevance.is_known_by_class(analysis, reference, added):
            by_class.add(reference.symbol)
        elif relevance.is_doubtful(analysis, reference):
            doubts[reference.symbol.name].append(reference)
        else:
            uses[reference.symbol].append(reference)
    for reference in members.shared_uses(analysis, uses):
        uses[reference.symbol].append(reference)
    for symbol in named:
        analysis.view.check()
        links = _follow_uses(analysis, symbol, uses[symbol], result)
        guesses = doubts[symbol.name]
        is_doubted = symbol in by_class or not relevance.are_worth_following(
            analysis, symbol, guesses
        )
        for guess in () if is_doubted else guesses:
            # A guess does not show that the member's users are known, so it is none of `links`.
            result.links += links_of(analysis, guess._replace(symbol=symbol))
        result.links += links
        _follow_implied(analysis, symbol, links, is_doubted, result)
    modules = [each for each in symbols if each.is_module()]
    for template in (module for module in modules if module.file.language.host):
        renders = references(analysis, [template], DISPATCHED)
        result.links += (link for render in renders for link in links_of(analysis, render))
        if not renders:
            result.open_ends.append(template)
            result.reserve += web.all_requests(analysis, template)
    result.links += _importers(analysis, modules)
    return result


def _follow_uses(
    analysis: Analysis, symbol: Symbol, uses: list[Reference], result: Step
) -> list[Link]:
    links: list[Link] = []
    names = []
    for reference in uses:
        if web.only_makes_url(reference):
            names.append(reference)
        elif relevance.only_hands_over(analysis, reference):
            result.reserve += links_of(analysis, reference)
        else:
            links += links_of(analysis, reference)
    return [*links, *web.redirected(analysis, symbol, names)]


def _importers(analysis: Analysis, modules: list[Symbol]) -> Iterator[Link]:
    places: dict[Symbol, dict[SourceFile, int]] = {module: {} for module in modules}
    for reference in references_in_role(analysis, modules, Role.IMPORT):
        places[reference.symbol].setdefault(reference.file, reference.use.position)
    for module, positions in places.items():
        file = module.file
        implied = map(analysis.file, file.semantics.rules.runs_before(file.path))
        for other in dict.fromkeys([*positions, *importers.importers(analysis, file), *implied]):
            if other is not file and conventions_of(analysis, file).may_import(other, file):
                yield Link(module, module_symbol(other), "import", positions.get(other, 0))


def _follow_implied(
    analysis: Analysis, symbol: Symbol, users: list[Link], is_doubted: bool, result: Step
) -> None:
    """Adds the ways of reaching a definition that do not spell its name."""
    first, module = symbol.first(), module_symbol(symbol.file)
    conventions, plugins = conventions_of(analysis, symbol.file), plugins_of(analysis, symbol.file)
    if is_fixture(analysis, symbol):
        served = filter(None, (plugin.runs_with(symbol) for plugin in plugins))
        result.links += (Link(symbol, end, "fixture", first.position) for end in served)
    elif conventions.runs_with_module(symbol):
        result.links.append(Link(symbol, module, "hook", first.position))
    elif first.kind not in CLASSES and conventions.tests_in(symbol):
        return
    elif web.is_handler(analysis, symbol):
        result.open_ends.append(symbol)
        around = classes.owner_of(analysis, symbol) or _around(analysis, symbol)
        link = Link(symbol, around, "hook", members.place(symbol, around), False)
        is_in_test = around.kind() not in CLASSES and not around.is_module()
        (result.links if is_in_test and conventions.tests_in(around) else result.reserve).append(
            link
        )
        if is_doubted and around.kind() in CLASSES and not web.is_handler(analysis, around):
            result.links += members.to_class(analysis, symbol, around)
    elif owner := classes.owner_of(analysis, symbol):
        indirect = [*members.redeclared(analysis, symbol), *members.by_reflection(analysis, symbol)]
        result.links += indirect
        if is_doubted or members.may_be_called_unseen(analysis, symbol, owner, users + indirect):
            result.links += members.to_class(analysis, symbol, owner)
        elif not users:
            result.reserve += members.to_class(analysis, symbol, owner)
    elif in_function(symbol.file, symbol.scope):  # a handler whose route we cannot read
        result.links.append(Link(symbol, _around(analysis, symbol), "hook", first.position, False))
    elif not users or is_doubted:
        is_registered = first.decorators and first.kind in FUNCTIONS
        may_be_read = first.kind in VARIABLES or first.decorators
        if is_registered or (may_be_read and any(plugin.loads(symbol.file) for plugin in plugins)):
            result.links.append(Link(symbol, module, "hook", first.position, False))
        if is_registered and not symbol.is_test():
            result.reserve += web.all_requests(analysis, symbol)
            result.registered += [] if users else [symbol]
        elif first.kind in CLASSES and not symbol.is_test() and _has_foreign_base(analysis, symbol):
            result.reserve.append(Link(symbol, module, "hook", first.position, False))
            result.reserve += web.all_requests(analysis, symbol)


def _has_foreign_base(analysis: Analysis, cls: Symbol) -> bool:
    """A library may find the subclasses of its own classes, though nothing names them."""
    is_standard = cls.file.semantics.rules.is_standard
    bases = classes.hierarchy(analysis, cls).externals
    return any(base.module and not is_standard(base.module) for base in bases)


def _around(analysis: Analysis, symbol: Symbol) -> Symbol:
    outer = enclosing_symbol(symbol.file, symbol.scope)
    return outer if outer.is_module() else holders(analysis, outer.file, outer.first().position)[0]

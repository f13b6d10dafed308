"""The links of which a chain of impact is made, and those that a reference gives."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts.model import FUNCTIONS, Flag, Role
from ragnav_lsp.facts.position import line_of
from ragnav_lsp.inference.plugin import Plugin
from ragnav_lsp.inference.symbols import SourceFile, Symbol, enclosing_symbol, module_symbol
from ragnav_lsp.queries.impact.parts import holders, in_function
from ragnav_lsp.results import Via
from ragnav_lsp.search import Analysis
from ragnav_lsp.search.call_graph import is_call
from ragnav_lsp.search.links import plugins_in_use
from ragnav_lsp.search.references import DISPATCHED, RESOLVED, Reference

_VIA: dict[int, Via] = {
    Role.CALL: "call",
    Role.INHERIT: "inheritance",
    Role.TYPE: "type",
    Role.STRING: "string",
    Role.LINK: "link",
}
_RUNNING = ("call", "override", "inheritance", "import", "deleted")


class Link(NamedTuple):
    """`end` reaches `start` through what stands at `position` in the file of `end`."""

    start: Symbol
    end: Symbol
    via: Via
    position: int
    is_sure: bool = True
    beside_holder: bool = False
    """It leads to a module whose import makes the call, beside the link to what holds the call."""
    is_deferred: bool = False
    """It stands in a function that `end` returns, as a decorator returns its wrapper."""

    @property
    def runs(self) -> bool:
        """Whether running `end` may run `start`, rather than only hand it on."""
        is_made = self.via == "member" and self.is_sure
        return is_made or (self.via in _RUNNING and not self.is_deferred)


def plugins_of(analysis: Analysis, file: SourceFile) -> list[Plugin]:
    return plugins_in_use(analysis, file.language.group)


def is_fixture(analysis: Analysis, symbol: Symbol) -> bool:
    return any(plugin.is_fixture(symbol) for plugin in plugins_of(analysis, symbol.file))


def is_titled(symbol: Symbol) -> bool:
    return symbol.has_flag(Flag.TEST_TITLE)


def links_of(analysis: Analysis, reference: Reference) -> Iterator[Link]:
    start = reference.symbol
    use, via = reference.use, _VIA.get(reference.use.role, "use")
    is_by_name = reference.file.semantics.matches_names_only or use.role == Role.LINK
    if use.role == Role.LINK and is_fixture(analysis, start):
        via = "fixture"
    elif reference.level == DISPATCHED and not is_by_name:
        via = "override"
    elif via == "use" and start.kind() in FUNCTIONS:
        via = "call" if is_call(use, start) else "callback"
    ends = holders(analysis, reference.file, use.position)
    is_sure = reference.level == RESOLVED and use.role != Role.STRING
    is_deferred = _is_in_returned_function(analysis, reference, ends[0])
    for end in ends:
        if end != start:
            yield Link(start, end, via, use.position, is_sure, is_deferred=is_deferred)
    is_held = ends[0].scope >= 0 and not is_titled(ends[0])
    is_on_import = use.role == Role.CALL and is_held and not in_function(reference.file, use.scope)
    plugins = plugins_of(analysis, reference.file)
    if is_on_import and not any(plugin.defers_calls(ends[0]) for plugin in plugins):
        yield Link(start, module_symbol(reference.file), via, use.position, is_sure, True)


def _is_in_returned_function(analysis: Analysis, reference: Reference, holder: Symbol) -> bool:
    file = reference.file
    inner = enclosing_symbol(file, reference.use.scope)
    if inner == holder or not inner.is_local():
        return False
    lines = analysis.view.lines(file.path)
    uses = [use for use in file.facts.uses(inner.name) if use.scope == inner.scope]
    return bool(uses) and all(
        lines[line_of(use.position)].strip(" \t\r;") == f"return {inner.name}" for use in uses
    )

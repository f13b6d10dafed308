"""The state of one question: the files it has opened, what it has worked out, and its budget."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from ragnav_lsp.languages import language_of
from ragnav_lsp.languages.base import PRELUDE, Language
from ragnav_lsp.resolve.values import Symbol, Unit
from ragnav_lsp.workspace.view import View

T = TypeVar("T")

_MOST_DEPTH = 60
_MOST_STEPS = 4000
"""For one occurrence of a name. Past either bound, a value is simply unknown."""
_SETTLED = 1 << 30


class Resolver:
    """Nothing here outlives the question, so no conclusion about two files can go stale."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.heirs: dict[Symbol, list[Symbol]] = {}
        """Kept apart from `once`, as finding them is a search and no one step."""
        self.distinctive: dict[tuple[str, str], bool] = {}
        """Likewise, whether only one family of members has a name, by name and language family."""
        self._units: dict[str, Unit] = {}
        self._preludes: dict[str, Unit] = {}
        self._settled: dict[object, Any] = {}
        self._passing: dict[object, tuple[Any, int]] = {}
        self._depth = 0
        self._steps = 0
        self._leaned_on = _SETTLED

    def unit(self, path: str) -> Unit:
        if (unit := self._units.get(path)) is None:
            facts, language = self.view.facts(path), language_of(path)
            assert language
            unit = self._units[path] = Unit(path, facts, language)
        return unit

    def has(self, unit: Unit) -> bool:
        """Whether the unit is this resolver's, and not another state of the same file."""
        return self._units.get(unit.path) is unit

    def prelude(self, language: Language) -> Unit:
        if (unit := self._preludes.get(language.family)) is None:
            unit = Unit(PRELUDE, self.view.prelude(language), language)
            self._preludes[language.family] = unit
        return unit

    def once(self, work: Callable[..., T], arguments: tuple[Any, ...], cut: T, cycle: T) -> T:
        """`work(self, *arguments)`, remembered.

        Asked for again while it is being worked out, it gives `cycle`; past a bound, `cut`.
        A result that leaned on either is kept only until the outermost piece of work is done.
        """
        key = (work, arguments)
        result: T | None = self._settled.get(key)
        if result is not None:
            return result
        if passing := self._passing.get(key):
            self._leaned_on = min(self._leaned_on, passing[1])
            unsettled: T = passing[0]
            return unsettled
        depth = self._depth
        self._steps = self._steps + 1 if depth else 0
        if depth > _MOST_DEPTH or self._steps > _MOST_STEPS:
            self._leaned_on = 0
            return cut
        self._passing[key] = (cycle, depth)
        outer, self._leaned_on, self._depth = self._leaned_on, _SETTLED, depth + 1
        result = work(self, *arguments)
        self._depth = depth
        if self._leaned_on >= depth:
            self._settled[key], self._leaned_on = result, outer
            del self._passing[key]
            if not depth and self._passing:
                self._passing.clear()
        else:
            self._passing[key] = (result, self._leaned_on)
            self._leaned_on = min(outer, self._leaned_on)
        return result

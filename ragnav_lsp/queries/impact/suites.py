"""Tests and fixtures, by the conventions of pytest, unittest, Go, Jest and Vitest."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Flag, Kind, width
from ragnav_lsp.paths import folder_of, is_test, name_of
from ragnav_lsp.queries import describe
from ragnav_lsp.queries.impact.parts import holders, parts_of
from ragnav_lsp.resolve import Resolver, classes, subtypes, uses
from ragnav_lsp.resolve.values import Outside, Symbol
from ragnav_lsp.results import Runner

_FILES: dict[Runner, re.Pattern[str]] = {
    "pytest": re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$"),
    "go": re.compile(r"_test\.go$"),
    "jest": re.compile(r"(?:(?:^|/)__tests__/.*|(?:^|[./])(?:test|spec))\.[cm]?[jt]sx?$"),
}
_GO_TEST = re.compile(r"(?:Test|Fuzz|Example|Benchmark)(?![a-z]|Main$).*")
_PYTEST_HOOK = re.compile(r"pytest_\w+|pytestmark|(?:setup|teardown)_?(?:module|function)", re.I)
_SET_UP = re.compile(r"(?:async)?(?:set_?up|tear_?down)|run$", re.IGNORECASE)
_NAMED = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_AUTOUSE = re.compile(r"\bautouse\s*=\s*True")


class Test(NamedTuple):
    """`names` lead from the file to the test. With none, it is the whole file."""

    symbol: Symbol
    runner: Runner
    names: tuple[str, ...]


def runner_of(path: str) -> Runner | None:
    return next((runner for runner, files in _FILES.items() if files.search(path)), None)


def tests_in(r: Resolver, symbol: Symbol) -> list[Test]:
    """The tests that the symbol is. A method of a mixin is one in each class that takes it."""
    unit, runner = symbol.unit, runner_of(symbol.unit.path)
    if unit.language.by_name:
        return [Test(uses.module_symbol(r, unit), "other", ())] if is_test(unit.path) else []
    if symbol.scope < 0:
        inside = (Symbol(unit, p.scope, p.name) for p in parts_of(r, unit) if p.scope == 0)
        has_tests = runner == "jest" or (runner and any(tests_in(r, one) for one in inside))
        return [Test(symbol, runner, ())] if runner and has_tests else []
    first = symbol.definitions()[0]
    if runner == "jest":
        return [Test(symbol, runner, _titles(r, symbol))] if first.flags & Flag.TITLED else []
    if first.kind == Kind.CLASS and unit.language.name == "python":
        return [Test(symbol, "pytest", _names(r, symbol))] if _is_suite(r, symbol) else []
    if first.kind not in FUNCTIONS or is_fixture(symbol):
        return []
    if unit.language.name == "python" and (owner := classes.owner_of(r, symbol)):
        takers = subtypes.with_heirs(r, [owner]) if symbol.name.startswith("test") else []
        return [
            Test(symbol if cls == owner else cls, "pytest", (*_names(r, cls), symbol.name))
            for cls in takers
            if _is_suite(r, cls)
        ]
    is_named = _GO_TEST.fullmatch(symbol.name) if runner == "go" else symbol.name.startswith("test")
    return (
        [Test(symbol, runner, (symbol.name,))] if runner and is_named and not symbol.scope else []
    )


def _names(r: Resolver, cls: Symbol) -> tuple[str, ...]:
    return tuple(describe.local_name(r, cls).split("."))


def _titles(r: Resolver, test: Symbol) -> tuple[str, ...]:
    inner = test.definitions()[0]
    around = (p for p in parts_of(r, test.unit) if p.start <= inner.start and inner.end <= p.end)
    return tuple(part.name for part in around if part.flags & Flag.TITLED)


def _is_suite(r: Resolver, cls: Symbol) -> bool:
    """Whether a runner collects the class, and finds a test in it."""
    if runner_of(cls.unit.path) != "pytest" or cls.is_local():
        return False
    ancestors = classes.ancestry(r, cls).classes
    bodies = [(one.unit, one.definitions()[0].body) for one in ancestors]
    return is_case(r, cls) and any(
        part.scope == body and part.name.startswith("test")
        for unit, body in bodies
        for part in parts_of(r, unit)
    )


def is_case(r: Resolver, cls: Symbol) -> bool:
    bases = (b for one in classes.ancestry(r, cls).classes for b in classes.ancestry(r, one).bases)
    is_derived = any(isinstance(base, Outside) and "Test" in base.name for base in bases)
    return is_derived or cls.name.startswith("Test")


def sets_up(method: str) -> bool:
    return _SET_UP.match(method) is not None


def is_fixture(symbol: Symbol) -> bool:
    marks = (mark for one in symbol.definitions() for mark in one.decorators if mark)
    return any(expr.last_name(m[1] if m[0] == expr.CALL else m).endswith("fixture") for m in marks)


def is_hook(symbol: Symbol) -> bool:
    """Whether the runner calls it around every test of its file or package."""
    if symbol.scope != 0:
        return False
    if symbol.unit.language.name == "go":
        return symbol.name == "TestMain"
    return is_test(symbol.unit.path) and _PYTEST_HOOK.fullmatch(symbol.name) is not None


def takers(r: Resolver, fixture: Symbol) -> Iterator[tuple[Symbol, int]]:
    """What asks for a pytest fixture by its name, or gets it unasked, and where."""
    unit, first = fixture.unit, fixture.definitions()[0]
    marks = "\n".join(r.view.lines(unit.path)[first.start >> 16 : first.position >> 16])
    if _AUTOUSE.search(marks):
        yield classes.owner_of(r, fixture) or uses.module_symbol(r, unit), first.position
    name = named[1] if (named := _NAMED.search(marks)) else fixture.name
    quoted = re.compile(rf"""(["']){re.escape(name)}\1""")
    for path in _sees(r, fixture):
        if name.encode() not in r.view.scanned_text(path):
            continue
        other = r.unit(path)
        bound = (
            other.facts.definition(i)
            for found in other.facts.bindings(name).values()
            for i in found
        )
        places = [one.position for one in bound if one.kind == Kind.PARAMETER]
        lines = r.view.lines(path)
        for number, line in enumerate(lines):
            if (found := quoted.search(line)) and "fixture" in "".join(
                lines[max(number - 3, 0) : number + 1]
            ):
                places.append(number << 16 | width(line[: found.start()]))
        for place in places:
            for taker in holders(r, other, place):
                if (
                    taker.kind() not in FUNCTIONS
                    or taker.name.startswith("test")
                    or is_fixture(taker)
                ):
                    yield taker, place


def _sees(r: Resolver, fixture: Symbol) -> list[str]:
    """One in a `conftest.py` serves its folder. One in any other helper may be a plugin's."""
    home = fixture.unit.path
    if runner_of(home):
        return [home]
    folder = folder_of(home) if name_of(home) == "conftest.py" else ""
    inside = (p for p in r.view.snapshot.keys if not folder or p.startswith(f"{folder}/"))
    return sorted({home, *(path for path in inside if path.endswith(".py") and is_test(path))})

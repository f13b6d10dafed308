"""Put an impact into words, or into the arguments of a test runner."""

from __future__ import annotations

import re

from ragnav_lsp.fronts.cli import gap_text
from ragnav_lsp.results import Affected, Changed, ImpactResult, SelectedTest

Text = tuple[list[str], list[str]]

_TESTS_NAMED = 30
_ESTIMATE = "This is a static estimate. It does not replace the full suite."


def render(result: ImpactResult) -> Text:
    broken = [one for one in result.affected if one.via == "deleted"]
    sections = {
        "Left pointing at a deleted definition": [
            f"{one.file}:{one.line}:{one.column}: {one.text.strip()[:200]}  [{one.chain[0]}]"
            for one in broken
        ],
        "Changed": [_changed(one) for one in result.changed],
        "Affected": [_affected(one) for one in result.affected[len(broken) :]],
        "Tests": [_test(one) for one in result.tests[:_TESTS_NAMED]],
        "Decisions and learnings": [f"{r.kind} {r.id}: {r.title}" for r in result.records],
        "Not analysed": [f"{one.file}: {one.reason}" for one in result.skipped_files],
    }
    lines = [
        line
        for title, rows in sections.items()
        if rows
        for line in (f"{title}:", *(f"  {row}" for row in rows))
    ]
    notes = []
    if len(result.affected) < result.total:
        notes.append(
            f"Showing {len(result.affected)} of {result.total} affected. Raise --limit for more."
        )
    elif result.truncated:
        notes.append("More lies beyond this depth.")
    if len(result.tests) > _TESTS_NAMED:
        notes.append(
            f"Showing {_TESTS_NAMED} of {len(result.tests)} tests. --tests prints them all."
        )
    return lines, [*notes, _ESTIMATE if result.changed else "No definition has changed."]


def for_runner(result: ImpactResult, runner: str | None) -> Text:
    """One argument a line. A test is left out if its whole class or file is there."""
    wanted = {"unittest": "pytest", "vitest": "jest"}.get(runner or "", runner)
    tests = [one for one in result.tests if wanted in (None, one.runner)]
    keys = {(one.file, *one.names) for one in tests}
    tests = [
        t for t in tests if not any((t.file, *t.names[:n]) in keys for n in range(len(t.names)))
    ]
    lines = list(dict.fromkeys(_dotted(one) if runner == "unittest" else one.id for one in tests))
    go = [one for one in tests if one.runner == "go"]
    if go and all(one.names for one in go):
        lines.append(f"-run=^({'|'.join(dict.fromkeys(one.names[0] for one in go))})$")
    notes = [f"Not analysed: {one.file}: {one.reason}." for one in result.skipped_files]
    if len(runners := sorted({one.runner for one in tests})) > 1:
        notes.append(f"These are for {' and '.join(runners)}. --runner picks one.")
    return lines, notes if tests else [
        *notes,
        gap_text.nothing("No test reaches the change", result.gaps),
    ]


def _dotted(test: SelectedTest) -> str:
    return ".".join((re.sub(r"\.py$", "", test.file).replace("/", "."), *test.names))


def _changed(one: Changed) -> str:
    how = f"renamed from {one.previous}" if one.previous else one.change
    return f"{one.file}:{one.line}:{one.column}: {one.kind} {one.symbol}" + f" ({how})" * (
        how != "given"
    )


def _affected(one: Affected) -> str:
    return f"{one.file}:{one.line}:{one.column}: {one.symbol}  {one.via} → {_chain(one)}"


def _test(one: SelectedTest) -> str:
    name = " > ".join(one.names) or "the whole file"
    return f"{one.file}:{one.line}:{one.column}: {name}" + f"  → {_chain(one)}" * bool(one.depth)


def _chain(one: Affected | SelectedTest) -> str:
    steps = [".".join(symbol.split(".")[-2:]) for symbol in reversed(one.chain[:-1])]
    return " → ".join(steps) + "  [possible]" * (one.certainty == "possible")

"""Put an impact into words, or into the arguments of a test runner."""

from __future__ import annotations

import re

from ragnav_lsp.fronts.cli import gap_text
from ragnav_lsp.results import Affected, Changed, ImpactResult, SelectedTest

Text = tuple[list[str], list[str]]

_MAX_TESTS_SHOWN = 30
_ESTIMATE = "This is a static estimate. It does not replace the full suite."


def render(result: ImpactResult) -> Text:
    broken = [use for use in result.affected if use.via == "deleted"]
    sections = {
        "Left pointing at a deleted definition": [
            f"{use.file}:{use.line}:{use.column}: {use.text.strip()[:200]}  [{use.chain[0]}]"
            for use in broken
        ],
        "Changed": [_changed(change) for change in result.changed],
        "Affected": [_affected(step) for step in result.affected[len(broken) :]],
        "Tests": [_test(test) for test in result.tests[:_MAX_TESTS_SHOWN]],
        "Decisions and learnings": [
            f"{record.kind} {record.id}: {record.title}" for record in result.records
        ],
        "Not analysed": [f"{file.file}: {file.reason}" for file in result.skipped_files],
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
    if len(result.tests) > _MAX_TESTS_SHOWN:
        notes.append(
            f"Showing {_MAX_TESTS_SHOWN} of {len(result.tests)} tests. --tests prints them all."
        )
    return lines, [*notes, _ESTIMATE if result.changed else "No definition has changed."]


def for_runner(result: ImpactResult, runner: str | None) -> Text:
    """One argument a line. A test is left out if its whole class or file is there."""
    wanted = {"unittest": "pytest", "vitest": "jest"}.get(runner or "", runner)
    tests = [test for test in result.tests if wanted in (None, test.runner)]
    keys = {(test.file, *test.names) for test in tests}
    tests = [
        test
        for test in tests
        if not any((test.file, *test.names[:n]) in keys for n in range(len(test.names)))
    ]
    lines = list(
        dict.fromkeys(_dotted(test) if runner == "unittest" else test.id for test in tests)
    )
    go = [test for test in tests if test.runner == "go"]
    if go and all(test.names for test in go):
        lines.append(f"-run=^({'|'.join(dict.fromkeys(test.names[0] for test in go))})$")
    notes = [f"Not analysed: {file.file}: {file.reason}." for file in result.skipped_files]
    if len(runners := sorted({test.runner for test in tests})) > 1:
        notes.append(f"These are for {' and '.join(runners)}. --runner picks one.")
    return lines, notes if tests else [
        *notes,
        gap_text.nothing("No test reaches the change", result.gaps),
    ]


def _dotted(test: SelectedTest) -> str:
    return ".".join((re.sub(r"\.py$", "", test.file).replace("/", "."), *test.names))


def _changed(change: Changed) -> str:
    how = f"renamed from {change.previous}" if change.previous else change.change
    return (
        f"{change.file}:{change.line}:{change.column}: {change.kind} {change.symbol}"
        + f" ({how})" * (how != "given")
    )


def _affected(step: Affected) -> str:
    return f"{step.file}:{step.line}:{step.column}: {step.symbol}  {step.via} → {_chain(step)}"


def _test(test: SelectedTest) -> str:
    name = " > ".join(test.names) or "the whole file"
    return f"{test.file}:{test.line}:{test.column}: {name}" + f"  → {_chain(test)}" * bool(
        test.depth
    )


def _chain(reached: Affected | SelectedTest) -> str:
    steps = [".".join(symbol.split(".")[-2:]) for symbol in reversed(reached.chain[:-1])]
    return " → ".join(steps) + "  [possible]" * (reached.certainty == "possible")

"""Puts an impact's tests into commands, or into the arguments of one test runner."""

from __future__ import annotations

import re

from ragnav_lsp.fronts.cli import gap_text
from ragnav_lsp.fronts.cli.terminal import Text
from ragnav_lsp.fronts.impact_report import shell_line
from ragnav_lsp.results import ImpactResult, SelectedTest

_PATTERN_CHARACTER = re.compile(r"[][(){}*+?^$|\\]")


def commands(result: ImpactResult) -> Text:
    """One command a line, for `sh -e`."""
    notes = _notes(result, result.tests)
    if others := sorted({test.file for test in result.tests if test.runners == ["other"]}):
        notes.append(f"No command is known for {len(others)} test files, such as {others[0]}.")
    return [shell_line(command) for command in result.commands], notes


def for_runner(result: ImpactResult, runner: str | None) -> Text:
    """One argument a line. A test is left out if its whole class or file is there."""
    kind = {"unittest": "pytest", "vitest": "jest"}.get(runner or "", runner)
    of_kind = [test for test in result.tests if kind in (None, test.runner)]
    tests = [test for test in of_kind if runner != "unittest" or "unittest" in test.runners]
    notes = _notes(result, of_kind)
    if left_out := len(of_kind) - len(tests):
        notes.append(f"{left_out} more need pytest, as unittest cannot run them.")
    keys = {(test.file, *test.names) for test in tests}
    outermost = [
        test
        for test in tests
        if not any((test.file, *test.names[:n]) in keys for n in range(len(test.names)))
    ]
    lines = list(dict.fromkeys(_argument(test, runner) for test in outermost))
    go = [command for command in result.commands if command.runner == "go"]
    if len(go) == 1 and go[0].cwd == "." and kind in (None, "go"):
        lines += [flag for flag in go[0].argv if flag.startswith("-")]
    elif go and kind in (None, "go"):
        notes.append("These lie in other Go modules or need different build tags. Use --commands.")
    if any(test.runner == "cargo" and test.id.endswith(".rs") for test in tests):
        notes.append(
            "A file stands for all the tests of its crate, which no filter selects. Use --commands."
        )
    if len(kinds := sorted({test.runner for test in tests})) > 1:
        notes.append(f"These are for {' and '.join(kinds)}. --runner picks one.")
    return lines, notes


def _argument(test: SelectedTest, runner: str | None) -> str:
    if runner == "unittest":
        module = test.file.removesuffix(".py").removesuffix("/__init__")
        return ".".join((module.replace("/", "."), *test.names))
    if runner == "jest" or (runner is None and "jest" in test.runners):
        return _PATTERN_CHARACTER.sub(
            ".", test.id
        )  # Jest reads it as a pattern, and so may a shell
    return test.id


def _notes(result: ImpactResult, tests: list[SelectedTest]) -> list[str]:
    notes = [f"Not analysed: {file.file}: {file.reason}." for file in result.skipped_files]
    if not tests:
        within = f" in {result.only}" if result.only else ""
        notes.append(gap_text.nothing(f"No test{within} reaches the change", result.gaps))
    return notes + gap_text.notes(result.gaps)

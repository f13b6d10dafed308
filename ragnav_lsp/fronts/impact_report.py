"""The report of an impact for people, as plain text or as Markdown for a pull request.

It has a fixed size however large the change. The sections take turns at the room that there is, so
each shows its first rows, and says how many it leaves out.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from ragnav_lsp.knowledge.markdown import code
from ragnav_lsp.paths import name_of
from ragnav_lsp.results import Affected, Changed, Gap, ImpactResult, SelectedTest, TestCommand

T = TypeVar("T", Affected, Changed)

MAX_LENGTH = 5_800
"""Characters. With the command line's own notes, that stays under 6,000."""
_MAX_COMMANDS_LENGTH = 1_200
_MAX_QUOTED_LENGTH = 140
_MAX_IN_A_ROW = 4
_MAX_TESTS_IN_A_ROW = 2
_MAX_ROWS = 10
_ESTIMATE = "This is a static estimate. It does not replace the full suite."


class Style(NamedTuple):
    """Everything that comes from the repository goes through `quote`."""

    quote: Callable[[str], str]
    heading: str
    row: str
    block: Callable[[Sequence[str]], list[str]]


class _Section(NamedTuple):
    title: str
    rows: list[str]


def _one_line(text: str) -> str:
    text = "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))
    return text if len(text) <= _MAX_QUOTED_LENGTH else f"…{text[-_MAX_QUOTED_LENGTH:]}"


TEXT = Style(_one_line, "\n{}:", "  {}", lambda lines: [f"  {line}" for line in lines])
MARKDOWN = Style(
    lambda text: code(_one_line(text)),
    "\n**{}**\n",
    "- {}",
    lambda lines: [f"    {part}" for line in lines for part in line.splitlines()],
)


def report(result: ImpactResult, style: Style) -> list[str]:
    """The lines of the report."""
    sections = [section for section in _sections(result, style.quote) if section.rows]
    head, tail = [_counts(result, style)], _ending(result, style)
    shown = [0] * len(sections)

    def lines() -> list[str]:
        body = (line for pair in zip(sections, shown, strict=True) for line in _lines(*pair, style))
        return "\n".join([*head, *body, *tail]).split("\n")

    growing = list(range(len(sections)))
    while growing:
        for index in list(growing):
            shown[index] += 1
            most = min(len(sections[index].rows), _MAX_ROWS)
            if shown[index] > most or len("\n".join(lines())) > MAX_LENGTH:
                shown[index] -= 1
                growing.remove(index)
    return lines()


def as_markdown(result: ImpactResult) -> str:
    if result.symbol and not result.definitions:
        return f"No definition of {MARKDOWN.quote(result.symbol)} found.\n"
    return "\n".join(report(result, MARKDOWN)) + "\n"


def shell_line(command: TestCommand) -> str:
    """The command for a POSIX shell that stands at the root."""
    line = shlex.join(command.argv)
    return line if command.cwd == "." else f"(cd {shlex.quote(f'./{command.cwd}')} && {line})"


def _lines(section: _Section, count: int, style: Style) -> list[str]:
    rows = section.rows[:count]
    if left_out := len(section.rows) - count:
        rows.append(f"and {left_out:,} more")
    return [style.heading.format(section.title), *map(style.row.format, rows)]


def _counts(result: ImpactResult, style: Style) -> str:
    if not result.changed and not result.tests:
        return "No definition has changed."
    changed_files = {change.file for change in result.changed}
    test_files = {test.file for test in result.tests}
    more = " or more" * (result.truncated and len(result.affected) == result.total)
    within = f" in {style.quote(result.only)}" if result.only else ""
    tests = f"no test{within} reaches the change" + " in what was analysed" * bool(result.gaps)
    if result.tests:
        tests = f"tests to run in {_count(len(test_files), 'file')}"
    changed = f"{_count(len(result.changed), 'definition')} changed"
    files = _count(len(changed_files), "file")
    return f"{changed} in {files}, {result.total:,}{more} affected, {tests}."


def _sections(result: ImpactResult, quote: Callable[[str], str]) -> list[_Section]:
    kinds = {change.id: change.kind for change in result.changed}
    kinds |= {step.definition: step.kind for step in result.affected}

    def named(symbol: str, definition: str) -> str:
        """A module may be named like a class, and a template like the view that renders it."""
        if kinds.get(definition) == "module":
            return quote(name_of(definition.rsplit(":", 2)[0]))
        is_free = kinds.get(definition) in (
            "function",
            "class",
            "interface",
            "variable",
            "constant",
        )
        return quote(_last_parts(symbol)[-1] if is_free else short_name(symbol))

    def changed(change: Changed) -> str:
        how = f"was {quote(short_name(change.previous))}" if change.previous else change.change
        name = "its top level" if change.kind == "module" else named(change.symbol, change.id)
        return name + f" ({how})" * (how not in ("given", "modified"))

    def affected(step: Affected) -> str:
        name = "its top level" if step.kind == "module" else named(step.symbol, step.definition)
        return f"{name} → {named(step.chain[-2], step.parent)}"

    def by_file(items: Iterable[T], describe: Callable[[T], str]) -> list[str]:
        files: dict[str, list[T]] = {}
        for item in items:
            files.setdefault(item.file, []).append(item)
        return [
            f"{quote(f'{path}:{own[0].line}')}: {_some(list(dict.fromkeys(map(describe, own))))}"
            for path, own in files.items()
        ]

    broken = [use for use in result.affected if use.via == "deleted"]
    code_reached = [step for step in result.affected if step.via != "deleted" and not step.test]
    importing = [step.file for step in code_reached if step.via == "import"]
    code_reached = [step for step in code_reached if step.via != "import"]
    untested = {definition.id for definition in result.untested}
    return [
        _Section(
            "Left pointing at a deleted definition",
            [f"{quote(f'{use.file}:{use.line}')}: {quote(use.text)}" for use in broken],
        ),
        _Section(
            "Changed, and reached by no test",
            by_file((change for change in result.changed if change.id in untested), changed),
        ),
        _Section(
            "Changed" + ", and tested" * bool(untested),
            by_file((change for change in result.changed if change.id not in untested), changed),
        ),
        _Section("Endpoints reached", _endpoints(result, quote)),
        _Section(
            "Affected, nearest first",
            by_file((step for step in code_reached if step.certainty == "resolved"), affected),
        ),
        _Section(
            "Possibly affected",
            by_file((step for step in code_reached if step.certainty == "possible"), affected),
        ),
        _Section(
            "Load affected code when they are imported",
            [_some([quote(path) for path in importing])] if importing else [],
        ),
        _Section(
            "Decisions and learnings that apply",
            [
                f"{record.kind} {quote(record.id)}: {quote(record.title)}"
                for record in result.records
            ],
        ),
        _Section("Not seen", [_gap(gap, quote) for gap in result.gaps] + _skipped(result, quote)),
        _Section("Tests, nearest first", _tests(result.tests, quote)),
    ]


def _tests(tests: list[SelectedTest], quote: Callable[[str], str]) -> list[str]:
    files: dict[str, list[SelectedTest]] = {}
    for test in tests:
        files.setdefault(test.file, []).append(test)
    rows = []
    for path, own in files.items():
        if all(test.names for test in own):
            whole = {test.names[0] for test in own if len(test.names) == 1}
            own = [test for test in own if len(test.names) == 1 or test.names[0] not in whole]
            names = [quote(test.names[-1]) for test in own]
            rows.append(f"{quote(f'{path}:{own[0].line}')}: {_some(names, _MAX_TESTS_IN_A_ROW)}")
        else:
            rows.append(f"{quote(path)}: all of them")
    return rows


def _endpoints(result: ImpactResult, quote: Callable[[str], str]) -> list[str]:
    by_handler: dict[str, list[str]] = {}
    for endpoint in result.endpoints:
        request = f"{','.join(endpoint.methods)} {endpoint.path}".strip()
        by_handler.setdefault(endpoint.symbol, []).append(quote(request))
    return [
        f"{_some(paths)}: {quote(short_name(handler))}" for handler, paths in by_handler.items()
    ]


def _gap(gap: Gap, quote: Callable[[str], str]) -> str:
    """A message has its names in backticks."""
    pieces = gap.message.split("`")
    message = "".join(quote(p) if n % 2 else _plain(p, quote) for n, p in enumerate(pieces))
    return f"{message} {_some([quote(path) for path in gap.files])}".strip()


def _plain(text: str, quote: Callable[[str], str]) -> str:
    return quote(text) if any(mark in text for mark in "<[*\n") else text


def _skipped(result: ImpactResult, quote: Callable[[str], str]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for skipped in result.skipped_files:
        reason = skipped.reason.removeprefix("it is ")
        by_reason.setdefault(reason, []).append(quote(skipped.file))
    return [f"{_some(paths)}: {_plain(reason, quote)}" for reason, paths in by_reason.items()]


def _ending(result: ImpactResult, style: Style) -> list[str]:
    commands = [shell_line(command) for command in result.commands]
    if sum(map(len, commands)) > _MAX_COMMANDS_LENGTH:
        given = [result.symbol] if result.symbol else ["--base", result.base or "HEAD"]
        commands = [f"{shlex.join(['ragnav-lsp', 'impact', *given, '--commands'])[:300]} | sh -e"]
    lines = [style.heading.format("To run them"), *style.block(commands)] if commands else []
    return [*lines, "", _ESTIMATE] if result.changed else lines


def _some(items: Sequence[str], most: int = _MAX_IN_A_ROW) -> str:
    more = len(items) - most
    return ", ".join(items[:most]) + (f" and {more:,} more" if more > 0 else "")


def short_name(qualified_name: str) -> str:
    """The last part of a name, after its class if it seems to have one."""
    holder, separator, name = _last_parts(qualified_name)
    return holder + separator + name if holder[:1].isupper() else name


def _last_parts(qualified_name: str) -> tuple[str, ...]:
    """The holder, the separator and the name. A handler that is named `GET /a.json` stays whole."""
    name, slash, path = qualified_name.partition(" /")
    holder, separator, name = ["", "", *re.split(r"(::|\.)", name)][-3:]
    return holder, separator, name + slash + path


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

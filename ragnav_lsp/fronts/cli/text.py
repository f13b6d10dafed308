"""Put a result into words: lines that are the answer, and notes about the answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ragnav_lsp.fronts import freshness, impact_report
from ragnav_lsp.fronts.cli import gap_text, impact_text, knowledge_text, pictures
from ragnav_lsp.fronts.cli.terminal import Text
from ragnav_lsp.results import (
    BuildResult,
    Definition,
    EndpointsResult,
    FetchResult,
    ImpactResult,
    ImplementationsResult,
    Item,
    LineageItem,
    LineageResult,
    OverviewResult,
    ProposalsResult,
    RecordResult,
    RecordsResult,
    Result,
    RouteResult,
    SearchResult,
    SkippedFile,
    SourceResult,
    Status,
    SymbolsResult,
    WhereUsedResult,
)

_LINE_WIDTH = 300
_MAX_DEFINITIONS_SHOWN = 20
_MAX_SKIPPED_SHOWN = 3


def render(result: Result, format: str = "text", runner: str | None = None) -> Text:
    """The lines for standard output and the notes for standard error."""
    lines: list[str]
    match result:
        case BuildResult():
            summary = f"Indexed {_count(result.files, 'file')}, parsed {result.parsed_files}."
            return [summary, _state(result), *_skipped(result)], []
        case Status():
            return _status(result), []
        case ImpactResult() if result.symbol and not result.definitions:
            lines, notes = [], _unknown(result)
        case ImpactResult() if format in ("text", "markdown"):
            is_plain = format == "text" and not result.markdown
            style = impact_report.TEXT if is_plain else impact_report.MARKDOWN
            return impact_report.report(result, style), [freshness.in_words(result)]
        case ImpactResult() if format in ("tests", "commands"):
            is_list = format == "tests"
            lines, notes = (
                impact_text.for_runner(result, runner) if is_list else impact_text.commands(result)
            )
            return lines, [*notes, freshness.in_words(result)]
        case ImpactResult() | LineageResult() if format != "text" and (
            result.definitions or not result.symbol
        ):
            lines = pictures.draw(result, format)
            notes = [
                "The picture is cut short. Raise --limit or --depth for more."
            ] * result.truncated
        case SearchResult():
            lines = [_place(item) for item in result.items]
            notes = _extent(len(lines), result.truncated, f"No line holds {result.query!r}.")
        case SymbolsResult():
            lines = [_definition(item) for item in result.items]
            notes = _extent(len(lines), result.truncated, f"No symbol matches {result.query!r}.")
        case EndpointsResult():
            lines, notes = _endpoints(result)
        case WhereUsedResult():
            lines, notes = _where_used(result)
        case LineageResult():
            lines, notes = _lineage(result)
        case SourceResult():
            lines, notes = _source(result)
        case ImplementationsResult():
            lines, notes = _implementations(result)
        case RecordsResult():
            return knowledge_text.records(result)
        case RouteResult():
            lines, notes = knowledge_text.route(result)
        case OverviewResult():
            return knowledge_text.page(result)[0], [freshness.in_words(result)]
        case FetchResult():
            lines, notes = knowledge_text.page(result)
        case ProposalsResult():
            return knowledge_text.proposals(result)
        case RecordResult():
            return knowledge_text.record(result)
        case _:
            raise TypeError(f"{type(result).__name__} has no text form")
    gaps = getattr(result, "gaps", [])
    in_gaps = {file for gap in gaps for file in gap.files}
    skipped = [file for file in getattr(result, "skipped_files", []) if file.file not in in_gaps]
    return lines, [*notes, *gap_text.notes(gaps), *_unseen(skipped), freshness.in_words(result)]


def _unseen(skipped: list[SkippedFile]) -> list[str]:
    notes = [f"Not seen: {file.file}: {file.reason}." for file in skipped[:_MAX_SKIPPED_SHOWN]]
    more = len(skipped) - _MAX_SKIPPED_SHOWN
    return [*notes, f"Not seen: {more} more, which --json lists."] if more > 0 else notes


def _status(status: Status) -> list[str]:
    indexed = status.last_indexed_commit or "never"
    if status.last_indexed_at:
        indexed = f"{status.last_indexed_commit or 'no commit'} at {status.last_indexed_at}"
    return [
        _state(status),
        f"root:     {status.root}",
        f"head:     {status.head or 'none'}",
        f"indexed:  {indexed}{' (a build is running)' if status.indexing else ''}",
        f"files:    {status.files} ({status.changed_files} changed)",
        *_skipped(status),
    ]


def _skipped(status: Status) -> list[str]:
    return [f"skipped:  {skipped.file}: {skipped.reason}" for skipped in status.skipped_files]


def _endpoints(result: EndpointsResult) -> Text:
    lines = [
        f"{item.file}:{item.line}:{item.column}: "
        f"{','.join(item.methods) or 'ANY'} {item.path}  {item.symbol}"
        for item in result.items
    ]
    nothing = f"No endpoint matches {result.query!r}." if result.query else "No endpoints found."
    return lines, _extent(len(lines), result.truncated, nothing)


def _where_used(result: WhereUsedResult) -> Text:
    if not result.definitions and not result.items:
        return [], _unknown(result)
    labels = _labels(result.definitions) if len(result.definitions) > 1 else {}
    lines = [
        _place(item) + _tags(labels.get(item.definition), item.certainty == "possible")
        for item in result.items
    ]
    notes = _named(result) + _possible(result)
    if result.truncated:
        return lines, [*notes, f"Showing {len(lines)} of {result.total}. Raise --limit for more."]
    return lines, notes if lines else [*notes, gap_text.nothing("No uses found", result.gaps)]


def _lineage(result: LineageResult) -> Text:
    if not result.definitions:
        return [], _unknown(result)
    below: dict[tuple[str, int], list[LineageItem]] = {}
    for item in result.items:
        below.setdefault((item.parent, item.depth), []).append(item)
    lines = []
    for root in result.definitions:
        lines += [_definition(root), *_branches(below, root.id, 1, "")]
    sought = "callers" if result.direction == "upstream" else "callees"
    nothing = gap_text.nothing(f"No {sought} found", result.gaps)
    return lines, _possible(result) + _extent(len(result.items), result.truncated, nothing)


def _source(result: SourceResult) -> Text:
    if not result.items:
        return [], _unknown(result)
    lines = [
        line for item in result.items for line in ("", _definition(item), *item.text.split("\n"))
    ]
    return lines[1:], _extent(len(result.items), result.truncated, "")


def _implementations(result: ImplementationsResult) -> Text:
    if not result.definitions:
        return [], _unknown(result)
    lines = [_definition(item) for item in result.items]
    nothing = gap_text.nothing("No subtypes or overrides found", result.gaps)
    return lines, _extent(len(lines), result.truncated, nothing)


def _branches(
    below: dict[tuple[str, int], list[LineageItem]], parent: str, depth: int, indent: str
) -> Iterator[str]:
    """Draws the calls under `parent` and takes them out of `below`, so that each is drawn once."""
    items = below.pop((parent, depth), [])
    for item in items:
        fork, stem = ("└── ", "    ") if item is items[-1] else ("├── ", "│   ")
        tags = _tags(None, item.certainty == "possible")
        yield f"{indent}{fork}{item.symbol}  {_place(item)}{tags}"
        yield from _branches(below, item.definition, depth + 1, indent + stem)


def _unknown(
    result: WhereUsedResult | LineageResult | ImpactResult | SourceResult | ImplementationsResult,
) -> list[str]:
    hint = f" Did you mean {', '.join(result.suggestions)}?" if result.suggestions else ""
    return [f"No definition of {result.symbol} found.{hint}"]


def _named(result: WhereUsedResult) -> list[str]:
    """Which definitions the target stood for."""
    named = result.definitions
    if len(named) < 2:
        return [
            f"Uses of {only.kind} {only.symbol} ({only.file}:{only.line}:{only.column})."
            for only in named
        ]
    notes = [f"{result.symbol} names {len(named)} definitions. Give a position to pick one:"]
    notes += [f"  {_definition(definition)}" for definition in named[:_MAX_DEFINITIONS_SHOWN]]
    if len(named) > _MAX_DEFINITIONS_SHOWN:
        notes.append(f"  and {len(named) - _MAX_DEFINITIONS_SHOWN} more, which --json lists")
    return notes


def _labels(definitions: list[Definition]) -> dict[str, str]:
    """For each id the qualified name, or the id itself where two definitions share that name."""
    counts = Counter(definition.symbol for definition in definitions)
    return {
        named.id: named.symbol if counts[named.symbol] == 1 else named.id for named in definitions
    }


def _possible(result: WhereUsedResult | LineageResult) -> list[str]:
    count = sum(item.certainty == "possible" for item in result.items)
    if not count:
        return []
    return [f"{_count(count, 'possible hit')}: the name matches, but the receiver is not certain."]


def _extent(shown: int, truncated: bool, nothing: str) -> list[str]:
    if truncated:
        return [f"Showing the first {shown}. Raise --limit for more."]
    return [] if shown else [nothing]


def _place(item: Item) -> str:
    text = item.text.strip()
    if len(text) > _LINE_WIDTH:
        start = max(0, item.column - _LINE_WIDTH // 3)
        text = f"{'…' if start else ''}{item.text[start : start + _LINE_WIDTH].strip()}…"
    return f"{item.file}:{item.line}:{item.column}: {text}"


def _definition(definition: Definition) -> str:
    place = f"{definition.file}:{definition.line}:{definition.column}"
    return f"{place}: {definition.kind} {definition.symbol}"


def _tags(label: str | None, possible: bool) -> str:
    return (f"  [{label}]" if label else "") + ("  [possible]" if possible else "")


def _state(status: Status) -> str:
    return f"{status.freshness_state} ({status.source}): {status.reason}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"

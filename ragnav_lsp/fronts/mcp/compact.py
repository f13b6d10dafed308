"""The text form of a reply, for a model to read in as few characters as will do.

Places are grouped by file, so that each path stands once. Whatever is cut or was not seen is said.
"""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from ragnav_lsp.fronts import impact_report
from ragnav_lsp.fronts.impact_report import short_name
from ragnav_lsp.fronts.mcp import tools
from ragnav_lsp.fronts.mcp.answers import Reply
from ragnav_lsp.results import (
    Definition,
    EndpointItem,
    EndpointsResult,
    FetchResult,
    ImpactResult,
    ImplementationsResult,
    LineageResult,
    OverviewResult,
    Proposal,
    ProposalsResult,
    RecordResult,
    RecordsResult,
    RouteResult,
    SearchResult,
    SourceResult,
    Status,
    SymbolsResult,
    UseItem,
    WhereUsedResult,
)

_MAX_NAMED = 5
"""Of the files of a gap, the definitions of an ambiguous name, and problems."""

Row = tuple[str, str]
"""A file, and what is said under its name."""


def render(reply: Reply) -> str:
    result = reply.result
    if isinstance(result, ImpactResult) and (result.definitions or not result.symbol):
        return "\n".join(impact_report.report(result, impact_report.TEXT))
    return "\n".join([*_body(reply), *_paging(reply), *_unseen(reply)])


def _body(reply: Reply) -> Iterable[str]:
    match result := reply.result:
        case WhereUsedResult() if result.definitions or result.items:
            return _where_used(result)
        case LineageResult() if result.definitions:
            return _lineage(result)
        case ImplementationsResult() if result.definitions:
            heading = f"{_count(result.total, 'implementation')} of {_named(result)}"
            return [heading, *_by_file(map(_definition_row, result.items))]
        case SourceResult() if result.total:
            return _source(result)
        case (
            WhereUsedResult()
            | LineageResult()
            | ImplementationsResult()
            | SourceResult()
            | ImpactResult()
        ):
            hint = f" Did you mean {', '.join(result.suggestions)}?" * bool(result.suggestions)
            return [f"No definition of {result.symbol} found.{hint}"]
        case SearchResult():
            rows = (
                (hit.file, f"{hit.line}: {tools.around(hit.text, hit.column)}")
                for hit in result.items
            )
            return _by_file(rows) or ["No matches."]
        case SymbolsResult():
            return _by_file(map(_definition_row, result.items)) or ["No matches."]
        case EndpointsResult():
            return _by_file(map(_endpoint_row, result.items)) or ["No endpoints found."]
        case RouteResult():
            return _route(result, reply)
        case FetchResult() | OverviewResult():
            return _page(result.markdown.rstrip())
        case RecordsResult() | ProposalsResult():
            return _page("\n".join(map(_record, result.items)) or "There are none.")
        case RecordResult():
            done = f"{result.status.capitalize()} {result.kind} {result.id} in {result.file}."
            return [f"{done} {result.message}".rstrip()]
        case Status():
            state = f"{result.root}: {result.files} files. Index {result.freshness_state}"
            return [f"{state}: {result.reason}"]
    raise TypeError(f"{type(result).__name__} has no compact form")


def _where_used(result: WhereUsedResult) -> list[str]:
    is_ambiguous = len(result.definitions) > 1
    rows = []
    for use in result.items:
        where = f" in {use.container}" * _is_in_definition(use)
        meant = f" [{short_name(use.symbol)}]" * is_ambiguous
        rows.append((use.file, f"{_line(use)}{where}{meant}: {tools.around(use.text, use.column)}"))
    return [f"{_count(result.total, 'use')} of {_named(result)}", *_by_file(rows)]


def _is_in_definition(use: UseItem) -> bool:
    """The container of top-level code is the module, which the path has already named."""
    container = use.container.replace("::", ".")
    return not f".{use.file.replace('/', '.')}".count(f".{container}.")


def _lineage(result: LineageResult) -> Iterator[str]:
    sought = "Callers" if result.direction == "upstream" else "Callees"
    yield f"{sought} of {_named(result)}{': none found' * (not result.items)}"
    names = {each.id: each.symbol for each in result.definitions}
    names |= {item.definition: item.symbol for item in result.items}
    groups: dict[tuple[int, str], list[Row]] = {}
    for item in result.items:
        reached = short_name(item.symbol)
        if result.direction == "downstream":
            reached += f" ({item.definition.rpartition(':')[0] or item.definition})"
        row = f"{_line(item)} {reached}: {tools.around(item.text, item.column)}"
        groups.setdefault((item.depth, item.parent), []).append((item.file, row))
    for (depth, parent), rows in groups.items():
        if depth > 1 or len(result.definitions) > 1:
            name = short_name(names[parent]) if parent in names else parent
            yield f"{sought} of {name}, at depth {depth}"
        yield from _by_file(rows)


def _source(result: SourceResult) -> Iterator[str]:
    for item in result.items:
        yield f"{item.file}:{item.start_line}-{item.end_line} {short_name(item.symbol)}"
        text, left_out = tools.first_page(item.text)
        yield text
        if left_out:
            yield _rest(left_out, item.end_line - left_out + 1)


def _route(result: RouteResult, reply: Reply) -> Iterator[str]:
    for node in result.nodes:
        if node.kind == "file":
            place = f"{node.location.file}:{node.location.line}" if node.location else node.id
            stop = f"{place} {node.symbol or ''}".rstrip()
        else:
            title = result.titles.get(node.id, "" if node.kind != "room" else node.id)
            stop = f"{node.kind} ({node.fetch_ref})" + f" {title}" * (title not in node.reason)
        yield f"{node.order}. {stop}: {node.reason}"
        if (excerpt := reply.excerpts.get(node.order)) and excerpt.text:
            yield textwrap.indent(textwrap.dedent(excerpt.text), "\t")
            if excerpt.lines_left_out:
                next_line = excerpt.start_line + excerpt.text.count("\n") + 1
                yield f"\t{_rest(excerpt.lines_left_out, next_line)}"
    if result.message:
        yield result.message


def _record(record: Proposal) -> str:
    scope = f" for {record.scope_path}" * bool(record.scope_path)
    return f"{record.kind} {record.id}{scope}:\n{textwrap.indent(record.content, ' ')}"


def _page(text: str) -> list[str]:
    kept, left_out = tools.first_page(text)
    return [kept] + [f"[{_count(left_out, 'more line')} left out]"] * bool(left_out)


def _paging(reply: Reply) -> Iterator[str]:
    items = getattr(reply.result, "items", ())
    if any(getattr(item, "certainty", "") == "possible" for item in items):
        yield "? = possible: the receiver is not certain"
    if reply.next_offset is not None:
        yield f"More: call again with offset={reply.next_offset}"
    elif reply.offset and not items:
        yield f"The list ends before offset {reply.offset}."


def _unseen(reply: Reply) -> Iterator[str]:
    gaps = getattr(reply.result, "gaps", ())
    for gap in gaps:
        yield f"Not seen: {gap.message} {_some(gap.files)}".rstrip()
    in_gaps = {file for gap in gaps for file in gap.files}
    skipped = getattr(reply.result, "skipped_files", ())
    files = [f"{each.file} ({each.reason})" for each in skipped if each.file not in in_gaps]
    if files and not isinstance(reply.result, OverviewResult):  # whose page lists them
        yield f"Not analysed: {_some(files)}"
    if problems := getattr(reply.result, "problems", ()):
        yield f"Problems: {_some([f'{each.file}: {each.message}' for each in problems])}"


def _named(result: WhereUsedResult | LineageResult | ImplementationsResult) -> str:
    named = result.definitions
    if len(named) == 1:
        return f"{short_name(named[0].symbol)} ({named[0].file}:{named[0].line})"
    places = _some([f"{short_name(each.symbol)} {each.id}" for each in named])
    return f"{len(named)} definitions named {result.symbol} (give a place to pick one: {places})"


def _by_file(rows: Iterable[Row]) -> list[str]:
    """Two uses on one line make one row."""
    files: dict[str, dict[str, None]] = {}
    for file, row in rows:
        files.setdefault(file, {})[f" {row}"] = None
    return [line for file, own in files.items() for line in (file, *own)]


def _definition_row(definition: Definition) -> Row:
    return definition.file, f"{definition.line}: {definition.kind} {short_name(definition.symbol)}"


def _endpoint_row(item: EndpointItem) -> Row:
    request = f"{','.join(item.methods) or 'ANY'} {item.path}"
    return item.file, f"{item.line}: {request} {short_name(item.symbol)}"


def _line(use: UseItem) -> str:
    return f"{use.line}{'?' * (use.certainty == 'possible')}"


def _rest(count: int, line: int) -> str:
    return f"[{_count(count, 'more line')}, from line {line}]"


def _some(items: Sequence[str]) -> str:
    more = len(items) - _MAX_NAMED
    return ", ".join(items[:_MAX_NAMED]) + (f" and {more} more" if more > 0 else "")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"

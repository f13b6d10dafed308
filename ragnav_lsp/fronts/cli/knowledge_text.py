"""Put routes, fetched pages and records into words: the answer's lines, and notes about it."""

from __future__ import annotations

from ragnav_lsp.fronts.cli.terminal import Text
from ragnav_lsp.results import (
    FetchResult,
    OverviewResult,
    Problem,
    Proposal,
    ProposalsResult,
    RecordResult,
    RecordsResult,
    RouteNode,
    RouteResult,
)

_MAX_PROBLEMS_SHOWN = 10


def route(result: RouteResult) -> Text:
    width = len(str(len(result.nodes)))
    lines = []
    for node in result.nodes:
        title = result.titles.get(node.id, "")
        lines.append(f"{node.order:>{width}}. {_stop(node, title)}")
        lines.append(f"{'':>{width}}  {node.reason.removesuffix(f': {title}')}")
        if node.kind in ("decision", "learning"):
            lines.append(f"{'':>{width}}  ragnav-lsp fetch {_quoted(node.fetch_ref)}")
    return lines, [*filter(None, [result.message]), *_problems(result.problems)]


def page(result: FetchResult | OverviewResult) -> Text:
    return result.markdown.rstrip("\n").split("\n"), []


def record(result: RecordResult) -> Text:
    notes = [f"It reaches routes after `ragnav-lsp approve {result.id}`."]
    notes = notes * (result.status == "proposed") + [result.message] * bool(result.message)
    return [f"{result.status.capitalize()} {result.kind} {result.id} in {result.file}"], notes


def proposals(result: ProposalsResult) -> Text:
    lines = [line for proposal in result.items for line in _proposal(proposal)]
    return lines, ["No record awaits a verdict."] * (not lines) + _problems(result.problems)


def records(result: RecordsResult) -> Text:
    lines = [line for item in result.items for line in _proposal(item)]
    nothing = f"No approved record bears on {result.path or 'this repository'}."
    return lines, [nothing] * (not lines) + _problems(result.problems)


def _stop(node: RouteNode, title: str) -> str:
    if node.kind == "file":
        at = node.location
        place = f"{at.file}:{at.line}:{at.column}" if at else node.id
        return f"{place}: {node.symbol}" if node.symbol else place
    if node.kind == "room":
        return f"room {node.id}: {title}" if title else f"room {node.id}"
    return f"{node.kind}: {title}"


def _proposal(item: Proposal) -> list[str]:
    """With all of its text, since a verdict covers all of it."""
    about = [f"{item.kind} {item.id}"]
    about += [f"for {item.scope} {item.scope_path}"] * bool(item.scope_path)
    about += [f"{item.confidence:.0%} sure"] * (item.kind == "learning")
    about += [f"by {item.created_by}"] * bool(item.created_by)
    text = [f"    {line}".rstrip() for line in item.content.split("\n")]
    return [f"{item.file}:1:1: {', '.join(about)}", *text]


def _problems(problems: list[Problem]) -> list[str]:
    notes = [
        f"{problem.file}:{problem.line}:1: {problem.message}"
        for problem in problems[:_MAX_PROBLEMS_SHOWN]
    ]
    if len(problems) > _MAX_PROBLEMS_SHOWN:
        notes.append(f"There are {len(problems) - _MAX_PROBLEMS_SHOWN} more, which --json lists.")
    return notes


def _quoted(ref: str) -> str:
    """For a shell. A plain reference needs no quotes, because `fetch` takes its flags too."""
    import shlex

    return shlex.join(ref.split(" ", 2))

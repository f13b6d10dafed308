"""Put a route or a lineage into words.

All that comes from the repository or the user stands in a code span, where Markdown has no links,
images or HTML.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ragnav_lsp.fronts import freshness
from ragnav_lsp.fronts.lsp import gaps
from ragnav_lsp.knowledge.markdown import code
from ragnav_lsp.results import Gap, LineageItem, LineageResult, Location, Result, RouteResult

UriOf = Callable[[Location], str]

_WIDTH = 300
_MAX_SUMMARY_ENTRIES = 10


class Page(NamedTuple):
    """`summary` is one plain line, for a message. With nothing to list, `markdown` is empty."""

    name: str
    summary: str
    markdown: str = ""


def one_line(text: str, width: int = _WIDTH) -> str:
    text = " ".join(text.split())
    shown = "".join(letter if letter.isprintable() else "\ufffd" for letter in text[:width])
    return shown + "…" * (len(text) > width)


def route(result: RouteResult, intent: str, places: Mapping[int, Location], uri_of: UriOf) -> Page:
    """`places` has the place of each stop that lies in a file, by its order."""
    if not result.nodes:
        return Page("route", one_line(result.message or f"No route found for {intent}."))
    lines, stops = [f"# Route for {_code(intent)}", ""], []
    for node in result.nodes:
        place, title = places.get(node.order), result.titles.get(node.id, "")
        label = title or node.id
        symbol = f", at {_code(node.symbol)}" if node.symbol else ""
        number = f"{node.order}. "
        about = [
            _code(node.reason.removesuffix(f": {title}")),
            _link(place, uri_of) if place else f"For `ragnav-lsp fetch`: {_code(node.fetch_ref)}",
        ]
        lines.append(f"{number}{node.kind.capitalize()} {_code(label)}{symbol}")
        lines += [f"{' ' * len(number)}- {line}" for line in about]
        stops.append(f"{place.file}:{place.line}" if place else label)
    summary = _summary(f"Route for {one_line(intent, 60)}", stops, more=False)
    return Page("route", summary, _text(lines, result))


def lineage(result: LineageResult, uri_of: UriOf) -> Page:
    name = "callers" if result.direction == "upstream" else "callees"
    not_seen = gaps.summary(result.gaps)
    if not result.definitions:
        hint = f" Did you mean {', '.join(result.suggestions)}?" if result.suggestions else ""
        return Page(name, one_line(f"No definition of {result.symbol} found.{hint} {not_seen}"))
    symbols = ", ".join(dict.fromkeys(definition.symbol for definition in result.definitions))
    if not result.items:
        ending = f" in what was analysed. {not_seen}" if not_seen else "."
        return Page(name, f"No {name} of {one_line(symbols)} found{ending}")
    below: dict[tuple[str, int], list[LineageItem]] = {}
    for item in result.items:
        below.setdefault((item.parent, item.depth), []).append(item)
    lines = [f"# {name.capitalize()} of {_code(symbols)}"]
    for root in result.definitions:
        link = _link(Location(root.file, root.line, root.column), uri_of)
        lines += ["", f"{root.kind.capitalize()} {_code(root.symbol)} {link}", ""]
        lines += _branches(below, root.id, 1, uri_of)
    if result.truncated:
        lines += ["", f"Showing the first {len(result.items)}. `ragnav-lsp lineage` can list more."]
    if result.gaps:
        lines += ["", "## Not seen", "", *_gap_list(result.gaps, uri_of)]
    calls = [
        f"{item.symbol}{_certainty_note(item)} at {item.file}:{item.line}"
        for item in result.items
        if item.depth == 1
    ]
    summary = _summary(f"{name.capitalize()} of {symbols}", calls, more=result.truncated)
    return Page(name, f"{summary} {not_seen}".rstrip(), _text(lines, result))


def _gap_list(listed: list[Gap], uri_of: UriOf) -> Iterator[str]:
    for gap in listed:
        yield f"- {_code(gap.message)}"
        yield from (f"  - {_link(Location(file), uri_of)}" for file in gap.files)


def _branches(
    below: dict[tuple[str, int], list[LineageItem]], parent: str, depth: int, uri_of: UriOf
) -> Iterator[str]:
    """Lists the calls under `parent` and takes them out of `below`, so that each is listed once."""
    indent = "  " * (depth - 1)
    for item in below.pop((parent, depth), []):
        yield f"{indent}- {_code(item.symbol)}{_certainty_note(item)}: {_code(item.text)}"
        yield f"{indent}  {_link(Location(item.file, item.line, item.column), uri_of)}"
        yield from _branches(below, item.definition, depth + 1, uri_of)


def _certainty_note(item: LineageItem) -> str:
    return " (possible)" if item.certainty == "possible" else ""


def _summary(title: str, entries: list[str], more: bool) -> str:
    shown = [one_line(entry) for entry in entries[:_MAX_SUMMARY_ENTRIES]]
    rest = "; and more" if more or len(entries) > _MAX_SUMMARY_ENTRIES else ""
    return f"{one_line(title)}: {'; '.join(shown)}{rest}."


def _text(lines: list[str], result: Result) -> str:
    return "\n".join([*lines, "", freshness.in_words(result), ""])


def _link(place: Location, uri_of: UriOf) -> str:
    return f"[{_code(f'{place.file}:{place.line}')}]({uri_of(place)})"


def _code(text: str) -> str:
    return code(one_line(text) or " ")

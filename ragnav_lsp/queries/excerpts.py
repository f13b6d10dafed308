"""Cuts the text at several places, such as the stops of a route, to fit a budget of characters.

The places share the budget equally, and what a short one leaves over goes to the longer ones.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.facts.listing import is_listed
from ragnav_lsp.facts.position import line_of
from ragnav_lsp.queries.declarations import line_range
from ragnav_lsp.results import Answer, Excerpt, Location
from ragnav_lsp.workspace.view import View

_HEADING = re.compile(r"#{1,6} ")
_UNDERLINE = re.compile(r"([=~^-])\1{3,}\s*")


def excerpts(view: View, places: Sequence[Location], budget: int) -> Answer[Excerpt]:
    """One for each place, in their order. That of a file that is not text is empty."""
    wanted = {place: _lines_at(view, place) for place in places}
    cut: dict[Location, Excerpt] = {}
    for place in sorted(wanted, key=lambda place: sum(map(len, wanted[place][1]))):
        (first, lines), share = wanted[place], budget // (len(wanted) - len(cut))
        kept = "\n".join([*lines, ""])[:share].split("\n")[:-1]
        text = "\n".join(kept)
        cut[place] = Excerpt(place.file, first + 1, text, len(lines) - len(kept))
        budget -= len(text)
    return Answer(items=[cut[place] for place in places])


def _lines_at(view: View, place: Location) -> tuple[int, list[str]]:
    """Where they start, from 0, and the lines of the definition or the section that is there."""
    try:
        lines = view.lines(place.file) if place.file in view.snapshot.files else []
    except Unreadable:
        lines = []
    start = place.line - 1
    if not view.snapshot.key(place.file):
        return start, _without_blank_end(lines[start : _section_end(lines, start)])
    facts = view.facts(place.file)
    for definition in facts.definitions():
        if line_of(definition.position) == start and is_listed(facts, definition):
            shown = line_range(lines, definition)
            return shown.start, lines[shown.start : shown.stop]
    return start, _without_blank_end(lines[start:])


def _section_end(lines: list[str], start: int) -> int:
    is_fenced = False
    for number in range(start + 1, len(lines)):
        line = lines[number]
        is_fenced ^= line.lstrip().startswith("```")
        if not is_fenced and _HEADING.match(line):
            return number
        if not is_fenced and number > start + 2 and _UNDERLINE.fullmatch(line):
            return number - 1
    return len(lines)


def _without_blank_end(lines: list[str]) -> list[str]:
    text = "\n".join(lines).rstrip()
    return text.split("\n") if text else []

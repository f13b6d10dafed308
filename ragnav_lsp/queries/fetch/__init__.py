"""Follows a route node's `fetch_ref` to a page of Markdown.

A reference such as `recall --id ID` is parsed, and handed to `explore` or `recall` to render.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.queries import arguments
from ragnav_lsp.queries.fetch import explore, recall
from ragnav_lsp.results import FetchResult
from ragnav_lsp.search import Analysis

# A value is not quoted. It runs to the end, so that a path may hold spaces.
_REFERENCE = re.compile(r"\s*(\w+)(?:\s+--(\w+)(?:=|\s+)(.+)|\s*)", re.DOTALL)
_FLAGS = {
    "overview": ("path", ""),
    "explore_rooms": ("room", ""),
    "explore_file": ("file",),
    "recall": ("id", "query", ""),
    "recall_decisions": ("id", "query", ""),
}


class Reference(NamedTuple):
    tool: str
    flag: str
    value: str


def parse(ref: str) -> Reference:
    arguments.text("ref", ref)
    if match := _REFERENCE.fullmatch(ref):
        tool, flag, value = match[1], match[2] or "", (match[3] or "").strip()
        if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
            value = value[1:-1]
        if flag in _FLAGS.get(tool, ()) and bool(flag) == bool(value):
            return Reference(tool, flag, value)
    raise ArgumentError(
        f"ref: {ref!r:.80} is not one of overview --path FOLDER, explore_rooms --room NAME, "
        "explore_file --file PATH, recall --id ID and recall_decisions --id ID."
    )


def fetch(analysis: Analysis, reference: Reference) -> FetchResult:
    view, (tool, flag, value) = analysis.view, reference
    if tool == "overview":
        return explore.package(analysis, value)
    if tool == "explore_rooms":
        return explore.rooms(analysis, value)
    if tool == "explore_file":
        return explore.path(view, value)
    if flag == "id":
        return recall.by_id(view, value)
    return recall.matching(view, "learning" if tool == "recall" else "decision", value)

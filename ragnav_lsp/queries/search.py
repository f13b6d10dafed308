"""Text search: one item for each line that holds the query."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ragnav_lsp.errors import ArgumentError, Unreadable
from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import describe
from ragnav_lsp.results import Item, SearchResult
from ragnav_lsp.snapshot.text import encode
from ragnav_lsp.sources.view import View


def search(view: View, query: str, limit: int) -> SearchResult:
    if "\n" in query or "\r" in query:
        raise ArgumentError("query must be a single line.")
    items = list(islice(_matches(view, encode(query)), min(limit, 1 << 60) + 1))
    return SearchResult(query=query, items=items[:limit], truncated=len(items) > limit)


def _matches(view: View, needle: bytes) -> Iterator[Item]:
    for path in sorted(view.snapshot.files - view.snapshot.skipped.keys(), key=reading_order):
        view.check()
        try:
            text = view.text(path)
        except Unreadable:
            continue  # not text
        line, counted, offset = 1, 0, 0
        while (offset := text.find(needle, offset)) >= 0:
            line += text.count(b"\n", counted, offset)
            before = text[text.rfind(b"\n", 0, offset) + 1 : offset]
            yield Item(**describe.place(view, path, line, len(before.decode(errors="replace")) + 1))
            counted, offset = offset, text.find(b"\n", offset) + 1 or len(text) + 1

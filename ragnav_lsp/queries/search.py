"""Text search: one item for each line that holds the query."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ragnav_lsp.errors import ArgumentError, Binary, Unreadable
from ragnav_lsp.languages import language_of
from ragnav_lsp.paths import reading_order
from ragnav_lsp.queries import describe
from ragnav_lsp.results import Item, SearchResult, SkippedFile
from ragnav_lsp.snapshot.text import encode
from ragnav_lsp.workspace.view import View


def search(view: View, query: str, limit: int) -> SearchResult:
    if "\n" in query or "\r" in query:
        raise ArgumentError("query must be a single line.")
    skipped = {path: why for path, why in view.snapshot.skipped.items() if _is_unread(path)}
    items = list(islice(_matches(view, encode(query), skipped), min(limit, 1 << 60) + 1))
    return SearchResult(
        query=query,
        items=items[:limit],
        truncated=len(items) > limit,
        skipped_files=[SkippedFile(*pair) for pair in sorted(skipped.items())],
    )


def _is_unread(path: str) -> bool:
    """Settings are listed as skipped for what they say, and can still be searched."""
    return path.endswith("/") or language_of(path) is not None


def _matches(view: View, needle: bytes, skipped: dict[str, str]) -> Iterator[Item]:
    """Adds to `skipped` the files that it cannot read."""
    for path in sorted(view.snapshot.files - skipped.keys(), key=reading_order):
        view.check()
        try:
            text = view.searched_text(path, needle)
        except Binary:
            continue
        except Unreadable as problem:
            skipped[path] = str(problem)
            continue
        line, counted, offset = 1, 0, 0
        while (offset := text.find(needle, offset)) >= 0:
            line += text.count(b"\n", counted, offset)
            before = text[text.rfind(b"\n", 0, offset) + 1 : offset]
            yield Item(**describe.place(view, path, line, len(before.decode(errors="replace")) + 1))
            counted, offset = offset, text.find(b"\n", offset) + 1 or len(text) + 1

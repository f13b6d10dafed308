"""Puts an answer's gaps into one line, for `window/showMessage`."""

from __future__ import annotations

from ragnav_lsp.results import Gap

_MAX_FILES_NAMED = 3


def summary(gaps: list[Gap]) -> str:
    """Each gap's message and its first few files. It is empty if there is no gap."""
    line = " ".join(f"Not seen: {gap.message}{_files(gap)}" for gap in gaps)
    # VS Code would make a link of `[text](target)` in a file's name.
    return " ".join(line.split()).replace("](", "] (")


def _files(gap: Gap) -> str:
    more = len(gap.files) - _MAX_FILES_NAMED
    named = ", ".join(gap.files[:_MAX_FILES_NAMED]) + (f" and {more} more" if more > 0 else "")
    return f" See {named}." if named else ""

"""Puts into words what an answer could not see."""

from __future__ import annotations

from ragnav_lsp.results import Gap

_MAX_FILES_SHOWN = 5


def notes(gaps: list[Gap]) -> list[str]:
    lines = []
    for gap in gaps:
        lines.append(f"Not seen: {gap.message}")
        lines += [f"  {file}" for file in gap.files[:_MAX_FILES_SHOWN]]
        if len(gap.files) > _MAX_FILES_SHOWN:
            lines.append(f"  and {len(gap.files) - _MAX_FILES_SHOWN} more, which --json lists")
    return lines


def nothing(statement: str, gaps: list[Gap]) -> str:
    """A sentence such as "No uses found", which stands alone only when there is no gap."""
    return f"{statement} in what was analysed, but there may be some." if gaps else f"{statement}."

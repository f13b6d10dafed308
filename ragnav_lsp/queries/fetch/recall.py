"""Renders decisions and learnings as Markdown: one by its id, or those that match a query."""

from __future__ import annotations

from ragnav_lsp.knowledge import Record, load
from ragnav_lsp.knowledge.markdown import code
from ragnav_lsp.queries.records import find_record
from ragnav_lsp.results import FetchResult, Location, RecordKind
from ragnav_lsp.workspace.view import View


def by_id(view: View, record_id: str) -> FetchResult:
    """The whole record, whatever its status, which the page states."""
    record = find_record(load(view), record_id)
    page = FetchResult(markdown=_render(record, "#", record.document))
    if record.origin != "memory":
        page.location = Location(record.file)
    return page


def matching(view: View, kind: RecordKind, query: str, limit: int = 10) -> FetchResult:
    """Approved, current records that hold every word of `query`, by confidence and then age."""
    words = query.casefold().split()
    matches = [
        record
        for record in load(view).records
        if record.kind == kind and record.authoritative and record.current
        if (text := f"{record.content} {record.rationale}".casefold())
        if all(word in text for word in words)
    ]
    matches.sort(key=lambda record: (record.confidence, record.created_at), reverse=True)
    blocks = [f"# {kind.capitalize()}s\n", *(_render(record, "##") for record in matches[:limit])]
    if len(matches) > limit:
        blocks.append(f"These are the first {limit} of {len(matches)}.\n")
    if not matches:
        blocks.append(f"No approved {kind} {f'matches {code(query)}' if words else 'exists'}.\n")
    return FetchResult(markdown="\n".join(blocks))


def _render(record: Record, level: str, document: str = "") -> str:
    in_force = record.authoritative and record.current
    facts = {
        "Status": (record.status or "none") + " (not in force)" * (not in_force),
        "Scope": f"{record.scope} {code(record.scope_path) if record.scope_path else ''}",
        "Confidence": f"{record.confidence:.0%}" if record.kind == "learning" else "",
        "Outcome": record.outcome if record.outcome != "unknown" else "",
        "Uses": str(record.use_count or ""),
        "Created": _event(record.created_at, record.created_by),
        "Reviewed": _event(record.reviewed_at, record.reviewed_by),
        "Kept in": code(record.file) if record.file != record.id else "",
    }
    rows = "\n".join(f"- {name}: {value.strip()}" for name, value in facts.items() if value)
    blocks = [f"{level} {record.kind.capitalize()} {code(record.id)}", document or record.content]
    if record.rationale and record.origin != "adr":
        blocks.append(f"Rationale: {record.rationale}")
    return "\n\n".join([*blocks, rows]) + "\n"


def _event(when: str, who: str) -> str:
    return f"{when} by {who}" if who else when

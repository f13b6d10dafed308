"""Pages that show decisions and learnings."""

from __future__ import annotations

from ragnav_lsp.knowledge import Record, load
from ragnav_lsp.knowledge.markdown import code
from ragnav_lsp.queries.records import named
from ragnav_lsp.results import FetchResult, Location, RecordKind
from ragnav_lsp.workspace.view import View


def by_id(view: View, record_id: str) -> FetchResult:
    """The whole record, whatever its status, which the page states."""
    record = named(load(view.snapshot), record_id)
    page = FetchResult(markdown=_shown(record, "#", record.document))
    if record.origin != "memory":
        page.location = Location(record.file)
    return page


def matching(view: View, kind: RecordKind, query: str, limit: int = 10) -> FetchResult:
    """Approved, current records that hold every word of `query`: the surest, then the newest."""
    words = query.casefold().split()
    found = [
        record
        for record in load(view.snapshot).records
        if record.kind == kind and record.authoritative and record.current
        if (text := f"{record.content} {record.rationale}".casefold())
        if all(word in text for word in words)
    ]
    found.sort(key=lambda record: (record.confidence, record.created_at), reverse=True)
    blocks = [f"# {kind.capitalize()}s\n", *(_shown(record, "##") for record in found[:limit])]
    if len(found) > limit:
        blocks.append(f"These are the first {limit} of {len(found)}.\n")
    if not found:
        blocks.append(f"No approved {kind} {f'matches {code(query)}' if words else 'exists'}.\n")
    return FetchResult(markdown="\n".join(blocks))


def _shown(record: Record, level: str, document: str = "") -> str:
    binding = record.authoritative and record.current
    facts = {
        "Status": (record.status or "none") + " (not in force)" * (not binding),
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

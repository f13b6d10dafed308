"""Lists the records and the proposals, proposes one, and approves or rejects one.

This module checks the arguments and shapes the results. `knowledge.writer` writes the files.
"""

from __future__ import annotations

import os
from collections.abc import Set
from pathlib import Path
from typing import Any

from ragnav_lsp import limits
from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.knowledge import Knowledge, Record, load, plain_path, records
from ragnav_lsp.paths import folder_of, folders_above, name_of
from ragnav_lsp.queries import arguments
from ragnav_lsp.results import (
    ApprovedRecord,
    Proposal,
    ProposalsResult,
    RecordKind,
    RecordResult,
    RecordsResult,
    Result,
)
from ragnav_lsp.workspace.view import View

_MAX_IDS_SHOWN = 5
_SCOPES = ("file", "room", "palace")
_READ_ONLY_ORIGINS = {
    "adr": "is an architecture decision record. Change its status in the file",
    "memory": "is in Mind Palace's database, which is only read. Decide on it there",
}


def find_record(knowledge: Knowledge, record_id: str) -> Record:
    """Raises ArgumentError, with the cause if the record's file cannot be read."""
    for record in knowledge.records:
        if record.id == record_id:
            return record
    for problem in knowledge.problems:
        if problem.file in (f"{records.FOLDER}/{record_id}.md", record_id):
            raise ArgumentError(f"id: {problem.file}:{problem.line}: {problem.message}")
    raise ArgumentError(f"id: there is no record {record_id!r:.80}.")


def approved(view: View, path: str) -> RecordsResult:
    knowledge, place = load(view), arguments.path_inside("path", path, view.snapshot.root)
    items = [
        ApprovedRecord(**_fields(record, ApprovedRecord.__struct_fields__))
        for record in bearing_on(knowledge, {place})
    ]
    return RecordsResult(path=place, items=items, problems=list(knowledge.problems))


def bearing_on(knowledge: Knowledge, places: Set[str]) -> list[Record]:
    """The records in force for any of these files or folders, the narrowest scope first.

    They are those about a place, a folder above it or anything inside it, then those of its rooms,
    and then those of the whole repository. The root is the empty string, and has them all.
    """
    above = {folder for place in places for folder in folders_above(place)}

    def is_inside(path: str) -> bool:
        return not places.isdisjoint([path, *folders_above(path)])

    written = {room.name for room in knowledge.rooms}
    rooms = {room.name for room in map(knowledge.room_of, places) if room} | {
        room.name
        for room in knowledge.rooms
        if any(is_inside(plain_path(entry)) for entry in room.entry_points)
    }

    def bears(record: Record) -> bool:
        if record.scope == "palace" or "" in places:
            return True
        if record.scope == "room" and record.scope_path in written:
            return record.scope_path in rooms
        about = plain_path(record.scope_path)  # a room that nobody wrote is named for its folder
        return about in above or is_inside(about)

    in_force = (record for record in knowledge.records if record.authoritative and record.current)
    return sorted(
        filter(bears, in_force),
        key=lambda record: (
            _SCOPES.index(record.scope),
            record.scope_path not in places,
            record.kind,
            record.created_at,
            record.id,
        ),
    )


def proposals(view: View) -> ProposalsResult:
    knowledge = load(view)
    waiting = [
        record
        for record in knowledge.records
        if record.origin == "record" and record.status == "proposed"
    ]
    waiting.sort(key=lambda record: (record.created_at, record.id))
    items = [Proposal(**_fields(record, Proposal.__struct_fields__)) for record in waiting]
    return ProposalsResult(items=items, problems=list(knowledge.problems))


def store(
    root: Path,
    content: str,
    kind: str,
    scope: str,
    scope_path: str,
    confidence: float | None,
    direct: bool,
) -> RecordResult:
    from ragnav_lsp.knowledge import writer
    from ragnav_lsp.snapshot import history

    _check_content(content)
    record_kind, level = _kind(kind), arguments.scope(scope, scope_path)
    if level == "file":
        scope_path = arguments.path_inside("scopePath", scope_path, root)
    if level != "palace" and not scope_path.strip():
        raise ArgumentError(f"scopePath is required when scope is '{level}'")
    if level == "palace" and scope_path:
        raise ArgumentError("scopePath needs a scope of 'file' or 'room'.")
    if confidence is not None:
        arguments.fraction("confidence", confidence)
    record = writer.create(root, content, record_kind, level, scope_path, confidence, direct)
    result = _result(record)
    warnings = []
    if level == "file" and not os.path.lexists(root / scope_path):
        warnings.append(f"{scope_path} does not exist, so this record applies to nothing yet.")
    if history.is_ignored(root, record.file):
        warnings.append(f"Git ignores {record.file}, so your team will not get it.")
    result.message = " ".join(warnings)
    return result


def undecided(view: View, record_id: str) -> Record:
    """The proposal with this id. Raises ArgumentError if it is not ours to approve or reject."""
    from ragnav_lsp.knowledge import writer

    arguments.text("id", record_id)
    knowledge = load(view)
    record = find_record(knowledge, _completed(knowledge, record_id.strip()))
    if record.origin != "record":
        raise ArgumentError(f"id: {record.id} {_READ_ONLY_ORIGINS[record.origin]}.")
    writer.check_undecided(record)
    return record


def _completed(knowledge: Knowledge, start: str) -> str:
    """The one id that starts so, or else `start` itself. A record that cannot be read counts."""
    unread = (each.file for each in knowledge.problems if folder_of(each.file) == records.FOLDER)
    read = {record.file for record in knowledge.records}
    ids = {record.id for record in knowledge.records}
    ids.update(name_of(file).removesuffix(".md") for file in unread if file not in read)
    matching = sorted(each for each in ids if start and each.startswith(start))
    if start in ids or not matching:
        return start
    if len(matching) > 1:
        named = ", ".join(matching[:_MAX_IDS_SHOWN]) + ", …" * (len(matching) > _MAX_IDS_SHOWN)
        raise ArgumentError(f"id: {len(matching)} ids start with {start!r}: {named}.")
    return matching[0]


def decide(root: Path, proposal: Record, status: str) -> RecordResult:
    from ragnav_lsp.knowledge import writer

    return _result(writer.decide(root, proposal, status))


def _check_content(content: object) -> None:
    if not isinstance(content, str) or not content.strip():
        raise ArgumentError("content must be a string that is not blank.")
    if len(content) > limits.RECORD_LENGTH:
        raise ArgumentError(f"content is longer than {limits.RECORD_LENGTH:,} characters.")
    if "\0" in content:
        raise ArgumentError("content must be text, but it holds a NUL character.")


def _kind(kind: str) -> RecordKind:
    if kind == "decision":
        return "decision"
    if kind == "learning":
        return "learning"
    raise ArgumentError("kind must be decision or learning.")


def _result(record: Record) -> RecordResult:
    names = set(RecordResult.__struct_fields__) - {"message", *Result.__struct_fields__}
    return RecordResult(**_fields(record, tuple(names)))


def _fields(record: Record, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}

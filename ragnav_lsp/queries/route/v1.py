"""Rule v1.0: Mind Palace's route over rooms and records, which never looks at code.

The rule is frozen. Its oddities are part of it, since two programs that name the same version must
give the same route.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.knowledge import Knowledge, Record
from ragnav_lsp.queries.route.request import Request
from ragnav_lsp.results import RouteNode

Scored = tuple[float, RouteNode]
Level = tuple[str, str]

_RECORDS_PER_KIND = 20
_CONTENT_BYTES = 1000
# Go, in which the rule was written, does not take the four ASCII separators for spaces.
_WORD = re.compile(r"[\S\x1c-\x1f]+")


def route(knowledge: Knowledge, request: Request) -> list[RouteNode]:
    words = _WORD.findall(_lower(request.intent))
    chain = _scope_chain(knowledge, request)
    candidates = [
        *_rooms(knowledge, words),
        *_decisions(knowledge, chain, words),
        *_learnings(knowledge, chain, words, request.min_confidence),
    ]
    if request.scope == "file":
        candidates.append((0.5, _file(request.scope_path, "Specified scope file")))
    candidates.sort(key=lambda scored: (-scored[0], scored[1].id))
    unique: dict[tuple[str, str], RouteNode] = {}
    for _, node in candidates:
        unique.setdefault((node.kind, node.id), node)
    return list(unique.values())[: request.max_nodes]


def _rooms(knowledge: Knowledge, words: list[str]) -> Iterator[Scored]:
    for room in knowledge.rooms:
        score = _hits(words, room.summary, 0.5, start=_hits(words, room.name, 1.0))
        if score > 0:
            yield (
                score,
                RouteNode(0, "room", room.name, "Room name matches intent", "explore_rooms"),
            )
            for entry in room.entry_points:
                yield score * 0.8, _file(entry, "Room entry point")


def _decisions(knowledge: Knowledge, chain: list[Level], words: list[str]) -> Iterator[Scored]:
    active = [
        r for r in knowledge.records if r.kind == "decision" and r.authoritative and r.current
    ]
    active.sort(key=lambda record: record.created_at, reverse=True)
    for record in _along(chain, active):
        if (score := _hits(words, _clipped(record.content), 0.8)) > 0:
            yield score, _record(record, "Decision content matches intent")


def _learnings(
    knowledge: Knowledge, chain: list[Level], words: list[str], least: float
) -> Iterator[Scored]:
    approved = [r for r in knowledge.records if r.kind == "learning" and r.authoritative]
    approved.sort(key=lambda record: (-record.confidence, -record.use_count))
    for record in _along(chain, approved):
        score = _hits(words, _clipped(record.content), 0.6) + record.confidence * 0.4
        if record.confidence >= least and score > 0:
            reason = f"High-confidence learning ({record.confidence * 100:.0f}%)"
            yield score, _record(record, reason)


def _scope_chain(knowledge: Knowledge, request: Request) -> list[Level]:
    chain: list[Level] = [] if request.scope == "palace" else [(request.scope, request.scope_path)]
    if request.scope == "file" and (room := _room_name(knowledge, request.scope_path)):
        chain.append(("room", room))
    return [*chain, ("palace", "")]


def _room_name(knowledge: Knowledge, path: str) -> str:
    """An entry point may match anywhere in the path. Failing that, the top folder is the room."""
    matches = [
        (-len(entry), room.name)
        for room in knowledge.rooms
        for entry in room.entry_points
        if entry in path
    ]
    if matches:
        return min(matches)[1]
    return path.partition("/")[0] if "/" in path else ""


def _along(chain: list[Level], records: list[Record]) -> list[Record]:
    """The records in scope, nearest level first, as far as one budget for the chain goes."""
    found = [
        record
        for scope, path in chain
        for record in records
        if record.scope == scope and path in ("", record.scope_path)
    ]
    return found[:_RECORDS_PER_KIND]


def _hits(words: list[str], text: str, weight: float, start: float = 0.0) -> float:
    # One addition per hit: a product or `sum` rounds otherwise, and ties are compared exactly.
    score, text = start, _lower(text)
    for word in words:
        if word in text:
            score += weight
    return score


def _lower(text: str) -> str:
    """Letter by letter, with no final sigma and no letter that becomes two."""
    return text.lower() if text.isascii() else "".join(letter.lower()[0] for letter in text)


def _clipped(content: str) -> str:
    data = content.encode(errors="replace")
    if len(data) <= _CONTENT_BYTES:
        return content
    return data[: _CONTENT_BYTES - 3].decode(errors="replace") + "..."


def _file(path: str, reason: str) -> RouteNode:
    return RouteNode(0, "file", path, reason, f"explore_file --file {path}")


def _record(record: Record, reason: str) -> RouteNode:
    return RouteNode(0, record.kind, record.id, reason, record.fetch_ref)

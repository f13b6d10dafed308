"""The rooms and records that rule v2.0 puts on a route."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping

from ragnav_lsp.knowledge import Knowledge, Record, Room
from ragnav_lsp.queries.route.ranking.intent import Intent
from ragnav_lsp.queries.route.request import Request
from ragnav_lsp.results import RouteNode
from ragnav_lsp.store import terms

_LEAST_SHARE = 0.25
"""A text matches when it has this share of the intent, by number of words or by their rarity."""


class Matcher:
    def __init__(self, intent: Intent, rarity: Mapping[str, float]) -> None:
        self._intent = intent
        self._rarity = {term: rarity[term] for term in intent.spelling}
        self._whole = math.fsum(self._rarity.values()) or 1

    def share(self, text: str) -> tuple[float, set[str]]:
        """How much of the intent the text has, or 0 if too little, and which terms."""
        found = self._rarity.keys() & _terms(text)
        by_rarity = math.fsum(self._rarity[term] for term in found) / self._whole
        by_number = len(found) / (len(self._rarity) or 1)
        return (by_rarity + by_number) / 2 * (max(by_rarity, by_number) >= _LEAST_SHARE), found

    def rooms(self, knowledge: Knowledge) -> list[tuple[Room, RouteNode]]:
        """The written rooms that match, best first."""
        found = []
        for room in knowledge.rooms:
            share, matched = self.share(f"{room.name} {room.summary}")
            if in_name := self._named(room.name):
                share, matched = share + 0.5, matched | in_name
            if share:
                part = (
                    "name" if in_name == matched else "name and summary" if in_name else "summary"
                )
                reason = f"The room's {part} matched {self._intent.quote(matched)}"
                found.append((room, room_node(room, reason, share)))
        return sorted(found, key=lambda row: (-(row[1].score or 0), row[0].name))

    def records(
        self, knowledge: Knowledge, request: Request, places: Mapping[tuple[str, str], float]
    ) -> list[RouteNode]:
        """The approved, current records that match, best first. `places` favours some scopes."""
        found = []
        for record in knowledge.records:
            confident = record.kind == "decision" or record.confidence >= request.min_confidence
            if not (record.authoritative and record.current and confident):
                continue
            share, matched = self.share(f"{record.title}\n{record.content}\n{record.rationale}")
            if share:
                score = share + self.share(record.title)[0] / 2
                score *= places.get((record.scope, record.scope_path), 1)
                score *= record.confidence if record.kind == "learning" else 1
                reason = _reason(record, self._intent.quote(matched))
                node = RouteNode(
                    0, record.kind, record.id, reason, record.fetch_ref, score=round(score, 3)
                )
                found.append(node)
        return sorted(found, key=lambda node: (-(node.score or 0), node.id))

    def _named(self, name: str) -> set[str]:
        """The intent's terms that a name has, or abbreviates."""
        own = [term for term in _terms(name) if term[0] != terms.PAIR]
        return {t for t in self._rarity for o in own if t == o or (len(o) > 3 and t.startswith(o))}


def room_node(room: Room, reason: str, score: float | None = None) -> RouteNode:
    reason = f"{reason}: {room.summary}" if room.summary else reason
    return RouteNode(0, "room", room.name, reason, "explore_rooms", score=score and round(score, 3))


def _reason(record: Record, words: str) -> str:
    what = "Decision" if record.kind == "decision" else f"Learning ({record.confidence:.0%})"
    where = f" on {record.scope_path}" if record.scope_path else ""
    return f"{what}{where} that matched {words}: {record.title}"


@functools.lru_cache(maxsize=4000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms.of_text(text))

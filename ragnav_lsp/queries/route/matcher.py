"""The rooms and records that rules v2.0 and v3.0 put on a route."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping

from ragnav_lsp.knowledge import Knowledge, Record, Room
from ragnav_lsp.knowledge.model import plain_path
from ragnav_lsp.queries.route.nodes import room_node
from ragnav_lsp.queries.route.ranking.intent import Intent
from ragnav_lsp.queries.route.request import Request
from ragnav_lsp.queries.route.rooms import room_folders, room_for
from ragnav_lsp.results import RouteNode
from ragnav_lsp.store import terms
from ragnav_lsp.workspace.view import View

_LEAST_SHARE = 0.25
"""A text matches when it has this share of the intent, by number of words or by their rarity."""


class Matcher:
    """A record that has only part of the intent needs a term for which `is_common` is false."""

    def __init__(
        self,
        intent: Intent,
        rarity: Mapping[str, float],
        is_common: Callable[[str], bool] = lambda term: False,
    ) -> None:
        self._intent, self._is_common = intent, is_common
        self._rarity = {term: rarity[term] for term in intent.spelling}
        self._whole = math.fsum(self._rarity.values()) or 1

    def share(self, text: str) -> tuple[float, set[str]]:
        """How much of the intent the text has, or 0 if too little, and which terms."""
        matched = self._rarity.keys() & _terms(text)
        by_rarity = math.fsum(self._rarity[term] for term in matched) / self._whole
        by_number = len(matched) / (len(self._rarity) or 1)
        return (by_rarity + by_number) / 2 * (max(by_rarity, by_number) >= _LEAST_SHARE), matched

    def rooms(self, knowledge: Knowledge) -> list[tuple[Room, RouteNode]]:
        """The written rooms that match, best first."""
        matches = []
        for room in knowledge.rooms:
            share, matched = self.share(f"{room.name} {room.summary}")
            if in_name := self._named(room.name):
                share, matched = share + 0.5, matched | in_name
            if share:
                part = (
                    "name" if in_name == matched else "name and summary" if in_name else "summary"
                )
                reason = f"The room's {part} matched {self._intent.quote(matched)}"
                matches.append((room, room_node(room, reason, share)))
        return sorted(matches, key=lambda row: (-(row[1].score or 0), row[0].name))

    def records(
        self, knowledge: Knowledge, request: Request, places: Mapping[tuple[str, str], float]
    ) -> list[RouteNode]:
        """The approved, current records that match, best first. `places` favours some scopes."""
        nodes = []
        for record in knowledge.records:
            confident = record.kind == "decision" or record.confidence >= request.min_confidence
            if not (record.authoritative and record.current and confident):
                continue
            share, matched = self.share(f"{record.title}\n{record.content}\n{record.rationale}")
            is_telling = len(matched) == len(self._rarity) or not all(map(self._is_common, matched))
            if share and is_telling:
                score = share + self.share(record.title)[0] / 2
                score *= places.get((record.scope, record.scope_path), 1)
                score *= record.confidence if record.kind == "learning" else 1
                reason = _reason(record, self._intent.quote(matched))
                node = RouteNode(
                    0, record.kind, record.id, reason, record.fetch_ref, score=round(score, 3)
                )
                nodes.append(node)
        return sorted(nodes, key=lambda node: (-(node.score or 0), node.id))

    def _named(self, name: str) -> set[str]:
        """The intent's terms that a name has, or abbreviates."""
        own = [term for term in _terms(name) if term[0] != terms.PAIR]
        return {t for t in self._rarity for o in own if t == o or (len(o) > 3 and t.startswith(o))}


def decisions_on(knowledge: Knowledge, file: str) -> list[RouteNode]:
    """The approved, current decisions whose scope is that file, whatever their words."""
    return [
        RouteNode(0, "decision", record.id, f"Decision on {file}: {record.title}", record.fetch_ref)
        for record in sorted(knowledge.records, key=lambda record: record.id)
        if record.kind == "decision" and record.authoritative and record.current
        if file and record.scope == "file" and plain_path(record.scope_path) == file
    ]


def room_around(view: View, knowledge: Knowledge, paths: list[str]) -> list[tuple[Room, RouteNode]]:
    """The room of the best file: a written one, or its package if other stops lie there too."""
    if knowledge.rooms:
        room = knowledge.room_of(paths[0])
        return [(room, room_node(room, f"The room that holds {paths[0]}"))] if room else []
    holding = [each for each in room_folders(view) if each and paths[0].startswith(f"{each}/")]
    if not holding:
        return []
    folder = max(holding, key=len)
    if sum(path.startswith(f"{folder}/") for path in paths) < min(3, len(paths)):
        return []
    room = room_for(view, folder)
    return [(room, room_node(room, "The package that holds the best matches"))]


def _reason(record: Record, words: str) -> str:
    what = "Decision" if record.kind == "decision" else f"Learning ({record.confidence:.0%})"
    where = f" on {record.scope_path}" if record.scope_path else ""
    return f"{what}{where} that matched {words}: {record.title}"


@functools.lru_cache(maxsize=4000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms.of_text(text))

"""Rule v2.0: a room to orient by, the decisions that bear on it, the code, then what was learnt."""

from __future__ import annotations

import math

from ragnav_lsp.inference.symbols import local_name
from ragnav_lsp.knowledge import Knowledge
from ragnav_lsp.knowledge.model import plain_path
from ragnav_lsp.queries import describe, targets
from ragnav_lsp.queries.route.matcher import Matcher, room_around
from ragnav_lsp.queries.route.nodes import file_node
from ragnav_lsp.queries.route.ranking import links
from ragnav_lsp.queries.route.ranking.definitions import outline_of
from ragnav_lsp.queries.route.ranking.files import FileRanking, Scored
from ragnav_lsp.queries.route.ranking.intent import Intent
from ragnav_lsp.queries.route.ranking.shortlist import shortlist
from ragnav_lsp.queries.route.request import Request
from ragnav_lsp.queries.route.scope import scope_of
from ragnav_lsp.results import Location, RouteNode
from ragnav_lsp.search import Analysis
from ragnav_lsp.store import terms

_MAX_ROOMS = 2
_FILE_SHARE = 0.5
"""The share of a full route that is kept for code."""


def route(analysis: Analysis, knowledge: Knowledge, request: Request) -> list[RouteNode]:
    intent = Intent(request.intent)
    ranking = FileRanking(analysis.view, intent)
    matcher = Matcher(intent, ranking.rarity)
    matched_rooms = matcher.rooms(knowledge)[:_MAX_ROOMS]
    written = [room for room, _ in matched_rooms]
    scope = scope_of(analysis, knowledge, request)

    files = shortlist(analysis, intent, ranking, request.max_nodes, scope.pull(written))
    places = scope.record_factors([scored.path for scored in files], written)
    records = matcher.records(knowledge, request, places)
    room_nodes = [node for _, node in matched_rooms]
    if not room_nodes and files:
        around = room_around(analysis.view, knowledge, [scored.path for scored in files[:5]])
        room_nodes = [node for _, node in around]

    ranked = {scored.path for scored in files}
    extra = {
        entry: f"Entry point of the room {room.name}"
        for room, _ in matched_rooms
        for entry in map(plain_path, room.entry_points)
        if entry in analysis.view.snapshot.files and entry not in ranked
    }
    if scope.file and scope.file not in ranked and (files or records or room_nodes):
        extra = {scope.file: "The file that the route is scoped to", **extra}

    # Code keeps its share of the route. Records come next, and rooms take what is left.
    room_for_code = min(len(files) + len(extra), math.ceil(request.max_nodes * _FILE_SHARE))
    records = records[: request.max_nodes - room_for_code - bool(matched_rooms and records[1:])]
    room_nodes = room_nodes[: request.max_nodes - room_for_code - len(records)]
    left = request.max_nodes - len(records) - len(room_nodes)
    files = files[: left - min(len(extra), left // 3 + (scope.file in extra))]
    return [
        *room_nodes,
        *(node for node in records if node.kind == "decision"),
        *_file_nodes(analysis, intent, ranking, files),
        *[file_node(path, reason) for path, reason in extra.items()][: left - len(files)],
        *(node for node in records if node.kind == "learning"),
    ]


def _file_nodes(
    analysis: Analysis, intent: Intent, ranking: FileRanking, files: list[Scored]
) -> list[RouteNode]:
    nodes, earlier = [], list[links.Stop]()
    for scored in files:
        file = analysis.file(scored.path)
        outline = outline_of(analysis.view, file.path, intent.wants_tests)
        best = outline.best(analysis.view.text(scored.path), intent, ranking.rarity)
        stop = links.Stop(
            file, [targets.defined_at(file, listed.name, listed.position)[0] for listed in best]
        )
        name = local_name(stop.symbols[0]) if best else None  # with dots in every language
        clauses = [
            _evidence(intent, ranking, scored.path, name),
            links.link(analysis, stop, earlier),
        ]
        line, column = (
            describe.line_and_column(analysis.view, scored.path, best[0].position)
            if best
            else (1, 1)
        )
        reason, location = "; ".join(filter(None, clauses)), Location(scored.path, line, column)
        nodes.append(file_node(scored.path, reason, location, name, round(scored.total, 3)))
        earlier.append(stop)
    return nodes


def _evidence(intent: Intent, ranking: FileRanking, path: str, symbol: str | None) -> str:
    in_name = intent.spelling.keys() & set(terms.of_text(symbol or ""))
    in_path = ranking.in_path(path) - in_name
    places = (
        (in_name, "the name"),
        (in_path, "the path"),
        (ranking.in_text(path) - in_name - in_path, "the text"),
    )
    parts = [f"{words} in {place}" for matched, place in places if (words := intent.quote(matched))]
    return f"Matched {' and '.join(parts) or 'two of the words joined in a name'}"

"""Rule v2.0: a room to orient by, the decisions that bear on it, the code, then what was learnt."""

from __future__ import annotations

import math
from collections.abc import Callable

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.knowledge import Knowledge, Room
from ragnav_lsp.knowledge.model import plain_path
from ragnav_lsp.paths import TEST, folder_of
from ragnav_lsp.queries import describe, targets
from ragnav_lsp.queries.route import rooms
from ragnav_lsp.queries.route.ranking import links
from ragnav_lsp.queries.route.ranking.definitions import outline_of
from ragnav_lsp.queries.route.ranking.files import FileRanking, Scored
from ragnav_lsp.queries.route.ranking.intent import Intent
from ragnav_lsp.queries.route.request import Request
from ragnav_lsp.queries.route.v2_knowledge import Matcher, room_node
from ragnav_lsp.results import Location, RouteNode
from ragnav_lsp.search import Analysis
from ragnav_lsp.store import terms

_SHORTLIST = 20
_DEFINES = 1.0
"""What a file gains, in units of a word's rarity, by defining the very name that the intent has."""
_JOINS = 0.5
"""What it gains by defining a name that joins several of the intent's words."""
_BUILT_ON = 0.3
"""What a file gains if all the others on the shortlist import it."""
_LEAST_SHARE = 0.3
"""A file with less than this share of the best score is no stop."""
_MAX_ROOMS = 2
_FILE_SHARE = 0.5
"""The share of a full route that is kept for code."""
_IN_SCOPE, _NEAR_SCOPE, _IN_MATCHING_ROOM = 4.0, 2.0, 1.3


def route(analysis: Analysis, knowledge: Knowledge, request: Request) -> list[RouteNode]:
    intent = Intent(request.intent)
    ranking = FileRanking(analysis.view, intent)
    matcher = Matcher(intent, ranking.rarity)
    matched_rooms = matcher.rooms(knowledge)[:_MAX_ROOMS]
    scope_file, scope_room = _scope(analysis, knowledge, request)

    pull = _pull(scope_file, scope_room, [room for room, _ in matched_rooms])
    files = _shortlist(analysis, intent, ranking, max(_SHORTLIST, request.max_nodes), pull)
    places: dict[tuple[str, str], float] = {("file", one.path): 1.3 for one in files[:5]}
    places |= {("room", room.name): 1.3 for room, _ in matched_rooms}
    places |= {("room", scope_room.name if scope_room else ""): _NEAR_SCOPE}
    places |= {("file", scope_file): _IN_SCOPE}
    records = matcher.records(knowledge, request, places)
    room_nodes = [node for _, node in matched_rooms]
    if not room_nodes and files:
        room_nodes = _room_around(analysis, knowledge, [one.path for one in files[:5]])

    ranked = {one.path for one in files}
    extra = {
        entry: f"Entry point of the room {room.name}"
        for room, _ in matched_rooms
        for entry in map(plain_path, room.entry_points)
        if entry in analysis.view.snapshot.files and entry not in ranked
    }
    if scope_file and scope_file not in ranked and (files or records or room_nodes):
        extra = {scope_file: "The file that the route is scoped to", **extra}

    # Code keeps its share of the route. Records come next, and rooms take what is left.
    room_for_code = min(len(files) + len(extra), math.ceil(request.max_nodes * _FILE_SHARE))
    records = records[: request.max_nodes - room_for_code - bool(matched_rooms and records[1:])]
    room_nodes = room_nodes[: request.max_nodes - room_for_code - len(records)]
    left = request.max_nodes - len(records) - len(room_nodes)
    files = files[: left - min(len(extra), left // 3 + (scope_file in extra))]
    return [
        *room_nodes,
        *(node for node in records if node.kind == "decision"),
        *_file_nodes(analysis, intent, ranking, files),
        *[_file_node(path, reason) for path, reason in extra.items()][: left - len(files)],
        *(node for node in records if node.kind == "learning"),
    ]


def _scope(analysis: Analysis, knowledge: Knowledge, request: Request) -> tuple[str, Room | None]:
    """The file and the room that the route is pulled towards."""
    path, files = plain_path(request.scope_path), analysis.view.snapshot.files
    if request.scope == "palace" or not request.scope_path:
        return "", None
    path = path.removeprefix(f"{analysis.view.snapshot.root.as_posix()}/")
    if request.scope == "room":
        for room in knowledge.rooms:
            if room.name.lower() == request.scope_path.lower():
                return "", room
    elif path in files or path in analysis.view.snapshot.outside_project:
        return path, knowledge.room_of(path) or rooms.room_for(analysis.view, folder_of(path))
    if not path or any(file.startswith(f"{path}/") for file in files):
        return "", rooms.room_for(analysis.view, path)
    if any(record.scope_path == request.scope_path for record in knowledge.records):
        return "", Room(request.scope_path, "", ())
    raise ArgumentError(f"scopePath: this project has no {request.scope} {request.scope_path!r}.")


def _pull(file: str, scope: Room | None, matched: list[Room]) -> Callable[[str], float] | None:
    weighed = [(room, _IN_MATCHING_ROOM) for room in matched]
    if scope:
        weighed.insert(0, (scope, _NEAR_SCOPE if file else _IN_SCOPE))
    factors = [
        (tuple(f"{plain_path(e)}/".lstrip("/") for e in room.entry_points), f)
        for room, f in weighed
    ]

    def pull(path: str) -> float:
        inside = (factor for entries, factor in factors if f"{path}/".startswith(entries))
        return _IN_SCOPE if path == file else next(inside, 1)

    return pull if factors else None


def _shortlist(
    analysis: Analysis,
    intent: Intent,
    ranking: FileRanking,
    count: int,
    pull: Callable[[str], float] | None,
) -> list[Scored]:
    """The best files by their words, ranked again with what they define."""
    found = [one for one in ranking.best(count, pull) if not analysis.view.facts(one.path).problem]
    outlines = [outline_of(analysis.view.facts(one.path), intent.wants_tests) for one in found]
    for name in dict.fromkeys(intent.names):
        worth = max((ranking.rarity.get(term, 0) for term in terms.of_name(name)), default=0)
        definers = [
            one for one, outline in zip(found, outlines, strict=True) if name in outline.names
        ]
        for one in definers:
            one.score += _DEFINES * worth / math.sqrt(len(definers))
    source_files = [analysis.file(one.path) for one in found]
    for one, outline, users in zip(
        found, outlines, links.importers(analysis, source_files), strict=True
    ):
        one.score += _JOINS * outline.joined(intent, ranking.rarity)
        one.prior *= 1 + _BUILT_ON * users / len(found)
    for scored, file in zip(found, source_files, strict=True):
        if file.semantics.is_test_file(file):  # its path may not have said so
            scored.prior *= ranking.prior(file.path, TEST) / ranking.prior(file.path)
    found.sort(key=lambda one: (-one.total, one.path))
    return [one for one in found if one.total >= _LEAST_SHARE * found[0].total]


def _room_around(analysis: Analysis, knowledge: Knowledge, paths: list[str]) -> list[RouteNode]:
    """The room of the best file: a written one, or its package if other stops lie there too."""
    if knowledge.rooms:
        room = knowledge.room_of(paths[0])
        return [room_node(room, f"The room that holds {paths[0]}")] if room else []
    holding = [f for f in rooms.room_folders(analysis.view) if f and paths[0].startswith(f"{f}/")]
    if not holding:
        return []
    folder = max(holding, key=len)
    if sum(path.startswith(f"{folder}/") for path in paths) < min(3, len(paths)):
        return []
    return [
        room_node(rooms.room_for(analysis.view, folder), "The package that holds the best matches")
    ]


def _file_nodes(
    analysis: Analysis, intent: Intent, ranking: FileRanking, files: list[Scored]
) -> list[RouteNode]:
    nodes, earlier = [], list[links.Stop]()
    for one in files:
        file = analysis.file(one.path)
        outline = outline_of(file.facts, intent.wants_tests)
        best = outline.best(analysis.view.text(one.path), intent, ranking.rarity)
        stop = links.Stop(
            file, [targets.defined_at(file, listed.name, listed.position)[0] for listed in best]
        )
        name = describe.local_name(stop.symbols[0]) if best else None
        clauses = [_evidence(intent, ranking, one.path, name), links.link(analysis, stop, earlier)]
        line, column = (
            describe.line_and_column(analysis.view, one.path, best[0].position) if best else (1, 1)
        )
        reason, location = "; ".join(filter(None, clauses)), Location(one.path, line, column)
        nodes.append(_file_node(one.path, reason, location, name, round(one.total, 3)))
        earlier.append(stop)
    return nodes


def _file_node(
    path: str,
    reason: str,
    location: Location | None = None,
    symbol: str | None = None,
    score: float | None = None,
) -> RouteNode:
    location = location or Location(path, 1, 1)
    return RouteNode(
        0, "file", path, reason, f"explore_file --file {path}", location, symbol, score
    )


def _evidence(intent: Intent, ranking: FileRanking, path: str, symbol: str | None) -> str:
    in_name = intent.spelling.keys() & set(terms.of_text(symbol or ""))
    in_path = ranking.in_path(path) - in_name
    places = (
        (in_name, "the name"),
        (in_path, "the path"),
        (ranking.in_text(path) - in_name - in_path, "the text"),
    )
    parts = [f"{words} in {place}" for found, place in places if (words := intent.quote(found))]
    return f"Matched {' and '.join(parts) or 'two of the words joined in a name'}"

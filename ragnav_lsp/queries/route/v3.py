"""Rule v3.0: definitions and sections of guides, in the order in which to read them.

The files that match are cut into definitions (`ranking/passages.py`). Those are scored by their
words and calls (`relevance.py`), chosen (`selection.py`), and put in the order of execution
(`ordering.py`). A request's way through a server is followed apart (`request_path.py`). Rooms and
decisions come before the code, and learnings after.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from msgspec import structs

from ragnav_lsp.knowledge import Knowledge, Room
from ragnav_lsp.knowledge.model import plain_path
from ragnav_lsp.queries import describe
from ragnav_lsp.queries.route import reasons
from ragnav_lsp.queries.route.matcher import Matcher, decisions_on, room_around
from ragnav_lsp.queries.route.nodes import file_node
from ragnav_lsp.queries.route.ranking import guides
from ragnav_lsp.queries.route.ranking.files import FileRanking, Scored, own_code_among
from ragnav_lsp.queries.route.ranking.flow import Flow
from ragnav_lsp.queries.route.ranking.ordering import Stop, in_given_order, in_order_of_execution
from ragnav_lsp.queries.route.ranking.question import Asks, Question
from ragnav_lsp.queries.route.ranking.relevance import Relevance
from ragnav_lsp.queries.route.ranking.request_path import request_path
from ragnav_lsp.queries.route.ranking.selection import Selection
from ragnav_lsp.queries.route.ranking.shortlist import shortlist
from ragnav_lsp.queries.route.request import Request
from ragnav_lsp.queries.route.scope import scope_of
from ragnav_lsp.results import Location, RouteNode
from ragnav_lsp.search import Analysis
from ragnav_lsp.workspace.view import View

_MAX_ROOMS = 2
_FILE_SHARE = 0.5
"""The share of a full route that is kept for code and guides."""
_ASIDE = 0.3
_SURE_FILES = 5
_FURTHER_FILE_SHARE = 0.6
"""For a task, a file after the first five needs this share of the best file's score."""
_FIRST_GUIDE_COVERAGE, _LAST_GUIDE_COVERAGE = 0.15, 0.7
"""The share of the question that a guide's titles need, to open a route and to close one."""


def route(analysis: Analysis, knowledge: Knowledge, request: Request) -> list[RouteNode]:
    question, limit = Question(request.intent), request.max_nodes
    scope = scope_of(analysis, knowledge, request)
    own_decisions = decisions_on(knowledge, scope.file)
    if question.asks == Asks.ORIENTATION:
        return [*_orientation(analysis, scope.room), *own_decisions]

    ranking = FileRanking(analysis.view, question)
    matcher = Matcher(question, ranking.rarity, ranking.is_common)
    rooms = matcher.rooms(knowledge)[:_MAX_ROOMS]
    written = [room for room, _ in rooms]
    files = shortlist(
        analysis, question, ranking, limit, _pull(analysis.view, question, scope.pull(written))
    )
    paths = [scored.path for scored in files]

    matched = matcher.records(knowledge, request, scope.record_factors(paths, written))
    own_ids = {node.id for node in own_decisions}
    records = [*own_decisions, *(node for node in matched if node.id not in own_ids)]
    entries = _entry_points(analysis, written)
    if scope.file and (files or records or rooms):
        entries = {scope.file: "The file that the route is scoped to", **entries}

    # Files keep their share, but not at the cost of the scope's own decisions. Rooms get the rest.
    for_files = math.ceil(limit * _FILE_SHARE) if files or entries else 0
    records = records[: max(limit - for_files - bool(rooms and records[1:]), len(own_decisions))]
    rooms = rooms[: max(limit - for_files - len(records), 0)]
    left = max(limit - len(records) - len(rooms), 0)
    unranked = [path for path in entries if path not in paths[:1]]
    kept_for_entries = min(len(unranked), left // 3 + (scope.file in unranked and left > 1))
    stops = _stops(analysis, question, ranking, files, left - kept_for_entries)
    visited = [node.id for node in stops]
    stops += [file_node(path, why) for path, why in entries.items() if path not in visited]
    code = [path for path in dict.fromkeys(visited) if path in analysis.view.snapshot.keys]
    if not rooms and code and len(stops) < left:
        rooms = room_around(analysis.view, knowledge, code[:5])
    return [
        *(structs.replace(node, fetch_ref=_page_of(room)) for room, node in rooms),
        *(node for node in records if node.kind == "decision"),
        *stops[:left],
        *(node for node in records if node.kind == "learning"),
    ]


def _pull(
    view: View, question: Question, by_scope: Callable[[str], float] | None
) -> Callable[[str], float] | None:
    """Migrations and the like repeat the words of the code, and would fill the shortlist."""
    if question.asks == Asks.PLACE or question.wants_side or question.wants_tests:
        return by_scope
    own = view.by_paths(own_code_among)
    return lambda path: (1 if path in own else _ASIDE) * (by_scope(path) if by_scope else 1)


def _orientation(analysis: Analysis, room: Room | None) -> list[RouteNode]:
    """The overview answers such a question, and the README is its authors' own answer."""
    if room and room.name != ".":
        return [RouteNode(0, "room", room.name, "An overview of the room", _page_of(room))]
    why = "An overview of the repository: what it is, its entry points, packages and tests"
    readmes = (path for path in analysis.view.snapshot.files if path.lower().startswith("readme"))
    readme = sorted(
        (path for path in readmes if "/" not in path), key=lambda path: (len(path), path)
    )
    return [
        RouteNode(0, "room", ".", why, "overview"),
        *(file_node(path, "The authors' own introduction") for path in readme[:1]),
    ]


def _page_of(room: Room) -> str:
    return f"explore_rooms --room {room.name}" if room.file else f"overview --path {room.name}"


def _entry_points(analysis: Analysis, rooms: list[Room]) -> dict[str, str]:
    """The reason for each file that one of the rooms names."""
    return {
        entry: f"Entry point of the room {room.name}"
        for room in rooms
        for entry in map(plain_path, room.entry_points)
        if entry in analysis.view.snapshot.files
    }


def _stops(
    analysis: Analysis, question: Question, ranking: FileRanking, files: list[Scored], count: int
) -> list[RouteNode]:
    """The code, with a guide before it for "how do I", or else after it if one fits well."""
    if count <= 0:
        return []
    guide = guides.best_guide(analysis.view, question)
    is_first = question.asks == Asks.INSTRUCTIONS
    needed = _FIRST_GUIDE_COVERAGE if is_first else _LAST_GUIDE_COVERAGE
    if guide is None or (files and (guide.coverage < needed or (count < 3 and not is_first))):
        return _code(analysis, question, ranking, files, count)
    code = _code(analysis, question, ranking, files, count - 1)
    node = _guide_node(question, guide)
    return [node, *code] if is_first else [*code, node]


def _guide_node(question: Question, guide: guides.Guide) -> RouteNode:
    section = guide.section
    page = f'the guide "{guide.title}"' if guide.title else "a guide"
    is_part = section.heading not in ("", guide.title)
    what = f'The section "{section.heading}" of {page}' if is_part else f"The start of {page}"
    why = f"{what}; matched {question.quote(set(section.counts))}"
    return file_node(
        guide.path, why, Location(guide.path, section.line, 1), section.heading or None
    )


def _code(
    analysis: Analysis,
    question: Question,
    ranking: FileRanking,
    files: list[Scored],
    count: int,
) -> list[RouteNode]:
    if not files or not count:
        return []
    if question.asks == Asks.PLACE:
        least = _FURTHER_FILE_SHARE * files[0].total
        further = (scored for scored in files[_SURE_FILES:] if scored.total >= least)
        files = [*files[:_SURE_FILES], *further][:count]
    flow = Flow(analysis, question, [scored.path for scored in files])
    relevance = Relevance(flow, question, ranking, files)
    if question.asks != Asks.PLACE and (stops := _in_order(flow, question, relevance, count)):
        return [_stop_node(analysis, question, stop, stops) for stop in stops]

    best = {scored.path: relevance.best_in(scored.path) for scored in files[:count]}
    scores = {step: scored.total for scored in files[:count] if (step := best[scored.path])}
    stops = in_given_order(flow, scores)
    in_code = {stop.step.file.path: _stop_node(analysis, question, stop, stops) for stop in stops}
    return [
        in_code.get(scored.path) or _whole_file_node(question, ranking, scored)
        for scored in files[:count]
    ]


def _whole_file_node(question: Question, ranking: FileRanking, scored: Scored) -> RouteNode:
    words = question.quote(ranking.in_path(scored.path) | ranking.in_text(scored.path))
    why = f"Matched {words or 'two of the words joined in a name'} in its path or text"
    return file_node(scored.path, why, score=round(scored.total, 3))


def _in_order(flow: Flow, question: Question, relevance: Relevance, count: int) -> list[Stop]:
    path = request_path(flow, question, relevance.file_share)
    if len(path) > 1:
        return path[:count]
    entry = path[0].step if path else None
    scores = Selection(flow, question, relevance).choose(count, entry)
    if question.asks == Asks.INSTRUCTIONS:
        return in_given_order(flow, scores)  # what to build on comes before the examples
    return in_order_of_execution(flow, scores, entry)


def _stop_node(analysis: Analysis, question: Question, stop: Stop, stops: list[Stop]) -> RouteNode:
    path, passage = stop.step.file.path, stop.step.passage
    location = Location(
        path, *describe.line_and_column(analysis.view, path, passage.listed.position)
    )
    why = reasons.reason(analysis, question, stop, stops)
    name = describe.spelled(path, passage.listed.container, passage.listed.name)
    return file_node(path, why, location, name, round(stop.score, 3))

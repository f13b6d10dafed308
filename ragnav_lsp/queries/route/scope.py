"""Where the asker stands, and how strongly that favours files and records."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.knowledge import Knowledge, Room
from ragnav_lsp.knowledge.model import plain_path
from ragnav_lsp.paths import folder_of
from ragnav_lsp.queries.route import rooms
from ragnav_lsp.queries.route.request import Request
from ragnav_lsp.search import Analysis

_IN_SCOPE, _NEAR_SCOPE, _NEAR_MATCH = 4.0, 2.0, 1.3


class RouteScope(NamedTuple):
    """The file and the room that the route is pulled towards."""

    file: str
    room: Room | None

    def pull(self, matched: list[Room]) -> Callable[[str], float] | None:
        """The factor for a file's score. `matched` has the rooms that match the intent."""
        weighed = [(room, _NEAR_MATCH) for room in matched]
        if self.room:
            weighed.insert(0, (self.room, _NEAR_SCOPE if self.file else _IN_SCOPE))
        factors = [
            (tuple(f"{plain_path(entry)}/".lstrip("/") for entry in room.entry_points), factor)
            for room, factor in weighed
        ]

        def factor_of(path: str) -> float:
            inside = (factor for entries, factor in factors if f"{path}/".startswith(entries))
            return _IN_SCOPE if path == self.file else next(inside, 1)

        return factor_of if factors else None

    def record_factors(
        self, ranked: list[str], matched: list[Room]
    ) -> dict[tuple[str, str], float]:
        """The factor for a record's score, by its scope and scope path."""
        factors = {("file", path): _NEAR_MATCH for path in ranked[:5]}
        factors |= {("room", room.name): _NEAR_MATCH for room in matched}
        factors |= {("room", self.room.name if self.room else ""): _NEAR_SCOPE}
        return factors | {("file", self.file): _IN_SCOPE}


def scope_of(analysis: Analysis, knowledge: Knowledge, request: Request) -> RouteScope:
    path, files = plain_path(request.scope_path), analysis.view.snapshot.files
    if request.scope == "palace" or not request.scope_path:
        return RouteScope("", None)
    path = path.removeprefix(f"{analysis.view.snapshot.root.as_posix()}/")
    if request.scope == "room":
        for room in knowledge.rooms:
            if room.name.lower() == request.scope_path.lower():
                return RouteScope("", room)
    elif path in files or path in analysis.view.snapshot.outside_project:
        return RouteScope(
            path, knowledge.room_of(path) or rooms.room_for(analysis.view, folder_of(path))
        )
    if not path or any(file.startswith(f"{path}/") for file in files):
        return RouteScope("", rooms.room_for(analysis.view, path))
    if any(record.scope_path == request.scope_path for record in knowledge.records):
        return RouteScope("", Room(request.scope_path, "", ()))
    raise ArgumentError(f"scopePath: this project has no {request.scope} {request.scope_path!r}.")

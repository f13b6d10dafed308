"""Makes the nodes of a route. They are numbered once the route is complete."""

from __future__ import annotations

from ragnav_lsp.knowledge import Room
from ragnav_lsp.results import Location, RouteNode


def file_node(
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


def room_node(room: Room, reason: str, score: float | None = None) -> RouteNode:
    reason = f"{reason}: {room.summary}" if room.summary else reason
    return RouteNode(0, "room", room.name, reason, "explore_rooms", score=score and round(score, 3))

"""Rooms for a repository that has written none: one for each of its main packages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from ragnav_lsp.knowledge import Room, descriptions
from ragnav_lsp.paths import folder_of, folders_above, is_own_code
from ragnav_lsp.workspace.view import View

_MAX_ROOMS = 40
_SMALL_ROOM = 12
"""A package with no more source files than this is never split."""


def derived_rooms(view: View) -> list[Room]:
    """At most 40 rooms, by name. Tests, examples and vendored code count only if that is all."""
    return [room_for(view, folder) for folder in room_folders(view)]


def room_folders(view: View) -> list[str]:
    """The folders of `derived_rooms`."""
    return view.by_paths(_room_folders)


def _room_folders(every: Collection[str]) -> list[str]:
    """Large packages are split first, while the parts fit."""
    paths = [path for path in every if is_own_code(path)] or every
    own = Counter(map(folder_of, paths))
    sizes: Counter[str] = Counter()
    for folder, count in own.items():
        sizes.update(dict.fromkeys((folder, *folders_above(folder)), count))
    children: dict[str, list[str]] = {}
    for folder in filter(None, sizes):
        children.setdefault(folder_of(folder), []).append(folder)

    def largest_first(folder: str) -> tuple[int, str]:
        return -sizes[folder], folder

    rooms = set(sorted(children.get("", ()), key=largest_first)[:_MAX_ROOMS])
    waiting = set(rooms)
    while waiting:
        folder = min(waiting, key=largest_first)
        waiting.remove(folder)
        parts = children.get(folder, [])
        if own[folder] and sizes[folder] <= _SMALL_ROOM:
            continue
        # A folder that holds nothing but packages, such as `src`, gives way to them.
        split = {*rooms, *parts} - (set() if own[folder] else {folder})
        if len(split) <= _MAX_ROOMS:
            rooms = split
            waiting.update(parts)
    if own[""] > _SMALL_ROOM:
        rooms.add("")
    return sorted(rooms) or [""] * bool(own)


def room_for(view: View, folder: str) -> Room:
    """Its summary is the first sentence of the package's own description, or empty."""
    purpose = descriptions.purpose(view, folder)
    return Room(folder or ".", purpose.text if purpose else "", (f"{folder or '.'}/",))

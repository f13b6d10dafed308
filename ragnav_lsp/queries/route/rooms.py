"""Rooms for a repository that has written none: one for each of its main packages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.knowledge import Room
from ragnav_lsp.knowledge.markdown import first_sentence
from ragnav_lsp.paths import SOURCE, folder_of, folders_above, join, standing
from ragnav_lsp.workspace.view import View

_MOST_ROOMS = 40
_SMALL_ROOM = 12
"""A package with no more source files than this is never split."""

_HEAD_BYTES = 6000
_DOCSTRING = re.compile(r"""(?:[ \t]*(?:#.*)?\n)*+[rRuU]?(\"\"\"|''')([\s\S]*?)\1""")
_PACKAGE_COMMENT = re.compile(r"^(?://|/\*)\s*(Package \w[\s\S]*?)^package ", re.MULTILINE)
_READMES = ("README.md", "README.rst", "README.txt", "README", "readme.md", "Readme.md")


def derived_rooms(view: View) -> list[Room]:
    """At most 40 rooms, by name. Tests, examples and vendored code count only if that is all."""
    return [room_for(view, folder) for folder in room_folders(view)]


def room_folders(view: View) -> list[str]:
    """The folders of `derived_rooms`."""
    return view.by_paths(_room_folders)


def _room_folders(every: Collection[str]) -> list[str]:
    """Large packages are split first, while the parts fit."""
    paths = [path for path in every if standing(path) == SOURCE] or every
    own = Counter(map(folder_of, paths))
    sizes: Counter[str] = Counter()
    for folder, count in own.items():
        sizes.update(dict.fromkeys((folder, *folders_above(folder)), count))
    children: dict[str, list[str]] = {}
    for folder in filter(None, sizes):
        children.setdefault(folder_of(folder), []).append(folder)

    def largest_first(folder: str) -> tuple[int, str]:
        return -sizes[folder], folder

    rooms = set(sorted(children.get("", ()), key=largest_first)[:_MOST_ROOMS])
    waiting = set(rooms)
    while waiting:
        folder = min(waiting, key=largest_first)
        waiting.remove(folder)
        parts = children.get(folder, [])
        if own[folder] and sizes[folder] <= _SMALL_ROOM:
            continue
        # A folder that holds nothing but packages, such as `src`, gives way to them.
        split = {*rooms, *parts} - (set() if own[folder] else {folder})
        if len(split) <= _MOST_ROOMS:
            rooms = split
            waiting.update(parts)
    return sorted(rooms) or [""] * bool(own)


def room_for(view: View, folder: str) -> Room:
    """Its summary is the first sentence of the package's own description, or empty."""
    return Room(folder or ".", _summary(view, folder), (f"{folder or '.'}/",))


def _summary(view: View, folder: str) -> str:
    if found := _DOCSTRING.match(_head(view, join(folder, "__init__.py"))):
        lines = "\n".join(line.strip() for line in found[2].split("\n"))
        if sentence := first_sentence(lines):
            return sentence
    if found := _PACKAGE_COMMENT.search(_head(view, join(folder, "doc.go"))):
        return first_sentence(re.sub(r"(?m)^//[ \t]*|\*/", "", found[1]))
    sentences = (first_sentence(_head(view, join(folder, name))) for name in _READMES)
    return next(filter(None, sentences), "")


def _head(view: View, path: str) -> str:
    if path not in view.snapshot.files:
        return ""
    try:
        return view.text(path)[:_HEAD_BYTES].decode(errors="replace")
    except Unreadable:
        return ""

"""Reads rooms from Mind Palace's `.palace/rooms/*.jsonc`, and checks their entry points."""

from __future__ import annotations

from typing import NamedTuple

from ragnav_lsp.errors import Malformed, Unreadable
from ragnav_lsp.knowledge.model import Room, field_name, leaves_root, plain_path
from ragnav_lsp.knowledge.reader import Reader
from ragnav_lsp.paths import name_of
from ragnav_lsp.snapshot.text import encode

FOLDER = ".palace/rooms"


class _RoomFile(NamedTuple):
    room: Room
    lines: dict[str, int]
    """The line of each entry point, including those that were dropped."""


def read(reader: Reader) -> list[Room]:
    """By name. Of two files with one name, the later wins."""
    rooms: dict[str, Room] = {}
    for path in reader.listing(FOLDER):
        if path.lower().endswith(".json"):
            reader.report(path, 1, "This room is left out: its file name must end in .jsonc.")
        elif path.lower().endswith(".jsonc") and (room_file := reader.parsed(path, "room", _parse)):
            room = room_file.room
            if shadowed := rooms.get(room.name):
                message = f"This room is left out: {path} is also named {room.name!r}."
                reader.report(shadowed.file, 1, message)
            rooms[room.name] = room
            for entry, line in room_file.lines.items():
                if problem := _entry_problem(reader, entry):
                    reader.report(path, line, f"The entry point {entry} {problem}.")
    return [rooms[name] for name in sorted(rooms)]


def _entry_problem(reader: Reader, entry: str) -> str:
    if leaves_root(entry):
        return "is left out: it must be a path from the root that stays inside the repository"
    try:
        if reader.exists(plain_path(entry)):
            return ""
    except Unreadable as error:
        return f"cannot be followed: {error}"
    return "does not exist" + " (patterns are not expanded)" * ("*" in entry)


def _parse(path: str, text: str) -> _RoomFile:
    from ragnav_lsp import jsonc

    data = jsonc.parse(text)
    if not isinstance(data, dict):
        raise Malformed("it must hold one object, in braces")
    fields = {field_name(key): (key, value) for key, value in data.items()}

    def strings(name: str, many: bool) -> list[str]:
        key, value = fields.get(field_name(name), (name, None))
        values = [] if value is None else value if many and isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in values):
            expected = "a list of strings" if many else "a string"
            raise Malformed(f"{key} must be {expected}", _line_of(key, text))
        return [encode(item).decode() for item in values if item.strip()]

    entries = [entry.strip() for entry in strings("entryPoints", many=True)]
    room = Room(
        name="".join(strings("name", many=False)).strip() or name_of(path).rpartition(".")[0],
        summary="".join(strings("summary", many=False)),
        entry_points=tuple(entry for entry in entries if not leaves_root(entry)),
        file=path,
        capabilities=tuple(strings("capabilities", many=True)),
    )
    start = max(text.find(f'"{fields["entrypoints"][0]}"'), 0) if entries else 0
    return _RoomFile(room, {entry: _line_of(entry, text, start) for entry in entries})


def _line_of(string: str, text: str, start: int = 0) -> int:
    spelled = string.replace("\\", "\\\\")
    return text.count("\n", 0, max(text.find(f'"{spelled}"', start), start)) + 1

"""The types of rooms and records, which are the same whichever file format they came from."""

from __future__ import annotations

import posixpath
import re
from typing import Literal

from msgspec import Struct

from ragnav_lsp.results import Problem as Problem
from ragnav_lsp.results import RecordKind, Scope

Origin = Literal["record", "adr", "memory"]


class Room(Struct, frozen=True):
    """A named part of the repository. `file` is empty for a room derived from a package.

    Entry points are files or folders as their author spelled them; `plain_path` tidies one.
    """

    name: str
    summary: str
    entry_points: tuple[str, ...]
    file: str = ""
    capabilities: tuple[str, ...] = ()


class Record(Struct, frozen=True, kw_only=True):
    """A decision or a learning. `title` is one line that stands for it in a list.

    It is `authoritative` once a person has approved it, and `current` until it is obsolete,
    superseded or archived. `status` is the word that its file has for all that.
    """

    id: str
    kind: RecordKind
    title: str
    content: str
    rationale: str = ""
    scope: Scope = "palace"
    scope_path: str = ""
    confidence: float = 1.0
    authoritative: bool
    current: bool
    file: str
    origin: Origin = "record"
    status: str = ""
    created_at: str = ""
    created_by: str = ""
    reviewed_at: str = ""
    reviewed_by: str = ""
    outcome: str = ""
    use_count: int = 0
    document: str = ""
    """All of an architecture decision record."""

    @property
    def fetch_ref(self) -> str:
        return f"{'recall_decisions' if self.kind == 'decision' else 'recall'} --id {self.id}"


class Knowledge(Struct, frozen=True):
    """Rooms by name, records of every status, and what kept anything from being read."""

    rooms: tuple[Room, ...] = ()
    records: tuple[Record, ...] = ()
    problems: tuple[Problem, ...] = ()

    def room_of(self, path: str) -> Room | None:
        """The room with the longest entry point that is `path` or holds it, then by name."""
        holding = [
            (-len(entry), room.name, number)
            for number, room in enumerate(self.rooms)
            for entry in map(plain_path, room.entry_points)
            if not entry or f"{path}/".startswith(f"{entry}/")
        ]
        return self.rooms[min(holding)[2]] if holding else None


def plain_path(path: str) -> str:
    """`.\\src\\auth\\` as `src/auth`. The root is the empty string. A leading `..` or `/` stays."""
    path = posixpath.normpath(path.replace("\\", "/"))
    return "" if path == "." else path


def leaves_root(path: str) -> bool:
    """Whether `path` is absolute, climbs above the root, or could name no file."""
    return re.search(r"^(?:/|[A-Za-z]:/|\.\.(?:/|$))|\0", plain_path(path)) is not None


def field_name(key: str) -> str:
    """The same for `scope_path`, `scopePath` and `Scope-Path`."""
    return re.sub(r"[\s_-]", "", key).lower()

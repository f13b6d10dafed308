"""Renders an outline of the rooms, a folder or a file as Markdown.

A source file is outlined from its facts and a Markdown file by its headings. A list that is cut
short says so. Nothing outside the repository is read.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator

from ragnav_lsp.errors import Unreadable
from ragnav_lsp.knowledge import Room, load, plain_path
from ragnav_lsp.knowledge.markdown import code, sections
from ragnav_lsp.queries import arguments, declarations, navigation
from ragnav_lsp.queries.route.rooms import derived_rooms, room_for
from ragnav_lsp.results import FetchResult, Location, OutlineNode
from ragnav_lsp.search import Analysis
from ragnav_lsp.snapshot.disk import inside
from ragnav_lsp.workspace.view import View

_MAX_ROWS = 400
_MAX_FILES = 100
_MAX_ENTRY_PAGES = 3
_HEADING_MARK = re.compile(r"^#", re.MULTILINE)
_NAMES_PER_FILE = 6
_DATA_KINDS = ("field", "variable", "constant")
_TYPE_KINDS = ("namespace", "class", "interface", "struct", "enum", "type")


def rooms(analysis: Analysis, name: str = "") -> FetchResult:
    """The page of the room `name`, or else a list of them all."""
    view = analysis.view
    if name:
        return _room(analysis, name)
    if declared := load(view).rooms:
        return _page("Rooms", *map(_room_section, declared))
    rows = [
        f"- {code(room.entry_points[0])}{f': {room.summary}' if room.summary else ''}"
        for room in derived_rooms(view)
    ]
    if not rows:
        return _page("Rooms", "There are none in `.palace/rooms/`, and no source files.")
    note = "There are none in `.palace/rooms/`, so these are the repository's main packages."
    return _page("Rooms", note, "\n".join(rows))


def package(analysis: Analysis, folder: str) -> FetchResult:
    from ragnav_lsp.queries.overview import overview  # late, as few references need it

    return FetchResult(markdown=overview(analysis, folder).markdown)


def _room(analysis: Analysis, name: str) -> FetchResult:
    """What its authors wrote, its records, and a page for each of its first entry points."""
    view, knowledge = analysis.view, load(analysis.view)
    room = next((room for room in knowledge.rooms if room.name.lower() == name.lower()), None)
    if room is None:
        return _page(code(name), "There is no such room in `.palace/rooms/`.")
    records = [
        f"- {record.kind.capitalize()} {code(record.id)}: {record.title}"
        for record in knowledge.records
        if record.authoritative and record.current
        if (record.scope, record.scope_path) == ("room", room.name)
    ]
    pages = []
    for entry in map(plain_path, room.entry_points[:_MAX_ENTRY_PAGES]):
        if entry in view.snapshot.files:
            pages.append(_file(view, entry))
        elif not entry or any(file.startswith(f"{entry}/") for file in view.snapshot.files):
            pages.append(package(analysis, entry))
    nested = (_HEADING_MARK.sub("##", page.markdown.rstrip()) for page in pages)
    return _page(room.name, room.summary, _room_facts(room), "\n".join(records), *nested)


def path(view: View, given: str) -> FetchResult:
    snapshot = view.snapshot
    place = arguments.path_inside("file", given, snapshot.root)
    try:
        file = inside(snapshot.root, place)
    except Unreadable as error:
        return _page(code(place), f"It is not followed: {error}.")
    if place in snapshot.files or place in snapshot.buffers:
        return _file(view, place)
    prefix = f"{place}/" if place else ""
    if contents := sorted(
        name[len(prefix) :] for name in snapshot.files if name.startswith(prefix)
    ):
        return _folder(view, prefix, contents)
    if os.path.lexists(file):
        return _page(code(place or "."), "It has no outline: it is ignored, excluded or empty.")
    return _page(code(place), "It does not exist in this repository.")


def _room_section(room: Room) -> str:
    return "\n\n".join(filter(None, (f"## {room.name}", room.summary, _room_facts(room))))


def _room_facts(room: Room) -> str:
    lists = {"Entry points": room.entry_points, "Capabilities": room.capabilities}
    rows = [f"- {name}: {', '.join(map(code, items))}" for name, items in lists.items() if items]
    return "\n".join([*rows, f"- Written in {code(room.file)}"])


def _folder(view: View, prefix: str, contents: list[str]) -> FetchResult:
    below = Counter(name.partition("/")[0] for name in contents if "/" in name)
    folders = [
        f"- {code(f'{prefix}{name}/')}: {count} file{'s' * (count > 1)}"
        for name, count in below.items()
    ]
    files = [prefix + name for name in contents if "/" not in name]
    files.sort(key=lambda file: file not in view.snapshot.keys)
    rows = [f"- {code(file)}{_main_names(view, file)}" for file in files[:_MAX_FILES]]
    return _page(
        code(prefix or "./"),
        room_for(view, prefix[:-1]).summary,
        _list_block(rows, len(files), "files"),
        _list_block(folders[:_MAX_FILES], len(folders), "folders"),
    )


def _main_names(view: View, file: str) -> str:
    if file not in view.snapshot.keys or view.facts(file).problem:
        return ""
    top = [node.symbol for node in navigation.outline(view, file).items]
    top.sort(key=lambda symbol: symbol.kind in _DATA_KINDS)
    names = list(dict.fromkeys(symbol.name for symbol in top if not symbol.name.startswith("_")))
    more = f" and {len(names) - _NAMES_PER_FILE} more" * (len(names) > _NAMES_PER_FILE)
    return f": {', '.join(map(code, names[:_NAMES_PER_FILE]))}{more}" if names else ""


def _file(view: View, file: str) -> FetchResult:
    title, location = code(file), Location(file)
    is_source = view.snapshot.key(file) is not None
    problem = view.facts(file).problem if is_source else view.snapshot.skipped.get(file)
    if problem:
        return _page(title, f"It has no outline: {problem}.", location=location)
    if is_source:
        rows = list(_rows(navigation.outline(view, file).items, view.lines(file), ""))
        outline = _list_block(rows[:_MAX_ROWS], len(rows), "definitions")
        return _page(title, outline or "It has no outline: it defines nothing.", location=location)
    rows = _headings(view, file) if file.lower().endswith((".md", ".markdown")) else []
    outline = _list_block(rows[:_MAX_ROWS], len(rows), "headings")
    nothing = "It has no outline: it is not in a language that is analysed."
    return _page(title, outline or nothing, location=location)


def _headings(view: View, file: str) -> list[str]:
    try:
        parts = sections(view.text(file).decode(errors="replace"))[1:]
    except Unreadable:
        return []
    top = min((part.level for part in parts), default=1)
    return [f"{'  ' * (part.level - top)}- {part.heading}" for part in parts]


def _rows(nodes: list[OutlineNode], lines: list[str], indent: str) -> Iterator[str]:
    for node in nodes:
        symbol = node.symbol
        first, last = symbol.extent.line + 1, symbol.extent.end_line + 1
        where = f"line {first}" if first == last else f"lines {first}-{last}"
        header, about = (
            (symbol.name, "")
            if symbol.kind in _DATA_KINDS
            else (declarations.short_signature(symbol, lines), declarations.summary(symbol, lines))
        )
        yield f"{indent}- {symbol.kind} {code(header)}, {where}{f': {about}' if about else ''}"
        if symbol.kind in _TYPE_KINDS:
            yield from _rows(node.children, lines, indent + "  ")


def _list_block(rows: list[str], total: int, noun: str) -> str:
    return "\n".join(rows + [f"- and {total - len(rows)} more {noun}"] * (total > len(rows)))


def _page(title: str, *blocks: str, location: Location | None = None) -> FetchResult:
    page = FetchResult(markdown="\n\n".join([f"# {title}", *filter(None, blocks)]) + "\n")
    if location:
        page.location = location
    return page

"""Puts an overview into Markdown, on a screen or two. A list that is cut short says so."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from ragnav_lsp.knowledge.markdown import code, escaped, mermaid_label
from ragnav_lsp.results import Arrow, EndpointGroup, EntryPoint, FileCount, OverviewResult, Package

_MAX_ROWS = 6
_MAX_IN_A_ROW = 8
_MAX_IN_A_PACKAGE = 4
_MAX_ARROWS = 3
"""From one package."""
_MIN_COLLECTION = 6
"""With this many sub-folders, they say more about a package than its files do."""
_ENTRY_TITLES = {
    "command": "Command",
    "program": "Program",
    "server": "Server",
}
_LANGUAGE_TITLES = {
    "c_sharp": "C#",
    "cpp": "C++",
    "javascript": "JavaScript",
    "php": "PHP",
    "tsx": "TSX",
    "typescript": "TypeScript",
}


def render(result: OverviewResult, title: str) -> str:
    main = [package for package in result.packages if package.main]
    languages = [
        f"{_LANGUAGE_TITLES.get(each.name, each.name.capitalize())} ({_files(each.files)})"
        for each in result.languages
    ]
    types = [
        f"{code(each.name)} at {_place(each.file, each.line)}, used in {_files(each.users)}"
        for each in result.types
    ]
    decisions = [f"{escaped(each.title)} ({_place(each.file)})" for each in result.records]
    skipped = [f"{code(each.file)}: {each.reason}" for each in result.skipped_files]
    blocks = [
        f"# {escaped(title)}",
        f"{escaped(result.about)} ({_place(result.about_file)})" * bool(result.about),
        f"Written in {_some(languages)}." if languages else "It has no code that is analysed.",
        f"Read first: {_some([_place(path) for path in result.guides])}." * bool(result.guides),
        _section("Entry points", _entry_points(result.entry_points)),
        _section("HTTP endpoints", _endpoints(result.endpoints)),
        _section(
            "Main packages", _packages(main, [each for each in result.packages if not each.main])
        ),
        _picture(result.arrows),
        _section("Central types", types),
        _section("Tests", _tests(result.tests)),
        _section("Decisions and learnings", _cut(decisions, "`records`")),
        _section("Not analysed", _cut(skipped, "`status`")),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _entry_points(entries: list[EntryPoint]) -> list[str]:
    rows = [
        f"{_ENTRY_TITLES[entry.kind]}{f' {code(entry.name)}' * bool(entry.name)}: "
        + _place(entry.file, entry.line)
        for entry in entries
        if entry.kind in _ENTRY_TITLES
    ]
    modules = [_place(entry.file, entry.line) for entry in entries if entry.kind == "module"]
    by_folder: dict[str, list[str]] = {}
    for entry in entries:
        if entry.kind == "subcommand":
            by_folder.setdefault(entry.file.rpartition("/")[0], []).append(code(entry.name))
    largest_first = sorted(by_folder.items(), key=lambda pair: -len(pair[1]))
    groups = [f"Subcommands in {_folder(path)}: {_some(names)}" for path, names in largest_first]
    return _cut(rows) + [f"Entry modules: {_some(modules)}"] * bool(modules) + _cut(groups, limit=3)


def _endpoints(groups: list[EndpointGroup]) -> list[str]:
    rows = []
    for group in groups[:_MAX_ROWS]:
        item = group.example
        request = code(f"{','.join(item.methods)} {item.path}".strip())
        handler = f" → {code(item.name)}" * item.name.isidentifier()
        example = f"{request}{handler} at {_place(item.file, item.line)}"
        rows.append(
            f"{group.count} under {code(group.prefix)}, such as " * (group.count > 1) + example
        )
    more = sum(group.count for group in groups[_MAX_ROWS:])
    return rows + [f"and {more} more, which `endpoints` lists"] * bool(more)


def _packages(main: list[Package], smaller: list[Package]) -> list[str]:
    rows = []
    for package in sorted(main, key=lambda package: package.path):
        sentences = [escaped(package.purpose.removesuffix("."))] * bool(package.purpose)
        if package.url_prefixes:
            prefixes = _some([code(prefix) for prefix in package.url_prefixes], _MAX_IN_A_PACKAGE)
            sentences.append(f"Handles requests under {prefixes}")
        in_folders = sum(part.files for part in package.folders)
        is_mostly_folders = len(package.folders) > 1 and in_folders * 2 > package.files
        if is_mostly_folders:
            paths = (posixpath.normpath(f"{package.path}/{part.name}") for part in package.folders)
            sentences.append(f"Holds {_some([_folder(path) for path in paths], _MAX_IN_A_PACKAGE)}")
        is_collection = is_mostly_folders and len(package.folders) >= _MIN_COLLECTION
        if package.most_used and not is_collection:
            names = dict.fromkeys(code(each.name) for each in package.most_used)
            sentences.append(f"Most used: {', '.join(names)}")
        # Where the authors say nothing, the names of the main files say the most.
        further = [] if package.purpose or is_collection else package.main_files[1:]
        then = f", then {' and '.join(map(_place, further))}" * bool(further)
        sentences.append(f"Start at {_place(package.start.file, package.start.line)}{then}.")
        rows.append(f"{_folder(package.path)} ({_files(package.files)}): {'. '.join(sentences)}")
    return rows + [f"Smaller: {_some([_folder(each.path) for each in smaller])}"] * bool(smaller)


def strongest_imports(packages: list[Package]) -> list[Arrow]:
    """Each package's strongest dependencies. The far weaker way of a cycle is left out."""
    paths = {package.path for package in packages}
    strength = {(user.path, used.name): used.files for user in packages for used in user.uses}
    arrows = []
    for user in packages:
        strongest = [used for used in user.uses if used.name in paths][:_MAX_ARROWS]
        arrows += [
            Arrow(user.path, used.name)
            for used in strongest
            if used.files * 2 > strength.get((used.name, user.path), 0)
        ]
    return arrows


def _picture(arrows: list[Arrow]) -> str:
    if not arrows:
        return ""
    paths = list(dict.fromkeys(path for arrow in arrows for path in (arrow.user, arrow.used)))
    nodes = {path: f"p{number}" for number, path in enumerate(paths)}
    labelled: set[str] = set()
    shared = posixpath.dirname(posixpath.commonpath(paths))

    def node(path: str) -> str:
        is_new = path not in labelled
        labelled.add(path)
        label = "root" if path == "." else path.removeprefix(f"{shared}/")
        return nodes[path] + f'["{mermaid_label(label)}"]' * is_new

    lines = [f"  {node(arrow.user)} --> {node(arrow.used)}" for arrow in arrows]
    legend = "An arrow leads from a package to those that it imports most."
    return "\n".join([legend, "", "```mermaid", "flowchart LR", *lines, "```"])


def _tests(folders: list[FileCount]) -> list[str]:
    places = [_folder(own.name) + f" ({own.files})" * (len(folders) > 1) for own in folders]
    total = sum(folder.files for folder in folders)
    return [f"{_files(total)}, in {_some(places, _MAX_ROWS)}"] * bool(folders)


def _section(title: str, rows: list[str]) -> str:
    return "\n".join([f"## {title}", "", *(f"- {row}" for row in rows)]) if rows else ""


def _cut(rows: list[str], command: str = "", limit: int = _MAX_ROWS) -> list[str]:
    more = f"and {len(rows) - limit} more" + f", which {command} lists" * bool(command)
    return [*rows[:limit], more] if len(rows) > limit + 1 else rows


def _some(items: Sequence[str], limit: int = _MAX_IN_A_ROW) -> str:
    if len(items) <= limit + 1:
        return ", ".join(items)
    return f"{', '.join(items[:limit])} and {len(items) - limit} more"


def _place(file: str, line: int = 1) -> str:
    return code(f"{file}:{line}")


def _folder(path: str) -> str:
    return code(f"{path}/")


def _files(count: int) -> str:
    return f"{count:,} file{'s' * (count != 1)}"

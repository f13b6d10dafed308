"""Finds where execution starts: installed commands, programs, libraries and HTTP endpoints.

Each language and framework declares the marks of its own entry points.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import get_args

from ragnav_lsp.frameworks import all_frameworks
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.knowledge import manifests, plain_path
from ragnav_lsp.paths import folder_of, folders_above, join, name_of
from ragnav_lsp.queries import describe, endpoints, targets
from ragnav_lsp.results import EndpointGroup, EndpointItem, EntryKind, EntryPoint
from ragnav_lsp.search import Analysis

_KINDS = get_args(EntryKind)
_DOTTED_NAME = re.compile(r"[\w.]+:[\w.]+")


def entry_points(analysis: Analysis, paths: Collection[str]) -> list[EntryPoint]:
    """Those in these files, by kind and then from the top of the tree down."""
    files = analysis.view.snapshot.files
    projects = {"", *(folder_of(path) for path in files if name_of(path) in manifests.NAMES)}
    installed = [entry for entry in _installed(analysis, projects) if entry.file in paths]
    taken = {entry.file for entry in installed}
    marked = [
        entry
        for path in paths
        if path not in taken and (entry := _marked(analysis, path, projects))
    ]
    return sorted(
        [*installed, *marked],
        key=lambda entry: (_KINDS.index(entry.kind), entry.file.count("/"), entry.file, entry.name),
    )


def _installed(analysis: Analysis, projects: Collection[str]) -> Iterator[EntryPoint]:
    for folder in projects:
        for manifest in manifests.read(analysis.view, folder):
            for name, target in manifest.commands.items():
                if not _DOTTED_NAME.fullmatch(target):
                    yield EntryPoint("command", name, plain_path(join(folder, target)), 1)
                    continue
                for symbol in targets.named(analysis, target.replace(":", "."))[:1]:
                    place = describe.definition(analysis.view, symbol)
                    yield EntryPoint("command", name, place.file, place.line)


def _marked(analysis: Analysis, path: str, projects: Collection[str]) -> EntryPoint | None:
    project = next(folder for folder in folders_above(path) if folder in projects)
    in_project = path.removeprefix(f"{project}/") if project else path
    of_frameworks = (mark for each in all_frameworks().values() for mark in each.entry_marks)
    for mark in (*of_frameworks, *analysis.file(path).language.entry_marks):
        if named := re.fullmatch(mark.path, in_project):
            text = analysis.view.text(path)
            if start := re.search(mark.text, text, re.MULTILINE):
                name = named.groupdict().get("name", "")
                return EntryPoint(mark.kind, name, path, text.count(b"\n", 0, start.start()) + 1)
    return None


def endpoint_groups(analysis: Analysis, paths: Collection[str]) -> list[EndpointGroup]:
    """The endpoints that these files handle, by the first part of their paths, largest first."""
    groups: dict[str, list[EndpointItem]] = {}
    for item in _endpoints(analysis):
        if item.file in paths and item.path.startswith("/"):  # or else its start is not known
            groups.setdefault("/".join(item.path.split("/")[:2]), []).append(item)
    described = (_group(prefix, items) for prefix, items in groups.items())
    return sorted(described, key=lambda group: (-group.count, group.prefix))


@cached
def _endpoints(analysis: Analysis) -> list[EndpointItem]:
    return endpoints.outside_tests(analysis)


def _group(prefix: str, items: list[EndpointItem]) -> EndpointGroup:
    """Its example is the endpoint whose path the most others start with."""
    paths = Counter(item.path for item in items)

    def extensions(item: EndpointItem) -> int:
        return sum(count for path, count in paths.items() if path.startswith(item.path))

    return EndpointGroup(prefix, len(items), max(items, key=extensions))

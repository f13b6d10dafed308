"""Describes each package: its purpose, its main files and definitions, and what it imports."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ragnav_lsp.facts.model import CLASSES
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.knowledge import descriptions, load, plain_path
from ragnav_lsp.knowledge.markdown import code, first_sentence
from ragnav_lsp.paths import folder_of, name_of
from ragnav_lsp.queries import declarations, describe, targets
from ragnav_lsp.queries.overview import entry_points, packages, usage
from ragnav_lsp.results import FileCount, Location, Package
from ragnav_lsp.search import Analysis
from ragnav_lsp.workspace.view import View

_MAIN_FILES = 3
_MAIN_DEFINITIONS = 3
_MAX_MAIN_PACKAGES = 14
_MIN_WEIGHT = 0.01
_MIN_NAME_LENGTH = 3
_MIN_COMMENT_LENGTH = 120


class _Commented(NamedTuple):
    comment: str
    place: Location


def counts(names: Iterable[str]) -> list[FileCount]:
    """Given a name for each file, how many files each name has, the most first."""
    files = Counter(names)
    return [
        FileCount(name, files[name])
        for name in sorted(files, key=lambda name: (-files[name], name))
    ]


class Summaries:
    """`sizes` has the amount of code in each file under the folder `top`."""

    def __init__(
        self, analysis: Analysis, top: str, sizes: Mapping[str, int], used: usage.Usage
    ) -> None:
        self._analysis, self._top, self._sizes, self._usage = analysis, top, sizes, used
        self._members = packages.divide(sizes, top)
        home = {path: folder for folder, paths in self._members.items() for path in paths}
        self._uses: dict[str, list[str]] = {folder: [] for folder in self._members}
        self._importers: Counter[str] = Counter()
        for path, imported in used.imports().items():
            others = [other for other in imported if other in home]
            self._uses[home[path]] += {home[other] for other in others} - {home[path]}
            self._importers.update(others)

    def packages(self) -> list[Package]:
        """The weightiest first. Weight is the share of the code plus the share of the imports."""
        inbound = Counter(folder for used in self._uses.values() for folder in used)
        total = sum(self._sizes.values())
        weights = {
            folder: sum(self._sizes[path] for path in paths) / total
            + inbound[folder] / max(inbound.total(), 1)
            for folder, paths in self._members.items()
        }
        return [
            self._package(folder, rank < _MAX_MAIN_PACKAGES and weights[folder] >= _MIN_WEIGHT)
            for rank, folder in enumerate(sorted(weights, key=lambda each: (-weights[each], each)))
        ]

    def _package(self, folder: str, is_main: bool) -> Package:
        paths, view = self._members[folder], self._analysis.view
        main_files = self._main_files(folder)
        below = (path[len(folder) :].lstrip("/").partition("/") for path in paths)
        most_used = (
            self._usage.most_used(paths, _MAIN_DEFINITIONS, with_functions=True) if is_main else []
        )
        purpose, start = self._stated_purpose(folder), Location(main_files[0])
        if not purpose and folder and (main_type := self._main_type(folder)):
            purpose, start = first_sentence(main_type.comment), main_type.place
        return Package(
            path=folder or ".",
            main=is_main,
            purpose=purpose,
            url_prefixes=[
                group.prefix for group in entry_points.endpoint_groups(self._analysis, set(paths))
            ],
            start=start,
            files=len(paths),
            main_files=main_files,
            most_used=[describe.definition(view, used.symbol) for used in most_used],
            folders=counts(name for name, is_folder, _ in below if is_folder),
            uses=counts(used or "." for used in self._uses[folder]),
        )

    def _main_files(self, folder: str) -> list[str]:
        """Those that are large, much imported, named after the package, or at its top."""
        paths = self._members[folder]
        largest = max(self._sizes[path] for path in paths)
        most_imported = max(1, *(self._importers[path] for path in paths))

        def weight(path: str) -> float:
            is_namesake = self._is_namesake(name_of(path), folder)
            is_at_top = folder_of(path).removesuffix("/src") == folder
            size = self._sizes[path] / largest
            # A small file that all import, such as one of re-exports, is no place to start.
            usual = size + math.sqrt(size) * self._importers[path] / most_imported
            return usual + is_namesake + is_at_top / 2

        return sorted(paths, key=lambda path: -weight(path))[:_MAIN_FILES]

    def _stated_purpose(self, folder: str) -> str:
        """By a room that has the folder for an entry point, or by the folder itself."""
        view = self._analysis.view
        for room in load(view).rooms:
            if room.summary and folder in map(plain_path, room.entry_points):
                return " ".join(room.summary.split())
        is_said_above = folder == self._top
        description = None if is_said_above else descriptions.purpose(view, folder)
        return description.text if description else ""

    def _is_namesake(self, name: str, folder: str) -> bool:
        """Whether a file or a type is named after the package, as `tls.go` is in `mytls`."""
        package_name = name_of(folder) or self._analysis.view.snapshot.root.name
        stem = name.partition(".")[0].lower()
        return len(stem) >= _MIN_NAME_LENGTH and package_name.lower().endswith(stem)

    def _main_type(self, folder: str) -> _Commented | None:
        """Authors who describe no package often describe the type that stands for it.

        That type is named after the package, or has a long comment in a file that is. No one type
        stands for a whole repository.
        """
        view = self._analysis.view
        namesakes: list[_Commented] = []
        others: list[_Commented] = []
        for path in (path for path in self._members[folder] if folder_of(path) == folder):
            facts, name = view.facts(path), name_of(path)
            is_main_file = self._is_namesake(name, folder) or name.startswith("app.")
            for listed in facts.listed():
                is_namesake = self._is_namesake(listed.name, folder)
                if (
                    listed.kind in CLASSES
                    and not listed.container
                    and (is_namesake or is_main_file)
                ):
                    for symbol in targets.defined_at(
                        self._analysis.file(path), listed.name, listed.position
                    ):
                        (namesakes if is_namesake else others).append(_commented(view, symbol))
        candidates = [each for each in namesakes if each.comment]
        candidates = candidates or [
            each for each in others if len(each.comment) >= _MIN_COMMENT_LENGTH
        ]
        return max(candidates, key=lambda each: len(each.comment), default=None)


def _commented(view: View, symbol: Symbol) -> _Commented:
    """A comment that does not start with the type's name gets it, since it is quoted alone."""
    info, path = describe.info(symbol), symbol.file.path
    comment = declarations.documentation(info, view.lines(path))
    if comment and not comment.startswith(f"{symbol.name} "):
        comment = f"{code(symbol.name)}: {comment}"
    return _Commented(comment, Location(path, info.span.line + 1))

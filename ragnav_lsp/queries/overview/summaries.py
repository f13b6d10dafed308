"""Describes each package: its purpose, its main files and definitions, and what it imports."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ragnav_lsp.facts.model import CLASSES
from ragnav_lsp.facts.position import line_of
from ragnav_lsp.knowledge import descriptions, load, plain_path
from ragnav_lsp.knowledge.markdown import first_sentence
from ragnav_lsp.paths import folder_of, name_of
from ragnav_lsp.queries import definitions, describe
from ragnav_lsp.queries.overview import packages, usage
from ragnav_lsp.results import FileCount, Location, Package
from ragnav_lsp.search import Analysis
from ragnav_lsp.workspace.view import View

_MAIN_FILES = 3
_MAIN_DEFINITIONS = 3
_MAX_MAIN_PACKAGES = 14
_MIN_WEIGHT = 0.01
_MIN_COMMENT_LENGTH = 120


class _Commented(NamedTuple):
    name: str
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
        if not purpose and (main_type := self._main_type(folder)):
            purpose, start = first_sentence(main_type.comment), main_type.place
        return Package(
            path=folder or ".",
            main=is_main,
            purpose=purpose,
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
            usual = self._sizes[path] / largest + self._importers[path] / most_imported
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
        return package_name.lower().endswith(name.partition(".")[0].lower())

    def _main_type(self, folder: str) -> _Commented | None:
        """Authors who describe no package often describe the type that stands for it.

        That type is named after the package, or has a long comment in the package's main file.
        """
        view = self._analysis.view
        candidates: list[_Commented] = []
        for path in self._members[folder]:
            name = name_of(path)
            if folder_of(path) == folder and (
                self._is_namesake(name, folder) or name.startswith("app.")
            ):
                candidates += _commented_types(view, path)
            elif folder_of(path) == folder:
                types = _commented_types(view, path)
                candidates += [each for each in types if self._is_namesake(each.name, folder)]
        ranked = [
            (is_namesake, len(each.comment), each)
            for each in candidates
            if (is_namesake := self._is_namesake(each.name, folder))
            or len(each.comment) >= _MIN_COMMENT_LENGTH
        ]
        return max(ranked, key=lambda row: row[:2])[2] if ranked else None


def _commented_types(view: View, path: str) -> Iterator[_Commented]:
    """The file's types whose comments start with their names, and so read well alone."""
    for listed in view.facts(path).listed():
        if listed.kind in CLASSES and not listed.container:
            lines, line = view.lines(path), line_of(listed.position)
            above = "\n".join(lines[definitions.preamble_start(lines, line) : line])
            comment = descriptions.without_comment_marks(above)
            if comment.startswith(f"{listed.name} "):
                yield _Commented(listed.name, comment, Location(path, line + 1))

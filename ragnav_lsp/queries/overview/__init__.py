"""The overview of a repository or a folder, for someone's first day in it.

It is made from the project's own code: tests, examples, vendored and generated files and database
migrations are left out, unless the folder has nothing else. `page` puts it into words.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from msgspec import structs

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.knowledge import descriptions
from ragnav_lsp.languages import language_of
from ragnav_lsp.paths import folder_of, folders_above, is_own_code, is_test
from ragnav_lsp.queries import arguments, describe, records
from ragnav_lsp.queries.overview import entry_points, page, summaries, usage
from ragnav_lsp.results import CentralType, OverviewResult, SkippedFile
from ragnav_lsp.search import Analysis
from ragnav_lsp.workspace.view import View

_CENTRAL_TYPES = 8
_GUIDE = re.compile(
    r"(?:\.github/|docs?/)?(?:readme|contributing|architecture|design|development|hacking)"
    r"(?:\.(?:md|rst|txt))?|(?:\w+-)?docs?/(?:index|readme)\.(?:md|rst|txt)",
    re.IGNORECASE,
)


def overview(analysis: Analysis, path: str) -> OverviewResult:
    view = analysis.view
    folder = _folder(view, path)
    prefix = f"{folder}/" if folder else ""
    inside = sorted(path for path in view.snapshot.keys if path.startswith(prefix))
    code = [path for path in inside if (language := language_of(path)) and not language.host]
    own = [path for path in code if is_own_code(path.removeprefix(prefix))] or code
    unreadable = {path: problem for path in own if (problem := view.facts(path).problem)}
    sizes = {
        path: view.facts(path).size
        for path in own
        if path not in unreadable and view.text(path).strip()
    }
    files = [analysis.file(path) for path in sizes]
    used = usage.Usage(analysis, files)
    packages = summaries.Summaries(analysis, folder, sizes, used).packages()
    package_paths = {package.path for package in packages}
    about = descriptions.about(view, folder)
    result = OverviewResult(
        path=folder,
        markdown="",
        about=about.text if about else "",
        about_file=about.file if about else "",
        guides=_guides(view, prefix),
        languages=summaries.counts(file.language.name for file in files),
        entry_points=entry_points.entry_points(analysis, sizes),
        endpoints=entry_points.endpoint_groups(analysis, sizes),
        packages=packages,
        arrows=page.strongest_imports([package for package in packages if package.main]),
        types=[
            CentralType(**structs.asdict(describe.definition(view, symbol)), users=users)
            for symbol, users in used.central_types(_CENTRAL_TYPES)
        ],
        tests=summaries.counts(_test_folder(path, package_paths) for path in code if is_test(path)),
        records=records.approved(view, folder).items,
        skipped_files=[
            SkippedFile(*pair)
            for pair in sorted({**view.snapshot.skipped, **unreadable}.items())
            if pair[0].startswith(prefix) and is_own_code(pair[0])
        ],
    )
    result.markdown = page.render(result, folder or view.snapshot.root.name)
    return result


def _folder(view: View, path: str) -> str:
    """A file stands for the folder that holds it."""
    place, files = arguments.path_inside("path", path, view.snapshot.root), view.snapshot.files
    if place in files:
        return folder_of(place)
    if place and not any(file.startswith(f"{place}/") for file in files):
        raise ArgumentError(f"path: {path!r:.80} is not a folder with files of this project.")
    return place


def _guides(view: View, prefix: str) -> list[str]:
    inside = (path for path in view.snapshot.files if path.startswith(prefix))
    guides = (path for path in inside if _GUIDE.fullmatch(path, len(prefix)))
    return sorted(guides, key=lambda path: (path.count("/"), "readme" not in path.lower(), path))


def _test_folder(path: str, packages: Collection[str]) -> str:
    """The outermost folder of tests that holds the file, or its package if that lies far above."""
    around = folders_above(path)
    package = next((folder for folder in around if folder in packages), "")
    of_tests = next((folder for folder in reversed(around) if is_test(f"{folder}/")), None)
    if of_tests and (not package or folder_of(of_tests) == package):
        return of_tests
    return package or around[0] or "."

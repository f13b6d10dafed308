"""Which file an `#include` means, with no build to give the search path.

A specifier is the path in quotes, or keeps its opening `<`. It is sought beside the includer, and
then as the end of any path in the repository, of which the nearest count.
"""

from __future__ import annotations

import functools
import posixpath

from ragnav_lsp.facts.tokens import specifier_words
from ragnav_lsp.inference.module_rules import ModuleRules, Project
from ragnav_lsp.paths import folder_of, folders_above

_SYSTEM_HEADERS = frozenset(
    """assert complex ctype dirent dlfcn errno fcntl fenv float glob inttypes limits locale math
    memory poll pthread regex sched search setjmp signal stdarg stdatomic stdbool stddef stdint
    stdio stdlib string strings syslog termios threads time unistd wchar wctype windows""".split()  # noqa: SIM905
)
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++")


def is_header(path: str) -> bool:
    return not path.lower().endswith(_SOURCE_SUFFIXES)


class Includes(ModuleRules):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._included: dict[tuple[str, str], list[str]] = {}

    def find(self, importer: str, specifier: str) -> str | None:
        return next(iter(self.included(importer, specifier)), None)

    def included(self, importer: str, specifier: str) -> list[str]:
        """More than one where they are equally near, as the headers of two platforms are."""
        if (importer, specifier) not in self._included:
            self._included[importer, specifier] = self._search(importer, specifier)
        return self._included[importer, specifier]

    def _search(self, importer: str, specifier: str) -> list[str]:
        path = posixpath.normpath(specifier.removeprefix("<").replace("\\", "/"))
        beside = posixpath.normpath(posixpath.join(folder_of(importer), path))
        if not specifier.startswith("<") and beside in self.project.sources:
            return [beside]
        ending = "/" + path.rpartition("../")[2]
        named = self._by_name.get(posixpath.basename(path), ())
        matches = [each for each in named if f"/{each}".endswith(ending) and each != importer]
        if self.is_standard(specifier):
            matches = [each for each in matches if f"/{each}".endswith(f"/include{ending}")]
        if len(matches) < 2:
            return matches
        around = set(folders_above(importer))
        shared = {each: len(around.intersection(folders_above(each))) for each in matches}
        most = max(shared.values())
        return [each for each in matches if shared[each] == most]

    def is_standard(self, specifier: str) -> bool:
        return specifier.startswith("<") and specifier[1:].removesuffix(".h") in _SYSTEM_HEADERS

    def import_words(self, path: str) -> set[str]:
        return set(specifier_words(posixpath.basename(path))[:1])

    @functools.cached_property
    def _by_name(self) -> dict[str, list[str]]:
        table: dict[str, list[str]] = {}
        for path in sorted(self.project.sources):
            table.setdefault(posixpath.basename(path), []).append(path)
        return table

"""Which file a template's name means, judged by paths alone: loaders are set up in code."""

from __future__ import annotations

import functools
import os
import posixpath
from collections import defaultdict
from typing import NamedTuple

from ragnav_lsp.inference.module_rules import ModuleRules, Project
from ragnav_lsp.languages.templates import FOLDER
from ragnav_lsp.languages.templates.rules import index_words
from ragnav_lsp.paths import folder_of, name_of


class Matches(NamedTuple):
    certain: str | None
    possible: list[str]


class TemplateNames(ModuleRules):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._by_file_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in sorted(project.sources):
            self._by_file_name[name_of(path)].append(path)

    def find(self, importer: str, specifier: str) -> str | None:
        return self.matches(importer, specifier).certain

    def matches(self, importer: str, name: str) -> Matches:
        """A name counts from a folder of templates or, failing that, from any folder.

        Of several files, the one nearest to `importer` is taken, and the others may override it.
        """
        if name.startswith(("./", "../")):
            path = posixpath.normpath(posixpath.join(folder_of(importer), name))
            return Matches(path if path in self.project.sources else None, [])
        name = name.lstrip("/")
        alike = self._by_file_name.get(name_of(name), ())
        paths = [path for path in alike if f"/{path}".endswith(f"/{name}")]
        exact = [path for path in paths if name in names_of(path)]
        if not exact and any(map(FOLDER.search, paths)):
            return Matches(None, paths)
        # A template that extends its own name means the one that it overrides.
        paths = [path for path in exact or paths if path != importer] or exact
        if len(paths) == 1:
            return Matches(paths[0], [])
        nearness = {path: len(os.path.commonpath([importer, path])) for path in paths}
        best = max(nearness.values(), default=0)
        nearest = [path for path in paths if nearness[path] == best]
        certain = nearest[0] if len(nearest) == 1 else None
        return Matches(certain, [path for path in paths if path != certain])

    def import_words(self, path: str) -> set[str]:
        return set(index_words(path))

    def qualifier(self, path: str) -> str:
        folder, name = folder_of(path), name_of(path).lstrip(".").partition(".")[0]
        return f"{folder}/{name}".strip("/").replace("/", ".")


@functools.lru_cache(maxsize=4096)
def names_of(path: str) -> tuple[str, ...]:
    """The names that a loader may know the file by."""
    return tuple(path[folder.end() :] for folder in FOLDER.finditer(path))

"""Finds Python's modules with no configuration and no interpreter.

A module is a path without its suffix; a package is its folder.
"""

from __future__ import annotations

import functools
import posixpath
from collections.abc import Iterator, Mapping, Sequence

from ragnav_lsp.errors import Malformed
from ragnav_lsp.languages.base import PRELUDE, ModuleRules, Project
from ragnav_lsp.languages.python import stdlib
from ragnav_lsp.languages.python.roots import named_roots
from ragnav_lsp.paths import folder_of, folders_above, is_test, join, name_of

_IN_PRELUDE = {
    *("asyncio", "builtins", "collections", "collections.abc", "contextlib", "contextvars", "copy"),
    *("dataclasses", "enum", "functools", "itertools", "queue", "typing", "typing_extensions"),
    "weakref",
}
_STUB_FOLDERS = ("typings", "stubs")
_SCRIPT_FOLDERS = ("scripts", "bin", "examples")


class PythonModules(ModuleRules):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._sources = project.sources
        self._found: dict[tuple[str, str], str | None] = {}
        self._near: dict[str, tuple[str, ...]] = {}

    def find(self, importer: str, specifier: str) -> str | None:
        folder = folder_of(importer)
        if specifier.startswith("."):
            rest = specifier.lstrip(".")
            for _ in range(len(specifier) - len(rest) - 1):
                if not folder:
                    return None
                folder = folder_of(folder)
            module = join(folder, rest.replace(".", "/"))
            return module if not rest or self._exists(module) else None
        key = (self._import_root(folder), specifier)
        if key not in self._found:
            self._found[key] = self._absolute(*key)
        found = self._found[key]
        return self._beside_script(importer, specifier) if found is None else found

    def is_standard(self, specifier: str) -> bool:
        return specifier.partition(".")[0] in stdlib.IN_SOME_VERSION

    def module_of(self, path: str) -> str:
        return f"/{path.rpartition('.')[0]}".removesuffix("/__init__")[1:]

    def files(self, module: str) -> Sequence[str]:
        for stem in (join(module, "__init__"), module):
            if found := [f for s in (".py", ".pyi", ".pyw") if (f := stem + s) in self._sources]:
                return found
        return ()

    def runs_before(self, path: str) -> Sequence[str]:
        folder, _, name = path.rpartition("/")
        if name not in ("__init__.py", "conftest.py"):
            return super().runs_before(path)
        return sorted(p for p in self.project.sources if not folder or p.startswith(f"{folder}/"))

    def submodule(self, module: str, name: str) -> str | None:
        if self._exists(inner := join(module, name)):
            return inner
        if not self.files(module):  # a namespace package may go on under another root
            for top in (module, *folders_above(module)):
                roots = self._far_roots.get(name_of(top), ())
                if top == module or folder_of(top) in roots:
                    rest = join(name_of(top) + module[len(top) :], name)
                    for root in roots:
                        if self._exists(inner := join(root, rest)):
                            return inner
        return None

    def problems(self) -> Mapping[str, str]:
        return {path: cause for path, (_, cause) in self._configured.items() if cause}

    def qualifier(self, path: str) -> str:
        module = self.module_of(path)
        for folder in folders_above(module):
            if folder in self._project_roots and not self._is_package(folder):
                return module[len(folder) :].lstrip("/").replace("/", ".")
        return module.replace("/", ".") or self.project.name

    def _absolute(self, home: str, specifier: str) -> str | None:
        path = specifier.replace(".", "/")
        top = specifier.partition(".")[0]
        if top in stdlib.IN_EVERY_VERSION or top == "typing_extensions":
            if self.files(join(home, top)) and self._exists(join(home, path)):
                return join(home, path)
            return PRELUDE if specifier in _IN_PRELUDE else None
        namespace = None
        for root in self._roots(home, top):
            if self.files(module := join(root, path)):
                return module
            if namespace is None and module in self._folders:
                namespace = module
        if namespace is None and top == self.project.name and self._is_package(""):
            inner = path.partition("/")[2]
            return inner if self._exists(inner) else None
        if namespace is None and f"{top}-stubs" in self._far_roots:
            return self._absolute(home, specifier.replace(top, f"{top}-stubs", 1))
        return namespace

    def _beside_script(self, importer: str, specifier: str) -> str | None:
        """A folder of scripts is an import root even if it has an `__init__.py`.

        In any other package, a neighbour such as `celery.py` merely shares a library's name.
        """
        folder, top = folder_of(importer), specifier.partition(".")[0]
        if name_of(folder) not in _SCRIPT_FOLDERS or top in stdlib.IN_EVERY_VERSION:
            return None
        module = join(folder, specifier.replace(".", "/"))
        return module if self.files(module) and module != self.module_of(importer) else None

    def _roots(self, home: str, top: str) -> Iterator[str]:
        """The folders to import from: those around the importer, then others, nearest first."""
        if home not in self._near:
            around = [f for f in (home, *folders_above(home)) if not (f and self._is_package(f))]
            self._near[home] = tuple(r for f in around for r in (f, join(f, "src")))
        yield from self._near[home]
        # A package among the tests stands in for another only inside the tests.
        others = [
            r for r in self._far_roots.get(top, ()) if is_test(f"{home}/") >= is_test(f"{r}/")
        ]
        shared = {home, *folders_above(home)}
        others.sort(key=lambda r: (-len(shared.intersection(folders_above(f"{r}/"))), len(r), r))
        yield from sorted(others, key=lambda r: name_of(r) in _STUB_FOLDERS)

    def _import_root(self, folder: str) -> str:
        while folder and self._is_package(folder):
            folder = folder_of(folder)
        return folder

    def _is_package(self, folder: str) -> bool:
        stem = join(folder, "__init__.py")
        return stem in self._sources or f"{stem}i" in self._sources

    def _exists(self, module: str) -> bool:
        return bool(self.files(module)) or module in self._folders

    @functools.cached_property
    def _folders(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self._sources}
        for folder in list(folders):
            while folder and (folder := folder_of(folder)) not in folders:
                folders.add(folder)
        return folders

    @functools.cached_property
    def _project_roots(self) -> set[str]:
        """The folders that a project file, or plain custom, puts on the import path."""
        marks = [*self.project.configs, *(p for p in self._sources if p.endswith("/setup.py"))]
        folders = {"", *map(folder_of, marks)}
        customary = ("", "src", "lib", *_STUB_FOLDERS)
        roots = {join(folder, inner) for folder in folders for inner in customary}
        for config, (named, _) in self._configured.items():
            roots |= {posixpath.normpath(posixpath.join(folder_of(config), one)) for one in named}
        return {root for root in roots if root in self._folders}

    @functools.cached_property
    def _configured(self) -> dict[str, tuple[list[str], str]]:
        """For each project file, the roots that it names, or why it cannot be read."""
        found = {}
        for path in self.project.configs:
            try:
                found[path] = named_roots(path, self.project.read_config(path)), ""
            except Malformed as cause:
                found[path] = [], str(cause)
        return found

    @functools.cached_property
    def _far_roots(self) -> dict[str, list[str]]:
        """For each top-level name, the roots that offer it to the whole repository."""
        roots = {root for root in self._project_roots if not self._is_package(root)}
        found: dict[str, list[str]] = {}
        for folder in sorted(self._folders):
            parent = folder_of(folder)
            if parent in roots or (self._is_package(folder) and self._is_outermost(folder)):
                found.setdefault(name_of(folder), []).append(parent)
        for path in sorted(p for p in self._sources if p.rpartition("/")[0] in roots):
            found.setdefault(name_of(path).rpartition(".")[0], []).append(folder_of(path))
        return found

    def _is_outermost(self, package: str) -> bool:
        return not any(folder and self._is_package(folder) for folder in folders_above(package))

"""Resolves Python's imports without an interpreter, by working out a likely `sys.path`.

An absolute import is looked for in this order: in the folder above the importer's top package, in
pytest's `pythonpath` if the importer is a test, in the folders around the importer, in
`package-dir` mappings, and in the roots of the repository's other projects, nearest first.

A module is a path without its suffix, and a package is its folder.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ragnav_lsp.errors import Malformed
from ragnav_lsp.facts.tokens import specifier_words
from ragnav_lsp.inference.module_rules import PRELUDE, ModuleRules, Project
from ragnav_lsp.languages.python import roots, stdlib
from ragnav_lsp.paths import folder_of, folders_above, is_test, join, name_of

_IN_PRELUDE = {
    *("asyncio", "builtins", "collections", "collections.abc", "contextlib", "contextvars", "copy"),
    *("dataclasses", "enum", "functools", "itertools", "queue", "typing", "typing_extensions"),
    "weakref",
}
_SUFFIXES = (".py", ".pyi", ".pyw")
_PROJECT_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
_STUB_FOLDERS = ("typings", "stubs")
_SCRIPT_FOLDERS = ("scripts", "bin", "examples")


class _SearchPath(NamedTuple):
    """The import roots of one importer, before those of other projects."""

    leading: tuple[str, ...]
    """These come before the standard library. The first is the importer's own root."""
    nearby: tuple[str, ...]


class _PackageDir(NamedTuple):
    """The project in the folder `project` installs `folder` as the package `name`."""

    name: str
    folder: str
    project: str


class PythonModules(ModuleRules):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._sources = project.sources
        self._resolved: dict[tuple[_SearchPath, str], str | None] = {}
        self._search_paths: dict[tuple[str, bool], _SearchPath] = {}
        self._problems: dict[str, str] = {}

    def find(self, importer: str, specifier: str) -> str | None:
        if specifier.startswith("."):
            return self._relative(importer, specifier)
        key = (self._search_path(importer), specifier)
        if key not in self._resolved:
            self._resolved[key] = self._absolute(*key)
        module = self._resolved[key]
        return self._beside_script(importer, specifier) if module is None else module

    def is_standard(self, specifier: str) -> bool:
        return specifier.partition(".")[0] in stdlib.IN_SOME_VERSION

    def module_of(self, path: str) -> str:
        return f"/{path.rpartition('.')[0]}".removesuffix("/__init__")[1:]

    def files(self, module: str) -> Sequence[str]:
        for stem in (join(module, "__init__"), module):
            if files := [stem + suffix for suffix in _SUFFIXES if stem + suffix in self._sources]:
                return files
        return ()

    def runs_before(self, path: str) -> Sequence[str]:
        folder, _, name = path.rpartition("/")
        if name not in ("__init__.py", "conftest.py"):
            return super().runs_before(path)
        prefix = f"{folder}/" if folder else ""
        return sorted(source for source in self._sources if source.startswith(prefix))

    def submodule(self, module: str, name: str) -> str | None:
        if self._exists(inner := join(module, name)):
            return inner
        if self._package_dirs:
            mapped = self._mapped(module, f"{self._dotted_name(module)}.{name}")
            if (remapped := next(mapped, None)) is not None:
                return remapped
        if not self.files(module):  # a namespace package may go on under another root
            for top in (module, *folders_above(module)):
                other_roots = self._roots_by_name.get(name_of(top), ())
                if top == module or folder_of(top) in other_roots:
                    rest = join(name_of(top) + module[len(top) :], name)
                    for root in other_roots:
                        if self._exists(inner := join(root, rest)):
                            return inner
        return None

    def problems(self) -> Mapping[str, str]:
        return self._problems if self._settings else {}

    def import_words(self, path: str) -> set[str]:
        # A package that `package-dir` renames can also be imported by the name of its folder.
        return super().import_words(path) | set(specifier_words(name_of(self.module_of(path)))[-1:])

    def qualifier(self, path: str) -> str:
        return self._dotted_name(self.module_of(path))

    def _dotted_name(self, module: str) -> str:
        for folder in (module, *folders_above(module)):
            rest = module[len(folder) :].lstrip("/")
            if folder in self._mapped_names:
                return join(self._mapped_names[folder], rest).replace("/", ".")
            if rest and folder in self._project_roots and not self._is_package(folder):
                return rest.replace("/", ".")
        return module.replace("/", ".") or self.project.name

    def _relative(self, importer: str, specifier: str) -> str | None:
        rest = specifier.lstrip(".")
        levels_up = len(specifier) - len(rest) - 1
        folders = folders_above(importer)
        module = None
        if levels_up < len(folders):
            module = join(folders[levels_up], rest.replace(".", "/"))
            module = module if not rest or self._exists(module) else None
        if self._package_dirs:  # then the tree of packages is not the tree of folders
            package = self._dotted_name(folders[0]).split(".")
            if levels_up < len(package):
                name = ".".join(filter(None, [*package[: len(package) - levels_up], rest]))
                if module is None or self._dotted_name(module) != name:
                    renamed = self.find(importer, name)
                    return module if renamed is None else renamed
        return module

    def _absolute(self, search_path: _SearchPath, specifier: str) -> str | None:
        path = specifier.replace(".", "/")
        top = specifier.partition(".")[0]
        if top in stdlib.IN_EVERY_VERSION or top == "typing_extensions":
            for root in search_path.leading:
                if self.files(join(root, top)) and self._exists(join(root, path)):
                    return join(root, path)
            return PRELUDE if specifier in _IN_PRELUDE else None
        namespace = None
        for module in self._candidates(search_path, specifier):
            if self.files(module):
                return module
            if namespace is None and module in self._folders:
                namespace = module
        if namespace is None and top == self.project.name and self._is_package(""):
            inner = path.partition("/")[2]
            return inner if self._exists(inner) else None
        if namespace is None and f"{top}-stubs" in self._roots_by_name:
            return self._absolute(search_path, specifier.replace(top, f"{top}-stubs", 1))
        if namespace is None:
            return next(self._mapped(search_path.leading[0], specifier), None)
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

    def _candidates(self, search_path: _SearchPath, specifier: str) -> Iterator[str]:
        """The places where an absolute import may lead, in the order of the module's docstring."""
        path, own_root = specifier.replace(".", "/"), search_path.leading[0]
        yield from (join(root, path) for root in search_path.leading + search_path.nearby)
        yield from self._mapped(own_root, specifier)
        # A package among the tests stands in for another only inside the tests.
        others = [
            root
            for root in self._roots_by_name.get(specifier.partition(".")[0], ())
            if is_test(f"{own_root}/") or not is_test(f"{root}/")
        ]
        others.sort(key=lambda root: (-_shared_depth(own_root, root), len(root), root))
        others.sort(key=lambda root: name_of(root) in _STUB_FOLDERS)
        yield from (join(root, path) for root in others)

    def _mapped(self, near: str, name: str) -> Iterator[str]:
        """The modules that `package-dir` gives this dotted name, nearest project first."""
        for entry in sorted(
            self._package_dirs, key=lambda entry: -_shared_depth(near, entry.project)
        ):
            if f"{name}.".startswith(f"{entry.name}."):
                module = join(entry.folder, name[len(entry.name) + 1 :].replace(".", "/"))
                if self._exists(module):
                    yield module
            elif entry.name.startswith(f"{name}."):  # a namespace package without a folder
                yield join(entry.project, name.replace(".", "/"))

    def _search_path(self, importer: str) -> _SearchPath:
        key = folder, in_tests = folder_of(importer), is_test(importer)
        if key not in self._search_paths:
            pythonpath = self._pythonpath(importer)
            while folder and self._is_package(folder):
                folder = folder_of(folder)
            around = [
                root
                for above in (folder, *folders_above(folder))
                if not (above and self._is_package(above))
                for root in (above, join(above, "src"))
            ]
            if in_tests:
                self._search_paths[key] = _SearchPath((folder, *pythonpath), tuple(around))
            else:
                around += [root for root in pythonpath if not is_test(f"{root}/")]
                self._search_paths[key] = _SearchPath((folder,), tuple(around))
        return self._search_paths[key]

    def _pythonpath(self, importer: str) -> list[str]:
        """From the one file that pytest would use: the nearest above the importer."""
        for folder in folders_above(importer):
            for name in roots.PYTEST_FILES:
                settings = self._settings.get(join(folder, name))
                if settings and settings.pythonpath is not None:
                    return settings.pythonpath
        return []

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
    def _settings(self) -> dict[str, roots.ImportSettings]:
        """By file. One that cannot be parsed has empty settings, and is noted in `_problems`."""
        scripts = (
            path for path in self._sources if path.endswith("/setup.py") or path == "setup.py"
        )
        settings = {}
        for path in (*self.project.configs, *sorted(scripts)):
            try:
                settings[path] = roots.parse(path, self.project.read_config(path))
            except Malformed as cause:
                settings[path], self._problems[path] = roots.ImportSettings(), str(cause)
        return settings

    @functools.cached_property
    def _package_dirs(self) -> list[_PackageDir]:
        """Longest name first, since the entry of a subpackage overrides its parent's."""
        entries = [
            _PackageDir(name, folder, folder_of(path))
            for path, settings in self._settings.items()
            for name, folder in settings.package_dirs.items()
            if self._exists(folder)
        ]
        return sorted(entries, key=lambda entry: -len(entry.name))

    @functools.cached_property
    def _mapped_names(self) -> dict[str, str]:
        """The dotted name of each mapped folder, and of the namespace packages above it."""
        names = {}
        for entry in self._package_dirs:
            for namespace in folders_above(entry.name.replace(".", "/"))[:-1]:
                if not self._exists(module := join(entry.project, namespace)):
                    names[module] = namespace.replace("/", ".")
        return names | {entry.folder: entry.name for entry in self._package_dirs}

    @functools.cached_property
    def _project_roots(self) -> set[str]:
        """The folders that a project file, or plain convention, puts on the import path."""
        projects = {folder_of(path) for path in self._settings if name_of(path) in _PROJECT_FILES}
        usual = ("", "src", "lib", *_STUB_FOLDERS)
        folders = {join(project, inner) for project in ("", *projects) for inner in usual}
        folders = folders.union(*(settings.roots for settings in self._settings.values()))
        return (folders & self._folders) - self._mapped_names.keys()

    @functools.cached_property
    def _roots_by_name(self) -> dict[str, list[str]]:
        """For each top-level name, the roots that offer it to the whole repository."""
        plain = {root for root in self._project_roots if not self._is_package(root)}
        by_name: dict[str, list[str]] = {}
        for folder in sorted(self._folders):
            parent = folder_of(folder)
            if parent in plain or (self._is_package(folder) and self._is_outermost(folder)):
                by_name.setdefault(name_of(folder), []).append(parent)
        for path in sorted(path for path in self._sources if path.rpartition("/")[0] in plain):
            by_name.setdefault(name_of(path).rpartition(".")[0], []).append(folder_of(path))
        return by_name

    def _is_outermost(self, package: str) -> bool:
        return not any(folder and self._is_package(folder) for folder in folders_above(package))


def _shared_depth(folder: str, other: str) -> int:
    """How many folders are, or hold, both."""
    return len({folder, *folders_above(folder)} & {other, *folders_above(other)})

"""Finds packages, their crates and their dependencies from `Cargo.toml`, with no toolchain.

What these rules call a module is a file. Which module declares which is a matter of the source,
and so of `module_tree`.
"""

from __future__ import annotations

import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from ragnav_lsp.inference.module_rules import ModuleRules, Project
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.paths import folder_of, folders_above, join, located, name_of

STANDARD_CRATES = ("std", "core", "alloc")
_FOLDER_FILES = ("mod.rs", "lib.rs", "main.rs")
_DISCOVERED = re.compile(r"(src/bin|tests|examples|benches)/([^/]+?)(?:/main)?\.rs")

CrateKind = Literal["lib", "bin", "test", "example", "bench", "build"]
_KINDS: dict[str, CrateKind] = {
    "src/bin": "bin",
    "tests": "test",
    "examples": "example",
    "benches": "bench",
}
_AUTO_DISCOVERY = {
    "bin": "autobins",
    "test": "autotests",
    "example": "autoexamples",
    "bench": "autobenches",
}


class _Dependency(Struct):
    package: str = ""
    path: str = ""
    workspace: bool = False


class _Dependencies(Struct, rename="kebab"):
    dependencies: dict[str, str | _Dependency] = {}
    dev_dependencies: dict[str, str | _Dependency] = {}
    build_dependencies: dict[str, str | _Dependency] = {}


class _Target(Struct, rename="kebab"):
    name: str = ""
    path: str = ""
    required_features: tuple[str, ...] = ()


class _PackageTable(Struct):
    name: str = ""
    build: str | bool = True
    autobins: bool = True
    autotests: bool = True
    autoexamples: bool = True
    autobenches: bool = True


class _Manifest(_Dependencies):
    package: _PackageTable | None = None
    workspace: _Dependencies | None = None
    target: dict[str, _Dependencies] = {}
    lib: _Target = msgspec.field(default_factory=_Target)
    bin: list[_Target] = []
    test: list[_Target] = []
    example: list[_Target] = []
    bench: list[_Target] = []


class Crate(NamedTuple):
    """One target of the package in `folder`. `name` is as Cargo spells it."""

    kind: CrateKind
    name: str
    folder: str
    features: tuple[str, ...] = ()
    """Those without which Cargo does not build it."""

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")


class RustModules(ModuleRules):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._problems: dict[str, str] = {}
        self._manifests = {folder_of(path): self._read(path) for path in project.configs}
        self._packages: dict[str, list[str]] = {}
        """The folders of the packages of each name."""
        self._libraries: dict[str, str] = {}
        """The root file of the library in each folder."""
        self._crates: dict[str, Crate] = {}
        self._externs: dict[str | None, dict[str, str | None]] = {}
        self._reached: dict[str, set[str]] = {}
        for path in project.sources:
            self._discover(path)
        for folder, manifest in self._manifests.items():
            if manifest.package:
                self._packages.setdefault(manifest.package.name, []).append(folder)
                self._add_declared_crates(folder, manifest, manifest.package)

    def _read(self, path: str) -> _Manifest:
        """A manifest that cannot be read is taken for that of a package named as its folder."""
        try:
            return msgspec.convert(tomllib.loads(self.project.read_config(path)), _Manifest)
        except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
            self._problems[path] = f"it is not a valid Cargo manifest ({error})"
            return _Manifest(package=_PackageTable(name_of(folder_of(path)) or self.project.name))

    def problems(self) -> Mapping[str, str]:
        return self._problems

    def _discover(self, path: str) -> None:
        folder = self.package_of(path)
        if folder is not None and (match := _DISCOVERED.fullmatch(path[len(folder) :].lstrip("/"))):
            kind = _KINDS[match[1]]
            if getattr(self._manifests[folder].package, _AUTO_DISCOVERY[kind]):
                self._crates[path] = Crate(kind, match[2], folder)

    def _add_declared_crates(
        self, folder: str, manifest: _Manifest, package: _PackageTable
    ) -> None:
        script = package.build if isinstance(package.build, str) else "build.rs"
        self._crates[located(folder, script)] = Crate("build", "build", folder)
        self._crates[join(folder, "src/main.rs")] = Crate("bin", package.name, folder)
        for place, kind in _KINDS.items():
            for target in getattr(manifest, kind):
                crate = Crate(kind, target.name, folder, target.required_features)
                usual = [f"{place}/{target.name}{ending}" for ending in (".rs", "/main.rs")]
                usual += ["src/main.rs"] if kind == "bin" else []
                paths = (located(folder, path) for path in (target.path, *usual) if path)
                if root := next((path for path in paths if path in self.project.sources), None):
                    self._crates[root] = crate
        library = located(folder, manifest.lib.path or "src/lib.rs")
        if library in self.project.sources:
            self._libraries[folder] = library
            self._crates[library] = Crate("lib", manifest.lib.name or package.name, folder)

    def package_of(self, path: str) -> str | None:
        """The folder of the package that holds the file."""
        around = (folder for folder in folders_above(path) if folder in self._manifests)
        return next((folder for folder in around if self._manifests[folder].package), None)

    def crate_at(self, path: str) -> Crate | None:
        """The crate whose root the file is."""
        return self._crates.get(path)

    def crates_of(self, folder: str, kind: CrateKind) -> list[str]:
        """The root files of a package's crates of one kind."""
        own = (
            path
            for path, crate in self._crates.items()
            if (crate.folder, crate.kind) == (folder, kind)
        )
        return sorted(own)

    def roots_named(self, name: str) -> Sequence[str]:
        roots = {
            path: crate for path, crate in self._crates.items() if crate.kind in ("lib", "bin")
        }
        libraries = [p for p in self._libraries.values() if roots[p].identifier == name]
        return libraries or [
            p for p, crate in roots.items() if name in (crate.identifier, forms.CRATE)
        ]

    def externs(self, path: str) -> Mapping[str, str | None]:
        """The crates that a file may name, each with its root file if it is the repository's."""
        folder = self.package_of(path)
        if folder not in self._externs:
            self._externs[folder] = dict(self._dependencies(folder)) if folder is not None else {}
        return self._externs[folder]

    def can_reach(self, user: str, used: str) -> bool:
        """False if both files are in packages, and the first's does not depend on the second's."""
        start, goal = self.package_of(user), self.package_of(used)
        if start is None or goal is None or start == goal or self._problems:
            return True
        if start not in self._reached:
            reached = self._reached[start] = {start}
            pending = [user]
            while pending:
                for root in filter(None, self.externs(pending.pop()).values()):
                    if (folder := self._crates[root].folder) not in reached:
                        reached.add(folder)
                        pending.append(root)
        return goal in self._reached[start]

    def _dependencies(self, folder: str) -> Iterator[tuple[str, str | None]]:
        manifest = self._manifests[folder]
        for table in (manifest, *manifest.target.values()):
            listed = table.build_dependencies | table.dev_dependencies | table.dependencies
            for key, written in listed.items():
                base, dependency = self._inherited(folder, key, written)
                root = self._library_of(base, dependency, key)
                is_renamed = root is None or dependency.package
                yield key.replace("-", "_") if is_renamed else self._name_of(root), root
        if own := self._libraries.get(folder):
            yield self._name_of(own), own

    def _name_of(self, root: str | None) -> str:
        return self._crates[root or ""].identifier

    def _inherited(
        self, folder: str, key: str, written: str | _Dependency
    ) -> tuple[str, _Dependency]:
        """A dependency as its workspace gives it, and the folder that its path starts from."""
        if isinstance(written, _Dependency) and written.workspace:
            for above in (folder, *folders_above(folder)):
                if above in self._manifests and (workspace := self._manifests[above].workspace):
                    folder, written = above, workspace.dependencies.get(key, "")
                    break
        return folder, written if isinstance(written, _Dependency) else _Dependency()

    def _library_of(self, folder: str, dependency: _Dependency, key: str) -> str | None:
        """With no path, a package of that name in the repository is a patch or a vendored copy."""
        if dependency.path:
            return self._libraries.get(located(folder, dependency.path))
        named = self._packages.get(dependency.package or key, [])
        nearest = sorted(named, key=lambda other: -len(posixpath.commonprefix([folder, other])))
        return self._libraries.get(nearest[0]) if nearest else None

    def find(self, importer: str, specifier: str) -> str | None:
        """The file of a `mod` declaration."""
        files = _declared_files(importer, specifier, self._owns_folder(importer))
        return next(
            (path for path in files if path in self.project.sources and path != importer), None
        )

    def _owns_folder(self, path: str) -> bool:
        return name_of(path) in _FOLDER_FILES or path in self._crates

    def likely_parents(self, path: str) -> list[str]:
        """The files that would declare this one by the usual layout."""
        folder = folder_of(folder_of(path) if name_of(path) == "mod.rs" else path)
        usual = [f"{folder}.rs", *(join(folder, name) for name in _FOLDER_FILES)]
        return [other for other in usual if other in self.project.sources and other != path]

    def is_standard(self, specifier: str) -> bool:
        return specifier in STANDARD_CRATES

    def import_words(self, path: str) -> set[str]:
        return set(re.findall(r"\w+", stem_of(path))[-1:])


def stem_of(path: str) -> str:
    """The name of the module that the file is by the usual layout."""
    return name_of(folder_of(path)) if name_of(path) == "mod.rs" else name_of(path)[: -len(".rs")]


def _declared_files(importer: str, specifier: str, owns_folder: bool) -> Iterator[str]:
    """A file that was itself loaded by `#[path]` owns its folder too, so both places are tried."""
    own, inner = folder_of(importer), importer.removesuffix(".rs")
    if specifier.startswith(forms.BY_PATH):
        relative = specifier.removeprefix(forms.BY_PATH)
        yield from (located(folder, f"{relative}.rs") for folder in (own, inner))
    elif specifier.startswith(forms.BY_NAME):
        relative = specifier.removeprefix(forms.BY_NAME)
        for folder in (own, inner) if owns_folder else (inner, own):
            yield from (located(folder, relative + ending) for ending in (".rs", "/mod.rs"))

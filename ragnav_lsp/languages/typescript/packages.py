"""The repository's packages: what each `package.json` offers, and which one a name means."""

from __future__ import annotations

import functools
from collections.abc import Collection, Mapping
from typing import Any

from msgspec import Struct

from ragnav_lsp.languages.typescript.configs import ConfigFiles, Fields, locate
from ragnav_lsp.languages.typescript.patterns import best_key, glob_matches, without_braces
from ragnav_lsp.paths import SOURCE, folder_of, folders_above, join, name_of, standing

_ENTRIES = ("source", "types", "typings", "module", "main")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_BY_PATH = ("file:", "link:", "portal:", "workspace:.")


class Package(Struct, frozen=True):
    folder: str
    name: str
    entries: list[str]
    """The files that stand for the package when it has no `exports`, best first."""
    exports: Mapping[str, Any] | None
    imports: Mapping[str, Any]
    dependencies: Mapping[str, str]
    tsconfig: str


def split(specifier: str) -> tuple[str, str]:
    """`@scope/name/a/b` as `@scope/name` and `./a/b`. A bare name has the subpath `.`."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


def targets(table: Mapping[str, Any], subpath: str, conditions: Collection[str]) -> list[str]:
    """What `exports` or `imports` offers for `subpath`: under `conditions`, then under others."""
    if (best := best_key(table, subpath)) is None:
        return []
    found, pending = [], [table[best[0]]]
    while pending and (value := pending.pop()) is not None:  # null hides the subpath
        if isinstance(value, str):
            found.append(value.replace("*", best[1]))
        elif isinstance(value, list):
            pending += [inner for inner in reversed(value) if inner is not None]
        elif isinstance(value, dict):
            ordered = sorted(value, key=lambda condition: condition not in conditions)
            pending += [value[condition] for condition in reversed(ordered)]
    return found


class Packages:
    def __init__(self, files: ConfigFiles) -> None:
        self._files = files
        self._at: dict[str, Package | None] = {}
        self._members: dict[str, list[str]] = {}

    def at(self, folder: str) -> Package | None:
        if folder not in self._at:
            path = join(folder, "package.json")
            self._at[folder] = self._read(path) if path in self._files.paths else None
        return self._at[folder]

    def around(self, path: str) -> list[Package]:
        """The packages that hold `path`, nearest first."""
        return [package for folder in folders_above(path) if (package := self.at(folder))]

    def named(self, name: str, importer: str) -> Package | None:
        """The package that installing would put in reach of `importer` under `name`."""
        around = self.around(importer)
        for package in around:
            wanted = package.dependencies.get(name, "")
            if wanted.startswith(_BY_PATH):
                return self.at(locate(package.folder, wanted.partition(":")[2]))
            if wanted.startswith("npm:"):
                return None
            if wanted.startswith("workspace:") and wanted.rfind("@") > len("workspace:"):
                name = wanted[len("workspace:") : wanted.rfind("@")]
            if package.name == name:
                return package
        candidates = self._by_name.get(name, [])
        above = folders_above(importer)
        if workspaces := [globs for folder in above if (globs := self._workspace(folder))]:
            candidates = [p for p in candidates if any(_is_member(p, g) for g in workspaces)]
        else:  # other tools link packages too, but hardly fixtures and examples
            candidates = [p for p in candidates if standing(f"{p.folder}/") == SOURCE]
        return max(
            candidates, key=lambda p: len({*above} & {*folders_above(p.folder)}), default=None
        )

    def read_all(self) -> None:
        for folder in map(folder_of, self._files.paths):
            self.at(folder)
            self._workspace(folder)

    @functools.cached_property
    def local_names(self) -> list[str]:
        """The dependencies that stand for a package of the repository under another name."""
        return [
            name
            for packages in map(self.at, map(folder_of, self._files.paths))
            for name, wanted in (packages.dependencies.items() if packages else ())
            if wanted.startswith(_BY_PATH) or (wanted.startswith("workspace:") and "@" in wanted)
        ]

    @functools.cached_property
    def _by_name(self) -> dict[str, list[Package]]:
        found: dict[str, list[Package]] = {}
        for path in sorted(self._files.paths, key=lambda path: (path.count("/"), path)):
            if name_of(path) == "package.json" and (package := self.at(folder_of(path))):
                found.setdefault(package.name, []).append(package)
        found.pop("", None)
        return found

    def _read(self, path: str) -> Package:
        fields = self._files.fields(path)
        return Package(
            folder_of(path),
            (fields.text("name") or "").strip(),
            [entry for key in _ENTRIES if (entry := fields.text(key))],
            _exports(fields),
            fields.table("imports").values,
            {
                name: wanted
                for key in _DEPENDENCIES
                if fields.values.get(key)
                for name, wanted in fields.table(key).values.items()
                if isinstance(wanted, str)
            },
            fields.text("tsconfig") or "tsconfig.json",
        )

    def _workspace(self, folder: str) -> list[str]:
        """The globs of the members of a workspace at `folder`. One with a `!` leaves some out."""
        if folder not in self._members:
            written = self._pnpm_members(join(folder, "pnpm-workspace.yaml"))
            if self.at(folder):
                fields = self._files.fields(join(folder, "package.json"))
                if isinstance(fields.values.get("workspaces"), dict):
                    written += fields.table("workspaces").texts("packages")
                else:
                    written += fields.texts("workspaces")
            self._members[folder] = [
                "!" * glob.startswith("!") + locate(folder, glob.removeprefix("!"))
                for one in written
                for glob in without_braces(one)
            ]
        return self._members[folder]

    def _pnpm_members(self, path: str) -> list[str]:
        if path not in self._files.paths:
            return []
        import yaml

        report = functools.partial(self._files.report, path)
        try:
            values = yaml.load(self._files.text(path), yaml.BaseLoader) or {}
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            report("it is not valid YAML" + (f" (at line {mark.line + 1})" if mark else ""))
            return []
        if not isinstance(values, dict):
            report("it must list its folders under 'packages'")
            return []
        return [glob for glob in Fields(values, report).texts("packages") if glob]


def _exports(fields: Fields) -> Mapping[str, Any] | None:
    """`exports` in its long form, by subpath."""
    written = fields.values.get("exports")
    if isinstance(written, str | list):
        return {".": written}
    table = fields.table("exports").values
    if not table:
        return None
    return table if any(key.startswith(".") for key in table) else {".": table}


def _is_member(package: Package, globs: list[str]) -> bool:
    matching = [glob for glob in globs if glob_matches(glob.removeprefix("!"), package.folder)]
    return bool(matching) and not any(glob.startswith("!") for glob in matching)

"""Reads each `package.json`, and finds the package of the repository that a name means.

Nothing is installed, so the links that a package manager would make are worked out from workspace
globs and from `file:` and `workspace:` dependencies.
"""

from __future__ import annotations

import functools
import posixpath
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from msgspec import Struct

from ragnav_lsp.errors import Malformed
from ragnav_lsp.languages.typescript.configs import ConfigFiles, Fields, locate
from ragnav_lsp.languages.typescript.patterns import best_key, workspace_members
from ragnav_lsp.paths import SOURCE, folder_of, folders_above, join, name_of, standing

_ENTRIES = ("source", "types", "typings", "module", "main")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_BY_PATH = ("file:", "link:", "portal:", "workspace:.")


class Package(Struct, frozen=True):
    folder: str
    name: str
    is_esm: bool
    """Whether its `type` is `module`."""
    entries: Mapping[str, str]
    """By field, the files that stand for the package when it has no `exports`, best first."""
    exports: Mapping[str, object] | None
    imports: Mapping[str, object]
    dependencies: Mapping[str, str]
    tsconfig: str


def split_specifier(specifier: str) -> tuple[str, str]:
    """`@scope/name/a/b` as `@scope/name` and `./a/b`. A bare name has the subpath `.`."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


def targets(table: Mapping[str, object], subpath: str, conditions: Set[str]) -> list[list[str]]:
    """What `exports` or `imports` offers for `subpath`, in groups to try in turn.

    Node's own choice comes first. That file is often not built, so the targets of other conditions
    follow. Those for the other kind of import, `require` or `import`, are a last group.
    """
    if (match := best_key(table, subpath)) is None:
        return []
    other_kind = {"import", "require"} - conditions
    leaves = sorted(_leaves(table[match.key]), key=lambda leaf: not leaf.conditions <= conditions)
    same, other = list[str](), list[str]()
    for leaf in leaves:
        if leaf.target is not None:
            group = other if leaf.conditions & other_kind else same
            group.append(leaf.target.replace("*", match.star))
        elif leaf.conditions <= conditions:  # null hides the subpath
            break
    return [group for group in (same, other) if group]


class _Leaf(NamedTuple):
    """A target, with the conditions that lead to it."""

    target: str | None
    conditions: frozenset[str]


def _leaves(tree: object) -> Iterator[_Leaf]:
    pending = [(tree, frozenset[str]())]
    while pending:
        value, conditions = pending.pop()
        if value is None or isinstance(value, str):
            yield _Leaf(value, conditions)
        elif isinstance(value, list):
            pending += [(item, conditions) for item in reversed(value) if item is not None]
        elif isinstance(value, dict):
            pending += [(value[key], conditions | {key}) for key in reversed(value)]


class Packages:
    def __init__(self, files: ConfigFiles) -> None:
        self._files = files
        self._at: dict[str, Package | None] = {}
        self._globs: dict[str, list[str]] = {}
        self._member_folders: dict[str, set[str]] = {}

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
        if workspaces := [folder for folder in above if self._workspace_globs(folder)]:
            members = [self._members(folder) for folder in workspaces] if candidates else []
            candidates = [
                package
                for package in candidates
                if any(package.folder in folders for folders in members)
            ]
        else:  # other tools link packages too, but hardly fixtures and examples
            candidates = [
                package for package in candidates if standing(f"{package.folder}/") == SOURCE
            ]
        return max(
            candidates,
            key=lambda package: len({*above} & {*folders_above(package.folder)}),
            default=None,
        )

    def read_all(self) -> None:
        for folder in map(folder_of, self._files.paths):
            self.at(folder)
            if self._workspace_globs(folder):
                self._members(folder)

    @functools.cached_property
    def local_names(self) -> list[str]:
        """The dependencies that stand for a package of the repository under another name."""
        return [
            name
            for package in map(self.at, map(folder_of, self._files.paths))
            for name, wanted in (package.dependencies.items() if package else ())
            if wanted.startswith(_BY_PATH) or (wanted.startswith("workspace:") and "@" in wanted)
        ]

    @functools.cached_property
    def _by_name(self) -> dict[str, list[Package]]:
        by_name: dict[str, list[Package]] = {}
        for path in sorted(self._files.paths, key=lambda path: (path.count("/"), path)):
            if name_of(path) == "package.json" and (package := self.at(folder_of(path))):
                by_name.setdefault(package.name, []).append(package)
        by_name.pop("", None)
        return by_name

    def _read(self, path: str) -> Package:
        fields = self._files.fields(path)
        return Package(
            folder_of(path),
            (fields.text("name") or "").strip(),
            fields.values.get("type") == "module",
            {key: entry for key in _ENTRIES if (entry := fields.text(key))},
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

    def _workspace_globs(self, folder: str) -> list[str]:
        """The globs of the members of a workspace at `folder`. One with a `!` leaves some out."""
        if folder not in self._globs:
            globs = self._pnpm_members(join(folder, "pnpm-workspace.yaml"))
            if self.at(folder):
                fields = self._files.fields(join(folder, "package.json"))
                if isinstance(fields.values.get("workspaces"), dict):
                    globs += fields.table("workspaces").texts("packages")
                else:
                    globs += fields.texts("workspaces")
            self._globs[folder] = [
                "!" * glob.startswith("!") + (locate("", glob.removeprefix("!")) or ".")
                for glob in globs
            ]
        return self._globs[folder]

    def _members(self, workspace: str) -> set[str]:
        """The folders of the packages that belong to the workspace at the folder `workspace`."""
        if workspace not in self._member_folders:
            folders = set(map(folder_of, self._files.paths))
            relative = [posixpath.relpath(f"/{folder}", f"/{workspace}") for folder in folders]
            try:
                selected = workspace_members(relative, self._workspace_globs(workspace))
            except Malformed as cause:
                path = join(workspace, "pnpm-workspace.yaml")
                path = path if path in self._files.paths else join(workspace, "package.json")
                self._files.report(path, str(cause))
                selected = []
            self._member_folders[workspace] = {locate(workspace, folder) for folder in selected}
        return self._member_folders[workspace]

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


def _exports(fields: Fields) -> Mapping[str, object] | None:
    """`exports` in its long form, by subpath."""
    exports = fields.values.get("exports")
    if isinstance(exports, str | list):
        return {".": exports}
    table = fields.table("exports").values
    if not table:
        return None
    return table if any(key.startswith(".") for key in table) else {".": table}

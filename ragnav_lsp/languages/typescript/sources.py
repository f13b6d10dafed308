"""Finds the source file behind a path that an import or a `package.json` names.

It tries extensions and `index` files in TypeScript's order. A path into build output that does not
exist yet is mapped back to its source, by `outDir` or else by the usual layouts.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec import Struct

from ragnav_lsp.languages.typescript.configs import below, locate
from ragnav_lsp.languages.typescript.packages import Package, Packages, targets
from ragnav_lsp.languages.typescript.tsconfig import TsConfigs
from ragnav_lsp.paths import folder_of, folders_above, join, name_of

_EXTENSION = re.compile(r"(?:\.d\.[cm]?ts|\.[cm]?[jt]s|\.[jt]sx|\.vue|\.svelte)\Z")
_EXTENSIONS = (
    *(".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    *(".mts", ".d.mts", ".mjs", ".cts", ".d.cts", ".cjs", ".vue"),
)
_SOURCE_EXTENSIONS = {
    ".js": (".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    ".jsx": (".tsx", ".ts", ".d.ts", ".jsx", ".js"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
}
_BUILD_FOLDERS = ("dist", "build", "lib", "out")


class ImportOptions(Struct, frozen=True):
    """The settings under which an import is resolved."""

    conditions: frozenset[str]
    """For the `exports` and `imports` of a package."""
    module_suffixes: tuple[str, ...]


class SourceFinder:
    def __init__(
        self,
        sources: Collection[str],
        packages: Packages,
        tsconfigs: TsConfigs,
        options: ImportOptions,
    ) -> None:
        self._sources, self._packages, self._tsconfigs = sources, packages, tsconfigs
        self.options = options

    def file_or_folder(self, path: str) -> str | None:
        return self._file(path) or self.folder(path)

    def folder(self, path: str) -> str | None:
        package = self._packages.at(path)
        return self._main(package) if package else self._index(path)

    def in_package(self, package: Package, subpath: str) -> str | None:
        """What another package gets when it imports `subpath` of `package`."""
        if package.exports is not None:
            return self._exported(package, package.exports, subpath)
        if subpath == ".":
            return self._main(package)
        path = locate(package.folder, subpath)
        in_src = locate(join(package.folder, "src"), subpath)
        return self.file_or_folder(path) or self.unbuilt(path) or self.file_or_folder(in_src)

    def entry_point(self, package: Package, entries: list[str], subpath: str | None) -> str | None:
        """The source behind the first of `entries` that has one."""
        paths = [locate(package.folder, entry) for entry in entries]
        if source := first(self._file(path) or self._index(path) for path in paths):
            return source
        scripts = [path for path in paths if split_extension(path)[1] or "." not in name_of(path)]
        return first(map(self._by_out_dir, scripts)) or first(
            map(self._any_extension, _usual_sources(package.folder, scripts, subpath))
        )

    def unbuilt(self, path: str) -> str | None:
        """The source of a file that an import names inside a build folder."""
        if source := self._by_out_dir(path):
            return source
        for package in self._packages.around(path)[:1]:
            top, _, rest = (below(package.folder, path) or "").partition("/")
            if top in _BUILD_FOLDERS and join(package.folder, top) not in self._folders:
                return self._any_extension(join(package.folder, join("src", rest)))
        return None

    def _exported(self, package: Package, exports: Mapping[str, object], key: str) -> str | None:
        groups = targets(exports, key, self.options.conditions)
        return first(self.entry_point(package, entries, key) for entries in groups)

    def _main(self, package: Package) -> str | None:
        if not package.entries and (source := self._exported(package, package.exports or {}, ".")):
            return source
        if "require" in self.options.conditions:  # `module` names the build for ES imports
            entries = [entry for field, entry in package.entries.items() if field != "module"]
            if source := self.entry_point(package, entries, "."):
                return source
        return self.entry_point(package, [*package.entries.values()] or ["index"], ".")

    def _file(self, path: str) -> str | None:
        stem, extension = split_extension(path)
        extensions = _SOURCE_EXTENSIONS.get(extension, (extension,))
        return self._existing(stem, extensions) or self._existing(path)

    def _index(self, folder: str) -> str | None:
        return self._existing(join(folder, "index"))

    def _by_out_dir(self, path: str) -> str | None:
        return first(map(self._any_extension, self._tsconfigs.sources_of(path)))

    def _any_extension(self, path: str) -> str | None:
        """Ignores the extension of `path`, since a bundler may give its output any."""
        stem = split_extension(path)[0]
        return self._file(path) or self._existing(stem) or self._index(stem)

    def _existing(self, stem: str, extensions: Iterable[str] = _EXTENSIONS) -> str | None:
        for extension in extensions:
            for suffix in self.options.module_suffixes:
                if (path := stem + suffix + extension) in self._sources:
                    return path
        return None

    @functools.cached_property
    def _folders(self) -> set[str]:
        parents = set(map(folder_of, self._sources))
        return parents.union(*map(folders_above, parents))


def _usual_sources(folder: str, built: list[str], subpath: str | None) -> Iterator[str]:
    """Where a package keeps the source of `built` if no `outDir` says: in `src`, or at its top."""
    inside = [rest.split("/") for path in built if (rest := below(folder, path))]
    inside = [names for names in inside if names[0] not in ("", "..")]
    if not inside:
        return
    for root in (join(folder, "src"), folder):
        for names in inside:
            # Builds nest by format, as in `dist/esm`. An index belongs to its folder, though.
            kept = 2 if split_extension(names[-1])[0] == "index" and subpath != "." else 1
            for dropped in range(len(names) - kept + 1):
                yield join(root, "/".join(names[dropped:]))
        if subpath is not None:
            yield locate(root, "index" if subpath == "." else subpath)


def split_extension(path: str) -> tuple[str, str]:
    """The stem and the extension of a script. For any other file the extension is empty."""
    match = _EXTENSION.search(path)
    return (path[: match.start()], match[0]) if match else (path, "")


def first(paths: Iterable[str | None]) -> str | None:
    return next(filter(None, paths), None)

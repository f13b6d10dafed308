"""`tsconfig.json` and `jsconfig.json`: what each says about imports, and which a file follows."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping

from msgspec import Struct

from ragnav_lsp.languages.typescript.configs import ConfigFiles, Fields, below, locate
from ragnav_lsp.languages.typescript.packages import Packages, split, targets
from ragnav_lsp.languages.typescript.patterns import best_key, glob_matches
from ragnav_lsp.paths import folder_of, folders_above, join, name_of

_MAIN = "tsconfig.json"
_OWN_FOLDER = "${configDir}"


class TsConfig(Struct, frozen=True):
    """A file with all that it extends. Every path and glob starts at the repository's root."""

    path: str
    base_url: str | None
    paths: Mapping[str, list[str]]
    root_dirs: list[str]
    root_dir: str | None
    out_dirs: list[str]
    conditions: list[str]
    include: list[str]
    exclude: list[str]
    files: list[str]
    references: list[str]

    def covers(self, path: str) -> bool:
        return path in self.files or (_any(self.include, path) and not _any(self.exclude, path))

    def aliased(self, specifier: str) -> list[str]:
        """Where `paths`, or else `baseUrl`, says to look for `specifier`."""
        if best := best_key(self.paths, specifier):
            return [locate("", target.replace("*", best[1])) for target in self.paths[best[0]]]
        return [] if self.base_url is None else [locate(self.base_url, specifier)]

    def merged(self, path: str) -> list[str]:
        """The places that `rootDirs` makes one with `path`."""
        inside = [rest for root in self.root_dirs if (rest := below(root, path)) is not None]
        return [join(root, min(inside, key=len)) for root in self.root_dirs] if inside else []

    def source_roots(self) -> list[str]:
        """The folders that the output may mirror. Without `rootDir` that depends on the inputs."""
        if self.root_dir is not None:
            return [self.root_dir]
        folder = folder_of(self.path)
        included = [
            folder_of(glob.partition("*")[0]) if "*" in glob else glob for glob in self.include
        ]
        return [*included, join(folder, "src"), folder]


def _any(globs: list[str], path: str) -> bool:
    return any(glob_matches(join(glob, "**"), path) for glob in globs)


class TsConfigs:
    def __init__(self, files: ConfigFiles, packages: Packages) -> None:
        self._files, self._packages = files, packages
        self._configs: dict[str, TsConfig] = {}
        self._followed: dict[str, list[TsConfig]] = {}
        self._offered: dict[str, list[TsConfig]] = {}
        self._in_folder: dict[str, list[str]] = {}
        for path in sorted(files.paths, key=lambda p: (name_of(p) != _MAIN, name_of(p), p)):
            if name_of(path).endswith(".json") and name_of(path) != "package.json":
                self._in_folder.setdefault(folder_of(path), []).append(path)

    def followed_by(self, path: str) -> list[TsConfig]:
        """The nearest configurations that include `path`.

        Tests and scripts are often left out of the one beside them and still run with its
        aliases, so then that one comes first.
        """
        if path not in self._followed:
            levels = [found for folder in folders_above(path) if (found := self._at(folder))]
            covering = ([config for config in level if config.covers(path)] for level in levels)
            found = next(covering, [])
            if levels and not found:
                beside = [c for c in levels[0] if below(folder_of(c.path), path) is not None]
                found = beside + next(filter(None, covering), [])
            self._followed[path] = found
        return self._followed[path]

    def sources_of(self, built: str) -> Iterator[str]:
        """The paths that some `outDir` may have made `built` from."""
        for folder in (built, *folders_above(built)):
            for config in self._by_output.get(folder, ()):
                for root in config.source_roots():
                    yield join(root, below(folder, built) or "")

    def read_all(self) -> list[TsConfig]:
        return [self._config(path) for paths in self._in_folder.values() for path in paths]

    @functools.cached_property
    def _by_output(self) -> dict[str, list[TsConfig]]:
        found: dict[str, list[TsConfig]] = {}
        for config in self.read_all():
            for folder in config.out_dirs:
                found.setdefault(folder, []).append(config)
        return found

    def _at(self, folder: str) -> list[TsConfig]:
        """The folder's configurations, each followed by the projects that it refers to."""
        if folder not in self._in_folder:
            return []
        if folder not in self._offered:
            found: dict[str, TsConfig] = {}
            pending = self._in_folder[folder][::-1]
            while pending:
                if (path := pending.pop()) not in found:
                    found[path] = self._config(path)
                    pending += reversed(found[path].references)
            self._offered[folder] = list(found.values())
        return self._offered[folder]

    def _config(self, path: str) -> TsConfig:
        if path not in self._configs:
            self._configs[path] = self._read(path)
        return self._configs[path]

    def _read(self, path: str) -> TsConfig:
        home = folder_of(path)
        top = [(folder_of(one), self._files.fields(one)) for one in self._chain(path)]
        options = [(folder, fields.table("compilerOptions")) for folder, fields in top]

        def place(folder: str, written: str) -> str:
            if written.startswith(_OWN_FOLDER):
                return locate(home, f"./{written.removeprefix(_OWN_FOLDER)}")
            return locate(folder, written)

        def places(layers: list[tuple[str, Fields]], key: str) -> list[str]:
            folder, fields = _setting(layers, key)
            return [place(folder, written) for written in fields.texts(key)]

        def option(key: str) -> str | None:
            folder, fields = _setting(options, key)
            written = fields.text(key)
            return None if written is None else place(folder, written)

        base_url = option("baseUrl")
        folder, fields = _setting(options, "paths")
        base, paths = folder if base_url is None else base_url, fields.table("paths")
        lists_inputs = any(key in one.values for _, one in top for key in ("files", "include"))
        return TsConfig(
            path,
            base_url,
            {key: [place(base, one) for one in paths.texts(key)] for key in paths.values},
            places(options, "rootDirs"),
            option("rootDir"),
            [out for key in ("outDir", "declarationDir") if (out := option(key)) is not None],
            _setting(options, "customConditions")[1].texts("customConditions"),
            places(top, "include") if lists_inputs else [home],
            places(top, "exclude"),
            places(top, "files"),
            list(self._references(path)),
        )

    def _chain(self, path: str) -> list[str]:
        """`path` and all that it extends, each before those that it overrides."""
        chain, pending = {path: None}, self._bases(path)
        while pending:
            if (base := pending.pop()) == path:
                self._files.report(path, "it extends itself, through a circle of files")
            elif base not in chain:
                chain[base] = None
                pending += self._bases(base)
        return list(chain)

    def _bases(self, path: str) -> list[str]:
        found = []
        for written in self._files.fields(path).texts("extends"):
            if written.startswith((".", "/")):
                tried = [locate(folder_of(path), written)]
            elif package := self._packages.named(split(written)[0], path):
                subpath = split(written)[1]
                offered = targets(package.exports or {}, subpath, ("require", "types", "default"))
                offered.append(package.tsconfig if subpath == "." else subpath)
                tried = [locate(package.folder, one) for one in offered]
            else:
                continue  # an installed preset, which knows nothing of this repository's folders
            if base := self._existing(tried):
                found.append(base)
            elif not any("node_modules" in one.split("/") for one in tried):
                cause = "which is not a tsconfig*.json or jsconfig*.json of this repository"
                self._files.report(path, f"it extends {written!r:.100}, {cause}")
        return found

    def _references(self, path: str) -> Iterator[str]:
        for reference in self._files.fields(path).tables("references"):
            written = reference.text("path")
            if written and (found := self._existing([locate(folder_of(path), written)])):
                yield found

    def _existing(self, tried: list[str]) -> str | None:
        spellings = (p for one in tried for p in (one, f"{one}.json", join(one, _MAIN)))
        return next((path for path in spellings if path in self._files.paths), None)


def _setting(layers: list[tuple[str, Fields]], key: str) -> tuple[str, Fields]:
    """The layer that decides `key`, and the folder that its paths start from."""
    return next((layer for layer in layers if key in layer[1].values), layers[0])

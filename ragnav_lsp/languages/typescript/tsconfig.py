"""Reads `tsconfig.json` and `jsconfig.json`, and finds the ones that apply to a source file.

Each is merged with the files that it extends into one `TsConfig`, whose paths start at the root.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from ragnav_lsp.languages.typescript.configs import ConfigFiles, Fields, below, locate
from ragnav_lsp.languages.typescript.packages import Packages, split_specifier, targets
from ragnav_lsp.languages.typescript.patterns import best_key, is_included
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
    module_kind: str
    """The option `module` in lower case, or else what `moduleResolution` implies for it."""
    module_suffixes: tuple[str, ...]
    include: list[str]
    exclude: list[str]
    files: list[str]
    references: list[str]

    def covers(self, path: str) -> bool:
        if path in self.files:
            return True
        return is_included(path, self.include) and not is_included(path, self.exclude)

    def aliased(self, specifier: str) -> list[str]:
        """Where `paths`, or else `baseUrl`, says to look for `specifier`."""
        if match := best_key(self.paths, specifier):
            return [locate("", target.replace("*", match.star)) for target in self.paths[match.key]]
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


class TsConfigs:
    def __init__(self, files: ConfigFiles, packages: Packages) -> None:
        self._files, self._packages = files, packages
        self._configs: dict[str, TsConfig] = {}
        self._followed: dict[str, list[TsConfig]] = {}
        self._at_folder: dict[str, list[TsConfig]] = {}
        self._in_folder: dict[str, list[str]] = {}
        for path in sorted(files.paths, key=lambda path: (name_of(path) != _MAIN, name_of(path))):
            if name_of(path).endswith(".json") and name_of(path) != "package.json":
                self._in_folder.setdefault(folder_of(path), []).append(path)

    def followed_by(self, path: str) -> list[TsConfig]:
        """The nearest configurations that include `path`.

        Tests and scripts are often left out of the one beside them and still run with its
        aliases, so then that one comes first.
        """
        if path not in self._followed:
            levels = [level for folder in folders_above(path) if (level := self._at(folder))]
            covering = ([config for config in level if config.covers(path)] for level in levels)
            configs = next(covering, [])
            if levels and not configs:
                beside = [
                    config
                    for config in levels[0]
                    if below(folder_of(config.path), path) is not None
                ]
                configs = beside + next(filter(None, covering), [])
            self._followed[path] = configs
        return self._followed[path]

    def sources_of(self, built: str) -> Iterator[str]:
        """The paths that some `outDir` may have made `built` from."""
        for folder in (built, *folders_above(built)):
            for config in self._by_output.get(folder, ()):
                for root in config.source_roots():
                    yield join(root, below(folder, built) or "")

    def read_all(self) -> list[TsConfig]:
        """Every configuration, with the projects of any file name that `references` lead to."""
        configs = (config for folder in self._in_folder for config in self._at(folder))
        return list({config.path: config for config in configs}.values())

    @functools.cached_property
    def _by_output(self) -> dict[str, list[TsConfig]]:
        by_output: dict[str, list[TsConfig]] = {}
        for config in self.read_all():
            for folder in config.out_dirs:
                by_output.setdefault(folder, []).append(config)
        return by_output

    def _at(self, folder: str) -> list[TsConfig]:
        """The folder's configurations, each followed by the projects that it refers to."""
        if folder not in self._in_folder:
            return []
        if folder not in self._at_folder:
            configs: dict[str, TsConfig] = {}
            pending = self._in_folder[folder][::-1]
            while pending:
                if (path := pending.pop()) not in configs:
                    configs[path] = self._config(path)
                    pending += reversed(configs[path].references)
            self._at_folder[folder] = list(configs.values())
        return self._at_folder[folder]

    def _config(self, path: str) -> TsConfig:
        if path not in self._configs:
            self._configs[path] = self._read(path)
        return self._configs[path]

    def _read(self, path: str) -> TsConfig:
        home = folder_of(path)
        top = [_Layer(folder_of(file), self._files.fields(file)) for file in self._chain(path)]
        options = [_Layer(folder, fields.table("compilerOptions")) for folder, fields in top]

        def place(folder: str, written: str) -> str:
            if written.startswith(_OWN_FOLDER):
                return locate(home, f"./{written.removeprefix(_OWN_FOLDER)}")
            return locate(folder, written)

        def places(layers: list[_Layer], key: str) -> list[str]:
            folder, fields = _deciding(layers, key)
            return [place(folder, written) for written in fields.texts(key)]

        def option(key: str) -> str | None:
            folder, fields = _deciding(options, key)
            written = fields.text(key)
            return None if written is None else place(folder, written)

        def word(key: str) -> str:
            return (_deciding(options, key).fields.text(key) or "").lower()

        resolution = word("moduleResolution")
        base_url = option("baseUrl")
        folder, fields = _deciding(options, "paths")
        base, paths = folder if base_url is None else base_url, fields.table("paths")
        lists_inputs = any(
            key in layer.fields.values for layer in top for key in ("files", "include")
        )
        return TsConfig(
            path,
            base_url,
            {key: [place(base, target) for target in paths.texts(key)] for key in paths.values},
            places(options, "rootDirs"),
            option("rootDir"),
            [out for key in ("outDir", "declarationDir") if (out := option(key)) is not None],
            _deciding(options, "customConditions").fields.texts("customConditions"),
            word("module") or (resolution if resolution in ("node16", "nodenext") else ""),
            tuple(_deciding(options, "moduleSuffixes").fields.texts("moduleSuffixes")) or ("",),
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
        """The files that `path` extends directly."""
        bases = []
        for written in self._files.fields(path).texts("extends"):
            name, subpath = split_specifier(written)
            if written.startswith((".", "/")):
                tried = [locate(folder_of(path), written)]
            elif package := self._packages.named(name, path):
                groups = targets(package.exports or {}, subpath, {"require", "types", "default"})
                entries = [
                    *itertools.chain(*groups),
                    package.tsconfig if subpath == "." else subpath,
                ]
                tried = [locate(package.folder, entry) for entry in entries]
            else:
                continue  # an installed preset, which knows nothing of this repository's folders
            if any("node_modules" in place.split("/") for place in tried):
                continue
            if base := self._existing(tried):
                bases.append(base)
            else:
                cause = "which is missing, empty, ignored or outside the repository"
                self._files.report(path, f"it extends {written!r:.100}, {cause}")
        return bases

    def _references(self, path: str) -> Iterator[str]:
        for reference in self._files.fields(path).tables("references"):
            written = reference.text("path")
            if written and (project := self._existing([locate(folder_of(path), written)])):
                yield project

    def _existing(self, tried: list[str]) -> str | None:
        """The first place that is a file, as it stands or with `.json` or `/tsconfig.json`."""
        for place in tried:
            paths = (place, f"{place}.json", join(place, _MAIN))
            # The usual names come first, since each other path is one more to check for changes.
            usual = (path for path in paths if path in self._files.paths)
            if path := next(itertools.chain(usual, filter(self._files.exists, paths)), None):
                return path
        return None


class _Layer(NamedTuple):
    """What one file of an `extends` chain says, and the folder that its paths start from."""

    folder: str
    fields: Fields


def _deciding(layers: list[_Layer], key: str) -> _Layer:
    return next((layer for layer in layers if key in layer.fields.values), layers[0])

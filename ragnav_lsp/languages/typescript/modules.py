"""Resolves the imports of TypeScript and JavaScript with nothing installed and nothing built.

A specifier becomes a path through the importer's tsconfig or through a package of the repository,
and `SourceFinder` finds the file behind that path. A module is the path of a file. A script and the
declaration file beside it are one module. Only a path among the project's sources is ever an
answer, so nothing leads out of the repository.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence

from ragnav_lsp.facts.tokens import specifier_words
from ragnav_lsp.inference.module_rules import ModuleRules, Project
from ragnav_lsp.languages.typescript import DYNAMIC, REQUIRED
from ragnav_lsp.languages.typescript.configs import ConfigFiles, locate
from ragnav_lsp.languages.typescript.packages import Packages, split_specifier, targets
from ragnav_lsp.languages.typescript.sources import (
    ImportOptions,
    SourceFinder,
    first,
    split_extension,
)
from ragnav_lsp.languages.typescript.tsconfig import TsConfigs
from ragnav_lsp.paths import folder_of, name_of

_DECLARED_IN = {".js": ".d.ts", ".jsx": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
_CONVENTIONAL_ALIASES = {
    "$lib": ("src/lib",),
    **dict.fromkeys(("@", "~"), ("src", "app", ".")),
    **dict.fromkeys(("@@", "~~"), (".",)),
}
_CONDITIONS = frozenset({"source", "types", "node", "module-sync", "default"})
# Those that need no `node:` prefix. Node adds new modules only with the prefix.
_NODE_BUILTINS = {
    *("assert", "assert/strict", "async_hooks", "buffer", "child_process", "cluster", "console"),
    *("constants", "crypto", "dgram", "diagnostics_channel", "dns", "dns/promises", "domain"),
    *("events", "fs", "fs/promises", "http", "http2", "https", "inspector", "inspector/promises"),
    *("module", "net", "os", "path", "path/posix", "path/win32", "perf_hooks", "process"),
    *("punycode", "querystring", "readline", "readline/promises", "repl", "stream"),
    *("stream/consumers", "stream/promises", "stream/web", "string_decoder", "sys", "timers"),
    *("timers/promises", "tls", "trace_events", "tty", "url", "util", "util/types", "v8", "vm"),
    *("wasi", "worker_threads", "zlib"),
}


class ScriptModules(ModuleRules):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._sources = project.sources
        self._configs = ConfigFiles(project)
        self._packages = Packages(self._configs)
        self._tsconfigs = TsConfigs(self._configs, self._packages)
        self._finders: dict[ImportOptions, SourceFinder] = {}
        self._resolved: dict[tuple[str, str], str | None] = {}

    def find(self, importer: str, specifier: str) -> str | None:
        if (importer, specifier) not in self._resolved:
            self._resolved[importer, specifier] = self._resolve(importer, specifier)
        return self._resolved[importer, specifier]

    def is_standard(self, specifier: str) -> bool:
        specifier = specifier.lstrip(REQUIRED + DYNAMIC)
        return specifier.startswith("node:") or specifier in _NODE_BUILTINS

    def module_of(self, path: str) -> str:
        stem, extension = split_extension(path)
        scripts = (stem + script for script, types in _DECLARED_IN.items() if types == extension)
        return next((script for script in scripts if script in self._sources), path)

    def files(self, module: str) -> Sequence[str]:
        stem, extension = split_extension(module)
        if extension in _DECLARED_IN and (types := stem + _DECLARED_IN[extension]) in self._sources:
            return module, types
        return (module,)

    def problems(self) -> Mapping[str, str]:
        self._packages.read_all()
        self._tsconfigs.read_all()
        return self._configs.problems()

    def import_words(self, path: str) -> set[str]:
        stem = name_of(split_extension(path)[0])
        stems = {stem.removesuffix(suffix) for suffix in self._module_suffixes}
        names = [*stems, ".", *self._renaming_aliases, *self._packages.local_names]
        if "index" in stems:
            names.append(name_of(folder_of(path)))
        for package in self._packages.around(path):
            names += [package.name, name_of(package.folder), *package.imports]
        return {max(specifier_words(name), key=len) for name in names if name}

    def qualifier(self, path: str) -> str:
        stem, extension = split_extension(path)
        is_component = extension in (".vue", ".svelte")  # which is known by its folder's name
        return (stem.removesuffix("/index") if is_component else stem).replace("/", ".")

    @functools.cached_property
    def _module_suffixes(self) -> set[str]:
        return {""}.union(*(config.module_suffixes for config in self._tsconfigs.read_all()))

    @functools.cached_property
    def _renaming_aliases(self) -> list[str]:
        """The keys of `paths` under which a specifier need not end in the file's name."""
        return [
            key
            for config in self._tsconfigs.read_all()
            for key, places in config.paths.items()
            if not all(place.endswith("*") for place in places)
        ]

    def _resolve(self, importer: str, prefixed: str) -> str | None:
        specifier = prefixed.lstrip(REQUIRED + DYNAMIC)
        is_require = prefixed.startswith(REQUIRED) or (
            not prefixed.startswith(DYNAMIC) and self._compiles_to_commonjs(importer)
        )
        is_relative = specifier.partition("/")[0] in (".", "..")
        resolve = self._relative if is_relative else self._bare
        path = resolve(self._finder(importer, is_require), importer, specifier)
        return path and self.module_of(path)

    def _compiles_to_commonjs(self, path: str) -> bool:
        """Whether the file's `import` statements become calls of `require`."""
        if path.endswith((".cjs", ".cts", ".mjs", ".mts")):
            return path.endswith((".cjs", ".cts"))
        for config in self._tsconfigs.followed_by(path)[:1]:
            if config.module_kind.startswith("node"):
                return not any(package.is_esm for package in self._packages.around(path)[:1])
            return config.module_kind == "commonjs"
        return False

    def _finder(self, importer: str, is_require: bool) -> SourceFinder:
        configs = self._tsconfigs.followed_by(importer)
        custom = (config.conditions for config in configs)
        options = ImportOptions(
            _CONDITIONS.union(["require" if is_require else "import"], *custom),
            configs[0].module_suffixes if configs else ("",),
        )
        if options not in self._finders:
            finder = SourceFinder(self._sources, self._packages, self._tsconfigs, options)
            self._finders[options] = finder
        return self._finders[options]

    def _relative(self, finder: SourceFinder, importer: str, specifier: str) -> str | None:
        path = locate(folder_of(importer), specifier)
        look_up = finder.folder if name_of(specifier) in ("", ".", "..") else finder.file_or_folder
        configs = self._tsconfigs.followed_by(importer)
        merged = (other for config in configs for other in config.merged(path))
        return look_up(path) or first(map(look_up, merged)) or finder.unbuilt(path)

    def _bare(self, finder: SourceFinder, importer: str, specifier: str) -> str | None:
        if not specifier or specifier.startswith(("/", "node:")):
            return None
        configs = self._tsconfigs.followed_by(importer)
        aliased = [path for config in configs for path in config.aliased(specifier)]
        resolve = self._subpath_import if specifier.startswith("#") else self._package_import
        return (
            first(map(finder.file_or_folder, aliased))
            or first(map(finder.unbuilt, aliased))
            or resolve(finder, importer, specifier)
            or (None if aliased else self._conventional_alias(finder, importer, specifier))
        )

    def _conventional_alias(
        self, finder: SourceFinder, importer: str, specifier: str
    ) -> str | None:
        """Bundlers set these up in code or in generated files. No package can have such a name."""
        alias, _, rest = specifier.partition("/")
        if alias not in _CONVENTIONAL_ALIASES or not (around := self._packages.around(importer)):
            return None
        home = around[0].folder
        paths = (
            locate(home, f"{folder}/{rest}".rstrip("/")) for folder in _CONVENTIONAL_ALIASES[alias]
        )
        return first(map(finder.file_or_folder, paths))

    def _subpath_import(self, finder: SourceFinder, importer: str, specifier: str) -> str | None:
        """Resolves `#name` through the `imports` of the importer's own package."""
        for package in self._packages.around(importer)[:1]:
            for entries in targets(package.imports, specifier, finder.options.conditions):
                if not entries[0].startswith("./"):
                    return self._package_import(finder, importer, entries[0])
                own = [entry for entry in entries if entry.startswith("./")]
                if source := finder.entry_point(package, own, None):
                    return source
        return None

    def _package_import(self, finder: SourceFinder, importer: str, specifier: str) -> str | None:
        name, subpath = split_specifier(specifier)
        package = self._packages.named(name, importer)
        return finder.in_package(package, subpath) if package else None

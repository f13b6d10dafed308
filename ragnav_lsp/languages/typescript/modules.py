"""Finds the modules of TypeScript and JavaScript with nothing installed and nothing built.

A module is the path of a file. A script and the declaration file beside it are one module. Only a
path among the project's sources is ever an answer, so nothing leads out of the repository.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ragnav_lsp.facts.builder import specifier_words
from ragnav_lsp.languages.base import PRELUDE, ModuleRules, Project
from ragnav_lsp.languages.typescript import DYNAMIC, REQUIRED
from ragnav_lsp.languages.typescript.configs import ConfigFiles, below, locate
from ragnav_lsp.languages.typescript.packages import Package, Packages, split, targets
from ragnav_lsp.languages.typescript.tsconfig import TsConfigs
from ragnav_lsp.paths import folder_of, folders_above, join, name_of

_SUFFIX = re.compile(r"(?:\.d\.[cm]?ts|\.[cm]?[jt]s|\.[jt]sx)\Z")
_PROBED = (
    ".ts",
    ".tsx",
    ".d.ts",
    ".js",
    ".jsx",
    ".mts",
    ".d.mts",
    ".mjs",
    ".cts",
    ".d.cts",
    ".cjs",
)
_WRITTEN_AS = {
    ".js": (".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    ".jsx": (".tsx", ".ts", ".d.ts", ".jsx", ".js"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
}
_DECLARED_IN = {".js": ".d.ts", ".jsx": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
_CONDITIONS = ("source", "types", "node", "default")
_IN_PRELUDE = ("react", "preact", "preact/hooks", "preact/compat")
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
_BUILD_FOLDERS = ("dist", "build", "lib", "out")


class ScriptModules(ModuleRules):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._sources = project.sources
        self._configs = ConfigFiles(project)
        self._packages = Packages(self._configs)
        self._tsconfigs = TsConfigs(self._configs, self._packages)
        self._found: dict[tuple[str, str], str | None] = {}

    def find(self, importer: str, specifier: str) -> str | None:
        key, prefix = (importer, specifier), specifier[:1]
        specifier = specifier.lstrip(REQUIRED + DYNAMIC)
        if specifier in _IN_PRELUDE and not self._packages.named(specifier, importer):
            return PRELUDE
        relative = specifier.partition("/")[0] in (".", "..")
        if key not in self._found:
            if relative:
                path = self._relative(importer, specifier)
            else:
                path = self._bare(importer, specifier, prefix)
            self._found[key] = path and self.module_of(path)
        return self._found[key]

    def is_standard(self, specifier: str) -> bool:
        specifier = specifier.lstrip(REQUIRED + DYNAMIC)
        return specifier.startswith("node:") or specifier in _NODE_BUILTINS

    def module_of(self, path: str) -> str:
        stem, suffix = _parts(path)
        scripts = (stem + script for script, types in _DECLARED_IN.items() if types == suffix)
        return self._first(scripts) or path

    def files(self, module: str) -> Sequence[str]:
        stem, suffix = _parts(module)
        if suffix in _DECLARED_IN and (types := stem + _DECLARED_IN[suffix]) in self._sources:
            return module, types
        return (module,)

    def problems(self) -> Mapping[str, str]:
        self._packages.read_all()
        self._tsconfigs.read_all()
        return self._configs.problems()

    def import_words(self, path: str) -> set[str]:
        stem = _parts(path)[0]
        packages = self._packages.around(path)
        names = [name_of(stem), ".", *self._renaming_aliases]
        if name_of(stem) == "index":
            names.append(name_of(folder_of(path)))
        for package in packages:
            names += [package.name, name_of(package.folder), *package.imports]
        names += self._packages.local_names
        return {max(specifier_words(name), key=len) for name in names if name}

    @functools.cached_property
    def _renaming_aliases(self) -> list[str]:
        """The keys of `paths` under which a specifier need not end in the file's name."""
        return [
            key
            for config in self._tsconfigs.read_all()
            for key, places in config.paths.items()
            if not all(place.endswith("*") for place in places)
        ]

    def qualifier(self, path: str) -> str:
        return _parts(path)[0].replace("/", ".")

    def _relative(self, importer: str, specifier: str) -> str | None:
        path = locate(folder_of(importer), specifier)
        look = self._folder if name_of(specifier) in ("", ".", "..") else self._written
        if found := look(path):
            return found
        merged = (p for c in self._tsconfigs.followed_by(importer) for p in c.merged(path))
        return _any(map(look, merged)) or self._unbuilt(path)

    def _bare(self, importer: str, specifier: str, prefix: str) -> str | None:
        if not specifier or specifier.startswith(("/", "node:")):
            return None
        configs = self._tsconfigs.followed_by(importer)
        aliased = [path for config in configs for path in config.aliased(specifier)]
        if found := _any(map(self._written, aliased)) or _any(map(self._unbuilt, aliased)):
            return found
        conditions = {*_CONDITIONS, *(one for config in configs for one in config.conditions)}
        is_commonjs = prefix != DYNAMIC and importer.endswith((".cjs", ".cts"))
        conditions.add("require" if prefix == REQUIRED or is_commonjs else "import")
        if not specifier.startswith("#"):
            return self._exported(importer, specifier, conditions)
        for package in self._packages.around(importer)[:1]:
            offered = targets(package.imports, specifier, conditions)
            own = [target for target in offered if target.startswith("./")]
            if offered and offered[0] not in own:
                return self._exported(importer, offered[0], conditions)
            return self._entry(package, own, None)
        return None

    def _exported(self, importer: str, specifier: str, conditions: set[str]) -> str | None:
        name, subpath = split(specifier)
        package = self._packages.named(name, importer)
        if package is None:
            return None
        if package.exports is not None:
            return self._entry(package, targets(package.exports, subpath, conditions), subpath)
        if subpath == ".":
            return self._main(package)
        path = locate(package.folder, subpath)
        in_source = locate(join(package.folder, "src"), subpath)
        return self._written(path) or self._unbuilt(path) or self._written(in_source)

    def _written(self, path: str) -> str | None:
        return self._file(path) or self._folder(path)

    def _file(self, path: str) -> str | None:
        stem, suffix = _parts(path)
        spellings = (stem + other for other in _WRITTEN_AS.get(suffix, (suffix,)))
        return self._first(spellings) or self._with_suffix(path)

    def _folder(self, path: str) -> str | None:
        package = self._packages.at(path)
        return self._main(package) if package else self._with_suffix(join(path, "index"))

    def _main(self, package: Package) -> str | None:
        entries = package.entries or targets(package.exports or {}, ".", _CONDITIONS) or ["index"]
        return self._entry(package, entries, ".")

    def _entry(self, package: Package, offered: list[str], subpath: str | None) -> str | None:
        """The source behind the files that a package offers, which are often not built yet."""
        paths = [locate(package.folder, target) for target in offered]
        for path in paths:
            if found := self._file(path) or self._with_suffix(join(path, "index")):
                return found
        scripts = [path for path in paths if _parts(path)[1] or "." not in name_of(path)]
        return _any(map(self._compiled, scripts)) or _any(
            map(self._source, _customary_sources(package.folder, scripts, subpath))
        )

    def _unbuilt(self, path: str) -> str | None:
        """The source of a file that an import names inside a build folder."""
        if found := self._compiled(path):
            return found
        for package in self._packages.around(path)[:1]:
            top, _, rest = (below(package.folder, path) or "").partition("/")
            if top in _BUILD_FOLDERS and join(package.folder, top) not in self._folders:
                return self._source(join(package.folder, join("src", rest)))
        return None

    def _compiled(self, path: str) -> str | None:
        return _any(map(self._source, self._tsconfigs.sources_of(path)))

    def _source(self, path: str) -> str | None:
        """A bundler may give its output any suffix."""
        stem = _parts(path)[0]
        return self._file(path) or self._with_suffix(stem) or self._with_suffix(join(stem, "index"))

    def _with_suffix(self, stem: str) -> str | None:
        return self._first(stem + suffix for suffix in _PROBED)

    def _first(self, paths: Iterable[str]) -> str | None:
        return next((path for path in paths if path in self._sources), None)

    @functools.cached_property
    def _folders(self) -> set[str]:
        holding = set(map(folder_of, self._sources))
        return holding.union(*map(folders_above, holding))


def _customary_sources(folder: str, built: list[str], subpath: str | None) -> Iterator[str]:
    """Where a package keeps the source of `built` if no `outDir` says: in `src`, or at its top."""
    inside = [rest.split("/") for path in built if (rest := below(folder, path))]
    inside = [names for names in inside if names[0] not in ("", "..")]
    if not inside:
        return
    for root in (join(folder, "src"), folder):
        for names in inside:
            # Builds nest by format, as in `dist/esm`. An index belongs to its folder, though.
            kept = 2 if _parts(names[-1])[0] == "index" and subpath != "." else 1
            for dropped in range(len(names) - kept + 1):
                yield join(root, "/".join(names[dropped:]))
        if subpath is not None:
            yield locate(root, "index" if subpath == "." else subpath)


def _parts(path: str) -> tuple[str, str]:
    """The stem and the suffix of a script. Any other file has no suffix."""
    found = _SUFFIX.search(path)
    return (path[: found.start()], found[0]) if found else (path, "")


def _any(found: Iterable[str | None]) -> str | None:
    return next(filter(None, found), None)

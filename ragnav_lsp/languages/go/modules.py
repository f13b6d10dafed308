"""Resolves Go's import paths from `go.mod` and `go.work`, with no toolchain.

An import path is looked for in the importer's own module and those that `use` and `replace` name,
then in `vendor`, then in the repository's other modules. What these rules call a module is a Go
package, and is named by its folder.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.inference.module_rules import PRELUDE, ModuleRules, Project
from ragnav_lsp.paths import folder_of, folders_above, join, located, name_of

_IN_PRELUDE = {"io", "iter", "maps", "slices", "sync/atomic"}
# A module of one's own may have a path without a dot too, so the roots are listed.
_STANDARD_ROOTS = {
    *("archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto"),
    *("database", "debug", "embed", "encoding", "errors", "expvar", "flag", "fmt", "go", "hash"),
    *("html", "image", "index", "io", "iter", "log", "maps", "math", "mime", "net", "os", "path"),
    *("plugin", "reflect", "regexp", "runtime", "slices", "sort", "strconv", "strings", "structs"),
    *("sync", "syscall", "testing", "text", "time", "unicode", "unique", "unsafe", "weak"),
}
_WORD = re.compile(r'"([^"]*)"|`([^`]*)`|([()]|[^\s()]+)')
_COMMENT = re.compile(r"(?:^|\s)//.*")
_VERSION = re.compile(r"[./]v\d+$")


def likely_name(specifier: str) -> str:
    """The name that convention gives the package of an import path."""
    last = name_of(_VERSION.sub("", specifier)).removeprefix("go-")
    return re.split(r"\W", last)[0]


class GoModules(ModuleRules):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._packages: dict[str, list[str]] = {}
        for path in sorted(project.sources):
            self._packages.setdefault(folder_of(path), []).append(path)
        self._module_paths: dict[str, str] = {}
        """The path of the Go module in each folder."""
        self._local_modules: dict[str, list[tuple[str, str]]] = {}
        """For a folder, the module paths that its `use` and `replace` lines send to a folder."""
        self._resolved: dict[tuple[str, str], str | None] = {}
        for config in sorted(project.configs, key=lambda path: path.endswith("go.work")):
            self._read(config)

    def _read(self, config: str) -> None:
        folder = folder_of(config)
        local = self._local_modules.setdefault(folder, [])
        for verb, *words in _directives(self.project.read_config(config)):
            if verb == "module" and words:
                self._module_paths[folder] = words[0]
            elif verb == "replace" and "=>" in words[1:-1] and words[-1].startswith("."):
                local.append((words[0], located(folder, words[-1])))
            elif (
                verb == "use"
                and words
                and (used := located(folder, words[0])) in self._module_paths
            ):
                local.append((self._module_paths[used], used))

    def find(self, importer: str, specifier: str) -> str | None:
        key = (folder_of(importer), specifier)
        if key not in self._resolved:
            existing = (folder for folder in self._candidates(*key) if folder in self._packages)
            self._resolved[key] = next(existing, PRELUDE if specifier in _IN_PRELUDE else None)
        return self._resolved[key]

    def _candidates(self, folder: str, specifier: str) -> Iterator[str]:
        if specifier.startswith("."):
            yield located(folder, specifier)
            return
        around = [folder, *folders_above(folder)]
        own = [
            (self._module_paths[parent], parent)
            for parent in around
            if parent in self._module_paths
        ][:1]
        local = [pair for parent in around for pair in self._local_modules.get(parent, ())]
        yield from _package_folders(specifier, own + local)
        yield from (join(parent, f"vendor/{specifier}") for parent in around)
        others = sorted(
            self._module_paths,
            key=lambda root: (-len(posixpath.commonprefix([root, folder])), root),
        )
        yield from _package_folders(
            specifier,
            [(self._module_paths[root], root) for root in others if "testdata/" not in root],
        )
        if not own:  # laid out for GOPATH, or a checkout named as its import path ends
            yield from (join(parent, specifier) for parent in around if name_of(parent) == "src")
            host, separator, inner = f"{specifier}/".partition(f"/{self.project.name}/")
            if separator and "." in host:
                yield inner.rstrip("/")
        elif own[0][0] in ("std", "cmd"):  # the standard library names its packages bare
            yield from (
                join(parent, specifier)
                for parent in around
                if self._module_paths.get(parent) == "std"
            )

    def is_standard(self, specifier: str) -> bool:
        return specifier.partition("/")[0] in _STANDARD_ROOTS

    def module_of(self, path: str) -> str:
        return folder_of(path)

    def files(self, module: str) -> Sequence[str]:
        return self._packages.get(module, ())

    def is_importable(self, path: str, facts: Facts) -> bool:
        """A package's own tests count, as its external tests see what they export."""
        return facts.imports.package != "main" and not facts.imports.package.endswith("_test")

    def qualifier(self, path: str) -> str:
        folder = folder_of(path)
        if folder in self._module_paths and (not folder or _VERSION.search(f"/{folder}")):
            return likely_name(self._module_paths[folder]) or self.project.name
        return folder.replace("/", ".") or self.project.name


def _package_folders(specifier: str, modules: list[tuple[str, str]]) -> Iterator[str]:
    """Where the package would lie in each module that its path starts with, longest path first."""
    for name, folder in sorted(modules, key=lambda pair: -len(pair[0])):
        if f"{specifier}/".startswith(f"{name}/"):
            yield join(folder, specifier[len(name) + 1 :])


def _directives(text: str) -> Iterator[list[str]]:
    """Each line as its verb and words. A line in a block takes the block's verb."""
    block: list[str] = []
    for line in text.splitlines():
        words = ["".join(groups) for groups in _WORD.findall(_COMMENT.sub("", line))]
        if words[-1:] == ["("]:
            block = words[:1]
        elif words == [")"]:
            block = []
        elif words:
            yield block + [word for word in words if word not in ("(", ")")] or [""]

"""Finds the file that a specifier means in TypeScript and JavaScript. A module is a file's path."""

from __future__ import annotations

import posixpath

from ragnav_lsp.languages.base import ModuleRules
from ragnav_lsp.paths import folder_of, join

_SUFFIXES = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs")


class ScriptModules(ModuleRules):
    def find(self, importer: str, specifier: str) -> str | None:
        if specifier.partition("/")[0] not in (".", ".."):
            return None
        path = posixpath.normpath(join(folder_of(importer), specifier))
        path = "" if path == "." else path
        stems = (path, path.removesuffix(".js"), join(path, "index"))
        tried = (path, *(stem + suffix for stem in stems for suffix in _SUFFIXES))
        return next((one for one in tried if one in self.project.sources), None)

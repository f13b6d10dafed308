"""C# projects: which one a file belongs to, which others it sees, and what it imports unasked.

Namespaces are declared in the source, so no path names one. Project files are read as plain XML:
every condition counts as true, and no property is expanded.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree import ElementTree

from ragnav_lsp.inference.module_rules import ModuleRules, Project
from ragnav_lsp.paths import folder_of, folders_above, join, located

_SHARED_SETTINGS = ("Directory.Build.props", "Directory.Build.targets")
_IMPLICIT_IN_WEB_SDK = (
    "Microsoft.AspNetCore.Builder",
    "Microsoft.AspNetCore.Hosting",
    "Microsoft.AspNetCore.Http",
    "Microsoft.AspNetCore.Routing",
    "Microsoft.Extensions.Configuration",
    "Microsoft.Extensions.DependencyInjection",
    "Microsoft.Extensions.Hosting",
    "Microsoft.Extensions.Logging",
)
_IMPLICIT = (
    *("System", "System.Collections.Generic", "System.IO", "System.Linq"),
    *("System.Net.Http", "System.Threading", "System.Threading.Tasks"),
)


class Using(NamedTuple):
    """A `<Using>` item, which is a `global using` for its project."""

    name: str
    is_static: bool = False
    alias: str = ""


class CSharpProjects(ModuleRules):
    """A project is known by the path of its file. Code outside all of them has the project ""."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        files = sorted((path for path in project.configs if path.endswith(".csproj")), reverse=True)
        self._by_folder = {folder_of(path): path for path in files}
        self._problems: dict[str, str] = {}
        self.project_of = functools.cache(self._project_of)
        self.referenced = functools.cache(self._referenced)
        self.usings = functools.cache(self._usings)
        self._read = functools.cache(self._parse)

    def _project_of(self, path: str) -> str:
        nearest = (self._by_folder.get(folder) for folder in folders_above(path))
        return next(filter(None, nearest), "")

    def _referenced(self, project: str) -> frozenset[str]:
        """The projects that it refers to, directly or through others."""
        reached = [project]
        for referrer in reached:  # it grows
            for item in self._items(referrer, "ProjectReference"):
                path = located(folder_of(referrer), item.get("Include", ""))
                if (other := self._by_folder.get(folder_of(path))) and other not in reached:
                    reached.append(other)
        return frozenset(reached)

    def _usings(self, project: str) -> list[Using]:
        switches = [(item.text or "").strip() for item in self._items(project, "ImplicitUsings")]
        usings: list[Using] = []
        if switches and switches[-1] in ("enable", "true"):
            is_web = self._read(project).get("Sdk", "").endswith((".Web", ".Worker"))
            usings += map(Using, _IMPLICIT + _IMPLICIT_IN_WEB_SDK * is_web)
        for item in self._items(project, "Using"):
            is_static, alias = item.get("Static", "").lower() == "true", item.get("Alias", "")
            names = filter(None, map(str.strip, item.get("Include", "").split(";")))
            usings += [Using(name, is_static, alias) for name in names]
        return usings

    def has_tests(self, project: str) -> bool:
        """Whether the project says that it is a test project, or refers to the SDK for tests."""
        declared = [(item.text or "").strip() for item in self._items(project, "IsTestProject")]
        own = self._read(project).iterfind(".//{*}PackageReference") if project else ()
        packages = {item.get("Include") for item in own}
        return declared[-1].lower() == "true" if declared else "Microsoft.NET.Test.Sdk" in packages

    def _items(self, project: str, tag: str) -> list[ElementTree.Element]:
        """The elements of the settings that the project inherits, and then its own."""
        if not project:
            return []
        folders = reversed(folders_above(project))
        shared = (join(folder, name) for folder in folders for name in _SHARED_SETTINGS)
        files = [*(path for path in shared if path in self.project.configs), project]
        items = (item for path in files for item in self._read(path).iterfind(f".//{{*}}{tag}"))
        return [item for item in items if tag != "IsTestProject" or not item.get("Condition")]

    def _parse(self, path: str) -> ElementTree.Element:
        try:
            return ElementTree.fromstring(self.project.read_config(path).lstrip())
        except ElementTree.ParseError as error:
            self._problems[path] = f"it is not valid XML ({error})"
            return ElementTree.Element("Project")

    def problems(self) -> Mapping[str, str]:
        for path in self.project.configs:
            self._read(path)
        return self._problems

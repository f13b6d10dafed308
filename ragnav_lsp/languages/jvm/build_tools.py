"""The commands with which Maven and Gradle run chosen tests."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ragnav_lsp.languages.testing import Search, commands_for, nearest_folder, relative
from ragnav_lsp.paths import folder_of, folders_above, join
from ragnav_lsp.results import Runner, TestCommand

_POM = "pom.xml"
_GRADLE_BUILDS = ("build.gradle", "build.gradle.kts")
_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_PROJECT = re.compile(r"(?!src/)(.+?)/src/")
_SOURCE_SET = re.compile(r"(?:^|/)src/(\w+Test)/")


class Module(NamedTuple):
    """The part of a build that holds a file. For Gradle, `task` runs the file's tests."""

    runner: Runner
    folder: str = ""
    task: str = ""


class Selector(NamedTuple):
    """A class by its binary name, as in `shop.Cart$Empty`. With no method, all of its tests."""

    cls: str
    method: str = ""

    def spelled_for(self, runner: Runner) -> str:
        separator = "." if runner == "gradle" else "#"
        return self.cls + separator + self.method if self.method else self.cls


def module_of(path: str, search: Search) -> Module:
    """Where both tools can build it, Maven is taken."""
    folder = nearest_folder(folder_of(path), (_POM, *_GRADLE_BUILDS, *_GRADLE_SETTINGS), search)
    if folder is None:
        return Module("other")
    if join(folder, _POM) in search.files():
        return Module("maven", folder)
    if inner := _PROJECT.match(relative(path, folder)):  # it needs no build file of its own
        folder = join(folder, inner[1])
    source_set = _SOURCE_SET.search(relative(path, folder))
    return Module("gradle", folder, source_set[1] if source_set else "test")


def commands(module: Module, tests: Sequence[Selector], search: Search) -> Iterator[TestCommand]:
    """A class's nested classes are run with it."""
    nested = [Selector(test.cls + "$*") for test in tests if not test.method]
    patterns = [test.spelled_for(module.runner) for test in (*tests, *nested)]
    if module.runner == "maven":
        yield from _maven(module, patterns, search)
    elif module.runner == "gradle":
        yield from _gradle(module, patterns, search)


def _maven(module: Module, patterns: list[str], search: Search) -> Iterator[TestCommand]:
    """It runs at the top of the build, so that the modules which this one needs are built too."""
    poms = (f for f in folders_above(module.folder) if join(f, _POM) in search.files())
    lists_modules = [f for f in poms if "<module>" in search.text(join(f, _POM))]
    root = min(lists_modules, key=len, default=module.folder) if module.folder else ""
    program = [_wrapper("mvnw", root, search) or "mvn", "test"]
    if root != module.folder:
        program += ["-pl", relative(module.folder, root), "-am"]
        program += ["-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false"]
    for command in commands_for("maven", root, [*program, "-Dtest="], patterns):
        argv = [*program, "-Dtest=" + ",".join(command.argv[len(program) + 1 :])]
        yield TestCommand(command.runner, command.cwd, argv)


def _gradle(module: Module, patterns: list[str], search: Search) -> Iterator[TestCommand]:
    """At the top of a build, a task with no colon would run in every project."""
    is_root = nearest_folder(module.folder, _GRADLE_SETTINGS, search) in (None, module.folder)
    program = [_wrapper("gradlew", module.folder, search) or "gradle", ":" * is_root + module.task]
    return commands_for("gradle", module.folder, program, [f"--tests={each}" for each in patterns])


def _wrapper(script: str, cwd: str, search: Search) -> str | None:
    folder = nearest_folder(cwd, (script,), search)
    return None if folder is None else f"{posixpath.relpath('/' + folder, '/' + cwd)}/{script}"

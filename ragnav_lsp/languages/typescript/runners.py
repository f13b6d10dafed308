"""Finds which runner a JavaScript test file is for, and spells the commands that run such files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ragnav_lsp.inference.symbols import SourceFile
from ragnav_lsp.languages.testing import Search, Test, commands_for, relative
from ragnav_lsp.paths import folders_above, join
from ragnav_lsp.results import TestCommand

_NPX = ("npx", "--no-install")
_PROGRAMS = {
    "vitest": (*_NPX, "vitest", "run"),
    "jest": (*_NPX, "jest", "--runTestsByPath"),  # or it would read `app/[id]` as a pattern
    "playwright": (*_NPX, "playwright", "test"),
    "mocha": (*_NPX, "mocha"),
    "node": ("node", "--test"),
}
_BY_IMPORT = {
    "vitest": "vitest",
    "@jest/globals": "jest",
    "@playwright/test": "playwright",
    "node:test": "node",
}
_WITH_GLOBALS = ("vitest", "jest", "mocha")
"""The runners whose tests need not import them."""
_CONFIG_SUFFIXES = ("ts", "js", "mts", "mjs", "cts", "cjs", "json")
_END_TO_END_CONFIG = "jest-e2e.json"  # NestJS keeps its end-to-end tests out of the main one


class Runner(NamedTuple):
    name: str
    cwd: str
    options: tuple[str, ...] = ()


def runner_of(file: SourceFile, search: Search) -> Runner:
    """The one that the file imports, or else the nearest that is configured or depended on."""
    imported = next(filter(None, map(_BY_IMPORT.get, file.facts.specifiers())), None)
    folders, files = folders_above(file.path), search.files()
    package = next((each for each in folders if join(each, "package.json") in files), "")
    for folder in folders:
        if "e2e" in file.path and (config := join(folder, _END_TO_END_CONFIG)) in files:
            return Runner("jest", package, ("--config", relative(config, package)))
        for name in [imported] if imported else _WITH_GLOBALS:
            if _is_set_up(name, folder, search):
                return Runner(name, folder)
    return Runner(imported or "jest", package)


def _is_set_up(runner: str, folder: str, search: Search) -> bool:
    stems = (f"{runner}.config", f"{runner}.workspace")
    configs = (join(folder, f"{stem}.{suffix}") for stem in stems for suffix in _CONFIG_SUFFIXES)
    if any(config in search.files() for config in configs):
        return True
    manifest = join(folder, "package.json")
    return manifest in search.files() and f'"{runner}"' in search.text(manifest)


def commands(tests: Sequence[Test], search: Search) -> Iterator[TestCommand]:
    """Whole files are run, since a title may be computed."""
    paths: dict[Runner, list[str]] = {}
    for file in dict.fromkeys(test.symbol.file for test in tests):
        runner = runner_of(file, search)
        paths.setdefault(runner, []).append(relative(file.path, runner.cwd))
    for runner, own in paths.items():
        program = _PROGRAMS[runner.name]
        yield from commands_for(runner.name, runner.cwd, program, own, runner.options)

"""Chooses the runner for each of Python's tests, and spells the commands that run them."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ragnav_lsp.languages.python.collection import Collection
from ragnav_lsp.languages.testing import Search, Test, commands_for, nearest_folder, relative
from ragnav_lsp.paths import folder_of, join
from ragnav_lsp.results import TestCommand

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_PROGRAMS = {
    "pytest": ["python", "-m", "pytest"],
    "unittest": ["python", "-m", "unittest"],
    "django": ["python", "manage.py", "test"],
}


class _Runner(NamedTuple):
    name: str
    cwd: str


def commands(
    tests: Sequence[Test], search: Search, collection: Collection
) -> Iterator[TestCommand]:
    customary = functools.cache(lambda folder: _customary_runner(folder, search, collection))
    arguments: dict[_Runner, list[str]] = {}
    for test in tests:
        file = test.symbol.file
        runner = customary(folder_of(file.path))
        has_functions = not test.names and any(
            own.name.startswith("test") and not own.container for own in file.facts.listed()
        )
        is_for_pytest = has_functions or "unittest" not in test.runners
        if is_for_pytest or (runner.name == "unittest" and "pytest" in file.facts.specifiers()):
            runner = _Runner("pytest", runner.cwd)
        path = relative(file.path, runner.cwd)
        label = (
            dotted(path, test.names) if runner.name != "pytest" else "::".join((path, *test.names))
        )
        arguments.setdefault(runner, []).append(label)
    for runner, labels in arguments.items():
        yield from commands_for(runner.name, runner.cwd, _PROGRAMS[runner.name], labels)


def dotted(path: str, names: Sequence[str]) -> str:
    module = path.removeprefix("./").removesuffix(".py").removesuffix("/__init__")
    return ".".join((module.replace("/", "."), *names))


def _customary_runner(folder: str, search: Search, collection: Collection) -> _Runner:
    """pytest if the project shows any sign of it; else Django's runner; else unittest."""
    if (configured := collection.config_at(folder).folder) is not None:
        return _Runner("pytest", configured)
    django = nearest_folder(folder, ("manage.py",), search)
    project = django or nearest_folder(folder, _PROJECT_FILES, search) or ""
    if nearest_folder(folder, ("conftest.py",), search) is not None:
        return _Runner("pytest", project)
    if django is not None and "django" in search.text(join(django, "manage.py")).lower():
        return _Runner("django", django)
    manifests = (
        join(project, name) for name in (*_PROJECT_FILES, "tox.ini", "requirements-dev.txt")
    )
    names_pytest = any("pytest" in search.text(p) for p in manifests if p in search.files())
    return _Runner("pytest" if names_pytest else "unittest", project)

"""Breaks functions one at a time, runs the whole suite, and scores the tests that were selected.

python -m benchmarks.impact flask jinja click
"""

from __future__ import annotations

import argparse
import ast
import contextlib
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpus, costs

NEEDS = {
    "flask": ("asgiref", "python-dotenv", "werkzeug==3.1.3", "click==8.2.1"),
    "jinja": ("trio",),
    "click": (),
}
"""What each suite needs beside pytest and the project."""
Function = ast.FunctionDef | ast.AsyncFunctionDef


def functions(root: Path) -> list[tuple[Path, Function]]:
    """Those under `src/` with a body on lines of its own. An overload's signature has none."""
    return [
        (file, node)
        for file in sorted(root.glob("src/**/*.py"))
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, Function) and ast.unparse(node.body[-1]) != "..."
        if node.body[0].lineno > node.lineno
    ]


@contextlib.contextmanager
def broken(file: Path, function: Function) -> Iterator[None]:
    original, first = file.read_text(), function.body[0]
    start = min(node.lineno for node in (first, *getattr(first, "decorator_list", ())))
    lines = original.split("\n")
    lines.insert(start - 1, " " * first.col_offset + 'raise RuntimeError("broken")')
    file.write_text("\n".join(lines))
    try:
        yield
    finally:
        file.write_text(original)


def imported(root: Path, file: Path) -> set[Path]:
    """The project's files that importing this one runs directly, by Python's own rules."""
    names, package = [], file.parent.relative_to(root).parts[1:]
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) - node.level + 1] if node.level else ()
            module = [*above, *filter(None, (node.module or "").split("."))]
            names += [[*module, alias.name] for alias in node.names]
    stems = [
        Path(top, *name[:n])
        for top in (root / "src", file.parent)
        for name in names
        for n in range(1, len(name) + 1)
    ]
    return {
        one
        for stem in stems
        for one in (stem.with_suffix(".py"), stem / "__init__.py")
        if one.is_file()
    }


def importing(root: Path, changed: Path) -> list[str]:
    """The rule to beat: every file that imports the changed one, transitively."""
    graph = {
        file: imported(root, file)
        for top in ("src", "tests")
        for file in root.glob(f"{top}/**/*.py")
    }
    found = {changed}
    while more := {file for file, others in graph.items() if others & found} - found:
        found |= more
    return [file.relative_to(root).as_posix() for file in found]


def pytest(python: Path, root: Path, *words: str) -> tuple[int, str]:
    command: list[str | Path] = [
        python,
        "-B",
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "--tb=no",
        *words,
    ]
    env = os.environ | {"COLUMNS": "2000"}
    done = subprocess.run(
        command, cwd=root, env=env, capture_output=True, text=True, timeout=600, check=False
    )
    return done.returncode, done.stdout


def failing(python: Path, root: Path, suite: list[str]) -> set[str]:
    """A file that cannot be imported fails all its tests, and a broken `conftest.py` all files'."""
    status, output = pytest(python, root, "-rfE", "--continue-on-collection-errors")
    named = re.findall(r"(?m)^(?:FAILED|ERROR) (\S+?)(?:[\[ ].*)?$", output)
    return covered(suite, named) if status in (0, 1) else set(suite)


def covered(suite: list[str], selected: list[str]) -> set[str]:
    starts = tuple(one + mark for one in selected for mark in ("::", "["))
    return {test for test in suite if f"{test}::".startswith(starts)}


def measure(name: str, folder: Path, seed: int, count: int) -> None:
    root, python = folder / "project", folder / "env/bin/python"
    costs.run(corpus.fetch(name), "git", "clone", ".", str(root))
    costs.run(folder, sys.executable, "-m", "venv", "env")
    costs.run(root, str(python), "-m", "pip", "install", "-e", ".", "pytest==8.4.2", *NEEDS[name])
    costs.run(root, costs.SERVER, "build-graph")
    suite = [line for line in pytest(python, root, "--collect-only")[1].split("\n") if "::" in line]
    already = failing(python, root, suite)
    caught, shares = {"suite": 0, "ours": 0, "imports": 0}, dict[str, list[float]]()
    for file, function in random.Random(seed).sample(functions(root), count):
        with broken(file, function):
            ours = subprocess.check_output(
                [costs.SERVER, "impact", "--tests"], cwd=root, text=True, stderr=subprocess.DEVNULL
            )
            failed = failing(python, root, suite) - already
        chosen = {
            "suite": set(suite),
            "ours": covered(suite, ours.split()),
            "imports": covered(suite, importing(root, file)),
        }
        for rule, tests in chosen.items():
            caught[rule] += bool(tests & failed)
            shares.setdefault(rule, []).append(len(tests) / len(suite))
        verdict = "passes" if not failed else "caught" if chosen["ours"] & failed else "MISSED"
        print(
            f"  {verdict} {shares['ours'][-1]:4.0%} {file.name}:{function.lineno} {function.name}",
            flush=True,
        )
    print(f"{name}: {len(suite)} tests, of which {len(already)} fail with nothing broken")
    for rule, found in shares.items():
        share = statistics.fmean(found)
        print(f"  {rule:8} caught {caught[rule]} of {count}, and ran {share:.0%} of the suite")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", choices=sorted(NEEDS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--breaks", type=int, default=30)
    args = parser.parse_args()
    for name in args.projects:
        with tempfile.TemporaryDirectory() as folder:
            measure(name, Path(folder), args.seed, args.breaks)


if __name__ == "__main__":
    main()

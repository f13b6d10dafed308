"""What a build, a first answer, the commonest names and a commit cost on Django."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import race
from benchmarks.client import Client, Site

SERVER = "ragnav-lsp"
WORST = {
    "get": ("django/db/models/query.py", "    def get("),
    "name": ("django/db/models/fields/__init__.py", "        self.name = "),
    "save": ("django/db/models/base.py", "    def save("),
    "Model": ("django/db/models/base.py", "class Model("),
}
_BARE_PARSE = """
import pathlib, tree_sitter, tree_sitter_python
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
for file in pathlib.Path().rglob("*.py"):
    parser.parse(file.read_bytes())
"""
_IMPORT = "import time; t = time.time(); import lsprotocol.types; print((time.time() - t) * 1000)"

Figures = dict[str, float]


def run(root: Path, *command: str) -> float:
    """The milliseconds that a command takes."""
    return race.timed(lambda: subprocess.run(command, cwd=root, check=True, capture_output=True))[0]


def commit_all(root: Path) -> None:
    settings = ("user.name=T", "user.email=t@example.invalid", "gc.auto=0")
    run(root, "git", "add", "--all")
    run(root, "git", *(word for one in settings for word in ("-c", one)), "commit", "--message=.")


@contextlib.contextmanager
def no_index(root: Path) -> Iterator[Path]:
    """An empty cache folder for the programs started meanwhile."""
    shutil.rmtree(root / ".llmc", ignore_errors=True)
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RAGNAV_CACHE_DIR"] = folder
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ.update(before)


def megabytes(files: Iterator[Path]) -> float:
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def build(root: Path) -> Figures:
    with no_index(root) as cache:
        figures = {"build_ms": run(root, SERVER, "build-graph")}
        figures["store_mb"] = megabytes(cache.rglob("*"))
    figures["bare_parse_ms"] = run(root, sys.executable, "-c", _BARE_PARSE)
    return figures | {"text_mb": megabytes(root.rglob("*.py"))}


def cold(root: Path) -> Figures:
    """From launch to the first answer, while the first build runs."""
    cases = race.sample(root, 40)
    name, site = max(cases[2:], key=lambda case: len(case[0]))
    with no_index(root), Client(SERVER, root) as client:
        figures = {"cold_symbol_ms": race.first_answer(client, name, site)}
    with no_index(root), Client(SERVER, root) as client:
        client.open(cases[0][1][0])
        client.references(cases[0][1])
        figures["cold_refs_ms"] = (time.perf_counter() - client.started) * 1000
        during = [race.timed(client.references, site)[0] for _, site in cases[1:12]]
        figures["refs_during_build_ms"] = sorted(during)[5]
    return figures


def site_of(root: Path, name: str) -> Site:
    path, start = WORST[name]
    lines = (root / path).read_text().split("\n")
    line = next(number for number, text in enumerate(lines) if text.startswith(start))
    return path, line, lines[line].index(name)


def worst_names(root: Path, peer: str) -> Figures:
    """Each is the first such question to a server that has answered one about a rare name."""
    run(root, SERVER, "build-graph")
    rare, figures = race.sample(root, 1)[0][1], {}
    for name in WORST:
        path, line, column = site = site_of(root, name)
        for label, server in (("peer", peer), ("refs", SERVER), ("lineage", SERVER)):
            with Client(server, root) as client:
                client.open(path)
                client.open(rare[0])
                client.references(rare)
                start = time.perf_counter()
                if label == "lineage":
                    target = f"{path}:{line + 1}:{column + 1}"
                    client.command("ragnav.lineage", symbol=target, direction="upstream", depth=3)
                else:
                    client.references(site)
                figures[f"{name}_{label}_ms"] = (time.perf_counter() - start) * 1000
    with Client(SERVER, root) as client, ThreadPoolExecutor(1) as threads:
        client.references(rare)
        slow = threads.submit(client.command, "ragnav.whereUsed", symbol="name")
        time.sleep(0.1)
        figures["refs_beside_slow_ms"] = race.timed(client.references, rare)[0]
        slow.result()
    return figures


def commit(root: Path) -> Figures:
    """From the end of a commit of one file until the server is FRESH at it, in a clone."""
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        run(root, "git", "clone", ".", str(clone))
        run(clone, SERVER, "build-graph")
        with Client(SERVER, clone) as client:
            before = client.command("ragnav.status")["head"]
            with open(clone / WORST["save"][0], "a") as file:
                file.write("\ndef just_committed(): ...\n")
            commit_all(clone)
            start = time.perf_counter()
            while (now := client.command("ragnav.status"))["head"] == before or now[
                "source"
            ] != "RAG_GRAPH":
                time.sleep(0.02)
            return {"commit_ms": (time.perf_counter() - start) * 1000}


def command_line(root: Path) -> Figures:
    run(root, SERVER, "build-graph")
    imported = subprocess.run([sys.executable, "-c", _IMPORT], capture_output=True, check=True)
    return {
        "cli_ms": run(root, SERVER, "where-used", race.sample(root, 1)[0][0]),
        "import_ms": float(imported.stdout),
    }

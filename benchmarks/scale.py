"""Home Assistant once and ten times over: build time, store size and the median query."""

from __future__ import annotations

import re
import statistics
import tempfile
from pathlib import Path

from benchmarks import costs, race
from benchmarks.client import Client


def variation(source: Path, target: Path, letter: str) -> None:
    """A copy under another package name. No two copies share a file's contents, but most of their
    names are the same, which is the hard case."""
    package = f"homeassistan{letter}"
    for file in source.rglob("*.py"):
        copy = target / str(file.relative_to(source)).replace("homeassistant", package)
        copy.parent.mkdir(parents=True, exist_ok=True)
        text = re.sub(rb"\bhomeassistant\b", package.encode(), file.read_bytes())
        copy.write_bytes(text + b"# %b\n" % letter.encode())


def measure(source: Path, copies: int) -> costs.Figures:
    cases = race.sample(source, 40)
    with tempfile.TemporaryDirectory() as folder, costs.no_index(root := Path(folder)) as cache:
        for letter in "tabcdefghi"[:copies]:
            variation(source, root, letter)
        costs.run(root, "git", "init")
        costs.run(root, "git", "add", "--all")
        costs.run(
            root,
            "git",
            "-c",
            "user.name=T",
            "-c",
            "user.email=t@example.invalid",
            "-c",
            "gc.auto=0",
            "commit",
            "-m.",
        )
        figures = {"build_ms": costs.run(root, costs.SERVER, "build-graph")}
        figures["store_mb"] = costs.megabytes(cache.rglob("*"))
        with Client(costs.SERVER, root) as client:
            client.command("ragnav.status")
            typed = [name[:length] for name, _ in cases[:10] for length in (4, 7, 99)]
            figures["symbol_p50_ms"] = statistics.median(
                race.timed(client.symbols, q)[0] for q in typed
            )
            figures["refs_p50_ms"] = statistics.median(
                race.timed(client.references, s)[0] for _, s in cases
            )
    return {f"x{copies}_{key}": value for key, value in figures.items()}

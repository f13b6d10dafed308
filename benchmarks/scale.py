"""Home Assistant once and ten times over: build time, store size and the median query."""

from __future__ import annotations

import re
import statistics
import tempfile
from pathlib import Path

from benchmarks import costs, race
from benchmarks.client import Client

_DEFINED = re.compile(rb"\b(?:def|class) ([A-Za-z]\w{3,})")


def defined_names(source: Path) -> set[bytes]:
    files = list(source.rglob("*.py"))
    found = {name for file in files for name in _DEFINED.findall(file.read_bytes())}
    return found - {part.encode() for file in files for part in file.with_suffix("").parts}


def variation(source: Path, target: Path, letter: str, renamed: set[bytes]) -> None:
    """A copy under another package name, in which the names in `renamed` get a suffix."""
    package = f"homeassistan{letter}"
    spelling = {name: name + letter.encode() for name in renamed}
    spelling[b"homeassistant"] = package.encode()
    for file in source.rglob("*.py"):
        copy = target / str(file.relative_to(source)).replace("homeassistant", package)
        copy.parent.mkdir(parents=True, exist_ok=True)
        pieces = re.split(rb"(\w+)", file.read_bytes())
        copy.write_bytes(b"".join(map(spelling.get, pieces, pieces)) + f"# {letter}\n".encode())


def measure(source: Path, copies: int, own_names: bool) -> costs.Figures:
    cases, renamed = race.sample(source, 40), defined_names(source) if own_names else set()
    with tempfile.TemporaryDirectory() as folder, costs.no_index(root := Path(folder)) as cache:
        for letter in "tabcdefghi"[:copies]:
            variation(source, root, letter, renamed if letter != "t" else set())
        costs.run(root, "git", "init")
        costs.commit_all(root)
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
    label = f"x{copies}" + "_own_names" * own_names
    return {f"{label}_{key}": value for key, value in figures.items()}

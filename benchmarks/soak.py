"""Edits, commits and queries on a clone of Django, with what the server holds printed as it goes.

It fails if an answer is wrong, or if the last quarter holds a tenth more than the second.
"""

from __future__ import annotations

import argparse
import itertools
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import corpus, costs, race
from benchmarks.client import Client, Site

COLUMNS = ("memory_mb", "descriptors", "store_mb")


def step(client: Client, number: int, name: str, site: Site) -> None:
    path = site[0]
    original = (client.root / path).read_text().partition("\ndef soak_")[0]
    text, line = (
        f"{original}\ndef soak_{number}(): ...\nsoak_{number}()\n",
        original.count("\n") + 1,
    )
    if number % 3:
        client.open(path, text)
    else:
        (client.root / path).write_text(text)
    if client.references((path, line, 4)) != {(path, line + 1, 0)}:
        sys.exit(f"A wrong answer at step {number}, in {path}.")
    client.references(site)
    client.symbols(name[:6])
    if number % 3:
        client.close(path)
    if number % 10 == 0:
        client.command("ragnav.getRoute", intent=name)
        client.command("ragnav.lineage", symbol=f"{path}:{site[1] + 1}", depth=2)
    if number % 150 == 0:
        costs.commit_all(client.root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    seconds = parser.parse_args().minutes * 60
    source, rows = corpus.fetch("django"), list[tuple[float, float, float]]()
    cases, chance = race.sample(source, 3000), random.Random(0)
    with tempfile.TemporaryDirectory() as folder, costs.no_index(root := Path(folder)) as cache:
        costs.run(source, "git", "clone", ".", folder)
        with Client(costs.SERVER, root) as client:
            start = time.monotonic()
            for number in itertools.count(1):
                step(client, number, *chance.choice(cases))
                if time.monotonic() - start > seconds * (len(rows) + 1) / 40:
                    descriptors = len(os.listdir(f"/proc/{client.process.pid}/fd"))
                    rows.append(
                        (client.memory_mb(), descriptors, costs.megabytes(cache.rglob("*")))
                    )
                    print(
                        f"step {number:6}",
                        *(f"{k} {v:5.0f}" for k, v in zip(COLUMNS, rows[-1], strict=True)),
                        flush=True,
                    )
                if len(rows) == 40:
                    break
    grown = False
    for name, column in zip(COLUMNS, zip(*rows, strict=True), strict=True):
        early, late = statistics.median(column[10:20]), statistics.median(column[30:])
        print(f"{name}: {early:.0f} in the second quarter, {late:.0f} in the last")
        grown = grown or late > early * 1.1
    sys.exit(grown)


if __name__ == "__main__":
    main()

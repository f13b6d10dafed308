"""Speed and memory in detail, each figure as the median of several runs.

pip install ty pyrefly zuban && python -m benchmarks.speed
"""

from __future__ import annotations

import argparse
import statistics
import sys
from collections.abc import Callable

from benchmarks import corpus, costs, race, scale
from benchmarks.costs import Figures

PEERS = {"django": ("ty server", "pyrefly lsp", "zuban server"), "homeassistant": ("ty server",)}


def raced(project: str) -> Figures:
    """Ours, the best peer's and their ratio. A peer that finds far too little does not count."""
    root = corpus.fetch(project)
    cases = race.sample(root, 40)
    rows = [race.measure(costs.SERVER, root, cases)]
    for peer in PEERS[project]:
        for _ in range(3):
            try:
                rows.append(race.measure(peer, root, cases))
                break
            except OSError as error:
                print(f"{peer} failed: {error}", file=sys.stderr)
    ours, *peers = race.sound(rows)
    figures: Figures = {}
    for key in race.COMPARED:
        best = min(peer[key] for peer in peers)
        figures |= {
            key: ours[key],
            f"{key} of the best peer": best,
            f"{key} ratio": ours[key] / best,
        }
    return figures


def scaled() -> Figures:
    root = corpus.fetch("homeassistant")
    return (
        scale.measure(root, 1, False)
        | scale.measure(root, 10, True)
        | scale.measure(root, 10, False)
    )


PARTS: dict[str, Callable[[], Figures]] = {
    "django": lambda: raced("django"),
    "homeassistant": lambda: raced("homeassistant"),
    "build": lambda: costs.build(corpus.fetch("django")),
    "cold": lambda: costs.cold(corpus.fetch("django")),
    "names": lambda: costs.worst_names(corpus.fetch("django"), "ty server"),
    "commit": lambda: costs.commit(corpus.fetch("django")),
    "cli": lambda: costs.command_line(corpus.fetch("django")),
    "scale": scaled,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    if unknown := set(args.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for part in args.parts or PARTS:
        runs = [PARTS[part]() for _ in range(args.runs)]
        for key in runs[0]:
            median = statistics.median(run[key] for run in runs)
            print(f"{part:14} {key:36} {median:10.2f}", flush=True)


if __name__ == "__main__":
    main()

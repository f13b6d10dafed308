"""Scores where-used and impact against what applications' own test suites were seen to run.

python -m benchmarks.applications django-helpdesk ihatemoney fastapi-users
"""

from __future__ import annotations

import argparse
import json
import math
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks import corpus
from benchmarks.client import Client

RECORDINGS = Path(__file__).parent / "runtime"
Line = tuple[str, int]
"""A path, and a line counted from 1."""


class Outcome(NamedTuple):
    """What was recorded for one function, and what we answered."""

    python: set[Line]
    templates: set[Line]
    refuted: set[Line]
    executing: set[int]
    resolved: set[Line]
    possible: set[Line]
    selected: set[int]


def ask(client: Client, case: dict[str, Any], tests: list[str]) -> Outcome:
    def recorded(label: str) -> set[Line]:
        return {(path, line) for path, lines in case[label].items() for line in lines}

    symbol = ":".join(map(str, case["definition"]))
    uses = client.command("ragnav.whereUsed", symbol=symbol, limit=100_000)["items"]
    resolved = {(use["file"], use["line"]) for use in uses if use["certainty"] == "resolved"}
    chosen = client.command("ragnav.impact", symbol=symbol, limit=1)["tests"]
    prefixes = tuple(test["id"] + "::" for test in chosen)  # a file or class covers its tests
    return Outcome(
        python=recorded("python"),
        templates=recorded("templates"),
        refuted=recorded("refuted"),
        executing=set(case["tests"]),
        resolved=resolved,
        possible={(use["file"], use["line"]) for use in uses} - resolved,
        selected={at for at, test in enumerate(tests) if f"{test}::".startswith(prefixes)},
    )


def figures(outcomes: list[Outcome], suite: int) -> dict[str, float]:
    def recall(pairs: Iterable[tuple[set[Any], set[Any]]]) -> float:
        return mean(len(wanted & given) / len(wanted) for wanted, given in pairs if wanted)

    return {
        "calls resolved": recall((o.python, o.resolved) for o in outcomes),
        "calls found": recall((o.python, o.resolved | o.possible) for o in outcomes),
        "template lines found": recall((o.templates, o.resolved | o.possible) for o in outcomes),
        "resolved refuted": mean(line in o.refuted for o in outcomes for line in o.resolved),
        "possible refuted": mean(line in o.refuted for o in outcomes for line in o.possible),
        "caught": mean(bool(o.executing & o.selected) for o in outcomes),
        "test recall": recall((o.executing, o.selected) for o in outcomes),
        "selected": mean(len(o.selected) / suite for o in outcomes),
        "executing": mean(len(o.executing) / suite for o in outcomes),
    }


def mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [math.nan])


def main() -> None:
    known = sorted(file.stem for file in RECORDINGS.glob("*.json"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=known, help=f"any of {', '.join(known)}")
    for name in parser.parse_args().names:
        recording = json.loads((RECORDINGS / f"{name}.json").read_text())
        with Client("ragnav-lsp", corpus.fetch_spec(name, recording["spec"])) as client:
            client.command("ragnav.buildGraph")
            outcomes = [ask(client, case, recording["tests"]) for case in recording["cases"]]
        shares = figures(outcomes, len(recording["tests"]))
        print(f"{name}:", ", ".join(f"{label} {share:.3f}" for label, share in shares.items()))


if __name__ == "__main__":
    main()

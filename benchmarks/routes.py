"""Scores getRoute on a newcomer's questions: does the route hold the essential stops, in order?

A case lists its essential stops in reading order, each as a file and the symbols that are a good
place to land in it (none for a page of documentation), and `also` the files that are reasonable
without being essential. Only the route's file nodes count, and several may have the same file.

    files    mean share of a question's essential stops whose file is in the route
    symbols  the same, where a node of that file must name one of the symbols or a member of one;
             for a page of documentation the file is enough
    first    share of questions whose first file node is in an essential file
    order    share of pairs of found stops that come in the labelled order (chance is 0.5); a stop
             stands at the first node that names it, or else at the first node of its file, and
             two stops at one node make no pair
    noise    share of file nodes that are in neither an essential file nor one of `also`

The last line pools the questions of all the sets. The stops are model-labelled.
"""

from __future__ import annotations

import argparse
import json
import shlex
import statistics
import subprocess
import sys
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from benchmarks import corpus
from benchmarks.client import Client

Json = dict[str, Any]

QUESTIONS = Path(__file__).parent / "questions"
HIGHER_IS_BETTER = ("files", "symbols", "first", "order")


@dataclass
class Marks:
    """How one route did."""

    files: list[bool]  # one for each essential stop
    symbols: list[bool]  # the same
    first: bool
    order: list[bool]  # one for each pair of found stops
    noise: list[bool]  # one for each file node


def route(client: Client, question: str, rule: str) -> list[Json]:
    nodes = client.command("ragnav.getRoute", intent=question, rule=rule)["nodes"]
    if len(nodes) > 10:
        sys.exit(f"a route of {len(nodes)} nodes: the default limit is 10")
    return [node for node in nodes if node["kind"] == "file"]


def names(node: Json, stop: Json) -> bool:
    symbol = node.get("symbol") or ""
    return not stop["symbols"] or any(f"{symbol}.".startswith(f"{own}.") for own in stop["symbols"])


def mark(case: Json, nodes: list[Json]) -> Marks:
    files, symbols, places = [], [], []
    for stop in case["stops"]:
        in_file = [index for index, node in enumerate(nodes) if node["id"] == stop["file"]]
        named = [index for index in in_file if names(nodes[index], stop)]
        files.append(bool(in_file))
        symbols.append(bool(named))
        places += (named or in_file)[:1]
    essential = {stop["file"] for stop in case["stops"]}
    reasonable = essential.union(case.get("also", []))
    return Marks(
        files=files,
        symbols=symbols,
        first=bool(nodes) and nodes[0]["id"] in essential,
        order=[early < late for early, late in combinations(places, 2) if early != late],
        noise=[node["id"] not in reasonable for node in nodes],
    )


def share(outcomes: list[bool]) -> float:
    return sum(outcomes) / len(outcomes) if outcomes else 0


def figures(marks: list[Marks]) -> dict[str, float]:
    return {
        "files": statistics.mean(share(marked.files) for marked in marks),
        "symbols": statistics.mean(share(marked.symbols) for marked in marks),
        "first": share([marked.first for marked in marks]),
        "order": share([pair for marked in marks for pair in marked.order]),
        "noise": share([node for marked in marks for node in marked.noise]),
    }


def summary(title: str, marks: list[Marks]) -> str:
    values = " ".join(f"{name} {value:.2f}" for name, value in figures(marks).items())
    return f"{title}: n={len(marks)} {values}"


def show_misses(case: Json, nodes: list[Json], marks: Marks) -> None:
    print(case["question"])
    for stop, file, symbol in zip(case["stops"], marks.files, marks.symbols, strict=True):
        verdict = "found" if symbol else "no symbol" if file else "no file"
        print(f"    {verdict:9} {stop['file']} {' | '.join(stop['symbols'])}".rstrip())
    for node in nodes:
        print(f"    {'got':9} {node['id']} {node.get('symbol') or ''}".rstrip())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a set in questions/ (default: all)"
    )
    parser.add_argument("--rule", default="v3.0")
    parser.add_argument("--server", default="ragnav-lsp")
    parser.add_argument("--show-misses", action="store_true")
    for name in HIGHER_IS_BETTER:
        parser.add_argument(f"--min-{name}", type=float, default=0)
    parser.add_argument("--max-noise", type=float, default=1)
    args = parser.parse_args()

    every = sorted(QUESTIONS.glob("*.json"))
    sets = [QUESTIONS / f"{name}.json" for name in args.names] or every
    pooled: list[Marks] = []
    for file in sets:
        data = json.loads(file.read_text())
        root = corpus.fetch_spec(data["corpus"], data["spec"])
        build = [*shlex.split(args.server), "build-graph", "--repo", str(root)]
        subprocess.run(build, check=True, capture_output=True)
        marks = []
        with Client(args.server, root) as client:
            for case in data["cases"]:
                nodes = route(client, case["question"], args.rule)
                marks.append(mark(case, nodes))
                if args.show_misses and not all(marks[-1].symbols):
                    show_misses(case, nodes, marks[-1])
        print(summary(data["corpus"], marks))
        pooled += marks

    if len(sets) > 1:
        print(summary("pooled", pooled))
    result = figures(pooled)
    too_low = any(result[name] < getattr(args, f"min_{name}") for name in HIGHER_IS_BETTER)
    sys.exit(too_low or result["noise"] > args.max_noise)


if __name__ == "__main__":
    main()

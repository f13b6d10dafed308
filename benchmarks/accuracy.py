"""Scores a language server's find-references and go-to-definition on real projects.

Exit status: 0, 1 under a minimum, 2 when a project could not be measured.
"""

from __future__ import annotations

import argparse
import contextlib
import functools
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks import cases, corpus, report
from benchmarks.client import Client, LspError
from benchmarks.scoring import Score, averages, score
from benchmarks.subjects import Grep, Server, Subject


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("truths", nargs="*", help=f"{', '.join(cases.names())}, or a truth file (default: all)")
    add("--server", default="ragnav-lsp", help="the command that starts the server on stdio")
    add("--baseline", choices=["grep"], help="score text search instead of a server")
    add("--options", type=json.loads, help="initializationOptions, as JSON")
    add("--settings", type=json.loads, help="workspace/configuration answers by section, as JSON")
    add("--root", type=Path, help="a copy of the one project to use instead of the cached one")
    add("--no-build", action="store_true", help="skip `ragnav-lsp build-graph`")
    add("--warmup", type=float, default=0, help="seconds to let the server load the project")
    add("--timeout", type=float, default=60, help="seconds allowed per request (default 60)")
    add("--definitions", type=int, default=200, help="go-to-definition sample size (default 200)")
    add("--show-kinds", action="store_true", help="break each project down by kind of symbol")
    add("--show-misses", action="store_true", help="list wrong and missed sites, counted from 1")
    add("--min-precision", type=float, default=0)
    add("--min-recall", type=float, default=0)
    add("--min-definition", type=float, default=0)
    return parser.parse_args()


def prepare(truth: cases.Truth, args: argparse.Namespace) -> Subject:
    root = (args.root or corpus.fetch_spec(truth.corpus, truth.spec)).resolve()
    first = truth.cases[0].definition[0]
    if not (root / first).is_file():
        raise RuntimeError(f"{root} is not a copy of {truth.corpus}: it has no {first}")
    if args.baseline:
        return Grep(root, truth)
    name, *rest = shlex.split(args.server) or [""]
    if not (found := shutil.which(name)):
        raise RuntimeError(f"no program {name!r}: put it on PATH or pass --server")
    program = str(Path(found).absolute())  # the server runs in the project's folder
    if Path(program).stem == "ragnav-lsp" and not args.no_build:
        subprocess.run([program, "build-graph", "--repo", str(root)], stdout=sys.stderr, check=True)
    command = shlex.join([program, *rest])
    launch = functools.partial(Client, command, root, args.options, args.settings)
    try:
        return Server(launch, first, args.warmup, args.timeout)
    except (OSError, LspError) as error:
        raise RuntimeError(f"{command} did not start: {error}") from None


def passes(found: Score, args: argparse.Namespace) -> bool:
    precision, recall, _ = averages(found.results)
    allowed = (1 - args.min_definition) * found.definitions_asked
    return bool(
        precision >= args.min_precision
        and recall >= args.min_recall
        and len(found.definition_misses) <= allowed
    )


def main() -> int:
    args = arguments()
    names, scores = args.truths or cases.names(), []
    for name in names:
        with contextlib.ExitStack() as running:
            try:
                truth = cases.load(name)
                subject = prepare(truth, args)
            except (OSError, ValueError, RuntimeError, subprocess.CalledProcessError) as error:
                print(f"{name} was not measured: {error}", file=sys.stderr)
                continue
            running.callback(subject.stop)
            scores.append(score(subject, truth, 0 if args.baseline else args.definitions))
        if args.show_misses:
            report.print_misses(scores[-1])
        if args.show_kinds:
            report.print_kinds(scores[-1])
    report.print_table(scores)
    if under := [found.corpus for found in scores if not passes(found, args)]:
        print("Under the minimum:", ", ".join(under))
    return 2 if len(scores) < len(names) else int(bool(under))


if __name__ == "__main__":
    sys.exit(main())

"""Prints scores."""

from __future__ import annotations

from collections.abc import Iterable

from benchmarks.scoring import Score, averages, latency, show

_COLUMNS = ("precision", "recall", "exact", "definition", "unjudged", "errors", "p50 ms", "p95 ms")


def print_table(scores: list[Score]) -> None:
    _print_row("", ("cases", *_COLUMNS))
    for score in scores:
        results, asked = score.results, score.definitions_asked
        times = (latency(results, share) for share in (0.5, 0.95))
        cells = (
            len(results),
            *(f"{share:.3f}" for share in averages(results)),
            f"{1 - len(score.definition_misses) / asked:.3f}" if asked else "n/a",
            sum(r.unjudged for r in results),
            sum(bool(r.error) for r in results),
            *("n/a" if seconds is None else f"{seconds * 1000:.0f}" for seconds in times),
        )
        _print_row(score.corpus, cells)


def print_kinds(score: Score) -> None:
    results = score.results
    kinds = sorted({r.case.kind for r in results})
    groups = {kind: [r for r in results if r.case.kind == kind] for kind in kinds}
    groups["unique name"] = [r for r in results if not r.case.ambiguous]
    groups["shared name"] = [r for r in results if r.case.ambiguous]
    _print_row(score.corpus, ("cases", *_COLUMNS[:3]))
    for label, group in groups.items():
        if group:
            _print_row(label, (len(group), *(f"{share:.3f}" for share in averages(group))))
    print(
        f"sites: {sum(len(r.right) for r in results)} right,",
        f"{sum(len(r.wrong) for r in results)} wrong,",
        f"{sum(len(r.missed) for r in results)} missed\n",
    )


def print_misses(score: Score) -> None:
    for r in score.results:
        if r.wrong or r.missed:
            print(r.case.kind, r.case.name, show([r.case.definition]), r.error)
            for label, sites in (("wrong", r.wrong), ("missed", r.missed)):
                if sites:
                    print(f"    {label} {len(sites)}: {show(sites)}")
    for miss in score.definition_misses:
        print("definition of", miss)
    print()


def _print_row(label: str, cells: Iterable[object]) -> None:
    print(f"{label:12}" + "".join(f"{cell:>11}" for cell in cells))

"""Judges answers against the truth. README.md gives the method."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from benchmarks.cases import Case, Truth
from benchmarks.client import LspError, Site
from benchmarks.subjects import Subject

_MOST_DEFINITIONS = 3


@dataclass(frozen=True)
class Result:
    """One case's references, judged."""

    case: Case
    right: set[Site]
    wrong: set[Site]
    missed: set[Site]
    unjudged: int
    seconds: float | None
    error: str


@dataclass(frozen=True)
class Score:
    corpus: str
    results: list[Result]
    definitions_asked: int
    definition_misses: list[str]


def score(subject: Subject, truth: Truth, definitions: int) -> Score:
    results = [_references(subject, case) for case in truth.cases]
    sample = _sample(truth.cases, definitions)
    misses = [miss for case, site in sample if (miss := _definition_miss(subject, case, site))]
    return Score(truth.corpus, results, len(sample), misses)


def averages(results: list[Result]) -> tuple[float, float, float]:
    """Precision, recall, and the share of cases exactly right."""
    precisions = [len(r.right) / len(r.right | r.wrong) for r in results if r.right or r.wrong]
    return (
        fmean(precisions or [0]),
        fmean(len(r.right) / len(r.right | r.missed) for r in results),
        fmean(not r.wrong and not r.missed for r in results),
    )


def latency(results: list[Result], share: float) -> float | None:
    """A nearest-rank percentile of the seconds, over the cases that were answered."""
    times = sorted(r.seconds for r in results if r.seconds is not None)
    return times[math.ceil(share * len(times)) - 1] if times else None


def show(sites: Iterable[Site], limit: int = 5) -> str:
    """Sites as an editor counts them, from 1."""
    shown = [f"{path}:{line + 1}:{column + 1}" for path, line, column in sorted(sites)]
    more = f" (+{len(shown) - limit} more)" if len(shown) > limit else ""
    return " ".join(shown[:limit]) + more or "nothing"


def _references(subject: Subject, case: Case) -> Result:
    must, may = set(case.must), set(case.may)
    try:
        got, seconds = subject.ask("references", case.name, case.definition)
    except (OSError, LspError) as error:
        return Result(case, set(), set(), must, 0, None, str(error))
    return Result(case, got & must, got - must - may, must - got, len(got & may), seconds, "")


def _sample(cases: list[Case], count: int) -> list[tuple[Case, Site]]:
    """`must` sites, spread evenly over the cases."""
    rng = random.Random(0)
    ranked = [
        (rank, rng.random(), case, site)
        for case in cases
        for rank, site in enumerate(rng.sample(case.must, len(case.must)))
    ]
    return [row[2:] for row in sorted(ranked, key=lambda row: row[:2])[:count]]


def _definition_miss(subject: Subject, case: Case, site: Site) -> str:
    """What is wrong with go-to-definition at `site`, if anything."""
    try:
        got, _ = subject.ask("definition", case.name, site)
    except (OSError, LspError) as error:
        return f"{case.name} at {show([site])}: {error}"
    # A location may start earlier on the line than the name: at `self.` or `def`.
    right = {g for g in got if any(g[:2] == d[:2] and g[2] <= d[2] for d in case.declarations)}
    if right and len(got - right) < _MOST_DEFINITIONS:
        return ""
    return f"{case.name} at {show([site])}: wanted {show([case.definition])}, got {show(got)}"

"""The right answers in `truth/`. Each case is one definition, with what a compiler knows of it."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.client import Site
from benchmarks.corpus import Spec

FOLDER = Path(__file__).resolve().with_name("truth")


@dataclass(frozen=True)
class Case:
    name: str
    kind: str
    ambiguous: bool
    """Other definitions have the same name."""
    definition: Site
    declarations: list[Site]
    must: list[Site]
    may: list[Site]


@dataclass(frozen=True)
class Truth:
    corpus: str
    spec: Spec
    cases: list[Case]


def names() -> list[str]:
    return sorted(file.stem for file in FOLDER.glob("*.json"))


def load(name: str) -> Truth:
    """`name` is one of `names()`, or the path of a file in the same format."""
    file = FOLDER / f"{name}.json" if name in names() else Path(name)
    data = json.loads(file.read_text("utf-8"))
    return Truth(data["corpus"], data["spec"], [_case(case) for case in data["cases"]])


def _case(data: dict[str, Any]) -> Case:
    (definition,) = _sites([data["definition"]])
    lists = (_sites(data[key]) for key in ("declarations", "must", "may"))
    return Case(data["name"], data["kind"], data["ambiguous"], definition, *lists)


def _sites(rows: Iterable[list[Any]]) -> list[Site]:
    return [(path, line, column) for path, line, column in rows]

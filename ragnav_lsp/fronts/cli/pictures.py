"""Lineage and impact as Mermaid or Graphviz source. An arrow leads from a user to what it uses."""

from __future__ import annotations

import re
from typing import NamedTuple

from ragnav_lsp.results import ImpactResult, LineageResult

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Picture(NamedTuple):
    labels: dict[str, str]
    """By definition id."""
    marked: set[str]
    """Those that the question started from."""
    arrows: dict[tuple[str, str], bool]
    """Each with whether it is sure."""


def draw(result: LineageResult | ImpactResult, format: str) -> list[str]:
    picture = _of_lineage(result) if isinstance(result, LineageResult) else _of_impact(result)
    names = {id: f"n{number}" for number, id in enumerate(picture.labels)}
    arrows = [(names[a], names[b], is_sure) for (a, b), is_sure in picture.arrows.items()]
    if format == "dot":
        nodes = [
            f'  {names[id]} [label="{_for_dot(label)}"{", penwidth=3" * (id in picture.marked)}];'
            for id, label in picture.labels.items()
        ]
        edges = [f"  {a} -> {b}{' [style=dashed]' * (not is_sure)};" for a, b, is_sure in arrows]
        return ["digraph {", "  rankdir=LR;", "  node [shape=box];", *nodes, *edges, "}"]
    return [
        "flowchart LR",
        *(f'  {names[id]}["{_for_mermaid(label)}"]' for id, label in picture.labels.items()),
        *(f"  {a} {'-->' if is_sure else '-.->'} {b}" for a, b, is_sure in arrows),
        *(f"  style {name} stroke-width:3px" for id, name in names.items() if id in picture.marked),
    ]


def _of_lineage(result: LineageResult) -> Picture:
    labels = {root.id: root.symbol for root in result.definitions}
    picture = Picture(labels, set(labels), {})
    for item in result.items:
        labels.setdefault(item.definition, item.symbol)
        ends = item.definition, item.parent
        ends = ends if result.direction == "upstream" else ends[::-1]
        picture.arrows[ends] = picture.arrows.get(ends) or item.certainty == "resolved"
    return picture


def _of_impact(result: ImpactResult) -> Picture:
    labels = {
        change.id + "-" * (change.change == "deleted"): change.symbol for change in result.changed
    }
    picture = Picture(labels, set(labels), {})
    for item in result.affected:
        parent = item.parent + "-" * (item.via == "deleted")
        labels[parent] = item.chain[-2] + " (deleted)" * (item.via == "deleted")
        labels.setdefault(item.definition, item.symbol)
        picture.arrows[item.definition, parent] = item.certainty == "resolved"
    return picture


def _for_dot(label: str) -> str:
    plain = _UNPRINTABLE.sub("\ufffd", label)
    return re.sub(r'["\\]', r"\\\g<0>", plain).replace("&", "&amp;")


def _for_mermaid(label: str) -> str:
    """Mermaid reads Markdown, HTML and icons in a label, but not in an entity."""
    plain = _UNPRINTABLE.sub("\ufffd", label)
    return re.sub(r"(?<![^\W_])_|_(?![^\W_])|[^\w. ]", lambda mark: f"#{ord(mark[0])};", plain)

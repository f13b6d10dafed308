"""From an intent to an ordered list of things to read, by the rule that the caller names."""

from __future__ import annotations

from msgspec import structs

from ragnav_lsp.knowledge import Knowledge, load
from ragnav_lsp.queries.route import v1
from ragnav_lsp.queries.route.request import Request
from ragnav_lsp.results import RouteMeta, RouteNode, RouteResult, Rule
from ragnav_lsp.search import Analysis

__all__ = ["Request", "route"]


def route(analysis: Analysis, request: Request, rule: Rule) -> RouteResult:
    knowledge = load(analysis.view)
    if rule == "v1.0":
        stops = v1.route(knowledge, request)
    else:
        from ragnav_lsp.queries.route import v2, v3  # late, so that other questions start sooner

        stops = (v2 if rule == "v2.0" else v3).route(analysis, knowledge, request)
    nodes = [
        structs.replace(node, order=order)
        for order, node in enumerate(stops[: request.max_nodes], 1)
    ]
    return RouteResult(
        nodes=nodes,
        meta=RouteMeta(rule, len(nodes)),
        titles=_titles(knowledge, nodes),
        message="" if nodes else _why_empty(request, rule),
        problems=list(knowledge.problems),
    )


def _titles(knowledge: Knowledge, nodes: list[RouteNode]) -> dict[str, str]:
    stops = {(node.kind, node.id) for node in nodes}
    rooms = {room.name: room.summary for room in knowledge.rooms if ("room", room.name) in stops}
    return rooms | {r.id: r.title for r in reversed(knowledge.records) if (r.kind, r.id) in stops}


def _why_empty(request: Request, rule: Rule) -> str:
    if not request.max_nodes:
        return "The route is empty because maxNodes is 0."
    if rule == "v1.0":
        return f"No room or record matches {request.intent!r}. Rule v2.0 also looks at the code."
    return f"Nothing matches {request.intent!r}. Try words that the code itself would use."

"""Reads REST framework's routers, and the viewsets that are registered with them."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.endpoints import python_syntax as syntax
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.languages.extraction.walk import Walk

DETAIL_ACTION = "rest_framework.detail_action"
"""Marks `@action(detail=True)`, since an expression does not tell True from False."""


def read(walk: Walk, root: Node) -> None:
    """A viewset's route ends in a slash if its router's do. `viewsets.py` expands it."""
    for site in syntax.calls_of(walk, "action"):
        if (detail := syntax.argument_node(walk, site.node, 1, "detail")) and detail.type == "true":
            walk.facts.add_link(Link(DETAIL_ACTION, "", walk.start(detail), site.scope), ())
    slash = "/"
    for site in syntax.calls_of(walk, "DefaultRouter", "SimpleRouter"):
        record.router(walk.facts, syntax.place_of(walk, site), site.call)
        option = syntax.argument_node(walk, site.node, 0, "trailing_slash")
        slash = "" if option and option.type == "false" else slash
    for site in syntax.calls_of(walk, "register"):
        call, router = site.call, expr.receiver_of(site.call)
        prefix, viewset = syntax.argument(call, 0, "prefix"), syntax.argument(call, 1, "viewset")
        is_router = "router" in expr.last_name(router).lower() or (
            type(prefix) is expr.Literal and syntax.imports(walk, "rest_framework")
        )
        if is_router and viewset:
            record.route(
                walk.facts,
                syntax.place_of(walk, site, 0, "prefix"),
                router,
                record.joined(prefix, record.literal(slash)),
                viewset,
                syntax=record.Syntax.REGEX,
                name=syntax.argument(call, 2, "basename"),
                expanded_by="rest_framework",
            )

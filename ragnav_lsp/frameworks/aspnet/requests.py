"""Records the requests of `HttpClient`, by which integration tests reach their endpoints."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.aspnet import REQUESTS, sites
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.extraction.walk import CallSite, Walk


def read(walk: Walk, root: Node) -> None:
    for name, verb in REQUESTS.items():
        for site in walk.calls.get(name, ()):
            callee = walk.text(site.node.child_by_field_name("function") or site.node).lower()
            is_client = "client" in callee or "http" in callee
            _record(walk, site, 0, record.literal(verb), is_client)
    for site in walk.calls.get("HttpRequestMessage", ()):
        verb = expr.last_name(sites.argument(site.call, 0))
        is_known = verb.upper() in record.METHODS
        _record(walk, site, 1, record.literal(verb) if is_known else None, True)


def _record(walk: Walk, site: CallSite, number: int, method: Expr, is_certain: bool) -> None:
    """`number` is the place of the URL among the arguments."""
    for node in parts(site.node.child_by_field_name("arguments"))[number : number + 1]:
        url = sites.argument(site.call, number, "requestUri")
        at = record.place(walk, node, site.scope)
        record.request(walk.facts, at, url, method, is_certain=is_certain)

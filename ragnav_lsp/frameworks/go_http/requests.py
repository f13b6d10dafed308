"""Records the requests of `net/http` and `httptest`, and the calls of helpers that pass a path."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.sites import CallAt
from ragnav_lsp.frameworks.go_http import CHI_VERBS, GIN_VERBS, HANDLES, NESTING, REQUESTS
from ragnav_lsp.frameworks.go_http.sites import GoSites
from ragnav_lsp.languages.extraction.walk import Walk

_PATH_START = re.compile(rb'"/\w')
_CLIENT = re.compile(r"(?i)^http$|client")
_NOT_HELPERS = {*REQUESTS, *CHI_VERBS, *GIN_VERBS, *HANDLES, *NESTING, "Sprintf", "Join", "Equal"}
_ARGUMENT_COUNTS = {"Get": 1, "Head": 1, "PostForm": 2, "Post": 3}
"""chi's routes have these names too, with two arguments."""


def read(walk: Walk, root: Node) -> None:
    sites = GoSites(walk)
    if not sites.imports("net/http"):
        return
    for call in sites.calls_named(REQUESTS):
        _request(sites, call)
    for call in sites.calls_around(root, _PATH_START):
        if call.name not in _NOT_HELPERS:
            shown = (each for each in call.arguments if '"/' in walk.text(each))
            sites.record_helper_call(call, next(shown, None))


def _request(sites: GoSites, call: CallAt) -> None:
    maker = sites.call(call.receiver)
    receiver = maker.name if maker else sites.last_word(call.receiver)
    if call.name.startswith("NewRequest"):
        if receiver not in ("http", "httptest") or len(call.arguments) < 3:
            return
        method, url = sites.value(call.arguments[-3]), call.arguments[-2]
    elif _CLIENT.search(receiver) and len(call.arguments) == _ARGUMENT_COUNTS[call.name]:
        method, url = record.literal(call.name.removesuffix("Form")), call.arguments[0]
    else:
        return
    record.request(sites.facts, sites.place(call, url), sites.value(url), method)

"""Rules out guesses that the conventions of Flask and Starlette make untenable.

Nothing is known of these receivers but their spelling. That cannot show that a use is of some
member, but it can show that `request.cookies.get` and `row.get` are not the `get` of a view.
"""

from __future__ import annotations

import re

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Use
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol

_HTTP_METHODS = {"get", "post", "put", "patch", "delete", "head", "options"}
_VIEWS = {"MethodView", "Resource", "HTTPEndpoint"}
_NAMES_A_VIEW = re.compile("view|resource|handler|endpoint|api|self|cls|super", re.IGNORECASE)
_MESSAGES = {"request", "response", "websocket"}
_MAPPINGS = {
    "args",
    "form",
    "files",
    "cookies",
    "headers",
    "environ",
    "query_params",
    "path_params",
}


def is_ruled_out(resolver: Resolver, member: Symbol, use: Use) -> bool:
    receiver = use.receiver
    if member.name not in _HTTP_METHODS:
        return False
    if not isinstance(receiver, str | expr.Attribute | expr.Call | expr.Subscript):
        return False
    if (
        isinstance(receiver, expr.Attribute)
        and expr.last_name(receiver.base) in _MESSAGES
        and receiver.name in _MAPPINGS
    ):
        return True
    return not _NAMES_A_VIEW.search(expr.callee_name(receiver)) and _is_of_a_view(resolver, member)


def _is_of_a_view(resolver: Resolver, member: Symbol) -> bool:
    owner = classes.owner_of(resolver, member)
    bases = classes.hierarchy(resolver, owner).externals if owner else ()
    return any(
        base.last_name in _VIEWS and base.module.startswith(("flask", "starlette"))
        for base in bases
    )

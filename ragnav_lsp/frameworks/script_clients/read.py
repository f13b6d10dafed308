"""Records the requests of a script, and where it sets a client's base URL.

Which client a call is made on, and so what its path is relative to, is left to `expand.py`.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.sites import FUNCTION_LITERALS, CallAt, Sites, property_value
from ragnav_lsp.frameworks.script_clients import FETCHERS, VERBS
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

BASE = "script_clients.base"
"""A link that gives a `client` a `url`. It is indexed under the name of the option."""
BASE_OPTIONS = ("baseURL", "baseUrl", "prefixUrl", "BASE")
URL = "script_clients.url"
"""The text that a client, the first operand, requests for a path, the second."""
METHOD = "script_clients.method"
"""The method that an object of options asks for."""
OWN_METHOD = "script_clients.own_method"
"""The method with which a URL or a `Request` is fetched, if no options say otherwise."""

_PATH_START = re.compile(rb"""['"`}](?=/\w)""")
_CLIENT_NAME = re.compile(r"(?i)axios|api|http|client|request|agent|instance|service|\bky\b")
_ROUTER_NAME = re.compile(r"app|routes?|\w*[Rr]outer")
_NOT_HELPERS = frozenset(
    {
        *("require", "join", "resolve", "push", "replace", "split", "includes", "startsWith"),
        *("endsWith", "toBe", "toEqual", "it", "test", "describe", "use", "route", "navigate"),
    }
)
_SETS_BASE = re.compile(rb"\.(?:defaults\.baseURL|BASE) =[^=]")
_GENERATED_PATH = re.compile(rb"const localVarPath = `")
_GENERATED_METHOD = re.compile(rb"localVarRequestOptions = \{ method: '(\w+)'")
_GET = record.literal("GET")


def read(walk: ScriptWalk, root: Node) -> None:
    sites = Sites(walk)
    watched = sites.calls_named((*VERBS, *FETCHERS, "axios", "request"))
    with_paths = {call.node.id: call for call in sites.calls_around(root, _PATH_START)}
    for call in ({call.node.id: call for call in watched} | with_paths).values():
        if call.arguments and call.name not in _NOT_HELPERS and not _is_route(sites, call):
            _call(sites, call, has_path=call.node.id in with_paths)
    _generated_for_axios(sites, root)


def _is_route(sites: Sites, call: CallAt) -> bool:
    """A server declares its routes with the verbs that a client has."""
    if call.name.lower() not in VERBS:
        return False
    if call.node.parent and call.node.parent.type == "decorator":
        return True
    ends_in_function = call.arguments[-1].type in FUNCTION_LITERALS
    is_on_router = len(call.arguments) > 1 and _ROUTER_NAME.fullmatch(
        sites.last_word(call.receiver)
    )
    return ends_in_function or bool(is_on_router) or _is_made_router(sites, call)


def _is_made_router(sites: Sites, call: CallAt) -> bool:
    bound = sites.facts.bound(sites.last_word(call.receiver), call.scope)
    return any(expr.callee_name(sites.facts.defs[i].value) in ("Router", "express") for i in bound)


def _call(sites: Sites, call: CallAt, has_path: bool) -> None:
    first, *others = call.arguments
    callee = parts(call.node)[0]
    is_verb = call.name.lower() in VERBS and call.receiver is not None
    verb = record.literal(call.name) if is_verb else None
    options = next((each for each in call.arguments[:2] if each.type == "object"), None)
    if options and (url := _url_among(sites, options)):
        method = property_value(sites.walk, options, "method", "type")
        if is_verb or method or _CLIENT_NAME.search(call.name) or call.name == "ajax":
            # openapi-ts passes its client first: `request(OpenAPI, { method, url })`.
            client = first if options != first else call.receiver or callee
            _request(sites, call, client, url, verb or (sites.value(method) if method else _GET))
    elif first.type == "object":
        return
    elif call.name in FETCHERS:
        resource = sites.value(first)
        asked = _method(sites, others) if others else expr.Computed(OWN_METHOD, (resource,))
        record.request(sites.facts, sites.place(call), resource, asked)
    elif call.name == "axios":
        _request(sites, call, callee, first, _method(sites, others))
    elif is_verb and (has_path or _is_client(sites, call.receiver)):
        _request(sites, call, call.receiver, first, verb)
        sites.record_helper_call(call)
    elif has_path or call.name == "request":
        shown = (each for each in call.arguments if "/" in sites.walk.text(each))
        sites.record_helper_call(call, next(shown, None))


def _url_among(sites: Sites, options: Node) -> Node | None:
    """Generators fill in a path's parameters by `replace`, which we have no need of."""
    walk = sites.walk
    url = property_value(walk, options, "url")
    if url is None and property_value(walk, options, "method"):
        url = property_value(walk, options, "path")
    while (call := sites.call(url)) and call.name == "replace":
        url = call.receiver
    return None if property_value(walk, options, "handler") else url


def _is_client(sites: Sites, receiver: Node | None) -> bool:
    maker = sites.call(receiver)
    return bool(_CLIENT_NAME.search(maker.name if maker else sites.last_word(receiver)))


def _method(sites: Sites, options: list[Node]) -> Expr:
    return expr.Computed(METHOD, (sites.value(options[0]),)) if options else _GET


def _request(sites: Sites, call: CallAt, client: Node | None, path: Node, method: Expr) -> None:
    url = expr.Computed(URL, (sites.value(client), sites.value(path)))
    record.request(sites.facts, sites.place(call, path), url, method)


def read_base_urls(walk: ScriptWalk, root: Node) -> None:
    """`client.setConfig({ baseUrl })`, `axios.defaults.baseURL = …` and `OpenAPI.BASE = …`."""
    sites = Sites(walk)
    for call in sites.calls_named(["setConfig"]):
        for option in BASE_OPTIONS if call.arguments else ():
            if url := property_value(walk, call.arguments[0], option):
                _base(sites, option, call.receiver, url, call.scope)
    for match in _SETS_BASE.finditer(walk.source, 0, root.end_byte):
        sign = root.descendant_for_byte_range(match.end() - 2, match.end() - 1)
        if sign and (assignment := sign.parent) and assignment.type == "assignment_expression":
            target, url = assignment.children[0], assignment.children[-1]
            client = target.children[0]
            client = client.children[0] if sites.last_word(client) == "defaults" else client
            scope = sites.scope_of(target.children[-1])
            _base(sites, sites.last_word(target), client, url, scope)


def _base(sites: Sites, option: str, client: Node | None, url: Node, scope: int) -> None:
    given = (expr.Keyword("client", sites.value(client)), expr.Keyword("url", sites.value(url)))
    sites.facts.add_link(Link(BASE, option, sites.walk.start(url), scope, given), [option])


def _generated_for_axios(sites: Sites, root: Node) -> None:
    """openapi-generator's axios client keeps a path and its method in two variables."""
    walk = sites.walk
    for match in _GENERATED_PATH.finditer(walk.source, 0, root.end_byte):
        quote = root.descendant_for_byte_range(match.end() - 1, match.end())
        method = _GENERATED_METHOD.search(walk.source, match.end())
        declared = sites.facts.bindings.get("localVarPath", {})
        if quote and (path := quote.parent) and method:
            line = walk.start(path)
            before = [
                s for s, (index, *_) in declared.items() if sites.facts.defs[index].start < line
            ]
            at = record.place(walk, path, max(before, default=0))
            url = expr.Computed(URL, (None, sites.value(path)))
            record.request(sites.facts, at, url, record.literal(method[1].decode()))

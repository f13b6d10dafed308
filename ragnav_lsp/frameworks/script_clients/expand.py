"""Reads a request's URL and method where they depend on a client or on an object of options."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.frameworks.endpoints.holes import Hole, Part, Text, merged
from ragnav_lsp.frameworks.endpoints.origins import Origin, attribute_of, origins, returned
from ragnav_lsp.frameworks.endpoints.texts import texts
from ragnav_lsp.frameworks.script_clients.read import BASE, BASE_OPTIONS, METHOD, OWN_METHOD
from ragnav_lsp.inference import evaluate
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import site_of
from ragnav_lsp.inference.values import External

_UNKNOWN: Text = (Hole(),)
_ABSOLUTE = re.compile(r"(?:https?:)?//")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_ROOTED_PACKAGES = ("axios", "supertest", "superagent", "ky", "openapi-fetch")
"""With no base URL set, a client of these requests a path as it is."""


def expand_text(resolver: Resolver, origin: Origin) -> list[Text]:
    assert isinstance(origin.value, expr.Computed)
    operands = [origin.part(operand) for operand in origin.value.operands]
    if origin.value.rule == METHOD:
        return _option(resolver, operands[0], ("method",)) or [("GET",)]
    if origin.value.rule == OWN_METHOD:
        return _own_methods(resolver, operands[0]) or [("GET",)]
    bases = _base_urls(resolver, operands[0])
    urls = (
        _under(base, _with_holes(path)) for path in texts(resolver, operands[1]) for base in bases
    )
    return list(dict.fromkeys(filter(None, urls))) or [_UNKNOWN]


def _own_methods(resolver: Resolver, resource: Origin) -> list[Text]:
    methods: list[Text] = []
    for end in origins(resolver, resource):
        match end.value:
            case expr.Call("Request", [_, options]):
                methods += _option(resolver, end.part(options), ("method",))
            case expr.Call():
                methods += (
                    m for made in returned(resolver, end) for m in _own_methods(resolver, made)
                )
    return methods


def _with_holes(path: Text) -> Text:
    """An OpenAPI path spells its parameters: `/items/{id}`."""
    parts: list[Part] = []
    for part in path:
        pieces = _PLACEHOLDER.split(part) if isinstance(part, str) else [part]
        parts += (Hole(str(piece)) if index % 2 else piece for index, piece in enumerate(pieces))
    return merged(parts)


def _under(base: Text, path: Text) -> Text:
    """Empty if the client is not known and its argument is no path: it may be any map's key."""
    first = path[0] if path else ""
    if not isinstance(first, str):
        return merged([*base, *path])
    if _ABSOLUTE.match(first) or not base:
        return path
    if base == _UNKNOWN and not any(isinstance(part, str) and "/" in part for part in path):
        return ()
    last = base[-1].rstrip("/") if isinstance(base[-1], str) else base[-1]
    return merged([*base[:-1], last, "/" + first.lstrip("/"), *path[1:]])


def _base_urls(resolver: Resolver, client: Origin) -> list[Text]:
    bases: list[Text] = []
    for end in origins(resolver, client):
        assigned = _assigned_bases(resolver).get(_identity(resolver, end))
        bases += assigned or _made_with(resolver, end) or [_UNKNOWN]
    return list(dict.fromkeys(bases)) or [_UNKNOWN]


def _made_with(resolver: Resolver, client: Origin) -> list[Text]:
    """The base URL among the options that a client is made with, or else its package's default."""
    call = client.value
    if not isinstance(call, expr.Call):
        return [()] if _package(resolver, client) else _option(resolver, client, BASE_OPTIONS)
    if _package(resolver, client.part(call.callee)) == "supertest":
        return [()]
    for argument in map(client.part, call.arguments[:1]):
        if given := _option(resolver, argument, BASE_OPTIONS):
            return given
    if _package(resolver, client.part(call.callee)):
        return [()]
    return [base for end in returned(resolver, client) for base in _made_with(resolver, end)]


def _package(resolver: Resolver, origin: Origin) -> str:
    for value in evaluate.as_value(resolver, origin.site, origin.value):
        is_import = isinstance(value, External) and not value.is_instance
        if isinstance(value, External) and is_import and (name := value.module.lstrip("\x01")):
            return name if name in _ROOTED_PACKAGES else ""
    return ""


def _identity(resolver: Resolver, client: Origin) -> object:
    """A package's own client is the same one in every file."""
    return _package(resolver, client) or (client.site, client.value)


@cached
def _assigned_bases(resolver: Resolver) -> dict[object, list[Text]]:
    table: dict[object, list[Text]] = {}
    for file, link in resolver.links(BASE, BASE_OPTIONS, ["typescript"]):
        for client in origins(resolver, attribute_of(file, link, "client")):
            urls = texts(resolver, attribute_of(file, link, "url"))
            table.setdefault(_identity(resolver, client), []).extend(urls)
    return table


def _option(resolver: Resolver, options: Origin, names: tuple[str, ...]) -> list[Text]:
    """What an object has under one of the names. Empty if it surely has none."""
    return list(dict.fromkeys(_option_texts(resolver, options, names)))


def _option_texts(resolver: Resolver, options: Origin, names: tuple[str, ...]) -> Iterator[Text]:
    for end in origins(resolver, options):
        file = end.site.file
        match end.value:
            case expr.InstanceOf(expr.Defined(index)):
                literal = file.facts.definition(index)
                own = [i for name in names for i in file.facts.bindings(name).get(literal.body, ())]
                for field in map(file.facts.definition, own):
                    given = end.part(field.value)._replace(site=site_of(file, field))
                    yield from texts(resolver, given)
                for spread in () if own else literal.bases:
                    yield from _option_texts(resolver, _spread_value(end, spread), names)
            case expr.Call(arguments=[config]) if (
                expr.last_name(end.value.callee) == "createConfig"
            ):
                yield from _option_texts(resolver, end.part(config), names)
            case None if _leaves_out_arguments(end):
                pass
            case _:
                yield _UNKNOWN


def _spread_value(literal: Origin, base: expr.Expr) -> Origin:
    """A literal has the type of what is spread into it as a base."""
    if isinstance(base, expr.At):
        return literal.part(expr.At(base.scope, base.position, expr.instance_of(base.inner)))
    return literal.part(expr.instance_of(base))


def _leaves_out_arguments(origin: Origin) -> bool:
    frame = origin.frame
    if frame is None or not isinstance(call := frame.call.value, expr.Call):
        return False
    return len(call.arguments) < len(frame.overload.parameters) and all(call.arguments)

"""Reads what each recorded request asks for: a path or a route's name, and a method."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.endpoints import CONSUMERS, record
from ragnav_lsp.frameworks.endpoints.holes import Hole, RouteUrl, Text, as_string
from ragnav_lsp.frameworks.endpoints.origins import (
    MAX_HELPERS,
    CallChain,
    attribute_of,
    frame_of,
    recorded_calls,
)
from ragnav_lsp.frameworks.endpoints.patterns import HOLE
from ragnav_lsp.frameworks.endpoints.texts import texts
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile

_ORIGIN = re.compile(rf"(?:[a-z{HOLE}]+:)?//([^/:]*)[^/]*")
_IDENTIFIER_NAME = re.compile(r"(?i)(?:id|pk|key|code|slug)$")
"""A value so named is one segment, so that `/{id}` can be read though `/{path}` cannot."""
_OWN_HOST = re.compile(r"[^.]*|127\.0\.0\.1|0\.0\.0\.0")
_PLACEHOLDER_HOST = re.compile(rf".*(?:{HOLE}.*|\bexample\.\w+|\.(?:test|local|localhost))")


class Target(NamedTuple):
    """A `path` or else a route's `name`. Either may hold HOLE, and `holes` names each of those."""

    path: str = ""
    name: str = ""
    holes: tuple[str, ...] = ()
    method: str = ""
    """Empty if it is not known."""
    has_unknown_base: bool = False
    is_certain: bool = True


class Request(NamedTuple):
    file: SourceFile
    link: Link
    target: Target


@cached
def all_requests(resolver: Resolver) -> list[Request]:
    kinds = (record.REQUEST, record.NAME)
    placed = (each for kind in kinds for each in resolver.links(kind, [record.ANY_WORD], CONSUMERS))
    files = dict.fromkeys(each.file for each in placed)
    return [request for file in files for request in requests_from(resolver, file)]


@cached
def requests_from(resolver: Resolver, file: SourceFile) -> list[Request]:
    """Those that the file's code sends. One that a helper sends stands at the helper's call."""
    links = file.facts.links(record.REQUEST)
    requests = [request for link in links for request in sent(resolver, file, link)]
    taken = {request.link.position for request in requests if request.file is file}
    for link in file.facts.links(record.NAME):
        if link.position not in taken:  # the request around it knows the method too
            method = record.text_of(link, "method")
            for text in texts(resolver, attribute_of(file, link, "name")):
                is_url = any(type(part) is RouteUrl or "/" in str(part) for part in _known(text))
                if target := _target(text if is_url else (RouteUrl(text),)):
                    requests.append(Request(file, link, target._replace(method=method)))
    return requests


def _known(text: Text) -> Text:
    return tuple(part for part in text if not isinstance(part, Hole))


def sent(
    resolver: Resolver, file: SourceFile, link: Link, calls: CallChain = ()
) -> Iterator[Request]:
    """`calls` lead to the function that holds the request."""
    frame = frame_of(calls)
    urls = texts(resolver, attribute_of(file, link, "url", frame))
    methods = texts(resolver, attribute_of(file, link, "method", frame))
    method = (as_string(methods[0]) or "").upper() if len(methods) == 1 else ""
    sender, shown = (calls[-1][1].call.site.file, calls[-1][0]) if calls else (file, link)
    for url in urls:
        parts = [each for part in url for each in (part.name if type(part) is RouteUrl else [part])]
        holes = [part.parameter for part in parts if isinstance(part, Hole) and part.parameter]
        # Holes that are parameters of one function lead to the same calls.
        for owner, parameter in holes[-1:] if len(calls) < MAX_HELPERS else ():
            for call in recorded_calls(resolver, owner, parameter):
                yield from sent(resolver, file, link, (*calls, call))
        target, is_request = _target(url), bool(link.attribute("is_certain"))
        if target and (is_request or not target.has_unknown_base):
            is_certain = target.is_certain and is_request
            yield Request(sender, shown, target._replace(method=method, is_certain=is_certain))


def _target(url: Text) -> Target | None:
    """None if too little of the URL can be read, or it is another site's."""
    for index, part in enumerate(url):
        if isinstance(part, RouteUrl):
            after = _spelled(url[index + 1 :])
            is_whole = not after or after[0] in f"?#{HOLE}"
            name = as_string(part.name)
            if not (name and is_whole):
                return None
            return Target(name=name, is_certain=not after.startswith(HOLE))
    holes = [part.name for part in url if isinstance(part, Hole)]
    path, is_certain, has_unknown_base = re.split("[?#]", _spelled(url))[0], True, False
    if origin := _ORIGIN.match(path):
        is_certain = bool(_OWN_HOST.fullmatch(origin[1])) and HOLE not in origin[1]
        if not is_certain and not _PLACEHOLDER_HOST.fullmatch(origin[1]):
            return None
        path, holes = "/" + path[origin.end() :].lstrip("/"), holes[origin[0].count(HOLE) :]
    elif "/" not in path:
        return None
    elif not path.startswith("/"):
        rest = path.lstrip(HOLE)
        holes, has_unknown_base = holes[len(path) - len(rest) :], True
        path = "/" + rest.removeprefix("/")
    is_vague = has_unknown_base or not all(map(_IDENTIFIER_NAME.search, holes[: path.count(HOLE)]))
    if is_vague and not re.search(r"\w", path):
        return None
    return Target(path, "", tuple(holes), "", has_unknown_base, is_certain and not has_unknown_base)


def _spelled(text: Text) -> str:
    return "".join(part.replace(HOLE, "") if isinstance(part, str) else HOLE for part in text)

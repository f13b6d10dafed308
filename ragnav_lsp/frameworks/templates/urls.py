"""Records the endpoints that a template leads to: by `url` or `url_for`, and by a path in HTML.

Rendering the page sends none of these requests, so each is recorded as the making of a URL.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.languages.templates.walk import TemplateWalk

_MASKS = {"{{": "\x01", "{%": "\x02", "{#": " "}
_ELEMENT = re.compile(r"<([a-zA-Z][\w-]*+)[^<>]*+")
_URL_ATTRIBUTE = re.compile(
    r"""\s(href|src|action|formaction|hx-(?:get|post|put|patch|delete))=(["'])(.*?)\2""", re.I
)
_METHOD = re.compile(r"""\smethod=["']?(\w*)""", re.I)
_OWN_PATH = re.compile(r"\x01*/(?!/)[^\x02\s]*")


class UrlAttribute(NamedTuple):
    """`value` has its tags masked, and starts at `offset`. `method` is empty if it is not known."""

    value: str
    offset: int
    method: str


def read(walk: TemplateWalk) -> None:
    attributes = list(_url_attributes(_masked(walk)))
    methods = {walk.position(each.offset): each.method for each in attributes}
    for route in walk.route_names:
        at = record.Place(route.text, route.position, route.scope)
        method = _method(methods.get(route.tag_start, ""))
        record.route_name(walk.facts, at, record.literal(route.text), method=method)
    for value, offset, method in attributes:
        if _OWN_PATH.fullmatch(value) and (shown := re.search("[^\x01]+", value)):
            pieces = re.findall("\x01+|[^\x01]+", value)
            path = [None if piece[0] == "\x01" else record.literal(piece) for piece in pieces]
            at = record.Place(shown[0], walk.position(offset + shown.start()), 0)
            record.route_name(walk.facts, at, record.joined(*path), method=_method(method))


def _method(name: str) -> Expr:
    return record.literal(name) if name else None


def _masked(walk: TemplateWalk) -> str:
    """The text with each tag's characters replaced, so that its quotes end no attribute."""
    pieces: list[str] = []
    done = 0
    for tag in walk.tags:
        pieces += walk.text[done : tag.start], _MASKS[tag.opening] * (tag.end - tag.start)
        done = tag.end
    return "".join(pieces) + walk.text[done:]


def _url_attributes(html: str) -> Iterator[UrlAttribute]:
    for element in _ELEMENT.finditer(html):
        for attribute in _URL_ATTRIBUTE.finditer(html, *element.span()):
            name, method = attribute[1].lower(), "GET"
            if name.startswith("hx-"):
                method = name.removeprefix("hx-")
            elif name.endswith("action"):  # a script may send a form with another method
                method = declared[1] if (declared := _METHOD.search(element[0])) else ""
            yield UrlAttribute(attribute[3], attribute.start(3), method.upper())

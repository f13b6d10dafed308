"""Finds the names in text that the grammar does not parse, such as the body of a macro."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts.model import Role, Use
from ragnav_lsp.facts.position import position_after
from ragnav_lsp.languages.tags.extract.walk import SELF, Mention, TagWalk

_TOKEN = re.compile(
    r"""//.*|/\*.*?\*/|"(?:\\.|[^\\"\n])*"|'\\?.'|\.\.+|\d\w*"""  # what holds no name
    r"""|(?:(?<!\w)(?P<qualifier>\w*)(?P<separator>\.|->|::))?"""
    r"""(?<![\w$])(?P<name>[^\W\d]\w*)(?=(?P<call>!?\()|)"""
)


def mentions(walk: TagWalk, node: Node) -> Iterator[Mention]:
    text, position, offset = walk.text(node), walk.start(node), 0
    previous = None
    for token in _TOKEN.finditer(text):
        if (name := token["name"]) and name not in SELF:
            position = position_after(position, text[offset : token.start("name")])
            offset = token.start("name")
            use = Use(position, Role.CALL if token["call"] else Role.READ, walk.scope)
            yield Mention(name, use, _qualifier(token, previous), token["separator"] == "::")
        previous = token


def _qualifier(token: re.Match[str], previous: re.Match[str] | None) -> str | None:
    """In `a::b::c`, the token before `::c` has taken the `b`."""
    if not token["separator"]:
        return ""
    if token["qualifier"]:
        return token["qualifier"]
    if token["separator"] == "::" and previous and previous.end() == token.start():
        return previous["name"]
    return None

"""Meets the captures in the order of the text, and keeps track of the scope that each is in.

Declarations become definitions on the way. Other names become mentions, to be bound afterwards.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from operator import itemgetter
from typing import NamedTuple

from ragnav_lsp.facts.model import Role, ScopeKind, Use
from ragnav_lsp.languages.tags.extract import definitions
from ragnav_lsp.languages.tags.extract.captures import Block, Captures, Name, Region
from ragnav_lsp.languages.tags.extract.walk import SELF, Mention, TagWalk


class _Order(IntEnum):
    """Which comes first of several captures of the same text."""

    REGION = 0
    DECLARATION = 1
    BLOCK = 2
    USE = 3


class _Event(NamedTuple):
    start: int
    minus_end: int
    """Negated, so that of two captures that start together the outer one sorts first."""
    order: _Order
    capture: Region | Block | Name


class _OpenScope(NamedTuple):
    scope: int
    end: int


def build(walk: TagWalk) -> None:
    open_scopes = [_OpenScope(0, len(walk.source) + 1)]
    region, region_end = "", 0
    name_end = 0  # a name inside another, such as the `x` of PHP's `$x`, is no use of its own
    for start, minus_end, _, capture in sorted(_events(walk.captures), key=itemgetter(0, 1, 2)):
        while open_scopes[-1].end <= start:
            open_scopes.pop()
        walk.scope, opened, end = open_scopes[-1].scope, None, -minus_end
        if start >= region_end:
            region = ""
        if region == "ignore":
            continue
        if isinstance(capture, Name):
            if declaration := capture.declaration:
                opened = definitions.define(walk, capture, declaration)
                if capture.node == declaration.extent:
                    name_end = end
            elif start >= name_end or capture.is_member:
                name_end = end
                _mention(walk, capture, Role.IMPORT if region == "import" else capture.role)
        elif isinstance(capture, Block):
            opened = _open_block(walk, capture)
        elif not region:
            region, region_end = capture.label, end
        if opened is not None:
            open_scopes.append(_OpenScope(opened, end))


def _events(captures: Captures) -> Iterator[_Event]:
    for region in captures.regions:
        yield _Event(region.node.start_byte, -region.node.end_byte, _Order.REGION, region)
    for block in captures.blocks:
        yield _Event(block.node.start_byte, -block.node.end_byte, _Order.BLOCK, block)
    for name in captures.names.values():
        start, end = (name.declaration.extent if name.declaration else name.node).byte_range
        yield _Event(start, -end, _Order.DECLARATION if name.declaration else _Order.USE, name)


def _open_block(walk: TagWalk, block: Block) -> int:
    if not block.holds_members:
        return walk.facts.add_scope(ScopeKind.BLOCK, walk.scope)
    owner = " ".join(walk.text(block.owner).split()) if block.owner else ""
    scope = walk.facts.add_scope(ScopeKind.MEMBERS, walk.scope, attached_to=owner)
    walk.symbols.set_holder(scope, owner or walk.symbols.holders.get(walk.scope, ""))
    return scope


def _mention(walk: TagWalk, name: Name, role: int) -> None:
    text, position = walk.spelled(name.node)
    if not text or text in SELF:
        return
    if name.assigned is not None:
        role = Role.WRITE
        if not name.is_member and definitions.define_if_first_assignment(walk, name):
            return
    qualifier = walk.qualifier(name) if name.is_member else ""
    use = Use(position, role, walk.scope)
    walk.mentions.append(Mention(text, use, qualifier, name.is_path, name.mode))

"""The state of a pass over a Go file, beyond what every language has."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts.model import ScopeKind
from ragnav_lsp.facts.position import Position
from ragnav_lsp.languages.extraction.walk import Walk

_MAY_DECLARE = re.compile(rb":=|\b(?:var|const|type)\b")


class Block(NamedTuple):
    scope: int
    start: Position


class GoWalk(Walk):
    block_start: Position = 0
    """Where the innermost block that has a scope begins."""

    def current_block(self) -> Block:
        return Block(self.scope, self.block_start)

    def open_block(self, node: Node) -> None:
        """Gives `node` a scope. Most blocks declare nothing, and those need none."""
        if _MAY_DECLARE.search(self.source, node.start_byte, node.end_byte):
            self.scope = self.facts.add_scope(ScopeKind.BLOCK, self.scope)
            self.block_start = self.start(node)

    def return_to(self, block: Block) -> None:
        self.scope, self.block_start = block

    def method_scope(self, type_name: str) -> int:
        """The scope for the methods that this file declares on a type."""
        if scopes := self.facts.attached.get(type_name):
            return scopes[0]
        return self.facts.add_scope(ScopeKind.MEMBERS, 0, attached_to=type_name)

    def is_blank(self, name: Node) -> bool:
        """Whether this is `_`, which neither defines nor uses anything."""
        start, end = name.byte_range
        return self.source[start:end] == b"_"

"""The walk over a syntax tree that every language's extractor builds on."""

from __future__ import annotations

import functools
import re
import sys
from collections.abc import Callable
from typing import Any, ClassVar

import tree_sitter
from tree_sitter import Node

from ragnav_lsp import limits
from ragnav_lsp.errors import Unreadable
from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import BARE, Def, Flag, Role, Use, width
from ragnav_lsp.languages import reparse
from ragnav_lsp.languages.base import Language, load
from ragnav_lsp.languages.repair import close_brackets

# Each level of syntax takes a few frames, and the resolver may be deep in its own when it asks.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 12 * limits.NESTING))

FAULT = "it trips a fault of ours"

Handler = Callable[[Any, Node], Expr]


def extract(language: Language, text: bytes, unsaved: bool = False) -> bytes:
    """The encoded facts of `text`, which is UTF-8 with `\\n` line ends."""
    try:
        extractor: Extractor = load(language.extractor)(language, text)
        extractor.unsaved = unsaved
        return extractor.run()
    except Unreadable as problem:
        return unreadable(str(problem))
    except (LookupError, ValueError, TypeError, AttributeError, RecursionError) as error:
        return unreadable(f"{FAULT} ({error!r:.100})")  # one odd file must not stop the others


def unreadable(reason: str) -> bytes:
    """The encoded facts of a file that cannot be analysed."""
    facts = FactsBuilder()
    facts.problem = reason
    return facts.encode()


@functools.cache
def grammar_of(reference: str) -> tree_sitter.Language:
    return tree_sitter.Language(load(reference)())


@functools.cache
def _handlers(extractor: Any, reference: str) -> list[Handler]:
    grammar = grammar_of(reference)
    table: list[Handler] = [extractor.children] * 0x10000  # ERROR has the highest id
    for number in range(grammar.node_kind_count):
        table[number] = getattr(extractor, f"on_{grammar.node_kind_for_id(number)}", table[number])
    return table


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [part for part in node.named_children if not part.is_extra] if node else []


class Extractor:
    """Visits a tree. A method `on_<node type>` records a node's facts and returns its expression.

    A node with no such method has its children visited, and nothing is known of its value.
    """

    OPAQUE: ClassVar[re.Pattern[bytes] | None] = None
    """Matches the strings and comments in which brackets do not count."""

    def __init__(self, language: Language, text: bytes) -> None:
        self.language = language
        self.source = text
        self.facts = FactsBuilder()
        self.unsaved = False
        """Whether the text is a buffer's, and so likely to be much like the last one."""
        self.scope = 0
        self.branch = (0, 0)
        """`until` and `skip` for the definitions being made."""
        kind: Any = type(self)
        self._handlers = _handlers(kind, language.grammar)
        self._depth = 0
        self._ascii = text.isascii()

    def run(self) -> bytes:
        self.visit(self.parse().root_node)
        self.finish()
        return self.facts.encode()

    def finish(self) -> None:
        """Called after the walk, for facts that need the whole file."""

    def parse(self) -> tree_sitter.Tree:
        parser = tree_sitter.Parser(grammar := grammar_of(self.language.grammar))
        tree = reparse.parse(grammar, self.source) if self.unsaved else parser.parse(self.source)
        if tree.root_node.has_error and (mended := self.mend(self.source)) != self.source:
            self.source = mended
            tree = parser.parse(mended)
        return tree

    def mend(self, text: bytes) -> bytes:
        """A text with a syntax error, made easier to parse. No name may move."""
        return close_brackets(text, self.OPAQUE) if self.OPAQUE else text

    def visit(self, node: Node | None) -> Expr:
        if node is None:
            return None
        depth = self._depth
        if depth >= limits.NESTING:
            self.descend()
        self._depth = depth + 1
        value = self._handlers[node.kind_id](self, node)
        self._depth = depth
        return value

    def descend(self) -> None:
        """Counts a level of nesting. A walk that bypasses `visit` pairs this with `ascend`."""
        self._depth += 1
        if self._depth > limits.NESTING:
            raise Unreadable(f"its syntax nests more than {limits.NESTING} levels deep")

    def ascend(self) -> None:
        self._depth -= 1

    def children(self, node: Node) -> Expr:
        handlers, depth = self._handlers, self._depth
        if depth >= limits.NESTING:
            self.descend()
        self._depth = depth + 1
        for child in node.named_children:
            handlers[child.kind_id](self, child)
        self._depth = depth
        return None

    def ignore(self, node: Node) -> Expr:
        return None

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def start(self, node: Node) -> int:
        line, column = node.start_point
        return line << 16 | (column if self._ascii else self._units(node.start_byte, column))

    def end(self, node: Node) -> int:
        line, column = node.end_point
        return line << 16 | (column if self._ascii else self._units(node.end_byte, column))

    def _units(self, offset: int, column: int) -> int:
        before = self.source[offset - column : offset]
        return column if before.isascii() else width(before.decode("utf-8", "replace"))

    def use(self, node: Node, role: int = Role.READ, receiver: Expr = BARE) -> str:
        """Records the name that `node` spells as a use, and returns it."""
        start, end = node.byte_range
        name = self.source[start:end].decode("utf-8", "replace")
        if name:  # the parser makes up empty nodes to get past an error
            line, column = node.start_point
            position = line << 16 | (column if self._ascii else self._units(start, column))
            self.facts.uses[name].append(Use(position, role, self.scope, receiver))
        return name

    def here(self, value: Expr, node: Node) -> Expr:
        """`value`, to be read at `node` in the current scope wherever it is put."""
        return value and (expr.AT, self.scope, self.start(node), value)

    def nameless(self, node: Node, kind: int) -> Def:
        start = self.start(node)
        return Def("", kind, self.scope, start, start, self.end(node), Flag.NAMELESS)

    def definition(self, name: Node, kind: int, extent: Node, flags: int = 0) -> Def:
        """A definition in the current scope and branch, yet to be added to the facts."""
        position = self.start(name)
        start = position if extent is name else self.start(extent)
        made = Def(self.text(name), kind, self.scope, position, start, self.end(extent), flags)
        made.until, made.skip = self.branch
        return made

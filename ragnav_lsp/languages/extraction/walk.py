"""One pass over a syntax tree: where it stands, and the means to record what it meets."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Self

from tree_sitter import Node

from ragnav_lsp import limits
from ragnav_lsp.errors import Unreadable
from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Role, ScopeKind, Use
from ragnav_lsp.facts.position import Position, position_at, width
from ragnav_lsp.facts.receiver import BARE, Receiver
from ragnav_lsp.inference.framework import Reader
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Parsed
from ragnav_lsp.languages.extraction.recovery import RawName

_MAX_REPEATED_BYTES = 100
"""The expression for a longer piece of source is stored once, however often it is needed."""
_ALREADY_SHORT = (str, expr.Shared, expr.Defined, expr.Self, expr.Module)


class Branch(NamedTuple):
    """`until` and `skip` for the definitions that are being made. `Def` explains them."""

    until: Position = 0
    skip: Position = 0


UNCONDITIONAL = Branch()


class CallSite(NamedTuple):
    """A call that some framework's reader has asked to see."""

    node: Node
    call: expr.Call
    scope: int


@functools.cache
def _watched_calls(readers: tuple[Reader, ...]) -> frozenset[str]:
    return frozenset(name for reader in readers for name in reader.calls)


class Walk:
    """A language adds its own state in a subclass, and its rules as handlers.

    A node that no function handles has its children visited, and nothing is known of its value.
    """

    def __init__(self, parsed: Parsed, handlers: Handlers[Self]) -> None:
        self.language = parsed.language
        self.source = parsed.text
        self.facts = FactsBuilder()
        self.scope = 0
        self.branch = UNCONDITIONAL
        table = handlers.table(parsed.language.grammar, Walk.visit_children)
        self._handlers: Sequence[Callable[..., Expr]] = table
        self._name_handlers: Mapping[str, Callable[..., Expr]] = handlers.for_names
        self.calls: dict[str, list[CallSite]] = {}
        """The calls that readers watch, by the callee's last name."""
        self._watched = _watched_calls(parsed.readers)
        self._depth = 0
        self._is_ascii = parsed.text.isascii()
        for blanked in parsed.blanked_names:
            role = Role.CALL if blanked.is_called else Role.READ
            self.use_at(blanked.name, blanked.position, role, None if blanked.is_member else BARE)
        self.note_unparsed(parsed.unparsed_names)

    def note_unparsed(self, names: Iterable[RawName]) -> None:
        """Records names near a syntax error. A `$` before one may be a part of it, or a sigil."""
        for name, position, _, _ in names:
            self.facts.unparsed[name].append(position)
            if name.startswith("$"):
                self.facts.unparsed[name[1:]].append(position + 1)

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

    def visit_as(self, node: Node | None, role: int) -> Expr:
        """Visits an expression whose last name is called, written to or inherited from."""
        if node is None or (handler := self._name_handlers.get(node.type)) is None:
            return self.visit(node)
        return handler(self, node, role)

    def visit_children(self, node: Node) -> Expr:
        handlers, depth = self._handlers, self._depth
        if depth >= limits.NESTING:
            self.descend()
        self._depth = depth + 1
        for child in node.named_children:
            handlers[child.kind_id](self, child)
        self._depth = depth
        return None

    def peek(self, node: Node | None) -> Expr:
        """For readers: the expression of a node that was visited before, in the current scope."""
        recorded = self.facts.uses, self.calls
        self.facts.uses, self.calls = defaultdict(list), {}
        value = self.visit(node)
        self.facts.uses, self.calls = recorded
        return value

    def note_call(self, name: str, node: Node, call: expr.Call) -> None:
        """Keeps the call for the readers, if any of them watches its callee's last name."""
        if name in self._watched:
            self.calls.setdefault(name, []).append(CallSite(node, call, self.scope))

    def descend(self) -> None:
        """Counts a level of nesting. Recursion that bypasses `visit` pairs this with `ascend`."""
        self._depth += 1
        if self._depth > limits.NESTING:
            raise Unreadable(f"its syntax nests more than {limits.NESTING:,} levels deep")

    def ascend(self) -> None:
        self._depth -= 1

    @contextmanager
    def in_scope(self, kind: int = ScopeKind.BLOCK, owner: int = -1) -> Iterator[int]:
        """Opens a scope inside the current one. `owner` is the definition whose body it is."""
        outer = self.scope
        self.scope = self.facts.add_scope(kind, outer, owner)
        yield self.scope
        self.scope = outer

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def start(self, node: Node) -> Position:
        line, column = node.start_point
        return position_at(line, column if self._is_ascii else self._units(node.start_byte, column))

    def end(self, node: Node) -> Position:
        line, column = node.end_point
        return position_at(line, column if self._is_ascii else self._units(node.end_byte, column))

    def _units(self, offset: int, column: int) -> int:
        """A column in bytes, which lies at `offset` in the file, in UTF-16 units."""
        before = self.source[offset - column : offset]
        return column if before.isascii() else width(before.decode("utf-8", "replace"))

    def use(self, node: Node, role: int = Role.READ, receiver: Receiver = BARE) -> str:
        """Records the name that `node` spells as a use, and returns it."""
        start, end = node.byte_range
        name = self.source[start:end].decode("utf-8", "replace")
        if name:  # the parser makes up empty nodes to get past an error
            line, column = node.start_point
            position = position_at(line, column if self._is_ascii else self._units(start, column))
            self.facts.uses[name].append(Use(position, role, self.scope, receiver))
        return name

    def use_at(self, name: str, position: Position, role: int, receiver: Receiver = BARE) -> None:
        """Records a use that has no node of its own, such as a name inside a string."""
        self.facts.uses[name].append(Use(position, role, self.scope, receiver))

    def here(self, value: Expr, node: Node) -> Expr:
        """`value`, to be read at `node` in the current scope wherever it is put."""
        if value is None or type(value) in (expr.At, expr.Shared, expr.Literal, expr.Defined):
            return value
        return value if value is expr.NULL else expr.At(self.scope, self.start(node), value)

    def shared(self, value: Expr, node: Node) -> Expr:
        """A short expression for `value`, which reads the same in any scope."""
        if value is None or isinstance(value, (expr.Shared, expr.Defined)):
            return value
        return self.facts.share(value, self.scope, self.start(node))

    def repeatable(self, value: Expr, node: Node) -> Expr:
        """`value`, which is that of `node`, in a form that is cheap to repeat in this scope."""
        is_short = node.end_byte - node.start_byte <= _MAX_REPEATED_BYTES
        return value if is_short or isinstance(value, _ALREADY_SHORT) else self.shared(value, node)

    def anonymous(self, node: Node, kind: int) -> Def:
        """A definition with no name, yet to be added to the facts."""
        start = self.start(node)
        return Def("", kind, self.scope, start, start, self.end(node), Flag.ANONYMOUS)

    def definition(self, name: Node, kind: int, extent: Node, flags: int = 0) -> Def:
        """A definition in the current scope and branch, yet to be added to the facts."""
        position = self.start(name)
        start = position if extent is name else self.start(extent)
        definition = Def(
            self.text(name), kind, self.scope, position, start, self.end(extent), flags
        )
        definition.until, definition.skip = self.branch
        return definition

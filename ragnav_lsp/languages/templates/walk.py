"""The state of one pass over a template: the tag being read, and the tags that are open."""

from __future__ import annotations

import bisect
import re
from collections import Counter
from typing import NamedTuple

from ragnav_lsp import limits
from ragnav_lsp.errors import Unreadable
from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Link, Role, ScopeKind, Use
from ragnav_lsp.facts.position import Position, position_at
from ragnav_lsp.facts.receiver import BARE, Receiver
from ragnav_lsp.languages.templates.lexer import Tag, Token, Type, tags_of
from ragnav_lsp.languages.templates.rules import index_words

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class OpenTag(NamedTuple):
    name: str
    outer_scope: int


class RouteName(NamedTuple):
    """The string in `{% url "name" %}` or `url_for("name")`."""

    text: str
    position: Position
    scope: int
    tag_start: Position


class TemplateWalk:
    """Frameworks' readers get this once the pass is over."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tags = list(tags_of(text))
        self.facts = FactsBuilder()
        self.scope = 0
        self.depth = 0
        self.open_tags: list[OpenTag] = []
        self.route_names: list[RouteName] = []
        self.tag = Tag("", [], 0, 0)
        self._next = 0
        self._line_starts = [0, *(newline.end() for newline in re.finditer("\n", text))]
        self._wide = [character.start() for character in _TWO_UNITS.finditer(text)]
        self._open_names: Counter[str] = Counter()

    # Tokens

    def enter(self, tag: Tag) -> None:
        self.tag, self._next = tag, 0

    def peek(self, ahead: int = 0) -> Token:
        tokens, index = self.tag.tokens, self._next + ahead
        return tokens[index] if 0 <= index < len(tokens) else Token(Type.END, "", self.tag.end)

    def take(self) -> Token:
        token = self.peek()
        self._next += 1
        return token

    def accept(self, *texts: str) -> bool:
        """Takes the next token if it is one of these."""
        is_next = self.peek().text in texts
        self._next += is_next
        return is_next

    def take_name(self) -> Token | None:
        return self.take() if self.peek().type is Type.NAME else None

    def has_more(self) -> bool:
        return self._next < len(self.tag.tokens)

    def position(self, offset: int) -> Position:
        line = bisect.bisect(self._line_starts, offset) - 1
        start = self._line_starts[line]
        wide = bisect.bisect_left(self._wide, offset) - bisect.bisect_left(self._wide, start)
        return position_at(line, offset - start + wide)

    def check_depth(self) -> None:
        if self.depth + len(self.open_tags) > limits.NESTING:
            raise Unreadable(f"its syntax nests more than {limits.NESTING:,} levels deep")

    # Facts

    def use(self, name: Token, role: int = Role.READ, receiver: Receiver = BARE) -> str:
        use = Use(self.position(name.offset), role, self.scope, receiver)
        self.facts.uses[name.text].append(use)
        return name.text

    def shared(self, value: Expr) -> Expr:
        """A short expression for `value` as it reads at the start of this tag."""
        return value and self.facts.share(value, self.scope, self.position(self.tag.start))

    def define(self, name: Token, value: Expr, kind: int = Kind.VARIABLE) -> int:
        """Binds a name in the current scope. Only macros are for symbol search to offer."""
        position = self.position(name.offset)
        start, end = self.position(self.tag.start), self.position(self.tag.end)
        flags = Flag.VISIBLE_AFTER_END | Flag.SYNTHETIC if kind == Kind.VARIABLE else 0
        return self.facts.add(Def(name.text, kind, self.scope, position, start, end, flags, value))

    def link_template(self, kind: str, string: Token, *attributes: expr.Keyword) -> None:
        name = string.text[1:-1]
        if "\n" not in name:
            link = Link(kind, name, self.position(string.offset + 1), self.scope, attributes)
            self.facts.add_link(link, index_words(name))

    def note_route(self, string: Token) -> None:
        if string.type is Type.STRING and "\n" not in string.text:
            position, start = self.position(string.offset + 1), self.position(self.tag.start)
            self.route_names.append(RouteName(string.text[1:-1], position, self.scope, start))

    # Scopes

    def open(self, name: str, kind: int = ScopeKind.BLOCK, owner: int = -1) -> None:
        """Starts the scope that `{% end<name> %}` closes."""
        self.open_tags.append(OpenTag(name, self.scope))
        self._open_names[name] += 1
        self.check_depth()
        self.scope = self.facts.add_scope(kind, self.scope, owner)

    def close(self, name: str) -> None:
        """Also closes the tags that were left open inside it."""
        if self._open_names[name]:
            while self._close_innermost() != name:
                pass

    def _close_innermost(self) -> str:
        if (owner := self.facts.scopes[self.scope].owner) >= 0:
            self.facts.defs[owner].end = self.position(self.tag.end)
        name, self.scope = self.open_tags.pop()
        self._open_names[name] -= 1
        return name

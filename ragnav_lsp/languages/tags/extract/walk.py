"""The state that the steps of this extractor share."""

from __future__ import annotations

from typing import Final, NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts.model import Role, Use
from ragnav_lsp.facts.position import Position
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Parsed
from ragnav_lsp.languages.extraction.recovery import RawName
from ragnav_lsp.languages.extraction.walk import Walk
from ragnav_lsp.languages.tags import DIALECTS
from ragnav_lsp.languages.tags.extract.captures import Captures, Name
from ragnav_lsp.languages.tags.extract.symbols import SymbolTable

SELF: Final = frozenset({"self", "Self", "this", "$this", "static"})
"""The words for the receiver, or for its class."""

_LONGEST_SELF = max(map(len, SELF))
_NO_HANDLERS = Handlers[Walk]()  # the query finds the nodes, so none is visited


class Mention(NamedTuple):
    """A use that waits to be bound until all definitions are known."""

    name: str
    use: Use
    qualifier: str | None = ""
    """The name before the dot, None for any other receiver, or "" for none."""
    is_path: bool = False
    """The syntax says that the qualifier is a type or a namespace, as in `a::b`."""
    mode: str = ""
    """What follows `use.` in its capture."""


class TagWalk(Walk):
    def __init__(self, parsed: Parsed, captures: Captures) -> None:
        super().__init__(parsed._replace(blanked_names=()), _NO_HANDLERS)
        self.captures = captures
        self.dialect = DIALECTS[parsed.language.name]
        self.symbols = SymbolTable(self.facts, self.dialect)
        self.mentions = [_mention_of(blanked) for blanked in parsed.blanked_names]

    def spelled(self, node: Node) -> tuple[str, Position]:
        """A name and where it starts, without the colon of a Ruby symbol."""
        text, start = self.text(node), self.start(node)
        return (text[1:], start + 1) if text.startswith(":") else (text, start)

    def qualifier(self, name: Name) -> str | None:
        """The last name of the receiver, if that is one name or a path."""
        if (receiver := name.receiver) is None:
            return None
        last = self.captures.last_name(receiver)
        if last and (name.is_path or name.declaration or last.is_path or last.node == receiver):
            return self.text(last.node)
        is_short = receiver.end_byte - receiver.start_byte <= _LONGEST_SELF
        return word if is_short and (word := self.text(receiver)) in SELF else None


def _mention_of(blanked: RawName) -> Mention:
    use = Use(blanked.position, Role.CALL if blanked.is_called else Role.READ, 0)
    return Mention(blanked.name, use, None if blanked.is_member else "")

"""Loads and runs a language's query, the file `<language>.scm` in the folder above."""

from __future__ import annotations

import functools
import re
from pathlib import Path

from tree_sitter import Node, Query, QueryCursor

from ragnav_lsp import limits
from ragnav_lsp.errors import Unreadable
from ragnav_lsp.inference.language import Language
from ragnav_lsp.languages.extraction.parsing import Parsed, grammar_of


def matches(parsed: Parsed) -> list[tuple[int, dict[str, list[Node]]]]:
    """As tree-sitter gives them: the number of a pattern, and the nodes under each label."""
    _check_depth(parsed.root)
    return QueryCursor(_query(parsed.language.name, parsed.language.grammar)).matches(parsed.root)


def without_noise(language: Language, text: bytes) -> bytes:
    """Blanks what the query's lines `; blank: <pattern>` match."""
    for pattern in _noise(language.name):
        text = pattern.sub(lambda match: b" " * len(match[0]), text)
    return text


def _check_depth(root: Node) -> None:
    """A query's time grows with the square of the depth."""
    level = [root]
    for room in range(limits.NESTING, 0, -1):
        level = [part for node in level for part in node.children if part.descendant_count >= room]
        if not level:
            return
    raise Unreadable(f"its syntax nests more than {limits.NESTING:,} levels deep")


@functools.cache
def _query(name: str, grammar: str) -> Query:
    return Query(grammar_of(grammar), _source(name))


@functools.cache
def _noise(name: str) -> list[re.Pattern[bytes]]:
    patterns = re.findall(r"(?m)^; blank: (.+)$", _source(name))
    return [re.compile(pattern.encode(), re.MULTILINE) for pattern in patterns]


def _source(name: str) -> str:
    """A line `; inherits: c` stands for that language's patterns."""
    text = (Path(__file__).parents[1] / f"{name}.scm").read_text("utf-8")
    return re.sub(r"(?m)^; inherits: (\w+)$", lambda line: _source(line[1]), text)

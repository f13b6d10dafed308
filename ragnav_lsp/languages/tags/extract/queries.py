"""Loads and runs a language's query, the file `<language>.scm` in the folder above."""

from __future__ import annotations

import functools
from pathlib import Path

from tree_sitter import Node, Query, QueryCursor

from ragnav_lsp import limits
from ragnav_lsp.errors import Unreadable
from ragnav_lsp.languages.extraction.parsing import Parsed, grammar_of


def matches(parsed: Parsed) -> list[tuple[int, dict[str, list[Node]]]]:
    """As tree-sitter gives them: the number of a pattern, and the nodes under each label."""
    _check_depth(parsed.root)
    return QueryCursor(_query(parsed.language.name, parsed.language.grammar)).matches(parsed.root)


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
    text = (Path(__file__).parents[1] / f"{name}.scm").read_text("utf-8")
    return Query(grammar_of(grammar), text)

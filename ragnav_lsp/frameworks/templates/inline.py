"""Reads the templates that Python holds in strings, as the tests of tags and filters do.

It records the templates that they name and their own tags and filters, but not their variables.
"""

from __future__ import annotations

import itertools
import re

from tree_sitter import Node

from ragnav_lsp.facts.model import Link, Role
from ragnav_lsp.facts.position import Position, line_of, position_at, width
from ragnav_lsp.facts.receiver import Interpreted
from ragnav_lsp.frameworks.templates import kinds, syntax
from ragnav_lsp.languages.python.extract.walk import PythonWalk
from ragnav_lsp.languages.templates import builtins, rules
from ragnav_lsp.languages.templates.lexer import Token, Type, tags_of

_OPENING = re.compile(rb"(\{[{%])")
_NAMING_TAGS = ("extends", "include", "import", "from")


def read(walk: PythonWalk, root: Node) -> None:
    for content in dict.fromkeys(syntax.matching(walk, root, _OPENING)):
        if content.type == "string_content":
            string = _String(walk, content)
            for tag in tags_of(string.text):
                if tag.opening == "{%" and tag.tokens:
                    _read_statement(string, *tag.tokens)
                for bar, name in itertools.pairwise(tag.tokens if tag.opening != "{#" else ()):
                    if bar.text == "|" and name.text not in builtins.FILTERS:
                        string.use(name, rules.FILTER)


class _String:
    def __init__(self, walk: PythonWalk, content: Node) -> None:
        self._walk, self._start = walk, walk.start(content)
        self._scope = syntax.scope_of(walk, content)
        self.text = walk.text(content)

    def use(self, name: Token, rule: str) -> None:
        if name.type is Type.NAME:
            self._walk.scope = self._scope
            self._walk.use_at(
                name.text, self._position(name.offset), Role.STRING, Interpreted(rule)
            )

    def link(self, kind: str, text: str, offset: int, words: list[str]) -> None:
        self._walk.facts.add_link(Link(kind, text, self._position(offset), self._scope), words)

    def _position(self, offset: int) -> Position:
        *lines, last = self.text[:offset].split("\n")
        start = position_at(line_of(self._start) + len(lines), 0) if lines else self._start
        return start + width(last)


def _read_statement(string: _String, name: Token, *arguments: Token) -> None:
    if name.text == "load":
        for library in arguments[-1:] if any(a.text == "from" for a in arguments) else arguments:
            string.link(rules.LOAD, library.text, library.offset, [library.text])
    elif name.text in _NAMING_TAGS:
        if arguments and arguments[0].type is Type.STRING:
            template = arguments[0].text[1:-1]
            words = rules.index_words(template)
            string.link(kinds.MENTION, template, arguments[0].offset + 1, words)
    elif name.text not in builtins.TAGS and not name.text.startswith("end"):
        string.use(name, rules.TAG)

"""Reads as tokens what the parser never saw: directives, macros' bodies and skipped branches."""

from __future__ import annotations

import re
from bisect import bisect_right

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.facts.position import Position, position_at, width
from ragnav_lsp.facts.receiver import BARE, Denotes
from ragnav_lsp.languages.c import forms
from ragnav_lsp.languages.c.extract.macro_words import KEYWORDS
from ragnav_lsp.languages.c.extract.preprocessor import Directive
from ragnav_lsp.languages.c.extract.walk import CWalk
from ragnav_lsp.languages.extraction.layout import Span

_NAME = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"
_TOKEN = re.compile(
    rb"(?m:^[ \t]*#[ \t]*(?:include|define|if|el|end|undef|pragma|error)(?:\\\n|.)*)"
    rb"|\d[\w.]*|\.\.\.|(?P<before>\.|->|::|##|\b(?:struct|union|enum)\b)?(?:(?<=[^\w\s])|\b)"
    rb"(?(before)\s*)(?P<name>%b)(?=[ \t]*(?P<after>\(|##|::)|)" % _NAME
)
_MACRO = re.compile(rb"[\s\\]*(?P<name>%b)(?:\((?P<parameters>[^)]*)\))?" % _NAME)
_INCLUDED = re.compile(rb'\s*(?:"([^"\n]+)"|(<[^>\n]+)>)')
_WITH_NAMES = (b"if", b"elif", b"ifdef", b"ifndef", b"elifdef", b"elifndef", b"undef")


class Reader:
    """`code` is `text` without its comments and strings."""

    def __init__(self, walk: CWalk, text: bytes, code: bytes) -> None:
        self._walk, self._text, self._code = walk, text, code
        self._line_starts = [0, *(match.end() for match in re.finditer(rb"\n", text))]
        self._read: set[int] = set()

    def read_directive(self, directive: Directive) -> None:
        rest = Span(directive.rest, directive.span.end)
        if directive.word == b"define":
            self._define(directive)
        elif directive.word in (b"include", b"include_next", b"import"):
            if included := _INCLUDED.match(self._text, *rest):
                self._walk.facts.module((included[1] or included[2]).decode(errors="replace"))
            else:
                self._read_names(rest, 0)
        elif directive.word in _WITH_NAMES:
            self._read_names(rest, 0)

    def read_code(self, span: Span) -> None:
        self._read_names(span, self._walk.scope_at(self._position(span.start)))

    def _define(self, directive: Directive) -> None:
        if not (match := _MACRO.match(self._code, directive.rest, directive.span.end)):
            return
        facts = self._walk.facts
        kind = Kind.CONSTANT if match["parameters"] is None else Kind.FUNCTION
        macro = self._definition(match, kind, 0)
        macro.flags = Flag.MACRO | Flag.GLOBAL | Flag.DISTINCT
        macro.start, macro.end = map(self._position, directive.span)
        body = facts.add_scope(ScopeKind.FUNCTION, 0, facts.add(macro))
        if match["parameters"]:
            for parameter in _TOKEN.finditer(self._code, *match.span("parameters")):
                if parameter["name"]:
                    facts.add(self._definition(parameter, Kind.PARAMETER, body))
        self._read_names(Span(match.end(), directive.span.end), body)

    def _definition(self, match: re.Match[bytes], kind: int, scope: int) -> Def:
        start, end = map(self._position, match.span("name"))
        return Def(match["name"].decode(errors="replace"), kind, scope, start, start, end)

    def _read_names(self, span: Span, scope: int) -> None:
        walk = self._walk
        walk.scope = scope
        qualifier: Expr = None
        for token in _TOKEN.finditer(self._code, *span):
            before, after, offset = token["before"], token["after"], token.start("name")
            if not token["name"] or token["name"] in KEYWORDS or offset in self._read:
                continue
            self._read.add(offset)
            name, position = token["name"].decode(errors="replace"), self._position(offset)
            role = Role.CALL if after == b"(" else Role.READ
            path: Expr = name
            if scope and walk.facts.bindings.get(name, {}).get(scope) and before != b".":
                walk.use_at(name, position, role, None if before == b"->" else BARE)
            elif b"##" in (before, after):
                continue  # only a part of a name
            elif before == b"::" and qualifier:
                walk.use_at(name, position, role, qualifier)
                path = expr.Attribute(qualifier, name)
            elif before in (b".", b"->"):
                walk.use_at(name, position, role, None)
            elif before and before.isalpha():
                walk.use_at(name, position, Role.TYPE, Denotes(forms.TAG + name))
            else:
                walk.use_at(name, position, role)
            qualifier = path if after == b"::" else None

    def _position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset) - 1
        before = self._text[self._line_starts[line] : offset]
        return position_at(line, width(before.decode(errors="replace")))

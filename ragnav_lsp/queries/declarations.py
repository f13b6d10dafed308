"""Reads a definition's signature, documentation and lines from its text, in any language."""

from __future__ import annotations

import inspect
import re
import textwrap

from ragnav_lsp.facts.model import Def
from ragnav_lsp.facts.position import line_of
from ragnav_lsp.knowledge.markdown import first_sentence, shortened
from ragnav_lsp.results import SymbolInfo

_MAX_SIGNATURE_LINES = 20
_MAX_SIGNATURE_LENGTH = 2000
_KINDS_WITH_A_VALUE = ("field", "variable", "constant", "type")
_TOKEN = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\s(?:#|//)\s.*|[][(){}:\n]""")
_TRAILING_COMMENT = re.compile(r" +(?:#|//) .*(?=\n)")
_BRACKET_PADDING = re.compile(r"(?<=\() |,? (?=\))")
_DOCSTRING = re.compile(r"""\s*[rRuU]?(\"\"\"|''')(.*?)\1""", re.DOTALL)
_ANNOTATION = re.compile(r"\s*(?:@\w|#\[|\[\w.*\]\s*$|template\s*<)")
_LINE_COMMENT = re.compile(r"\s*(?://[/!]?|#:?(?=\s|$)|--(?=\s|$)) ?(.*)")
_PREAMBLE = re.compile(r"\s*(?://|/\*|\*(?:/|\s|$)|#(?:[:[\s]|$)|@|\[\w.*\]\s*$|template\s*<)")
"""How a line of a comment, a decorator or an attribute starts."""
_BLOCK_MARKS = re.compile(r"^\s*(?:/\*[*!]*|\*(?!/)) ?|\s*\*+/\s*$")


def signature(symbol: SymbolInfo, lines: list[str]) -> str:
    """From the line of the name to where the body starts. What is cut off is marked."""
    if symbol.kind in ("module", "parameter", "type_parameter"):
        return f"({symbol.kind.replace('_', ' ')}) {_short_text(symbol, lines)}"
    header, _ = _header_and_rest(symbol, lines)
    shown = "\n".join(header.split("\n")[:_MAX_SIGNATURE_LINES])[:_MAX_SIGNATURE_LENGTH]
    return textwrap.dedent(shown) + " …" * (shown != header)


def short_signature(symbol: SymbolInfo, lines: list[str]) -> str:
    """The signature from the name on, as one line."""
    header = " ".join(_TRAILING_COMMENT.sub("", signature(symbol, lines)).split())
    named = re.search(rf"(?<!\w){re.escape(symbol.name)}(?!\w).*", header)
    return shortened(_BRACKET_PADDING.sub("", named[0]) if named else symbol.name)


def summary(symbol: SymbolInfo, lines: list[str]) -> str:
    """The first sentence of the documentation, unless it starts with a tag or a note to do."""
    text = documentation(symbol, lines)
    return "" if text.startswith(("@", "TODO", "FIXME")) else first_sentence(text)


def documentation(symbol: SymbolInfo, lines: list[str]) -> str:
    """The docstring after the signature, or else the comment just above the definition."""
    if symbol.kind in ("parameter", "type_parameter"):
        return ""
    is_module = symbol.kind == "module"
    rest = "\n".join(lines) if is_module else _header_and_rest(symbol, lines)[1]
    if docstring := _DOCSTRING.match(rest):
        return inspect.cleandoc(docstring[2]).strip()
    return "" if is_module else _comment_above(lines, symbol.extent.line)


def line_range(lines: list[str], definition: Def) -> range:
    """The lines of a definition, from 0, with the comments and decorators right above it."""
    first = min(line_of(min(definition.start, definition.position)), len(lines) - 1)
    while first and _PREAMBLE.match(lines[first - 1]):
        first -= 1
    last = line_of(max(definition.end, definition.position))
    while last > first and (last >= len(lines) or not lines[last].strip()):
        last -= 1
    return range(first, last + 1)


def _short_text(symbol: SymbolInfo, lines: list[str]) -> str:
    extent = symbol.extent
    if symbol.kind == "module" or extent.line != extent.end_line:
        return symbol.name
    units = lines[extent.line].encode("utf-16-le", "surrogatepass")
    return units[2 * extent.column : 2 * extent.end_column].decode("utf-16-le", "replace")


def _header_and_rest(symbol: SymbolInfo, lines: list[str]) -> tuple[str, str]:
    """The header ends at the first brace or line end that no bracket encloses."""
    text, depth = "\n".join([*lines[symbol.span.line :], ""]), 0
    shows_value = symbol.kind in _KINDS_WITH_A_VALUE
    for token in _TOKEN.finditer(text):
        mark = token[0]
        is_body = mark == "{" and not shows_value and text[token.start() - 1] in " )"
        if depth <= 0 and (is_body or mark[0].isspace()):
            return text[: token.start()].rstrip(" \t:"), text[token.end() :]
        depth += (mark in "([{") - (mark in ")]}")
    return text.partition("\n")[0], ""


def _comment_above(lines: list[str], line: int) -> str:
    end = line
    while end and _ANNOTATION.match(lines[end - 1]):
        end -= 1
    start = end
    if end and lines[end - 1].rstrip().endswith("*/"):
        start = next((at for at in reversed(range(end)) if "/*" in lines[at]), end)
        if not lines[start].lstrip().startswith("/*"):
            return ""  # it follows code, and is about that
        return "\n".join(_BLOCK_MARKS.sub("", text) for text in lines[start:end]).strip()
    while start and _LINE_COMMENT.match(lines[start - 1]):
        start -= 1
    return "\n".join(_LINE_COMMENT.sub(r"\1", text) for text in lines[start:end]).strip()

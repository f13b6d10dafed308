"""What error recovery needs to know about Kotlin, and the valid forms that its grammar lacks."""

import re

from ragnav_lsp.languages.extraction import strings
from ragnav_lsp.languages.jvm import walk

_VISIBILITY = rb"\b(?:private|internal|protected|public|actual)\b"
_PRIMARY_CONSTRUCTOR = re.compile(
    rb"(\bclass +\w+(?:<[^\n{(]*>)?)(\s)((?:\s|@[\w.]+(?:\([^()]*\))?|%s)*+constructor *\()"
    % _VISIBILITY
)
_KEYWORDS = re.compile(_VISIBILITY + rb"|constructor *\($")
_HEADING_OR_BRACE = re.compile(rb"(?<!::)\b(?:class|interface|object)\b|[{}\n]")
_MULTI_DOLLAR_STRING = re.compile(rb"""(\$\$+)("{3}.*?"{3,}|"(?:\\.|[^\\"\n])*+")""", re.DOTALL)
_GUARD = re.compile(
    rb"(?m)^[ \t]*+(?:(?P<else>else)|(?:(?!->)[^\n={}])*?[\w)>?])"
    rb" (?P<if>if)\b(?:(?!\belse\b)[^\n{}])*?(?:\{[^\n{}]*\}[^\n{}]*?)?->"
)
_CONTEXT = re.compile(rb"(?<![\w.])(?<!fun )context(?=\(\s*\w+\s*:)")
_BRACKET = re.compile(rb"[()]")

CONTEXT_HOLDER = "___"
"""The name of the function that a list of context parameters is turned into."""


def _open_constructors_early(text: bytes) -> bytes:
    """The grammar takes a primary constructor on a line of its own for a secondary one."""

    def opened(match: re.Match[bytes]) -> bytes:
        rest = _KEYWORDS.sub(lambda keyword: b" " * len(keyword[0]), match[3])
        return match[1] + (b"(\n" if match[2] == b"\n" else b"(") + rest

    return _PRIMARY_CONSTRUCTOR.sub(opened, text)


def _end_last_members(text: bytes) -> bytes:
    """In `class A { val a = 1 }` the grammar wants a semicolon, which takes the last space."""
    code, ended = strings.blanked(text, walk.RECOVERY.opaque), bytearray(text)
    is_after_heading = False
    are_bodies: list[bool] = []  # for each brace that this line has left open
    for mark in _HEADING_OR_BRACE.finditer(code):
        if mark[0] == b"\n":
            are_bodies.clear()
        elif mark[0] == b"{":
            are_bodies.append(is_after_heading)
        elif mark[0] == b"}" and are_bodies and are_bodies.pop():
            last, space = code[mark.start() - 2 : mark.start()]
            if space == ord(" ") and last not in b"{; ":
                ended[mark.start() - 1] = ord(";")
        is_after_heading = mark[0].isalpha()
    return bytes(ended)


def _with_single_dollars(text: bytes) -> bytes:
    """In `$$"…"` it takes two dollars to interpolate, and one is plain text."""

    def rewritten(string: re.Match[bytes]) -> bytes:
        def dollars(run: re.Match[bytes]) -> bytes:
            return (b"$" if len(run[0]) >= len(string[1]) else b"").rjust(len(run[0]))

        return b" " * len(string[1]) + re.sub(rb"\$+", dollars, string[2])

    return _MULTI_DOLLAR_STRING.sub(rewritten, text)


def _with_guards_as_conditions(text: bytes) -> bytes:
    """In a `when`, `is A if b ->` becomes `is A ,  b ->`, and `else if b ->` just `b ->`."""
    rewritten = bytearray(text)
    for guard in _GUARD.finditer(strings.blanked(text, walk.RECOVERY.opaque)):
        start, end = guard.start("else" if guard["else"] else "if"), guard.end("if")
        rewritten[start:end] = (b"" if guard["else"] else b",").ljust(end - start)
    return bytes(rewritten)


def _with_contexts_as_functions(text: bytes) -> bytes:
    """`context(log: Log)` becomes `fun ___(log: Log);`, which the extractor knows by its name."""
    code, rewritten = strings.blanked(text, walk.RECOVERY.opaque), bytearray(text)
    for keyword in _CONTEXT.finditer(code):
        rewritten[keyword.start() : keyword.end()] = b"fun " + CONTEXT_HOLDER.encode()
        depth = 0
        for bracket in _BRACKET.finditer(code, keyword.end()):
            depth += 1 if bracket[0] == b"(" else -1
            if not depth:
                if text.startswith(b" ", bracket.end()):
                    rewritten[bracket.end()] = ord(";")
                break
    return bytes(rewritten)


def _complete(text: bytes) -> bytes:
    text = _with_contexts_as_functions(_with_guards_as_conditions(_with_single_dollars(text)))
    return _open_constructors_early(_end_last_members(text))


RECOVERY = walk.RECOVERY._replace(complete=_complete)

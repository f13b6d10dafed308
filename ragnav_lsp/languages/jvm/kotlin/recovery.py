"""What error recovery needs to know about Kotlin."""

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


def _complete(text: bytes) -> bytes:
    return _open_constructors_early(_end_last_members(text))


RECOVERY = walk.RECOVERY._replace(complete=_complete)

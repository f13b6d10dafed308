"""What error recovery needs to know about Kotlin."""

import re

from ragnav_lsp.languages.jvm import walk

_VISIBILITY = rb"\b(?:private|internal|protected|public|actual)\b"
_PRIMARY_CONSTRUCTOR = re.compile(
    rb"(\bclass +\w+(?:<[^\n{(]*>)?)(\s)((?:\s|@[\w.]+(?:\([^()]*\))?|%s)*+constructor *\()"
    % _VISIBILITY
)
_KEYWORDS = re.compile(_VISIBILITY + rb"|constructor *\($")


def _open_constructors_early(text: bytes) -> bytes:
    """The grammar takes a primary constructor on a line of its own for a secondary one."""

    def opened(match: re.Match[bytes]) -> bytes:
        rest = _KEYWORDS.sub(lambda keyword: b" " * len(keyword[0]), match[3])
        return match[1] + (b"(\n" if match[2] == b"\n" else b"(") + rest

    return _PRIMARY_CONSTRUCTOR.sub(opened, text)


RECOVERY = walk.RECOVERY._replace(complete=_open_constructors_early)

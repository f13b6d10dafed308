"""What error recovery needs to know about Go."""

import re

from ragnav_lsp.languages.extraction.recovery import Recovery

_STRINGS_AND_COMMENTS = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|`[^`]*+`|"(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+'""", re.DOTALL
)
_DANGLING_DOT = re.compile(rb"(?m)^([^/\n]*[\w)\]]\.)$(?=\s*(?:\}|(?:if|for|return|var|defer)\b))")


def _complete(text: bytes) -> bytes:
    """Gives a half-typed `name.` a member, or the grammar would take the next line for one."""
    return _DANGLING_DOT.sub(rb"\1__", text)


RECOVERY = Recovery(_STRINGS_AND_COMMENTS, _complete)

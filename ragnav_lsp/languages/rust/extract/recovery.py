"""What error recovery needs to know about Rust."""

import re

from ragnav_lsp.languages.extraction.recovery import Recovery

_STRINGS_AND_COMMENTS = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|r(?P<tag>#+)".*?"(?P=tag)|"(?:\\.|[^\\"])*+"|'\\?.'""", re.DOTALL
)
_DANGLING = re.compile(
    rb"(?m)^([^/\n]*(?:[\w)\]?]\.|\w::))$(?=\s*(?:\}|(?:if|for|let|match|return|while)\b))"
)


def _complete(text: bytes) -> bytes:
    """Ends a half-typed `name.` or `name::`, or the grammar would take the next line for more."""
    return _DANGLING.sub(rb"\1__;", text)


RECOVERY = Recovery(_STRINGS_AND_COMMENTS, _complete)

"""What error recovery needs to know about C#."""

import re

from ragnav_lsp.languages.extraction.recovery import Recovery

STRINGS_AND_COMMENTS = re.compile(
    rb'//[^\n]*|/\*.*?\*/|#[^\n]*|(?P<quotes>"{3,}+).*?(?P=quotes)|@\$?"(?:""|[^"])*+"'
    rb"""|"(?:\\.|[^\\"\n])*+"|'(?:\\.|[^\\'\n])*+'""",
    re.DOTALL,
)
"""A directive stands at any depth, so it is taken for a comment."""
_DANGLING_DOT = re.compile(
    rb"(?m)^([^/\n]*[\w)\]]\??\.)$(?=\s*(?:\}|(?:if|for|foreach|while|return|var|await|try)\b))"
)


def _complete(text: bytes) -> bytes:
    """Ends a half-typed `name.`, or the grammar would take the next line for its member."""
    return _DANGLING_DOT.sub(rb"\1__();", text)


RECOVERY = Recovery(STRINGS_AND_COMMENTS, _complete)

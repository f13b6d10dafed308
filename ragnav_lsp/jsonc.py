"""Parses JSON with trailing commas and with `//`, `/* */` and `#` comments.

The JSONC and JSON5 libraries know no `#`, which Mind Palace allows. So the extras are blanked out
here, keeping every line where it was, and `json` does the parsing.
"""

from __future__ import annotations

import json
import re

from ragnav_lsp.errors import Malformed

_STRING = r'("(?:\\.|[^"\\\n])*+"?)'
_COMMENT = re.compile(_STRING + r"|(?://|#).*|/\*[\s\S]*?(?:\*/|\Z)|[^\S\n ]")
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*+[\]}])")
_CHARACTER = re.compile(".")


def parse(text: str, may_be_empty: bool = False) -> object:
    """Raises Malformed. With `may_be_empty`, a text of nothing but comments is an empty object."""
    plain = _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, text))
    if not plain.strip():
        if may_be_empty:
            return {}
        raise Malformed("it is empty")
    try:
        return json.loads(plain, strict=False)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        cause = f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at {where}"
        raise Malformed(f"it is not valid JSON ({cause})", error.lineno) from None
    except (RecursionError, ValueError):
        raise Malformed("it nests too deeply, or has a number that is too long") from None


def _blank(match: re.Match[str]) -> str:
    return match[1] or _CHARACTER.sub(" ", match[0])

"""A route's path in one form for all frameworks: literal text and parameters."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from ragnav_lsp.frameworks.endpoints.holes import Text
from ragnav_lsp.frameworks.endpoints.record import Syntax

HOLE: Final = "\0"
"""Stands in a requested path for a part that cannot be read."""
SEGMENT: Final = "[^/]+"
REST: Final = ".*"

_CONVERTERS = {
    **dict.fromkeys(("int", "long"), "[0-9]+"),
    **dict.fromkeys(("uuid", "guid"), "[0-9a-fA-F-]{32,36}"),
    **dict.fromkeys(("", "str", "string"), SEGMENT),
    "float": "[0-9.]+",
    "slug": "[-a-zA-Z0-9_]+",
    "path": ".+",
}
_CUSTOM = "[^/]{1,}"
"""For a converter that we do not know: like SEGMENT, but the framework may refuse the value."""
_ANGLES = re.compile(r"<(?:(?P<rule>\w+)(?:\([^)]*\))?:)?(?P<name>\w+)>")
_BRACES = re.compile(
    r"\{\$\}|\{(?P<star>\*{0,2})(?P<name>\w+)(?P<dots>\.\.\.)?"
    r"(?::(?P<rule>\w+|(?:[^{}]|\{[\d,]*\})*))?(?P<optional>\?)?\}|\*+"
)
_CONSTRAINED = re.compile(r"\{(\*{0,2}\w+)(:\w+)?(?:\(.*?\)|[^{}=?])*+([=?])?[^{}]*\}")
_COLONS = re.compile(r":(?P<name>\w+)(?:\((?P<rule>[^()]*)\))?(?P<optional>\?)?|\*(?P<rest>\w*)")
_OPTIONAL_GROUP = re.compile(r"\{(/?)(?:(:\w+)|(\*\w*))\}")
"""Express 5 spells `/:id?` as `{/:id}`, and a rest that may be empty as `{*rest}`."""
_CLASS = r"\[(?:\\.|[^\]\\])+\]"
_REGEX_TOKEN = re.compile(rf"{_CLASS}|\\.|.", re.DOTALL)
_QUANTIFIER = re.compile(r"(?:[*+?]|\{[\d,]+\})\??")
_GROUP_NAME = re.compile(r"\(\?P?<(\w+)>")
_REPEATED_GROUP = re.compile(r"\)[*+{]")


class Parameter(NamedTuple):
    """One with no name is shown as `*`, or not at all if it may be empty."""

    name: str
    regex: str = SEGMENT


UNKNOWN: Final = Parameter("…", REST)
"""A part of the path that cannot be read."""
_SLASH_BEFORE_OPTIONAL: Final = Parameter("", "/?")

Pattern = tuple[str | Parameter, ...]


def parse(text: Text, syntax: Syntax) -> Pattern:
    parts: list[str | Parameter] = []
    for part in text:
        if not isinstance(part, str):
            parts.append(UNKNOWN)
        elif syntax == Syntax.REGEX:
            parts += _of_regex(part)
        elif syntax == Syntax.CONSTRAINTS:
            parts += _of_template(_CONSTRAINED.sub(_as_braces, part), Syntax.BRACES)
        elif syntax == Syntax.COLONS:
            parts += _of_template(_OPTIONAL_GROUP.sub(_without_braces, part), syntax)
        else:
            parts += _of_template(part, syntax)
    return _merged(parts)


def _as_braces(parameter: re.Match[str]) -> str:
    """Only the first constraint is kept, and a parameter with a default is optional."""
    return f"{{{parameter[1]}{parameter[2] or ''}{'?' if parameter[3] else ''}}}"


def _without_braces(group: re.Match[str]) -> str:
    return group[1] + (f"{group[2]}?" if group[2] else group[3])


def join(prefix: Pattern, path: Pattern, syntax: Syntax) -> Pattern:
    """With one slash between the two, where the framework would put one."""
    needs_slash = path and syntax not in (Syntax.FRAGMENT, Syntax.REGEX)
    return _merged([*prefix, "/" if needs_slash else "", *path])


def shown(pattern: Pattern) -> str:
    """As in `/pay/{n}`."""
    parts = ("/" if part == _SLASH_BEFORE_OPTIONAL else part for part in pattern[:-1])
    return "".join(p if isinstance(p, str) else _shown(p) for p in (*parts, *pattern[-1:]))


def _shown(parameter: Parameter) -> str:
    if parameter.name:
        return f"{{{parameter.name}}}"
    return "" if parameter.regex != REST and re.fullmatch(parameter.regex, "") else "*"


def specificity(pattern: Pattern) -> tuple[int, ...]:
    """Less is more specific. Segments count from the left: literal, typed, plain, then the rest."""
    ranks = [0]
    for part in pattern:
        if isinstance(part, str):
            ranks += [0] * part.count("/")
        else:
            rank = 3 if part.regex in (REST, ".+") else 2 if part.regex == SEGMENT else 1
            ranks[-1] = max(ranks[-1], rank)
    return tuple(ranks)


@functools.lru_cache(maxsize=4096)
def compiled(pattern: Pattern, ignores_case: bool = False) -> re.Pattern[str]:
    """Matches a requested path. The group `p3` holds what fills the pattern's fourth part."""
    pieces = []
    for index, part in enumerate(pattern):
        if isinstance(part, str):
            pieces.append(re.escape(part))
        else:
            or_hole = f"|[^/{HOLE}]*{HOLE}[^/]*" if part.name else ""
            pieces.append(f"(?P<p{index}>{part.regex}{or_hole})")
    return re.compile("".join(pieces), re.IGNORECASE if ignores_case else 0)


def _merged(parts: Iterable[str | Parameter]) -> Pattern:
    merged: list[str | Parameter] = []
    for part in parts:
        if isinstance(part, str) and merged and isinstance(merged[-1], str):
            merged[-1] += part.removeprefix("/") if merged[-1].endswith("/") else part
        elif part == _SLASH_BEFORE_OPTIONAL and merged and isinstance(merged[-1], str):
            merged[-1:] = filter(None, (merged[-1].removesuffix("/"), part))
        elif part != "":
            merged.append(part)
    return tuple(merged)


def _of_template(text: str, syntax: Syntax) -> Iterator[str | Parameter]:
    field = {Syntax.BRACES: _BRACES, Syntax.COLONS: _COLONS}.get(syntax, _ANGLES)
    end = 0
    for match in field.finditer(text):
        before, end, groups = text[end : match.start()], match.end(), match.groupdict("")
        name, rule = groups["name"], groups["rule"]
        if match[0] == "{$}":
            yield before
        elif not name or groups.get("star") or groups.get("dots"):
            yield from (before, Parameter(name or groups.get("rest", ""), REST))
        else:
            regex = _CONVERTERS.get(rule) or (_CUSTOM if rule.isidentifier() else _checked(rule))
            if groups.get("optional") and before.endswith("/"):
                yield from (before[:-1], _SLASH_BEFORE_OPTIONAL, Parameter(name, f"(?:{regex})?"))
            else:
                yield from (before, Parameter(name, regex))
    yield text[end:]


def _of_regex(text: str) -> Iterator[str | Parameter]:
    """Each group, class and repeated character becomes a parameter."""
    text = text.removeprefix("^").removesuffix("$").removesuffix(r"\Z")
    start = depth = 0
    for token in _REGEX_TOKEN.finditer(text):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth or token.start() < start:
            continue
        quantifier = _QUANTIFIER.match(text, token.end())
        end = (quantifier or token).end()
        atom, start = text[start:end], end
        if len(atom) == 1 or (len(atom) == 2 and atom[0] == "\\" and not atom[1].isalnum()):
            yield atom[-1]
        else:
            named = _GROUP_NAME.search(atom)
            is_captured = atom.startswith("(") and not atom.startswith("(?")
            yield Parameter(named[1] if named else "arg" if is_captured else "", _checked(atom))


def _checked(regex: str) -> str:
    """The repository's own expression, unless it is invalid or could take exponential time."""
    regex = _GROUP_NAME.sub("(?:", regex)
    if _REPEATED_GROUP.search(regex):
        return ".+"
    try:
        re.compile(f"-(?:{regex})")
        re.compile(regex)
    except (re.error, OverflowError):
        return _CUSTOM
    return regex

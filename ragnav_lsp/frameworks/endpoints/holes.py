"""A text is a string with holes. This module joins texts, as strings and as URLs."""

from __future__ import annotations

import contextlib
import itertools
import math
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urljoin

from ragnav_lsp.inference.symbols import SourceFile

_MAX_ALTERNATIVES = 200
"""Where parts combine into more strings, each part that has alternatives becomes a hole."""
_MAX_LENGTH = 2_000
_ABSOLUTE_URL = re.compile(r"(?:[a-z]+:)?//[^/]*")


class Hole(NamedTuple):
    """`name` is what the code calls the value. `parameter` is a file and a definition in it."""

    name: str = ""
    parameter: tuple[SourceFile, int] | None = None


class RouteUrl(NamedTuple):
    """The URL of the route with this name."""

    name: Text


Part = str | Hole | RouteUrl
Text = tuple[Part, ...]
"""No string in it is empty, and no two stand together."""


def as_string(text: Text) -> str | None:
    known = [part for part in text if isinstance(part, str)]
    return "".join(known) if len(known) == len(text) else None


def concatenated(choices: list[list[Text]]) -> list[Text]:
    """Each way to follow one of the first choices with one of the next, and so on."""
    is_too_many = math.prod(len(each) or 1 for each in choices) > _MAX_ALTERNATIVES
    hole: list[Text] = [(Hole(),)]
    kept = [hole if not each or (is_too_many and len(each) > 1) else each for each in choices]
    return [merged(itertools.chain(*chosen)) for chosen in itertools.product(*kept)]


def merged(parts: Iterable[Part]) -> Text:
    joined: list[Part] = []
    for part in parts:
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] += part
        elif part != "":
            joined.append(part)
    length = sum(len(part) if isinstance(part, str) else 1 for part in joined)
    return tuple(joined) if length <= _MAX_LENGTH else (Hole(),)


def separated(items: list[list[Text]], separator: list[Text]) -> list[Text]:
    return concatenated([each for item in items for each in (separator, item)][1:])


def with_single_slashes(path: Text) -> Text:
    return merged(re.sub("(?<![:/])/+", "/", p) if isinstance(p, str) else p for p in path)


def resolved_urls(bases: list[Text], references: list[Text]) -> list[Text]:
    """Each reference against each base, as a browser resolves a link."""
    return [_against(base, reference) for base in bases for reference in references]


def _against(base: Text, reference: Text) -> Text:
    first = reference[0] if reference else ""
    if not isinstance(first, str) or _ABSOLUTE_URL.match(first):
        return reference
    whole = as_string(base)
    if whole is not None:
        with contextlib.suppress(ValueError):  # brackets in a host
            return merged([urljoin(whole, first), *reference[1:]])
    if first.startswith("/"):  # it replaces all of the base's path
        host = _ABSOLUTE_URL.match(base[0]) if isinstance(base[0], str) else None
        return merged([host[0] if host and host[0] != base[0] else "", *reference])
    *kept, last = base
    folder = (last[: last.rfind("/") + 1],) if isinstance(last, str) else (last, "/")
    return merged([*kept, *folder, *reference])

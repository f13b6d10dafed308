"""Reads the strings that an expression may give, with a hole for each part that cannot be read."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.origins import Origin, open_parameter, origins, returned
from ragnav_lsp.inference.language import load
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile

_MAX_ALTERNATIVES = 200
"""Where parts combine into more strings, each part that has alternatives becomes a hole."""
_MAX_LENGTH = 2_000
_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?[-+#0-9.]*[a-z]")
_BRACE_FIELD = re.compile(r"\{(\w*)[^{}]*\}")
_UNCHANGED = {"str", "String", "URL"}
_STRIPS = {"strip": str.strip, "lstrip": str.lstrip, "rstrip": str.rstrip}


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


@cached
def texts(resolver: Resolver, start: Origin) -> list[Text]:
    name = expr.last_name(start.value)
    every = (text for end in origins(resolver, start) for text in _made_by(resolver, end, name))
    return list(dict.fromkeys(every))


def strings(resolver: Resolver, start: Origin) -> list[str]:
    """Those of the texts that can be read in full."""
    return [whole for text in texts(resolver, start) if (whole := as_string(text)) is not None]


def as_string(text: Text) -> str | None:
    known = [part for part in text if isinstance(part, str)]
    return "".join(known) if len(known) == len(text) else None


def _made_by(resolver: Resolver, origin: Origin, name: str) -> list[Text]:
    value = origin.value
    if isinstance(value, expr.Literal):
        return [merged([value.text])]
    if isinstance(value, expr.Joined):
        return _product([texts(resolver, origin.part(part)) for part in value.parts])
    if isinstance(value, expr.Call) and (results := _of_call(resolver, origin, value, name)):
        return results
    if isinstance(value, expr.Computed) and "." in value.rule:
        framework = resolver.codebase.framework(value.rule.partition(".")[0])
        if framework.expand_text:
            return list(load(framework.expand_text)(resolver, origin))
    if (parameter := open_parameter(origin)) is not None:
        return [(Hole(name, (origin.site.file, parameter)),)]
    return [(Hole(name),)]


def _of_call(resolver: Resolver, origin: Origin, call: expr.Call, name: str) -> list[Text]:
    def read(value: Expr) -> list[Text]:
        return texts(resolver, origin.part(value))

    if route_name := _names_by_call(resolver, origin.site.file).get(call):
        return [(RouteUrl(text),) for text in read(route_name)]
    function, arguments = expr.last_name(call.callee), call.arguments
    receiver = expr.receiver_of(call)
    if function == "__add__":
        return _product([read(receiver), read(arguments[0] if arguments else None)])
    if function == "__mod__":
        return _formatted(resolver, origin, receiver, _PERCENT_FIELD, arguments)
    if function == "format" and receiver:
        return _formatted(resolver, origin, receiver, _BRACE_FIELD, arguments, call.keywords)
    if function == "formatted()":  # Java's methods are spelled with their brackets
        return _formatted(resolver, origin, receiver, _PERCENT_FIELD, arguments)
    if function in ("Sprintf", "format()") and arguments:
        return _formatted(resolver, origin, arguments[0], _PERCENT_FIELD, arguments[1:])
    if function in _UNCHANGED and len(arguments) == 1:
        return read(arguments[0])
    if function in _STRIPS and len(arguments) == 1 and isinstance(arguments[0], expr.Literal):
        wholes = map(as_string, read(receiver))
        strip, ends = _STRIPS[function], arguments[0].text
        return [(Hole(),) if whole is None else merged([strip(whole, ends)]) for whole in wholes]
    match function, arguments:
        case "replace", (expr.Literal(old), expr.Literal(new)) if receiver:
            return [
                merged(part.replace(old, new) if isinstance(part, str) else part for part in text)
                for text in read(receiver)
            ]
    return [text for end in returned(resolver, origin) for text in _made_by(resolver, end, name)]


@cached
def _names_by_call(resolver: Resolver, file: SourceFile) -> dict[Expr, Expr]:
    return {
        link.attribute("call"): link.attribute("name") for link in file.facts.links(record.NAME)
    }


def _formatted(
    resolver: Resolver,
    origin: Origin,
    template: Expr,
    field: re.Pattern[str],
    arguments: Sequence[Expr],
    keywords: Sequence[expr.Keyword] = (),
) -> list[Text]:
    by_key = {str(number): value for number, value in enumerate(arguments)}
    by_key.update((keyword.name, keyword.value) for keyword in keywords)
    results = []
    for text in texts(resolver, origin.part(template)):
        numbers = itertools.count()
        choices: list[list[Text]] = []
        for part in text:
            if not isinstance(part, str):
                choices.append([(part,)])
                continue
            for index, piece in enumerate(field.split(part)):
                if index % 2:
                    value = by_key.get(piece or str(next(numbers)))
                    choices.append(texts(resolver, origin.part(value)))
                else:
                    choices.append([(piece,)])
        results += _product(choices)
    return results


def _product(choices: list[list[Text]]) -> list[Text]:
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

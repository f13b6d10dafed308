"""Reads the strings that an expression may give, with a hole for each part that cannot be read."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.holes import (
    Hole,
    RouteUrl,
    Text,
    as_string,
    concatenated,
    merged,
    resolved_urls,
    separated,
    with_single_slashes,
)
from ragnav_lsp.frameworks.endpoints.origins import (
    Origin,
    frames,
    open_parameter,
    origins,
    returned,
)
from ragnav_lsp.inference.language import load
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile

_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?[-+#0-9.]*[a-z]")
_BRACE_FIELD = re.compile(r"\{(\w*)[^{}]*\}")
_CONVERSIONS = {"str", "String", "URL", "URI", "Uri", "Request"}
"""Each gives the text of its first argument, unless it takes a base too."""
_TEXT_MEMBERS = {"toString", "ToString", "href", "pathname", "AbsoluteUri", "PathAndQuery"}
_PATH_JOINS = {"join", "Join", "JoinPath", "urljoin", "urlJoin", "Combine"}
_STRIPS = {"strip": str.strip, "lstrip": str.lstrip, "rstrip": str.rstrip}


@cached
def texts(resolver: Resolver, start: Origin) -> list[Text]:
    name = expr.last_name(start.value)
    every = (text for end in origins(resolver, start) for text in _made_by(resolver, end, name))
    return list(dict.fromkeys(every))


def strings(resolver: Resolver, start: Origin) -> list[str]:
    """Those of the texts that can be read in full."""
    return [whole for text in texts(resolver, start) if (whole := as_string(text)) is not None]


def _made_by(resolver: Resolver, origin: Origin, name: str) -> list[Text]:
    value = origin.value
    if isinstance(value, expr.Literal):
        return [merged([value.text])]
    if isinstance(value, expr.Joined):
        return concatenated([texts(resolver, origin.part(part)) for part in value.parts])
    if isinstance(value, expr.Call) and (results := _of_call(resolver, origin, value, name)):
        return results
    if isinstance(value, expr.Attribute) and _plain_name(value) in _TEXT_MEMBERS:
        return texts(resolver, origin.part(value.base))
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
        return concatenated([read(receiver), read(arguments[0] if arguments else None)])
    if function == "__mod__":
        return _formatted(resolver, origin, receiver, _PERCENT_FIELD, arguments)
    if function == "format" and receiver:
        return _formatted(resolver, origin, receiver, _BRACE_FIELD, arguments, call.keywords)
    if function == "formatted()":  # Java's methods are spelled with their brackets
        return _formatted(resolver, origin, receiver, _PERCENT_FIELD, arguments)
    if function in ("Sprintf", "format()") and arguments:
        return _formatted(resolver, origin, arguments[0], _PERCENT_FIELD, arguments[1:])
    if function == "Format()" and arguments:
        return _formatted(resolver, origin, arguments[0], _BRACE_FIELD, arguments[1:])
    if function == "Concat()":
        return concatenated([read(argument) for argument in arguments])
    if url := _as_url(resolver, origin, call):
        return url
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


def _plain_name(value: Expr) -> str:
    """Without the marks that the lookup keys of Java and C# have."""
    return re.split(r"[^\w$]", expr.last_name(value))[0]


def _as_url(resolver: Resolver, origin: Origin, call: expr.Call) -> list[Text]:
    """What the standard libraries' constructors of URLs, and their joins, make. Else empty."""

    def read(value: Expr) -> list[Text]:
        return texts(resolver, origin.part(value))

    function, receiver = _plain_name(call.callee), expr.receiver_of(call)
    if (
        function not in _CONVERSIONS | _TEXT_MEMBERS | _PATH_JOINS
        and _plain_name(receiver) != "URI"
    ):
        return []
    if any(frames(resolver, origin)):  # the repository has its own of that name
        return []
    match function, call.arguments:
        case "URL", (path, base) if origin.site.file.language.group == "typescript":
            return resolved_urls(read(base), read(path))
        case "URL" | "Uri" | "urljoin", (base, path) if not _is_uri_kind(path):
            return resolved_urls(read(base), read(path))
        case _, (first, *_) if function in _CONVERSIONS or function == "create":
            return read(first)
        case _, () if function in _TEXT_MEMBERS:
            return read(receiver)
        case _, (first, *others) if function in _PATH_JOINS:
            for items, separator in ((receiver, first), (first, receiver)):
                if not others and (rows := _written_out(resolver, origin.part(items))):
                    return [text for row in rows for text in separated(row, read(separator))]
            if _plain_name(receiver).lower() == "string":
                return separated([read(other) for other in others], read(first))
            if others:
                paths = separated([read(segment) for segment in call.arguments], [("/",)])
                return [with_single_slashes(path) for path in paths]
    return []


def _is_uri_kind(argument: Expr) -> bool:
    return isinstance(argument, expr.Attribute) and _plain_name(argument.base) == "UriKind"


def _written_out(resolver: Resolver, sequence: Origin) -> list[list[list[Text]]]:
    """For each tuple that it may be, the texts of each item."""
    return [
        [texts(resolver, end.part(item)) for item in end.value.items]
        for end in origins(resolver, sequence)
        if isinstance(end.value, expr.Tuple)
    ]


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
        results += concatenated(choices)
    return results

"""Finds the handlers that a request reaches.

Each root, which is an application or a router that nothing mounts, chooses a route as its
framework would. Where roots disagree, the one nearest to the requesting file is taken to be meant.
The routes that a test declares come first for that test, and are a last guess for its neighbours.
"""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.frameworks.endpoints import patterns
from ragnav_lsp.frameworks.endpoints.handlers import member_of
from ragnav_lsp.frameworks.endpoints.holes import as_string
from ragnav_lsp.frameworks.endpoints.patterns import HOLE, SEGMENT, UNKNOWN, Parameter, Pattern
from ragnav_lsp.frameworks.endpoints.record import ANY_METHOD, Syntax
from ragnav_lsp.frameworks.endpoints.requests import Request, Target
from ragnav_lsp.frameworks.endpoints.table import Endpoint, Route, endpoints
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol, enclosing_symbol

_IGNORE_FINAL_SLASH = (Syntax.BRACES, Syntax.CONSTRAINTS, Syntax.COLONS)


class Match(NamedTuple):
    endpoint: Endpoint
    is_certain: bool


def handlers_reached(resolver: Resolver, request: Request) -> dict[Symbol, bool]:
    """Each handler, and whether the request surely reaches it."""
    file, link, target = request
    sender = enclosing_symbol(file, link.scope)
    declares = any(match.endpoint.test == sender for match in _matches(resolver, target))
    return _reached(resolver, file, target, sender if declares else None)


@cached
def _reached(
    resolver: Resolver, file: SourceFile, target: Target, test: Symbol | None
) -> dict[Symbol, bool]:
    every = _matches(resolver, target)
    matches = [match for match in every if match.endpoint.test == test] or [
        Match(match.endpoint, False) for match in every if match.endpoint.route.file is file
    ]
    reached: dict[Symbol, bool] = {}
    for endpoint, is_certain in _nearest(resolver, file, target, matches):
        for symbol, runs in _running(resolver, endpoint.route, target.method):
            is_sure = target.is_certain and is_certain and runs
            reached[symbol] = reached.get(symbol, False) or is_sure
    return reached


def _running(resolver: Resolver, route: Route, method: str) -> Iterator[tuple[Symbol, bool]]:
    for cls in route.classes:
        for own_method, name in route.members:
            is_chosen = own_method in (method, ANY_METHOD)
            if is_chosen or not method:
                yield from ((member, is_chosen) for member in member_of(resolver, cls, name))
    yield from ((handler, True) for handler in route.handlers)


def _nearest(
    resolver: Resolver, file: SourceFile, target: Target, matches: list[Match]
) -> list[Match]:
    matches = _sure_roots(matches) or matches
    if not matches:
        return []
    best = max(_nearness(file, match.endpoint.root.file) for match in matches)
    nearest = [match for match in matches if _nearness(file, match.endpoint.root.file) == best]
    if target.name and _agree(matches):
        return matches
    group = nearest[0].endpoint.root.file.language.group
    applications = _nearest_applications(resolver, file, group)
    is_far = any(best < _nearness(file, application) for application in applications[:1])
    is_shared = len(applications) > 1 and {m.endpoint.root.file for m in nearest} < {*applications}
    # A path with no literal text is no sign that the request is for this application.
    if not target.name and is_far:
        return [Match(match.endpoint, False) for match in matches if _is_spelled(match)]
    if not target.name and is_shared and not all(map(_is_spelled, nearest)):
        return [Match(match.endpoint, False) for match in nearest]
    if len({match.endpoint.root for match in nearest}) == 1 or _agree(nearest):
        return nearest
    return [Match(match.endpoint, False) for match in nearest]


def _is_spelled(match: Match) -> bool:
    return bool(re.search(r"\w", _literal_text(match.endpoint.path)))


def _sure_roots(matches: list[Match]) -> list[Match]:
    roots = {match.endpoint.root for match in matches if match.is_certain}
    return [match for match in matches if match.endpoint.root in roots]


def _agree(matches: list[Match]) -> bool:
    return len({match.endpoint.route.handlers for match in matches}) == 1


def _nearness(file: SourceFile, other: SourceFile) -> int:
    """How many folders the two have in common, and one more for the same file."""
    pairs = zip(file.path.split("/"), other.path.split("/"), strict=False)
    return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))


@cached
def _nearest_applications(resolver: Resolver, file: SourceFile, group: str) -> list[SourceFile]:
    roots = (root for root in _application_files(resolver) if root.language.group == group)
    nearness = {root: _nearness(file, root) for root in roots}
    best = max(nearness.values(), default=0)
    return [root for root in nearness if nearness[root] == best]


@cached
def _application_files(resolver: Resolver) -> set[SourceFile]:
    return {
        endpoint.root.file
        for endpoint in endpoints(resolver)
        if endpoint.path[0] != UNKNOWN and endpoint.route.link.attribute("router")
    }


@cached
def _matches(resolver: Resolver, target: Target) -> list[Match]:
    return _by_name(resolver, target) if target.name else _by_path(resolver, target)


def _takes(route: Route, method: str) -> bool:
    allowed = route.methods
    return not method or not allowed or method in allowed or (method == "HEAD" and "GET" in allowed)


def _by_name(resolver: Resolver, target: Target) -> list[Match]:
    table, name = _by_full_name(resolver), target.name
    if name.startswith("."):
        named = [each for key in table if f".{key}".endswith(name) for each in table[key]]
        matches = [Match(endpoint, True) for endpoint in named]
        is_certain = _agree(matches)
    elif name in table:
        named, is_certain = table[name], True
    else:
        named = [each for each, spelling in _vague_names(resolver) if spelling.fullmatch(name)]
        is_certain = False
    return [Match(each, is_certain) for each in named if _takes(each.route, target.method)]


@cached
def _by_full_name(resolver: Resolver) -> dict[str, list[Endpoint]]:
    table = defaultdict(list)
    for endpoint in endpoints(resolver):
        for name in filter(None, map(as_string, endpoint.names)):
            table[name].append(endpoint)
    return dict(table)


@cached
def _vague_names(resolver: Resolver) -> list[tuple[Endpoint, re.Pattern[str]]]:
    """The endpoints with a name that has holes, or lies in a namespace that is not known."""
    vague = []
    for endpoint in endpoints(resolver):
        is_unmounted = endpoint.path[0] == UNKNOWN
        spellings = [
            "".join(re.escape(part) if isinstance(part, str) else ".*" for part in name)
            for name in endpoint.names
            if is_unmounted or as_string(name) is None
        ]
        if spellings:
            namespace = "(?:.*[:.])?" if is_unmounted else ""
            vague.append((endpoint, re.compile(f"{namespace}(?:{'|'.join(spellings)})")))
    return vague


def _by_path(resolver: Resolver, target: Target) -> list[Match]:
    """An exact match, or else one but for the final slash, or else one that needs a guess."""
    path = target.path
    table = [each for each in _candidates(resolver, path) if _takes(each.route, target.method)]
    exact = _winners(table, target, path)
    if any(match.is_certain for match in exact) and not target.has_unknown_base:
        return exact
    other = path.removesuffix("/") if path.endswith("/") else path + "/"
    redirected = [
        Match(endpoint, is_certain and endpoint.route.syntax in _IGNORE_FINAL_SLASH)
        for endpoint, is_certain in ([] if exact else _winners(table, target, other))
    ]
    if exact or redirected or not (target.has_unknown_base or HOLE in path):
        return exact or redirected
    table = [each for each in endpoints(resolver) if _takes(each.route, target.method)]
    scores = [_loose_score(each.path, path, target.has_unknown_base) for each in table]
    best = max(scores, default=0)
    return [
        Match(each, False) for each, score in zip(table, scores, strict=True) if 0 < score == best
    ]


def _candidates(resolver: Resolver, path: str) -> list[Endpoint]:
    """The endpoints whose first literal segment the path has too, in the table's order."""
    table, by_segment = endpoints(resolver), _by_segment(resolver)
    numbers = {n for segment in {"", *path.lower().split("/")} for n in by_segment.get(segment, ())}
    return [table[number] for number in sorted(numbers)]


@cached
def _by_segment(resolver: Resolver) -> dict[str, list[int]]:
    table = defaultdict(list)
    for number, endpoint in enumerate(endpoints(resolver)):
        spelled = "".join(part if isinstance(part, str) else HOLE for part in endpoint.path)
        whole = [segment for segment in spelled.split("/") if segment and HOLE not in segment]
        table[whole[0].lower() if whole else ""].append(number)
    return dict(table)


def _winners(table: list[Endpoint], target: Target, path: str) -> list[Match]:
    by_root: defaultdict[object, list[tuple[Endpoint, re.Match[str]]]] = defaultdict(list)
    for endpoint in table:
        if UNKNOWN in endpoint.path and not re.search(r"\w", _literal_text(endpoint.path)):
            continue  # it would match anything
        ignores_case = endpoint.route.syntax == Syntax.CONSTRAINTS
        if match := patterns.compiled(endpoint.path, ignores_case).fullmatch(path):
            by_root[endpoint.root, endpoint.test].append((endpoint, match))
    return [winner for matching in by_root.values() for winner in _in_one_root(matching, target)]


def _literal_text(pattern: Pattern) -> str:
    return "".join(part for part in pattern if isinstance(part, str))


def _in_one_root(matching: list[tuple[Endpoint, re.Match[str]]], target: Target) -> list[Match]:
    """The first wins, unless it may refuse what fills a hole, or the method is not known."""
    matching = [each for each in matching if UNKNOWN not in each[0].path] or matching
    rivals: list[tuple[Endpoint, int]] = []
    for endpoint, match in matching:
        filled = list(_filled_by_holes(endpoint.path, match, target))
        rivals.append((endpoint, sum(parameter.name == name for parameter, name in filled)))
        may_refuse = any(parameter.regex != SEGMENT for parameter, _ in filled)
        if not may_refuse and UNKNOWN not in endpoint.path:
            break
    # A value that is named like the parameter which it fills tells the rivals apart.
    best = max(score for _, score in rivals)
    winners = [endpoint for endpoint, score in rivals if score == best]
    if not target.method:
        winners = [each for each, _ in matching if any(each.path == w.path for w in winners)]
    agree = _agree([Match(each, True) for each in winners])
    return [Match(each, agree and UNKNOWN not in each.path) for each in winners]


def _filled_by_holes(
    pattern: Pattern, match: re.Match[str], target: Target
) -> Iterator[tuple[Parameter, str]]:
    for index, part in enumerate(pattern):
        if isinstance(part, Parameter) and HOLE in match[f"p{index}"]:
            yield part, target.holes[match.string.count(HOLE, 0, match.start(f"p{index}"))]


def _loose_score(pattern: Pattern, path: str, may_be_suffix: bool) -> int:
    """How many literal segments agree if holes may stand for literal text. 0 for no match."""
    own = patterns.shown(pattern).strip("/").split("/")
    asked = path.strip("/").split("/")
    if len(own) < len(asked) or (len(own) > len(asked) and not may_be_suffix):
        return 0
    score = 0
    for segment, given in zip(own[-len(asked) :], asked, strict=True):
        if "{" not in segment:
            if not re.fullmatch(".*".join(map(re.escape, given.split(HOLE))), segment):
                return 0
            score += bool(given.strip(HOLE))
    return score

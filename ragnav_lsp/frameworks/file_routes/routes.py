"""A reader sees no path, so it records what may be a handler. `expand_route` asks where it lies."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.frameworks.endpoints import patterns, record
from ragnav_lsp.frameworks.endpoints.record import Syntax
from ragnav_lsp.frameworks.endpoints.table import Route, Router
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

_BY_METHOD = (
    re.compile(r"(?P<base>(?:.*/)?src/|(?:.*?/)??)app/(?P<path>(?:.*/)?)route\.[jt]sx?"),
    re.compile(r"(?P<base>(?:.*/)?src/)routes/(?P<path>(?:.*/)?)\+server\.[jt]s"),
)
_BY_DEFAULT = (re.compile(r"(?P<base>(?:.*?/)??)pages/(?P<path>api/.*?)(?:(?<=/)index)?\.[jt]sx?"),)
_NOT_IN_URL = re.compile(r"\(.*\)|@.*|")
"""A route group or a slot."""
_PARAMETER = re.compile(r"\[(?P<optional>\[)?(?P<rest>\.\.\.)?(?P<name>[\w-]+)(?:=\w+)?\]\]?")


def read_method_exports(walk: ScriptWalk, root: Node) -> None:
    for method in record.METHODS:
        _record(walk, method, (record.literal(method),))


def read_default_export(walk: ScriptWalk, root: Node) -> None:
    _record(walk, "default", ())


def _record(walk: ScriptWalk, name: str, methods: tuple[expr.Expr, ...]) -> None:
    facts = walk.facts
    for index in facts.bindings.get(name, {}).get(walk.exports, ())[:1]:
        export = facts.defs[index]
        at = record.Place(name, export.position, walk.exports)
        handler = export.value if export.body < 0 else expr.Defined(index)
        record.route(
            facts,
            at,
            None,
            record.EMPTY,
            handler,
            methods=methods,
            by_specificity=True,
            expanded_by="file_routes",
        )


def expand_route(resolver: Resolver, route: Route) -> Iterator[Route]:
    layouts = _BY_METHOD if route.methods else _BY_DEFAULT
    match = next(filter(None, (layout.fullmatch(route.file.path) for layout in layouts)), None)
    if match:
        segments = (each for each in match["path"].split("/") if not _NOT_IN_URL.fullmatch(each))
        path = _PARAMETER.sub(_in_braces, "/".join(segments))
        root = _root(resolver, route.file.semantics, match["base"])
        yield route._replace(path=patterns.parse((path,), Syntax.BRACES), root=root)


def _in_braces(parameter: re.Match[str]) -> str:
    mark = "..." if parameter["rest"] else "?" if parameter["optional"] else ""
    return f"{{{parameter['name'].replace('-', '_')}{mark}}}"


@cached
def _root(resolver: Resolver, semantics: Semantics, base: str) -> Router:
    """The routes of one application compete, so one of its files stands for them all."""
    paths = (path for path in semantics.rules.project.sources if path.startswith(base))
    return Router(resolver.file(min(paths, key=lambda path: (path.count("/"), path))), -1)

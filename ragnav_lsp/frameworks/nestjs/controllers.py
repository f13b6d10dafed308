"""Records the routes of controllers. The application nearest to each supplies its prefix."""

from __future__ import annotations

import os.path
from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.endpoints import patterns, record
from ragnav_lsp.frameworks.endpoints.origins import attribute_of
from ragnav_lsp.frameworks.endpoints.record import Syntax
from ragnav_lsp.frameworks.endpoints.sites import CallAt, Sites, property_value
from ragnav_lsp.frameworks.endpoints.table import Route, Router
from ragnav_lsp.frameworks.endpoints.texts import texts
from ragnav_lsp.frameworks.nestjs import VERBS
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import PlacedLink, Resolver
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

_APPLICATION = "nestjs.application"
_FACTORY = "NestFactory"
_METHODS = {"All": (), "Sse": (record.literal("GET"),)}


def read(walk: ScriptWalk, root: Node) -> None:
    if not any("@nestjs/" in specifier for specifier in walk.facts.specifiers):
        return
    sites = Sites(walk)
    if _FACTORY in walk.facts.uses:
        _application(sites)
    prefixes = {
        _class_of(call.node): _path(sites, call) for call in sites.calls_named(["Controller"])
    }
    for call in sites.calls_named(VERBS):
        method = _decorated(call.node)
        name = method and method.child_by_field_name("name")
        if name and (index := sites.definition_at(name)) is not None:
            prefix = prefixes.get(_class_of(method))
            record.route(
                walk.facts,
                sites.place(call),
                None,
                record.joined(prefix, record.literal("/"), _path(sites, call)),
                expr.Defined(index),
                methods=_METHODS.get(call.name, (record.literal(call.name),)),
                syntax=Syntax.COLONS,
                expanded_by="nestjs",
            )


def _application(sites: Sites) -> None:
    """A version in the URL follows the global prefix, and is not read."""
    given = sites.calls_named(["setGlobalPrefix"])
    prefix = _path(sites, given[0]) if given else record.EMPTY
    if sites.calls_named(["enableVersioning"]):
        prefix = record.joined(prefix, record.literal("/"), None)
    scope = given[0].scope if given else 0
    position = sites.facts.uses[_FACTORY][-1].position
    link = Link(_APPLICATION, _FACTORY, position, scope, (expr.Keyword("prefix", prefix),))
    sites.facts.add_link(link, [_FACTORY])


def _path(sites: Sites, decorator: CallAt) -> Expr:
    path = decorator.arguments[0] if decorator.arguments else None
    if path and path.type == "object":
        path = property_value(sites.walk, path, "path")
    return sites.value(path) if path else record.EMPTY


def _decorated(call: Node) -> Node | None:
    """One grammar puts a decorator inside what it decorates, and the other before it."""
    node = call.parent
    if node is None or node.type != "decorator":
        return None
    if node.parent and node.parent.type == "method_definition":
        return node.parent
    while node and node.type in ("decorator", "comment"):
        node = node.next_named_sibling
    return node


def _class_of(node: Node | None) -> Node | None:
    while node and "class_declaration" not in node.type and node.type != "export_statement":
        node = node.parent
    return node and (node.child_by_field_name("declaration") or node)


def expand_route(resolver: Resolver, route: Route) -> Iterator[Route]:
    path = _without_spare_slashes(route.path)
    if not (applications := _applications(resolver)):
        yield route._replace(path=path)
        return
    own = route.file.path
    file, link = max(applications, key=lambda app: len(os.path.commonpath([own, app.file.path])))
    for text in texts(resolver, attribute_of(file, link, "prefix")):
        prefixed = patterns.join(patterns.parse(text, Syntax.COLONS), path, Syntax.COLONS)
        yield route._replace(path=_without_spare_slashes(prefixed), root=Router(file, -1))


def _without_spare_slashes(path: patterns.Pattern) -> patterns.Pattern:
    parts = [part.replace("//", "/") if isinstance(part, str) else part for part in path]
    if parts and isinstance(last := parts[-1], str):
        parts[-1] = last.rstrip("/")
    return tuple(filter(None, parts))


@cached
def _applications(resolver: Resolver) -> list[PlacedLink]:
    return resolver.links(_APPLICATION, [_FACTORY], ["typescript"])

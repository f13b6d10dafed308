"""The routes of controllers: by their attributes, or else by their project's conventional routes.

A file records only which classes may be controllers. Their actions and prefixes may be inherited
from other files, so `expand_route` works the routes out at question time.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Kind, Link
from ragnav_lsp.frameworks.aspnet import sites
from ragnav_lsp.frameworks.endpoints import patterns, record
from ragnav_lsp.frameworks.endpoints.holes import Text, merged
from ragnav_lsp.frameworks.endpoints.origins import Origin, attribute_of
from ragnav_lsp.frameworks.endpoints.record import Place, Syntax
from ragnav_lsp.frameworks.endpoints.table import Route, Router
from ragnav_lsp.frameworks.endpoints.texts import strings, texts
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol
from ragnav_lsp.languages.csharp import inheritance, keys, modifiers, namespaces
from ragnav_lsp.languages.extraction.walk import Walk

_CONVENTION = "aspnet.convention"
_DEFAULT_CONVENTION = "{controller=Home}/{action=Index}/{id?}"
_VERB_ATTRIBUTES = {f"Http{method.title()}": method for method in record.METHODS}
_ROUTING_ATTRIBUTES = {*_VERB_ATTRIBUTES, "Route", "AcceptVerbs", "ApiController", "Controller"}
_TOKEN = re.compile(r"(?i)\[(controller|action|area)\]")
_ROUTE_VALUE = re.compile(r"\{(controller|action|area)(?::[^=}]*)?(?:=(\w+))?\}")


class _Attribute(NamedTuple):
    name: str
    call: expr.Call
    site: Site


class _Mapping(NamedTuple):
    """One way to reach an action. With no `methods` it takes any."""

    template: Text | None
    methods: tuple[str, ...]


def read(walk: Walk, root: Node) -> None:
    facts = walk.facts
    routed = {facts.scopes[own.scope].owner for own in facts.defs if _has_routing_attribute(own)}
    for index, cls in enumerate(facts.defs):
        if cls.kind == Kind.CLASS and (index in routed or _looks_like_a_controller(cls)):
            record.route(
                facts,
                Place("", cls.position, cls.scope),
                None,
                record.EMPTY,
                expr.Defined(index),
                syntax=Syntax.CONSTRAINTS,
                by_specificity=True,
                expanded_by="aspnet",
            )
    for at, call in sites.invocations(facts, "MapControllerRoute"):
        _record_convention(walk, at, sites.argument(call, 1, "pattern"))
    for at, _ in sites.invocations(facts, "MapDefaultControllerRoute"):
        _record_convention(walk, at, record.literal(_DEFAULT_CONVENTION))


def _has_routing_attribute(definition: Def) -> bool:
    return any(name in _ROUTING_ATTRIBUTES for name, _ in modifiers.attributes(definition))


def _looks_like_a_controller(cls: Def) -> bool:
    spelled = (cls.name, *map(expr.last_name, cls.bases))
    return any("Controller" in name for name in spelled) or _has_routing_attribute(cls)


def _record_convention(walk: Walk, at: Place, pattern: Expr) -> None:
    link = Link(_CONVENTION, "", at.position, at.scope, (expr.Keyword("pattern", pattern),))
    walk.facts.add_link(link, [record.ANY_WORD])


def expand_route(resolver: Resolver, route: Route) -> Iterator[Route]:
    """The routes of a class's actions. Those of one project compete with one another."""
    for cls in map(route.file.semantics.whole_of, route.classes):
        if modifiers.ABSTRACT in cls.first().decorators or cls.first().type_parameters:
            continue
        root = Router(_first_in_project(resolver, cls.file), -1)
        for action in _actions(resolver, cls):
            for path, methods in _routes_of(resolver, cls, action):
                pattern = patterns.parse(_without_spare_slashes(path), Syntax.CONSTRAINTS)
                yield route._replace(path=pattern, handlers=(action,), methods=methods, root=root)


def _first_in_project(resolver: Resolver, file: SourceFile) -> SourceFile:
    return _first_by_project(resolver).get(namespaces.project_of(file), file)


@cached
def _first_by_project(resolver: Resolver) -> dict[str, SourceFile]:
    routes = reversed(resolver.links(record.ROUTE, [record.ANY_WORD], ["c_sharp"]))
    return {namespaces.project_of(file): file for file, _ in routes}


def _own_ancestors(resolver: Resolver, cls: Symbol) -> list[Symbol]:
    ancestors = classes.hierarchy(resolver, cls).ancestors
    return [each for each in ancestors if not each.file.is_stub and each.kind() == Kind.CLASS]


def _actions(resolver: Resolver, cls: Symbol) -> list[Symbol]:
    """The public instance methods, each as the most derived class has it."""
    actions: list[Symbol] = []
    for ancestor in _own_ancestors(resolver, cls):
        for method in classes.own_members(resolver, ancestor):
            written = method.first().decorators
            if method.kind() != Kind.METHOD or modifiers.STATIC in written:
                continue
            namesakes = (each for each in actions if each.name == method.name)
            if modifiers.PUBLIC in written and not any(
                inheritance.have_one_signature(resolver, each, method, cls) for each in namesakes
            ):
                actions.append(method)
    return actions


def _attributes(symbols: list[Symbol]) -> list[_Attribute]:
    return [
        _Attribute(name, call, Site(symbol.file, symbol.first().body, symbol.first().position))
        for symbol in symbols
        for name, call in modifiers.attributes(symbol.first())
    ]


def _of_class(resolver: Resolver, cls: Symbol, *names: str) -> list[_Attribute]:
    """The attributes with any of the names, from the nearest class that has some."""
    levels = (_attributes(namespaces.parts(resolver, c)) for c in _own_ancestors(resolver, cls))
    named = ([each for each in level if each.name in names] for level in levels)
    return next(filter(None, named), [])


def _of_action(resolver: Resolver, cls: Symbol, action: Symbol) -> list[_Attribute] | None:
    """An override with no routing attribute has those of its base. None if it is no action."""
    above = [
        method
        for ancestor in _own_ancestors(resolver, cls)
        for method in inheritance.named(resolver, ancestor, action.name)
        if inheritance.overrides(resolver, action, method)
    ]
    if routed := [method for method in above if _has_routing_attribute(method.first())]:
        return _attributes(routed[:1])
    overrides_a_library = modifiers.OVERRIDE in above[-1].first().decorators
    return None if overrides_a_library else _attributes([action])


def _routes_of(
    resolver: Resolver, cls: Symbol, action: Symbol
) -> Iterator[tuple[Text, tuple[str, ...]]]:
    attributes = _of_action(resolver, cls, action)
    if attributes is None or any(each.name == "NonAction" for each in attributes):
        return
    if _of_class(resolver, cls, "NonController"):
        return
    renamed = _first_string(resolver, [each for each in attributes if each.name == "ActionName"])
    values = {
        "controller": cls.name.removesuffix("Controller"),
        "action": renamed or action.name.removesuffix("Async"),
        "area": _first_string(resolver, _of_class(resolver, cls, "Area")),
    }
    routes = _of_class(resolver, cls, "Route", "RoutePrefix")
    prefixes = [text for each in routes for text in _templates(resolver, each)]
    for template, methods in _mappings(resolver, attributes):
        if template and isinstance(template[0], str) and template[0].startswith(("/", "~/")):
            paths = [(template[0].removeprefix("~"), *template[1:])]
        elif template is not None or prefixes:
            paths = [(*prefix, "/", *(template or ())) for prefix in prefixes or [()]]
        else:
            paths = [(path,) for path in _conventional_paths(resolver, cls, values)]
        for path in paths:
            yield tuple(_with_tokens(p, values) if isinstance(p, str) else p for p in path), methods


def _mappings(resolver: Resolver, attributes: list[_Attribute]) -> list[_Mapping]:
    """A verb with no template of its own restricts the `[Route]`s beside it."""
    mappings: list[_Mapping] = []
    plain: tuple[str, ...] = ()
    for attribute in attributes:
        if attribute.name == "AcceptVerbs":
            given = (Origin(attribute.site, each) for each in attribute.call.arguments)
            verbs = tuple(verb.upper() for each in given for verb in strings(resolver, each))
            route = next((each for each in attribute.call.keywords if each.name == "Route"), None)
            templates = texts(resolver, Origin(attribute.site, route.value)) if route else []
            mappings += [_Mapping(template, verbs) for template in templates]
            plain += () if templates else verbs
        elif verb := _VERB_ATTRIBUTES.get(attribute.name):
            templates = _templates(resolver, attribute)
            mappings += [_Mapping(template, (verb,)) for template in templates]
            plain += () if templates else (verb,)
    routes = [text for a in attributes if a.name == "Route" for text in _templates(resolver, a)]
    mappings += [_Mapping(template, plain) for template in routes]
    return mappings if routes or (mappings and not plain) else [*mappings, _Mapping(None, plain)]


def _templates(resolver: Resolver, attribute: _Attribute) -> list[Text]:
    call = attribute.call
    is_given = call.arguments or any(each.name == "template" for each in call.keywords)
    template = Origin(attribute.site, sites.argument(call, 0, "template"))
    return texts(resolver, template) if is_given else []


def _first_string(resolver: Resolver, attributes: list[_Attribute]) -> str:
    given = (Origin(each.site, sites.argument(each.call, 0)) for each in attributes)
    return next((text for origin in given for text in strings(resolver, origin)), "")


def _with_tokens(text: str, values: dict[str, str]) -> str:
    return _TOKEN.sub(lambda token: values[token[1].lower()], text)


def _without_spare_slashes(path: Text) -> Text:
    parts = [re.sub("/+", "/", p) if isinstance(p, str) else p for p in merged(path)]
    if parts and isinstance(last := parts[-1], str):
        parts[-1] = last.rstrip("/")
    return merged(parts)


def _conventional_paths(resolver: Resolver, cls: Symbol, values: dict[str, str]) -> Iterator[str]:
    """A last segment may be left out where its default is the action's own value."""
    bases = classes.hierarchy(resolver, cls).library_ancestors()
    is_derived = any("Controller" in keys.parse(base).name for base in bases)
    if not is_derived and not cls.name.endswith("Controller"):
        return
    for pattern in _conventions(resolver).get(namespaces.project_of(cls.file), ()):
        named = {value[1]: value[2] for value in _ROUTE_VALUE.finditer(pattern)}
        if not {"controller", "action"} <= named.keys() or ("area" in named) != bool(
            values["area"]
        ):
            continue
        yield _ROUTE_VALUE.sub(lambda value: values[value[1]], pattern)
        for value in reversed(list(_ROUTE_VALUE.finditer(pattern))):
            if value[2] != values[value[1]]:
                break
            yield _ROUTE_VALUE.sub(lambda above: values[above[1]], pattern[: value.start()])


@cached
def _conventions(resolver: Resolver) -> dict[str, list[str]]:
    """The patterns of each project's `MapControllerRoute` calls."""
    table: dict[str, list[str]] = {}
    for file, link in resolver.links(_CONVENTION, [record.ANY_WORD], ["c_sharp"]):
        given = strings(resolver, attribute_of(file, link, "pattern"))
        table.setdefault(namespaces.project_of(file), []).extend(given)
    return table

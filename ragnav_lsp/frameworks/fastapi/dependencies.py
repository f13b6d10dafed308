"""Reads `Depends`: the dependency is called, and its result fills a parameter."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Def, Kind, Link, Role
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.frameworks import python_calls
from ragnav_lsp.frameworks.fastapi import ALIAS, ANNOTATED, DEPENDS, PROVIDED
from ragnav_lsp.languages.extraction.syntax import first_part
from ragnav_lsp.languages.extraction.walk import CallSite
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_PARAMETERS = ("typed_parameter", "default_parameter", "typed_default_parameter")
_HOLDERS = (*_PARAMETERS, "assignment", "type_alias_statement", "decorator", "block")


def read(walk: PythonWalk, root: Node) -> None:
    for site in python_calls.calls_of(walk, *DEPENDS):
        holder: Node | None = site.node
        while holder and holder.type not in _HOLDERS:
            holder = holder.parent
        _depend(walk, site, holder and _defined(walk, holder))
    for parameter in walk.facts.defs:
        # Its annotation may be an alias that has a dependency.
        if parameter.kind == Kind.PARAMETER and expr.last_name(parameter.type)[:1].isupper():
            annotation = (expr.Keyword("annotation", parameter.type),)
            link = Link(ANNOTATED, "", parameter.position, parameter.scope, annotation)
            walk.facts.add_link(link, ())


def _defined(walk: PythonWalk, holder: Node) -> Def | None:
    """The parameter, alias or variable that a node defines."""
    name = holder if holder.type not in ("decorator", "block") else None
    while name and name.type != "identifier":
        name = first_part(name)
    return python_calls.definition_at(walk, name)


def _depend(walk: PythonWalk, site: CallSite, filled: Def | None) -> None:
    named = python_calls.argument(site.node, 0, "dependency") or _annotation(site.node)
    if named is None:
        return
    dependency = walk.here(
        site.call.arguments[0] if site.call.arguments else walk.peek(named), named
    )
    if filled and filled.kind == Kind.PARAMETER:
        _mark_called(walk, named, filled.scope)
        filled.value = expr.Computed(PROVIDED, (dependency, filled.type))
        filled.type = filled.type or expr.TypeOf(filled.value)
        return
    handler = python_calls.decorated_by(walk, site.node)
    _mark_called(walk, named, handler.body if handler else site.scope)
    if filled and filled.kind == Kind.TYPE:
        filled.type = filled.type or expr.TypeOf(expr.Computed(PROVIDED, (dependency, filled.type)))
        link = Link(
            ALIAS, filled.name, filled.position, filled.scope, (expr.Keyword("on", dependency),)
        )
        original = walk.imported_name(dependency).rpartition(".")[2]
        walk.facts.add_link(link, [original or expr.last_name(dependency)])


def _mark_called(walk: PythonWalk, dependency: Node, caller: int) -> None:
    """Makes the use a call from the scope `caller`. It is still looked up where it stands."""
    if name := python_calls.last_name_node(dependency):
        position = walk.start(name)
        for use in walk.facts.uses.get(walk.text(name), ()):
            if use.position == position:
                head = walk.peek(name if use.is_bare else dependency.child(0))
                placed = expr.At(use.scope, position, head)
                use.receiver = Denotes(placed) if use.is_bare else placed
                use.role, use.scope = Role.CALL, caller


def _annotation(call: Node) -> Node | None:
    """The class that a `Depends()` with no argument calls."""
    around = call.parent
    if around and around.type == "type":
        around = around.parent
    if around is None:
        return None
    if around.type == "subscript":
        return around.child_by_field_name("subscript")
    return first_part(around.child_by_field_name("type") or first_part(around))

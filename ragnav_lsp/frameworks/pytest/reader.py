"""Records a file's fixtures, and the parameters and strings that request one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Def, Flag, Kind, Link, ScopeKind
from ragnav_lsp.facts.position import END_OF_FILE, Position, line_of
from ragnav_lsp.frameworks import python_calls
from ragnav_lsp.frameworks.pytest import BY_NAME, FIXTURE, PLUGIN, REQUEST, REQUESTING_CLASS, SUITE
from ragnav_lsp.frameworks.python_calls import Spelled, calls_of, keyword, positional, strings_in
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_YES = expr.Literal("yes")


class _Parametrized(NamedTuple):
    """Between `start` and `end`, parameters of these names are given values and not fixtures."""

    names: set[str]
    start: Position
    end: Position


def read(walk: PythonWalk, root: Node) -> None:
    parametrized = list(_parametrized(walk))
    for index, function in enumerate(walk.facts.defs):
        if function.kind in FUNCTIONS:
            walk.scope = function.scope
            decorator = next((own for own in function.decorators if _is_fixture(walk, own)), None)
            if decorator:
                _declare(walk, index, decorator)
            if decorator or function.name.startswith("test"):
                _request_parameters(walk, function, parametrized)
    _request_by_name(walk)
    _define_class_fields(walk, root)


def read_plugins(walk: PythonWalk, root: Node) -> None:
    for index in walk.facts.bindings.get("pytest_plugins", {}).get(0, ()):
        statement = python_calls.node_at(walk, root, walk.facts.defs[index].position).parent
        listed = statement and statement.child_by_field_name("right")
        for module, position in strings_in(walk, listed):
            walk.facts.add_link(Link(PLUGIN, module, position, 0), ["pytest_plugins"])


def _is_fixture(walk: PythonWalk, decorator: expr.Expr) -> bool:
    callee = decorator.callee if isinstance(decorator, expr.Call) else decorator
    return (walk.imported_name(callee) or expr.last_name(callee)).endswith("fixture")


def _declare(walk: PythonWalk, index: int, decorator: expr.Expr) -> None:
    function = walk.facts.defs[index]
    name, attributes = function.name, [expr.Keyword("function", expr.Defined(index))]
    for option in decorator.keywords if isinstance(decorator, expr.Call) else ():
        if option.name == "name" and isinstance(option.value, expr.Literal):
            name = option.value.text
    for use in walk.facts.uses.get("autouse", ()):
        if function.start <= use.position < function.position and not _is_off(walk, use.position):
            attributes.append(expr.Keyword("autouse", _YES))
    link = Link(FIXTURE, name, function.position, function.scope, tuple(attributes))
    walk.facts.add_link(link, [name])


def _is_off(walk: PythonWalk, option: Position) -> bool:
    return bool(re.search(rb"autouse\s*=\s*False", walk.original_lines[line_of(option)]))


def _parametrized(walk: PythonWalk) -> Iterator[_Parametrized]:
    for site in calls_of(walk, "parametrize"):
        listed = strings_in(walk, python_calls.argument(site.node, 0, "argnames"))
        names = {name.strip() for string in listed for name in string.text.split(",")}
        if indirect := keyword(site.node, "indirect"):
            names -= (
                names if indirect.type == "true" else {s.text for s in strings_in(walk, indirect)}
            )
        if decorated := python_calls.decorated_by(walk, site.node):
            yield _Parametrized(names, decorated.start, decorated.end)
        else:
            yield _Parametrized(names, 0, END_OF_FILE)


def _request_parameters(walk: PythonWalk, function: Def, parametrized: list[_Parametrized]) -> None:
    """As pytest does, this passes over `self`, mocks, and whatever has a default."""
    has_receiver = bool(function.flags & (Flag.RECEIVER | Flag.CLASS_RECEIVER))
    around = [marked for marked in parametrized if marked.start <= function.position < marked.end]
    for index in function.parameters[
        has_receiver + sum(map(_passes_a_mock, function.decorators)) :
    ]:
        parameter = walk.facts.defs[index]
        is_given = any(parameter.name in marked.names for marked in around)
        if not is_given and not parameter.flags & (Flag.OPTIONAL | Flag.VARIADIC):
            parameter.value = expr.Computed(REQUEST, (expr.Defined(index),))
            _request(walk, Spelled(parameter.name, parameter.position), parameter.scope)


def _passes_a_mock(decorator: expr.Expr) -> bool:
    """True of `patch` and `patch.object`, unless they are given the replacement."""
    if not isinstance(decorator, expr.Call) or any(key.name == "new" for key in decorator.keywords):
        return False
    return len(decorator.arguments) == {"patch": 1, "object": 2}.get(expr.callee_name(decorator))


def _request(walk: PythonWalk, name: Spelled, scope: int, *attributes: expr.Keyword) -> None:
    if name.text.isidentifier():
        walk.facts.add_link(Link(REQUEST, *name, scope, attributes), [name.text])


def _request_by_name(walk: PythonWalk) -> None:
    has_computed_name = False
    for site in calls_of(walk, *BY_NAME):
        decorated = python_calls.decorated_by(walk, site.node)
        if decorated and decorated.kind == Kind.CLASS:
            decorated.bases += (expr.Computed(SUITE),)
        named = list(strings_in(walk, *positional(site.node)))
        has_computed_name |= not named
        for name in named:
            _request(walk, name, decorated.body if decorated else site.scope)
    # A computed name is most often one of the strings that the test is parametrized with.
    for site in calls_of(walk, "parametrize", "fixture") if has_computed_name else ():
        decorated = python_calls.decorated_by(walk, site.node)
        scope = decorated.body if decorated else site.scope
        pending = [*positional(site.node)[1:], *filter(None, [keyword(site.node, "params")])]
        for node in pending:  # it grows
            pending += node.named_children
            if string := python_calls.spelled(walk, node):
                _request(walk, string, scope, expr.Keyword("is_guess", _YES))


def _define_class_fields(walk: PythonWalk, root: Node) -> None:
    """Each `request.cls.name = value` defines a field, in a scope that no class owns."""
    members = 0
    for use in tuple(walk.facts.uses.get("cls", ())):
        if use.receiver == "request" and (
            target := python_calls.assigned_attribute(walk, root, use)
        ):
            walk.scope = use.scope
            members = members or walk.facts.add_scope(ScopeKind.MEMBERS, 0, -1, REQUESTING_CLASS)
            python_calls.define_field(walk, target, members)

"""Gives a value to the untyped parameters that Django fills, such as a view's `request`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Def, Flag, Kind
from ragnav_lsp.frameworks.django import names
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_READS_A_REQUEST = re.compile(rb"request\.(?:GET|POST|META|FILES)\b")
_FILLED_IN_HOOKS = ("form", "obj", "instance", "queryset", "qs")


def read(walk: PythonWalk, root: Node) -> None:
    type_by_stubs(walk, _FILLED_IN_HOOKS)


def read_requests(walk: PythonWalk, root: Node) -> None:
    """A helper of views need not import Django to be given its request."""
    imports_django = any(each.startswith("django") for each in walk.facts.specifiers)
    if imports_django or _READS_A_REQUEST.search(walk.source):
        type_requests(walk, "django.http", "HttpRequest")


def type_by_stubs(walk: PythonWalk, parameter_names: Iterable[str]) -> None:
    for name in parameter_names:
        for index in _parameters_named(walk, name):
            leave_to_stub(walk, index)


def type_requests(walk: PythonWalk, module: str, cls: str) -> None:
    request = expr.Attribute(expr.Module(module), cls)
    for index in _parameters_named(walk, "request"):
        if _is_untyped(parameter := walk.facts.defs[index]):
            parameter.value = expr.Computed(names.CONVENTIONAL, (expr.Defined(index), request))


def leave_to_stub(walk: PythonWalk, index: int) -> None:
    """If the parameter is a method's, the method that it overrides may say what it is."""
    parameter = walk.facts.defs[index]
    method = walk.facts.scopes[parameter.scope].owner
    if _is_untyped(parameter) and walk.facts.defs[method].flags & Flag.RECEIVER:
        operands = expr.Defined(method), expr.Defined(index)
        parameter.value = expr.Computed(names.PARAMETER, operands)


def _parameters_named(walk: PythonWalk, name: str) -> Iterator[int]:
    firsts = (indexes[0] for indexes in walk.facts.bindings.get(name, {}).values())
    return (index for index in firsts if walk.facts.defs[index].kind == Kind.PARAMETER)


def _is_untyped(parameter: Def) -> bool:
    value = parameter.value
    is_ours = isinstance(value, expr.Computed) and value.rule == names.CONVENTIONAL
    return parameter.type is None and (value is None or value is expr.NULL or is_ours)

"""Binds the names that a module's `__getattr__` imports on demand, as if it had imported them.

The function is spelled in many ways: a chain of `if name == ...`, or a table that goes to
`import_module`. So it is not matched against patterns. Each string in it, and in the tables that it
reads, is tried as its argument by constant folding. Where the result is a module or a member of
one, that string becomes an alias.
"""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Kind
from ragnav_lsp.languages.python.extract import strings
from ragnav_lsp.languages.python.extract.folding import Folder, Reference
from ragnav_lsp.languages.python.extract.walk import (
    PythonWalk,
)

_ANY_NAME = "<any>"


def bind_lazy_names(walk: PythonWalk, root: Node) -> None:
    if 0 not in walk.facts.bindings.get("__getattr__", ()):
        return
    definitions = dict(_module_level_definitions(walk, root))
    function = definitions.get("__getattr__")
    if function is None or function.type != "function_definition":
        return
    folder = Folder(walk, definitions)
    for name, string in _candidates(walk, function, definitions).items():
        if 0 not in walk.facts.bindings.get(name, ()):
            result = folder.call(function, [name])
            if isinstance(result, Reference) and result.target != name:
                _bind(walk, name, string, result.target)
    match folder.call(function, [_ANY_NAME]):
        case Reference(expr.Attribute(module, name)) if name == _ANY_NAME:
            if specifier := walk.imported_name(module):
                walk.facts.imports.star_exports.append(walk.facts.module(specifier))


def _bind(walk: PythonWalk, name: str, string: Node, target: Expr) -> None:
    _record_module(walk, target)
    position, start, end = strings.content_start(walk, string), walk.start(string), walk.end(string)
    walk.facts.add(Def(name, Kind.ALIAS, 0, position, start, end, value=target))


def _record_module(walk: PythonWalk, target: Expr) -> None:
    while isinstance(target, expr.Attribute):
        target = target.base
    if isinstance(target, expr.Module):
        walk.facts.module(target.specifier)


def _module_level_definitions(walk: PythonWalk, node: Node) -> Iterator[tuple[str, Node]]:
    """Each function, and each value that is assigned to a name, also under an `if`."""
    for child in node.named_children:
        if child.type == "function_definition" and (name := child.child_by_field_name("name")):
            yield walk.text(name), child
        elif child.type == "assignment" and (value := child.child_by_field_name("right")):
            yield walk.text(child.children[0]), value
        elif child.type in (
            "expression_statement",
            "if_statement",
            "else_clause",
            "block",
            "decorated_definition",
        ):
            yield from _module_level_definitions(walk, child)


def _candidates(walk: PythonWalk, function: Node, definitions: dict[str, Node]) -> dict[str, Node]:
    """The strings that spell a name, in the function and in the definitions that it refers to."""
    candidates: dict[str, Node] = {}
    pending, unread = [function], dict(definitions)
    while pending:
        node = pending.pop()
        if node.type == "identifier" and (definition := unread.pop(walk.text(node), None)):
            pending.append(definition)
        elif node.type == "string" and (text := strings.text_of(walk, node)):
            if text.isidentifier():
                candidates.setdefault(text, node)
        else:
            pending += reversed(node.named_children)
    return candidates

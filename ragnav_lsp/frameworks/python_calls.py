"""What the readers of several Python frameworks need from a call: its arguments and strings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Link, Role, Use
from ragnav_lsp.facts.position import Position, column_of, line_of
from ragnav_lsp.facts.receiver import FieldOf
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.extraction.walk import CallSite
from ragnav_lsp.languages.python.extract import strings
from ragnav_lsp.languages.python.extract.walk import PythonWalk


class Spelled(NamedTuple):
    """The text of a string, and where that text starts."""

    text: str
    position: Position


def calls_of(walk: PythonWalk, *names: str) -> Iterator[CallSite]:
    """The watched calls of these names. The walk stands in the scope of each as it is yielded."""
    for name in names:
        for site in walk.calls.get(name, ()):
            walk.scope = site.scope
            yield site


def positional(call: Node) -> list[Node]:
    return [node for node in parts(call.children[-1]) if node.type != "keyword_argument"]


def keyword(call: Node, name: str) -> Node | None:
    for node in parts(call.children[-1]):
        if node.type == "keyword_argument" and node.children[0].text == name.encode():
            return node.children[-1]
    return None


def argument(call: Node, number: int, name: str) -> Node | None:
    """One that may be given by its place or by its keyword."""
    given = positional(call)
    return given[number] if number < len(given) else keyword(call, name)


def spelled(walk: PythonWalk, node: Node | None) -> Spelled | None:
    if node is None or node.type != "string" or not (text := strings.text_of(walk, node)):
        return None
    return Spelled(text, strings.content_start(walk, node))


def strings_in(walk: PythonWalk, *nodes: Node | None) -> Iterator[Spelled]:
    """Each node that is a string, and the strings that a display lists or has for keys."""
    for node in filter(None, nodes):
        is_display = node.type in ("list", "tuple", "set", "dictionary")
        for item in parts(node) if is_display else [node]:
            if string := spelled(walk, item.children[0] if item.type == "pair" else item):
                yield string


def use_as_fields(walk: PythonWalk, holder: Expr, *nodes: Node | None) -> None:
    """Records the strings in the nodes, and the keys of their dicts, as the holder's members."""
    if not holder:
        return
    for name, position in strings_in(walk, *nodes):
        if name.isidentifier():
            walk.use_at(name, position, Role.STRING, FieldOf(holder))
    for key in (key for node in nodes for key in dict_keywords(node)):
        for use in walk.facts.uses.get(walk.text(key), ()):
            if use.position == walk.start(key):
                use.receiver = FieldOf(holder)


def dict_keywords(node: Node | None) -> list[Node]:
    """The `a` and `b` of `dict(a=1, b=2)`."""
    if node is None or node.type != "call" or node.children[0].text != b"dict":
        return []
    given = parts(node.children[-1])
    return [each.children[0] for each in given if each.type == "keyword_argument"]


def own_instance(walk: PythonWalk) -> Expr:
    """An instance of the class in whose body the walk stands, if it stands in one."""
    return expr.Self(walk.facts.scopes[walk.scope].owner) if walk.is_in_class_body() else None


def node_at(walk: PythonWalk, root: Node, position: Position) -> Node:
    """The name that starts at a position."""
    line = line_of(position)
    units = walk.original_lines[line].decode(errors="replace").encode("utf-16-le")
    column = len(units[: 2 * column_of(position)].decode("utf-16-le").encode())
    return root.descendant_for_point_range((line, column), (line, column + 1)) or root


def last_name_node(node: Node | None) -> Node | None:
    """The `b` of `b` or `a.b`. None for any other expression."""
    if node and node.type == "attribute":
        return node.children[-1]
    return node if node and node.type == "identifier" else None


def register(walk: PythonWalk, kind: str, callback: Node | None) -> None:
    """Records that the function which a node names is handed to a framework to call."""
    if name := last_name_node(callback):
        named = walk.peek(callback)
        link = Link(
            kind, walk.text(name), walk.start(name), walk.scope, (expr.Keyword("callback", named),)
        )
        walk.facts.add_link(link, [walk.imported_name(named).rpartition(".")[2] or link.text])


class AssignedAttribute(NamedTuple):
    """The parts of `holder.name = value`."""

    holder: Node
    name: Node
    statement: Node


def assigned_attribute(walk: PythonWalk, root: Node, holder: Use) -> AssignedAttribute | None:
    """The assignment to an attribute of what a use names, if it stands in one."""
    node = node_at(walk, root, holder.position)
    if not holder.is_bare and node.parent:
        node = node.parent
    target = node.parent
    if target is None or target.type != "attribute" or (statement := target.parent) is None:
        return None
    is_assigned = statement.type == "assignment" and statement.children[0] == target
    return AssignedAttribute(node, target.children[-1], statement) if is_assigned else None


def define_field(walk: PythonWalk, assigned: AssignedAttribute, scope: int) -> None:
    """Makes the attribute a field in `scope`, with a value that is read where it is assigned."""
    statement = assigned.statement
    field = walk.definition(assigned.name, Kind.FIELD, statement, Flag.ON_INSTANCE)
    field.value = walk.here(walk.peek(statement.child_by_field_name("right")), statement)
    field.scope = scope
    walk.facts.add(field)


def decorated_by(walk: PythonWalk, node: Node) -> Def | None:
    """The function or class in one of whose decorators the node stands."""
    decorator: Node | None = node
    while decorator and decorator.type not in ("decorator", "block"):
        decorator = decorator.parent
    whole = decorator.parent if decorator and decorator.type == "decorator" else None
    statement = whole and whole.child_by_field_name("definition")
    return definition_at(walk, statement and statement.child_by_field_name("name"))


def definition_at(walk: PythonWalk, name: Node | None) -> Def | None:
    if name is None:
        return None
    position, by_scope = walk.start(name), walk.facts.bindings.get(walk.text(name), {})
    definitions = (walk.facts.defs[index] for indexes in by_scope.values() for index in indexes)
    return next((own for own in definitions if own.position == position), None)

"""What the readers share: a call's arguments, the strings in a list, and the parts of a lookup."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Link, Role
from ragnav_lsp.facts.position import Position, column_of, line_of, width
from ragnav_lsp.facts.receiver import Interpreted
from ragnav_lsp.frameworks import python_calls
from ragnav_lsp.frameworks.django import names
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.python.extract import strings
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_FIELD_PATH = re.compile(r"([-^=@$]?)([^\W\d][\w.]*)")
"""The sign is a direction of ordering, or a kind of search."""
_SEQUENCES = ("list", "tuple", "set", "expression_list", "parenthesized_expression")
_COMPARISONS = frozenset(
    {
        *("exact", "iexact", "contains", "icontains", "in", "gt", "gte", "lt", "lte", "isnull"),
        *("startswith", "istartswith", "endswith", "iendswith", "regex", "iregex"),
    }
)


class Text(NamedTuple):
    """What a string holds, and where that starts."""

    text: str
    position: Position


class Argument(NamedTuple):
    keyword: Node | None
    value: Node


def arguments_of(call: Node) -> Iterator[Argument]:
    for node in parts(call.child_by_field_name("arguments")):
        if node.type == "keyword_argument":
            yield Argument(node.children[0], node.children[-1])
        else:
            yield Argument(None, node)


def callee_name(walk: PythonWalk, call: Node) -> str:
    return last_name_in(walk, call.children[0]).text


def strings_in(walk: PythonWalk, node: Node | None) -> Iterator[Text]:
    """The node if it is a string, or else those in its lists and tuples, also if they are added."""
    pending = [node] if node else []
    while pending:
        node = pending.pop()
        if node.type in _SEQUENCES or node.type == "binary_operator":
            pending += reversed(parts(node))
        elif node.type == "string" and (text := strings.text_of(walk, node)):
            yield Text(text, strings.content_start(walk, node))


def keys_in(walk: PythonWalk, node: Node) -> Iterator[Text]:
    """Those of `{"a": 1}` or of `dict(a=1)`."""
    for entry in parts(node) if node.type == "dictionary" else ():
        yield from strings_in(walk, entry.child_by_field_name("key"))
    for keyword in python_calls.dict_keywords(node):
        yield Text(walk.text(keyword), walk.start(keyword))


def assigned_node(root: Node, definition: Def) -> Node | None:
    """The right side of the assignment that a definition starts a line with."""
    point = line_of(definition.position), column_of(definition.position)
    name = root.descendant_for_point_range(point, (point[0], point[1] + 1))
    assignment = name.parent if name else None
    return assignment.child_by_field_name("right") if assignment else None


def is_class_attribute(definition: Def) -> bool:
    return definition.kind == Kind.FIELD and not definition.flags & Flag.ON_INSTANCE


def add_callback(
    walk: PythonWalk, place: Text, function: Expr, name: str, *more: expr.Keyword
) -> None:
    """Records that the function called `name` is handed to the framework at `place`."""
    attributes = (expr.Keyword("function", function), *more)
    link = Link(names.CALLBACK, place.text, place.position, walk.scope, attributes)
    signal = expr.last_name(link.attribute("signal"))
    walk.facts.add_link(link, filter(None, [name, signal]))


def last_name_in(walk: PythonWalk, node: Node) -> Text:
    """`c` for `a.b.c`."""
    name = node.children[-1] if node.type == "attribute" else node
    return Text(walk.text(name), walk.start(name))


def use_lookup(
    walk: PythonWalk, lookup: Text, subject: Expr, role: int = Role.READ, rule: str = names.LOOKUP
) -> None:
    """Records each field in `-author__name` or `author.name`. `subject` leads to the model."""
    if not (match := _FIELD_PATH.fullmatch(lookup.text)):
        return
    position = lookup.position + len(match[1])
    before: list[str] = []
    for name, separator in re.findall(r"(\w+?)(__|\.|$)", match[2]):
        if before and name in _COMPARISONS:
            return
        walk.use_at(name, position, role, Interpreted(rule, (subject, *before)))
        position += width(name + separator)
        before.append(name)

"""What the readers for templates need to know of a Python syntax tree, after the walk."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.python.extract import strings
from ragnav_lsp.languages.python.extract.walk import PythonWalk

DEFINITIONS = ("function_definition", "class_definition")


def around(node: Node, *types: str) -> Node | None:
    """The nearest node of one of these types that holds `node`."""
    outer = node.parent
    while outer is not None and outer.type not in types:
        outer = outer.parent
    return outer


def index_of(walk: PythonWalk, definition: Node | None) -> int | None:
    """The index in the facts of a function or class."""
    if definition is None or (name := definition.child_by_field_name("name")) is None:
        return None
    position = walk.start(name)
    indexes = (i for own in walk.facts.bindings.get(walk.text(name), {}).values() for i in own)
    return next((i for i in indexes if walk.facts.defs[i].position == position), None)


def scope_of(walk: PythonWalk, node: Node) -> int:
    """That of the function or class in whose body the node stands."""
    holder = around(node, *DEFINITIONS)
    index = index_of(walk, holder)
    return 0 if index is None else max(walk.facts.defs[index].body, 0)


def value_of(walk: PythonWalk, node: Node) -> Expr:
    """The node's expression, to be read where the node stands."""
    walk.scope = scope_of(walk, node)
    return walk.here(walk.peek(node), node)


def text_of(walk: PythonWalk, node: Node | None) -> str | None:
    """What a plain string holds."""
    return strings.text_of(walk, node) if node is not None and node.type == "string" else None


def matching(walk: PythonWalk, within: Node, pattern: re.Pattern[bytes]) -> Iterator[Node]:
    """The smallest node around each match of the pattern's first group."""
    for match in pattern.finditer(walk.source, within.start_byte, within.end_byte):
        if node := within.descendant_for_byte_range(*match.span(1)):
            yield node


def last_name(walk: PythonWalk, node: Node | None) -> str:
    """`c` for `a.b.c` and for `a.b.c()`."""
    if node is not None and node.type == "call":
        node = node.child_by_field_name("function")
    if node is not None and node.type == "attribute":
        node = node.child_by_field_name("attribute")
    return walk.text(node) if node is not None and node.type == "identifier" else ""


def holder_of(node: Node | None) -> Node | None:
    """`a.b` for `a.b.c` and for `a.b.c()`."""
    if node is not None and node.type == "call":
        node = node.child_by_field_name("function")
    return node.child_by_field_name("object") if node is not None else None


def arguments_of(call: Node) -> list[Node]:
    return parts(call.child_by_field_name("arguments"))


def argument(walk: PythonWalk, call: Node, number: int | None, *keywords: str) -> Node | None:
    """The argument at a place, or with one of the keywords."""
    given = arguments_of(call)
    for node in given:
        if node.type == "keyword_argument" and walk.text(node.children[0]) in keywords:
            return node.children[-1]
    positional = [n for n in given if n.type not in ("keyword_argument", "dictionary_splat")]
    return positional[number] if number is not None and number < len(positional) else None


def calls_of(walk: PythonWalk, name: str) -> Iterator[Node]:
    return (site.node for site in walk.calls.get(name, ()))


def statements_about(walk: PythonWalk, variable: Node) -> tuple[list[Node], bool]:
    """The earlier assignments to a variable, to its keys, and the calls of its methods.

    They start at the last assignment that surely runs before `variable` is read. The second result
    says whether there is one. A name that its function does not bind is sought in the module.
    """
    name, holder = walk.text(variable), around(variable, *DEFINITIONS, "module")
    if scope_of(walk, variable) not in walk.facts.bindings.get(name, {}):
        holder = around(variable, "module")
    pattern = re.compile(rb"(?m)^[ \t]*(%s)\b" % re.escape(name.encode()))
    statements: list[Node] = []
    is_assigned = False
    for start in matching(walk, holder, pattern) if holder else ():
        statement = around(start, "expression_statement")
        if statement is None or statement.start_byte != start.start_byte:
            continue
        if statement.end_byte > variable.start_byte:
            break
        if around(statement, *DEFINITIONS, "module") == holder:
            inner, block = statement.children[0], statement.parent or statement
            if assigned_to(walk, inner, name) and block.end_byte >= variable.end_byte:
                statements, is_assigned = [], True
            statements.append(inner)
    return statements, is_assigned


def assigned_to(walk: PythonWalk, statement: Node, name: str) -> Node | None:
    """The value in `name = value`."""
    target = statement.child_by_field_name("left") if statement.type == "assignment" else None
    return statement.child_by_field_name("right") if target and walk.text(target) == name else None


def class_attribute(walk: PythonWalk, cls: Node, name: str) -> Node | None:
    """The value that the class's own body gives to `name`."""
    body = parts(cls.child_by_field_name("body"))
    statements = (each.children[0] for each in body if each.type == "expression_statement")
    return next(filter(None, (assigned_to(walk, each, name) for each in statements)), None)


def returned_by(walk: PythonWalk, function: Node) -> list[Node]:
    keywords = matching(walk, function, _RETURN)
    statements = [word.parent for word in keywords if word.type == "return" and word.parent]
    own = (each for each in statements if around(each, *DEFINITIONS) == function)
    return [value for statement in own for value in parts(statement)]


def own_class(walk: PythonWalk, node: Node) -> expr.Self | None:
    index = index_of(walk, around(node, "class_definition"))
    return None if index is None else expr.Self(index)


_RETURN = re.compile(rb"(return)\b")

"""Lists of items and statements, the attributes before each, and the tests that those mark."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import ignore
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.languages.rust.extract import tokens
from ragnav_lsp.languages.rust.extract.walk import Attribute, RustWalk

handlers = Handlers[RustWalk]()
handlers.on("line_comment", "block_comment", "attribute_item", "inner_attribute_item")(ignore)

_NAMING_NO_CODE = frozenset({"cfg", "allow", "warn", "deny", "forbid", "expect", "doc", "derive"})


@handlers.on("source_file", "declaration_list")
def visit_list(walk: RustWalk, node: Node) -> Expr:
    """Returns the value of the last child, which is that of a block."""
    value = None
    for child in attributed(walk, node):
        value = walk.visit(child)
    return value


def attributed(walk: RustWalk, node: Node) -> Iterator[Node]:
    """The children of a list. While the caller has one, `walk.attributes` are that one's."""
    pending: list[Attribute] = []
    for child in node.named_children:
        kind = child.type
        if kind == "attribute_item":
            pending += _attribute_in(walk, child)
        elif kind == "inner_attribute_item":
            for attribute in _attribute_in(walk, child):
                _apply_inner(walk, attribute, node)
        elif not child.is_extra or child.is_error:
            if pending and any(_marks_test(walk, attribute) for attribute in pending):
                walk.mark_as_test(walk.start(pending[0].node.parent or child), walk.end(child))
            for attribute in pending:
                _use_arguments(walk, attribute)
            walk.attributes, pending = pending, []
            yield child
    walk.attributes = []


def _apply_inner(walk: RustWalk, attribute: Attribute, holder: Node) -> None:
    if _marks_test(walk, attribute):
        walk.mark_as_test(0 if holder.parent is None else walk.start(holder), walk.end(holder))
    elif attribute.name == "macro_use":
        walk.facts.add(walk.hidden(forms.MACRO_USE, Kind.CONSTANT, attribute.node))


def _attribute_in(walk: RustWalk, item: Node) -> list[Attribute]:
    return [
        Attribute(walk.text(path).rpartition("::")[2], attribute)
        for attribute in item.named_children
        if attribute.type == "attribute" and (path := attribute.named_child(0))
    ]


def _marks_test(walk: RustWalk, attribute: Attribute) -> bool:
    if attribute.name != "cfg":
        return attribute.name in forms.TEST_ATTRIBUTES
    condition = attribute.node.child_by_field_name("arguments")
    return condition is not None and _needs_test(walk, condition)


def _needs_test(walk: RustWalk, conditions: Node) -> bool:
    """Whether `test` is among the conditions, or in an `all(..)` among them."""
    pending = [conditions]
    while pending:
        words = pending.pop().named_children
        if any(walk.text(word) == "test" for word in words if word.type == "identifier"):
            return True
        pending += [inner for word, inner in pairwise(words) if walk.text(word) == "all"]
    return False


def _use_arguments(walk: RustWalk, attribute: Attribute) -> None:
    """In `#[arg(long, default_value_t = Mode::Fast)]`, only what follows `=` is code."""
    arguments = attribute.node.child_by_field_name("arguments")
    if arguments is None or attribute.name in _NAMING_NO_CODE:
        return
    for argument in tokens.split(arguments):
        equals = [number for number, token in enumerate(argument) if token.type == "="]
        if equals:
            tokens.scan(walk, argument[equals[0] + 1 :])


def derived_traits(walk: RustWalk) -> tuple[Expr, ...]:
    """Visits the traits that the current item derives, also under `cfg_attr`."""
    lists = []
    for attribute in walk.attributes:
        arguments = attribute.node.child_by_field_name("arguments")
        if arguments and attribute.name == "derive":
            lists.append(arguments)
        elif arguments and attribute.name == "cfg_attr":
            inner = (each for each in tokens.split(arguments) if walk.text(each[0]) == "derive")
            lists += [each[-1] for each in inner]
    paths = (path for listed in lists for path in tokens.split(listed))
    return tuple(tokens.type_path(walk, path, Role.INHERIT) for path in paths)


def path_attributes(walk: RustWalk) -> list[str]:
    """What `#[path]` says of the current module, also under `cfg_attr`."""
    texts = (walk.text(each.node) for each in walk.attributes if each.name in ("path", "cfg_attr"))
    return [path for text in texts for path in re.findall(r'\bpath\s*=\s*r?#*"([^"]*)"', text)]

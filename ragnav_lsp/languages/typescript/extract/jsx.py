"""JSX: a tag calls its component, and each attribute writes a field of the component's props."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.facts.receiver import FieldOf
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.typescript.extract import types
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

handlers = Handlers[ScriptWalk]()

_EVENT = re.compile(rb"on[A-Z]")


@handlers.on("jsx_opening_element", "jsx_self_closing_element")
def opening_tag(walk: ScriptWalk, node: Node) -> Expr:
    component = walk.visit_as(_component_name(walk, node), Role.CALL)
    types.type_arguments(walk, node)
    attributes = node.children_by_field_name("attribute")
    props = walk.shared(expr.ParameterOf(component, 0), node) if component and attributes else None
    for attribute in attributes:
        if attribute.type != "jsx_attribute":
            walk.visit(attribute)
            continue
        name, *values = parts(attribute) or [attribute]
        key = walk.use(name, Role.WRITE, FieldOf(props)) if props else ""
        for value in values:
            if handler := _named_handler(walk, name, value):
                walk.visit_as(handler, Role.CALL)
            else:
                walk.visit_expecting(value, expr.attribute(props, key))
    return None


@handlers.on("jsx_closing_element")
def closing_tag(walk: ScriptWalk, node: Node) -> Expr:
    walk.visit(_component_name(walk, node))
    return None


def _named_handler(walk: ScriptWalk, name: Node, value: Node) -> Node | None:
    """The `save` of `onClick={save}`, which the element calls for us."""
    inner = first_part(value) if _EVENT.match(walk.source, name.start_byte) else None
    return inner if inner and inner.type in ("identifier", "member_expression") else None


def _component_name(walk: ScriptWalk, tag: Node) -> Node | None:
    """The tag's name, unless it is an element of the platform such as `div`."""
    name = tag.child_by_field_name("name")
    if name is None or name.type == "jsx_namespace_name":
        return None
    return None if name.type == "identifier" and walk.text(name)[:1].islower() else name

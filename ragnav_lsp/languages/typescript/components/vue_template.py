"""A Vue template: its tags, its directives and the scopes that loops and slots open."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import VARIABLES, Kind, Role, ScopeKind
from ragnav_lsp.facts.receiver import Denotes, FieldOf, NameMatch
from ragnav_lsp.languages.extraction.layout import Span
from ragnav_lsp.languages.typescript.components import camel_case, pascal_case
from ragnav_lsp.languages.typescript.components.markup import Attribute, Tag
from ragnav_lsp.languages.typescript.components.vue_script import VueWalk

_DIRECTIVE = re.compile(r"(?:v-(?P<long>[\w-]+):?|(?P<short>[:.@#]))(?P<argument>\[.*\]|[^.]*)")
_SHORTHANDS = {":": "bind", ".": "bind", "@": "on", "#": "slot"}
_ROLES = {"on": Role.CALL, "model": Role.WRITE}
"""Of the name that a directive's expression ends in. A handler is called for us."""
_LOOP = re.compile(rb"\s*(?:\((.*?)\)|(.*?))\s+(?:in|of)\s(.*)", re.DOTALL)
_SLOT_PROPS = re.compile(r"#|v-slot\b|slot-scope$")
_ELEMENTS = frozenset(
    """a article aside audio button canvas code component details dialog div footer form header i
    img input label li link main map menu nav option p progress search section select slot span
    summary table template textarea time title transition video""".split()  # noqa: SIM905
)
"""The built-in tags that an application may well have a component named after."""


class OpenElement(NamedTuple):
    name: str
    outer_scope: int


class Component(NamedTuple):
    """With no `props`, the file does not import it, and only its name is there to go by."""

    name: str
    props: Expr = None


def visit_template(walk: VueWalk, content: Iterable[Tag | Span]) -> None:
    template = walk.scope
    elements: list[OpenElement] = []
    for piece in content:
        if isinstance(piece, Span):
            walk.visit_code(piece)
        elif not piece.is_closing:
            elements.append(OpenElement(piece.name, walk.scope))
            _opening_tag(walk, piece)
            if piece.is_empty:
                walk.scope = elements.pop().outer_scope
        elif any(element.name == piece.name for element in reversed(elements)):
            while (element := elements.pop()).name != piece.name:
                pass
            walk.scope = element.outer_scope
            _component(walk, piece, Role.READ)
    walk.scope = template


def _opening_tag(walk: VueWalk, tag: Tag) -> None:
    """A loop's variables are in scope on the tag itself, and a slot's only inside it."""
    component = _component(walk, tag, Role.CALL)
    loop = tag.attribute("v-for")
    if loop and loop.value and (match := _LOOP.match(walk.file, *loop.value)):
        items = walk.visit_code(Span(*match.span(3)))
        patterns = Span(*match.span(2 if match[1] is None else 1))
        walk.bind_patterns(patterns, [expr.operation(items, expr.ELEMENT)])
    slots = [attribute for attribute in tag.attributes if _SLOT_PROPS.match(attribute.name)]
    for attribute in tag.attributes:
        if attribute is not loop:
            _attribute(
                walk, attribute._replace(value=None) if attribute in slots else attribute, component
            )
    for slot in slots:
        if slot.value:
            walk.bind_patterns(slot.value)


def _component(walk: VueWalk, tag: Tag, role: int) -> Component | None:
    """Records the tag's name, unless it is an element of the platform."""
    spelled, position = tag.name, walk.position(tag.start)
    if spelled in _ELEMENTS or ":" in spelled:
        return None
    if "." in spelled:
        return Component(spelled, walk.props_of(walk.use_path(spelled, tag.start, role), tag))
    name = pascal_case(spelled)
    spellings = (name, camel_case(spelled)) if "-" in spelled else (name,)
    declared = next((each for each in spellings if walk.facts.bound(each, walk.registered)), None)
    if declared is None:
        if spelled.islower() and "-" not in spelled:
            return None
        walk.use_at(spelled, position, role, NameMatch(""))
        return Component(name)
    component = expr.At(walk.registered, position, declared)
    walk.use_at(spelled, position, role, Denotes(component))
    if spelled != declared and spelled not in walk.facts.bindings:
        # A search for the component learns of this spelling as it does of a renamed import.
        walk.add_hidden(spelled, component, walk.facts.add_scope(ScopeKind.BLOCK, 0), Kind.ALIAS)
    return Component(name, walk.props_of(component, tag))


def _attribute(walk: VueWalk, attribute: Attribute, component: Component | None) -> None:
    value = attribute.value
    if (match := _DIRECTIVE.match(attribute.name)) is None:
        _prop(walk, component, attribute.name, attribute.start)
        if attribute.name == "ref" and value and _is_variable(walk, walk.text_at(value)):
            walk.use_path(walk.text_at(value), value.start, Role.WRITE)
        return
    directive = match["long"] or _SHORTHANDS[match["short"]]
    argument, start = match["argument"], attribute.start + match.start("argument")
    expected = None
    if argument.startswith("["):
        walk.visit_code(Span(start + 1, start + len(argument.encode()) - 1))
    elif argument and directive in ("bind", "model"):
        expected = _prop(walk, component, argument, start)
        if value is None:  # `:size` stands for `:size="size"`
            if "-" not in argument:
                walk.use_path(argument, start, Role.READ)
            else:
                _use_as(walk, argument, start, camel_case(argument))
    if walk.facts.bound(custom := camel_case(f"v-{directive}"), 0):
        _use_as(walk, f"v-{directive}", attribute.start, custom)
    if value:
        role = _ROLES.get(directive, Role.READ)
        walk.visit_code(value, role, expected if role == Role.READ else None)


def _use_as(walk: VueWalk, spelled: str, offset: int, name: str) -> None:
    walk.use_at(spelled, walk.position(offset), Role.READ, Denotes(walk.at_top(name)))


def _is_variable(walk: VueWalk, name: str) -> bool:
    bound = walk.facts.bound(name, 0) if walk.has_setup else []
    return any(walk.facts.defs[index].kind in VARIABLES for index in bound)


def _prop(walk: VueWalk, component: Component | None, spelled: str, offset: int) -> Expr:
    """Records an attribute as a write of a prop, and gives a value of the prop's type."""
    if component is None:
        return None
    name, position = camel_case(spelled), walk.position(offset)
    prop = expr.attribute(component.props, name)
    if component.props is None:
        walk.use_at(spelled, position, Role.WRITE, NameMatch(component.name))
    elif name == spelled:
        walk.use_at(spelled, position, Role.WRITE, FieldOf(component.props))
    else:
        walk.use_at(spelled, position, Role.WRITE, Denotes(prop))
    return prop

"""Reads how a Django project renders templates, and the tags and filters that it gives them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.django.template_names import DEFAULT_ENDINGS, PLACE_OF_NAME
from ragnav_lsp.frameworks.templates import contexts, kinds, registrations, syntax
from ragnav_lsp.frameworks.templates.contexts import context_of
from ragnav_lsp.frameworks.templates.renders import add_render
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.python.extract import strings
from ragnav_lsp.languages.python.extract.walk import PythonWalk
from ragnav_lsp.languages.templates import rules

_CLASS = re.compile(rb"class (\w+)")
_REGISTERS = re.compile(rb"\.(filter|tag|simple_tag|simple_block_tag|inclusion_tag)\b")
_PROCESSORS = re.compile(rb"""["'](context_processors)["']""")


def read_views(walk: PythonWalk, root: Node) -> None:
    for function, number in PLACE_OF_NAME.items():
        for call in syntax.calls_of(walk, function):
            if function != "render" or _is_shortcut(walk, call):
                name = syntax.argument(walk, call, number, "template_name", "template")
                given = syntax.argument(walk, call, number + 1, "context")
                add_render(walk, name, context_of(walk, given), call)
    for call in syntax.calls_of(walk, "as_view"):
        name, view = syntax.argument(walk, call, None, "template_name"), syntax.holder_of(call)
        if name and view:
            extra = context_of(walk, syntax.argument(walk, call, None, "extra_context"))
            own = expr.At(0, walk.start(call), expr.Call(syntax.value_of(walk, view)))
            add_render(walk, name, expr.union([extra, own]), call)
    for call in syntax.calls_of(walk, "render_to_response"):
        if own_class := syntax.own_class(walk, call):
            context = context_of(walk, syntax.argument(walk, call, 0, "context"))
            contexts.add_context(walk, own_class.cls, context)
    if any(word in walk.source for word in (b"template_name", b"get_context_data", b"View")):
        for name in syntax.matching(walk, root, _CLASS):
            if name.parent and name.parent.type == "class_definition":
                _read_class(walk, name.parent)


def _is_shortcut(walk: PythonWalk, call: Node) -> bool:
    """Widgets and templates have a `render` method, with other arguments."""
    holder = syntax.holder_of(call)
    return holder is None or syntax.last_name(walk, holder) == "shortcuts"


def _read_class(walk: PythonWalk, cls: Node) -> None:
    if (index := syntax.index_of(walk, cls)) is None:
        return
    names = list(filter(None, [syntax.class_attribute(walk, cls, "template_name")]))
    given = list(filter(None, [syntax.class_attribute(walk, cls, "extra_context")]))
    for method in parts(cls.child_by_field_name("body")):
        method = method.child_by_field_name("definition") or method
        if (
            name := syntax.last_name(walk, method.child_by_field_name("name"))
        ) == "get_context_data":
            given += syntax.returned_by(walk, method)
        elif name == "get_template_names":
            names += syntax.returned_by(walk, method)
    for each in names:
        add_render(walk, each, expr.Self(index))
    bases = parts(cls.child_by_field_name("superclasses"))
    is_view = any(syntax.last_name(walk, base).endswith("View") for base in bases)
    if is_view or names or given:
        generic = list(_generic_variables(walk, cls, bases))
        contexts.add_context(walk, index, expr.union([context_of(walk, *given), *generic]))
    if is_view and not names:
        _add_default_template(walk, cls, bases, index)


def _model_of(walk: PythonWalk, cls: Node) -> Node | None:
    """From `model = Job`, or from `queryset = Job.objects.all()`."""
    if model := syntax.class_attribute(walk, cls, "model"):
        return model
    queryset = syntax.class_attribute(walk, cls, "queryset")
    while queryset is not None and syntax.last_name(walk, queryset) != "objects":
        queryset = syntax.holder_of(queryset)
    return syntax.holder_of(queryset)


def _generic_variables(walk: PythonWalk, cls: Node, bases: list[Node]) -> Iterator[Expr]:
    """What a generic view adds to the context. Each is defined where the class gives its cause."""
    if form := syntax.class_attribute(walk, cls, "form_class"):
        yield _variable(walk, "form", form, expr.instance_of(syntax.value_of(walk, form)))
    base_names = [syntax.last_name(walk, base) for base in bases]
    is_list = any("List" in name or "Archive" in name for name in base_names)
    is_known = is_list or any(name.endswith(tuple(DEFAULT_ENDINGS)) for name in base_names)
    model = _model_of(walk, cls)
    value = expr.instance_of(syntax.value_of(walk, model)) if model else None
    many = expr.builtin_instance("list", value)
    if model:
        model_name = syntax.last_name(walk, model).lower()
        for name in () if is_list else ("object", model_name):
            yield _variable(walk, name, model, value)
        for name in ("object_list", f"{model_name}_list", "page_obj"):
            yield _variable(walk, name, model, many)
    chosen = syntax.class_attribute(walk, cls, "context_object_name")
    if chosen and (chosen_name := syntax.text_of(walk, chosen)):
        value = many if is_list else value if is_known else None
        yield contexts.define(walk, chosen_name, strings.content_start(walk, chosen), value)


def _variable(walk: PythonWalk, name: str, cause: Node, value: Expr) -> Expr:
    return contexts.define(walk, name, walk.start(cause.parent or cause), value)


def _add_default_template(walk: PythonWalk, cls: Node, bases: list[Node], index: int) -> None:
    for base in bases:
        view = syntax.last_name(walk, base)
        if view in DEFAULT_ENDINGS and (model := _model_of(walk, cls)):
            file_name = syntax.last_name(walk, model).lower() + DEFAULT_ENDINGS[view]
            attributes = (
                expr.Keyword("file_name", expr.Literal(file_name)),
                expr.Keyword("context", expr.Self(index)),
            )
            position = walk.start(base.child_by_field_name("attribute") or base)
            link = Link(kinds.IMPLIED, view, position, walk.facts.defs[index].body, attributes)
            walk.facts.add_link(link, [view])


def read_library(walk: PythonWalk, root: Node) -> None:
    statements = (call.parent for call in syntax.calls_of(walk, "Library"))
    libraries = {walk.text(s.children[0]) for s in statements if s and s.type == "assignment"}
    for method in syntax.matching(walk, root, _REGISTERS):
        library = syntax.holder_of(method.parent)
        if library is None or walk.text(library) not in {"register", *libraries}:
            continue
        if (registration := registrations.registration_at(walk, method)) is None:
            continue
        if walk.text(method) == "inclusion_tag":
            _add_inclusion_tag(walk, *registration)
        else:
            kind = rules.FILTER if walk.text(method) == "filter" else rules.TAG
            registrations.add_registration(walk, kind, *registration)


def _add_inclusion_tag(walk: PythonWalk, call: Node, function: Node) -> None:
    registrations.add_named(walk, rules.TAG, syntax.argument(walk, call, None, "name"), function)
    definition = next(registrations.definitions_of(walk, function), None)
    context = contexts.returned_context(walk, definition) if definition else None
    body = definition.child_by_field_name("body") if definition else None
    add_render(walk, syntax.argument(walk, call, 0, "filename"), context, body)


def read_processors(walk: PythonWalk, root: Node) -> None:
    """The list under `"context_processors"` in the settings."""
    for key in syntax.matching(walk, root, _PROCESSORS):
        pair = syntax.around(key, "pair")
        for string in parts(pair.children[-1]) if pair else ():
            if path := syntax.text_of(walk, string):
                link = Link(kinds.PROCESSOR, path, strings.content_start(walk, string), 0)
                walk.facts.add_link(link, [kinds.PROCESSORS_WORD])

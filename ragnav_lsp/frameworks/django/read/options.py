"""Reads the options of models, forms, views and admins that list fields by name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Link, Role, ScopeKind
from ragnav_lsp.facts.receiver import Interpreted
from ragnav_lsp.frameworks import python_calls
from ragnav_lsp.frameworks.django import names
from ragnav_lsp.frameworks.django.read import expressions, syntax
from ragnav_lsp.frameworks.endpoints import python_syntax
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_NAME_MEMBERS = (
    *("fields", "exclude", "widgets", "labels", "help_texts", "field_order", "fieldsets"),
    *("list_display", "list_display_links", "list_editable", "readonly_fields", "actions"),
    *("sortable_by", "error_messages", "field_classes", "localized_fields"),
)
"""These may name a method, or a member of the class itself."""
_NAME_FIELDS = (
    *("ordering", "unique_together", "index_together", "get_latest_by", "order_with_respect_to"),
    *("list_filter", "search_fields", "date_hierarchy", "raw_id_fields", "autocomplete_fields"),
    *("filter_horizontal", "filter_vertical", "list_select_related", "prepopulated_fields"),
    *("radio_fields", "fk_name", "slug_field", "USERNAME_FIELD", "EMAIL_FIELD", "REQUIRED_FIELDS"),
)
_HOLD_CALLBACKS = ("actions", "list_display", "readonly_fields")
_HOLD_EXPRESSIONS = ("constraints", "indexes", "ordering")


def read(walk: PythonWalk, root: Node) -> None:
    read_options(walk, root, _NAME_MEMBERS, _NAME_FIELDS)
    for holder, value in _assigned(walk, root, _HOLD_EXPRESSIONS):
        expressions.read_expression(walk, value, holder)
    for holder, value in _assigned(walk, root, _HOLD_CALLBACKS):
        for text in syntax.strings_in(walk, value):
            if text.text.isidentifier():
                syntax.add_callback(walk, text, expr.Attribute(holder, text.text), text.text)
        for item in parts(value):
            if item.type in ("identifier", "attribute"):
                name = syntax.last_name_in(walk, item)
                syntax.add_callback(walk, name, walk.peek(item), name.text)


def read_columns(walk: PythonWalk, root: Node) -> None:
    """`@admin.display(ordering="-due")` on a method of an admin or a model."""
    for node, call, scope in walk.calls.get("display", ()):
        around = walk.facts.scopes[scope]
        if around.kind == ScopeKind.MEMBERS and "django" in walk.imported_name(call.callee):
            walk.scope = scope
            for text in syntax.strings_in(walk, python_calls.keyword(node, "ordering")):
                syntax.use_lookup(walk, text, expr.Self(around.owner))


def read_form_factories(walk: PythonWalk, root: Node) -> None:
    """They take a model and, as keywords, the options of a form's `Meta`."""
    for name, (number, keyword) in names.FORM_FACTORIES.items():
        for node, call, scope in walk.calls.get(name, ()):
            walk.scope, model = scope, python_syntax.argument(call, number, keyword)
            for option, value in syntax.arguments_of(node):
                if option and walk.text(option) in (*_NAME_MEMBERS, "fk_name", "to_field_name"):
                    for text in _names_in(walk, value):
                        if text.text != "__all__":
                            syntax.use_lookup(walk, text, model)


def read_options(
    walk: PythonWalk, root: Node, name_members: Iterable[str], name_fields: Iterable[str]
) -> None:
    for holder, value in _assigned(walk, root, name_members):
        for text in _names_in(walk, value):
            if "__" in text.text.strip("_"):
                syntax.use_lookup(walk, text, holder)
            elif text.text.isidentifier():
                receiver = Interpreted(names.OPTION, (holder,))
                walk.use_at(text.text, text.position, Role.READ, receiver)
    for holder, value in _assigned(walk, root, name_fields):
        for text in _names_in(walk, value):
            syntax.use_lookup(walk, text, holder)


def _assigned(
    walk: PythonWalk, root: Node, options: Iterable[str]
) -> Iterator[tuple[expr.Self, Node]]:
    """The class that each option is for, and its value. The walk is put in the option's scope."""
    facts = walk.facts
    for option in options:
        for scope, indexes in facts.bindings.get(option, {}).items():
            for definition in filter(syntax.is_class_attribute, map(facts.definition, indexes)):
                holder = facts.scopes[scope].owner
                if facts.defs[holder].name == "Meta":
                    holder = facts.scopes[facts.defs[holder].scope].owner
                is_subclass = holder >= 0 and facts.defs[holder].bases
                if is_subclass and (value := syntax.assigned_node(root, definition)):
                    walk.scope = scope
                    yield expr.Self(holder), value


def _names_in(walk: PythonWalk, value: Node) -> Iterator[syntax.Text]:
    """Those in a list, the keys of a dict, or those under `"fields"` in an admin's fieldsets."""
    if value.type in ("dictionary", "call"):
        yield from syntax.keys_in(walk, value)
        return
    fieldsets = [part for item in parts(value) for part in parts(item) if part.type == "dictionary"]
    for entry in (entry for fieldset in fieldsets for entry in parts(fieldset)):
        keys = syntax.strings_in(walk, entry.child_by_field_name("key"))
        if any(key.text == "fields" for key in keys):
            yield from syntax.strings_in(walk, entry.child_by_field_name("value"))
    if not fieldsets:
        yield from syntax.strings_in(walk, value)


def read_registrations(walk: PythonWalk, root: Node) -> None:
    """`@admin.register(Book)` on a class, and `site.register(Book, BookAdmin)`."""
    if not any(each.startswith("django.contrib") for each in walk.facts.specifiers):
        return
    for node, call, scope in walk.calls.get("register", ()):
        model, admin, place = expr.union(call.arguments), "", node
        statement = node.parent.parent if node.parent else None
        if statement and statement.type == "decorated_definition":
            if name := statement.children[-1].child_by_field_name("name"):
                admin, place = walk.text(name), name
        elif len(call.arguments) == 2 and isinstance(call.arguments[1], str):
            model, admin = call.arguments[0], call.arguments[1]
            place = list(syntax.arguments_of(node))[1].value
        if admin:
            attributes = (expr.Keyword("model", model),)
            walk.facts.add_link(Link(names.ADMIN, admin, walk.start(place), scope, attributes), ())

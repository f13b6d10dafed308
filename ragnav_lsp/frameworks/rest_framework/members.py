"""Reads the members that serializers and API views name in strings or by convention."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Def, Role
from ragnav_lsp.frameworks import python_calls
from ragnav_lsp.frameworks.django import names
from ragnav_lsp.frameworks.django.read import options, parameters, syntax
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_NAME_MEMBERS = ("read_only_fields", "extra_kwargs")
_NAME_FIELDS = ("ordering_fields", "filterset_fields", "lookup_field")
_FILLED_IN_HOOKS = ("serializer", "instance", "queryset", "validated_data", "attrs", "data")


def read(walk: PythonWalk, root: Node) -> None:
    if not any(each.startswith("django") for each in walk.facts.specifiers):
        options.read(walk, root)
    options.read_options(walk, root, _NAME_MEMBERS, _NAME_FIELDS)
    parameters.type_requests(walk, "rest_framework.request", "Request")
    parameters.type_by_stubs(walk, _FILLED_IN_HOOKS)
    for field in list(walk.facts.defs):
        if isinstance(field.value, expr.Call) and syntax.is_class_attribute(field):
            node = syntax.assigned_node(root, field)
            if node and node.type == "call":
                _read_field(walk, field, node)


def _read_field(walk: PythonWalk, field: Def, call: Node) -> None:
    walk.scope = field.scope
    serializer = expr.Self(walk.facts.scopes[field.scope].owner)
    for path in syntax.strings_in(walk, python_calls.keyword(call, "source")):
        syntax.use_lookup(walk, path, serializer, Role.READ, names.ATTRIBUTE_PATH)
    place = syntax.last_name_in(walk, call.children[0])
    if place.text != "SerializerMethodField":
        return
    method = f"get_{field.name}"
    for keyword, value in syntax.arguments_of(call):
        if keyword is None or walk.text(keyword) == "method_name":
            for place in syntax.strings_in(walk, value):
                method = place.text
                walk.use_at(method, place.position, Role.READ, serializer)
    for index in walk.facts.bindings.get(method, {}).get(field.scope, ()):
        syntax.add_callback(walk, place, expr.Defined(index), method)
        for parameter in walk.facts.defs[index].parameters[1:2]:
            parameters.leave_to_stub(walk, parameter)

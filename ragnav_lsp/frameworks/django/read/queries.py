"""Reads the field names that calls on a queryset spell, as keywords and as strings.

Such a file need not import Django, so the calls are known by their names. The plugin later drops
those whose receiver is no queryset.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.frameworks.django import names
from ragnav_lsp.frameworks.django.read import expressions, models, syntax
from ragnav_lsp.languages.extraction.walk import CallSite
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_SIGN_OF_DJANGO = re.compile(rb"django|rest_framework|\.objects\.|models import|_set\.")
_KEYWORDS_OF_FIELDS = ("update_fields", "fields", "unique_fields", "field_name")


def read(walk: PythonWalk, root: Node) -> None:
    if not _SIGN_OF_DJANGO.search(walk.source):
        return
    calls_read: set[int] = set()
    for name in sorted(names.QUERY_CALLS.intersection(walk.calls)):
        for site in walk.calls[name]:
            if name not in names.FREE_EXPRESSIONS:
                calls_read.update(call.id for call in _read_call(walk, name, site))
    # One that is put together apart from its query may be about any model.
    for name in names.FREE_EXPRESSIONS:
        for site in walk.calls.get(name, ()):
            walk.scope = site.scope
            if site.node.id not in calls_read and "django" in walk.imported_name(site.call.callee):
                calls_read.update(c.id for c in expressions.read_expression(walk, site.node, None))


def _read_call(walk: PythonWalk, name: str, site: CallSite) -> list[Node]:
    call, walk.scope = site.call, site.scope
    if not call.keywords and not call.arguments:
        return []
    if name == "get" and not call.keywords and type(call.arguments[0]) in (str, expr.Literal):
        return []  # a dict's, as a rule
    if name == "get_model":
        _read_model_name(walk, site)
        return []
    if name in names.SHORTCUTS and call.arguments:
        subject = walk.shared(call.arguments[0], site.node)
    elif isinstance(call.callee, expr.Attribute):
        subject = walk.shared(call.callee.base, site.node)
    else:
        return []
    calls_read = []
    for keyword, value in syntax.arguments_of(site.node):
        key = walk.text(keyword) if keyword else ""
        if key in ("defaults", "create_defaults"):
            texts = list(syntax.keys_in(walk, value))
        elif keyword and name in names.TAKE_LOOKUPS:
            role = Role.WRITE if name.endswith(("create", "update")) else Role.READ
            syntax.use_lookup(walk, syntax.Text(key, walk.start(keyword)), subject, role)
            texts = []
        elif key in _KEYWORDS_OF_FIELDS or (not key and name in names.TAKE_FIELD_NAMES):
            texts = list(syntax.strings_in(walk, value))
        else:
            texts = []
        for text in texts:
            syntax.use_lookup(walk, text, subject)
        calls_read += expressions.read_expression(walk, value, subject)
    return calls_read


def _read_model_name(walk: PythonWalk, site: CallSite) -> None:
    given = syntax.arguments_of(site.node)
    match [text for _, value in given for text in syntax.strings_in(walk, value)]:
        case [label, name]:
            models.use_model_name(walk, name, label.text)
        case [both] if "." in both.text:
            models.use_model_name(walk, both)

"""Records a file's models, the members that backrefs add, and the names inside ORM strings."""

from __future__ import annotations

import re

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Kind, Link, Role, ScopeKind
from ragnav_lsp.facts.position import width
from ragnav_lsp.facts.receiver import FieldOf, Interpreted
from ragnav_lsp.frameworks import python_calls
from ragnav_lsp.frameworks.python_calls import argument, calls_of, keyword, positional, spelled
from ragnav_lsp.frameworks.sqlalchemy import LISTENER, TAKE_VALUES, UPDATED
from ragnav_lsp.frameworks.sqlalchemy.models import BACKREF, MODEL, RELATED
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.extraction.walk import CallSite
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_EVALUATED = ("order_by", "primaryjoin", "secondaryjoin", "foreign_keys", "remote_side")
"""The options of a relationship that may be Python inside a string."""
_COLUMN = re.compile(r"\b([A-Z]\w*)\.(\w+)")
_SIGN_OF_QUERIES = re.compile(rb"sqlalchemy|sqlmodel|\.query\b|\bdb\.")


def read(walk: PythonWalk, root: Node) -> None:
    for definition in walk.facts.defs:
        if definition.kind == Kind.CLASS and definition.bases:
            link = Link(MODEL, definition.name, definition.position, definition.scope)
            walk.facts.add_link(link, [definition.name])
        elif "declared_attr" in map(expr.last_name, definition.decorators):
            definition.kind = Kind.PROPERTY
    for site in calls_of(walk, "relationship", "Relationship"):
        _relationship(walk, site)
    for site in calls_of(walk, "validates"):
        python_calls.use_as_fields(walk, python_calls.own_instance(walk), *positional(site.node))
    for site in calls_of(walk, "listen"):
        callee = site.call.callee
        is_qualified = isinstance(callee, expr.Attribute) and expr.last_name(callee.base) == "event"
        if is_qualified or walk.imported_name(callee).startswith("sqlalchemy."):
            python_calls.register(walk, LISTENER, argument(site.node, 2, "fn"))


def read_updates(walk: PythonWalk, root: Node) -> None:
    """A file that only uses a model's `query` need not import SQLAlchemy."""
    sites = [site for name in TAKE_VALUES for site in walk.calls.get(name, ())]
    sites = [site for site in sites if site.call.arguments and expr.receiver_of(site.call)]
    if not sites or not _SIGN_OF_QUERIES.search(walk.source):
        return
    for node, call, scope in sites:
        walk.scope, given = scope, (*positional(node), node)[0]
        for row in parts(given) if given.type == "list" else [given]:
            if row.type in ("dictionary", "call"):
                updated = expr.Computed(UPDATED, (expr.receiver_of(call),))
                python_calls.use_as_fields(walk, walk.shared(updated, node), row)


def _relationship(walk: PythonWalk, site: CallSite) -> None:
    call, target = site.node, argument(site.node, 0, "argument")
    if named := spelled(walk, target):
        package, dot, name = named.text.rpartition(".")
        walk.use_at(name, named.position + width(package + dot), Role.STRING, Interpreted(MODEL))
    declared = _annotation(walk, call)
    related = expr.Computed(RELATED, (site.call.arguments[0] if site.call.arguments else declared,))
    python_calls.use_as_fields(walk, related, keyword(call, "back_populates"))
    if backref := keyword(call, "backref"):
        _define_backref(walk, site, backref, related)
    for text, start in python_calls.strings_in(walk, *(keyword(call, key) for key in _EVALUATED)):
        for match in _COLUMN.finditer(text):
            model, column = match.groups()
            position = start + width(text[: match.start()])
            holder = expr.Computed(RELATED, (expr.Literal(model, "str"),))
            walk.use_at(model, position, Role.STRING, Interpreted(MODEL))
            walk.use_at(column, position + width(model) + 1, Role.STRING, FieldOf(holder))


def _annotation(walk: PythonWalk, call: Node) -> Expr:
    """A value of the field's type. A model in it need not be imported, so its uses are changed."""
    annotation = call.parent and call.parent.child_by_field_name("type")
    if annotation is None:
        return None
    start, end = walk.start(annotation), walk.end(annotation)
    for name in re.findall(r"\b[A-Z]\w*", walk.text(annotation)):
        for use in () if name in walk.facts.bindings else walk.facts.uses.get(name, ()):
            if use.is_bare and start <= use.position < end:
                use.receiver = Interpreted(MODEL)
    fields = (own for own in walk.facts.defs if own.start <= start < own.end)
    return next((expr.instance_of(own.type) for own in fields if own.kind == Kind.FIELD), None)


def _define_backref(walk: PythonWalk, site: CallSite, backref: Node, related: Expr) -> None:
    """Makes the name a field, in a scope of its own since its class is in any file."""
    has_options = backref.type == "call"
    named = spelled(walk, argument(backref, 0, "name") if has_options else backref)
    owner = walk.scope
    while owner > 0 and walk.facts.scopes[owner].kind != ScopeKind.MEMBERS:
        owner = walk.facts.scopes[owner].parent
    if named is None or owner <= 0:
        return
    name, position = named
    cls = expr.Defined(walk.facts.scopes[owner].owner)
    scope = walk.facts.add_scope(ScopeKind.MEMBERS, 0)
    field = Def(name, Kind.FIELD, scope, position, position, position + width(name))
    field.value = walk.here(expr.Computed(BACKREF, (cls, site.call)), site.node)
    attributes = (
        expr.Keyword("field", expr.Defined(walk.facts.add(field))),
        expr.Keyword("on", related),
    )
    walk.facts.add_link(Link(BACKREF, name, position, walk.scope, attributes), [name])

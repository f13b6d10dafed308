"""What Flask's `g` and Flask-Login's `current_user` hold."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind, Token
from ragnav_lsp.frameworks.flask import GLOBALS
from ragnav_lsp.inference import bindings, calls, classes, externals
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Symbol, symbol_of
from ragnav_lsp.inference.values import UNKNOWN, Binding, Instance, TypeVar, Value, Values, union

_LOADERS = ("user_loader", "request_loader")


def stored_in_g(resolver: Resolver, semantics: Semantics, name: str) -> Members:
    """The assignments to `g.name` in every file. One whose type is known speaks for the others."""
    fields = [
        Binding(Symbol(file, scope, name), indexes)
        for file in resolver.files_with(Token.MEMBER, name, semantics)
        for scope in file.facts.attached.get(GLOBALS, ())
        if (indexes := file.facts.bindings(name).get(scope))
    ]
    assigned = bindings.values_of(resolver, tuple(fields))
    known = tuple(each for each in assigned if each != UNKNOWN and not isinstance(each, TypeVar))
    is_ours = externals.holds_ours(known)
    return tuple(Member(field, value=known if is_ours else assigned) for field in fields)


def current_user(resolver: Resolver, semantics: Semantics) -> Values:
    """What the registered loaders return, or else a `UserMixin`; or the anonymous user."""
    users: list[Value] = []
    for loader in _LOADERS:
        for file in resolver.files_with(Token.USE, loader, semantics):
            for index, definition in enumerate(file.facts.definitions()):
                if loader in map(expr.callee_name, definition.decorators):
                    users += calls.return_value(resolver, file, index)
    users = [user for user in users if externals.holds_ours((user,))]
    users = users or _instances_with(resolver, semantics, "UserMixin") or [UNKNOWN]
    return union([*users, *_instances_with(resolver, semantics, "AnonymousUserMixin")])


def _instances_with(resolver: Resolver, semantics: Semantics, mixin: str) -> list[Value]:
    instances: list[Value] = []
    for file in resolver.files_with(Token.BASE, mixin, semantics):
        for index, definition in enumerate(file.facts.definitions()):
            cls = symbol_of(file, index) if definition.kind == Kind.CLASS else None
            if cls and mixin in classes.hierarchy(resolver, cls).library_ancestors():
                instances.append(Instance(cls))
    return instances

"""What Flask's `g` and Flask-Login's `current_user` hold."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind, Token
from ragnav_lsp.frameworks.flask import GLOBALS
from ragnav_lsp.inference import calls, classes, externals
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Symbol, symbol_of
from ragnav_lsp.inference.values import UNKNOWN, Binding, Instance, Value, Values, union

_LOADERS = ("user_loader", "request_loader")


def stored_in_g(resolver: Resolver, semantics: Semantics, name: str) -> Members:
    """The assignments to `g.name`, in every file."""
    return tuple(
        Member(Binding(Symbol(file, scope, name), indexes))
        for file in resolver.files_with(Token.MEMBER, name, semantics)
        for scope in file.facts.attached.get(GLOBALS, ())
        if (indexes := file.facts.bindings(name).get(scope))
    )


def current_user(resolver: Resolver, semantics: Semantics) -> Values:
    """What the registered loaders return, or else an instance of a class with `UserMixin`."""
    users: list[Value] = []
    for loader in _LOADERS:
        for file in resolver.files_with(Token.USE, loader, semantics):
            for index, definition in enumerate(file.facts.definitions()):
                if loader in map(expr.callee_name, definition.decorators):
                    users += calls.return_value(resolver, file, index)
    users = [user for user in users if externals.holds_ours((user,))]
    for file in () if users else resolver.files_with(Token.USE, "UserMixin", semantics):
        for index, definition in enumerate(file.facts.definitions()):
            cls = symbol_of(file, index) if definition.kind == Kind.CLASS else None
            if cls and "UserMixin" in classes.hierarchy(resolver, cls).library_ancestors():
                users.append(Instance(cls))
    return union(users) or (UNKNOWN,)

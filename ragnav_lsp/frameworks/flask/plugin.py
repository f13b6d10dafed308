"""Flask's rules: what `g` and `current_user` hold, and the hooks and commands that it calls."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Use
from ragnav_lsp.frameworks import callbacks, http_guesses
from ragnav_lsp.frameworks.flask import HOOK, HOOKS, values
from ragnav_lsp.inference import members
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.members import Members
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.inference.values import ClassOf, Function, Instance, SelfInstance, Values

_OF_EXTENSIONS = r"\w+_loader|\w+_handler|localeselector|timezoneselector|verify_(?:password|token)"
_CALLED = re.compile("|".join((*HOOKS, "(?:app_)?errorhandler|command|group", _OF_EXTENSIONS)))


class FlaskPlugin(Plugin):
    def call_result(self, callee: Function | ClassOf, arguments: Arguments) -> Values | None:
        if isinstance(callee, ClassOf):
            return None
        name, key = callee.name(), arguments.expressions.get(0)
        if name == "_load_user":
            return values.current_user(self.resolver, callee.file.semantics)
        if name == "get" and isinstance(key, expr.Literal) and (holder := callee.receiver()):
            return members.read_named(self.resolver, holder, key.text)
        return None

    def members(self, receiver: Instance | SelfInstance, name: str, declared: Members) -> Members:
        if declared or receiver.cls.name != "_AppCtxGlobals":
            return declared
        return values.stored_in_g(self.resolver, receiver.cls.file.semantics, name)

    def rules_out(self, member: Symbol, use: Use) -> bool:
        return http_guesses.is_ruled_out(self.resolver, member, use)

    def links_to(self, symbol: Symbol) -> Iterable[LinkUse]:
        yield from callbacks.by_decorator(symbol, HOOK, _CALLED)
        yield from callbacks.by_call(self.resolver, symbol, HOOK)

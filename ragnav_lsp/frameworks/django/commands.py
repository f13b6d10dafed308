"""Joins a management command to `call_command`. A command's name is that of its file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.facts.model import Link, Token
from ragnav_lsp.frameworks.django import callers, names
from ragnav_lsp.inference import classes, shapes
from ragnav_lsp.inference.plugin import LinkUse, Registration
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol

_PATH = re.compile(r"(?:^|/)management/commands/([^/]+)\.py$")
_HANDLERS = ("handle", "handle_label", "handle_app_config")
_HOOKS = (*_HANDLERS, "add_arguments", "execute")


def _name_of(cls: Symbol) -> str:
    match = _PATH.search(cls.file.path) if (cls.scope, cls.name) == (0, "Command") else None
    return match[1] if match else ""


def links_to(resolver: Resolver, symbol: Symbol) -> Iterator[LinkUse]:
    """The class is the registration of its methods, since `manage.py` finds it by its place."""
    commands = [symbol]
    if symbol.name in _HOOKS and (owner := classes.owner_of(resolver, symbol)):
        subclasses = callers.with_subclasses(resolver, owner)
        commands = [c for c in subclasses if shapes.member_of(resolver, c, symbol.name) == symbol]
    for command in commands:
        if name := _name_of(command):
            calls = resolver.links(names.COMMAND, [name], ["python"])
            yield from (LinkUse(file, link) for file, link in calls if link.text == name)
            if command != symbol:
                place = Link(names.COMMAND, command.name, command.first().position, 0)
                yield Registration(command.file, place)


def run_by(resolver: Resolver, file: SourceFile, link: Link) -> tuple[Symbol, ...]:
    """The method that does the work of the command which a link names."""
    return tuple(
        dict.fromkeys(
            handler
            for name in _HANDLERS
            for holder in resolver.files_with(Token.MEMBER, name, file.semantics)
            for scope in holder.facts.bindings(name)
            if (owner := classes.owner_of(resolver, handler := Symbol(holder, scope, name)))
            for command in callers.with_subclasses(resolver, owner)
            if _name_of(command) == link.text
            and shapes.member_of(resolver, command, name) == handler
        )
    )

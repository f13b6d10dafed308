"""Finds where the framework is made to call a method of ours, which the stubs mark as a `hook`.

A *trigger* runs it, as `form.is_valid()` runs `clean_name`. A *registration* hands its class over,
as `form_class = OrderForm` or a dotted path in the settings does.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Role, ScopeKind
from ragnav_lsp.facts.position import Position, width
from ragnav_lsp.frameworks.django import callers, library, names, parameters, placeholders, registry
from ragnav_lsp.frameworks.django.callers import Place
from ragnav_lsp.inference import classes, members, shapes
from ragnav_lsp.inference.meaning import meaning_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.plugin import LinkUse, Registration
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.inference.values import ClassOf, Instance, SelfInstance, Value

_CALLED_BY_SETTINGS = frozenset(
    {
        *("__init__", "__call__", "process_request", "process_response", "process_view"),
        *("process_exception", "process_template_response", "authenticate", "get_user"),
        *("has_perm", "db_for_read", "db_for_write", "allow_relation", "allow_migrate"),
        *("validate", "get_help_text", "send_messages", "emit", "filter", "format"),
    }
)
"""The methods of middleware, backends, routers, validators and logging's classes."""


class Hook(NamedTuple):
    triggers: tuple[str, ...]


def hook_of(resolver: Resolver, cls: Symbol, name: str) -> Hook | None:
    if (declared := parameters.stub_method(resolver, cls, name)) is None:
        return None
    for mark in declared.first().decorators:
        if isinstance(mark, expr.Call) and mark.callee == "hook":
            rest = name.removeprefix(declared.name)
            if not rest or not mark.keywords or members.find(resolver, Instance(cls), rest):
                return Hook(
                    tuple(each.text for each in mark.arguments if type(each) is expr.Literal)
                )
    return None


def links_to(resolver: Resolver, method: Symbol) -> Iterator[LinkUse]:
    if (owner := classes.owner_of(resolver, method)) is None:
        return
    is_mixin = not classes.hierarchy(resolver, owner).frameworks
    if not is_mixin and not hook_of(resolver, owner, method.name):
        return
    by_hook: dict[Hook, list[Symbol]] = {}
    for cls in callers.with_subclasses(resolver, owner):
        hook = hook_of(resolver, cls, method.name)
        if hook and shapes.member_of(resolver, cls, method.name) == method:
            by_hook.setdefault(hook, []).append(cls)
    for hook, served in by_hook.items():
        links = [*_triggers(resolver, hook, served)]
        if not any(library.derives(resolver, served[0], base) for base in ("Model", "_Queries")):
            links += (link for cls in served for link in _registrations(resolver, cls))
            links = links or _constructions(resolver, served)
        yield from links


def _triggers(resolver: Resolver, hook: Hook, served: list[Symbol]) -> Iterator[LinkUse]:
    is_model = library.derives(resolver, served[0], "Model")
    for name in hook.triggers:
        for place, receivers in callers.member_uses(resolver, name):
            objects = placeholders.models_of(resolver, receivers) if is_model else receivers
            if any(_class_of(each) in served for each in objects):
                yield place.as_trigger()


def _class_of(value: Value) -> Symbol | None:
    value = value.instance if isinstance(value, ClassOf) else value
    return value.cls if isinstance(value, Instance | SelfInstance) else None


def _registrations(resolver: Resolver, cls: Symbol) -> Iterator[LinkUse]:
    for place in callers.class_uses(resolver, cls):
        file, name, use = place
        if use.role == Role.CALL:  # as a field of another class
            is_handed_over = file.facts.scope(use.scope).kind == ScopeKind.MEMBERS
        else:
            member = _members_read(resolver, file).get(use.position + width(name) + 1, "as_view")
            is_handed_over = use.role in (Role.READ, Role.STRING) and member == "as_view"
        if is_handed_over:
            yield place.as_registration()
    for link in cls.file.facts.links(names.ADMIN):
        if link.text == cls.name:
            yield Registration(cls.file, link)
    if library.derives(resolver, cls, "AppConfig"):
        package = cls.file.semantics.qualifier(cls.file).rpartition(".")[0]
        for file in registry.settings_files(resolver):
            apps = (app for app in file.facts.links(names.APP) if app.text == package)
            yield from (Registration(file, app) for app in apps)


@cached
def _members_read(resolver: Resolver, file: SourceFile) -> dict[Position, str]:
    return {use.position: name for name, use in file.facts.all_uses() if not use.is_bare}


def _constructions(resolver: Resolver, served: list[Symbol]) -> list[LinkUse]:
    """With nothing else to show, an instance may be handed to code that we cannot follow."""
    places = (place for cls in served for place in callers.class_uses(resolver, cls))
    return [place.as_registration(False) for place in places if place.use.role == Role.CALL]


def named_in_settings(resolver: Resolver, symbol: Symbol) -> Iterator[LinkUse]:
    """The dotted paths that name a function or a class, or a class that has this method."""
    named = [symbol] if symbol.scope == 0 else []
    if symbol.name in _CALLED_BY_SETTINGS and (owner := classes.owner_of(resolver, symbol)):
        subclasses = callers.with_subclasses(resolver, owner)
        named = [
            cls for cls in subclasses if shapes.member_of(resolver, cls, symbol.name) == symbol
        ]
    for each in named:
        for file in registry.settings_files(resolver):
            for use in file.facts.uses(each.name):
                is_path = use.role == Role.STRING
                if is_path and each in meaning_of(resolver, file, each.name, use).symbols:
                    yield Place(file, each.name, use).as_registration()

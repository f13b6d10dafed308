"""Finds the function or class that a route's handler is, and the members of it that run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, VARIABLES, Flag, Kind, Role, Token
from ragnav_lsp.facts.tokens import link_prefix
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.origins import (
    Origin,
    frames,
    open_parameter,
    origins,
    returned,
)
from ragnav_lsp.inference import classes, members
from ragnav_lsp.inference.meaning import meaning_of, symbols_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol, enclosing_symbol, symbol_of
from ragnav_lsp.inference.values import Instance

_MAX_SUBCLASSES = 40
_HANDLER_TYPE = re.compile("Handler(?:Func)?$")
_HANDLER_CLASS = re.compile("View|Resource|Handler|Controller|Endpoint|Mixin")


def handlers_of(resolver: Resolver, handler: Origin) -> list[Symbol]:
    ends = origins(resolver, handler)
    return list(dict.fromkeys([s for end in ends for s in _handlers_at(resolver, end)]))


def open_parameters(resolver: Resolver, handler: Origin) -> list[tuple[SourceFile, int]]:
    """The parameters that the handler is, or wraps, and that no known call fills."""
    parameters = []
    for end in origins(resolver, handler):
        if (parameter := open_parameter(end)) is not None:
            parameters.append((end.site.file, parameter))
        elif isinstance(call := end.value, expr.Call) and not _handlers_at(resolver, end):
            wrapped = (
                [expr.receiver_of(call)] if expr.callee_name(call) == "as_view" else call.arguments
            )
            parameters += (p for each in wrapped for p in open_parameters(resolver, end.part(each)))
    return parameters


def _handlers_at(resolver: Resolver, origin: Origin) -> list[Symbol]:
    value = origin.value
    if isinstance(value, expr.Defined):
        symbol = symbol_of(origin.site.file, value.index)
        return [_named(symbol)] if symbol.kind() in FUNCTIONS | CLASSES else []
    if not isinstance(value, expr.Call):
        return []
    for maker in (value.callee, expr.receiver_of(value)):  # `Feed()` or `View.as_view()`
        if made := _classes_named(resolver, origin.part(maker)):
            return made
    for argument in map(origin.part, value.arguments):  # a class is rather a factory's setting
        if not _classes_named(resolver, argument) and (wrapped := handlers_of(resolver, argument)):
            return wrapped
    made = [symbol for end in returned(resolver, origin) for symbol in _handlers_at(resolver, end)]
    named = [symbol for symbol in made if not symbol.has_flag(Flag.ANONYMOUS)]
    return named or _factories(resolver, origin, makes_function=bool(made))


def _named(function: Symbol) -> Symbol:
    """In `const list = wrapped(() => …)`, the variable stands for the function."""
    if function.has_flag(Flag.ANONYMOUS):
        holder = enclosing_symbol(function.file, function.scope)
        return holder if holder.kind() in VARIABLES else function
    return function


def _factories(resolver: Resolver, call: Origin, makes_function: bool) -> list[Symbol]:
    """A function that returns a handler with no name, and wraps no other, stands for it."""
    factories = []
    for overload in (frame.overload for frame in frames(resolver, call)):
        file = overload.function.file
        types = (file.facts.definition(index).type for index in overload.parameters)
        makes = makes_function or _HANDLER_TYPE.search(expr.last_name(overload.definition.type))
        if makes and not any(_HANDLER_TYPE.search(expr.last_name(type)) for type in types):
            factories.append(symbol_of(file, overload.def_index))
    return factories


def _classes_named(resolver: Resolver, name: Origin) -> list[Symbol]:
    ends = origins(resolver, name)
    named = (symbol_of(e.site.file, e.value.index) for e in ends if type(e.value) is expr.Defined)
    return [symbol for symbol in named if symbol.kind() in CLASSES]


@cached
def member_of(resolver: Resolver, cls: Symbol, name: str) -> tuple[Symbol, ...]:
    """The repository's own definition of the member that an instance has."""
    return symbols_of(resolver, (m.target for m in members.find(resolver, Instance(cls), name)))


def may_be_handler(resolver: Resolver, symbol: Symbol) -> bool:
    """A quick test that spares most searches the table of routes."""
    kind = symbol.kind()
    if kind == Kind.CONSTANT and symbol.scope == 0:
        return _is_routed(resolver, symbol)
    if kind not in FUNCTIONS and kind != Kind.CLASS:
        return False
    if _is_routed_unnamed(symbol):
        return _has_link(resolver, record.ANY_WORD, symbol.file.language.group)
    if _is_routed(resolver, symbol):
        return True
    if kind == Kind.METHOD:
        is_marked = not all(isinstance(each, str) for each in symbol.first().decorators)
        may_run = is_marked or symbol.name in record.implied_members()
        owner = classes.owner_of(resolver, symbol) if may_run else None
        return bool(owner and _may_be_handler_class(resolver, owner))
    if symbol.is_local():  # a factory may return it
        return _is_routed(resolver, enclosing_symbol(symbol.file, symbol.scope))
    return False


@cached
def _may_be_handler_class(resolver: Resolver, cls: Symbol) -> bool:
    """Whether it or a subclass is routed. The name decides for a class with very many of those."""
    group, seen = [cls], {cls}
    for each in group:  # it grows
        if _is_routed(resolver, each):
            return True
        paths = list(resolver.codebase.files_with(Token.BASE, each.name, cls.file.language.group))
        if len(paths) + len(group) > _MAX_SUBCLASSES:
            return bool(_HANDLER_CLASS.search(cls.name))
        for file in map(resolver.file, paths):
            subclasses = (symbol_of(file, index) for index in file.facts.derived()[each.name])
            group += (subclass for subclass in subclasses if subclass not in seen)
            seen.update(group)
    return False


def _is_routed_unnamed(function: Symbol) -> bool:
    """Whether a route may lead to it with no word of its name: by an interface, or as a default."""
    if function.name == "ServeHTTP":
        return True
    facts = function.file.facts
    exported = facts.bindings("default").get(facts.imports.export_scope, ())
    names = ["default", *(expr.last_name(facts.definition(index).value) for index in exported)]
    return bool(exported) and function.name in names and len(function.first().parameters) > 1


def _is_routed(resolver: Resolver, symbol: Symbol) -> bool:
    file = symbol.file
    if not defined_handlers(resolver, file).isdisjoint(symbol.indexes()):
        return True
    group = file.language.group
    prefixes = map(link_prefix, (record.ROUTE, record.PASSED))  # a helper may route its argument
    routing = (
        p for each in prefixes for p in resolver.codebase.files_with(each, symbol.name, group)
    )
    return any(_may_name(resolver, resolver.file(path), symbol) for path in routing) or any(
        _has_link(resolver, name, group) for name in _other_names(symbol)
    )


def _may_name(resolver: Resolver, file: SourceFile, symbol: Symbol) -> bool:
    """False if each time that the file spells the symbol's name, it means another function."""
    uses = file.facts.uses(symbol.name)
    if file is symbol.file or not uses or symbol.is_member():
        return True
    meanings = (meaning_of(resolver, file, symbol.name, use) for use in uses)
    return any(
        symbol in meaning.symbols
        or meaning.unknown
        or any(other.kind() not in FUNCTIONS | CLASSES for other in meaning.symbols)
        for meaning in meanings
    )


def _other_names(symbol: Symbol) -> Iterator[str]:
    """The variables beside it that may hold it, as in `home = login_required(Home.as_view())`."""
    facts = symbol.file.facts
    uses = (use for use in facts.uses(symbol.name) if use.scope == symbol.scope and use.is_bare)
    if reads := [use.position for use in uses if use.role in (Role.READ, Role.CALL)]:
        for own in facts.definitions():
            is_holder = own.kind in VARIABLES and own.scope == symbol.scope
            if is_holder and any(own.start <= read < own.end for read in reads):
                yield own.name


@cached
def defined_handlers(resolver: Resolver, file: SourceFile) -> frozenset[int]:
    """The handlers that routes give by their definitions, as decorators do."""
    given = (link.attribute("handler") for link in file.facts.links(record.ROUTE))
    return frozenset(handler.index for handler in given if isinstance(handler, expr.Defined))


@cached
def _has_link(resolver: Resolver, word: str, group: str) -> bool:
    return any(resolver.codebase.files_with(link_prefix(record.ROUTE), word, group))

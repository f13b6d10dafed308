"""What one occurrence of a name refers to."""

from __future__ import annotations

import re
from typing import NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import BARE, Flag, Kind, Role, ScopeKind, Use, width
from ragnav_lsp.resolve import calls, classes, evaluate, members, names, spelling
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import (
    UNKNOWN,
    Binding,
    ClassOf,
    Instance,
    Module,
    Outside,
    OwnInstance,
    Site,
    Super,
    Symbol,
    Unit,
    Value,
    Values,
    symbol_of,
)

_WORD = re.compile(r"(?:#|@@?|~)?(?:[\w$]|[^\x00-\x7f])+[?!]?")
_MODULE_NAME = re.compile(r"[\w.:-]+")


class Meaning(NamedTuple):
    symbols: tuple[Symbol, ...]
    """What the name resolves to."""
    receivers: tuple[Symbol, ...] = ()
    """The receiver's declared classes. At run time a subclass's member may be the one meant."""
    unknown: bool = False
    """The receiver may be of any class."""
    spelt: tuple[Symbol, ...] = ()
    """What the name may mean by its spelling alone, the likeliest first."""
    likely: bool = False
    """Only one definition is spelt so, and no receiver could lead elsewhere."""


def meaning(r: Resolver, unit: Unit, name: str, use: Use) -> Meaning:
    site, receiver = Site(unit, use.scope, use.position), use.receiver
    if receiver == BARE:
        named = names.lookup(r, site, name)
        if symbols := symbols_of(r, named) or _own_import(site, name):
            return Meaning(symbols)
        is_free = unit.language.shares_names and all(type(one) is Outside for one in named)
        receiver = [expr.SPELT, ""] if is_free else [expr.EXPECTED, None]
    operator = receiver[0] if isinstance(receiver, list) else None
    if operator == expr.SPELT:
        spelt = spelling.candidates(r, unit, name, use.role, receiver[1])
        return Meaning((), spelt=spelt, likely=len(spelt) == 1 and receiver[1] is not None)
    if operator == expr.DENOTES:
        return Meaning(
            symbols_of(r, names.denoted(r, site, receiver[1])) or _own_import(site, name)
        )
    if operator == expr.KEYWORDS:
        callees = evaluate.value(r, site, receiver[1])
        return Meaning(_ours(calls.keyword(r, callees, name)))
    if operator == expr.KEY:
        return _key(r, site, name, evaluate.value(r, site, receiver[1]))
    found = r.once(_on_receivers, (evaluate.value(r, site, receiver), name), _LOST, _LOST)
    if use.role == Role.IMPORT and not found.symbols:
        return Meaning(_own_import(site, name, at_site=True))
    if operator == expr.EXPECTED or (use.role == Role.STRING and operator == expr.DOTTED):
        return Meaning(found.symbols)
    return found


_LOST = Meaning((), (), True)


def _key(r: Resolver, site: Site, name: str, literals: Values) -> Meaning:
    """A key is a field of its literal, unless that is a collection or lies outside."""
    for literal in literals:
        if isinstance(literal, Outside):
            is_bare = not name[0].isupper()  # no other package's field can be spelt so
        else:
            fields = (member.owner for member in members.find(r, literal, name))
            is_bare = isinstance(literal, Instance) and not any(fields)
            is_bare = is_bare and bool(members.find(r, literal, expr.INDEXED))
        if is_bare:
            return Meaning(symbols_of(r, names.lookup(r, site, name)))
    found: Meaning = r.once(_on_receivers, (literals, name), _LOST, _LOST)
    return Meaning(found.symbols)


def _on_receivers(r: Resolver, receivers: Values, name: str) -> Meaning:
    found: list[Value] = []
    dispatching: dict[Symbol, None] = {}
    unknown = not receivers
    for receiver in receivers:
        on_it = members.find(r, receiver, name)
        for member in on_it:
            found.append(member.found)
            if isinstance(member.receiver, Instance | OwnInstance) and not member.exact:
                dispatching[member.receiver.cls] = None
        if not on_it and (cls := _class_of(receiver)) and not cls.unit.is_prelude:
            # A subclass may have it; a class with no outside ancestor may be a mixin, too.
            dispatching[cls] = None
            closed = not classes.ancestry(r, cls).foreign
            unknown = unknown or (closed and not cls.unit.language.structural)
    symbols = symbols_of(r, tuple(found))
    return Meaning(symbols, tuple(dispatching), UNKNOWN in found or (unknown and not symbols))


def _class_of(receiver: Value) -> Symbol | None:
    if isinstance(receiver, ClassOf):
        receiver = receiver.instance
    return receiver.cls if isinstance(receiver, Instance | OwnInstance | Super) else None


def symbols_of(r: Resolver, found: Values) -> tuple[Symbol, ...]:
    symbols = []
    for one in found:
        if isinstance(one, Binding):
            symbols.append(one.symbol)
        elif isinstance(one, Module):
            symbols += [
                module_symbol(r, unit) for unit in names.units_of(r, one) if not unit.is_prelude
            ]
    return _ours(symbols)


def _ours(symbols: list[Symbol]) -> tuple[Symbol, ...]:
    return tuple(dict.fromkeys(symbol for symbol in symbols if not symbol.unit.is_prelude))


def _own_import(site: Site, name: str, at_site: bool = False) -> tuple[Symbol, ...]:
    """A name that is imported from outside stands for its import, as far as we can follow it."""
    if at_site:
        facts = site.unit.facts
        indexes = facts.bindings(name).get(site.scope, ())
        found = any(facts.definition(index).position == site.position for index in indexes)
        return (Symbol(site.unit, site.scope, name),) if found else ()
    binding = names.in_scope(site, name)
    return (binding.symbol,) if binding else ()


def module_symbol(r: Resolver, unit: Unit) -> Symbol:
    qualifier = r.view.rules(unit.language).qualifier(unit.path)
    return Symbol(unit, -1, qualifier.rpartition(".")[2])


def at_position(r: Resolver, unit: Unit, line: int, column: int) -> tuple[str, Meaning]:
    """The name at a cursor and its meaning. A cursor just past a name is on it too."""
    lines = r.view.lines(unit.path)
    text = lines[line] if line < len(lines) else ""
    column = min(column, width(text))
    for match in _WORD.finditer(text):
        if width(text[: match.start()]) <= column <= width(text[: match.end()]):
            word = match[0]
            for name in dict.fromkeys(
                (word, word.rstrip("?!"), word.strip("#@~?!"), word.lstrip("$"))
            ):
                if found := _named_at(r, unit, name, line << 16 | column):
                    return name, found
    # The name of a module need not be one word.
    for match in _MODULE_NAME.finditer(text):
        if width(text[: match.start()]) <= column <= width(text[: match.end()]):
            for name in (match[0], match[0].rpartition(".")[0]):
                if name and (found := _named_at(r, unit, name, line << 16 | column)):
                    return name, found
    return "", Meaning(())


def _named_at(r: Resolver, unit: Unit, name: str, cursor: int) -> Meaning | None:
    start = cursor - width(name)
    meant = [
        meaning(r, unit, name, u) for u in unit.facts.uses(name) if start <= u.position <= cursor
    ]
    defined: list[Symbol] = []
    for scope, indexes in unit.facts.bindings(name).items():
        for index in indexes:
            one = unit.facts.definition(index)
            if start <= one.position <= cursor:
                binding = Binding(Symbol(unit, scope, name), (index,))
                defined += symbols_of(r, names.followed(r, binding)) or [binding.symbol]
    if len(meant) == 1 and not defined:
        return meant[0]
    symbols = _ours([*defined, *(symbol for one in meant for symbol in one.symbols)])
    return Meaning(symbols) if meant or defined else None


def container(r: Resolver, unit: Unit, scope: int) -> Symbol:
    """The named function or class whose code stands in `scope`, or else the module."""
    while scope > 0:
        around = unit.facts.scope(scope)
        if around.owner >= 0 and around.kind != ScopeKind.NAMESPACE:
            owner = unit.facts.definition(around.owner)
            if not owner.flags & Flag.NAMELESS:
                return symbol_of(unit, around.owner)
        scope = around.parent
    return module_symbol(r, unit)


def is_call(use: Use, symbol: Symbol) -> bool:
    """Whether the use runs the symbol's code, as reading a property does."""
    if use.role == Role.CALL:
        return True
    return (
        use.role in (Role.READ, Role.WRITE)
        and use.receiver != BARE
        and symbol.kind() == Kind.PROPERTY
    )

"""Names that cross files with no import that we follow, so that spelling is all there is."""

from __future__ import annotations

from ragnav_lsp.facts.builder import container_name
from ragnav_lsp.facts.model import FUNCTIONS, TYPES, Flag, Kind, Role, Token, may_be
from ragnav_lsp.paths import folders_above, standing
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import Binding, Symbol, Unit, Values

_NONE: list[Symbol] = []


def ambient(r: Resolver, unit: Unit, name: str) -> Values:
    """The definitions of `name` that are declared to be in scope everywhere."""
    if unit.is_prelude or not unit.language.shares_names:
        return ()
    found = _shared_in_family(r, unit, name)
    return tuple(Binding(one, one.indexes()) for one in found if _has(one, Flag.AMBIENT))


def candidates(
    r: Resolver, unit: Unit, name: str, role: int, qualifier: str | None
) -> tuple[Symbol, ...]:
    """What a use in `unit` may mean, the nearest first. `qualifier` is as in `expr.SPELT`."""
    return r.once(_candidates, (unit, name, role, qualifier), (), ())


def _candidates(
    r: Resolver, unit: Unit, name: str, role: int, qualifier: str | None
) -> tuple[Symbol, ...]:
    is_type, is_import = role in (Role.TYPE, Role.INHERIT), role == Role.IMPORT
    found = [
        one
        for one in dict.fromkeys((*_private_members(unit, name), *_shared_in_family(r, unit, name)))
        if one.kind() != Kind.CONSTRUCTOR and (not is_type or _is_type(one))
    ]
    if qualifier == "":
        if not is_import and not is_type and not unit.language.implicit_receiver:
            found = [one for one in found if not one.is_member()]
    elif qualifier is None:
        found = [one for one in found if one.scope > 0 or unit.language.implicit_receiver]
        if unit.language.calls_apart and not is_import:
            found = [one for one in found if may_be(one.definitions(), role)]
    elif inside := [one for one in found if qualifier in _holders(one)]:
        found = inside
    elif qualifier[0].isupper():  # a type that inherits the name, unless it lies outside
        is_ours = _shared_in_family(r, unit, qualifier)
        found = [one for one in found if (is_ours and one.scope > 0) or _is_type(one)]
    else:  # a namespace that passes the name on
        found = [one for one in found if not one.is_member()]

    around = set(folders_above(unit.path))

    def distance(one: Symbol) -> tuple[int, int]:
        return -len(around.intersection(folders_above(one.unit.path))), standing(one.unit.path)

    return tuple(sorted(found, key=lambda one: (one.unit is not unit, distance(one))))


def twins(r: Resolver, symbol: Symbol) -> list[Symbol]:
    """The symbol, with its prototypes if it is a function's body, or its bodies if a prototype."""
    if symbol.scope < 0 or not _has(symbol, Flag.SHARED):
        return [symbol]
    declares, holder = _only_declares(symbol), _holder(symbol)
    others = (
        other
        for other in _shared_in_family(r, symbol.unit, symbol.name)
        if _only_declares(other) != declares
        and _holder(other) == holder
        and (other.kind() in FUNCTIONS) == (symbol.kind() in FUNCTIONS)
    )
    return [symbol, *others]


def _shared_in_family(r: Resolver, unit: Unit, name: str) -> list[Symbol]:
    return r.once(_shared, (unit.language.family, name), _NONE, _NONE)


def _shared(r: Resolver, family: str, name: str) -> list[Symbol]:
    units = map(r.unit, r.view.files_with(Token.SHARED, name, family))
    found = (Symbol(unit, scope, name) for unit in units for scope in unit.facts.bindings(name))
    return [one for one in found if _has(one, Flag.SHARED)]


def _private_members(unit: Unit, name: str) -> list[Symbol]:
    """The file's own members, which any receiver in it may have."""
    found = (Symbol(unit, scope, name) for scope in unit.facts.bindings(name))
    return [one for one in found if unit.language.by_name and one.is_member()]


def _has(symbol: Symbol, flag: int) -> bool:
    return any(one.flags & flag for one in symbol.definitions())


def _is_type(symbol: Symbol) -> bool:
    return any(one.kind in TYPES for one in symbol.definitions())


def _only_declares(symbol: Symbol) -> bool:
    return all(one.flags & Flag.OVERLOAD for one in symbol.definitions())


def _holder(symbol: Symbol) -> str:
    facts = symbol.unit.facts
    return container_name(facts.scope, facts.definition, symbol.scope).rpartition(".")[2]


def _holders(symbol: Symbol) -> list[str]:
    """The names that may qualify the symbol: of what holds it, or at the top, of its file."""
    if symbol.scope > 0:
        return [_holder(symbol)]
    return symbol.unit.path.rpartition(".")[0].split("/")[-2:]

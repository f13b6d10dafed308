"""Enums, known by their real base: each member is an instance of its class."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Def, Flag
from ragnav_lsp.inference import classes
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.inference.values import (
    Binding,
    Instance,
    Values,
)

_NOT_MEMBERS = ("nonmember", "property", "staticmethod", "classmethod")


def is_enum(resolver: Resolver, cls: Symbol) -> bool:
    return (
        Symbol(cls.file.semantics.prelude, 0, "Enum") in classes.hierarchy(resolver, cls).ancestors
    )


def member_value(resolver: Resolver, binding: Binding) -> Values | None:
    """The instance that a name in an enum's body stands for. None for any other variable."""
    symbol = binding.symbol
    if not symbol.is_member() or symbol.file.is_stub:
        return None
    if not _makes_a_member(symbol.file.facts.definition(binding.indexes[0])):
        return None
    owner = classes.owner_of(resolver, symbol)
    return (Instance(owner),) if owner and is_enum(resolver, owner) else None


def _makes_a_member(field: Def) -> bool:
    """Private and `_sunder_` names, functions, descriptors and bare annotations make none."""
    name, value = field.name, field.value
    if name.startswith("__") or (name.startswith("_") and name.endswith("_")):
        return False
    if field.flags & Flag.ON_INSTANCE or (field.type and value is None):
        return False
    return not isinstance(value, expr.Defined) and expr.callee_name(value) not in _NOT_MEMBERS

"""The keys under which names are looked up.

A type, a variable and a method may share a name without hiding each other. So an expression spells
a method `name()` and a variable `name=`. A plain name is a type's or, where a class has no such
type, that of any member.
"""

from __future__ import annotations

import functools
from typing import Final, NamedTuple

from ragnav_lsp.facts.model import TYPES, VARIABLES, Def, Kind

TYPE: Final = ""
METHOD: Final = "()"
VARIABLE: Final = "="
CONSTRUCTOR: Final = "<init>"
"""The whole key of a class's constructors."""
REFERENCE: Final = "::"
"""The keyword under which a method reference passes the function type that it has to suit."""
RECEIVER: Final = "this"
"""The name of the variable that holds the receiver of a Kotlin extension."""
OPERATOR: Final = "operator"
MULTIPLATFORM: Final = ("expect", "actual")
"""These three are modifiers of Kotlin, which a definition keeps among its decorators."""


class Key(NamedTuple):
    name: str
    namespace: str


@functools.lru_cache(maxsize=4096)
def split(key: str) -> Key:
    namespace = METHOD if key.endswith(METHOD) else VARIABLE if key.endswith(VARIABLE) else TYPE
    return Key(key.removesuffix(namespace), namespace)


def namespace_of(definition: Def) -> str:
    """An alias in a class is an accessor: a generated method that stands for a field."""
    if definition.kind == Kind.CONSTRUCTOR:
        return CONSTRUCTOR
    return (
        TYPE if definition.kind in TYPES else VARIABLE if definition.kind in VARIABLES else METHOD
    )

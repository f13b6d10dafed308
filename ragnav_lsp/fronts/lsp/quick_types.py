"""Imports lsprotocol in half the time, which is the largest part of a first answer.

For each of its 550 classes attrs would compile an `__eq__` and a `__repr__`, and make the class a
second time to give it slots. Here they all share one of each, and do without slots.
"""

from __future__ import annotations

import importlib
from typing import Any

import attrs


def load() -> None:
    """Call it before anything imports pygls, and while no other thread imports."""
    define = attrs.define

    def define_plainly(cls: Any) -> Any:
        shared = {"__eq__": _equal, "__repr__": _shown, "__hash__": None}
        for name in shared.keys() - vars(cls).keys():
            setattr(cls, name, shared[name])
        return define(cls, eq=False, repr=False, slots=False)

    def dispatch(cls: Any = None, **options: Any) -> Any:
        return define(cls, **options) if cls is None or options else define_plainly(cls)

    attrs.define = dispatch  # type: ignore[assignment]
    try:
        importlib.import_module("lsprotocol.types")
    finally:
        attrs.define = define


def _equal(one: object, other: object) -> bool:
    return type(one) is type(other) and vars(one) == vars(other)


def _shown(value: object) -> str:
    return f"{type(value).__name__}({vars(value)})"

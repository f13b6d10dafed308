"""TypedDicts, whose fields are reached by key and not as attributes."""

from __future__ import annotations

from ragnav_lsp.inference import bindings, classes, members
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.members import Members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol
from ragnav_lsp.inference.values import (
    Function,
    Instance,
    Literal,
    SelfInstance,
    TypeVar,
    Value,
    Values,
    union,
)


def _base(file: SourceFile) -> Symbol:
    return Symbol(file.semantics.prelude, 0, "TypedDict")


def is_typed_dict(resolver: Resolver, value: Value) -> bool:
    if not isinstance(value, Instance) or value.cls.file.is_stub:
        return False
    return _base(value.cls.file) in classes.hierarchy(resolver, value.cls).ancestors


def fields(resolver: Resolver, container: Value, key: str) -> Members:
    """The field that a key names, if the container is a TypedDict that has one."""
    if isinstance(container, TypeVar):
        bounds = bindings.upper_bound(resolver, container)
        return tuple(field for bound in bounds for field in fields(resolver, bound, key))
    if not is_typed_dict(resolver, container):
        return ()
    named = members.find(resolver, container, key)
    return tuple(field for field in named if field.owner and not field.owner.file.is_stub)


def item(resolver: Resolver, container: Value, keys: Values) -> Values:
    """The value under any of `keys`. Nothing unless they are constants that name fields."""
    texts = (key.text for key in keys if isinstance(key, Literal))
    named = (field for text in texts for field in fields(resolver, container, text))
    return union([value for field in named for value in members.read(resolver, field)])


def method_result(resolver: Resolver, method: Function, arguments: Arguments) -> Values | None:
    """What `row.get("key", default)` gives, and likewise `pop` and `setdefault`."""
    if not method.file.is_stub or 0 not in arguments.expressions:
        return None
    receivers = dict(method.substitution).get(SelfInstance(_base(method.file)))
    if not receivers or method.file.facts.definition(method.indexes[0]).name != "get":
        return None
    values = item(resolver, receivers[0], arguments[0])
    default = arguments[1] if 1 in arguments.expressions else ()
    return union([*values, *default]) if values else None


def attribute(resolver: Resolver, receiver: Instance, name: str) -> Members:
    """`row.items` is the method of dict, even where the TypedDict has a key of that name."""
    ancestors = classes.hierarchy(resolver, receiver.cls).ancestors
    stubs = [ancestor for ancestor in ancestors if ancestor.file.is_stub]
    return members.first_declared(resolver, receiver, stubs, name)

"""Whether two of Go's methods have the same parameter and result types."""

from __future__ import annotations

from ragnav_lsp.facts.model import Flag
from ragnav_lsp.inference import calls, evaluate
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol, site_of
from ragnav_lsp.inference.values import External, Instance, Signature, Tuple, Value, Values
from ragnav_lsp.paths import folder_of


def are_alike(resolver: Resolver, method: Symbol, other: Symbol) -> bool:
    """False only for signatures that plainly differ."""
    return method == other or _all_alike(_types(resolver, method), _types(resolver, other))


def _types(resolver: Resolver, method: Symbol) -> tuple[Values, ...]:
    """The types of the parameters, then that of the result."""
    file, index = method.file, method.indexes()[0]
    parameters = map(file.facts.definition, file.facts.definition(index).parameters)
    takes = [evaluate.as_type(resolver, site_of(file, own), own.type) for own in parameters]
    return (*takes, calls.return_value(resolver, file, index))


def _all_alike(types: tuple[Values, ...], others: tuple[Values, ...]) -> bool:
    return len(types) == len(others) and all(
        _alike(type[0], other[0]) if type and other else type == other
        for type, other in zip(types, others, strict=True)
    )


def _alike(type: Value, other: Value) -> bool:
    if isinstance(type, Tuple) and isinstance(other, Tuple):
        return _all_alike(type.items, other.items)
    if isinstance(type, Tuple) or isinstance(other, Tuple):
        return False
    if not _is_comparable(type) or not _is_comparable(other):
        return True
    if isinstance(type, Instance) and isinstance(other, Instance):
        # A type that is defined once for each platform is one type.
        is_same = type.cls.name == other.cls.name
        is_same = is_same and folder_of(type.cls.file.path) == folder_of(other.cls.file.path)
        return is_same and _all_alike(type.arguments, other.arguments)
    if isinstance(type, Signature) and isinstance(other, Signature):
        return _all_alike((*type.parameters, type.result), (*other.parameters, other.result))
    if isinstance(type, External) and isinstance(other, External):
        return type.last_name == other.last_name
    return False


def _is_comparable(type: Value) -> bool:
    if isinstance(type, Instance):
        return not type.cls.has_flag(Flag.ANONYMOUS)  # two literal types may be spelled alike
    return isinstance(type, (External, Signature))

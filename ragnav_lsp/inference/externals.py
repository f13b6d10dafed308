"""What can be said of values from outside the repository, whose code we never read.

The question is always whether one of the repository's own objects may come back out: see `Reach`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ragnav_lsp.facts.model import Kind
from ragnav_lsp.inference.substitution import all_parts, type_variables
from ragnav_lsp.inference.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Reach,
    SelfInstance,
    TypeVar,
    Unknown,
    Values,
)

if TYPE_CHECKING:
    from ragnav_lsp.inference.arguments import Arguments
    from ragnav_lsp.inference.semantics import Semantics


def instance_of(cls: External) -> External:
    return External(cls.module, cls.name, cls.reach, is_instance=True)


def member_of(holder: External, name: str) -> External:
    """An instance's members are not named in full, or a long chain would make a long name."""
    dotted = f"{holder.name}.{name}" if holder.name and not holder.is_instance else name
    return External(holder.module, dotted, holder.reach, holder.is_instance)


def may_be_ours(value: External, semantics: Semantics) -> bool:
    """A dependency's modules and classes are its own, but any other object may be one of ours."""
    is_object = value.is_instance or (value.name and not semantics.names_class(value.last_name))
    return value.reach == Reach.ITSELF and bool(is_object)


def holds_ours(values: Values) -> bool:
    for value in all_parts(values):
        if isinstance(value, (Instance, SelfInstance)) and not value.cls.file.is_stub:
            return True
        if isinstance(value, Function) and not value.file.is_stub:
            return True
    return False


def _is_open(values: Values) -> bool:
    return any(isinstance(part, (Unknown, TypeVar)) for part in all_parts(values))


def apply(generic: External, arguments: tuple[Values, ...]) -> Values:
    """An instance of an external generic type, such as `Mapped[Order]`."""
    given = tuple(value for argument in arguments for value in argument)
    is_open = any(each.symbol.kind() == Kind.TYPE_PARAMETER for each in type_variables(given))
    if generic.reach == Reach.NEVER and (is_open or holds_ours(given)):
        return (External(generic.module, generic.name, Reach.INSIDE, is_instance=True),)
    return (generic, UNKNOWN) if generic.reach == Reach.ITSELF and holds_ours(given) else (generic,)


def call(callee: External, arguments: Arguments | None) -> Values:
    """What calling something external gives."""
    if arguments is None:
        return (instance_of(callee),) if callee.reach == Reach.NEVER else (UNKNOWN,)
    if not callee.is_instance and arguments.site.file.semantics.names_class(callee.last_name):
        return apply(instance_of(callee), arguments.all_values())
    if callee.reach != Reach.NEVER:
        return (UNKNOWN,)
    if arguments.site.file.semantics.has_generic_methods:
        is_generic = any(holds_ours(each) or _is_open(each) for each in arguments.all_values())
    else:
        is_generic = not callee.is_instance and any(map(holds_ours, arguments.all_values()))
    return (UNKNOWN,) if is_generic else (instance_of(callee),)

"""Implicit conversions: how well a value suits a type.

Nothing is known of a library's types beyond their names, so the answer is often `MAYBE`. It is
`NO` only where the compiler would surely refuse.
"""

from __future__ import annotations

import enum

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import bindings, calls, classes, members
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.inference.values import (
    External,
    Function,
    Instance,
    Literal,
    Reach,
    SelfInstance,
    Signature,
    TypeVar,
    Value,
    Values,
)
from ragnav_lsp.languages.csharp import inheritance, intrinsics, keys


class Fit(enum.IntEnum):
    NO = 0
    MAYBE = 1
    IMPLICIT = 2
    EXACT = 3


_REALS = ("Single", "Double", "Decimal")
WIDER = {
    "SByte": ("Int16", "Int32", "IntPtr", "Int64", *_REALS),
    "Byte": ("Int16", "UInt16", "Int32", "UInt32", "IntPtr", "UIntPtr", "Int64", "UInt64", *_REALS),
    "Int16": ("Int32", "IntPtr", "Int64", *_REALS),
    "UInt16": ("Int32", "UInt32", "IntPtr", "UIntPtr", "Int64", "UInt64", *_REALS),
    "Char": ("UInt16", "Int32", "UInt32", "IntPtr", "UIntPtr", "Int64", "UInt64", *_REALS),
    "Int32": ("IntPtr", "Int64", *_REALS),
    "UInt32": ("UIntPtr", "Int64", "UInt64", *_REALS),
    "IntPtr": ("Int64", *_REALS),
    "UIntPtr": ("UInt64", *_REALS),
    "Int64": _REALS,
    "UInt64": _REALS,
    "Single": ("Double",),
    "Double": (),
    "Decimal": (),
}
"""For each numeric type, from the narrowest, those that it converts to."""
_SEALED = ("String", "__Array")


def built_in(value: Value) -> str:
    """The name of the value's type, if that is one of the prelude's."""
    if isinstance(value, Literal) and value.widened:
        value = value.widened
    return value.cls.name if isinstance(value, Instance) and value.cls.file.is_stub else ""


def underlying(value: Value) -> Values:
    """The `T` of a `Nullable<T>`. Nothing for any other value."""
    if isinstance(value, Instance) and value.arguments and built_in(value) == "Nullable":
        return value.arguments[0]
    return ()


def of(resolver: Resolver, given: Values, wanted: Values, is_standard: bool = False) -> Fit:
    """With `is_standard`, no operator that a type declares may convert it."""
    fits = {_of(resolver, value, type, is_standard) for value in given for type in wanted}
    return fits.pop() if len(fits) == 1 else Fit.MAYBE


def of_null(resolver: Resolver, wanted: Values) -> Fit:
    for type in wanted:
        if inheritance.is_value_type(type) and not underlying(type):
            return Fit.MAYBE if _operators(resolver, type) else Fit.NO
    is_known = all(isinstance(type, (Instance, Signature)) for type in wanted)
    return Fit.IMPLICIT if is_known else Fit.MAYBE


@memoized(on_cycle=Fit.MAYBE, on_limit=Fit.MAYBE)
def _of(resolver: Resolver, value: Value, type: Value, is_standard: bool) -> Fit:
    if isinstance(value, SelfInstance):
        value = classes.generic_instance(resolver, value.cls.file.semantics.whole_of(value.cls))
    fit = _standard(resolver, value, type)
    if fit >= Fit.IMPLICIT or is_standard:
        return fit
    return max([fit, *(_by_operator(resolver, each, value, type) for each in (value, type))])


def _standard(resolver: Resolver, value: Value, type: Value) -> Fit:
    if value == type and isinstance(value, (Instance, TypeVar, Signature)):
        return Fit.EXACT
    if built_in(type) == "Object":
        return Fit.IMPLICIT
    if inner := underlying(type):
        return min(of(resolver, underlying(value) or (value,), inner, True), Fit.IMPLICIT)
    if (inner := underlying(value)) and not inheritance.is_value_type(type):  # it is boxed
        return min(of(resolver, inner, (type,), True), Fit.IMPLICIT)
    if isinstance(value, Literal):
        return _of_constant(resolver, value, type)
    if isinstance(value, Function):
        return _of_function(resolver, value, type)
    if isinstance(value, TypeVar) and not isinstance(type, TypeVar):
        bounds = bindings.upper_bound(resolver, value)
        fits = (min(_standard(resolver, bound, type), Fit.IMPLICIT) for bound in bounds)
        return max(fits, default=Fit.MAYBE)
    if isinstance(value, External):
        return _of_external(value, type)
    if isinstance(value, Signature) and isinstance(type, Signature):
        is_alike = len(value.parameters) == len(type.parameters)
        return Fit.MAYBE if is_alike else Fit.NO
    if isinstance(value, Instance) and isinstance(type, External):
        return _to_external(resolver, value, type)
    if isinstance(value, Instance) and isinstance(type, Instance):
        return _between_classes(resolver, value, type)
    are_known = isinstance(value, (Instance, Signature)) and isinstance(type, (Instance, Signature))
    return Fit.NO if are_known else Fit.MAYBE


def _of_constant(resolver: Resolver, constant: Literal, type: Value) -> Fit:
    """An `int` constant suits any integer type that can hold it, and zero suits any enum."""
    fit = _standard(resolver, constant.widened, type) if constant.widened else Fit.MAYBE
    if fit == Fit.NO and built_in(constant) == "Int32" and isinstance(type, Instance):
        is_integer = built_in(type) in WIDER and built_in(type) != "Char"
        if is_integer or (constant.text == "0" and type.cls.kind() == Kind.ENUM):
            return Fit.MAYBE
    return fit


def names_a_type(value: External) -> bool:
    """Otherwise it is some member of a library, or what one returned, and its type is unknown."""
    return value.is_instance and keys.parse(value.last_name).is_type


def _of_external(value: External, type: Value) -> Fit:
    if isinstance(type, External):
        is_same = names_a_type(value) and value.last_name == type.last_name
        is_generic = keys.parse(value.last_name).arity > 0
        return (Fit.IMPLICIT if is_generic else Fit.EXACT) if is_same else Fit.MAYBE
    if not isinstance(type, Instance):
        return Fit.MAYBE
    if type.cls.file.is_stub or type.cls.has_flag(Flag.ANONYMOUS):
        return Fit.NO if names_a_type(value) and _is_sealed(type) else Fit.MAYBE
    return Fit.NO if value.reach == Reach.NEVER or names_a_type(value) else Fit.MAYBE


def _is_sealed(type: Instance) -> bool:
    return type.cls.name in _SEALED or (type.cls.kind() == Kind.STRUCT and not type.arguments)


def _to_external(resolver: Resolver, value: Instance, type: External) -> Fit:
    if classes.derives_from_external(resolver, value.cls, type.last_name):
        return Fit.IMPLICIT
    hierarchy = classes.hierarchy(resolver, value.cls)
    stubbed = (cls for cls in hierarchy.ancestors if cls.file.is_stub)
    may_derive = hierarchy.externals or any(
        cls == value.cls or cls.kind() != Kind.INTERFACE for cls in stubbed
    )
    is_boxed = keys.parse(type.last_name).name in ("Enum", "ValueType")
    return Fit.MAYBE if may_derive or is_boxed or value.cls.has_flag(Flag.ANONYMOUS) else Fit.NO


def _between_classes(resolver: Resolver, value: Instance, type: Instance) -> Fit:
    if value.cls.has_flag(Flag.ANONYMOUS) and type.cls.has_flag(Flag.ANONYMOUS):
        is_alike = len(value.cls.first().parameters) == len(type.cls.first().parameters)
        return Fit.MAYBE if is_alike else Fit.NO
    if (inherited := classes.arguments_as(resolver, value, type.cls)) is not None:
        pairs = zip(inherited.values(), type.arguments, strict=False)
        fits = [_of_type_argument(resolver, given, wanted, type) for given, wanted in pairs]
        fit = min([Fit.EXACT if value.cls == type.cls else Fit.IMPLICIT, *fits])
        may_have_others = type.cls.kind() == Kind.INTERFACE and not value.cls.file.is_stub
        return max(fit, Fit.MAYBE) if may_have_others and value.cls != type.cls else fit
    if built_in(type) in WIDER.get(built_in(value), ()):
        return Fit.IMPLICIT
    hierarchy = classes.hierarchy(resolver, value.cls)
    if hierarchy.is_cut_short:
        return Fit.MAYBE
    if not type.cls.file.is_stub or _is_sealed(type):
        return Fit.NO
    is_left_out = (
        value.cls.file.is_stub and type.cls.kind() == Kind.INTERFACE and not type.arguments
    )
    return Fit.MAYBE if hierarchy.externals or is_left_out else Fit.NO


def _of_type_argument(resolver: Resolver, given: Values, wanted: Values, generic: Instance) -> Fit:
    """Arrays and interfaces may be variant, though never in a value type."""
    fit = of(resolver, given, wanted, is_standard=True)
    if generic.cls.name == "__Pointer":
        return Fit.IMPLICIT if "Void" in map(built_in, wanted) and fit != Fit.EXACT else fit
    is_variant = generic.cls.kind() == Kind.INTERFACE or generic.cls.name == "__Array"
    if not is_variant or any(map(inheritance.is_value_type, given)):
        is_external = any(isinstance(each, External) for each in given)
        return Fit.NO if fit == Fit.IMPLICIT and not is_external else fit
    is_contravariant = not generic.cls.file.is_stub or "Comparer" in generic.cls.name
    if fit == Fit.NO and is_contravariant:
        return min(of(resolver, wanted, given, is_standard=True), Fit.MAYBE)
    return fit


def delegate_of(resolver: Resolver, type: Value) -> Signature | None:
    """The signature of a delegate type, or of an expression tree for one."""
    inner = (type,) if isinstance(type, Signature) else members.call_targets(resolver, type)
    return next((each for each in inner if isinstance(each, Signature)), None)


def _of_function(resolver: Resolver, function: Function, type: Value) -> Fit:
    """What a lambda returns counts only if the call has no say in the types of its parameters."""
    if (delegate := delegate_of(resolver, type)) is None:
        return (
            Fit.NO
            if isinstance(type, Instance) and not built_in(type).startswith("Expr")
            else Fit.MAYBE
        )
    facts = function.file.facts
    definition = facts.definition(function.indexes[0])
    if not definition.flags & Flag.ANONYMOUS or definition.flags & Flag.VARIADIC:
        return Fit.MAYBE
    if len(definition.parameters) != len(delegate.parameters):
        return Fit.NO
    wants_nothing = "Void" in map(built_in, delegate.result)
    if isinstance(definition.value, expr.At) and definition.value.inner == intrinsics.VOID:
        return Fit.EXACT if wants_nothing else Fit.NO
    if not all(facts.definition(index).type for index in definition.parameters):
        return Fit.MAYBE
    returned = calls.return_value(resolver, function.file, function.indexes[0])
    if "Void" in map(built_in, returned):
        return Fit.EXACT if wants_nothing else Fit.NO
    if wants_nothing or not all(isinstance(each, (Instance, Literal)) for each in returned):
        return Fit.MAYBE
    is_open = any(isinstance(each, TypeVar) for each in delegate.result)
    return Fit.IMPLICIT if is_open else of(resolver, returned, delegate.result)


def _operators(resolver: Resolver, holder: Value) -> list[Symbol]:
    """The implicit conversions that the type or its bases declare."""
    if not isinstance(holder, Instance):
        return []
    ancestors = classes.hierarchy(resolver, holder.cls).ancestors
    name = keys.IMPLICIT_CONVERSION
    return [each for cls in ancestors for each in inheritance.named(resolver, cls, name)]


def _by_operator(resolver: Resolver, holder: Value, value: Value, type: Value) -> Fit:
    best = Fit.NO
    for operator in _operators(resolver, holder):
        for parameter in inheritance.parameters_of(operator):
            source = inheritance.declared_type(resolver, parameter)
            target = inheritance.declared_type(resolver, operator)
            steps = of(resolver, (value,), source, True), of(resolver, target, (type,), True)
            best = max(best, min(*steps, Fit.IMPLICIT))
    return best

"""The types that operators, conditionals, loops and deconstruction give."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.inference import calls, classes, evaluate, members
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import substitute
from ragnav_lsp.inference.symbols import Site, Symbol
from ragnav_lsp.inference.values import (
    UNKNOWN,
    ClassOf,
    External,
    Function,
    Instance,
    Reach,
    SelfInstance,
    Value,
    Values,
    as_unknown,
    has_unknown,
    union,
)
from ragnav_lsp.languages.csharp import conversions, inheritance, intrinsics, keys, overloading
from ragnav_lsp.languages.csharp.conversions import WIDER, Fit

_PROMOTED = (
    "Int32",
    "UInt32",
    "IntPtr",
    "UIntPtr",
    "Int64",
    "UInt64",
    "Single",
    "Double",
    "Decimal",
)
_SOME_VALUE = External("", "result", Reach.NEVER, is_instance=True)


def evaluate_intrinsic(resolver: Resolver, site: Site, computed: expr.Computed) -> Values:
    match computed.rule, computed.operands:
        case intrinsics.BINARY, (left, right, str(name)):
            return _binary(
                resolver, Arguments(resolver, site, expr.Call(None, (left, right))), name
            )
        case intrinsics.PART, (whole, str(number)):
            wholes = evaluate.as_value(resolver, site, whole)
            return union([part for each in wholes for part in _part(resolver, each, int(number))])
        case intrinsics.NULLABLE_TYPE, (type,):
            return tuple(map(ClassOf, _lifted(site, evaluate.as_type(resolver, site, type))))
        case intrinsics.LIFTED, (value,):
            return _lifted(site, evaluate.as_value(resolver, site, value))
        case intrinsics.UNWRAPPED, (value,):
            return _unwrapped(evaluate.as_value(resolver, site, value))
    arms = (evaluate.as_value(resolver, site, arm) for arm in computed.operands)
    return _common_type(resolver, union([overloading.widened(v) for arm in arms for v in arm]))


def _lifted(site: Site, values: Values) -> Values:
    nullable = Symbol(site.file.semantics.prelude, 0, "Nullable")
    return tuple(
        Instance(nullable, ((value,),)) if inheritance.is_value_type(value) else value
        for value in _unwrapped(values)
    )


def _unwrapped(values: Values) -> Values:
    return tuple(inner for value in values for inner in conversions.underlying(value) or (value,))


def _binary(resolver: Resolver, operands: Arguments, name: str) -> Values:
    """If an operand may be null, so may the result."""
    values = tuple(map(overloading.widened, (*operands[0], *operands[1])))
    result = _binary_result(resolver, operands, _unwrapped(values), name)
    return _lifted(operands.site, result) if any(map(conversions.underlying, values)) else result


def _binary_result(resolver: Resolver, operands: Arguments, values: Values, name: str) -> Values:
    instances = [value for value in values if isinstance(value, (Instance, SelfInstance))]
    declared = [f for each in instances for f in members.read_named(resolver, each, name)]
    if functions := union(each for each in declared if isinstance(each, Function)):
        return calls.results(resolver, functions, operands)
    types = [conversions.built_in(value) for value in values]
    if all(type in WIDER for type in types):
        common = (p for p in _PROMOTED if all(p == type or p in WIDER[type] for type in types))
        return (Instance(Symbol(operands.site.file.semantics.prelude, 0, next(common, "Decimal"))),)
    for value in instances:
        if value.cls.kind() == Kind.ENUM or value.cls.name in ("String", "__Pointer", "Boolean"):
            return (value,)
    return tuple(map(as_unknown, values)) if has_unknown(values) else (_SOME_VALUE,)


def _common_type(resolver: Resolver, values: Values) -> Values:
    for wanted in values:
        if all(conversions.of(resolver, (each,), (wanted,)) >= Fit.IMPLICIT for each in values):
            return (wanted,)
    return values


def _part(resolver: Resolver, whole: Value, number: int) -> Values:
    whole = _unwrapped((whole,))[0]
    if not isinstance(whole, (Instance, SelfInstance)):
        is_outside = isinstance(whole, External) and whole.reach == Reach.NEVER
        return (_SOME_VALUE if is_outside else as_unknown(whole),)
    if fields := inheritance.parameters_of(whole.cls)[number:][:1]:
        return members.read_named(resolver, whole, fields[0].name)
    parts: list[Value] = []
    for cls in classes.hierarchy(resolver, whole.cls).ancestors:
        filled = classes.arguments_as(resolver, whole, cls) or {}
        for method in inheritance.named(resolver, cls, "Deconstruct"):
            for parameter in inheritance.parameters_of(method)[number:][:1]:
                parts += substitute(inheritance.declared_type(resolver, parameter), filled)
    return tuple(parts) or (UNKNOWN,)


def operate(resolver: Resolver, operand: Instance | SelfInstance, operator: str) -> Values | None:
    """A loop needs no interface, only a `GetEnumerator`, and likewise `await` a `GetAwaiter`."""
    if operator == keys.BY_REFERENCE:
        return (operand,)
    if operator == expr.INDEXED:
        return members.read_named(resolver, operand, keys.INDEXER)
    if operator == expr.ELEMENT and not members.find(resolver, operand, operator):
        enumerators = _result_of(resolver, operand, "GetEnumerator")
        return union(
            v for each in enumerators for v in members.read_named(resolver, each, "Current")
        )
    if operator == expr.AWAITED and not members.find(resolver, operand, operator):
        awaiters = _result_of(resolver, operand, "GetAwaiter")
        return union(v for each in awaiters for v in _result_of(resolver, each, "GetResult"))
    return None


def _result_of(resolver: Resolver, receiver: Value, method: str) -> Values:
    return calls.results(resolver, members.read_named(resolver, receiver, keys.of_call(method)))

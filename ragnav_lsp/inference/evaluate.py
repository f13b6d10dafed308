"""Reads an expression of the facts as a value, or as a type."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.inference import bindings, calls, classes, externals, members, names, narrowing
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import bounded, substitute, type_variables
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Function,
    Instance,
    Literal,
    SelfInstance,
    Signature,
    Super,
    Tuple,
    TypeVar,
    Value,
    Values,
    as_unknown,
    is_unknown,
    union,
)


def as_value(resolver: Resolver, site: Site, value: Expr) -> Values:
    file = site.file
    match value:  # the commonest forms come first
        case str():
            if value in file.facts.guarded and (left := narrowing.guarded(resolver, site, value)):
                return left
            semantics = file.semantics
            if semantics.implicit_receiver and (own := semantics.implicit_receivers(site, value)):
                return members.read_at(resolver, site, own, value)
            return bindings.values_of(resolver, names.lookup(site, value))
        case expr.Attribute():
            is_guarded = value.name in file.facts.guarded
            if is_guarded and (left := narrowing.guarded(resolver, site, value)):
                return left
            return members.read_at(resolver, site, as_value(resolver, site, value.base), value.name)
        case expr.Call():
            return calls.evaluate_call(resolver, site, value)
        case expr.At():
            return as_value(resolver, Site(file, value.scope, value.position), value.inner)
        case expr.Self():
            return (SelfInstance(symbol_of(file, value.cls)),)
        case expr.Module():
            return (file.semantics.find_module(file, value.specifier),)
        case expr.Shared():
            return _shared_value(resolver, file, value.index)
        case expr.InstanceOf():
            return as_type(resolver, site, value.type)
        case expr.Union():
            return union([v for arm in value.alternatives for v in as_value(resolver, site, arm)])
        case expr.Literal():
            is_declared = names.builtin(file.semantics, value.builtin)
            cls = Symbol(file.semantics.prelude, 0, value.builtin)
            return (Literal(value.text, Instance(cls) if is_declared else None),)
        case expr.Joined():
            if value.typed_by >= 0:
                return as_value(resolver, site, value.parts[value.typed_by])
            return as_type(resolver, site, expr.Builtin(value.builtin) if value.builtin else None)
        case expr.Operation():
            return members.operate(
                resolver, as_value(resolver, site, value.operand), value.operator
            )
        case expr.Subscript():
            return _subscript(resolver, site, value)
        case expr.Tuple():
            items = [as_value(resolver, site, item) for item in value.items]
            return (Tuple(tuple(items), file.semantics),)
        case expr.Item():
            return _item(resolver, as_value(resolver, site, value.base), value.index)
        case expr.Builtin() | expr.Defined() | expr.Dotted():
            targets = names.resolve(resolver, site, value)
            return bindings.values_of(resolver, targets) if targets else ()
        case expr.Super():
            return (Super(symbol_of(file, value.cls)),)
        case expr.ClassOf():
            return classes_of(as_value(resolver, site, value.value))
        case expr.ExpectedArgument():
            return calls.expected_argument(resolver, site, value.call, value.key)
        case expr.ParameterOf():
            return calls.parameter_of(
                resolver, as_value(resolver, site, value.function), value.index
            )
        case expr.Narrowed():
            return narrowing.by_type(resolver, site, value)
        case expr.Discriminated():
            return narrowing.by_tag(resolver, site, value)
        case expr.Computed():
            evaluator = resolver.plugin(value.rule) if "." in value.rule else file.semantics
            return evaluator.evaluate(site, value)
        case expr.TypeParameterOf():
            return classes.type_parameter(resolver, site, value.generic, value.index)
    return (UNKNOWN,)


def as_type(resolver: Resolver, site: Site, type: Expr) -> Values:
    """The values that have the type."""
    match type:
        case None:
            return (UNKNOWN,)
        case str() | expr.Builtin() | expr.Defined():
            targets = names.resolve(resolver, site, type)
            if any(map(_is_generic_alias, targets)):
                return _apply(resolver, site, type, ())
            values = instances_of(bindings.values_of(resolver, targets, is_type=True))
            return _with_defaults(resolver, targets, values)
        case expr.At():
            return as_type(resolver, Site(site.file, type.scope, type.position), type.inner)
        case expr.Subscript():
            arguments = [as_type(resolver, site, argument) for argument in type.arguments]
            return _apply(resolver, site, type.base, tuple(arguments))
        case expr.Attribute():
            holders = as_value(resolver, site, type.base)
            values = instances_of(members.read_at(resolver, site, holders, type.name, is_type=True))
            targets = names.resolve(resolver, site, type) if type_variables(values) else ()
            return _with_defaults(resolver, targets, values)
        case expr.TypeOf():
            return as_value(resolver, site, type.value)
        case expr.Union():
            return union([v for arm in type.alternatives for v in as_type(resolver, site, arm)])
        case expr.Tuple():
            items = [as_type(resolver, site, item) for item in type.items]
            return (Tuple(tuple(items), site.file.semantics),)
        case expr.Signature():
            parameters = [as_type(resolver, site, parameter) for parameter in type.parameters]
            return (Signature(tuple(parameters), as_type(resolver, site, type.result)),)
        case expr.Shared():
            return _shared_type(resolver, site.file, type.index)
    return instances_of(as_value(resolver, site, type))


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _shared_value(resolver: Resolver, file: SourceFile, index: int) -> Values:
    return bounded(as_value(resolver, Site(file, 0, 0), file.facts.shared(index)))


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _shared_type(resolver: Resolver, file: SourceFile, index: int) -> Values:
    return bounded(as_type(resolver, Site(file, 0, 0), file.facts.shared(index)))


def instances_of(types: Values) -> Values:
    instances = []
    for type in types:
        if isinstance(type, ClassOf):
            instances.append(type.instance)
        elif isinstance(type, External):
            instances.append(externals.instance_of(type))
        else:
            instances.append(type if isinstance(type, (Function, Literal)) else as_unknown(type))
    return tuple(instances)


def classes_of(values: Values) -> Values:
    has_class = (Instance, SelfInstance, TypeVar)
    return union([ClassOf(v) if isinstance(v, has_class) else as_unknown(v) for v in values])


def _apply(resolver: Resolver, site: Site, generic: Expr, arguments: tuple[Values, ...]) -> Values:
    """The values of a generic type with these type arguments."""
    applied: list[Value] = []
    for target in names.resolve(resolver, site, generic):
        plain = instances_of(bindings.value_of(resolver, target, is_type=True))
        if isinstance(target, Binding) and _is_type_alias(target.symbol):
            applied += _apply_alias(resolver, target.symbol, plain, arguments)
            continue
        for value in plain:
            if isinstance(value, External):
                applied += externals.apply(value, arguments)
            else:
                applied.append(Instance(value.cls, arguments) if type(value) is Instance else value)
    return union(applied) or (UNKNOWN,)


def _with_defaults(resolver: Resolver, targets: Values, values: Values) -> Values:
    """A generic alias that is named with no type arguments gets their defaults."""
    for target in targets:
        if isinstance(target, Binding):
            alias = target.symbol.file.facts.definition(target.indexes[0])
            if alias.kind == Kind.TYPE and alias.type_parameters:
                values = _apply_alias(resolver, target.symbol, values, ())
    return values


def _is_generic_alias(target: Value) -> bool:
    """Named without arguments, it takes the defaults of its type parameters."""
    if not isinstance(target, Binding):
        return False
    definition = target.symbol.file.facts.definition(target.indexes[0])
    return definition.kind == Kind.TYPE and bool(definition.type_parameters)


def _is_type_alias(symbol: Symbol) -> bool:
    return any(definition.kind == Kind.TYPE for definition in symbol.definitions())


def _apply_alias(
    resolver: Resolver, alias: Symbol, plain: Values, arguments: tuple[Values, ...]
) -> Values:
    """An alias that declares no type parameters has those that its type mentions."""
    definition = next(own for own in alias.definitions() if own.kind == Kind.TYPE)
    declared = [TypeVar(symbol_of(alias.file, index)) for index in definition.type_parameters]
    if declared:
        return substitute(plain, classes.fill_parameters(resolver, declared, arguments))
    mentioned = dict.fromkeys(type_variables(plain))
    return substitute(plain, dict(zip(mentioned, arguments, strict=False)))


def _subscript(resolver: Resolver, site: Site, subscript: expr.Subscript) -> Values:
    bases = as_value(resolver, site, subscript.base)
    if bases and all(isinstance(base, ClassOf) for base in bases):
        items = members.operate(resolver, bases, expr.INDEXED)
        return (
            tuple(map(ClassOf, as_type(resolver, site, subscript))) if is_unknown(items) else items
        )
    if bases and all(isinstance(base, Function) for base in bases):
        return bases
    return site.file.semantics.subscript(site, bases, subscript.arguments)


def _item(resolver: Resolver, bases: Values, index: int) -> Values:
    items: list[Value] = []
    for base in bases:
        if isinstance(base, Tuple):
            items += base.items[index] if index < len(base.items) else ()
            continue
        indexed = members.operate(resolver, (base,), expr.INDEXED)
        is_iterable = indexed and is_unknown(indexed) and OVER_BUDGET not in indexed
        items += members.operate(resolver, (base,), expr.ELEMENT) if is_iterable else indexed
    return union(items)

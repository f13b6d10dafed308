"""The value of what a name leads to: a function, a class, or what a variable was given."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, TYPES, VARIABLES, Def, Flag, Kind
from ragnav_lsp.inference import classes, evaluate, externals
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import all_parts, bounded
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, site_of, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Function,
    Instance,
    Reach,
    TypeVar,
    Unknown,
    Value,
    Values,
    has_unknown,
    union,
)

_ONLY_TYPES = (Kind.INTERFACE, Kind.TYPE)


def values_of(resolver: Resolver, targets: Values, is_type: bool = False) -> Values:
    if len(targets) == 1:
        return value_of(resolver, targets[0], is_type)
    values = [value for target in targets for value in value_of(resolver, target, is_type)]
    return union(values) if targets else (UNKNOWN,)


def value_of(resolver: Resolver, target: Value, is_type: bool = False) -> Values:
    """Where a type and a value share the name, `is_type` chooses between them."""
    return _binding_value(resolver, target, is_type) if isinstance(target, Binding) else (target,)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _binding_value(resolver: Resolver, binding: Binding, is_type: bool) -> Values:
    symbol, file = binding.symbol, binding.symbol.file
    definitions = {index: file.facts.definition(index) for index in binding.indexes}
    if len(definitions) > 1:
        definitions = {
            index: definition
            for index, definition in definitions.items()
            if (definition.kind in TYPES if is_type else definition.kind not in _ONLY_TYPES)
        } or definitions
    values: list[Value] = []
    functions, variables = [], []
    for index, definition in definitions.items():
        if definition.kind in VARIABLES:
            variables.append(index)
        elif definition.kind not in FUNCTIONS:
            values += _type_value(resolver, symbol, definition)
        elif not definition.flags & Flag.SETTER:
            functions.append(index)
    if variables:
        values[:0] = _variable_value(resolver, Binding(symbol, tuple(variables)))
    if functions:
        values.insert(0, Function(file, tuple(functions)))
    return bounded(union(values))


def _type_value(resolver: Resolver, symbol: Symbol, definition: Def) -> Values:
    """The class object that the definition of a type stands for."""
    if definition.kind in CLASSES or definition.kind == Kind.NAMESPACE:
        if definition.flags & Flag.ANONYMOUS:  # it shares the type parameters around it
            return (ClassOf(classes.generic_instance(resolver, symbol)),)
        return (ClassOf(Instance(symbol)),)
    if definition.kind == Kind.TYPE_PARAMETER:
        if isinstance(definition.value, expr.TypeParameterOf):
            return evaluate.as_value(resolver, Site(symbol.file, 0, 0), definition.value)
        return (ClassOf(TypeVar(symbol)),)
    if definition.kind == Kind.TYPE:
        aliased = evaluate.as_type(resolver, site_of(symbol.file, definition), definition.type)
        return tuple(map(ClassOf, aliased))
    return ()


def _variable_value(resolver: Resolver, binding: Binding) -> Values:
    """A declared type holds for every assignment, unless an assignment says more."""
    symbol, file = binding.symbol, binding.symbol.file
    if (special := file.semantics.variable_value(binding)) is not None:
        return special
    declaration = _declaration(resolver, symbol)
    if declaration is None:
        return _assigned_values(resolver, file, binding.indexes)
    declared = evaluate.as_type(resolver, site_of(file, declaration), declaration.type)
    is_rebound = file.facts.definition(binding.indexes[0]).position != declaration.position
    may_narrow = len(declared) != 1 or declaration.flags & Flag.VARIADIC
    if is_rebound and not symbol.is_member() and (may_narrow or has_unknown(declared)):
        assigned = _assigned_values(resolver, file, binding.indexes)
        return union([*declared, *_cut_short(assigned)]) if _says_nothing(assigned) else assigned
    given = [index for index in binding.indexes if _is_given_a_value(file.facts.definition(index))]
    if given and (may_say_less(declared) or any(type(value) is TypeVar for value in declared)):
        return sharpen(resolver, declared, _assigned_values(resolver, file, tuple(given)))
    if declaration.kind == Kind.PARAMETER and declaration.value and is_vague(resolver, declared):
        default = evaluate.as_value(resolver, site_of(file, declaration), declaration.value)
        return sharpen(resolver, declared, default)
    return declared


def _says_nothing(assigned: Values) -> bool:
    return not assigned or has_unknown(assigned)


def _cut_short(values: Values) -> Values:
    return (OVER_BUDGET,) if OVER_BUDGET in values else ()


def _is_given_a_value(definition: Def) -> bool:
    return definition.value is not None and definition.kind != Kind.PARAMETER


@cached
def _declaration(resolver: Resolver, symbol: Symbol) -> Def | None:
    """The first definition of a variable that declares its type. `self` is better left alone."""
    for definition in symbol.definitions():
        if definition.type and definition.kind in VARIABLES and not _is_self(definition.value):
            return definition
    return None


def _is_self(value: Expr) -> bool:
    return isinstance(value.value if isinstance(value, expr.ClassOf) else value, expr.Self)


def is_vague(resolver: Resolver, declared: Values) -> bool:
    """Whether a declared type may hide what a value is: it is not ours, or lacks its arguments."""
    return any(
        isinstance(value, Unknown)
        or (isinstance(value, External) and value.reach != Reach.NEVER)
        or _is_bare_container(value)
        for value in declared
    )


def _is_bare_container(value: Value) -> bool:
    if not isinstance(value, Instance) or not value.cls.file.is_stub:
        return False
    return not value.arguments and bool(value.cls.first().type_parameters)


def may_say_less(declared: Values) -> bool:
    """Whether any part of a type is vague or a library's, so that the value may say more."""
    parts = all_parts(declared)
    return any(isinstance(part, (Unknown, External)) or _is_bare_container(part) for part in parts)


def sharpen(resolver: Resolver, declared: Values, actual: Values) -> Values:
    """A type, with what the value is known to be. So an annotation never loses a use.

    An unknown value adds nothing to a type that has only vague parts, such as `list[Any]`.
    """
    if not is_vague(resolver, declared):
        actual = tuple(
            value for value in actual if value == OVER_BUDGET or externals.holds_ours((value,))
        )
    return union([*actual, *declared])


def _assigned_values(resolver: Resolver, file: SourceFile, indexes: tuple[int, ...]) -> Values:
    if len(indexes) == 1:
        return _assigned(resolver, file, indexes[0])
    return union([value for index in indexes for value in _assigned(resolver, file, index)])


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _assigned(resolver: Resolver, file: SourceFile, index: int) -> Values:
    definition = file.facts.definition(index)
    is_open = definition.value is None or definition.flags & Flag.OPTIONAL
    if definition.kind == Kind.PARAMETER and is_open:
        return (TypeVar(symbol_of(file, index)),)
    return evaluate.as_value(resolver, site_of(file, definition), definition.value)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def upper_bound(resolver: Resolver, variable: TypeVar) -> Values:
    """What is known of a type variable that nothing has filled in."""
    definition = variable.symbol.first()
    site = site_of(variable.symbol.file, definition)
    if definition.kind == Kind.PARAMETER:
        default = evaluate.as_value(resolver, site, definition.value)
        return union([*(v for v in default if not isinstance(v, TypeVar)), UNKNOWN])
    bounds: list[Value] = []
    for bound in evaluate.as_type(resolver, site, definition.type):
        bounds += upper_bound(resolver, bound) if isinstance(bound, TypeVar) else (bound,)
    return union(bounds)

"""What a call gives and what it expects, with type parameters inferred from the arguments."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import CLASSES, Def, Flag, Kind, ScopeKind
from ragnav_lsp.inference import (
    bindings,
    classes,
    evaluate,
    externals,
    generics,
    members,
    overloads,
)
from ragnav_lsp.inference.arguments import Arguments, Key
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import bounded, substitute, type_variables
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, site_of, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Function,
    Instance,
    SelfInstance,
    Signature,
    TypeVar,
    Value,
    Values,
    as_unknown,
    union,
)


def evaluate_call(resolver: Resolver, site: Site, call: expr.Call) -> Values:
    callees = evaluate.as_value(resolver, site, call.callee)
    return bounded(results(resolver, callees, Arguments(resolver, site, call)))


def results(resolver: Resolver, callees: Values, arguments: Arguments | None = None) -> Values:
    """What calling any of `callees` gives. With no `arguments`, they may be anything."""
    values: list[Value] = []
    functions = []
    for callee in callees:
        if (
            arguments is not None
            and (made := _by_framework(resolver, callee, arguments)) is not None
        ):
            values += made
        elif isinstance(callee, Function):
            functions.append(callee)
        elif isinstance(callee, ClassOf):
            if not _is_namespace(callee.instance):
                values.append(_construct(resolver, callee.instance, arguments))
        elif isinstance(callee, Signature):
            values += callee.result
        elif isinstance(callee, External):
            values += externals.call(callee, arguments)
        elif isinstance(callee, TypeVar):
            values += results(resolver, bindings.upper_bound(resolver, callee), arguments)
        else:
            targets = tuple(members.call_targets(resolver, callee))
            values += results(resolver, targets, arguments) or (as_unknown(callee),)
    for overload in overloads.choose(functions, arguments) if functions else ():
        values += _result(resolver, overload, arguments)
    return union(values)


def _by_framework(resolver: Resolver, callee: Value, arguments: Arguments) -> Values | None:
    if isinstance(callee, Function) and callee.file.framework:
        return resolver.plugin(callee.file.framework).call_result(callee, arguments)
    if isinstance(callee, ClassOf) and isinstance(callee.instance, (Instance, SelfInstance)):
        for framework in classes.hierarchy(resolver, callee.instance.cls).frameworks:
            if (made := resolver.plugin(framework).call_result(callee, arguments)) is not None:
                return made
    return None


def _is_namespace(value: Value) -> bool:
    """Whether it only holds the members of a function or variable of its name."""
    if not isinstance(value, Instance):
        return False
    return not any(definition.kind in CLASSES for definition in value.cls.definitions())


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def return_value(resolver: Resolver, file: SourceFile, index: int) -> Values:
    """What the function with this definition returns, in terms of its own parameters."""
    function = file.facts.definition(index)
    site = site_of(file, function)
    if not function.type:
        return bounded(evaluate.as_value(resolver, site, function.value))
    declared = evaluate.as_type(resolver, site, function.type)
    if function.value and (
        bindings.may_say_less(declared) or _is_unsolvable(resolver, file, function, declared)
    ):
        returned = evaluate.as_value(resolver, site, function.value)
        return bounded(bindings.sharpen(resolver, declared, returned))
    return declared


def _is_unsolvable(resolver: Resolver, file: SourceFile, function: Def, result: Values) -> bool:
    """Whether the result has a type variable that no argument and no receiver can fill in."""
    if not (unsolved := set(type_variables(result))):
        return False
    for parameter in map(file.facts.definition, function.parameters):
        declared = evaluate.as_type(resolver, site_of(file, parameter), parameter.type)
        unsolved.difference_update(type_variables(declared))
    scope = file.facts.scope(function.scope)
    if unsolved and scope.kind == ScopeKind.MEMBERS and scope.owner >= 0:
        unsolved.difference_update(
            classes.hierarchy(resolver, symbol_of(file, scope.owner)).parameters
        )
    return bool(unsolved)


def _result(
    resolver: Resolver, overload: overloads.Overload, arguments: Arguments | None
) -> Values:
    file = overload.function.file
    if (
        file.is_stub
        and arguments is not None
        and (special := file.semantics.call_result(overload.function, arguments)) is not None
    ):
        return special
    result = return_value(resolver, file, overload.def_index)
    substitution = dict(overload.function.substitution)
    if arguments is not None:
        wanted: set[Value] = {each for each in type_variables(result) if each not in substitution}
        if any(isinstance(value, Function) for value in result):
            wanted.update(_type_parameters(overload))
        if wanted:
            substitution |= _infer(resolver, overload, arguments, wanted)
            for variable in _type_parameters(overload):
                is_open = variable in wanted and variable not in substitution
                if is_open and variable.symbol.first().value:
                    default = classes.default_of(resolver, variable)
                    substitution[variable] = substitute(default, substitution)
    return substitute(result, substitution)


def _type_parameters(overload: overloads.Overload) -> list[TypeVar]:
    file = overload.function.file
    return [TypeVar(symbol_of(file, index)) for index in overload.definition.type_parameters]


def _infer(
    resolver: Resolver,
    overload: overloads.Overload,
    arguments: Arguments,
    wanted: set[Value],
    ignored: Key | None = None,
) -> dict[Value, Values]:
    """What the arguments, other than `ignored`, show about the `wanted` type variables."""
    file = overload.function.file
    inferred: dict[Value, Values] = {}
    left_out = dict.fromkeys(overload.parameters)
    for key in arguments:
        if (index := overload.parameter_for(key)) is not None:
            left_out.pop(index, None)
            declared = overload.parameter_type(resolver, index) if key != ignored else ()
            if generics.may_mention(declared, wanted):
                generics.unify(resolver, declared, arguments[key], wanted, inferred)
    for index in left_out:
        parameter = file.facts.definition(index)
        if parameter.value and parameter.flags & Flag.OPTIONAL:
            for variable in wanted.intersection(overload.parameter_type(resolver, index)):
                default = evaluate.as_value(resolver, site_of(file, parameter), parameter.value)
                may_be_given = arguments.call.has_spread and not file.is_stub
                inferred.setdefault(variable, (*default, UNKNOWN) if may_be_given else default)
    explicit = zip(_type_parameters(overload), arguments.types(), strict=False)
    return inferred | dict(explicit)


def _constructor_functions(resolver: Resolver, instance: Value) -> list[Function]:
    if not isinstance(instance, (Instance, SelfInstance)):
        return []
    is_applied = isinstance(instance, Instance) and instance.arguments
    given = classes.arguments_as(resolver, instance, instance.cls) if is_applied else None
    return [
        Function(value.file, value.indexes, _takes_receiver(value), value.substitution)
        for member in instance.cls.file.semantics.constructors(instance.cls)
        for value in substitute(members.read(resolver, member), given or {})
        if isinstance(value, Function)
    ]


def _takes_receiver(function: Function) -> bool:
    flags = function.file.facts.definition(function.indexes[0]).flags
    return bool(flags & (Flag.RECEIVER | Flag.CLASS_RECEIVER))


def _construct(resolver: Resolver, instance: Value, arguments: Arguments | None) -> Value:
    """A new instance, with the type arguments that its constructor's arguments show."""
    if not isinstance(instance, Instance) or instance.arguments or arguments is None:
        return instance
    if not (parameters := classes.hierarchy(resolver, instance.cls).parameters):
        return instance
    if explicit := arguments.types():
        return Instance(instance.cls, explicit)
    inferred: dict[Value, Values] = {}
    for overload in overloads.choose(_constructor_functions(resolver, instance)[:1], arguments)[:1]:
        for key in arguments:
            if (index := overload.parameter_for(key)) is not None:
                declared = _filled_parameter_type(resolver, overload, index)
                generics.unify(resolver, declared, arguments[key], set(parameters), inferred)
    filled = [inferred.get(each) or classes.default_of(resolver, each) for each in parameters]
    return Instance(instance.cls, tuple(filled)) if inferred else instance


def _filled_parameter_type(resolver: Resolver, overload: overloads.Overload, index: int) -> Values:
    declared = overload.parameter_type(resolver, index)
    return substitute(declared, dict(overload.function.substitution))


def functions_called(resolver: Resolver, callees: Values) -> list[Value]:
    """The functions and signatures that take the arguments when any of `callees` is called."""
    functions: list[Value] = []
    for callee in callees:
        if isinstance(callee, (Function, Signature)) or callee == OVER_BUDGET:
            functions.append(callee)
        elif isinstance(callee, ClassOf):
            functions += _constructor_functions(resolver, callee.instance)
        elif isinstance(callee, TypeVar):
            functions += functions_called(resolver, bindings.upper_bound(resolver, callee))
        else:
            functions += members.call_targets(resolver, callee)
    return functions


def expected_argument(resolver: Resolver, site: Site, call: Expr, key: Key) -> Values:
    """A value of the type that a call expects for one argument."""
    if (arguments := Arguments.of(resolver, site, call)) is None:
        return (UNKNOWN,)
    callees = evaluate.as_value(resolver, arguments.site, arguments.call.callee)
    functions = functions_called(resolver, callees)
    expected = _from_signatures(functions, key)
    for overload in overloads.choose((f for f in functions if isinstance(f, Function)), arguments):
        if (index := overload.parameter_for(key)) is not None:
            declared = overload.parameter_type(resolver, index)
            substitution = dict(overload.function.substitution)
            wanted: set[Value] = {*_type_parameters(overload)}
            wanted.update(each for each in type_variables(declared) if each not in substitution)
            inferred = _infer(resolver, overload, arguments, wanted, key) if wanted else {}
            substitution |= {v: values for v, values in inferred.items() if values != (UNKNOWN,)}
            expected += substitute(declared, substitution)
    if not expected and isinstance(key, str):  # it may set a field, as in a dataclass
        for field in filter(_is_field, keyword_targets(resolver, callees, key)):
            expected += bindings.value_of(resolver, Binding(field, field.indexes()))
    return bounded(union(expected)) or (UNKNOWN,)


def parameter_of(resolver: Resolver, callees: Values, key: Key) -> Values:
    """A value of the type of one parameter of any of `callees`."""
    functions = functions_called(resolver, callees)
    expected = _from_signatures(functions, key)
    for overload in overloads.choose((f for f in functions if isinstance(f, Function)), None):
        if (index := overload.parameter_for(key)) is not None:
            expected += _filled_parameter_type(resolver, overload, index)
    return union(expected) or (UNKNOWN,)


def _from_signatures(functions: list[Value], key: Key) -> list[Value]:
    expected: list[Value] = [OVER_BUDGET] if OVER_BUDGET in functions else []
    for function in functions:
        if isinstance(function, Signature) and isinstance(key, int):
            expected += function.parameters[key] if key < len(function.parameters) else ()
    return expected


def keyword_targets(resolver: Resolver, callees: Values, name: str) -> list[Symbol]:
    """The parameter that a keyword argument fills, or the field for a class with no such one."""
    targets = []
    for callee in callees:
        parameters = [
            symbol_of(function.file, index)
            for function in functions_called(resolver, (callee,))
            if isinstance(function, Function)
            for own in function.indexes
            if (index := overloads.Overload(function, own).parameter_for(name)) is not None
        ]
        targets += parameters
        for holder in () if parameters else _keyword_holders(resolver, callee):
            found = (member.target for member in members.find(resolver, holder, name))
            targets += [f.symbol for f in found if isinstance(f, Binding) and _is_field(f.symbol)]
    return targets


def _keyword_holders(resolver: Resolver, callee: Value) -> Values:
    if isinstance(callee, Function) and callee.file.framework:
        return resolver.plugin(callee.file.framework).keyword_holders(callee)
    return (callee.instance,) if isinstance(callee, ClassOf) else ()


def _is_field(symbol: Symbol) -> bool:
    """Whether the class body declares it, as that of a dataclass does."""
    definitions = symbol.definitions()
    return any(own.kind == Kind.FIELD and not own.flags & Flag.ON_INSTANCE for own in definitions)

"""What a call gives and what it expects, with type parameters filled in from the arguments."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import CLASSES, Def, Flag, Kind
from ragnav_lsp.resolve import classes, evaluate, generics, members
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import (
    NOT_KNOWN,
    UNKNOWN,
    Binding,
    ClassOf,
    Function,
    Instance,
    Outside,
    OwnInstance,
    Signature,
    Site,
    Symbol,
    Unit,
    Value,
    Values,
    Variable,
    merged,
    substituted,
    symbol_of,
    trimmed,
    variables_in,
)

Key = int | str
"""An argument's number or keyword."""


class Arguments:
    """A call's arguments, each worked out only if it is needed."""

    def __init__(self, r: Resolver, site: Site, call: Expr) -> None:
        self._r, self._site = r, site
        self._given: dict[Key, Expr] = dict(enumerate(call[2]))
        self.count = len(self._given)
        self._given.update(call[3] if len(call) > 3 and call[3] else ())
        self._types: list[Expr] = call[4] if len(call) > 4 else []
        self._values: dict[Key, Values] = {}

    def __iter__(self) -> Iterator[Key]:
        return iter(self._given)

    def __getitem__(self, key: Key) -> Values:
        if key not in self._values:
            self._values[key] = evaluate.value(self._r, self._site, self._given[key])
        return self._values[key]

    def hold_ours(self) -> bool:
        """Whether an outside function that is generic could make its result from them."""
        given = [one for key in self for one in self[key]]
        return bool(self._types) or not all(one is UNKNOWN or type(one) is Outside for one in given)

    def types(self) -> tuple[Values, ...]:
        return tuple(evaluate.of_type(self._r, self._site, one) for one in self._types)


def call(r: Resolver, site: Site, e: Expr) -> Values:
    return trimmed(results(r, evaluate.value(r, site, e[1]), Arguments(r, site, e)))


def results(r: Resolver, callees: Values, arguments: Arguments | None = None) -> Values:
    """What calling any of `callees` gives. With no `arguments`, it is whatever they are."""
    found: list[Value] = []
    for callee in callees:
        if isinstance(callee, Function):
            for index in _signatures(r, callee, arguments):
                found += _result(r, callee, index, arguments)
        elif isinstance(callee, ClassOf):
            if not _is_namespace(callee.instance):
                found.append(_constructed(r, callee.instance, arguments))
        elif isinstance(callee, Signature):
            found += callee.result
        elif isinstance(callee, Outside) and callee.closed:
            generic = not callee.made and arguments is not None and arguments.hold_ours()
            found.append(UNKNOWN if generic else Outside(callee.name, True, True))
        elif isinstance(callee, Outside):
            # By custom only a class has a capital. A function may hand back an object of ours.
            is_class = callee.name[:1].isupper() and not callee.made
            found.append(Outside(callee.name, made=True) if is_class else UNKNOWN)
        elif isinstance(callee, Variable):
            found += results(r, evaluate.bound_of(r, callee), arguments)
        else:
            found += results(r, tuple(members.callables(r, callee)), arguments) or NOT_KNOWN
    return merged(found)


def _is_namespace(value: Value) -> bool:
    """Whether it only holds the members of a function or variable of its name."""
    return isinstance(value, Instance) and not any(
        one.kind in CLASSES for one in value.cls.definitions()
    )


def returned(r: Resolver, unit: Unit, index: int) -> Values:
    """What the function with this definition returns, in its own terms."""
    return r.once(_returned, (unit, index), NOT_KNOWN, ())


def _returned(r: Resolver, unit: Unit, index: int) -> Values:
    function = unit.facts.definition(index)
    site = Site(unit, function.scope, function.position)
    if function.type:
        return evaluate.of_type(r, site, function.type)
    return trimmed(evaluate.value(r, site, function.value))


def _result(r: Resolver, callee: Function, index: int, arguments: Arguments | None) -> Values:
    result, known = returned(r, callee.unit, index), dict(callee.known)
    if arguments is not None:
        wanted: set[Value] = {v for v in variables_in(result) if v not in known}
        if any(isinstance(one, Function) for one in result):
            generic = callee.unit.facts.definition(index).type_parameters
            wanted.update(Variable(symbol_of(callee.unit, i)) for i in generic)
        if wanted:
            known |= _inferred(r, callee, index, arguments, wanted)
    return substituted(result, known)


def _inferred(
    r: Resolver,
    callee: Function,
    index: int,
    arguments: Arguments,
    wanted: set[Value],
    but: Key | None = None,
) -> dict[Value, Values]:
    unit, function = callee.unit, callee.unit.facts.definition(index)
    own = [Variable(symbol_of(unit, i)) for i in function.type_parameters]
    explicit: dict[Value, Values] = dict(zip(own, arguments.types(), strict=False))
    found: dict[Value, Values] = {}
    filled = set()
    for key in arguments:
        if (number := _parameter_for(callee, function, key)) is not None:
            filled.add(number)
            takes = _takes(r, unit, number) if key != but else ()
            if not wanted.isdisjoint(variables_in(takes)) or any(
                isinstance(t, Function) for t in takes
            ):
                generics.unify(r, takes, arguments[key], wanted, found)
    for number in function.parameters:
        left_out = unit.facts.definition(number)
        if number not in filled and left_out.value and left_out.flags & Flag.OPTIONAL:
            default = evaluate.value(
                r, Site(unit, left_out.scope, left_out.position), left_out.value
            )
            for variable in wanted.intersection(_takes(r, unit, number)):
                # An argument that the facts do not keep may have been given after all.
                found.setdefault(variable, default if unit.is_prelude else (*default, UNKNOWN))
    return found | explicit


def _takes(r: Resolver, unit: Unit, number: int) -> Values:
    """The type of one argument for the parameter with this definition."""
    takes = evaluate.value_of_name(r, Binding(symbol_of(unit, number), (number,)))
    flags = unit.facts.definition(number).flags
    return members.operate(r, takes, expr.INDEXED) if flags & Flag.VARIADIC else takes


def _parameter_for(callee: Function, function: Def, key: Key) -> int | None:
    position = -1
    for number in function.parameters[callee.bound :]:
        parameter = callee.unit.facts.definition(number)
        if not parameter.flags & Flag.KEYWORD_ONLY:
            position += 1
            if key == position or (isinstance(key, int) and parameter.flags & Flag.VARIADIC):
                return number
        if key == parameter.name and not parameter.flags & Flag.VARIADIC:
            return number
    return None


def _signatures(r: Resolver, callee: Function, arguments: Arguments | None) -> tuple[int, ...]:
    """The definitions that a call may mean: of overloads, the first that fits."""
    if len(callee.indexes) == 1:
        return callee.indexes
    facts = callee.unit.facts
    overloads = tuple(i for i in callee.indexes if facts.definition(i).flags & Flag.OVERLOAD)
    if overloads and arguments is not None:
        for index in overloads:
            if _fits(r, callee, facts.definition(index), arguments):
                return (index,)
    return overloads or callee.indexes


def _fits(r: Resolver, callee: Function, function: Def, arguments: Arguments) -> bool:
    numbers = {key: _parameter_for(callee, function, key) for key in arguments}
    if any(number is None and isinstance(key, int) for key, number in numbers.items()):
        return False
    may_lack = Flag.OPTIONAL | Flag.VARIADIC | Flag.KEYWORD_ONLY
    for number in function.parameters[callee.bound :]:
        if (
            number not in numbers.values()
            and not callee.unit.facts.definition(number).flags & may_lack
        ):
            return False
    return all(
        number is None or generics.accepts(r, _takes(r, callee.unit, number), arguments[key])
        for key, number in numbers.items()
    )


def constructors(r: Resolver, instance: Value) -> list[members.Member]:
    """The nearest of each kind of constructor that the instance's class has."""
    if not isinstance(instance, Instance | OwnInstance):
        return []
    kinds = instance.cls.unit.language.constructors
    return [m for name in kinds for m in members.find(r, OwnInstance(instance.cls), name)]


def _constructor_functions(r: Resolver, instance: Value) -> list[Function]:
    is_applied = isinstance(instance, Instance) and instance.arguments
    known = classes.arguments_of(r, instance) if is_applied and type(instance) is Instance else {}
    return [
        Function(one.unit, one.indexes, _has_receiver(one), one.known)
        for member in constructors(r, instance)
        for one in substituted(members.read(r, member), known)
        if isinstance(one, Function)
    ]


def _has_receiver(function: Function) -> bool:
    flags = function.unit.facts.definition(function.indexes[0]).flags
    return bool(flags & (Flag.RECEIVER | Flag.CLASS_RECEIVER))


def _constructed(r: Resolver, instance: Value, arguments: Arguments | None) -> Value:
    if not isinstance(instance, Instance) or instance.arguments or arguments is None:
        return instance
    parameters = classes.ancestry(r, instance.cls).parameters
    if not parameters:
        return instance
    if explicit := arguments.types():
        return Instance(instance.cls, explicit)
    found: dict[Value, Values] = {}
    for callee in _constructor_functions(r, instance)[:1]:
        function = callee.unit.facts.definition(_signatures(r, callee, arguments)[0])
        for key in arguments:
            if (number := _parameter_for(callee, function, key)) is not None:
                takes = substituted(_takes(r, callee.unit, number), dict(callee.known))
                generics.unify(r, takes, arguments[key], set(parameters), found)
    filled = tuple(found.get(p) or classes.unfilled(r, p) for p in parameters)
    return Instance(instance.cls, filled) if found else instance


def _functions(r: Resolver, callees: Values) -> list[Function | Signature]:
    """What takes the arguments when any of `callees` is called."""
    found: list[Function | Signature] = []
    for callee in callees:
        if isinstance(callee, Function | Signature):
            found.append(callee)
        elif isinstance(callee, ClassOf):
            found += _constructor_functions(r, callee.instance)
        elif isinstance(callee, Variable):
            found += _functions(r, evaluate.bound_of(r, callee))
        else:
            found += members.callables(r, callee)
    return found


def expected(r: Resolver, site: Site, e: Expr, key: Key) -> Values:
    """A value of the type that the call `e` expects for one argument."""
    while e and e[0] == expr.AT:
        site, e = Site(site.unit, e[1], e[2]), e[3]
    if not e or e[0] != expr.CALL:
        return NOT_KNOWN
    arguments = Arguments(r, site, e)
    found: list[Value] = []
    for callee in _functions(r, evaluate.value(r, site, e[1])):
        if isinstance(callee, Signature):
            found += parameter(r, (callee,), key)
            continue
        for index in _signatures(r, callee, arguments):
            function = callee.unit.facts.definition(index)
            if (number := _parameter_for(callee, function, key)) is not None:
                takes, known = _takes(r, callee.unit, number), dict(callee.known)
                wanted: set[Value] = {
                    Variable(symbol_of(callee.unit, i)) for i in function.type_parameters
                }
                wanted.update(v for v in variables_in(takes) if v not in known)
                inferred = _inferred(r, callee, index, arguments, wanted, key) if wanted else {}
                known |= {v: values for v, values in inferred.items() if values != NOT_KNOWN}
                found += substituted(takes, known)
    return trimmed(merged(found)) or NOT_KNOWN


def parameter(r: Resolver, functions: Values, key: Key) -> Values:
    """A value of the type of one parameter of any of `functions`."""
    found: list[Value] = []
    for callee in _functions(r, functions):
        if isinstance(callee, Signature):
            if isinstance(key, int) and key < len(callee.parameters):
                found += callee.parameters[key]
            continue
        for index in _signatures(r, callee, None):
            number = _parameter_for(callee, callee.unit.facts.definition(index), key)
            if number is not None:
                found += substituted(_takes(r, callee.unit, number), dict(callee.known))
    return merged(found) or NOT_KNOWN


def keyword(r: Resolver, callees: Values, name: str) -> list[Symbol]:
    """The parameter that a keyword argument fills, or the field for a class with no such one."""
    found = []
    for callee in callees:
        functions = [one for one in _functions(r, (callee,)) if isinstance(one, Function)]
        numbers = [
            (one.unit, number)
            for one in functions
            for index in one.indexes
            if (number := _parameter_for(one, one.unit.facts.definition(index), name)) is not None
        ]
        found += [symbol_of(unit, number) for unit, number in numbers]
        if not numbers and isinstance(callee, ClassOf):
            for member in members.find(r, callee.instance, name):
                if isinstance(field := member.found, Binding) and _is_declared_field(field.symbol):
                    found.append(field.symbol)
    return found


def _is_declared_field(symbol: Symbol) -> bool:
    return any(
        d.kind == Kind.FIELD and not d.flags & Flag.ON_INSTANCE for d in symbol.definitions()
    )

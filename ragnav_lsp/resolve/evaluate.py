"""Reads an expression as a value or as a type."""

from __future__ import annotations

from collections.abc import Callable

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, TYPES, VARIABLES, Flag, Kind
from ragnav_lsp.resolve import calls, classes, members, names, narrowing
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import (
    NOT_KNOWN,
    UNKNOWN,
    Binding,
    ClassOf,
    Function,
    Instance,
    Literal,
    Outside,
    OwnInstance,
    Signature,
    Site,
    Super,
    Tuple,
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


def value(r: Resolver, site: Site, e: Expr) -> Values:
    if isinstance(e, str):
        if e in site.unit.facts.file.guards and (narrowed := _guarded(r, site, e, e)):
            return narrowed
        return _named(r, names.lookup(r, site, e), False)
    return _VALUE.get(e[0], _nothing_known)(r, site, e) if e else NOT_KNOWN


def of_type(r: Resolver, site: Site, e: Expr) -> Values:
    """The values that have the type `e`."""
    if not e:
        return NOT_KNOWN
    operator = None if isinstance(e, str) else e[0]
    if operator is None or operator in (expr.BUILTIN, expr.DEF):
        return _instances(_named(r, names.denoted(r, site, e), True))
    if operator == expr.ATTR:
        return _instances(members.value_of(r, value(r, site, e[1]), e[2], as_type=True))
    if operator == expr.TYPEOF:
        return value(r, site, e[1])
    if operator == expr.UNION:
        return merged(one for arm in e[1:] for one in of_type(r, site, arm))
    if operator == expr.APPLY:
        return _applied(r, site, e[1], tuple(of_type(r, site, argument) for argument in e[2]))
    if operator == expr.TUPLE:
        return (Tuple(tuple(of_type(r, site, item) for item in e[1:]), site.unit.language),)
    if operator == expr.SIGNATURE:
        return (Signature(tuple(of_type(r, site, p) for p in e[1]), of_type(r, site, e[2])),)
    if operator == expr.AT:
        return of_type(r, Site(site.unit, e[1], e[2]), e[3])
    return _instances(value(r, site, e))


def _instances(types: Values) -> Values:
    found = []
    for one in types:
        if isinstance(one, ClassOf):
            found.append(one.instance)
        elif isinstance(one, Outside):
            found.append(Outside(one.name, True, one.closed))
        else:
            found.append(one if isinstance(one, Function | Literal) else UNKNOWN)
    return tuple(found)


def _applied(r: Resolver, site: Site, generic: Expr, arguments: tuple[Values, ...]) -> Values:
    found: list[Value] = []
    for named in names.denoted(r, site, generic):
        plain = _instances(value_of_name(r, named, True))
        alias = named.symbol.definitions() if isinstance(named, Binding) else []
        if alias := [one for one in alias if one.kind == Kind.TYPE]:
            assert isinstance(named, Binding)
            declared = [Variable(symbol_of(named.symbol.unit, i)) for i in alias[0].type_parameters]
            parameters = declared or dict.fromkeys(variables_in(plain))
            known: dict[Value, Values] = dict(zip(parameters, arguments, strict=False))
            for left_out in declared[len(arguments) :]:
                known[left_out] = substituted(classes.unfilled(r, left_out), known)
            found += substituted(plain, known)
        else:
            plain = tuple(Outside(v.name, True) if type(v) is Outside else v for v in plain)
            found += [Instance(v.cls, arguments) if isinstance(v, Instance) else v for v in plain]
    return merged(found) or NOT_KNOWN


def _named(r: Resolver, found: Values, as_type: bool) -> Values:
    if len(found) == 1:
        return value_of_name(r, found[0], as_type)
    return (
        merged(v for one in found for v in value_of_name(r, one, as_type)) if found else NOT_KNOWN
    )


def value_of_name(r: Resolver, found: Value, as_type: bool = False) -> Values:
    """The value of what a name leads to. Where a type and a value share it, `as_type` chooses."""
    if isinstance(found, Binding):
        return r.once(_of_binding, (found, as_type), NOT_KNOWN, ())
    return (found,)


def _of_binding(r: Resolver, binding: Binding, as_type: bool) -> Values:
    symbol, unit = binding.symbol, binding.symbol.unit
    defs = {index: unit.facts.definition(index) for index in binding.indexes}
    if len(defs) > 1:
        shy = {Kind.INTERFACE, Kind.TYPE}
        fitting = {
            i: d for i, d in defs.items() if (d.kind in TYPES if as_type else d.kind not in shy)
        }
        defs = fitting or defs
    found: list[Value] = []
    if functions := [
        i for i, d in defs.items() if d.kind in FUNCTIONS and not d.flags & Flag.SETTER
    ]:
        found.append(Function(unit, tuple(functions)))
    variables = [index for index, one in defs.items() if one.kind in VARIABLES]
    if variables:
        found += _of_variables(r, binding, variables)
    for one in defs.values():
        if one.kind in CLASSES or one.kind == Kind.NAMESPACE:
            nameless = one.flags & Flag.NAMELESS  # it shares the type parameters around it
            found.append(ClassOf(classes.own_instance(r, symbol) if nameless else Instance(symbol)))
        elif one.kind == Kind.TYPE_PARAMETER and one.value and one.value[0] == expr.TYPE_PARAMETER:
            found += classes.type_parameter(r, Site(unit, 0, 0), *one.value[1:])
        elif one.kind == Kind.TYPE_PARAMETER:
            found.append(ClassOf(Variable(symbol)))
        elif one.kind == Kind.TYPE:
            found += map(ClassOf, of_type(r, Site(unit, one.scope, one.position), one.type))
    return trimmed(merged(found))


def _of_variables(r: Resolver, binding: Binding, indexes: list[int]) -> Values:
    """A declared type holds for every assignment, but one after a vague type may be more exact."""
    unit = binding.symbol.unit
    declared: Values = ()
    for one in binding.symbol.definitions():
        if one.type and one.kind in VARIABLES and not _is_receiver(one.value):
            declared = of_type(r, Site(unit, one.scope, one.position), one.type)
            rebound = unit.facts.definition(indexes[0]).position != one.position
            vague = len(declared) != 1 or declared == NOT_KNOWN or one.flags & Flag.VARIADIC
            if not (rebound and vague) or binding.symbol.is_member():
                return declared
            break
    assigned = merged(
        v for index in indexes for v in r.once(_assigned, (unit, index), NOT_KNOWN, ())
    )
    return declared if declared and (not assigned or UNKNOWN in assigned) else assigned


def _is_receiver(e: Expr) -> bool:
    return bool(e) and (e[0] == expr.SELF or (e[0] == expr.CLASS_OF and _is_receiver(e[1])))


def _assigned(r: Resolver, unit: Unit, index: int) -> Values:
    one = unit.facts.definition(index)
    if one.kind == Kind.PARAMETER and (one.value is None or one.flags & Flag.OPTIONAL):
        return (Variable(symbol_of(unit, index)),)
    return value(r, Site(unit, one.scope, one.position), one.value)


def bound_of(r: Resolver, variable: Variable) -> Values:
    """What is known of a variable that nothing has filled in."""
    one = variable.symbol.definitions()[0]
    site = Site(variable.symbol.unit, one.scope, one.position)
    if one.kind == Kind.PARAMETER:
        found = (*value(r, site, one.value), UNKNOWN)
    else:
        found = r.once(_bound_of, (variable, site), NOT_KNOWN, ())
    return merged(
        UNKNOWN if isinstance(v, Variable) and v.symbol.kind() == Kind.PARAMETER else v
        for v in found
        if v != variable
    )


def _bound_of(r: Resolver, variable: Variable, site: Site) -> Values:
    bounds = of_type(r, site, variable.symbol.definitions()[0].type)
    return merged(b for v in bounds for b in (bound_of(r, v) if isinstance(v, Variable) else (v,)))


def _guarded(r: Resolver, site: Site, name: str, subject: Expr) -> Values:
    """The type that a test has shown `subject` to have here, if it has not been assigned since."""
    facts = site.unit.facts
    for guard in sorted(facts.file.guards[name], key=lambda guard: -guard.start):
        if guard.start <= site.position < guard.end and guard.subject == subject:
            if subject == name and (binding := names.in_scope(site, name)):
                later = [facts.definition(index) for index in binding.indexes]
                if all(guard.start <= one.position and one.end <= site.position for one in later):
                    return ()
            before = Site(site.unit, site.scope, guard.start - 1)
            found: Values = r.once(
                _guard_type, (before, facts.file.guards[name].index(guard), name), (), ()
            )
            return () if all(one is UNKNOWN for one in found) else found
    return ()


def _guard_type(r: Resolver, site: Site, number: int, name: str) -> Values:
    return of_type(r, site, site.unit.facts.file.guards[name][number].type)


def _nothing_known(r: Resolver, site: Site, e: Expr) -> Values:
    return NOT_KNOWN


def _attribute(r: Resolver, site: Site, e: Expr) -> Values:
    if e[2] in site.unit.facts.file.guards and (narrowed := _guarded(r, site, e[2], e)):
        return narrowed
    receivers = value(r, site, e[1])
    if e[2] == site.unit.language.class_member:
        return _classes_of(receivers)
    return members.value_of(r, receivers, e[2])


def _classes_of(values: Values) -> Values:
    return merged(
        ClassOf(v) if isinstance(v, Instance | OwnInstance | Variable) else UNKNOWN for v in values
    )


def _apply(r: Resolver, site: Site, e: Expr) -> Values:
    bases = value(r, site, e[1])
    if bases and all(isinstance(base, ClassOf) for base in bases):
        return tuple(map(ClassOf, of_type(r, site, e)))
    if bases and all(isinstance(base, Function) for base in bases):
        return bases
    return members.operate(r, bases, expr.INDEXED)


def _item(r: Resolver, site: Site, e: Expr) -> Values:
    found: list[Value] = []
    for base in value(r, site, e[1]):
        if isinstance(base, Tuple):
            found += base.items[e[2]] if e[2] < len(base.items) else ()
        else:
            indexed = members.operate(r, (base,), expr.INDEXED)
            found += members.operate(r, (base,), expr.ELEMENT) if indexed == NOT_KNOWN else indexed
    return merged(found)


def _denoted(r: Resolver, site: Site, e: Expr) -> Values:
    found = names.denoted(r, site, e)
    return _named(r, found, False) if found else ()


_VALUE: dict[int, Callable[[Resolver, Site, Expr], Values]] = {
    expr.ATTR: _attribute,
    expr.CALL: lambda r, site, e: calls.call(r, site, e),
    expr.INSTANCE: lambda r, site, e: of_type(r, site, e[1]),
    expr.APPLY: _apply,
    expr.UNION: lambda r, site, e: merged(v for arm in e[1:] for v in value(r, site, arm)),
    expr.TUPLE: lambda r, site, e: (
        Tuple(tuple(value(r, site, item) for item in e[1:]), site.unit.language),
    ),
    expr.ITEM: _item,
    expr.OPERATOR: lambda r, site, e: members.operate(r, value(r, site, e[1]), e[2]),
    expr.MODULE: lambda r, site, e: (names.module(r, site.unit, e[1]),),
    expr.BUILTIN: _denoted,
    expr.DEF: _denoted,
    expr.DOTTED: _denoted,
    expr.SELF: lambda r, site, e: (OwnInstance(symbol_of(site.unit, e[1])),),
    expr.SUPER: lambda r, site, e: (Super(symbol_of(site.unit, e[1])),),
    expr.CLASS_OF: lambda r, site, e: _classes_of(value(r, site, e[1])),
    expr.AT: lambda r, site, e: value(r, Site(site.unit, e[1], e[2]), e[3]),
    expr.ARGUMENT: lambda r, site, e: calls.expected(r, site, e[1], e[2]),
    expr.PARAMETER: lambda r, site, e: calls.parameter(r, value(r, site, e[1]), e[2]),
    expr.LITERAL: lambda r, site, e: (Literal(e[1]),),
    expr.REFINED: lambda r, site, e: narrowing.refined(
        r, value(r, site, e[1]), of_type(r, site, e[2]), e[3]
    ),
    expr.TAGGED: lambda r, site, e: narrowing.tagged(r, site, *e[1:]),
    expr.EXPECTED: lambda r, site, e: value(r, site, e[1]),
}

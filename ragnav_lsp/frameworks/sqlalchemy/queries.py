"""What a query or a statement selects, which its type arguments carry along a chain of calls."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind, Token
from ragnav_lsp.frameworks.sqlalchemy import models
from ragnav_lsp.inference import evaluate, members
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Symbol, enclosing_symbol, symbol_of
from ragnav_lsp.inference.values import (
    UNKNOWN,
    ClassOf,
    Function,
    Instance,
    SelfInstance,
    Tuple,
    TypeVar,
    Value,
    Values,
    union,
)


def selection(resolver: Resolver, arguments: Arguments, is_statement: bool) -> Values:
    """The result of `select(...)` or `query(...)`."""
    file = arguments.site.file
    entities = [_entity(arguments[key]) for key in arguments if isinstance(key, int)]
    first, row = entities[0] if entities else (UNKNOWN,), (Tuple(tuple(entities), file.semantics),)
    filtered = first
    if isinstance(column := arguments.expressions.get(0), expr.Attribute) and first == (UNKNOWN,):
        filtered = _entity(evaluate.as_value(resolver, arguments.site, column.base))
    if is_statement:
        return (Instance(models.stub_class(resolver, file, "Select", ""), (first, filtered, row)),)
    given = first if len(entities) == 1 else row
    return (Instance(models.stub_class(resolver, file, "Query"), (given, filtered)),)


def _entity(values: Values) -> Values:
    return union([each.instance if isinstance(each, ClassOf) else UNKNOWN for each in values])


def joined(resolver: Resolver, query: Instance | SelfInstance, arguments: Arguments) -> Values:
    """After a join, `filter_by` names the fields of what was joined."""
    given = arguments[0] if 0 in arguments.expressions else ()
    targets = models.mentioned(resolver, arguments.site.file, given)
    selected, _, *row = type_arguments(resolver, query)
    filtered = tuple(map(Instance, targets)) or (UNKNOWN,)
    return (Instance(query.cls, (selected, filtered, *row)),)


def rows_of(statement: Values) -> Values | None:
    """What SQLModel's `exec` yields for a statement of several entities."""
    for value in statement:
        for row in (
            value.arguments[2] if isinstance(value, Instance) and value.arguments[2:] else ()
        ):
            if isinstance(row, Tuple) and len(row.items) > 1:
                return (row,)
    return None


def of_model(resolver: Resolver, model: Instance | SelfInstance) -> Values:
    """The value of `Model.query`."""
    declared = members.read_named(resolver, model, "query_class")
    custom = [each.cls for each in _entity(declared) if isinstance(each, Instance)]
    cls = custom[0] if custom else models.stub_class(resolver, model.cls.file, "Query")
    return (Instance(cls, ((model,), (model,))),)


def type_arguments(resolver: Resolver, query: Instance | SelfInstance) -> tuple[Values, ...]:
    """A subclass of `Query` has no type parameters, and its instances carry these all the same."""
    if isinstance(query, Instance) and query.arguments:
        return query.arguments if len(query.arguments) > 1 else query.arguments * 2
    served = tuple(map(Instance, _models_served(resolver, query.cls))) or (UNKNOWN,)
    return (served, served)


def _models_served(resolver: Resolver, query_class: Symbol) -> list[Symbol]:
    """The models whose `query_class` it is."""
    if query_class.file.is_stub:
        return []
    served = []
    for file in resolver.files_with(Token.MEMBER, "query_class", query_class.file.semantics):
        for scope in file.facts.bindings("query_class"):
            model = enclosing_symbol(file, scope)
            if model.kind() == Kind.CLASS:
                declared = members.read_named(resolver, Instance(model), "query_class")
                served += [model] if ClassOf(Instance(query_class)) in declared else []
    return served


def with_model(resolver: Resolver, method: Value, query: Instance | SelfInstance) -> Value:
    """A method that a subclass inherits from `Query`, in terms of the subclass's model."""
    if not isinstance(method, Function):
        return method
    cls = models.stub_class(resolver, query.cls.file, "Query")
    parameters = [TypeVar(symbol_of(cls.file, index)) for index in cls.first().type_parameters]
    filled: dict[Value, Values] = dict(method.substitution)
    filled.update(zip(parameters, type_arguments(resolver, query), strict=False))
    return Function(method.file, method.indexes, method.is_bound, tuple(filled.items()))

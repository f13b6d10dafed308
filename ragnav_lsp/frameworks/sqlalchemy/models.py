"""Finds models by name, and works out what a relationship between two of them holds."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Final

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, ScopeKind
from ragnav_lsp.inference import calls, classes, members, names
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.meaning import symbols_of
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import all_parts
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, symbol_of
from ragnav_lsp.inference.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Literal,
    SelfInstance,
    Value,
    Values,
)

MODEL: Final = "sqlalchemy.model"
"""The link at a class that may be a model, and the rule for a name that should be one's."""
BACKREF: Final = "sqlalchemy.backref"
"""The link at the name of a backref, and the rule for its value."""
RELATED: Final = "sqlalchemy.related"
"""The rule for an instance of the model that an argument or an annotation names."""

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")


def named(resolver: Resolver, file: SourceFile, path: str) -> list[Symbol]:
    """The class of that name in the file, or else the models so named that lie nearest to it."""
    name = path.rpartition(".")[2]
    in_file = symbols_of(resolver, names.lookup(Site(file, 0, 0), name))
    if visible := [symbol for symbol in in_file if symbol.kind() == Kind.CLASS]:
        return visible
    links = resolver.links(MODEL, [name], ["python"])
    every = [Symbol(home, link.scope, name) for home, link in links if link.text == name]
    models = [cls for cls in every if "sqlalchemy" in classes.hierarchy(resolver, cls).frameworks]
    shared = {cls: len(posixpath.commonpath([file.path, cls.file.path])) for cls in models or every}
    return [cls for cls, count in shared.items() if count == max(shared.values())]


def mentioned(resolver: Resolver, file: SourceFile, values: Values) -> list[Symbol]:
    """The models that a class, a string, a lambda or a type such as `list["Order"]` stands for."""
    models: list[Symbol] = []
    for value in all_parts(values):
        if isinstance(value, Function):
            results = calls.results(resolver, (value,))
            models += mentioned(resolver, file, tuple(filter(_is_no_function, results)))
        elif isinstance(value, Literal):
            models += named(resolver, file, value.text)
        elif isinstance(value, External) and not value.module:
            models += named(resolver, file, value.name)
        elif isinstance(value, Instance | SelfInstance) and not value.cls.file.is_stub:
            models.append(value.cls)
    return list(dict.fromkeys(models))


def _is_no_function(value: object) -> bool:
    return not isinstance(value, Function)


def relationship_value(resolver: Resolver, arguments: Arguments) -> Values:
    if 0 not in arguments.expressions:
        return ()  # the annotation says what it holds
    values: list[Value] = []
    site, owner = arguments.site, _class_around(arguments.site)
    for target in mentioned(resolver, site.file, arguments[0]):
        values += _holding(
            resolver, target, arguments, _is_many(resolver, owner, target, arguments)
        )
    return tuple(values) or (UNKNOWN,)


def backref_value(resolver: Resolver, site: Site, owner: Expr, relationship: Expr) -> Values:
    """The other end of the relationship, which is many where this end is one."""
    forward = Arguments.of(resolver, site, relationship)
    (cls,) = symbols_of(resolver, names.resolve(resolver, site, owner))
    assert forward
    given = forward[0] if 0 in forward.expressions else ()
    target = next(iter(mentioned(resolver, site.file, given)), None)
    is_many = _is_many(resolver, cls, target, forward) if target else None
    if "secondary" not in forward.expressions and is_many is not None:
        is_many = not is_many
    options = Arguments.of(resolver, site, forward.expressions["backref"])
    if options and "remote_side" in options.expressions:
        is_many = False
    return _holding(resolver, cls, options, is_many)


def _class_around(site: Site) -> Symbol | None:
    scope = site.scope
    while scope > 0:
        around = site.file.facts.scope(scope)
        if around.kind == ScopeKind.MEMBERS and around.owner >= 0:
            return symbol_of(site.file, around.owner)
        scope = around.parent
    return None


def _holding(
    resolver: Resolver, model: Symbol, options: Arguments | None, is_many: bool | None
) -> Values:
    """One instance of the model, a collection of them, or either if the code does not say."""
    given, semantics = options.expressions if options else {}, model.file.semantics
    instance = Instance(model)
    loading = given.get("lazy")
    if isinstance(loading, expr.Literal) and loading.text in ("dynamic", "write_only"):
        name = "Query" if loading.text == "dynamic" else "WriteOnlyMapped"
        return (Instance(stub_class(resolver, model.file, name), ((instance,), (instance,))),)
    collection = Instance(Symbol(semantics.prelude, 0, "list"), ((instance,),))
    # The facts do not tell `uselist=True` from `uselist=False`.
    if is_many is None or "uselist" in given:
        return (instance, collection)
    return (collection,) if is_many else (instance,)


def stub_class(resolver: Resolver, file: SourceFile, name: str, module: str = "orm") -> Symbol:
    stub = resolver.stub(file.semantics, f"sqlalchemy.{module}".rstrip("."))
    assert stub
    return Symbol(stub, 0, name)


def _is_many(
    resolver: Resolver, owner: Symbol | None, target: Symbol, arguments: Arguments
) -> bool | None:
    """SQLAlchemy goes by which table has the foreign key. None if we cannot tell."""
    if "secondary" in arguments.expressions:
        return True
    if owner is None:
        return None
    if owner == target:
        return "remote_side" not in arguments.expressions
    is_many = _refers_to(resolver, target, owner)
    return None if is_many == _refers_to(resolver, owner, target) else is_many


def _refers_to(resolver: Resolver, model: Symbol, other: Symbol) -> bool:
    tables = members.read_named(resolver, Instance(other), "__tablename__")
    spellings = {table.text for table in tables if isinstance(table, Literal)}
    spellings = {other.name, *(spellings or [_WORD_START.sub("_", other.name).lower()])}
    return any(
        table in spellings
        for ancestor in classes.hierarchy(resolver, model).ancestors
        for member in classes.own_members(resolver, ancestor)
        for table in _tables_referred_to(member.first().value)
    )


def _tables_referred_to(column: Expr) -> Iterator[str]:
    """Those of `Column(ForeignKey("table.id"))`, and the class of `ForeignKey(Model.id)`."""
    for option in column.arguments if isinstance(column, expr.Call) else ():
        if isinstance(option, expr.Call) and expr.callee_name(option) == "ForeignKey":
            match option.arguments:
                case (expr.Literal(text), *_):
                    yield text.rpartition(".")[0].rpartition(".")[2]
                case (expr.Attribute(base), *_):
                    yield expr.last_name(base)

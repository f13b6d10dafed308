"""A class's ancestors, its type parameters, and the members that it declares itself."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import CLASSES, Def, Kind
from ragnav_lsp.inference import evaluate, modules, names
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import bounded, substitute, type_variables
from ragnav_lsp.inference.symbols import Body, Site, SourceFile, Symbol, site_of, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Instance,
    SelfInstance,
    Substitution,
    Tuple,
    TypeVar,
    Value,
    Values,
)


class Hierarchy(Struct, frozen=True):
    """`ancestors` is the order in which members are sought, the class itself first.

    It gives the type arguments of each ancestor in terms of the class's own `parameters`.
    """

    ancestors: dict[Symbol, Substitution]
    parameters: tuple[TypeVar, ...] = ()
    bases: Values = ()
    externals: tuple[External, ...] = ()
    """The ancestors that lie outside the repository and have no stub."""
    is_cut_short: bool = False
    frameworks: tuple[str, ...] = ()
    """The frameworks whose stubs are among the ancestors, or whose reader gave one a base."""

    def library_ancestors(self) -> list[str]:
        """The names of the ancestors that a dependency declares, with or without a stub."""
        stubbed = [cls.name for cls in self.ancestors if cls.file.framework]
        return [base.last_name for base in self.externals] + stubbed

    @property
    def leaves_repository(self) -> bool:
        """Whether the class may have members that we cannot see."""
        return bool(self.externals) or any(cls.file.is_stub for cls in self.ancestors)


@memoized(on_cycle=Hierarchy({}), on_limit=Hierarchy({}, is_cut_short=True))
def hierarchy(resolver: Resolver, cls: Symbol) -> Hierarchy:
    bases: list[Value] = []
    declared_parameters: list[TypeVar] = []
    frameworks: list[str] = []
    for file, part in _parts(resolver, cls):
        if not declared_parameters:
            declared_parameters = [TypeVar(symbol_of(file, i)) for i in part.type_parameters]
        for base in part.bases:
            bases += evaluate.as_type(resolver, site_of(file, part), base)
            if isinstance(base, expr.Computed):
                frameworks.append(base.rule.partition(".")[0])
    arguments: dict[Symbol, Substitution] = {cls: {}}
    externals = [base for base in bases if isinstance(base, External)]
    is_cut_short = OVER_BUDGET in bases
    instances = [instance for base in bases if (instance := as_instance(resolver, base))]
    for instance in instances:
        above, given = hierarchy(resolver, instance.cls), arguments_of(resolver, instance)
        externals += above.externals
        frameworks += above.frameworks
        is_cut_short |= above.is_cut_short
        for ancestor, inherited in above.ancestors.items():
            if ancestor not in arguments:
                is_base = ancestor == instance.cls
                arguments[ancestor] = given if is_base else _compose(inherited, given)
    order = cls.file.semantics.linearize(cls, [instance.cls for instance in instances])
    stubbed = [each.file.framework for each in order if each.file.framework]
    return Hierarchy(
        {ancestor: arguments.get(ancestor, {}) for ancestor in order},
        tuple(declared_parameters or _implied_parameters(bases)),
        tuple(bases),
        tuple(dict.fromkeys(externals)),
        is_cut_short,
        tuple(dict.fromkeys(stubbed + frameworks)),
    )


def _parts(resolver: Resolver, cls: Symbol) -> list[tuple[SourceFile, Def]]:
    """The definitions that together make up a class, of which each may list bases."""
    parts = [(cls.file, own) for own in cls.definitions() if own.kind in CLASSES]
    for file, scope in bodies(resolver, cls):
        owner = file.facts.scope(scope).owner
        if owner >= 0 and symbol_of(file, owner) != cls:
            parts.append((file, file.facts.definition(owner)))
    return parts


def _compose(inner: Substitution, outer: Substitution) -> Substitution:
    return {variable: bounded(substitute(values, outer)) for variable, values in inner.items()}


def _implied_parameters(bases: list[Value]) -> list[TypeVar]:
    """Those that a marker such as `Generic[K, V]` lists, or else all that the bases mention."""
    markers = [
        base
        for base in bases
        if isinstance(base, Instance) and base.cls.file.is_stub
        if not base.cls.first().type_parameters
    ]
    mentioned = type_variables(tuple(markers)) or type_variables(tuple(bases))
    return [each for each in dict.fromkeys(mentioned) if each.symbol.kind() == Kind.TYPE_PARAMETER]


def derives_from_external(resolver: Resolver, cls: Symbol, name: str) -> bool:
    return any(base.last_name == name for base in hierarchy(resolver, cls).externals)


def as_instance(resolver: Resolver, value: Value) -> Instance | None:
    """The value as an instance of a class with its type arguments, if it is one."""
    if isinstance(value, Tuple):
        return tuple_instance(value)
    if isinstance(value, SelfInstance):
        return generic_instance(resolver, value.cls)
    return value if isinstance(value, Instance) else None


def generic_instance(resolver: Resolver, cls: Symbol) -> Instance:
    """An instance as the class's own code sees it, with its type parameters still open."""
    return Instance(cls, tuple((parameter,) for parameter in hierarchy(resolver, cls).parameters))


def tuple_instance(value: Tuple) -> Instance:
    contents = tuple(dict.fromkeys(content for item in value.items for content in item))
    return Instance(Symbol(value.semantics.prelude, 0, value.semantics.tuple_class), (contents,))


def arguments_of(resolver: Resolver, instance: Instance) -> Substitution:
    parameters = hierarchy(resolver, instance.cls).parameters
    return fill_parameters(resolver, parameters, instance.arguments)


def fill_parameters(
    resolver: Resolver, parameters: Sequence[TypeVar], given: tuple[Values, ...]
) -> Substitution:
    """Pairs type parameters with arguments, and gives those that are left out their defaults."""
    substitution: dict[Value, Values] = dict(zip(parameters, given, strict=False))
    for left_out in parameters[len(given) :]:
        substitution[left_out] = substitute(default_of(resolver, left_out), substitution)
    return substitution


@memoized(on_cycle=(UNKNOWN,), on_limit=(OVER_BUDGET,))
def default_of(resolver: Resolver, parameter: TypeVar) -> Values:
    """What a type parameter stands for when nothing says: its default, or else its bound."""
    definition = parameter.symbol.first()
    site = site_of(parameter.symbol.file, definition)
    if definition.value:
        return evaluate.as_value(resolver, site, definition.value)
    return evaluate.as_type(resolver, site, definition.type)


def arguments_as(resolver: Resolver, value: Value, ancestor: Symbol) -> Substitution | None:
    """The type arguments that a value has as an instance of `ancestor`; None if it is not one."""
    if (instance := as_instance(resolver, value)) is None:
        return None
    if (inherited := hierarchy(resolver, instance.cls).ancestors.get(ancestor)) is None:
        return None
    given = arguments_of(resolver, instance)
    return given if ancestor == instance.cls else _compose(inherited, given)


def type_parameter(resolver: Resolver, site: Site, generic: str, index: int) -> Values:
    """A type parameter of the class that is named `generic` at `site`."""
    for target in names.lookup(site, generic):
        if isinstance(target, Binding):
            parameters = hierarchy(resolver, target.symbol).parameters
            return tuple(map(ClassOf, parameters[index : index + 1]))
    return (UNKNOWN,)


@memoized(on_cycle=[], on_limit=[])
def bodies(resolver: Resolver, cls: Symbol) -> list[Body]:
    return cls.file.semantics.bodies(cls)


def declared(resolver: Resolver, cls: Symbol, name: str) -> list[Binding]:
    """The members of that name which the class declares itself."""
    return [
        Binding(Symbol(file, scope, name), indexes)
        for file, scope in bodies(resolver, cls)
        if (indexes := file.facts.bindings(name).get(scope))
    ]


def own_members(resolver: Resolver, cls: Symbol) -> list[Symbol]:
    """All the members that the class declares itself."""
    by_body = (_symbols_by_scope(resolver, f).get(scope, {}) for f, scope in bodies(resolver, cls))
    return [member for in_body in by_body for member in in_body]


@cached
def _symbols_by_scope(resolver: Resolver, file: SourceFile) -> dict[int, dict[Symbol, None]]:
    table: dict[int, dict[Symbol, None]] = {}
    for index, definition in enumerate(file.facts.definitions()):
        table.setdefault(definition.scope, {})[symbol_of(file, index)] = None
    return table


def owner_of(resolver: Resolver, member: Symbol) -> Symbol | None:
    """The class that declares `member`."""
    if not member.is_member():
        return None
    scope = member.file.facts.scope(member.scope)
    if scope.owner >= 0:
        return member.file.semantics.whole_of(symbol_of(member.file, scope.owner))
    site = Site(member.file, scope.parent, member.first().position)
    for target in names.resolve(resolver, site, scope.target or scope.attached_to):
        if isinstance(target, Binding):
            return target.symbol
    return None


def redeclarations_in_module(resolver: Resolver, symbol: Symbol) -> list[Symbol]:
    """The symbol, and the same one in a stub of its module or in a file for another platform."""
    same: list[Symbol] = []
    if symbol.scope == 0:
        others = (Symbol(f, 0, symbol.name) for f in modules.package_files(resolver, symbol.file))
        same = [other for other in others if other.indexes() and other.kind() == symbol.kind()]
    elif owner := owner_of(resolver, symbol):
        owners = owner.file.semantics.redeclarations(owner)
        same = [own.symbol for cls in owners for own in declared(resolver, cls, symbol.name)]
    return list(dict.fromkeys([symbol, *same])) if symbol.only < 0 else [symbol]

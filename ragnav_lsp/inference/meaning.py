"""What one use of a name refers to. This is the question that search asks of inference."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Kind, Role, ScopeKind, Use
from ragnav_lsp.facts.receiver import (
    Bare,
    Denotes,
    FieldOf,
    Interpreted,
    KeyOf,
    KeywordOf,
    NameMatch,
)
from ragnav_lsp.inference import (
    calls,
    evaluate,
    externals,
    members,
    modules,
    names,
    overloads,
)
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, module_symbol, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Function,
    Instance,
    Module,
    Reason,
    SelfInstance,
    Super,
    Unknown,
    Value,
    Values,
)


class Meaning(Struct, frozen=True):
    symbols: tuple[Symbol, ...] = ()
    """What the name resolves to."""
    receivers: tuple[Symbol | External, ...] = ()
    """The receiver's declared types. At run time a subtype's member may be the one meant."""
    unknown: Reason | None = None
    """Why the receiver may also be of any other class, if it may."""
    name_matches: tuple[Symbol, ...] = ()
    """What the name may mean by its spelling alone, the likeliest first."""
    is_likely: bool = False
    """One of `name_matches` is meant: it is the only one, or they are overloads that all fit."""


NOTHING = Meaning()


def meaning_of(resolver: Resolver, file: SourceFile, name: str, use: Use) -> Meaning:
    site = Site(file, use.scope, use.position)
    meaning = _by_receiver(resolver, site, name, use)
    if use.call and any(map(_is_overload, meaning.symbols)):
        meaning = _by_arguments(resolver, site, use, meaning)
    if meaning.unknown == Reason.BUDGET:
        resolver.cut_short.add(file.path)
    return meaning


def _by_receiver(resolver: Resolver, site: Site, name: str, use: Use) -> Meaning:
    semantics, receiver = site.file.semantics, use.receiver
    key = semantics.lookup_key(name, use)
    match receiver:
        case Bare():
            if semantics.implicit_receiver and (own := semantics.implicit_receivers(site, key)):
                return on_values(resolver, site, own, key)
            targets = names.lookup(site, key)
            meaning = _of_targets(resolver, site, name, targets)
            is_unbound = meaning == NOTHING and (
                UNKNOWN in targets or all(isinstance(t, External) for t in targets)
            )
            return semantics.resolve_unbound(site, name, use) if is_unbound else meaning
        case NameMatch():
            return semantics.resolve_unbound(site, name, use)
        case Denotes():
            return _of_targets(resolver, site, name, names.resolve(resolver, site, receiver.target))
        case KeywordOf():
            callees = evaluate.as_value(resolver, site, receiver.callee)
            parameters = calls.keyword_targets(resolver, callees, name)
            if use.call and len(parameters) > 1:
                chosen = overloads_called(resolver, site, use.call)
                theirs = {symbol_of(f.file, i) for f in chosen for i in f.first().parameters}
                parameters = [parameter for parameter in parameters if parameter in theirs]
            return Meaning(_without_stubs(parameters), unknown=_budget_in(callees))
        case KeyOf():
            containers = evaluate.as_value(resolver, site, receiver.container)
            meaning = semantics.resolve_key(site, name, containers)
            return replace(meaning, unknown=_budget_in(containers) or meaning.unknown)
        case Interpreted():
            return resolver.plugin(receiver.rule).interpret(site, name, receiver)
        case FieldOf():
            return _only_certain(of_member(resolver, site, receiver.expected, name))
    meaning = of_member(resolver, site, receiver, key)
    if use.role == Role.IMPORT and not meaning.symbols:
        return replace(_only_certain(meaning), symbols=_import_at(site, name))
    return _only_certain(meaning) if isinstance(receiver, expr.Dotted) else meaning


def _of_targets(resolver: Resolver, site: Site, name: str, targets: Values) -> Meaning:
    """A name that is imported from outside stands for its import, as far as we can follow it."""
    if OVER_BUDGET in targets:
        return Meaning(symbols_of(resolver, targets), unknown=Reason.BUDGET)
    if symbols := symbols_of(resolver, targets):
        return Meaning(symbols)
    binding = names.in_scope(site, name)
    if binding and site.file.facts.definition(binding.indexes[-1]).kind == Kind.ALIAS:
        return Meaning((binding.symbol,))
    return NOTHING


def _import_at(site: Site, name: str) -> tuple[Symbol, ...]:
    facts = site.file.facts
    indexes = facts.bindings(name).get(site.scope, ())
    is_bound_here = any(facts.definition(index).position == site.position for index in indexes)
    return (Symbol(site.file, site.scope, name),) if is_bound_here else ()


def _only_certain(meaning: Meaning) -> Meaning:
    return Meaning(
        meaning.symbols, unknown=Reason.BUDGET if meaning.unknown == Reason.BUDGET else None
    )


def _budget_in(values: Values) -> Reason | None:
    return Reason.BUDGET if OVER_BUDGET in values else None


def of_member(resolver: Resolver, site: Site, receiver: expr.Expr, name: str) -> Meaning:
    return on_values(resolver, site, evaluate.as_value(resolver, site, receiver), name)


def on_values(resolver: Resolver, site: Site, receivers: Values, name: str) -> Meaning:
    """What `name` means as a member of any of `receivers`."""
    targets: list[Value] = []
    declared_as: dict[Symbol | External, None] = {}
    reasons: list[Reason] = []
    may_be_mixed_in = not receivers
    for receiver in receivers:
        found = members.find_at(resolver, site, receiver, name)
        for member in found:
            targets.append(member.target)
            holder = member.receiver
            if isinstance(member.target, Unknown):
                reasons.append(member.target.reason)
            elif isinstance(holder, (Instance, SelfInstance)):
                if not member.is_exact:
                    declared_as[holder.cls] = None
            elif isinstance(holder, External):
                if holder.is_instance:
                    declared_as[holder] = None
                if externals.may_be_ours(holder, site.file.semantics):
                    reasons.append(Reason.EXTERNAL)
        cls = None if found else _class_of(receiver)
        if cls and (cls.file.framework or not cls.file.is_stub):
            declared_as[cls] = None  # a subclass may have the member
            may_be_mixed_in |= cls.file.semantics.may_gain_members(cls)
    symbols = symbols_of(resolver, targets)
    if may_be_mixed_in and not symbols:
        reasons.append(Reason.DYNAMIC)
    reason = max(reasons, default=None)
    if reason == Reason.EXTERNAL and is_library_member(site.file, name):
        reason = None
    return Meaning(symbols, tuple(declared_as), reason)


def _class_of(receiver: Value) -> Symbol | None:
    if isinstance(receiver, ClassOf):
        receiver = receiver.instance
    return receiver.cls if isinstance(receiver, (Instance, SelfInstance, Super)) else None


def is_library_member(file: SourceFile, name: str) -> bool:
    """Whether the language's prelude knows a member of that name."""
    facts = file.semantics.prelude.facts
    return any(facts.scope(scope).kind == ScopeKind.MEMBERS for scope in facts.bindings(name))


def _is_overload(symbol: Symbol) -> bool:
    return symbol.only >= 0 and symbol.kind() in FUNCTIONS


def _by_arguments(resolver: Resolver, site: Site, use: Use, meaning: Meaning) -> Meaning:
    """Keeps the overloads that the call chooses. If it may be any of several, none is certain."""
    chosen = overloads_called(resolver, site, use.call)
    if not chosen:
        return meaning
    ours = tuple(symbol for symbol in meaning.symbols if symbol in chosen)
    if len(chosen) > 1 and not site.file.semantics.are_all_meant(chosen):
        return replace(meaning, symbols=(), name_matches=ours, is_likely=True)
    return replace(meaning, symbols=ours) if ours or chosen[0].file.is_stub else meaning


def overloads_called(resolver: Resolver, site: Site, call: expr.Expr) -> list[Symbol]:
    """The functions or constructors that a call may run, those of stubs included."""
    if (arguments := Arguments.of(resolver, site, call)) is None:
        return []
    callees = evaluate.as_value(resolver, arguments.site, arguments.call.callee)
    functions = (f for f in calls.functions_called(resolver, callees) if isinstance(f, Function))
    chosen = overloads.choose(functions, arguments)
    return list(dict.fromkeys(symbol_of(each.function.file, each.def_index) for each in chosen))


def symbols_of(resolver: Resolver, targets: Iterable[Value]) -> tuple[Symbol, ...]:
    """The repository's own symbols among what some names lead to."""
    symbols: list[Symbol] = []
    for target in targets:
        if isinstance(target, Binding):
            symbols += target.symbols()
        elif isinstance(target, Module):
            symbols += [
                module_symbol(f) for f in modules.files_of(resolver, target) if not f.is_stub
            ]
    return _without_stubs(symbols)


def _without_stubs(symbols: list[Symbol]) -> tuple[Symbol, ...]:
    return tuple(dict.fromkeys([symbol for symbol in symbols if not symbol.file.is_stub]))

"""What `receiver.Name` selects at a site: a visible member, an extension method, or a library's."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind, Token
from ragnav_lsp.inference import (
    bindings,
    calls,
    classes,
    generics,
    meaning,
    members,
    name_matching,
)
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.substitution import substitute, type_variables
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, symbols_named
from ragnav_lsp.inference.values import (
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Function,
    Instance,
    Module,
    Reach,
    SelfInstance,
    Signature,
    Super,
    Unknown,
    Value,
    Values,
)
from ragnav_lsp.languages.csharp import (
    access,
    conversions,
    inheritance,
    keys,
    namespaces,
    overloading,
)
from ragnav_lsp.languages.csharp.conversions import Fit
from ragnav_lsp.languages.csharp.keys import Key

_OF_NULLABLE = ("Value", "GetValueOrDefault")


def select(resolver: Resolver, site: Site, receiver: Value, text: str, own: Members) -> Members:
    """`own` are the members that the receiver's type declares or inherits."""
    key = keys.parse(text)
    if isinstance(receiver, Module):
        return tuple(map(Member, _in_namespace(resolver, site.file, receiver.name, text)))
    if not own and (inner := conversions.underlying(receiver)):  # as a pattern or `new()` sees it
        return members.find_at(resolver, site, inner[0], text) or _extensions(
            resolver, site, receiver, key
        )
    if isinstance(receiver, External):
        own = _of_external(site.file, receiver, text, own)
    elif isinstance(receiver, Signature) and key.name == "Invoke":
        return (Member(own[0].target, value=(receiver,)),)
    else:
        others = (members.find(resolver, receiver, each) for each in keys.alternatives(text))
        own = access.visible(resolver, site, own or next(filter(None, others), ()))
        own = _static_or_not(receiver, own)
    if key.is_type or key.name == keys.CONSTRUCTORS:
        return own
    declared = tuple(member for member in own if isinstance(member.target, Binding))
    if declared and not _is_method(declared[0]):
        return own
    if methods := (*declared, *_extensions(resolver, site, receiver, key)):
        has_ours = any(isinstance(m.target, Binding) and not _is_in_stub(m) for m in methods)
        is_open = key.is_called and has_ours and _may_have_unseen(resolver, receiver)
        return (*methods, _unseen(site.file)) if is_open else methods
    return own or _undeclared(resolver, receiver, key)


def _is_method(member: Member) -> bool:
    return isinstance(member.target, Binding) and member.target.symbol.kind() == Kind.METHOD


def _is_in_stub(member: Member) -> bool:
    return isinstance(member.target, Binding) and member.target.symbol.file.is_stub


def _static_or_not(receiver: Value, own: Members) -> Members:
    """Of overloads, a class has the static ones and an instance the others."""
    if len(own) < 2 or not isinstance(receiver, (ClassOf, Instance)):
        return own
    through_class = isinstance(receiver, ClassOf)
    return tuple(member for member in own if access.is_static(member) == through_class) or own


def _in_namespace(resolver: Resolver, file: SourceFile, namespace: str, text: str) -> Values:
    """A library may add to a namespace that the repository declares too."""
    for key in map(keys.parse, keys.alternatives(text)):
        if targets := namespaces.member(resolver, file, namespace, key):
            return targets
    return _of_library(file, f"{namespace}.{text.strip('[?')}".lstrip("."))


def _of_library(file: SourceFile, full_name: str) -> Values:
    is_standard = full_name.startswith("System") and "." in full_name
    key = keys.parse(full_name.rpartition(".")[2])
    stubbed = namespaces.in_stub(file.semantics.prelude, key) if is_standard else ()
    return stubbed or (External("", full_name, Reach.NEVER),)


def _of_external(file: SourceFile, receiver: External, text: str, own: Members) -> Members:
    """A library's generic method may return whatever type it is given."""
    key = keys.parse(text)
    if key.is_called and receiver.reach == Reach.NEVER:
        method = External("", keys.of_call(key.name), Reach.NEVER)
        value: Values | None = (UNKNOWN,) if key.arity else None
        if key.name == "ToString":
            value = (Signature((), (Instance(Symbol(file.semantics.prelude, 0, "String")),)),)
        return (Member(method, receiver=receiver, value=value),)
    if receiver.is_instance:
        return own
    return tuple(map(Member, _of_library(file, f"{receiver.name}.{text.strip('[?')}")))


def _may_have_unseen(resolver: Resolver, receiver: Value) -> bool:
    holder = receiver.instance if isinstance(receiver, ClassOf) else receiver
    if isinstance(holder, (Instance, SelfInstance, Super)):
        return classes.hierarchy(resolver, holder.cls).leaves_repository
    return True


def _unseen(file: SourceFile) -> Member:
    cls = Symbol(file.semantics.prelude, 0, overloading.UNSEEN)
    (method,) = (each for each in symbols_named(cls.file, cls.name) if each.is_member())
    return Member(namespaces.binding_of(method))


def _undeclared(resolver: Resolver, receiver: Value, key: Key) -> Members:
    """A member of a generic `T?`, or one that a stub leaves out or a library's base class has."""
    outside = External("", keys.of_call(key.name) if key.is_called else key.name, Reach.NEVER)
    if key.name in _OF_NULLABLE and inheritance.is_value_type(receiver):
        value = Signature((), (receiver,)) if key.is_called else receiver
        return (Member(outside, value=(value,)),)
    holder = overloading.widened(receiver.instance if isinstance(receiver, ClassOf) else receiver)
    if not isinstance(holder, (Instance, SelfInstance, Super)) or key.arity:
        return ()
    hierarchy = classes.hierarchy(resolver, holder.cls)
    is_generic = any(
        cls.file.is_stub and cls.first().type_parameters for cls in hierarchy.ancestors
    )
    may_hold_ours = is_generic and conversions.built_in(holder) != "String"
    if may_hold_ours or any(base.reach != Reach.NEVER for base in hierarchy.externals):
        return ()
    return (Member(outside, receiver=holder),) if hierarchy.leaves_repository else ()


# Extension methods


def _extensions(resolver: Resolver, site: Site, receiver: Value, key: Key) -> Members:
    """Those in scope that suit the receiver, with it as their first argument.

    If the receiver's type is in doubt, one counts only if nothing else is known to have its name.
    """
    if isinstance(receiver, (ClassOf, Super)):
        return ()
    is_unknown = isinstance(receiver, Unknown)
    bound = [
        _bind(resolver, extension, overloading.widened(receiver))
        for extension in _in_scope(resolver, site, key.name)
        if not (is_unknown and extension.file.is_stub)
    ]
    least = Fit.IMPLICIT if any(fit == Fit.EXACT for _, fit in bound) else Fit.MAYBE
    return tuple(
        member
        if fit > Fit.MAYBE or _is_in_stub(member) or not _has_rivals(resolver, site, receiver, key)
        else Member(UNKNOWN)
        for member, fit in bound
        if fit >= least
    )


def _in_scope(resolver: Resolver, site: Site, name: str) -> list[Symbol]:
    """Those of the projects that the site's own refers to hide those of others."""
    semantics, imported = site.file.semantics, namespaces.in_scope(resolver, site)
    ours = [
        extension
        for extension in name_matching.global_symbols(resolver, semantics, name)
        if (owner := classes.owner_of(resolver, extension))
        if namespaces.namespace_at(owner.file, owner.scope) in imported.namespaces
        or ClassOf(Instance(owner)) in imported.classes
        if access.can_use(resolver, site, extension)
    ]
    ours = [extension for extension in ours if namespaces.sees(site.file, extension.file)] or ours
    stubs = (resolver.stub(semantics, each) for each in dict.fromkeys(imported.namespaces) if each)
    named = (
        own for stub in (semantics.prelude, *stubs) if stub for own in symbols_named(stub, name)
    )
    return [*ours, *(own for own in named if own.is_member() and own.has_flag(Flag.GLOBAL))]


def _bind(resolver: Resolver, extension: Symbol, receiver: Value) -> tuple[Member, Fit]:
    declared = inheritance.declared_type(resolver, inheritance.parameters_of(extension)[0])
    wanted: set[Value] = set(type_variables(declared))
    inferred: dict[Value, Values] = {}
    if wanted:
        generics.unify(resolver, declared, (receiver,), wanted, inferred)
    fit = conversions.of(resolver, (receiver,), substitute(declared, inferred), is_standard=True)
    for variable in type_variables(declared):
        for bound in (
            bindings.upper_bound(resolver, variable) if variable.symbol.first().type else ()
        ):
            given = inferred.get(variable, ())
            fit = min(fit, conversions.of(resolver, given, substitute((bound,), inferred), True))
        if isinstance(receiver, External):
            inner = members.operate(resolver, (receiver,), expr.ELEMENT)
            inferred.setdefault(variable, inner)
    function = Function(extension.file, extension.indexes(), True, tuple(inferred.items()))
    is_property = extension.kind() == Kind.PROPERTY
    value = calls.results(resolver, (function,)) if is_property else (function,)
    return Member(namespaces.binding_of(extension), value=value), fit


def _has_rivals(resolver: Resolver, site: Site, receiver: Value, key: Key) -> bool:
    """Whether a standard type has a member of that name, or a type of ours that it may be."""
    if meaning.is_library_member(site.file, key.name):
        return True
    return isinstance(receiver, Unknown) and _is_a_member(resolver, site.file.semantics, key.name)


@cached
def _is_a_member(resolver: Resolver, semantics: Semantics, name: str) -> bool:
    files = resolver.files_with(Token.MEMBER, name, semantics)
    named = (symbol for file in files for symbol in symbols_named(file, name))
    return any(symbol.is_member() and not symbol.has_flag(Flag.GLOBAL) for symbol in named)

"""What a template's variable leads to, and its attributes.

A variable comes from each view that renders the template, from each template that includes or
extends it, and else from the globals. It is unknown as well wherever one of those cannot be read.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Link, Token
from ragnav_lsp.facts.position import END_OF_FILE
from ragnav_lsp.frameworks.templates import kinds, links, registry
from ragnav_lsp.inference import calls, classes, evaluate, members, names
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    ClassOf,
    External,
    Function,
    Instance,
    Reach,
    SelfInstance,
    Unknown,
    Value,
    Values,
    union,
)
from ragnav_lsp.languages.python import PYTHON
from ragnav_lsp.languages.templates import builtins, rules


def lookup(resolver: Resolver, template: SourceFile, name: str) -> Values:
    """For a name that the template does not bind."""
    for parent in links.ancestors(resolver, template):
        if binding := names.in_scope(Site(parent, 0, END_OF_FILE), name):
            return names.follow(resolver, binding)
    if name in builtins.VARIABLES:
        return (External("", name, Reach.NEVER),)
    supplied = _supplied(resolver, template, name)
    if OVER_BUDGET in supplied or not all(isinstance(each, Unknown) for each in supplied):
        return supplied
    return _global(resolver, name) or (UNKNOWN,)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _supplied(resolver: Resolver, template: SourceFile, name: str) -> Values:
    """Nothing if all that lead to the template are known to leave the name out."""
    targets: list[Value] = []
    is_reached = False
    for kind in (*links.IN_PYTHON, rules.EXTENDS, rules.INCLUDE):
        for file, link, is_certain in links.links_to_template(resolver, template, kind):
            if not links.is_vague(link):
                is_reached = True
                targets += _passed(resolver, file, link, name) if is_certain else (UNKNOWN,)
    return union(targets) if is_reached else (UNKNOWN,)


def _passed(resolver: Resolver, file: SourceFile, link: Link, name: str) -> Values:
    if link.kind == kinds.MENTION:
        contexts = [(file, link), *links.helpers_called(resolver, file, link)]
        given = (_in_context(resolver, f, each.attribute("context"), name) for f, each in contexts)
        return _surest(target for targets in given for target in targets)
    if link.kind in (kinds.RENDER, kinds.IMPLIED):
        return _in_context(resolver, file, link.attribute("context"), name)
    binding = names.in_scope(Site(file, link.scope, END_OF_FILE), name)
    if link.kind == rules.INCLUDE and not (binding and binding.symbol.scope == link.scope):
        if link.attribute("only") is not None:
            return ()
        binding = names.in_scope(Site(file, link.scope, link.position), name)
    return names.follow(resolver, binding) if binding else _supplied(resolver, file, name)


def _in_context(resolver: Resolver, file: SourceFile, context: Expr, name: str) -> Values:
    """A key that is spelled out hides whatever the rest of the context has under that name."""
    parts = context.alternatives if isinstance(context, expr.Union) else (context,)
    targets: list[Value] = []
    for part in parts:
        if isinstance(part, expr.Defined) and file.facts.definition(part.index).name == name:
            targets += registry.follow_entry(resolver, file, part)
    if targets:
        return union(targets)
    return _surest(target for part in parts for target in _in_part(resolver, file, part, name))


def _surest(targets: Iterable[Value]) -> Values:
    every = union(targets)
    return tuple(target for target in every if target != UNKNOWN) or every


def _in_part(resolver: Resolver, file: SourceFile, part: Expr, name: str) -> Iterator[Value]:
    match part:
        case expr.Self():
            yield from _of_view(resolver, symbol_of(file, part.cls), name)
        case expr.At(scope, position, kinds.LOCALS):
            binding = names.in_scope(Site(file, scope, position), name)
            yield from [binding] if binding and binding.symbol.is_local() else ()
        case expr.At(scope, position, expr.Call(callee)):
            for value in evaluate.as_value(resolver, Site(file, scope, position), callee):
                yield from _of_callee(resolver, value, name)
        case None:
            yield UNKNOWN


def _of_callee(resolver: Resolver, callee: Value, name: str) -> Values:
    if isinstance(callee, ClassOf) and isinstance(callee.instance, Instance):
        return _of_view(resolver, callee.instance.cls, name)
    if isinstance(callee, Function):
        function = symbol_of(callee.file, callee.indexes[0])
        if function in _contexts(resolver, callee.file):
            return _given_by(resolver, function, name)
    return (UNKNOWN,)


def _of_view(resolver: Resolver, cls: Symbol, name: str) -> Values:
    """A subclass, or a base that we do not see, may add any variable."""
    if name == "view":
        return (SelfInstance(cls),)
    for ancestor in classes.hierarchy(resolver, cls).ancestors:
        if (targets := _given_by(resolver, ancestor, name)) not in ((), (UNKNOWN,)):
            return targets
    return (UNKNOWN,)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _given_by(resolver: Resolver, owner: Symbol, name: str) -> Values:
    context = expr.union(_contexts(resolver, owner.file).get(owner, ()))
    return _in_context(resolver, owner.file, context, name)


@cached
def _contexts(resolver: Resolver, file: SourceFile) -> dict[Symbol, list[Expr]]:
    by_owner: dict[Symbol, list[Expr]] = {}
    for link in file.facts.links(kinds.CONTEXT):
        if isinstance(owner := link.attribute("owner"), expr.Defined):
            by_owner.setdefault(symbol_of(file, owner.index), []).append(link.attribute("context"))
    return by_owner


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _global(resolver: Resolver, name: str) -> Values:
    targets = [t for _, entry in registry.registered(resolver, kinds.GLOBAL, name) for t in entry]
    for file, link in resolver.links(kinds.PROCESSOR, [kinds.PROCESSORS_WORD], [PYTHON.group]):
        for processor in evaluate.as_value(resolver, Site(file, 0, 0), expr.Dotted(link.text)):
            targets += [each for each in _of_callee(resolver, processor, name) if each != UNKNOWN]
    return union(targets) or _of_framework(resolver, name)


def _of_framework(resolver: Resolver, name: str) -> Values:
    """A variable that a framework gives to every template, if the repository imports that one."""
    python = resolver.semantics(PYTHON)
    values: list[Value] = []
    for package, value in _FRAMEWORK_VARIABLES.get(name, {}).items():
        if importer := next(resolver.files_with(Token.MODULE, package, python), None):
            values += evaluate.as_value(resolver, Site(importer, 0, 0), value)
    return union(values)


_REQUEST = expr.InstanceOf(expr.Attribute(expr.Module("django.http"), "HttpRequest"))
_FRAMEWORK_VARIABLES: dict[str, dict[str, Expr]] = {
    "g": {"flask": expr.Attribute(expr.Module("flask"), "g")},
    "session": {"flask": expr.Attribute(expr.Module("flask"), "session")},
    "current_user": {"flask_login": expr.Attribute(expr.Module("flask_login"), "current_user")},
    "request": {"flask": expr.Attribute(expr.Module("flask"), "request"), "django": _REQUEST},
    "user": {"django": expr.Attribute(_REQUEST, "user")},
}


def attribute(resolver: Resolver, site: Site, holders: Values, name: str) -> Values:
    """The value of `holder.name`. A method is called, and a name that is no member is a key."""
    values: list[Value] = []
    for holder in holders:
        if isinstance(holder, Instance) and not members.find_at(resolver, site, holder, name):
            keys = (expr.Literal(name, "str"),)
            values += site.file.semantics.host.subscript(site, (holder,), keys)
            continue
        for value in members.read_at(resolver, site, (holder,), name):
            values += calls.results(resolver, (value,)) if _is_method(value) else (value,)
    return union(values)


def _is_method(value: Value) -> bool:
    return isinstance(value, Function) and value.file.language is PYTHON

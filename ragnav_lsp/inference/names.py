"""Follows a name through scopes and imports to what it leads to.

That is a `Binding`, a `Module`, something `External`, or an `Unknown`. `evaluate` gives its value.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, ScopeKind
from ragnav_lsp.inference import evaluate, members
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, site_of, symbol_of
from ragnav_lsp.inference.values import OVER_BUDGET, UNKNOWN, Binding, Module, Value, Values, union

if TYPE_CHECKING:
    from ragnav_lsp.inference.semantics import Semantics


def lookup(site: Site, name: str) -> Values:
    """What a bare name leads to at `site`."""
    return site.file.semantics.lookup(site, name)


def in_scope(site: Site, name: str) -> Binding | None:
    """The file's own binding of `name` that is in scope at `site`."""
    file, scope = site.file, site.scope
    if not (table := file.facts.bindings(name)):
        return None
    is_direct = True  # no function or class lies between the site and `scope`
    while scope >= 0:
        around = file.facts.scope(scope)
        if (indexes := table.get(scope)) and (is_direct or around.kind != ScopeKind.MEMBERS):
            visible = file.semantics.visible_definitions(site, scope, indexes, is_direct)
            if visible:
                return Binding(Symbol(file, scope, name), visible)
        is_direct = is_direct and around.kind == ScopeKind.BLOCK
        scope = around.parent
    return None


def declared_before(site: Site, indexes: tuple[int, ...]) -> tuple[int, ...]:
    """Leaves out fields of the instance, and definitions that are not in scope yet."""
    visible = []
    for index in indexes:
        definition = site.file.facts.definition(index)
        is_early = definition.flags & Flag.VISIBLE_AFTER_END and definition.end > site.position
        if not is_early and not definition.flags & Flag.ON_INSTANCE:
            visible.append(index)
    return tuple(visible)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def free_name(resolver: Resolver, file: SourceFile, name: str) -> Values:
    return file.semantics.lookup_free_name(file, name)


def builtin(semantics: Semantics, name: str) -> Values:
    """The name in the language's prelude, if it is there."""
    indexes = semantics.prelude.facts.bindings(name).get(0)
    return (Binding(Symbol(semantics.prelude, 0, name), indexes),) if indexes else ()


def follow(resolver: Resolver, binding: Binding) -> Values:
    """The binding, with each import among its definitions replaced by what it imports."""
    file, own = binding.symbol.file, []
    imported: list[Value] = []
    for index in binding.indexes:
        if file.facts.definition(index).kind == Kind.ALIAS:
            imported += _alias_target(resolver, file, index)
        else:
            own.append(index)
    if len(own) == len(binding.indexes):
        return (binding,)
    return union([Binding(binding.symbol, tuple(own)), *imported] if own else imported)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def _alias_target(resolver: Resolver, file: SourceFile, index: int) -> Values:
    alias = file.facts.definition(index)
    return resolve(resolver, site_of(file, alias), alias.value)


def resolve(resolver: Resolver, site: Site, path: Expr) -> Values:
    """What an expression names, rather than its value."""
    match path:
        case str():
            return lookup(site, path)
        case expr.Attribute():
            receivers = evaluate.as_value(resolver, site, path.base)
            found = (members.find_at(resolver, site, each, path.name) for each in receivers)
            return union([member.target for on_one in found for member in on_one])
        case expr.Builtin():
            return builtin(site.file.semantics, path.name) or (UNKNOWN,)
        case expr.Defined():
            return (Binding(symbol_of(site.file, path.index), (path.index,)),)
        case expr.At():
            return resolve(resolver, Site(site.file, path.scope, path.position), path.inner)
        case expr.Shared():
            return resolve(resolver, site, site.file.facts.shared(path.index))
        case expr.Dotted():
            return _resolve_dotted(resolver, site, path.text)
    return evaluate.as_value(resolver, site, path)


def _resolve_dotted(resolver: Resolver, site: Site, text: str) -> Values:
    """The longest start of the text that is a module, and then the rest as members."""
    module = site.file.semantics.find_module(site.file, text)
    if isinstance(module, Module):
        return (module,)
    holder, _, name = text.rpartition(".")
    return resolve(resolver, site, expr.Attribute(expr.Dotted(holder), name)) if holder else ()

"""Follows a name through scopes, imports and re-exports to what it stands for.

What a name leads to is a Binding, a Module, something Outside, or UNKNOWN.
"""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import END_OF_FILE, Flag, Kind, ScopeKind
from ragnav_lsp.languages.base import PRELUDE
from ragnav_lsp.resolve import evaluate, members, spelling
from ragnav_lsp.resolve.resolver import Resolver
from ragnav_lsp.resolve.values import (
    NOT_KNOWN,
    Binding,
    Module,
    Outside,
    Site,
    Symbol,
    Unit,
    Value,
    Values,
    merged,
    symbol_of,
)


def lookup(r: Resolver, site: Site, name: str) -> Values:
    """What a bare name means at `site`."""
    if binding := in_scope(site, name):
        return followed(r, binding)
    return r.once(_beyond_file, (site.unit, name), NOT_KNOWN, ())


def in_scope(site: Site, name: str) -> Binding | None:
    """The file's own binding of `name` that is in scope at `site`."""
    unit, scope, position = site
    facts = unit.facts
    table = facts.bindings(name)
    if not table:
        return None
    direct = True  # no function or class lies between the site and `scope`
    while scope >= 0:
        kind = facts.scope(scope).kind
        if (indexes := table.get(scope)) and (direct or kind != ScopeKind.MEMBERS):
            visible = _visible(unit, indexes, position)
            if len(visible) > 1 and (direct or scope == 0):
                visible = reaching(unit, visible, position if direct else END_OF_FILE)
            if visible:
                return Binding(Symbol(unit, scope, name), visible)
        direct = direct and kind == ScopeKind.BLOCK
        scope = facts.scope(scope).parent
    return None


def _visible(unit: Unit, indexes: tuple[int, ...], position: int) -> tuple[int, ...]:
    for index in indexes:
        found = unit.facts.definition(index)
        if found.flags & Flag.ON_INSTANCE or (found.flags & Flag.LATE and found.end > position):
            return tuple(
                other for other in indexes if other != index and _visible(unit, (other,), position)
            )
    return indexes


def reaching(unit: Unit, indexes: tuple[int, ...], position: int) -> tuple[int, ...]:
    """Those of a name's definitions that may be the latest one at `position`."""
    if not unit.language.rebinds:
        return indexes
    found = []
    for index in reversed(indexes):
        one = unit.facts.definition(index)
        if one.flags & Flag.OVERLOAD:
            return indexes
        if one.end > position or one.until < position <= one.skip < END_OF_FILE + 1:
            continue
        found.append(index)
        if not one.until or position <= one.until:
            break
    if found and found[-1] != indexes[0]:
        before = unit.facts.definition(indexes[indexes.index(found[-1]) - 1])
        if before.flags & Flag.OVERLOAD or before.kind == Kind.PROPERTY:
            return indexes
    return tuple(reversed(found)) or indexes


def followed(r: Resolver, binding: Binding) -> Values:
    """The binding, with each import among its definitions replaced by what it imports."""
    unit = binding.symbol.unit
    own = []
    found: list[Value] = []
    for index in binding.indexes:
        if unit.facts.definition(index).kind == Kind.ALIAS:
            found += r.once(_aliased, (unit, index), NOT_KNOWN, ())
        else:
            own.append(index)
    if len(own) == len(binding.indexes):
        return (binding,)
    return merged([Binding(binding.symbol, tuple(own)), *found] if own else found)


def _aliased(r: Resolver, unit: Unit, index: int) -> Values:
    alias = unit.facts.definition(index)
    return denoted(r, Site(unit, alias.scope, alias.position), alias.value)


def denoted(r: Resolver, site: Site, named: Expr) -> Values:
    """What an expression names, rather than its value."""
    if isinstance(named, str):
        return lookup(r, site, named)
    if not named:
        return NOT_KNOWN
    operator = named[0]
    if operator == expr.ATTR:
        receivers = evaluate.value(r, site, named[1])
        return merged(m.found for one in receivers for m in members.find(r, one, named[2]))
    if operator == expr.MODULE:
        return (module(r, site.unit, named[1]),)
    if operator == expr.BUILTIN:
        return builtin(r, site.unit, named[1]) or NOT_KNOWN
    if operator == expr.DEF:
        return (Binding(symbol_of(site.unit, named[1]), (named[1],)),)
    if operator == expr.AT:
        return denoted(r, Site(site.unit, named[1], named[2]), named[3])
    if operator == expr.DOTTED:
        return _dotted(r, site, named[1])
    return evaluate.value(r, site, named)


def module(r: Resolver, importer: Unit, specifier: str) -> Value:
    rules = r.view.rules(importer.language)
    found = rules.find(importer.path, specifier) if specifier else rules.module_of(importer.path)
    if found is None:
        return Outside(specifier, closed=importer.language.closed_outside)
    return Module(found, importer.language)


def builtin(r: Resolver, unit: Unit, name: str) -> Values:
    prelude = r.prelude(unit.language)
    indexes = prelude.facts.bindings(name).get(0)
    return (Binding(Symbol(prelude, 0, name), indexes),) if indexes else ()


def units_of(r: Resolver, found: Module) -> list[Unit]:
    return r.once(_units_of, (found,), [], [])


def _units_of(r: Resolver, found: Module) -> list[Unit]:
    if found.name == PRELUDE:
        return [r.prelude(found.language)]
    rules = r.view.rules(found.language)
    units = [r.unit(path) for path in rules.files(found.name) if r.view.snapshot.key(path)]
    return [unit for unit in units if rules.is_importable(unit.path, unit.facts)]


def siblings(r: Resolver, unit: Unit) -> list[Unit]:
    """The files that share the top-level scope of `unit`, itself included."""
    if unit.is_prelude or not unit.language.shared_scope:
        return [unit]
    return r.once(_siblings, (unit,), [unit], [unit])


def _siblings(r: Resolver, unit: Unit) -> list[Unit]:
    rules = r.view.rules(unit.language)
    paths = sorted({unit.path, *rules.files(rules.module_of(unit.path))})
    package = unit.facts.file.package
    return [other for other in map(r.unit, paths) if other.facts.file.package == package]


def exported(r: Resolver, found: Module, name: str) -> Values:
    """What an importer of the module gets under `name`."""
    result = r.once(_exported, (found, name), NOT_KNOWN, ())
    if result or (found.language.whole_export and (result := _of_whole(r, found, name))):
        return result
    if found.name == PRELUDE:
        return (Outside(name, closed=found.language.closed_outside),)
    inner = r.view.rules(found.language).submodule(found.name, name)
    return () if inner is None else (Module(inner, found.language),)


def _of_whole(r: Resolver, found: Module, name: str) -> Values:
    """A value that is exported in place of its module gives the members, and is the default."""
    whole: Values = r.once(_exported, (found, found.language.whole_export), NOT_KNOWN, ())
    if name in found.language.unwritten:
        return whole or (found,)
    values = [v for one in whole for v in evaluate.value_of_name(r, one) if v != found]
    return merged(member.found for one in values for member in members.find(r, one, name))


def _exported(r: Resolver, found: Module, name: str) -> Values:
    units = units_of(r, found)
    result: list[Value] = []
    for unit in units:
        scope = unit.facts.file.exports
        if indexes := unit.facts.bindings(name).get(scope):
            last = reaching(unit, indexes, END_OF_FILE) if len(indexes) > 1 else indexes
            result += followed(r, Binding(Symbol(unit, scope, name), last))
    for unit in units:
        if not result:
            result += _from_all(r, unit, unit.facts.file.exports_all, name)
    return merged(result)


def _from_all(r: Resolver, unit: Unit, modules: list[Expr], name: str) -> Values:
    """`name` as the last of these imports of everything that has it supplies it."""
    for named in reversed(modules):
        source = module(r, unit, named[1])
        if isinstance(source, Module) and source.name != PRELUDE and _is_public(r, source, name):
            listed = any(other.facts.file.public for other in units_of(r, source))
            found = (
                exported(r, source, name)
                if listed
                else r.once(_exported, (source, name), NOT_KNOWN, ())
            )
            if found:
                return found
    return ()


def _is_public(r: Resolver, source: Module, name: str) -> bool:
    for unit in units_of(r, source):
        if unit.facts.file.public is not None:
            return name in unit.facts.file.public
    hidden = source.language.private_prefix
    return not (hidden and name.startswith(hidden)) and name not in source.language.unwritten


def _beyond_file(r: Resolver, unit: Unit, name: str) -> Values:
    if package := _imported_package(r, unit, name, spelt=True):
        return package
    found = [
        one
        for other in siblings(r, unit)
        if (indexes := other.facts.bindings(name).get(0))
        and other.facts.definition(indexes[0]).kind != Kind.ALIAS
        for one in followed(r, Binding(Symbol(other, 0, name), indexes))
    ]
    return (
        merged(found)
        or _from_all(r, unit, unit.facts.file.imports_all, name)
        or _own_submodule(r, unit, name)
        or builtin(r, unit, name)
        or spelling.ambient(r, unit, name)
        or _imported_package(r, unit, name, spelt=False)
        or (Outside(name, closed=unit.language.closed_outside),)
    )


def _imported_package(r: Resolver, unit: Unit, name: str, spelt: bool) -> Values:
    """An import takes the name that its package declares, which the path mostly has `spelt`."""
    for specifier in unit.facts.file.packages:
        if (name in specifier) == spelt and isinstance(found := module(r, unit, specifier), Module):
            if found.name == PRELUDE:
                declared = specifier.rpartition("/")[2]
            else:
                declared = r.once(_package_name, (found,), "", "")
            if declared == name:
                return (found,)
    return ()


def _package_name(r: Resolver, found: Module) -> str:
    rules = r.view.rules(found.language)
    units = (r.unit(path) for path in rules.files(found.name) if r.view.snapshot.key(path))
    named = (u.facts.file.package for u in units if rules.is_importable(u.path, u.facts))
    return next(filter(None, named), "")


def _own_submodule(r: Resolver, unit: Unit, name: str) -> Values:
    """A package's list of public names may name a module in its folder."""
    if name not in (unit.facts.file.public or ()):
        return ()
    rules = r.view.rules(unit.language)
    inner = rules.submodule(rules.module_of(unit.path), name)
    return () if inner is None else (Module(inner, unit.language),)


def _dotted(r: Resolver, site: Site, text: str) -> Values:
    found = module(r, site.unit, text)
    if isinstance(found, Module):
        return (found,)
    above, _, name = text.rpartition(".")
    return denoted(r, site, (expr.ATTR, (expr.DOTTED, above), name)) if above else ()

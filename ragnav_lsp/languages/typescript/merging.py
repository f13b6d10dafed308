"""Declaration merging: finds the declarations in other files that are part of one symbol.

There are two ways to make one. A *global* stands in `declare global` or at the top of a script, and
merges with the globals of its name. A declaration in `declare module "x"` merges with what that
module exports under its name.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Token
from ragnav_lsp.inference import name_matching, names
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol
from ragnav_lsp.inference.values import OVER_BUDGET, Binding, Module, Values, union
from ragnav_lsp.languages.typescript import DYNAMIC, MODULE_DECLARATION, REQUIRED

if TYPE_CHECKING:
    from ragnav_lsp.inference.semantics import Semantics


class ModuleDeclaration(NamedTuple):
    """One `declare module "specifier" { … }`."""

    file: SourceFile
    scope: int
    specifier: str


def globals_named(semantics: Semantics, name: str) -> list[Symbol]:
    symbols = name_matching.global_symbols(semantics.resolver, semantics, name)
    return [symbol for symbol in symbols if not symbol.file.facts.scope(symbol.scope).target]


def ambient_named(semantics: Semantics, name: str) -> list[Symbol]:
    """The globals that every file is sure to see."""
    return [symbol for symbol in globals_named(semantics, name) if symbol.has_flag(Flag.AMBIENT)]


def as_targets(symbols: list[Symbol]) -> Values:
    return tuple(Binding(symbol, symbol.indexes()) for symbol in symbols)


@cached
def _module_declarations(resolver: Resolver, semantics: Semantics) -> list[ModuleDeclaration]:
    declarations = []
    for file in resolver.files_with(Token.GLOBAL, MODULE_DECLARATION, semantics):
        for scope in file.facts.bindings(MODULE_DECLARATION):
            if isinstance(target := file.facts.scope(scope).target, expr.Module):
                declarations.append(ModuleDeclaration(file, scope, target.specifier))
    return declarations


@cached
def _declared_specifiers(resolver: Resolver, semantics: Semantics) -> set[str]:
    return {declaration.specifier for declaration in _module_declarations(resolver, semantics)}


def is_declared(semantics: Semantics, specifier: str) -> bool:
    """Whether some `declare module` has this specifier."""
    return specifier.lstrip(REQUIRED + DYNAMIC) in _declared_specifiers(
        semantics.resolver, semantics
    )


def module_around(site: Site) -> Module | None:
    """The module that a `declare module` around the site adds to."""
    facts, scope = site.file.facts, site.scope
    while scope > 0 and facts.bindings(MODULE_DECLARATION):
        if isinstance(target := facts.scope(scope).target, expr.Module):
            module = site.file.semantics.find_module(site.file, target.specifier)
            return module if isinstance(module, Module) else None
        scope = facts.scope(scope).parent
    return None


@cached
def _added_named(resolver: Resolver, semantics: Semantics, name: str) -> dict[Symbol, Module]:
    """What each `declare module` has under the name, with the module that it is added to."""
    added = {}
    for file, scope, specifier in _module_declarations(resolver, semantics):
        if scope in file.facts.bindings(name) and name != MODULE_DECLARATION:
            module = semantics.find_module(file, specifier)
            if isinstance(module, Module):
                added[Symbol(file, scope, name)] = module
    return added


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def added_to(resolver: Resolver, module: Module, name: str) -> Values:
    """What `declare module` gives the module under `name`."""
    added = _added_named(resolver, module.semantics, name)
    symbols = (symbol for symbol, target in added.items() if target == module)
    bindings = (Binding(symbol, symbol.indexes()) for symbol in symbols)
    return union([target for binding in bindings for target in names.follow(resolver, binding)])


def merged_with(symbol: Symbol) -> list[Symbol]:
    """The other declarations of a symbol that stands in no class or namespace."""
    semantics, name = symbol.file.semantics, symbol.name
    if symbol.has_flag(Flag.AMBIENT) or (symbol.file.is_stub and symbol.scope == 0):
        built_in = [Symbol(semantics.prelude, 0, name)] if names.builtin(semantics, name) else []
        return [other for other in (*built_in, *ambient_named(semantics, name)) if other != symbol]
    added = _added_named(semantics.resolver, semantics, name)
    groups: dict[tuple[Symbol, ...], list[Symbol]] = {}
    for addition, module in added.items():
        exported = semantics.module_member(module, name)
        originals = tuple(target.symbol for target in exported if isinstance(target, Binding))
        groups.setdefault(originals, [*originals]).append(addition)
    merged = (other for group in groups.values() if symbol in group for other in group)
    return [other for other in dict.fromkeys(merged) if other != symbol]

"""Looks a name up in one namespace: in the scopes around it, or in a module.

An item or an import of a scope hides what the scope's globs bring in. A scope sees the blocks
around it and its own module, but no module above that. Macros are the exception.
"""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Def, Flag, Kind, ScopeKind
from ragnav_lsp.inference import classes, evaluate, modules, name_matching, names
from ragnav_lsp.inference.memo import memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Body, Site, SourceFile, Symbol, site_of, symbol_of
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Instance,
    Module,
    Value,
    Values,
    union,
)
from ragnav_lsp.languages.rust import forms, module_tree
from ragnav_lsp.languages.rust.modules import STANDARD_CRATES

_WITH_MACROS = (forms.MACROS, forms.IMPORTS)
_WITHOUT_ITEMS = (ScopeKind.MEMBERS, ScopeKind.FUNCTION)


def lookup(resolver: Resolver, site: Site, name: str, namespace: str) -> Values:
    """What a name that starts a path leads to."""
    file, is_crate = site.file, namespace in (forms.TYPES, forms.IMPORTS)
    return (
        imported(resolver, site, name, namespace)
        or (_macro_in_reach(resolver, site, name) if namespace in _WITH_MACROS else ())
        or (extern_crate(file, name) if is_crate else ())
        or in_module(resolver, Body(file.semantics.prelude, 0), name, namespace, True)
        or (_of_crate_root(resolver, file, name, namespace) if is_crate else ())
        or (_undeclared(file, name, namespace),)
    )


def _undeclared(file: SourceFile, name: str, namespace: str) -> Value:
    """A value that nothing declares is a macro's argument, and may become any member's name."""
    if namespace in (forms.VALUES, forms.IMPORTS):
        return UNKNOWN
    return (
        file.semantics.external(name, "") if name.islower() else file.semantics.external("", name)
    )


def imported(resolver: Resolver, site: Site, name: str, namespace: str) -> Values:
    """What the site's own blocks and module declare or import under the name."""
    file, scope = site.file, site.scope
    named, globs = file.facts.bindings(name), file.facts.bindings(forms.GLOB)
    while named or globs:
        around = file.facts.scope(scope)
        may_have_it = around.kind not in _WITHOUT_ITEMS and (scope in named or scope in globs)
        if may_have_it and (
            targets := in_module(resolver, Body(file, scope), name, namespace, True)
        ):
            return targets
        if around.kind in (ScopeKind.MODULE, ScopeKind.NAMESPACE):
            break
        scope = around.parent
    return ()


def extern_crate(file: SourceFile, name: str) -> Values:
    semantics = file.semantics
    externs = {} if file.is_stub else module_tree.rules_of(file).externs(file.path)
    if root := externs.get(name):
        return (Module(root, semantics),)
    return (semantics.external(name, ""),) if name in externs or name in STANDARD_CRATES else ()


def _of_crate_root(resolver: Resolver, file: SourceFile, name: str, namespace: str) -> Values:
    """The root's `extern crate` is seen everywhere. In Rust 2015, so is all that `use` names."""
    if namespace == forms.TYPES and not name.islower():
        return ()
    root = Body(module_tree.root_of(resolver, file), 0)
    return in_module(resolver, root, name, namespace, True)


def member_of(resolver: Resolver, site: Site, module: Body, name: str, namespace: str) -> Values:
    """What `module::name` leads to. A private item counts if it is seen or is all there is."""
    is_inside = module_tree.is_inside(resolver, Body(site.file, site.scope), module)
    targets = in_module(resolver, module, name, namespace, is_inside)
    may_be_macro = namespace in _WITH_MACROS and module.scope == 0 and not name[:1].isupper()
    if may_be_macro and not module_tree.ancestry(resolver, module.file):
        targets = union([*targets, *_exported_macros(resolver, module.file, name)])
    return targets or in_module(resolver, module, name, namespace, True)


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def in_module(
    resolver: Resolver, module: Body, name: str, namespace: str, with_private: bool
) -> Values:
    file, scope = module
    own: dict[Symbol, list[int]] = {}
    aliased: list[Value] = []
    for index in file.facts.bindings(name).get(scope, ()):
        definition = file.facts.definition(index)
        if definition.flags & Flag.PRIVATE and not with_private:
            continue
        if definition.kind == Kind.ALIAS:
            aliased += names.follow(resolver, Binding(symbol_of(file, index), (index,)))
        elif isinstance(definition.value, expr.Module):
            aliased.append(file.semantics.find_module(file, definition.value.specifier))
        elif _is_in(definition, namespace):
            own.setdefault(symbol_of(file, index), []).append(index)
    targets: list[Value] = [Binding(symbol, tuple(indexes)) for symbol, indexes in own.items()]
    targets += [target for target in aliased if _leads_into(target, namespace)]
    # An import from another crate may be of any namespace, so it is taken to be of a free one.
    ours = [target for target in targets if not isinstance(target, External)]
    return union(ours or targets) or _from_globs(resolver, module, name, namespace, with_private)


def _is_in(definition: Def, namespace: str) -> bool:
    if namespace in (forms.IMPORTS, forms.namespace_of(definition)):
        return True
    return namespace == forms.VALUES and definition.kind == Kind.STRUCT and bool(definition.value)


def _leads_into(target: Value, namespace: str) -> bool:
    if isinstance(target, Binding):
        if target.symbol.is_member():  # a variant
            return namespace != forms.MACROS
        return _is_in(target.symbol.file.facts.definition(target.indexes[0]), namespace)
    return not isinstance(target, (Module, ClassOf)) or namespace in (forms.TYPES, forms.IMPORTS)


def _from_globs(
    resolver: Resolver, module: Body, name: str, namespace: str, with_private: bool
) -> Values:
    file, scope = module
    targets: list[Value] = []
    for index in file.facts.bindings(forms.GLOB).get(scope, ()):
        if with_private or not file.facts.definition(index).flags & Flag.PRIVATE:
            for source in _glob_sources(resolver, file, index):
                targets += _from_glob(resolver, module, source, name, namespace)
    return union(targets)


def _from_glob(
    resolver: Resolver, module: Body, source: Value, name: str, namespace: str
) -> Values:
    targets: list[Value] = []
    for body in bodies_of(resolver, source):
        is_inside = module_tree.is_inside(resolver, module, body)
        targets += in_module(resolver, body, name, namespace, is_inside)
    if isinstance(source, ClassOf) and isinstance(source.instance, Instance):
        targets += variants(source.instance.cls, name) if namespace != forms.MACROS else ()
    return tuple(targets)


@memoized(on_cycle=(), on_limit=())
def _glob_sources(resolver: Resolver, file: SourceFile, index: int) -> Values:
    glob = file.facts.definition(index)
    paths = glob.value.operands if isinstance(glob.value, expr.Computed) else ()
    return evaluate.as_value(resolver, site_of(file, glob), expr.Union(paths))


def bodies_of(resolver: Resolver, module: Value) -> list[Body]:
    """The scopes of a module: none if the value is no module, and several under several `cfg`."""
    if isinstance(module, Module):
        return [Body(file, 0) for file in modules.files_of(resolver, module)]
    if isinstance(module, ClassOf) and isinstance(inline := module.instance, Instance):
        is_module = inline.cls.kind() == Kind.NAMESPACE
        return classes.bodies(resolver, inline.cls) if is_module else []
    return []


def variants(enum: Symbol, name: str) -> list[Binding]:
    table = enum.file.facts.bindings(name)
    scopes = (own.body for own in enum.definitions() if own.kind == Kind.ENUM)
    return [Binding(Symbol(enum.file, s, name), table[s]) for s in scopes if s in table]


def _macro_in_reach(resolver: Resolver, site: Site, name: str) -> Values:
    """A macro of a module above, of a `#[macro_use]` module, or of a `#[macro_use]` crate."""
    file, scope = site.file, site.scope
    if file.is_stub:
        return ()
    while scope >= 0:
        indexes = file.facts.bindings(name).get(scope, ())
        if macros := [i for i in indexes if file.facts.definition(i).flags & Flag.MACRO]:
            return (Binding(symbol_of(file, macros[0]), tuple(macros)),)
        scope = file.facts.scope(scope).parent
    defined = name_matching.global_symbols(resolver, file.semantics, name)
    own = Body(file, site.scope)
    root = module_tree.root_of(resolver, file)
    in_crate = [each for each in defined if module_tree.root_of(resolver, each.file) is root]
    above = [m for m in in_crate if module_tree.is_inside(resolver, own, Body(m.file, m.scope))]
    near = above or [macro for macro in in_crate if _escapes(resolver, macro, own)]
    if near or not defined:
        return _bindings(near)
    crates = (b.file for crate in _macro_crates(root) for b in bodies_of(resolver, crate))
    return union([macro for crate in crates for macro in _exported_macros(resolver, crate, name)])


def _escapes(resolver: Resolver, macro: Symbol, user: Body) -> bool:
    """Whether `#[macro_use]` lifts the macro into a module that the user is in."""
    if "macro_export" in macro.first().decorators:
        return True
    module: Body | None = module_tree.module_around(macro.file, macro.scope)
    for _ in range(len(module_tree.ancestry(resolver, macro.file)) + macro.scope + 1):
        if module is None or not _has_macro_use(resolver, module):
            break
        module = module_tree.parent_of(resolver, module)
        if module and module_tree.is_inside(resolver, user, module):
            return True
    return False


def _has_macro_use(resolver: Resolver, module: Body) -> bool:
    file, scope = module
    if scope > 0:
        return "macro_use" in file.facts.definition(file.facts.scope(scope).owner).decorators
    declaration = module_tree.declaration_of(resolver, file)
    item = declaration.item if declaration else None
    return (
        item is None or "macro_use" in item.decorators or bool(file.facts.bindings(forms.MACRO_USE))
    )


def _macro_crates(root: SourceFile) -> list[Value]:
    return [
        root.semantics.find_module(root, item.value.specifier)
        for item in root.facts.definitions()
        if "macro_use" in item.decorators and isinstance(item.value, expr.Module)
        if item.value.specifier.startswith(forms.EXTERN)
    ]


def _exported_macros(resolver: Resolver, root: SourceFile, name: str) -> Values:
    """`#[macro_export]` puts a macro in the root of its crate, wherever it is defined."""
    defined = name_matching.global_symbols(resolver, root.semantics, name)
    exported = (macro for macro in defined if "macro_export" in macro.first().decorators)
    return _bindings([m for m in exported if module_tree.root_of(resolver, m.file) is root])


def _bindings(symbols: list[Symbol]) -> Values:
    return tuple(Binding(symbol, symbol.indexes()) for symbol in symbols)

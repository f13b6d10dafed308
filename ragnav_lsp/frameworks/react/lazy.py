"""Components that are loaded on demand, by `lazy` or by Next.js's `dynamic`."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.inference import calls, members
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.plugin import Plugin
from ragnav_lsp.inference.values import ClassOf, Function, Value, Values, union
from ragnav_lsp.languages.extraction.walk import CallSite
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

_LOADERS = ("lazy", "dynamic")
_EXPORTERS = frozenset({"react", "preact/compat", "next/dynamic"})


class LazyComponents(Plugin):
    def call_result(self, callee: Function | ClassOf, arguments: Arguments) -> Values | None:
        """The `default` of what the loader gives or, with none, that itself."""
        if not isinstance(callee, Function) or not arguments.call.arguments:
            return None
        if callee.file.facts.definition(callee.indexes[0]).name not in _LOADERS:
            return None
        resolver = self.resolver
        components: list[Value] = []
        for loaded in members.operate(
            resolver, calls.results(resolver, arguments[0]), expr.AWAITED
        ):
            is_component = isinstance(loaded, (Function, ClassOf))
            components += (
                (loaded,) if is_component else members.read_named(resolver, loaded, "default")
            )
        return union(components)


def read(walk: ScriptWalk, root: Node) -> None:
    """`const Map = lazy(() => import("./Map"))` is an import of the default export."""
    if _EXPORTERS.isdisjoint(walk.facts.specifiers):
        return
    for site in (site for name in _LOADERS for site in walk.calls.get(name, ())):
        if module := _loaded_module(walk, site):
            _import_default(walk, site, module)


def _loaded_module(walk: ScriptWalk, site: CallSite) -> expr.Module | None:
    loader = site.call.arguments[0] if site.call.arguments else None
    if isinstance(loader, expr.Defined):
        match walk.unshared(walk.facts.defs[loader.index].value):
            case expr.InstanceOf(expr.Subscript(_, [expr.TypeOf(expr.Module() as module)])):
                return module
    return None


def _import_default(walk: ScriptWalk, site: CallSite, module: expr.Module) -> None:
    facts, component = walk.facts, expr.Attribute(module, "default")
    parent = site.node.parent
    name = parent and parent.type == "variable_declarator" and parent.child_by_field_name("name")
    if name and (bound := facts.bound(walk.text(name), site.scope)):
        variable = facts.defs[bound[0]]
        variable.kind, variable.value = Kind.ALIAS, component
        walk.scope = variable.scope
        walk.use(name, Role.IMPORT, Denotes(component))
    else:
        _import_unnamed(walk, module, component)


def _import_unnamed(walk: ScriptWalk, module: expr.Module, component: Expr) -> None:
    """With no variable, the last word of the specifier is all that stands for the component."""
    word = module.specifier.rpartition("/")[2].partition(".")[0]
    for use in [use for use in walk.facts.uses.get(word, ()) if use.receiver == Denotes(module)]:
        walk.scope, place = use.scope, use.position
        walk.use_at(word, place, Role.IMPORT, Denotes(component))
        scope = walk.facts.add_scope(ScopeKind.BLOCK, use.scope)
        walk.facts.add(Def(word, Kind.ALIAS, scope, place, place, place, Flag.SYNTHETIC, component))

"""What names, modules and classes mean in TypeScript and JavaScript, where the defaults differ."""

from __future__ import annotations

from collections.abc import Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind, Use
from ragnav_lsp.facts.receiver import NameMatch
from ragnav_lsp.inference import (
    bindings,
    calls,
    classes,
    evaluate,
    members,
    modules,
    name_matching,
    names,
)
from ragnav_lsp.inference.meaning import Meaning
from ragnav_lsp.inference.module_rules import STUB
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Body, Site, SourceFile, Symbol, symbol_of
from ragnav_lsp.inference.values import (
    Binding,
    External,
    Function,
    Instance,
    Module,
    Signature,
    Tuple,
    Value,
    Values,
    union,
)
from ragnav_lsp.languages.typescript import (
    DYNAMIC,
    PARAMETERS,
    REQUIRED,
    VUE,
    WHOLE,
    merging,
)
from ragnav_lsp.languages.typescript.components import implicit, kebab_case
from ragnav_lsp.paths import name_of

_GLOBAL_OBJECT = "\0global"
"""The name of the module that stands for `globalThis`."""
_GLOBAL_OBJECT_NAMES = ("globalThis", "window", "self", "global")
_PLATFORM_OBJECTS = ("document", "navigator", "console")
"""Each has the interface of its name with a capital, which a repository may add to."""
_DECLARED = "\0declared:"
"""With a specifier, the name of a dependency's module that a `declare module` describes."""


class ScriptSemantics(Semantics):
    constructor_names = ("constructor",)
    super_constructor = "super"
    tuple_class = "Array"
    default_exports = ("default", WHOLE)

    # Names

    def lookup(self, site: Site, name: str) -> Values:
        """Code inside `declare module` also sees what that module exports."""
        module = merging.module_around(site)
        if module and not names.in_scope(site, name) and (exported := self._export(module, name)):
            return exported
        return super().lookup(site, name)

    def lookup_free_name(self, file: SourceFile, name: str) -> Values:
        if (built_in := names.builtin(self, name)) or file.is_stub:
            return self._followed(built_in) or (self.external("", name),)
        ambient = merging.as_targets(merging.ambient_named(self, name))
        if name in _GLOBAL_OBJECT_NAMES:
            return (*ambient, Module(_GLOBAL_OBJECT, self))
        if name in _PLATFORM_OBJECTS and not ambient:
            additions = merging.ambient_named(self, name.capitalize())[:1]
            return (*map(Instance, additions), self.external("", name))
        return ambient or implicit.from_compiler(file, name) or (self.external("", name),)

    def _followed(self, built_in: Values) -> Values:
        """The prelude may import a name from a stub."""
        declared = (each for each in built_in if isinstance(each, Binding))
        return tuple(target for each in declared for target in names.follow(self.resolver, each))

    def resolve_unbound(self, site: Site, name: str, use: Use) -> Meaning:
        """It may be the global of a script that runs beside this one. The nearest comes first."""
        if site.file.language is VUE:
            implied = implicit.unbound_meaning(site, name, use)
            if implied.name_matches or isinstance(use.receiver, NameMatch):
                return implied
        matches = merging.globals_named(self, name)
        fitting = [symbol for symbol in matches if name_matching.fits_role(symbol, use.role)]
        nearest = name_matching.nearest_first(site.file, fitting)
        return Meaning(name_matches=nearest, is_likely=len(nearest) == 1)

    def open_to_guessing(self, use: Use, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        """What a Svelte component exports is a member of what `bind:this` gives."""
        return [each for each in symbols if each.is_member() or _is_svelte_export(each)]

    def other_spellings(self, symbol: Symbol, name: str) -> list[str]:
        """Vue's templates write `MyCard` as `my-card`. A module is its own default export."""
        spellings = [name]
        if symbol.is_module() and symbol.file.language.is_embedded:
            stem = name_of(symbol.file.path).rpartition(".")[0]
            spellings += ["default", stem, *implicit.tag_names(symbol.file.path)]
        return [*spellings, *(kebab for kebab in map(kebab_case, spellings) if "-" in kebab)]

    def redeclarations(self, symbol: Symbol) -> list[Symbol]:
        if symbol.is_module():
            return [symbol]
        same = [*super().redeclarations(symbol), *self._merged_with(symbol)]
        return [other for other in dict.fromkeys(same) if other == symbol or not other.file.is_stub]

    def _merged_with(self, symbol: Symbol) -> list[Symbol]:
        """The declarations elsewhere that TypeScript merges with this one."""
        if symbol.is_local() or not symbol.indexes() or symbol.has_flag(Flag.ANONYMOUS):
            return []
        if (owner := symbol.file.facts.scope(symbol.scope).owner) < 0:
            return merging.merged_with(symbol)
        declared = classes.declared(self.resolver, symbol_of(symbol.file, owner), symbol.name)
        return [binding.symbol for binding in declared if binding.symbol != symbol]

    # Modules

    def find_module(self, importer: SourceFile, specifier: str) -> Value:
        module = super().find_module(importer, specifier)
        if isinstance(module, External) and merging.is_declared(self, specifier):
            return Module(_DECLARED + specifier.lstrip(REQUIRED + DYNAMIC), self)
        return module

    def module_files(self, module: Module) -> list[SourceFile]:
        has_none = module.name.startswith((_GLOBAL_OBJECT, _DECLARED))
        return [] if has_none else super().module_files(module)

    def module_member(self, module: Module, name: str) -> Values:
        if module.name == _GLOBAL_OBJECT:
            return self._global_member(name)
        if targets := self._export(module, name) or self._from_whole_export(module, name):
            return targets
        if module.name.startswith(_DECLARED):
            return (self.external(module.name.removeprefix(_DECLARED), name),)
        is_stub = module.name.startswith(STUB)  # it declares only a part of its module
        return (self.external(module.name.removeprefix(STUB), name),) if is_stub else ()

    def star_member(self, module: Module, name: str) -> Values:
        return () if name in self.default_exports else self._export(module, name)

    def _export(self, module: Module, name: str) -> Values:
        exported = modules.exported(self.resolver, module, name)
        return exported or merging.added_to(self.resolver, module, name)

    def _from_whole_export(self, module: Module, name: str) -> Values:
        """A value that is exported in place of its module gives the members, and is the default."""
        whole = self._export(module, WHOLE)
        if name in self.default_exports:
            return whole or (module,)
        values = bindings.values_of(self.resolver, whole) if whole else ()
        named = (members.find(self.resolver, value, name) for value in values if value != module)
        return union([member.target for on_value in named for member in on_value])

    def _global_member(self, name: str) -> Values:
        """`window.name` is a member of the merged `Window`, or a global."""
        if name in _GLOBAL_OBJECT_NAMES:
            return (Module(_GLOBAL_OBJECT, self),)
        targets = [
            member.target
            for window in merging.ambient_named(self, "Window")[:1]
            for member in members.find(self.resolver, Instance(window), name)
        ]
        variables = [
            symbol
            for symbol in merging.globals_named(self, name)
            if any(own.kind not in (Kind.INTERFACE, Kind.TYPE) for own in symbol.definitions())
        ]
        return (
            union([*targets, *merging.as_targets(variables)])
            or names.builtin(self, name)
            or (self.external("", name),)
        )

    # Classes and values

    def bodies(self, cls: Symbol) -> list[Body]:
        own_bodies = super().bodies
        return [body for part in (cls, *self._merged_with(cls)) for body in own_bodies(part)]

    def implements(self, member: Symbol, required: Symbol) -> bool:
        is_hidden = all(own.flags & Flag.OUTSIDE_SHAPE for own in member.definitions())
        return not is_hidden and super().implements(member, required)

    def subscript(self, site: Site, bases: Values, keys: tuple[expr.Expr, ...]) -> Values:
        """The extractor gives `Parameters<F>` as `PARAMETERS[f]`."""
        if bases != evaluate.as_value(self.resolver, site, PARAMETERS):
            return super().subscript(site, bases, keys)
        callees = evaluate.as_value(self.resolver, site, keys[0])
        count = max(
            map(_parameter_count, calls.functions_called(self.resolver, callees)), default=1
        )
        items = (calls.parameter_of(self.resolver, callees, index) for index in range(count))
        return (Tuple(tuple(items), self),)


def _parameter_count(function: Value) -> int:
    if isinstance(function, Function):
        definitions = map(function.file.facts.definition, function.indexes)
        return max(len(definition.parameters) for definition in definitions)
    return len(function.parameters) if isinstance(function, Signature) else 1


def _is_svelte_export(symbol: Symbol) -> bool:
    file = symbol.file
    is_top_level = file.path.endswith(".svelte") and symbol.scope == 0 and not symbol.is_module()
    return is_top_level and file.facts.imports.export_scope in file.facts.bindings(symbol.name)

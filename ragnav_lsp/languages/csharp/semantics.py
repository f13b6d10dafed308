"""C#'s rules of meaning. The modules beside this one each have one part of them."""

from __future__ import annotations

from collections.abc import Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind, Role, Use
from ragnav_lsp.inference import evaluate, externals, overloads
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.members import Members
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Body, Site, SourceFile, Symbol
from ragnav_lsp.inference.values import (
    UNKNOWN,
    Binding,
    External,
    Function,
    Instance,
    Module,
    Reach,
    SelfInstance,
    Value,
    Values,
)
from ragnav_lsp.languages.csharp import (
    access,
    inheritance,
    keys,
    lookup,
    modifiers,
    namespaces,
    operators,
    overloading,
    selection,
)

_CALLED_BY_COMPILER = (
    *(keys.INDEXER, "Dispose", "DisposeAsync", "Deconstruct"),
    *("GetEnumerator", "GetAsyncEnumerator", "GetAwaiter"),
)
"""Besides operators: for indexing, `using`, deconstruction, `foreach` and `await`."""


class CSharpSemantics(Semantics):
    super_constructor = "base"
    sibling_constructor = "this"
    inferred_constructor = "new"
    declares_modules = True
    implicit_receiver = True

    # Names

    def lookup(self, site: Site, name: str) -> Values:
        return lookup.find(self.resolver, site, name).targets

    def implicit_receivers(self, site: Site, name: str) -> Values:
        return lookup.find(self.resolver, site, name).receivers

    def lookup_key(self, name: str, use: Use) -> str:
        """For a name that stands before a dot, the use's `call` is the name after the dot."""
        if isinstance(use.call, str):
            return keys.of_qualifier(name, use.call)
        return keys.of_call(name) if use.role == Role.CALL else name

    def unspelled_uses(self, symbol: Symbol) -> str:
        is_implicit = symbol.name in _CALLED_BY_COMPILER or "operator" in symbol.name.split()[:2]
        if is_implicit and not symbol.is_local() and not symbol.is_module():
            return f"The calls that the compiler makes of `{symbol.name}` are not followed."
        return ""

    def redeclarations(self, symbol: Symbol) -> list[Symbol]:
        if symbol.is_module() or symbol.is_local():
            return [symbol]
        if symbol.kind() in namespaces.NAMED_TYPES:
            others = namespaces.parts(self.resolver, symbol)
        else:
            others = inheritance.redeclarations(self.resolver, symbol)
        return list(dict.fromkeys([symbol, *others]))

    def evaluate(self, site: Site, computed: expr.Computed) -> Values:
        return operators.evaluate_intrinsic(self.resolver, site, computed)

    def is_test_file(self, file: SourceFile) -> bool:
        project = namespaces.project_of(file)
        return super().is_test_file(file) or namespaces.projects_of(file).has_tests(project)

    # Namespaces

    def find_module(self, importer: SourceFile, specifier: str) -> Value:
        return Module(specifier, self)

    def module_files(self, module: Module) -> list[SourceFile]:
        """No file stands for a namespace."""
        return []

    def module_member(self, module: Module, name: str) -> Values:
        """What a namespace holds depends on the project that asks, so see `members_in_scope`."""
        return ()

    def qualifier(self, file: SourceFile) -> str:
        return file.facts.imports.package

    def module_name(self, file: SourceFile) -> str:
        return self.rules.qualifier(file.path)

    def external(self, specifier: str, name: str) -> External:
        """Libraries declare their types, so they hand back one of ours only by generics."""
        return External(specifier, name, Reach.NEVER)

    def names_class(self, name: str) -> bool:
        return keys.parse(name).is_type

    # Classes

    def bodies(self, cls: Symbol) -> list[Body]:
        parts = namespaces.parts(self.resolver, cls)
        return [Body(part.file, part.first().body) for part in parts if part.first().body >= 0]

    def whole_of(self, part: Symbol) -> Symbol:
        return namespaces.parts(self.resolver, part)[0]

    def has_subtypes(self, cls: Symbol) -> bool:
        return cls.kind() not in (Kind.STRUCT, Kind.ENUM)

    def may_gain_members(self, cls: Symbol) -> bool:
        return False

    def is_subtype(self, cls: Symbol, other: Symbol | External) -> bool:
        whole = other if isinstance(other, External) else self.whole_of(other)
        return super().is_subtype(self.whole_of(cls), whole)

    def implements(self, member: Symbol, required: Symbol) -> bool:
        return inheritance.overrides(self.resolver, member, required)

    # Members

    def member_candidates(self, receiver: Value, ancestors: Sequence[Symbol], name: str) -> Members:
        return inheritance.candidates(self.resolver, receiver, ancestors, name)

    def members_in_scope(self, site: Site, receiver: Value, name: str, own: Members) -> Members:
        return selection.select(self.resolver, site, receiver, name, own)

    def may_mean(self, site: Site, use: Use, member: Symbol) -> bool:
        definition = member.first()
        if not access.can_use(self.resolver, site, member) or use.is_bare:
            return use.is_bare and modifiers.OVERRIDE in definition.decorators
        is_extension = bool(definition.flags & Flag.GLOBAL)
        is_static = modifiers.STATIC in definition.decorators or definition.kind == Kind.CONSTRUCTOR
        if is_static and not is_extension and use.receiver is not None:
            return False
        arguments = Arguments.of(self.resolver, site, use.call) if use.role == Role.CALL else None
        if arguments is None or definition.kind != Kind.METHOD:
            return True
        function = Function(member.file, member.indexes(), is_bound=is_extension)
        return overloads.fits_in_number(overloads.Overload(function, member.only), arguments)

    def variable_value(self, binding: Binding) -> Values | None:
        """A variable has its declared type, whatever it is given."""
        is_typed = binding.symbol.first().type is not None
        return inheritance.declared_type(self.resolver, binding.symbol) if is_typed else None

    def operate(self, operand: Instance | SelfInstance, operator: str) -> Values | None:
        return operators.operate(self.resolver, operand, operator)

    def subscript(self, site: Site, bases: Values, keys: tuple[expr.Expr, ...]) -> Values:
        """Indexing is an `Operation`, so this is a library's generic type, as in `Pool<Order>`."""
        arguments = tuple(evaluate.as_type(self.resolver, site, each) for each in keys)
        generic = (base for base in bases if isinstance(base, External))
        applied = (externals.apply(base, arguments) for base in generic)
        return tuple(value for values in applied for value in values) or (UNKNOWN,)

    # Calls

    def constructors(self, cls: Symbol) -> Members:
        return inheritance.constructors(self.resolver, SelfInstance(cls), cls)

    def choose_overloads(
        self, candidates: Sequence[overloads.Overload], arguments: Arguments
    ) -> Sequence[overloads.Overload]:
        return overloading.choose(self.resolver, candidates, arguments)

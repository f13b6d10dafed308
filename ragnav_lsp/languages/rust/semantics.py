"""Rust's rules of meaning: namespaces, modules declared in source, and `impl` blocks."""

from __future__ import annotations

from collections.abc import Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Flag, Kind, Role, Use
from ragnav_lsp.inference import classes, meaning, members, overloads
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.substitution import substitute
from ragnav_lsp.inference.symbols import (
    Body,
    Site,
    SourceFile,
    Symbol,
    enclosing_symbol,
    symbols_in,
)
from ragnav_lsp.inference.values import (
    UNKNOWN,
    External,
    Instance,
    Module,
    Reach,
    SelfInstance,
    Signature,
    TypeVar,
    Value,
    Values,
    is_unknown,
)
from ragnav_lsp.languages.rust import (
    evaluation,
    forms,
    impls,
    methods,
    module_tree,
    scopes,
    selection,
)

_ASSOCIATED_TYPES = {expr.ELEMENT: "Item", expr.INDEXED: "Output"}


class RustSemantics(Semantics):
    tuple_class = "tuple"
    declares_modules = True

    def lookup(self, site: Site, name: str) -> Values:
        return scopes.lookup(self.resolver, site, name, forms.TYPES)

    def evaluate(self, site: Site, computed: expr.Computed) -> Values:
        return evaluation.evaluate_form(self.resolver, site, computed)

    def is_test_file(self, file: SourceFile) -> bool:
        return super().is_test_file(file) or module_tree.is_only_for_tests(self.resolver, file)

    def redeclarations(self, symbol: Symbol) -> list[Symbol]:
        """Its definitions under other `cfg`, in its scope or an `impl` with the same heading."""
        facts, bodies = symbol.file.facts, [symbol.scope]
        if impl := impls.impl_around(symbol):
            blocks = facts.bindings(impl.definition.name)[impl.definition.scope]
            bodies = [facts.definition(block).body for block in blocks]
        elif symbol.kind() == Kind.NAMESPACE:  # `mod name;` and its file are one module
            files = (
                own.value for own in symbol.definitions() if isinstance(own.value, expr.Module)
            )
            declared = (self.find_module(symbol.file, each.specifier) for each in files)
            return [symbol, *meaning.symbols_of(self.resolver, declared)]
        elif symbol.only < 0 or symbol.is_local():
            return [symbol]
        named, namespace = facts.bindings(symbol.name), forms.namespace_of(symbol.first())
        others = (
            each for scope in bodies for each in symbols_in(symbol.file, named.get(scope, ()))
        )
        alike = (each for each in others if forms.namespace_of(each.first()) == namespace)
        return list(dict.fromkeys([symbol, *alike]))

    # Modules

    def find_module(self, importer: SourceFile, specifier: str) -> Value:
        resolver = self.resolver
        if specifier in ("", forms.SELF):
            return Module(importer.path, self)
        if specifier == forms.CRATE:
            return Module(module_tree.root_of(resolver, importer).path, self)
        if specifier == forms.EXTERN:
            return self.external(forms.EXTERN, "")
        if specifier.startswith(forms.EXTERN):
            name = specifier.removeprefix(forms.EXTERN)
            return (*scopes.extern_crate(importer, name), self.external(name, ""))[0]
        if specifier.startswith(forms.SUPER):
            module: Body | None = Body(importer, 0)
            for _ in specifier.split("/"):
                module = module_tree.parent_of(resolver, module) if module else None
            return module_tree.as_value(module) if module else UNKNOWN
        path = self.rules.find(importer.path, specifier)
        return Module(path, self) if path else self.external(specifier, "")

    def qualifier(self, file: SourceFile) -> str:
        """The crate's name and the modules in it. A file of no crate goes by its path."""
        root = module_tree.root_of(self.resolver, file)
        crate = None if file.is_stub else module_tree.rules_of(file).crate_at(root.path)
        if crate is None:
            return super().qualifier(file).removesuffix(".mod")
        return ".".join([crate.identifier, *module_tree.path_in_crate(self.resolver, file)])

    def qualifiers(self, file: SourceFile) -> list[str]:
        from_root = [forms.CRATE, *module_tree.path_in_crate(self.resolver, file)]
        return [self.qualifier(file), ".".join(from_root)]

    def module_member(self, module: Module, name: str) -> Values:
        return tuple(
            target
            for body in scopes.bodies_of(self.resolver, module)
            for target in scopes.in_module(self.resolver, body, name, forms.IMPORTS, True)
        )

    def external(self, specifier: str, name: str) -> External:
        """Other crates declare their types, so they hand back one of ours only by generics."""
        return External(specifier, name, Reach.NEVER)

    def names_class(self, name: str) -> bool:
        return False

    # Types and traits

    def bodies(self, cls: Symbol) -> list[Body]:
        if cls.kind() not in (Kind.STRUCT, Kind.ENUM) or cls.file.is_stub:
            return super().bodies(cls)
        return super().bodies(cls) + [Body(*impl) for impl in impls.of_class(self.resolver, cls)]

    def whole_of(self, part: Symbol) -> Symbol:
        """An `impl` for a type that is not ours stands for that type."""
        first = part.first()
        if first.kind == Kind.CLASS:
            for type in impls.type_of(self.resolver, impls.Impl(part.file, first.body)):
                if isinstance(type, Instance) and impls.is_ours(type) and not impls.is_trait(type):
                    return type.cls
        return part

    def has_subtypes(self, cls: Symbol) -> bool:
        return cls.kind() == Kind.INTERFACE

    def may_gain_members(self, cls: Symbol) -> bool:
        return False

    def implements(self, member: Symbol, required: Symbol) -> bool:
        """Only a method in an `impl` of the trait does, whatever else has its name."""
        if member == required or (impl := impls.impl_around(member)) is None:
            return member == required
        trait = classes.owner_of(self.resolver, required)
        implemented = impls.trait_of(self.resolver, impl)
        return any(isinstance(each, Instance) and each.cls == trait for each in implemented)

    # Members and calls

    def stands_for(self, member: Symbol) -> Sequence[Symbol]:
        impl = impls.impl_around(member)
        return [
            required
            for trait in (impls.trait_of(self.resolver, impl) if impl else ())
            if isinstance(trait, Instance)
            for binding in classes.declared(self.resolver, trait.cls, member.name)
            for required in binding.symbols()
        ]

    def unspelled_uses(self, symbol: Symbol) -> str:
        impl = impls.impl_around(symbol) if symbol.kind() in FUNCTIONS else None
        traits = impls.trait_of(self.resolver, impl) if impl else ()
        if traits and not any(map(impls.is_ours, traits)):
            return (
                "The calls that operators and other crates make through a trait are not followed."
            )
        return ""

    def members_in_scope(
        self, site: Site, receiver: Value, name: str, own: members.Members
    ) -> members.Members:
        if isinstance(receiver, selection.Namespace):
            return selection.select(self.resolver, site, receiver, name)
        return own

    def may_mean(self, site: Site, use: Use, member: Symbol) -> bool:
        if not self._is_in_reach(site, member):
            return False
        if not isinstance(use.receiver, expr.Computed):
            return True
        if not use.receiver.operands:  # a macro may make a member of a bare name, but not of a call
            return use.role == Role.READ
        namespace = use.receiver.rule
        if namespace in (forms.FIELDS, forms.PARTS):
            return member.kind() == Kind.FIELD
        if namespace == forms.METHODS and not member.has_flag(Flag.RECEIVER):
            return False
        return member.kind() != Kind.FIELD and super().may_mean(site, use, member)

    def _is_in_reach(self, site: Site, member: Symbol) -> bool:
        """A crate runs the code of one that it does not depend on only by a trait or a macro."""
        user, used = (module_tree.root_of(self.resolver, each.file).path for each in (site, member))
        if module_tree.rules_of(site.file).can_reach(user, used):
            return True
        impl, around = impls.impl_around(member), enclosing_symbol(site.file, site.scope)
        return bool(impl and impl.definition.bases) or around.has_flag(Flag.MACRO)

    def operate(self, operand: Instance | SelfInstance, operator: str) -> Values | None:
        if operator == expr.AWAITED:
            return None
        for step in methods.steps(self.resolver, self, (operand,)):
            if operator == expr.CALLED:
                results: Values = tuple(each for each in step if isinstance(each, Signature))
            else:
                results = methods.associated_type(
                    self.resolver, self, step, _ASSOCIATED_TYPES[operator]
                )
            if results:
                return results
        return None

    def choose_overloads(
        self, candidates: Sequence[overloads.Overload], arguments: Arguments
    ) -> Sequence[overloads.Overload]:
        """Of one name in several `impl` blocks, those that the arguments fit, exactly if any do."""
        if arguments.call.has_spread:
            return candidates
        fitting = [each for each in candidates if self._fits(each, arguments)]
        is_sure = not any(impls.is_open(value) for key in arguments for value in arguments[key])
        exact = [each for each in fitting if is_sure and not self._is_generic(each)]
        return exact or fitting or candidates

    def are_all_meant(self, chosen: Sequence[Symbol]) -> bool:
        """A receiver has several types only under several `cfg`, and then one method for each."""
        by_type: dict[Symbol | None, list[Symbol]] = {}
        for method in chosen:
            block = impls.impl_around(method)
            types = impls.type_of(self.resolver, block) if block else ()
            own = next((type.cls for type in types if isinstance(type, Instance)), None)
            by_type.setdefault(own, []).append(method)
        is_by_type = None not in by_type or len(by_type) == 1
        return is_by_type and all(Semantics.are_all_meant(self, each) for each in by_type.values())

    def _fits(self, overload: overloads.Overload, arguments: Arguments) -> bool:
        declared = self._parameter_types(overload)
        given = [arguments[key] for key in arguments]
        pairs = zip(declared, given, strict=False)
        return len(declared) == len(given) and all(impls.matches(*pair, {}) for pair in pairs)

    def _is_generic(self, overload: overloads.Overload) -> bool:
        types = (type for declared in self._parameter_types(overload) for type in declared)
        return any(isinstance(type, TypeVar) or is_unknown((type,)) for type in types)

    def _parameter_types(self, overload: overloads.Overload) -> list[Values]:
        filled = dict(overload.function.substitution)
        declared = (overload.parameter_type(self.resolver, i) for i in overload.parameters)
        return [substitute(type, filled) for type in declared]

    def is_conversion(self, callee: Symbol) -> bool:
        return True

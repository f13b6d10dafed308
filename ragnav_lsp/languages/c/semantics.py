"""The rules of C and C++, as the shared inference asks for them."""

from __future__ import annotations

from collections.abc import Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import CLASSES, FUNCTIONS, Flag, Kind, Role, Use
from ragnav_lsp.inference import bindings, classes, evaluate, members, overloads
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.meaning import NOTHING, Meaning, symbols_of
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.name_matching import global_symbols, nearest_first
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Body, Site, SourceFile, Symbol
from ragnav_lsp.inference.values import (
    UNKNOWN,
    Binding,
    ClassOf,
    Instance,
    Module,
    Reason,
    SelfInstance,
    TypeVar,
    Unknown,
    Value,
    Values,
    union,
)
from ragnav_lsp.languages.c import C, forms, linkage, lookup, operators, overloading
from ragnav_lsp.languages.c.modules import is_header

_GLOBAL_NAMESPACE = "::"


class CSemantics(Semantics):
    implicit_receiver = True
    declares_modules = True

    # Names

    def lookup_key(self, name: str, use: Use) -> str:
        return forms.TYPE + name if use.role in (Role.TYPE, Role.INHERIT) else name

    def lookup(self, site: Site, name: str) -> Values:
        targets = lookup.unqualified(self.resolver, site, name).targets
        return targets or (self.external("", forms.split(name)[1]),)

    def implicit_receivers(self, site: Site, name: str) -> Values:
        if name.startswith((forms.TYPE, forms.TAG)):
            return ()
        return lookup.unqualified(self.resolver, site, name).receivers

    def resolve_unbound(self, site: Site, name: str, use: Use) -> Meaning:
        """A header or a macro may mean what only the file that uses it declares."""
        in_macro = lookup.is_in_macro(site)
        is_open = in_macro or is_header(site.file.path)
        prefix = forms.split(self.lookup_key(name, use))[0]
        symbols = [
            own
            for own in global_symbols(self.resolver, self, name)
            if not own.is_member() and lookup.fits(own.first(), prefix)
            if is_open or lookup.is_shared(own)
            if own.scope == 0 or (site.file.language is not C and (in_macro or use.call))
        ]
        if matches := symbols_of(self.resolver, lookup.targets_of(self.resolver, symbols)):
            ordered = nearest_first(site.file, matches)
            return Meaning(name_matches=ordered, is_likely=len(matches) == 1)
        may_be_member = site.file.language is not C and (in_macro or self._has_unknown_class(site))
        return Meaning(unknown=Reason.DYNAMIC) if may_be_member else NOTHING

    def _has_unknown_class(self, site: Site) -> bool:
        """Whether the code is a method of a class that we cannot see all of."""
        if (scope := lookup.class_scope(site)) == 0:
            return False
        if (cls := lookup.holder_of(self.resolver, site.file, scope)) is None:
            return site.file.facts.scope(scope).target is not None
        ancestors = classes.hierarchy(self.resolver, cls).ancestors
        bases = (b for each in ancestors for b in classes.hierarchy(self.resolver, each).bases)
        return any(isinstance(base, (Unknown, TypeVar)) for base in bases)

    def unspelled_uses(self, symbol: Symbol) -> str:
        if symbol.kind() in FUNCTIONS and forms.is_operator_or_destructor(symbol.name):
            return (
                "The calls that the compiler makes of operators and destructors are not followed."
            )
        return ""

    def redeclarations(self, symbol: Symbol) -> list[Symbol]:
        return list(dict.fromkeys([symbol, *linkage.declarations(self.resolver, symbol)]))

    def evaluate(self, site: Site, computed: expr.Computed) -> Values:
        resolver, rule, operands = self.resolver, computed.rule, computed.operands
        if rule == forms.THIS:
            cls = lookup.holder_of(resolver, site.file, lookup.class_scope(site))
            return (SelfInstance(cls) if cls else UNKNOWN,)
        if rule == forms.GLOBAL:
            if not operands:
                return (Module(_GLOBAL_NAMESPACE, self),)
            targets = lookup.qualified(resolver, site.file, "", str(operands[0]))
            return bindings.values_of(resolver, targets)
        values = evaluate.as_value(resolver, site, operands[0])
        if rule == forms.SUM:
            return union(map(operators.as_sum, values))
        if rule == forms.NTH and isinstance(number := operands[1], expr.Literal):
            return union(
                v for each in values for v in operators.nth(resolver, each, int(number.text))
            )
        return operators.apply(resolver, values, rule)

    # Modules

    def qualifier(self, file: SourceFile) -> str:
        return ""

    def module_name(self, file: SourceFile) -> str:
        return self.rules.qualifier(file.path)

    def module_files(self, module: Module) -> list[SourceFile]:
        return [] if module.name == _GLOBAL_NAMESPACE else super().module_files(module)

    def names_class(self, name: str) -> bool:
        return False

    # Classes

    def bodies(self, cls: Symbol) -> list[Body]:
        """A class may be defined once in each branch of an `#if`."""
        if cls.kind() not in CLASSES:
            return []
        same = [own for own in self.redeclarations(cls) if own.file is cls.file]
        return [body for own in same for body in Semantics.bodies(self, own)]

    def may_gain_members(self, cls: Symbol) -> bool:
        """A macro in its body may declare them."""
        return cls.kind() in CLASSES and super().may_gain_members(cls)

    def implements(self, member: Symbol, required: Symbol) -> bool:
        """Only a virtual method is overridden, and it stays virtual in every subclass."""
        own, other = member.first(), required.first()
        if own.kind != Kind.METHOD or other.kind != Kind.METHOD:
            return False
        if len(own.parameters) != len(other.parameters) or not self._is_virtual(required):
            return False
        if (owner := classes.owner_of(self.resolver, member)) is None:
            return False
        siblings = [
            s for b in classes.declared(self.resolver, owner, own.name) for s in b.symbols()
        ]
        exact = [s for s in siblings if forms.signature(s.first()) == forms.signature(other)]
        return not exact or exact[0] in self.redeclarations(member)

    def _is_virtual(self, method: Symbol) -> bool:
        owner = classes.owner_of(self.resolver, method)
        return any(
            forms.VIRTUAL in definition.decorators
            and len(definition.parameters) == len(method.first().parameters)
            for cls in (classes.hierarchy(self.resolver, owner).ancestors if owner else ())
            for binding in classes.declared(self.resolver, cls, method.name)
            for definition in binding.symbol.definitions()
        )

    # Members

    def member_candidates(self, receiver: Value, ancestors: Sequence[Symbol], name: str) -> Members:
        prefix, plain = forms.split(name)
        for owner in ancestors:
            declared = classes.declared(self.resolver, owner, plain)
            symbols = [own for each in declared for own in each.symbols()]
            fitting = [own for own in symbols if lookup.fits(own.first(), prefix)]
            if targets := self._targets(owner, fitting):
                return tuple(Member(target, owner, receiver) for target in targets)
        return ()

    def _targets(self, owner: Symbol, symbols: list[Symbol]) -> Values:
        """A template's method that is defined apart has other names for its type parameters."""
        if owner.first().type_parameters and all(own.kind() in FUNCTIONS for own in symbols):
            return tuple(Binding(own, own.indexes()) for own in symbols)
        return lookup.targets_of(self.resolver, symbols)

    def members_in_scope(self, site: Site, receiver: Value, name: str, own: Members) -> Members:
        resolver = self.resolver
        if isinstance(receiver, Module) and receiver.name == _GLOBAL_NAMESPACE:
            return tuple(map(Member, lookup.qualified(resolver, site.file, "", name)))
        instance = receiver.instance if isinstance(receiver, ClassOf) else receiver
        if own or not isinstance(instance, (Instance, SelfInstance)):
            return own
        cls, targets = instance.cls, Values()
        if cls.kind() == Kind.NAMESPACE:
            targets = lookup.qualified(resolver, site.file, linkage.full_name(cls), name)
            if not targets and cls.file.is_stub:
                targets = (self.external("", forms.split(name)[1]),)
        elif cls.kind() == Kind.ENUM and cls.first().body < 0:
            end = Site(cls.file, cls.first().scope, cls.first().end)
            targets = lookup.unqualified(resolver, end, name).targets
        elif not cls.file.is_stub and name != expr.UNDECLARED:  # a macro may stand for a field
            named = lookup.in_namespace(resolver, site.file, "", name)
            targets = tuple(
                each
                for each in named
                if isinstance(each, Binding) and each.symbol.has_flag(Flag.MACRO)
            )
        return tuple(map(Member, targets))

    def open_to_guessing(self, use: Use, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        """A bare name is no field of a plain struct, as only methods have a receiver."""
        own = [each for each in symbols if each.is_member() and each.kind() != Kind.CONSTRUCTOR]
        return [each for each in own if not use.is_bare or self._is_beside_methods(each)]

    def _is_beside_methods(self, member: Symbol) -> bool:
        owner = classes.owner_of(self.resolver, member)
        own = classes.own_members(self.resolver, owner) if owner else ()
        return any(each.kind() in FUNCTIONS for each in own)

    def may_mean(self, site: Site, use: Use, member: Symbol) -> bool:
        arguments = Arguments.of(self.resolver, site, use.call)
        if member.kind() not in FUNCTIONS:
            return True
        if arguments is None:
            return site.file.language is not C
        return overloading.takes_as_many(self.resolver, member, arguments)

    def operate(self, operand: Instance | SelfInstance, operator: str) -> Values | None:
        if operator == expr.CALLED:
            return members.read_named(self.resolver, operand, "operator()")
        return operators.pointee(operand)

    # Calls

    def constructors(self, cls: Symbol) -> Members:
        declared = classes.declared(self.resolver, cls, cls.name)
        symbols = [s for each in declared for s in each.symbols() if s.kind() == Kind.CONSTRUCTOR]
        return tuple(Member(target, cls, Instance(cls)) for target in self._targets(cls, symbols))

    def choose_overloads(
        self, candidates: Sequence[overloads.Overload], arguments: Arguments
    ) -> Sequence[overloads.Overload]:
        return overloading.choose(self.resolver, candidates, arguments)

    def is_conversion(self, callee: Symbol) -> bool:
        return not self.constructors(callee)

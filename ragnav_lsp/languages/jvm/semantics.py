"""The rules of meaning of Java and Kotlin: declared packages, overloads, and declared types."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import VARIABLES, Flag, Kind, Role, Use
from ragnav_lsp.inference import classes, evaluate, meaning, members
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.meaning import Meaning
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.overloads import Overload
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, site_of
from ragnav_lsp.inference.values import (
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Function,
    Instance,
    Module,
    Reach,
    Reason,
    SelfInstance,
    Unknown,
    Value,
    Values,
    has_unknown,
)
from ragnav_lsp.languages.jvm import (
    KOTLIN,
    conversions,
    keys,
    kotlin_members,
    overloads,
    packages,
    scopes,
    signatures,
)
from ragnav_lsp.languages.jvm.members import NOT_OURS, binding_of, candidates, functional_method

_OF_EVERY_OBJECT = ("toString()", "hashCode()", "getClass()")


class JvmSemantics(Semantics):
    constructor_names = (keys.CONSTRUCTOR,)
    super_constructor = "super"
    sibling_constructor = "this"
    tuple_class = signatures.ARRAY
    implicit_receiver = True
    has_generic_methods = True
    declares_modules = True

    @functools.cached_property
    def _has_kotlin(self) -> bool:
        return any(path.endswith(KOTLIN.suffixes) for path in self.rules.project.sources)

    # Names

    def lookup_key(self, name: str, use: Use) -> str:
        if use.role == Role.CALL:
            return keys.CONSTRUCTOR if name in ("this", "super") else name + keys.METHOD
        return name + keys.VARIABLE if use.role in (Role.READ, Role.WRITE) else name

    def lookup(self, site: Site, name: str) -> Values:
        targets = scopes.find(self.resolver, site, name).targets
        is_guess = targets == (Module(keys.split(name).name, self),)  # that it names a package
        return (*targets, UNKNOWN) if is_guess and _has_unknown_receiver(site) else targets

    def implicit_receivers(self, site: Site, name: str) -> Values:
        is_type = keys.split(name).namespace == keys.TYPE
        return () if is_type else scopes.find(self.resolver, site, name).receivers

    def other_spellings(self, symbol: Symbol, name: str) -> list[str]:
        """Java calls a Kotlin property by its accessors, and Kotlin reads a getter as one."""
        if name != symbol.name or not symbol.is_member() or not self._has_kotlin:
            return []
        if symbol.file.language is KOTLIN:
            return [*kotlin_members.accessor_names(name)] if symbol.kind() in VARIABLES else []
        return list(filter(None, [kotlin_members.property_name(symbol.name)]))

    def unspelled_uses(self, symbol: Symbol) -> str:
        if symbol.file.language is not KOTLIN or symbol.is_module():
            return ""
        if keys.OPERATOR in symbol.first().decorators:
            return "The calls that the compiler makes of operators and delegates are not followed."
        owner = classes.owner_of(self.resolver, symbol)
        modifiers = (*symbol.first().decorators, *(owner.first().decorators if owner else ()))
        if any(word in modifiers for word in keys.MULTIPLATFORM):
            return "A use counts for only one of an `expect` declaration and its `actual` ones."
        return ""

    def names_in_templates(self, symbol: Symbol) -> list[str]:
        """A template or a mapping reads a getter as a property."""
        if symbol.kind() != Kind.METHOD or symbol.has_flag(Flag.PRIVATE | Flag.STATIC):
            return []
        return list(filter(None, [kotlin_members.property_name(symbol.name)]))

    def resolve_unbound(self, site: Site, name: str, use: Use) -> Meaning:
        is_open = use.role != Role.TYPE and _has_unknown_receiver(site)
        return Meaning(unknown=Reason.DYNAMIC) if is_open else meaning.NOTHING

    def resolve_key(self, site: Site, name: str, containers: Values) -> Meaning:
        """A `case` label is a constant of the enum that is switched on, or else one in scope."""
        key = name + keys.VARIABLE
        enums = [
            e
            for e in containers
            if isinstance(e, (Instance, SelfInstance)) and e.cls.kind() == Kind.ENUM
        ]
        if enums:
            return meaning.on_values(self.resolver, site, tuple(enums), key)
        in_scope = meaning.symbols_of(self.resolver, self.lookup(site, key))
        is_open = not in_scope and has_unknown(containers)
        return Meaning(in_scope, unknown=Reason.DYNAMIC if is_open else None)

    def redeclarations(self, symbol: Symbol) -> list[Symbol]:
        return [symbol]

    # Packages

    def find_module(self, importer: SourceFile, specifier: str) -> Value:
        """Any dotted name may be a package. A file is imported by the name of its main class."""
        return Module(specifier or self.module_name(importer), self)

    def module_files(self, module: Module) -> list[SourceFile]:
        return []

    def qualifier(self, file: SourceFile) -> str:
        return file.facts.imports.package

    def module_name(self, file: SourceFile) -> str:
        stem = self.rules.qualifier(file.path).rpartition(".")[2]
        return f"{self.qualifier(file)}.{stem}".lstrip(".")

    def module_member(self, module: Module, name: str) -> Values:
        """What is called on an unknown name in lower case is called on an inherited field."""
        if declared := packages.declared_in(self.resolver, module, name):
            return declared
        name, namespace = keys.split(name)
        if name[:1].isupper():
            return (self.external(module.name, name),)
        return (UNKNOWN,) if namespace == keys.METHOD else (Module(f"{module.name}.{name}", self),)

    def external(self, specifier: str, name: str) -> External:
        """A library declares its types, so it hands back one of ours only by generics."""
        return External(specifier, name, Reach.NEVER)

    # Classes

    def linearize(self, cls: Symbol, bases: Sequence[Symbol]) -> list[Symbol]:
        """A class's method wins over an interface's, and all end in `Object`."""
        own, *above = super().linearize(cls, bases)
        root = signatures.object_class(cls)
        above.sort(key=lambda each: each.kind() == Kind.INTERFACE)
        return list(dict.fromkeys([own, *(each for each in above if each != root), root]))

    def may_gain_members(self, cls: Symbol) -> bool:
        return False

    def implements(self, member: Symbol, required: Symbol) -> bool:
        if member == required:
            return True
        is_beside = (member.file, member.scope) == (required.file, required.scope)
        if member.is_module() or (is_beside and member.kind() == Kind.METHOD):
            return False
        if not all(map(signatures.can_be_overridden, (member, required))):
            return False
        if member.kind() in VARIABLES:  # a property, or a record's component
            is_read = member.file.language is KOTLIN or self._has_accessor(member)
            return is_read and not required.first().parameters
        owner = classes.owner_of(self.resolver, member)
        if owner is None or member.kind() != Kind.METHOD or required.kind() != Kind.METHOD:
            return False
        return signatures.overrides(self.resolver, owner, member, required)

    # Members

    def member_candidates(self, receiver: Value, ancestors: Sequence[Symbol], name: str) -> Members:
        return candidates(self.resolver, receiver, ancestors, name)

    def members_in_scope(self, site: Site, receiver: Value, name: str, own: Members) -> Members:
        if isinstance(receiver, Module):
            nearest = packages.nearest(site.file, tuple([member.target for member in own]))
            return tuple(map(Member, nearest))
        is_method = name.endswith(keys.METHOD)
        if isinstance(receiver, ClassOf) and is_method:  # `Type::method` is dispatched
            own = tuple([member._replace(is_exact=False) for member in own])
        if isinstance(receiver, (External, Unknown)) and name in _OF_EVERY_OBJECT:
            root = Instance(Symbol(self.prelude, 0, "Object"))
            value = members.read_named(self.resolver, root, name)
            return tuple([member._replace(value=value) for member in own])
        if site.file.language is KOTLIN:
            return self._in_kotlin(site, receiver, name, own)
        if not own and is_method and self._has_kotlin:
            return kotlin_members.as_java_sees(self.resolver, receiver, name)
        return own

    def _in_kotlin(self, site: Site, receiver: Value, key: str, own: Members) -> Members:
        """A member wins over an extension. With neither, a smart cast may give it the member."""
        name, namespace = keys.split(key)
        own = kotlin_members.as_kotlin_sees(self.resolver, receiver, key, own)
        if namespace == keys.TYPE or any(member.owner for member in own):
            return own
        if isinstance(receiver, Unknown) and meaning.is_library_member(site.file, name):
            return own
        in_scope = self.lookup(site, key) + scopes.free_name(self.resolver, site.file, key).targets
        extensions = kotlin_members.extensions(
            self.resolver, tuple(dict.fromkeys(in_scope)), receiver
        )
        if isinstance(receiver, Unknown):
            return (*extensions, *own)
        return extensions or own or (Member(UNKNOWN), Member(NOT_OURS, None, receiver))

    def may_mean(self, site: Site, use: Use, member: Symbol) -> bool:
        own = member.first()
        namespace = keys.namespace_of(own)
        has_accessor = namespace == keys.VARIABLE and self._has_accessor(member)
        if own.flags & Flag.PRIVATE and member.file is not site.file and not has_accessor:
            return False
        if KOTLIN not in (site.file.language, member.file.language):
            is_called = namespace == keys.METHOD or (has_accessor and use.role == Role.CALL)
            if is_called != (use.role == Role.CALL):
                return False
        return super().may_mean(site, use, member)

    def _has_accessor(self, field: Symbol) -> bool:
        facts = field.file.facts
        aliases = map(
            facts.definition,
            [*facts.renames.get(field.name, ()), *facts.bindings(field.name)[field.scope]],
        )
        return any(
            own.kind == Kind.ALIAS and own.position == field.first().position for own in aliases
        )

    def variable_value(self, binding: Binding) -> Values | None:
        """A variable has its declared type, whatever it is given."""
        own = binding.symbol.file.facts.definition(binding.indexes[0])
        site = site_of(binding.symbol.file, own)
        if own.type:
            return evaluate.as_type(self.resolver, site, own.type)
        return evaluate.as_value(self.resolver, site, own.value)

    def operate(self, operand: Instance | SelfInstance, operator: str) -> Values | None:
        """A functional interface is called through its abstract method."""
        if operator != expr.CALLED or not (method := functional_method(self.resolver, operand.cls)):
            return None
        owner = classes.owner_of(self.resolver, method)
        target = binding_of(method.file, method.indexes())
        return members.read(self.resolver, Member(target, owner, operand))

    # Calls

    def choose_overloads(
        self, candidates: Sequence[Overload], arguments: Arguments
    ) -> Sequence[Overload]:
        return overloads.choose(self.resolver, candidates, arguments)

    def call_result(self, function: Function, arguments: Arguments) -> Values | None:
        own = binding_of(function.file, function.indexes).symbol
        if own.name != "_arithmetic":
            return None
        return (conversions.arithmetic(own, [arguments[key] for key in arguments]),)


def _has_unknown_receiver(site: Site) -> bool:
    """In Kotlin a lambda may have a receiver, and an extension may cast its own."""
    facts, scope = site.file.facts, site.scope
    while scope > 0 and site.file.language is KOTLIN:
        owner = facts.scope(scope).owner
        is_lambda = owner >= 0 and facts.definition(owner).flags & Flag.ANONYMOUS
        if is_lambda or scope in facts.bindings(keys.RECEIVER):
            return True
        scope = facts.scope(scope).parent
    return False

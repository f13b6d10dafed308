"""The rules in which languages differ, with defaults that suit most of them.

A language overrides what it must in `languages/<name>/semantics.py`. Its methods may call any part
of `inference`, and are called from memoized steps, so they must have no effects.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Flag, Use
from ragnav_lsp.inference import classes, meaning, members, modules, names, overloads, shapes
from ragnav_lsp.inference.module_rules import PRELUDE, STUB
from ragnav_lsp.inference.symbols import Body, Site, SourceFile, Symbol
from ragnav_lsp.inference.values import (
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
from ragnav_lsp.paths import is_test as is_test_path

if TYPE_CHECKING:
    from ragnav_lsp.inference.arguments import Arguments
    from ragnav_lsp.inference.language import Language
    from ragnav_lsp.inference.resolver import Resolver


class Semantics:
    """One object serves all the languages of a group, for one question."""

    constructor_names: ClassVar[tuple[str, ...]] = ()
    super_constructor: ClassVar[str] = ""
    """The word by which a constructor calls the one that it overrides."""
    sibling_constructor: ClassVar[str] = ""
    """The word by which a constructor calls another of its own class."""
    inferred_constructor: ClassVar[str] = ""
    """The word by which any code calls a constructor of the type that its place expects."""
    declares_modules: ClassVar[bool] = False
    """`qualifier` is overridden to read the source. Targets may still be spelled by path."""
    tuple_class: ClassVar[str] = ""
    """The prelude class whose members a tuple has."""
    default_exports: ClassVar[tuple[str, ...]] = ()
    """The names under which a file can export or import something without spelling them."""
    implicit_receiver: ClassVar[bool] = False
    """A bare name may mean a member that another file declares: see `implicit_receivers`."""
    has_generic_methods: ClassVar[bool] = False
    """A library's method may return one of our objects just for being given one, or its class."""
    matches_names_only: ClassVar[bool] = False
    """No imports or types are followed, so a matching name is the best evidence there is."""
    reading_a_method_calls_it: ClassVar[bool] = False

    def __init__(self, resolver: Resolver, language: Language) -> None:
        self.resolver, self.language = resolver, language
        self.rules = resolver.codebase.rules(language)

    @functools.cached_property
    def prelude(self) -> SourceFile:
        return self.resolver.load_prelude(self)

    @property
    def host(self) -> Semantics:
        """The semantics of the classes whose members this language uses."""
        return self

    # Names

    def lookup(self, site: Site, name: str) -> Values:
        """What a bare name leads to."""
        if binding := names.in_scope(site, name):
            return names.follow(self.resolver, binding)
        return names.free_name(self.resolver, site.file, name)

    def implicit_receivers(self, site: Site, name: str) -> Values:
        """What a bare name is a member of. With none, it is left to `lookup`."""
        return ()

    def lookup_key(self, name: str, use: Use) -> str:
        """What `lookup` and `member_candidates` are asked for when a use spells `name`.

        Where methods, fields and types do not hide each other, the key says which is meant. The
        extractor then writes the same keys in its expressions.
        """
        return name

    def visible_definitions(
        self, site: Site, scope: int, indexes: tuple[int, ...], is_direct: bool
    ) -> tuple[int, ...]:
        """Of a name's definitions in `scope`, those that a use at `site` can mean.

        `is_direct` says that no function or class lies between the two.
        """
        return names.declared_before(site, indexes)

    def lookup_free_name(self, file: SourceFile, name: str) -> Values:
        """What a name means when no scope of the file binds it."""
        return (
            modules.from_star(self.resolver, file, file.facts.imports.star_imports, name)
            or names.builtin(self, name)
            or (self.external("", name),)
        )

    def resolve_unbound(self, site: Site, name: str, use: Use) -> meaning.Meaning:
        """What a use may mean when nothing leads from it to a definition."""
        return meaning.NOTHING

    def resolve_key(self, site: Site, name: str, containers: Values) -> meaning.Meaning:
        """What a use with the receiver `KeyOf` means."""
        return meaning.NOTHING

    def other_spellings(self, symbol: Symbol, name: str) -> list[str]:
        """What else a use of the symbol may spell, where the symbol is known as `name`."""
        return []

    def names_in_templates(self, symbol: Symbol) -> list[str]:
        """What else may stand for the symbol in files that we do not analyse."""
        return []

    def unspelled_uses(self, symbol: Symbol) -> str:
        """A sentence, if the language uses the symbol in ways that we do not follow."""
        return ""

    def redeclarations(self, symbol: Symbol) -> list[Symbol]:
        """The symbol, then the same one in other files, such as a stub or a prototype."""
        return classes.redeclarations_in_module(self.resolver, symbol)

    def evaluate(self, site: Site, computed: expr.Computed) -> Values:
        """The value of a form that only this language has."""
        raise NotImplementedError(computed.rule)

    def is_test_file(self, file: SourceFile) -> bool:
        """Whether all of the file is test code. The extractor marks parts of other files."""
        return is_test_path(file.path)

    # Modules

    def find_module(self, importer: SourceFile, specifier: str) -> Value:
        """Override this and the next two where the source declares modules, not the paths."""
        path = importer.path
        name = self.rules.find(path, specifier) if specifier else self.rules.module_of(path)
        return self.outside_module(specifier) if name is None else Module(name, self)

    def outside_module(self, specifier: str) -> Value:
        """A module that is not the repository's: a framework's stub, or else external."""
        has_stub = self.resolver.stub(self, specifier)
        return Module(STUB + specifier, self) if has_stub else self.external(specifier, "")

    def module_files(self, module: Module) -> list[SourceFile]:
        """The files whose exports make up the module."""
        if module.name == PRELUDE:
            return [self.prelude]
        if stub := modules.stub_of(self.resolver, module):
            return [stub]
        paths = filter(self.resolver.codebase.language_of, self.rules.files(module.name))
        files = map(self.resolver.file, paths)
        return [file for file in files if self.rules.is_importable(file.path, file.facts)]

    def qualifier(self, file: SourceFile) -> str:
        """The dotted name that qualifies the file's symbols."""
        return self.rules.qualifier(file.path)

    def qualifiers(self, file: SourceFile) -> list[str]:
        """The qualifier, then the language's other ways to spell it, which a target may use."""
        return [self.qualifier(file)]

    def module_name(self, file: SourceFile) -> str:
        """The dotted name of the file itself. Override it where files share their qualifier."""
        return self.qualifier(file)

    def module_member(self, module: Module, name: str) -> Values:
        """What an importer of the module gets under `name`."""
        if exported := modules.exported(self.resolver, module, name):
            return exported
        if module.name == PRELUDE:
            return (self.external("", name),)
        if module.name.startswith(STUB):  # a stub declares only a part of its module
            specifier = module.name.removeprefix(STUB)
            has_stub = self.resolver.stub(self, f"{specifier}.{name}")
            return (
                Module(f"{module.name}.{name}", self)
                if has_stub
                else self.external(specifier, name),
            )
        inner = self.rules.submodule(module.name, name)
        return () if inner is None else (Module(inner, self),)

    def star_member(self, module: Module, name: str) -> Values:
        """What an import of everything from the module gives under `name`."""
        return () if name in self.default_exports else modules.exported(self.resolver, module, name)

    def external(self, specifier: str, name: str) -> External:
        """Something of a module outside the repository. With no specifier, of the platform."""
        if not specifier:
            return External("", name, Reach.INSIDE)
        reach = Reach.NEVER if self.rules.is_standard(specifier) else Reach.ITSELF
        return External(specifier, name, reach)

    def names_class(self, name: str) -> bool:
        """Whether by custom the name is a class's, so that calling it makes an instance of it."""
        return name[:1].isupper()

    # Classes

    def bodies(self, cls: Symbol) -> list[Body]:
        """The scopes that hold the class's members, including any declared apart from it."""
        definitions = (own for own in cls.definitions() if own.kind not in FUNCTIONS)
        return [Body(cls.file, own.body) for own in definitions if own.body >= 0]

    def whole_of(self, part: Symbol) -> Symbol:
        """The class that a block such as an `impl` adds its members and bases to."""
        return part

    def linearize(self, cls: Symbol, bases: Sequence[Symbol]) -> list[Symbol]:
        """The order in which members are sought. A class comes after all that derive from it."""
        order = {cls: None}
        for base in bases:
            for ancestor in classes.hierarchy(self.resolver, base).ancestors:
                if ancestor != cls:
                    order.pop(ancestor, None)
                    order[ancestor] = None
        return list(order)

    def has_subtypes(self, cls: Symbol) -> bool:
        """Whether a value that is declared to be of this type may be of another."""
        return True

    def may_gain_members(self, cls: Symbol) -> bool:
        """Whether a member that the class lacks may come from any class that it is mixed with."""
        return not classes.hierarchy(self.resolver, cls).leaves_repository

    def is_subtype(self, cls: Symbol, other: Symbol | External) -> bool:
        """Whether a value that is declared as `other` may be a `cls`."""
        if isinstance(other, External):
            return classes.derives_from_external(self.resolver, cls, other.last_name)
        if other in classes.hierarchy(self.resolver, cls).ancestors:
            return True
        return other.has_flag(Flag.STRUCTURAL) and self.conforms(cls, other)

    def conforms(self, cls: Symbol, interface: Symbol) -> bool:
        """Whether the class is a subtype of a structural type by its shape alone."""
        if cls.has_flag(Flag.STRUCTURAL | Flag.ANONYMOUS):
            return False
        is_declared = interface in classes.hierarchy(self.resolver, cls).ancestors
        return not is_declared and shapes.has_members_of(self.resolver, cls, interface)

    def implements(self, member: Symbol, required: Symbol) -> bool:
        """Whether a member can stand for an overload or a structural type's member of its name."""
        return shapes.takes_the_same_calls(member, required)

    # Members

    def member_candidates(
        self, receiver: Value, ancestors: Sequence[Symbol], name: str
    ) -> members.Members:
        """The members that `name` means on an instance whose classes are `ancestors`, in order."""
        return members.first_declared(self.resolver, receiver, ancestors, name)

    def open_to_guessing(self, use: Use, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        """Those of the symbols that a use of their name may mean when its meaning is unknown."""
        return [symbol for symbol in symbols if symbol.is_member()]

    def may_mean(self, site: Site, use: Use, member: Symbol) -> bool:
        """Whether a use of its name on a receiver that we cannot see into may mean `member`."""
        return member.only < 0 or overloads.may_take(self.resolver, site, use.call, member)

    def stands_for(self, member: Symbol) -> Sequence[Symbol]:
        """The members that every use of this one is also a use of, as a trait's is of an impl's."""
        return ()

    def mixed_into(self, member: Symbol) -> Sequence[Symbol]:
        """The unrelated classes whose uses of the name reach `member` in a common subclass."""
        return ()

    def members_in_scope(
        self, site: Site, receiver: Value, name: str, own: members.Members
    ) -> members.Members:
        """Adjusts the receiver's `own` members to a call site: traits, extension methods."""
        return own

    def bind_class_attribute(self, value: Value, through_class: bool) -> Values:
        """What reading a value that is stored on a class gives: a method gets its receiver."""
        return (members.bind_method(value, through_class),)

    def variable_value(self, binding: Binding) -> Values | None:
        """The value of a variable or field, if that is not what was declared or assigned."""
        return None

    def operate(self, operand: Instance | SelfInstance, operator: str) -> Values | None:
        """The result of an operator of `facts.expr`, if methods of the class give it.

        For CALLED, it is the methods that take the call.
        """
        return None

    def operate_on_class(self, cls: Instance | SelfInstance, operator: str) -> Values | None:
        """The result of an operator on the class object itself, such as a loop over an enum."""
        return None

    def subscript(self, site: Site, bases: Values, keys: tuple[expr.Expr, ...]) -> Values:
        """The value of `base[key]`."""
        return members.operate(self.resolver, bases, expr.INDEXED)

    # Calls

    def constructors(self, cls: Symbol) -> members.Members:
        """The nearest of each kind of constructor that the class has."""
        own = SelfInstance(cls)
        found = (members.find(self.resolver, own, name) for name in self.constructor_names)
        return tuple(member for of_one_kind in found for member in of_one_kind)

    def choose_overloads(
        self, candidates: Sequence[overloads.Overload], arguments: Arguments
    ) -> Sequence[overloads.Overload]:
        """The definitions that a call may run, out of all that its callee may be."""
        return overloads.first_that_fits(self.resolver, candidates, arguments)

    def are_all_meant(self, chosen: Sequence[Symbol]) -> bool:
        """Whether a call that fits these overloads means each of them, and not just one."""
        return set(chosen[0].file.semantics.redeclarations(chosen[0])) >= set(chosen)

    def call_result(self, function: Function, arguments: Arguments) -> Values | None:
        """The result of a stub's function, where no signature can express it."""
        return None

    def is_conversion(self, callee: Symbol) -> bool:
        """Whether calling this type only converts a value, and runs no code."""
        return False

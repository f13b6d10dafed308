"""Go's rules of meaning: packages that span files, embedding, and interfaces by method set."""

from __future__ import annotations

from collections.abc import Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Flag, Kind
from ragnav_lsp.inference import meaning, members, modules, names, shapes
from ragnav_lsp.inference.meaning import Meaning
from ragnav_lsp.inference.module_rules import PRELUDE
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Body, Site, SourceFile, Symbol
from ragnav_lsp.inference.values import Binding, External, Instance, Module, Reach, Value, Values
from ragnav_lsp.languages.go import embedding, signatures


class GoSemantics(Semantics):
    tuple_class = "slice"

    def lookup_free_name(self, file: SourceFile, name: str) -> Values:
        """A package's name is nearly always in its path, so the other imports are read last."""
        unnamed = file.facts.imports.unnamed
        return (
            self._package(file, name, [path for path in unnamed if name in path])
            or self._in_package(file, name)
            or modules.from_star(self.resolver, file, file.facts.imports.star_imports, name)
            or names.builtin(self, name)
            or self._package(file, name, [path for path in unnamed if name not in path])
            or (self.external("", name),)
        )

    def _in_package(self, file: SourceFile, name: str) -> Values:
        declared = (Symbol(other, 0, name) for other in modules.package_files(self.resolver, file))
        return tuple(
            Binding(symbol, indexes)
            for symbol in declared
            if (indexes := symbol.indexes()) and symbol.kind() != Kind.ALIAS
        )

    def _package(self, file: SourceFile, name: str, specifiers: list[str]) -> Values:
        """The import among these whose package declares the name."""
        for specifier in specifiers:
            module = self.find_module(file, specifier)
            if isinstance(module, Module) and self._package_name(module, specifier) == name:
                return (module,)
        return ()

    def _package_name(self, module: Module, specifier: str) -> str:
        if module.name == PRELUDE:
            return specifier.rpartition("/")[2]
        declared = (file.facts.imports.package for file in modules.files_of(self.resolver, module))
        return next(filter(None, declared), "")

    def resolve_key(self, site: Site, name: str, containers: Values) -> Meaning:
        """A key in a literal is a field of a struct, but a variable or constant in a map."""
        for container in containers:
            if isinstance(container, External):
                is_bare = not name[0].isupper()  # no other package's field can be spelled so
            else:
                is_field = any(m.owner for m in members.find(self.resolver, container, name))
                is_indexed = members.find(self.resolver, container, expr.INDEXED)
                is_bare = isinstance(container, Instance) and bool(is_indexed) and not is_field
            if is_bare:
                return Meaning(meaning.symbols_of(self.resolver, names.lookup(site, name)))
        return Meaning(meaning.on_values(self.resolver, site, containers, name).symbols)

    def external(self, specifier: str, name: str) -> External:
        """Other modules declare their types, so they hand back one of ours only by generics."""
        return External(specifier, name, Reach.NEVER)

    def names_class(self, name: str) -> bool:
        return False

    def bodies(self, cls: Symbol) -> list[Body]:
        """Methods may stand in any file of the package."""
        files = modules.package_files(self.resolver, cls.file) if cls.scope == 0 else ()
        methods = [Body(f, scope) for f in files for scope in f.facts.attached.get(cls.name, ())]
        return super().bodies(cls) + methods

    def member_candidates(
        self, receiver: Value, ancestors: Sequence[Symbol], name: str
    ) -> members.Members:
        return embedding.select(self.resolver, receiver, ancestors[0], name) if ancestors else ()

    def has_subtypes(self, cls: Symbol) -> bool:
        return cls.has_flag(Flag.STRUCTURAL)

    def may_gain_members(self, cls: Symbol) -> bool:
        return False

    def is_subtype(self, cls: Symbol, other: Symbol | External) -> bool:
        """Embedding a type does not make a subtype of it."""
        if isinstance(other, External):
            return False
        return cls == other or (other.has_flag(Flag.STRUCTURAL) and self.conforms(cls, other))

    def conforms(self, cls: Symbol, interface: Symbol) -> bool:
        return shapes.has_members_of(self.resolver, cls, interface)

    def implements(self, member: Symbol, required: Symbol) -> bool:
        is_method = member.kind() == Kind.METHOD
        return is_method and signatures.are_alike(self.resolver, member, required)

    def is_conversion(self, callee: Symbol) -> bool:
        return True

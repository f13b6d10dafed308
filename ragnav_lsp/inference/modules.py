"""What a module exports, through any number of re-exports and star imports."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.position import END_OF_FILE
from ragnav_lsp.inference import names
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.module_rules import PRELUDE, STUB
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol
from ragnav_lsp.inference.values import OVER_BUDGET, Binding, Module, Value, Values, union


@cached
def files_of(resolver: Resolver, module: Module) -> list[SourceFile]:
    return module.semantics.module_files(module)


def stub_of(resolver: Resolver, module: Module) -> SourceFile | None:
    is_stub = module.name.startswith(STUB)
    return resolver.stub(module.semantics, module.name.removeprefix(STUB)) if is_stub else None


@cached
def package_files(resolver: Resolver, file: SourceFile) -> list[SourceFile]:
    """The files that are in the same module and declare the same package, `file` included."""
    rules = file.semantics.rules
    paths = () if file.is_stub else rules.files(rules.module_of(file.path))
    if file.path not in paths:
        return [file]
    package = file.facts.imports.package
    return [other for other in map(resolver.file, paths) if other.facts.imports.package == package]


@memoized(on_cycle=(), on_limit=(OVER_BUDGET,))
def exported(resolver: Resolver, module: Module, name: str) -> Values:
    """What the module's files export under `name`, themselves or else by a star."""
    files = files_of(resolver, module)
    targets: list[Value] = []
    for file in files:
        scope = file.facts.imports.export_scope
        if indexes := file.facts.bindings(name).get(scope):
            end = Site(file, scope, END_OF_FILE)
            last = file.semantics.visible_definitions(end, scope, indexes, True) or indexes
            targets += names.follow(resolver, Binding(Symbol(file, scope, name), last))
    for file in files:
        if not targets:
            targets += from_star(resolver, file, file.facts.imports.star_exports, name)
    return union(targets)


def from_star(resolver: Resolver, file: SourceFile, stars: list[Expr], name: str) -> Values:
    """`name` as it is supplied by the last of these star imports that has it."""
    for star in reversed(stars):
        module = isinstance(star, expr.Module) and file.semantics.find_module(file, star.specifier)
        if not isinstance(module, Module) or module.name == PRELUDE:
            continue
        if targets := module.semantics.star_member(module, name):
            return targets
    return ()

"""The tree that `mod` declarations make: each file's parent, its crate, and its path in that."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import NamedTuple, cast

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.listing import container_name
from ragnav_lsp.facts.model import Def, Kind, ScopeKind, Token
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Body, SourceFile, symbol_of
from ragnav_lsp.inference.values import ClassOf, Instance, Module, Value
from ragnav_lsp.languages.rust.modules import RustModules, stem_of
from ragnav_lsp.paths import name_of


class Declaration(NamedTuple):
    """The `mod` item that loads a file. It is None for a file that only lies where one would."""

    parent: SourceFile
    item: Def | None


def rules_of(file: SourceFile) -> RustModules:
    return cast(RustModules, file.semantics.rules)


@cached
def declaration_of(resolver: Resolver, file: SourceFile) -> Declaration | None:
    """None for the root of a crate. Of several declarations, the first counts."""
    rules = rules_of(file)
    if file.is_stub or rules.crate_at(file.path):
        return None
    paths = filter(resolver.codebase.language_of, rules.likely_parents(file.path))
    likely = [resolver.file(path) for path in paths]
    words = sorted(rules.import_words(file.path))
    others = (f for word in words for f in resolver.files_with(Token.MODULE, word, file.semantics))
    declaration = _declaration_among(resolver, file, itertools.chain(likely, others))
    if declaration or not likely or name_of(file.path) in ("lib.rs", "main.rs"):
        return declaration
    return Declaration(likely[0], None)


def _declaration_among(
    resolver: Resolver, file: SourceFile, parents: Iterable[SourceFile]
) -> Declaration | None:
    for parent in parents:
        if item := _files_declared_in(resolver, parent).get(file.path):
            return Declaration(parent, item)
    return None


@cached
def _files_declared_in(resolver: Resolver, parent: SourceFile) -> dict[str | None, Def]:
    facts, find = parent.facts, parent.semantics.rules.find
    names = (
        {own.name for own in facts.listed() if own.kind == Kind.NAMESPACE}
        if facts.specifiers()
        else ()
    )
    indexes = sorted(
        index for name in names for in_scope in facts.bindings(name).values() for index in in_scope
    )
    return {
        find(parent.path, item.value.specifier): item
        for item in map(facts.definition, reversed(indexes))
        if item.kind == Kind.NAMESPACE and isinstance(item.value, expr.Module)
    }


@cached
def ancestry(resolver: Resolver, file: SourceFile) -> list[Declaration]:
    """The file's declaration, then that of its parent, and so on to the root."""
    chain: list[Declaration] = []
    seen = {file}
    while (declaration := declaration_of(resolver, file)) and declaration.parent not in seen:
        chain.append(declaration)
        seen.add(file := declaration.parent)
    return chain


def root_of(resolver: Resolver, file: SourceFile) -> SourceFile:
    chain = ancestry(resolver, file)
    return chain[-1].parent if chain else file


def path_in_crate(resolver: Resolver, file: SourceFile) -> list[str]:
    """The names of the modules from below the crate's root down to the file."""
    names: list[str] = []
    for parent, item in ancestry(resolver, file):
        inline = container_name(parent.facts, item.scope) if item else ""
        names[:0] = [*filter(None, inline.split(".")), item.name if item else stem_of(file.path)]
        file = parent
    return names


def module_around(file: SourceFile, scope: int) -> Body:
    while scope > 0 and file.facts.scope(scope).kind != ScopeKind.NAMESPACE:
        scope = file.facts.scope(scope).parent
    return Body(file, scope)


def parent_of(resolver: Resolver, module: Body) -> Body | None:
    if module.scope > 0:
        return module_around(module.file, module.file.facts.scope(module.scope).parent)
    if not (chain := ancestry(resolver, module.file)):
        return None
    parent, item = chain[0]
    return module_around(parent, item.scope if item else 0)


def is_inside(resolver: Resolver, inner: Body, outer: Body) -> bool:
    """Whether the module `inner` is `outer` or lies in it, and so sees its private items."""
    if inner.file is not outer.file:
        above = (each for each in ancestry(resolver, inner.file) if each.parent is outer.file)
        if (declaration := next(above, None)) is None:
            return False
        inner = Body(outer.file, declaration.item.scope if declaration.item else 0)
    scope = inner.scope
    while scope > outer.scope:
        scope = outer.file.facts.scope(scope).parent
    return scope == outer.scope


def as_value(module: Body) -> Value:
    file, scope = module
    if scope == 0:
        return Module(file.path, file.semantics)
    return ClassOf(Instance(symbol_of(file, file.facts.scope(scope).owner)))


def is_only_for_tests(resolver: Resolver, file: SourceFile) -> bool:
    """Whether the file, or one above it, is declared under `#[cfg(test)]`."""
    chain = ancestry(resolver, file)
    return any(item and parent.facts.marks_as_test(item.position) for parent, item in chain)

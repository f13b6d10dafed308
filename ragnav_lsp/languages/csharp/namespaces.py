"""What a namespace holds, and which namespaces and classes a scope imports.

A type is found by its name in the index, and then checked for its namespace. So no question opens
all the files of a namespace.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import CLASSES, Flag, Kind, ScopeKind, Token
from ragnav_lsp.inference import bindings, classes, evaluate, name_matching, names
from ragnav_lsp.inference.memo import cached, memoized
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, symbol_of
from ragnav_lsp.inference.values import Binding, ClassOf, External, Module, Values
from ragnav_lsp.languages.csharp import keys, modifiers
from ragnav_lsp.languages.csharp.keys import Key
from ragnav_lsp.languages.csharp.modules import CSharpProjects

if TYPE_CHECKING:
    from ragnav_lsp.inference.semantics import Semantics

NAMED_TYPES = CLASSES | {Kind.TYPE}
_ARITY = re.compile(r"`\d+")


class Imported(NamedTuple):
    namespaces: tuple[str, ...] = ()
    classes: Values = ()
    """Those of `using static`."""


def projects_of(file: SourceFile) -> CSharpProjects:
    rules = file.semantics.rules
    assert isinstance(rules, CSharpProjects)
    return rules


def project_of(file: SourceFile) -> str:
    return projects_of(file).project_of(file.path)


def binding_of(symbol: Symbol) -> Binding:
    return Binding(symbol, symbol.indexes())


def namespace_at(file: SourceFile, scope: int) -> str:
    """The full name of the innermost namespace that is or holds the scope."""
    while scope > 0:
        around = file.facts.scope(scope)
        if around.kind == ScopeKind.NAMESPACE:
            return around.target.specifier if isinstance(around.target, expr.Module) else ""
        scope = around.parent
    return ""


def declared_by(file: SourceFile, scope: int) -> list[str]:
    """The namespaces that a scope opens, innermost first: `namespace A.B` opens `A.B` and `A`."""
    name, parent = namespace_at(file, scope), file.facts.scope(scope).parent
    if parent < 0:
        return [""]
    outer, opened = namespace_at(file, parent), []
    while name and name != outer:
        opened.append(name)
        name = name.rpartition(".")[0]
    return opened


# Members


def member(resolver: Resolver, file: SourceFile, namespace: str, key: Key) -> Values:
    """The type or the inner namespace that code in `file` finds in a namespace."""
    if types := types_in(resolver, file, namespace, key):
        return types
    inner = f"{namespace}.{key.name}".lstrip(".")
    exists = not key.arity and _exists(resolver, file.semantics, inner)
    return (Module(inner, file.semantics),) if exists else ()


def types_in(resolver: Resolver, file: SourceFile, namespace: str, key: Key) -> Values:
    """Of several with one full name, the file's own wins, then its project's, then one it sees."""
    declared = _types_by_namespace(resolver, file.semantics, key.name).get(namespace, ())
    fitting = [
        symbol
        for symbol in declared
        if len(symbol.first().type_parameters) == key.arity
        if symbol.file is file or modifiers.FILE_LOCAL not in symbol.first().decorators
    ]
    if len(fitting) > 1:
        nearest = min(distance(file, symbol.file) for symbol in fitting)
        fitting = [symbol for symbol in fitting if distance(file, symbol.file) == nearest]
    if fitting:
        return tuple(dict.fromkeys(binding_of(parts(resolver, each)[0]) for each in fitting))
    stub = resolver.stub(file.semantics, namespace) if namespace else None
    return in_stub(stub, key) if stub else ()


def distance(user: SourceFile, declarer: SourceFile) -> int:
    own, other = project_of(user), project_of(declarer)
    if own == other:
        return int(user is not declarer)
    return 2 if sees(user, declarer) else 3


def sees(user: SourceFile, declarer: SourceFile) -> bool:
    return project_of(declarer) in projects_of(user).referenced(project_of(user))


def in_stub(stub: SourceFile, key: Key) -> Values:
    """A stub declares its types outside any namespace."""
    symbols = (symbol_of(stub, index) for index in stub.facts.bindings(key.name).get(0, ()))
    return tuple(
        binding_of(symbol) for symbol in symbols if len(symbol.first().type_parameters) == key.arity
    )


@cached
def _types_by_namespace(
    resolver: Resolver, semantics: Semantics, name: str
) -> dict[str, list[Symbol]]:
    table: dict[str, list[Symbol]] = {}
    for symbol in name_matching.global_symbols(resolver, semantics, name):
        if symbol.kind() in NAMED_TYPES and not is_alias(symbol):
            table.setdefault(namespace_at(symbol.file, symbol.scope), []).append(symbol)
    return table


def is_alias(symbol: Symbol) -> bool:
    return modifiers.ALIAS in symbol.first().decorators


@cached
def _exists(resolver: Resolver, semantics: Semantics, namespace: str) -> bool:
    """Whether some file declares the namespace, or one inside it."""
    files = resolver.files_with(Token.NAMESPACE, namespace.rpartition(".")[2], semantics)
    declared = (name for file in files for name in file.facts.imports.namespaces)
    return any(f"{name}.".startswith(f"{namespace}.") for name in declared)


@cached
def parts(resolver: Resolver, cls: Symbol) -> list[Symbol]:
    """All the declarations of a type: its partial ones, and those in other `#if` branches.

    The first stands for the whole. A file outside every project may be linked into any.
    """
    definition, file = cls.first(), cls.file
    if file.is_stub or definition.kind not in NAMED_TYPES or definition.flags & Flag.ANONYMOUS:
        return [cls]
    is_partial = modifiers.PARTIAL in definition.decorators
    if not is_partial or modifiers.FILE_LOCAL in definition.decorators:
        namesakes = [symbol_of(file, i) for i in file.facts.bindings(cls.name)[cls.scope]]
    elif owner := classes.owner_of(resolver, cls):
        namesakes = [each for own in declared(resolver, owner, cls.name) for each in own.symbols()]
    else:
        namespace = namespace_at(file, cls.scope)
        partial = _partial_types(resolver, file.semantics, namespace, cls.name, project_of(file))
        return partial.get(_form(cls), [cls])
    return [other for other in namesakes if _form(other) == _form(cls)] or [cls]


def _form(cls: Symbol) -> tuple[int, int]:
    """What the parts of one type agree in, besides their name."""
    return cls.kind(), len(cls.first().type_parameters)


@cached
def _partial_types(
    resolver: Resolver, semantics: Semantics, namespace: str, name: str, project: str
) -> dict[tuple[int, int], list[Symbol]]:
    namesakes = _types_by_namespace(resolver, semantics, name).get(namespace, ())
    table: dict[tuple[int, int], list[Symbol]] = {}
    for part in sorted(namesakes, key=lambda part: (not project_of(part.file), _is_aside(part))):
        is_in_project = not project or project_of(part.file) in (project, "")
        if is_in_project and modifiers.PARTIAL in part.first().decorators:
            table.setdefault(_form(part), []).append(part)
    return table


def declared(resolver: Resolver, cls: Symbol, name: str) -> Iterator[Binding]:
    for part in parts(resolver, cls):
        body = part.first().body
        if indexes := part.file.facts.bindings(name).get(body):
            yield Binding(Symbol(part.file, body, name), indexes)


def _is_aside(part: Symbol) -> bool:
    """`Form.cs` is the home of `Form`, rather than `Form.Designer.cs`."""
    return part.file.path.rpartition("/")[2] != f"{part.name}.cs"


# Imports


@memoized(on_cycle=Imported(), on_limit=Imported())
def imported(resolver: Resolver, file: SourceFile, scope: int) -> Imported:
    """What the `using` directives of one scope import. The file's has the global ones too."""
    own = _read(resolver, file, _directives_by_scope(resolver, file).get(scope, []))
    if scope > 0 or file.is_stub:
        return own
    shared = _imported_globally(resolver, file.semantics, project_of(file))
    namespaces = tuple(dict.fromkeys(own.namespaces + shared.namespaces))
    return Imported(namespaces, own.classes + shared.classes + _static_in_project(resolver, file))


@cached
def _directives_by_scope(resolver: Resolver, file: SourceFile) -> dict[int, list[Expr]]:
    table: dict[int, list[Expr]] = {}
    for directive in file.facts.imports.star_imports:
        if isinstance(directive, expr.At):
            table.setdefault(directive.scope, []).append(directive.inner)
    return table


def _read(resolver: Resolver, file: SourceFile, directives: list[Expr]) -> Imported:
    site = Site(file, 0, 0)
    values = [value for each in directives for value in evaluate.as_value(resolver, site, each)]
    spelled = (value.name for value in values if isinstance(value, (Module, External)))
    static = tuple(value for value in values if isinstance(value, ClassOf))
    return Imported(tuple(_ARITY.sub("", name) for name in spelled), static)


@memoized(on_cycle=Imported(), on_limit=Imported())
def _imported_globally(resolver: Resolver, semantics: Semantics, project: str) -> Imported:
    projects = semantics.rules
    assert isinstance(projects, CSharpProjects)
    plain = (each for each in projects.usings(project) if not each.is_static and not each.alias)
    namespaces, static = tuple(each.name for each in plain), Imported().classes
    group = semantics.language.group
    for path in resolver.codebase.files_with(Token.MODULE, keys.GLOBAL_USING, group):
        if projects.project_of(path) in (project, ""):
            file = resolver.file(path)
            own = _read(resolver, file, file.facts.imports.star_exports)
            namespaces, static = namespaces + own.namespaces, static + own.classes
    return Imported(namespaces, static)


def _static_in_project(resolver: Resolver, file: SourceFile) -> Values:
    usings = projects_of(file).usings(project_of(file))
    named = (_qualified(resolver, file, each.name) for each in usings if each.is_static)
    return tuple(value for targets in named for value in bindings.values_of(resolver, targets))


def _qualified(resolver: Resolver, file: SourceFile, full_name: str) -> Values:
    namespace, _, name = full_name.rpartition(".")
    return member(resolver, file, namespace, Key(name))


def global_alias(resolver: Resolver, file: SourceFile, name: str) -> Values:
    """What the name stands for, if it is an alias throughout the file's project."""
    project = project_of(file)
    for symbol in name_matching.global_symbols(resolver, file.semantics, name):
        if is_alias(symbol) and project_of(symbol.file) in (project, ""):
            return names.follow(resolver, binding_of(symbol))
    aliased = (each.name for each in projects_of(file).usings(project) if each.alias == name)
    return tuple(value for full_name in aliased for value in _qualified(resolver, file, full_name))


def in_scope(resolver: Resolver, site: Site) -> Imported:
    """The namespaces and classes whose extension methods code at the site sees."""
    file, scope = site.file, site.scope
    while scope > 0 and file.facts.scope(scope).kind != ScopeKind.NAMESPACE:
        scope = file.facts.scope(scope).parent
    return _in_scope(resolver, file, scope)


@memoized(on_cycle=Imported(), on_limit=Imported())
def _in_scope(resolver: Resolver, file: SourceFile, scope: int) -> Imported:
    parent = file.facts.scope(scope).parent
    own, outer = imported(resolver, file, scope), Imported()
    if parent >= 0:
        outer = _in_scope(resolver, file, parent)
    opened = (*declared_by(file, scope), *own.namespaces, *outer.namespaces)
    return Imported(opened, own.classes + outer.classes)

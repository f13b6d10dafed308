"""What a package holds. Files declare their packages, so no path and no build file is read."""

from __future__ import annotations

from ragnav_lsp.facts.model import Flag, Kind, Token
from ragnav_lsp.inference import names
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import SourceFile
from ragnav_lsp.inference.values import Binding, Module, Values
from ragnav_lsp.languages.jvm import keys
from ragnav_lsp.languages.jvm.members import binding_of
from ragnav_lsp.paths import folders_above

DEFAULT_PACKAGE = "."
_IN_THE_PRELUDE = ("java.lang", "java.util", "java.io", "java.nio", "java.net", "kotlin")
_FACADE_SUFFIX = "Kt"
"""Java sees the top level of `Trim.kt` as the class `TrimKt`."""


def package_of(file: SourceFile) -> Module:
    return Module(file.facts.imports.package or DEFAULT_PACKAGE, file.semantics)


def declared_in(resolver: Resolver, package: Module, key: str) -> Values:
    """What the repository, or a stub of ours, declares at the top of the package."""
    semantics, name = package.semantics, keys.split(key).name
    files = _definers(resolver, semantics, name).get(package.name, [])
    if not files and (stub := resolver.stub(semantics, package.name)):
        files = [stub]
    if not files and package.name.startswith(_IN_THE_PRELUDE):
        files = [semantics.prelude]
    if not files and name.endswith(_FACADE_SUFFIX) and key != name + keys.METHOD:
        return (package,)
    return tuple([target for file in files for target in top_level(resolver, file, key)])


@cached
def _definers(resolver: Resolver, semantics: Semantics, name: str) -> dict[str, list[SourceFile]]:
    by_package: dict[str, list[SourceFile]] = {}
    for file in resolver.files_with(Token.GLOBAL, name, semantics):
        by_package.setdefault(package_of(file).name, []).append(file)
    return by_package


def top_level(resolver: Resolver, file: SourceFile, key: str) -> Values:
    """The file's own declarations. A class will do for any key, as Kotlin calls one to make one."""
    name, namespace = keys.split(key)
    by_namespace: dict[str, list[int]] = {}
    for index in file.facts.bindings(name).get(0, ()):
        own = file.facts.definition(index)
        if own.kind != Kind.ALIAS:
            by_namespace.setdefault(keys.namespace_of(own), []).append(index)
        elif own.flags & Flag.GLOBAL:  # the name that `@JvmName` gives to the file's class
            return names.follow(resolver, binding_of(file, (index,)))
    indexes = by_namespace.get(namespace) or by_namespace.get(keys.TYPE)
    if not indexes and namespace != keys.VARIABLE:
        indexes = by_namespace.get(keys.METHOD) or by_namespace.get(keys.VARIABLE)
    return (binding_of(file, tuple(indexes)),) if indexes else ()


def nearest(user: SourceFile, targets: Values) -> Values:
    """Where several modules of a build declare one class, the one that is closest to its user."""
    files = [each.symbol.file for each in targets if isinstance(each, Binding) and _is_class(each)]
    if len(files) < 2:
        return targets
    around = set(folders_above(user.path))
    shared = {file: len(around.intersection(folders_above(file.path))) for file in files}
    closest = max(shared.values())
    return tuple(
        each
        for each in targets
        if not isinstance(each, Binding) or shared.get(each.symbol.file, closest) == closest
    )


def _is_class(binding: Binding) -> bool:
    return keys.namespace_of(binding.symbol.first()) == keys.TYPE

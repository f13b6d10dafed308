"""The names that a component uses with no import.

The compiler supplies Svelte's runes and Vue's macros. A Vue application may also register
components and filters for all its templates, and Nuxt imports composables by itself. We do not
follow how that is configured, so those are matched by name, unless `GlobalComponents` has them.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from ragnav_lsp.facts.model import Token, Use
from ragnav_lsp.facts.receiver import NameMatch
from ragnav_lsp.inference import bindings, members, modules
from ragnav_lsp.inference.meaning import Meaning, on_values, symbols_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, local_name, symbols_named
from ragnav_lsp.inference.values import Binding, Module, Values
from ragnav_lsp.languages.typescript.components import PROPS, camel_case, pascal_case

_COMPILED_BY = re.compile(r"\.(vue|svelte)(?:\.[jt]s)?\Z")
_AUTO_IMPORTED = re.compile(
    r"(?:^|/)(?:(?:composables|stores|utils|filters)/[^/]+|filters)\.[jt]s\Z"
)
_COMPONENT = re.compile(r"(?:(?:^|/)components/(?P<folders>.*/))?(?P<stem>[^/.]+)[^/]*\.vue\Z")


def from_compiler(file: SourceFile, name: str) -> Values:
    """What the stub of the file's framework has under the name."""
    framework = _COMPILED_BY.search(file.path)
    module = framework and file.semantics.outside_module(framework[1])
    resolver = file.semantics.resolver
    return modules.exported(resolver, module, name) if isinstance(module, Module) else ()


def unbound_meaning(site: Site, name: str, use: Use) -> Meaning:
    """What a name that a Vue file does not bind means, or may mean."""
    semantics, resolver = site.file.semantics, site.file.semantics.resolver
    if not isinstance(use.receiver, NameMatch):
        exporters = _auto_imported(resolver, semantics)
        exports = (modules.exported(resolver, module, name) for module in exporters)
        return _matched([symbol for targets in exports for symbol in symbols_of(resolver, targets)])
    is_prop = bool(use.receiver.qualifier)
    tag = use.receiver.qualifier or pascal_case(name)
    declared = _declared_globally(resolver, semantics, tag)
    by_file_name = _components(resolver, semantics).get(tag, [])
    components = bindings.values_of(resolver, declared) if declared else tuple(by_file_name)
    if is_prop:
        props = members.read_at(resolver, site, components, PROPS)
        symbols = on_values(resolver, site, props, camel_case(name)).symbols
    else:
        symbols = symbols_of(resolver, (*components, *declared))
    return Meaning(symbols) if len(declared) == 1 else _matched(symbols)


def _matched(symbols: Sequence[Symbol]) -> Meaning:
    return Meaning(name_matches=tuple(symbols), is_likely=len(symbols) == 1)


@cached
def _declared_globally(resolver: Resolver, semantics: Semantics, tag: str) -> Values:
    """The members of that name in the interface `GlobalComponents`, which Vue's own tools read."""
    return tuple(
        Binding(member, member.indexes())
        for file in resolver.files_with(Token.SHAPE, tag, semantics)
        for member in symbols_named(file, tag)
        if local_name(member).endswith(f"GlobalComponents.{tag}")
    )


@cached
def _auto_imported(resolver: Resolver, semantics: Semantics) -> list[Module]:
    paths = filter(_AUTO_IMPORTED.search, semantics.rules.project.sources)
    return [Module(path, semantics) for path in sorted(paths)]


@cached
def _components(resolver: Resolver, semantics: Semantics) -> dict[str, list[Module]]:
    """By their file's name, and as Nuxt names them: `components/base/Card.vue` is `BaseCard`."""
    by_name = defaultdict(list)
    for path in sorted(path for path in semantics.rules.project.sources if path.endswith(".vue")):
        for name in tag_names(path):
            by_name[name].append(Module(path, semantics))
    return by_name


def tag_names(path: str) -> list[str]:
    """The names under which a Vue file may be known to templates that do not import it."""
    if (match := _COMPONENT.search(path)) is None:
        return []
    own = "" if match["stem"] == "index" else pascal_case(match["stem"])
    prefix = "".join(map(pascal_case, filter(None, (match["folders"] or "").split("/"))))
    return [
        name
        for name in dict.fromkeys([own, own if own.startswith(prefix) else prefix + own])
        if name
    ]

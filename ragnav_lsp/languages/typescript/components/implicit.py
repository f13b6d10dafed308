"""The names that a component uses with no import.

The compiler supplies Svelte's runes and Vue's macros. A Vue application may also register
components for all its templates, and Nuxt imports composables by itself. We do not follow how that
is configured, so those are matched by name.
"""

from __future__ import annotations

import re
from collections import defaultdict

from ragnav_lsp.facts.model import Use
from ragnav_lsp.facts.receiver import NameMatch
from ragnav_lsp.inference import bindings, modules
from ragnav_lsp.inference.meaning import on_values, symbols_of
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol
from ragnav_lsp.inference.values import Module, Values
from ragnav_lsp.languages.typescript.components import PROPS, camel_case, pascal_case

_COMPILED_BY = re.compile(r"\.(vue|svelte)(?:\.[jt]s)?\Z")
_AUTO_IMPORTED = re.compile(r"(?:^|/)(?:composables|stores|utils)/[^/]+\.[jt]s\Z")
_COMPONENT = re.compile(r"(?:(?:^|/)components/(?P<folders>.*/))?(?P<stem>[^/.]+)[^/]*\.vue\Z")


def from_compiler(file: SourceFile, name: str) -> Values:
    """What the stub of the file's framework has under the name."""
    framework = _COMPILED_BY.search(file.path)
    module = framework and file.semantics.outside_module(framework[1])
    resolver = file.semantics.resolver
    return modules.exported(resolver, module, name) if isinstance(module, Module) else ()


def name_matches(site: Site, name: str, use: Use) -> list[Symbol]:
    """What a name that a Vue file does not bind may mean."""
    semantics, resolver = site.file.semantics, site.file.semantics.resolver
    if not isinstance(use.receiver, NameMatch):
        exporters = _auto_imported(resolver, semantics)
        exports = (modules.exported(resolver, module, name) for module in exporters)
        return [symbol for targets in exports for symbol in symbols_of(resolver, targets)]
    tag = use.receiver.qualifier
    components = _components(resolver, semantics).get(tag or pascal_case(name), [])
    if not tag:
        return list(symbols_of(resolver, components))
    declared = tuple(props for each in components for props in semantics.module_member(each, PROPS))
    props = bindings.values_of(resolver, declared)
    return list(on_values(resolver, site, props, camel_case(name)).symbols)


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

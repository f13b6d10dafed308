"""Answers what the facts of templates, and of the Python that renders them, leave open."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Link, Role, Use
from ragnav_lsp.facts.position import line_of
from ragnav_lsp.facts.receiver import Interpreted
from ragnav_lsp.frameworks.django.template_names import library_name
from ragnav_lsp.frameworks.templates import links, registry, variables
from ragnav_lsp.frameworks.templates.kinds import GLOBAL
from ragnav_lsp.inference import bindings, evaluate, names
from ragnav_lsp.inference.meaning import NOTHING, Meaning, symbols_of
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, module_symbol
from ragnav_lsp.inference.values import OVER_BUDGET, UNKNOWN, Reason, Values
from ragnav_lsp.languages.python import PYTHON
from ragnav_lsp.languages.templates import TEMPLATES, builtins, rules
from ragnav_lsp.languages.templates.modules import Matches

_LOADERS = (TEMPLATES.group, PYTHON.group)


class TemplatesPlugin(Plugin):
    def evaluate(self, site: Site, value: expr.Computed) -> Values:
        resolver, name = self.resolver, value.operands[-1]
        assert isinstance(name, expr.Literal)
        if value.rule == rules.VARIABLE:
            return variables.lookup(resolver, site.file, name.text)
        if value.rule == rules.ATTRIBUTE:
            holders = evaluate.as_value(resolver, site, value.operands[0])
            return variables.attribute(resolver, site, holders, name.text)
        targets = registry.choose(resolver, site.file, value.rule, name.text).certain
        return bindings.values_of(resolver, targets)

    def interpret(self, site: Site, name: str, receiver: Interpreted) -> Meaning:
        resolver = self.resolver
        if receiver.rule in registry.KINDS:
            choice = registry.choose(resolver, site.file, receiver.rule, name)
            return Meaning(
                symbols_of(resolver, choice.certain),
                unknown=Reason.DYNAMIC if choice.is_unknown else None,
                name_matches=symbols_of(resolver, choice.possible),
                is_likely=True,
            )
        targets = names.lookup(site, name)
        if OVER_BUDGET in targets:
            return Meaning(unknown=Reason.BUDGET)
        is_unknown = UNKNOWN in targets and name not in builtins.FUNCTIONS
        return Meaning(
            symbols_of(resolver, targets), unknown=Reason.DYNAMIC if is_unknown else None
        )

    def link_targets(self, file: SourceFile, link: Link) -> Meaning:
        if link.kind == rules.LOAD:
            certain, possible = self._libraries(link.text)
        elif link.kind in (*links.IN_TEMPLATES, *links.IN_PYTHON):
            certain, possible = links.templates_named(self.resolver, file, link)
        else:
            return NOTHING
        return Meaning(
            self._modules([certain] if certain else []), name_matches=self._modules(possible)
        )

    def links_to(self, symbol: Symbol) -> Iterator[LinkUse]:
        if not symbol.is_module():
            return
        if symbol.file.language is TEMPLATES:
            kinds = (*links.IN_PYTHON, *links.IN_TEMPLATES)
            uses = [
                u for k in kinds for u in links.links_to_template(self.resolver, symbol.file, k)
            ]
            # A name such as f"{page}.html" fits them all, and explains only one with no other use.
            yield from [use for use in uses if not links.is_vague(use.link)] or uses
        elif name := library_name(symbol.file.path):
            is_certain = self._libraries(name).certain is not None
            for file, link in self.resolver.links(rules.LOAD, [name], _LOADERS):
                if link.text == name:
                    yield LinkUse(file, link, is_certain)

    def only_registers(self, file: SourceFile, name: str, use: Use) -> bool:
        links = (link for kind in (*registry.KINDS, GLOBAL) for link in file.facts.links(kind))
        beside = (link for link in links if line_of(link.position) == line_of(use.position))
        entries = (link.attribute("entry") for link in beside)
        aliases = file.facts.renames.get(name, ())
        return use.role == Role.READ and any(
            isinstance(entry, expr.Defined)
            and (entry.index in aliases or file.facts.definition(entry.index).name == name)
            for entry in entries
        )

    def _libraries(self, name: str) -> Matches:
        sources = self.resolver.codebase.rules(PYTHON).project.sources
        paths = sorted(path for path in sources if name in path and library_name(path) == name)
        return Matches(paths[0], []) if len(paths) == 1 else Matches(None, paths)

    def _modules(self, paths: list[str]) -> tuple[Symbol, ...]:
        sources = filter(self.resolver.codebase.language_of, paths)
        return tuple(module_symbol(self.resolver.file(path)) for path in sources)

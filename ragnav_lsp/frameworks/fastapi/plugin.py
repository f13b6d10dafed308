"""FastAPI's rules: what a dependency gives, and who calls one through an `Annotated` alias."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind, Link, Role, Token, Use
from ragnav_lsp.frameworks import callbacks, http_guesses, injection
from ragnav_lsp.frameworks.fastapi import ALIAS, ANNOTATED
from ragnav_lsp.inference import evaluate, names
from ragnav_lsp.inference.meaning import NOTHING, Meaning, meaning_of, symbols_of
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol
from ragnav_lsp.inference.values import Values

_CALLED = re.compile("on_event|middleware|exception_handler")


class FastApiPlugin(Plugin):
    def evaluate(self, site: Site, value: expr.Computed) -> Values:
        dependency, annotation = value.operands
        providers = evaluate.as_value(self.resolver, site, dependency)
        return injection.provided_by(self.resolver, providers, annotation is not None)

    def link_targets(self, file: SourceFile, link: Link) -> Meaning:
        if link.kind != ANNOTATED:
            return NOTHING
        return Meaning(
            tuple(
                dependency
                for alias in self._named(file, link, "annotation")
                for declared in alias.file.facts.links(ALIAS)
                if (declared.scope, declared.text) == (alias.scope, alias.name)
                for dependency in self._named(alias.file, declared, "on")
            )
        )

    def rules_out(self, member: Symbol, use: Use) -> bool:
        return http_guesses.is_ruled_out(self.resolver, member, use)

    def links_to(self, symbol: Symbol) -> Iterator[LinkUse]:
        yield from callbacks.by_decorator(symbol, "fastapi.hook", _CALLED)
        if symbol.is_module() or symbol.is_local():
            return
        for file, link in self.resolver.links(ALIAS, [symbol.name], ["python"]):
            if symbol in self._named(file, link, "on"):
                yield from self._parameters_annotated(Symbol(file, link.scope, link.text))

    def defers_calls(self, holder: Symbol) -> bool:
        aliases = holder.file.facts.links(ALIAS)
        return any((alias.scope, alias.text) == (holder.scope, holder.name) for alias in aliases)

    def _named(self, file: SourceFile, link: Link, attribute: str) -> tuple[Symbol, ...]:
        site = Site(file, link.scope, link.position)
        return symbols_of(
            self.resolver, names.resolve(self.resolver, site, link.attribute(attribute))
        )

    def _parameters_annotated(self, alias: Symbol) -> Iterator[LinkUse]:
        """A link at the annotation, which stands in the function that has the parameter."""
        resolver, name = self.resolver, alias.name
        users = resolver.files_with(Token.USE, name, alias.file.semantics)
        for file in dict.fromkeys([alias.file, *users]):
            parameters = [own for own in file.facts.definitions() if own.kind == Kind.PARAMETER]
            for use in file.facts.uses(name):
                if use.role == Role.TYPE and alias in meaning_of(resolver, file, name, use).symbols:
                    for own in parameters:
                        if own.start <= use.position < own.end:
                            yield LinkUse(file, Link(ANNOTATED, name, use.position, own.scope))

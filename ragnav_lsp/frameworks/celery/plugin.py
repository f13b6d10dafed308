"""Joins a task to the calls that start it and the strings that name it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, Link, Token
from ragnav_lsp.frameworks import callbacks
from ragnav_lsp.frameworks.celery import NAME, START, last_word
from ragnav_lsp.inference import evaluate
from ragnav_lsp.inference.meaning import Meaning
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, site_of, symbol_of
from ragnav_lsp.inference.values import Function, Literal

_DECORATORS = ("task", "shared_task", "periodic_task")
_SIGNALS = re.compile("connect")


class CeleryPlugin(Plugin):
    def link_targets(self, file: SourceFile, link: Link) -> Meaning:
        resolver = self.resolver
        if link.kind == NAME:
            return Meaning(tuple(_tasks_by_name(resolver, file.semantics).get(link.text, ())))
        site = Site(file, link.scope, link.position)
        values = evaluate.as_value(resolver, site, link.attribute("task"))
        functions = (symbol_of(f.file, f.indexes[0]) for f in values if isinstance(f, Function))
        return Meaning(tuple(function for function in functions if function.first().decorators))

    def links_to(self, symbol: Symbol) -> Iterator[LinkUse]:
        if symbol.kind() not in FUNCTIONS or not symbol.first().decorators:
            return
        yield from callbacks.by_decorator(symbol, "celery.signal", _SIGNALS)
        links = self.resolver.links(START, [symbol.name], ["python"])
        for name in _names_of(self.resolver, symbol):
            links += self.resolver.links(NAME, last_word(name), ["python"])
        for file, link in links:
            if symbol in self.link_targets(file, link).symbols:
                yield LinkUse(file, link)


def _names_of(resolver: Resolver, function: Symbol) -> list[str]:
    """The name under which Celery registers the function, if it is a task."""
    file, definition = function.file, function.first()
    for decorator in definition.decorators:
        if expr.callee_name(decorator) in _DECORATORS:
            for option in decorator.keywords if isinstance(decorator, expr.Call) else ():
                if option.name == "name":
                    given = evaluate.as_value(resolver, site_of(file, definition), option.value)
                    return [name.text for name in given if isinstance(name, Literal)]
            return [f"{file.semantics.qualifier(file)}.{function.name}"]
    return []


@cached
def _tasks_by_name(resolver: Resolver, semantics: Semantics) -> dict[str, list[Symbol]]:
    files = (
        file for word in _DECORATORS for file in resolver.files_with(Token.USE, word, semantics)
    )
    tasks: dict[str, list[Symbol]] = {}
    for file in dict.fromkeys(files):
        for index, definition in enumerate(file.facts.definitions()):
            for name in (
                _names_of(resolver, symbol_of(file, index)) if definition.decorators else ()
            ):
                tasks.setdefault(name, []).append(symbol_of(file, index))
    return tasks

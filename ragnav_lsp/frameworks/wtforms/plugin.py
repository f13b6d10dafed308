"""A form calls its `validate_x` and `filter_x` for its field `x`."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts.model import Kind, Link
from ragnav_lsp.inference import classes, members
from ragnav_lsp.inference.meaning import symbols_of
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.inference.values import Instance


class WtformsPlugin(Plugin):
    def links_to(self, symbol: Symbol) -> Iterator[LinkUse]:
        prefix, _, name = symbol.name.partition("_")
        if prefix not in ("validate", "filter") or symbol.kind() != Kind.METHOD:
            return
        form = classes.owner_of(self.resolver, symbol)
        if form is None or not self._is_form(form):
            return
        declared = members.find(self.resolver, Instance(form), name)
        for field in symbols_of(self.resolver, (member.target for member in declared)):
            if field.kind() == Kind.FIELD:
                link = Link("wtforms.field", name, field.first().position, field.scope)
                yield LinkUse(field.file, link)

    def _is_form(self, cls: Symbol) -> bool:
        """A mixin has no such base, and is known by the fields that its file imports."""
        imported = [base.module for base in classes.hierarchy(self.resolver, cls).externals]
        imported += cls.file.facts.specifiers()
        return any(module.startswith(("wtforms", "flask_wtf")) for module in imported)

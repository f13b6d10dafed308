"""What names mean in a template. Its values are Python's, and so are the rules for them."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Kind, Role, Use
from ragnav_lsp.facts.receiver import Interpreted
from ragnav_lsp.inference.members import Members
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol
from ragnav_lsp.inference.values import Binding, Value, Values
from ragnav_lsp.languages.python import PYTHON
from ragnav_lsp.languages.templates import macros, rules


class TemplateSemantics(Semantics):
    tuple_class = "tuple"
    reading_a_method_calls_it = True

    @property
    def host(self) -> Semantics:
        return self.resolver.semantics(PYTHON)

    @functools.cached_property
    def prelude(self) -> SourceFile:
        return self.host.prelude

    def lookup_free_name(self, file: SourceFile, name: str) -> Values:
        variable = expr.Computed(rules.VARIABLE, (expr.Literal(name),))
        return self.resolver.plugin(rules.VARIABLE).evaluate(Site(file, 0, 0), variable)

    def redeclarations(self, symbol: Symbol) -> list[Symbol]:
        return [symbol]

    def variable_value(self, binding: Binding) -> Values | None:
        is_parameter = (
            binding.symbol.file.facts.definition(binding.indexes[-1]).kind == Kind.PARAMETER
        )
        return macros.passed_for(self.resolver, binding.symbol) if is_parameter else None

    def members_in_scope(self, site: Site, receiver: Value, name: str, own: Members) -> Members:
        return own or self.host.members_in_scope(site, receiver, name, own)

    def open_to_guessing(self, use: Use, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        return [symbol for symbol in symbols if self._may_be_guessed(use, symbol)]

    def _may_be_guessed(self, use: Use, symbol: Symbol) -> bool:
        """A filter, tag or global may be any function that was registered out of our sight."""
        is_function = symbol.kind() == Kind.FUNCTION and not symbol.is_member()
        if isinstance(use.receiver, Interpreted):
            return is_function and (
                use.receiver.rule == rules.CALLEE or symbol.file.semantics is not self
            )
        is_macro = is_function and symbol.file.semantics is self
        return symbol.is_member() or (is_macro and use.role in (Role.CALL, Role.IMPORT))

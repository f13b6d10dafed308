"""A test is a `TEST` of GoogleTest, or else a whole file whose path says so.

There are no commands, as only the build knows which program a test ends up in.
"""

from __future__ import annotations

from ragnav_lsp.inference.symbols import Symbol, local_name
from ragnav_lsp.languages.c import forms
from ragnav_lsp.languages.testing import Test, TestConventions

_AROUND_TESTS = ("SetUp", "TearDown", "SetUpTestSuite", "TearDownTestSuite")


class CTests(TestConventions):
    def tests_in(self, symbol: Symbol) -> list[Test]:
        if not symbol.is_module() and forms.TEST in symbol.first().decorators:
            return [Test(symbol, "other", (local_name(symbol),))]
        definitions = () if symbol.is_module() else symbol.file.facts.definitions()
        if any(forms.TEST in definition.decorators for definition in definitions):
            return []
        return super().tests_in(symbol)

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool | None:
        return forms.is_operator_or_destructor(member.name) or member.name in _AROUND_TESTS or None

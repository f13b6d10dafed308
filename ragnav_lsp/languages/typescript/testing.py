"""The conventions of Jest and Vitest, whose tests are calls with a title."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ragnav_lsp.facts.model import Flag
from ragnav_lsp.inference.symbols import Symbol, enclosing_symbol
from ragnav_lsp.languages.testing import Test, TestConventions
from ragnav_lsp.languages.typescript import runners
from ragnav_lsp.results import TestCommand

_TEST_FILE = re.compile(r"(?:(?:^|/)__tests__/.*|(?:^|[./]|\.\w+-)(?:test|spec))\.[cm]?[jt]sx?$")


class ScriptTests(TestConventions):
    plain_import = re.compile(r"""(?m)^import\s[\w\s$,*{}]+\sfrom\s*["'][^"']+["'];?""")

    def tests_in(self, symbol: Symbol) -> list[Test]:
        is_test = symbol.is_module() or symbol.has_flag(Flag.TEST_TITLE)
        if is_test and _TEST_FILE.search(symbol.file.path):
            runner = runners.runner_of(symbol.file, self.search).name
            return [Test(symbol, "jest", _titles(symbol), (runner,))]
        return []

    def commands(self, tests: Sequence[Test]) -> Iterator[TestCommand]:
        return runners.commands(tests, self.search)

    def is_called_implicitly(self, member: Symbol, owner: Symbol) -> bool | None:
        return False if member.name.startswith("#") else None


def _titles(test: Symbol) -> tuple[str, ...]:
    titles = []
    while not test.is_module():
        if test.has_flag(Flag.TEST_TITLE):
            titles.append(test.name)
        test = enclosing_symbol(test.file, test.scope)
    return tuple(reversed(titles))

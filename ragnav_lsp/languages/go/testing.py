"""The conventions of `go test`."""

from __future__ import annotations

import re

from ragnav_lsp.facts.model import Kind
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.languages.testing import Test, TestConventions
from ragnav_lsp.paths import folder_of

_TEST_NAME = re.compile(r"(?:Test|Fuzz|Example|Benchmark)(?![a-z]|Main$).*")


class GoTests(TestConventions):
    def tests_in(self, symbol: Symbol) -> list[Test]:
        if not symbol.file.path.endswith("_test.go"):
            return []
        if symbol.is_module():
            listed = symbol.file.facts.listed()
            has_tests = any(_is_test(own.name, own.kind) for own in listed)
            return [Test(symbol, "go")] if has_tests else []
        return [Test(symbol, "go", (symbol.name,))] if _is_test(symbol.name, symbol.kind()) else []

    def test_id(self, test: Test, path: str) -> str:
        return f"./{folder_of(path.removeprefix('./'))}".rstrip("/")

    def runs_with_module(self, symbol: Symbol) -> bool:
        return symbol.scope == 0 and symbol.name in ("init", "TestMain")


def _is_test(name: str, kind: int) -> bool:
    return kind == Kind.FUNCTION and _TEST_NAME.fullmatch(name) is not None

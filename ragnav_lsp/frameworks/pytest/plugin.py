"""Joins each request to its fixture, and gives a parameter the fixture's value."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Link, Token
from ragnav_lsp.frameworks import injection
from ragnav_lsp.frameworks.pytest import FIXTURE, PLUGIN, REQUEST, REQUESTING_CLASS, SUITE, fixtures
from ragnav_lsp.inference import bindings, classes
from ragnav_lsp.inference.meaning import NOTHING, Meaning
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.resolver import PlacedLink, Resolver
from ragnav_lsp.inference.symbols import (
    Site,
    SourceFile,
    Symbol,
    enclosing_symbol,
    module_symbol,
    symbol_of,
)
from ragnav_lsp.inference.values import (
    Binding,
    External,
    Instance,
    Reach,
    SelfInstance,
    TypeVar,
    Values,
)
from ragnav_lsp.paths import is_test, name_of

_COLLECTED = re.compile(r"(?:conftest|test_.*|.*_test)\.py")
_NOT_OURS = {
    *("tmp_path", "tmp_path_factory", "tmpdir", "tmpdir_factory", "monkeypatch", "pytestconfig"),
    *("capsys", "capfd", "caplog", "recwarn", "cache", "pytester", "requests_mock", "httpx_mock"),
    *("client", "admin_client", "async_client", "live_server"),
}
"""Fixtures of pytest and its common plugins that give none of the repository's objects."""


class PytestPlugin(Plugin):
    def evaluate(self, site: Site, value: expr.Computed) -> Values:
        if value.rule == SUITE:
            return ()
        (defined,) = value.operands
        assert isinstance(defined, expr.Defined)
        resolver, parameter = self.resolver, symbol_of(site.file, defined.index)
        is_annotated = parameter.first().type is not None
        if fixture := fixtures.requested(resolver, site.file, site.scope, parameter.name):
            provider = bindings.value_of(resolver, Binding(fixture, fixture.indexes()[-1:]))
            return injection.provided_by(resolver, provider, is_annotated)
        if is_annotated:
            return ()
        is_foreign = parameter.name in _NOT_OURS and is_test(site.file.path)
        if is_foreign and not fixtures.all_named(resolver, parameter.name):
            return (External("pytest", parameter.name, Reach.NEVER, is_instance=True),)
        return (TypeVar(parameter),)

    def members(self, receiver: Instance | SelfInstance, name: str, declared: Members) -> Members:
        """What the fixtures that the class can see assign to `request.cls`."""
        cls = receiver.cls
        files = () if declared else self.resolver.files_with(Token.MEMBER, name, cls.file.semantics)
        return declared or tuple(
            Member(Binding(Symbol(file, scope, name), (index,)))
            for file in files
            for scope in file.facts.attached.get(REQUESTING_CLASS, ())
            for index in file.facts.bindings(name).get(scope, ())
            if isinstance(value := file.facts.definition(index).value, expr.At)
            and self._is_visible(enclosing_symbol(file, value.scope), cls.file, cls)
        )

    def _is_visible(self, function: Symbol, file: SourceFile, cls: Symbol | None) -> bool:
        fixture = fixtures.fixture_of(self.resolver, function)
        return bool(
            fixture and function in fixtures.visible(self.resolver, file, cls, fixture.name)
        )

    def link_targets(self, file: SourceFile, link: Link) -> Meaning:
        resolver = self.resolver
        if link.kind == PLUGIN:
            return Meaning(
                tuple(map(module_symbol, fixtures.plugin_files(resolver, file, link.text)))
            )
        if link.kind != REQUEST:
            return NOTHING
        if fixture := fixtures.requested(resolver, file, link.scope, link.text):
            return (
                Meaning(name_matches=(fixture,))
                if link.attribute("is_guess")
                else Meaning((fixture,))
            )
        candidates = fixtures.all_named(resolver, link.text)
        return Meaning(
            name_matches=tuple(f for f in candidates if self._may_serve(f, file, link, None))
        )

    def links_to(self, symbol: Symbol) -> Iterator[LinkUse]:
        if not (fixture := fixtures.fixture_of(self.resolver, symbol)):
            return
        definition = symbol.first()
        for use in symbol.file.facts.uses("autouse") if fixture.is_autouse else ():
            if definition.start <= use.position < definition.position:
                yield LinkUse(symbol.file, Link(FIXTURE, "autouse", use.position, use.scope))
        for name in dict.fromkeys([fixture.name, *self._aliases(symbol)]):
            for file, link in _requests(self.resolver, name):
                nearest = fixtures.requested(self.resolver, file, link.scope, name)
                if nearest == symbol:
                    yield LinkUse(file, link, is_certain=not link.attribute("is_guess"))
                elif name == fixture.name and self._may_serve(symbol, file, link, nearest):
                    yield LinkUse(file, link, is_certain=False)

    def is_fixture(self, function: Symbol) -> bool:
        return fixtures.fixture_of(self.resolver, function) is not None

    def runs_with(self, symbol: Symbol) -> Symbol | None:
        fixture = fixtures.fixture_of(self.resolver, symbol)
        if fixture and fixture.is_autouse:
            return classes.owner_of(self.resolver, symbol) or module_symbol(symbol.file)
        return None

    def _aliases(self, function: Symbol) -> Iterator[str]:
        """`import a as b` makes a fixture `b`."""
        for file in self.resolver.files_with(Token.USE, function.name, function.file.semantics):
            for index in file.facts.renames.get(function.name, ()):
                yield file.facts.definition(index).name

    def _may_serve(
        self, fixture: Symbol, file: SourceFile, request: Link, nearest: Symbol | None
    ) -> bool:
        """Whether a request that does not see the fixture gets it for some tests all the same.

        A name is looked up from the test that runs, which may lie below the code that requests it.
        """
        resolver, requester = self.resolver, enclosing_symbol(file, request.scope)
        owner, cls = classes.owner_of(resolver, fixture), fixtures.class_around(file, request.scope)
        if requester == fixture:
            return False
        if owner and cls and owner != cls and cls in classes.hierarchy(resolver, owner).ancestors:
            return True
        if fixtures.fixture_of(resolver, requester):
            is_below = self._is_visible(requester, fixture.file, owner)
            if is_below and not self._is_visible(fixture, file, cls):
                return requester.name != request.text
        elif not is_test(file.path):
            return False
        # Packaging or the command line may load any other module as a plugin.
        is_plugin = not _COLLECTED.fullmatch(name_of(fixture.file.path))
        return nearest is None and not owner and (is_plugin or _has_subclasses(resolver, cls))


@cached
def _requests(resolver: Resolver, name: str) -> list[PlacedLink]:
    return [each for each in resolver.links(REQUEST, [name], ["python"]) if each.link.text == name]


def _has_subclasses(resolver: Resolver, cls: Symbol | None) -> bool:
    """Whether another file names the class, and so may run its tests with its own fixtures."""
    return bool(cls and any(resolver.files_with(Token.USE, cls.name, cls.file.semantics)))

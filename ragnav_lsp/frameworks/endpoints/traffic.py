"""What the tests request, for impact: which requests lead nowhere known, and which go further."""

from __future__ import annotations

from ragnav_lsp.facts.position import Position
from ragnav_lsp.frameworks.endpoints import CONSUMERS, record
from ragnav_lsp.frameworks.endpoints.matching import handlers_reached
from ragnav_lsp.frameworks.endpoints.requests import sent
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.resolver import PlacedLink, Resolver
from ragnav_lsp.inference.symbols import SourceFile

_FOLLOWING = ("follow", "follow_redirects", "allow_redirects", "assertRedirects")
"""The words with which a test has its client request the target of a redirect."""
_FOLLOW_UNASKED = ("fastapi", "starlette")


@cached
def sent_by_tests(resolver: Resolver) -> list[PlacedLink]:
    placed = resolver.links(record.REQUEST, [record.ANY_WORD], CONSUMERS)
    return [
        request
        for request in placed
        if request.link.attribute("is_certain") and request.file.is_test_at(request.link.position)
    ]


@cached
def unmatched(resolver: Resolver) -> list[PlacedLink]:
    """The tests' requests whose URL cannot be read, or fits no route that we know."""
    return [
        request
        for request in sent_by_tests(resolver)
        if not any(handlers_reached(resolver, each) for each in sent(resolver, *request))
    ]


def follows_redirects(file: SourceFile, start: Position, end: Position) -> bool:
    """Whether the code between the two positions asks for that."""
    return any(start <= use.position < end for word in _FOLLOWING for use in file.facts.uses(word))


def is_always_followed(redirecting: SourceFile) -> bool:
    """Whether the test client of the file's framework follows redirects by default."""
    return any(name.startswith(_FOLLOW_UNASKED) for name in redirecting.facts.specifiers())

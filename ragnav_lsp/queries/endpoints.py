"""The HTTP endpoints of the repository: all that fit a query, or those that one symbol handles."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import structs

from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.queries import describe
from ragnav_lsp.results import EndpointItem, EndpointsResult, SkippedFile
from ragnav_lsp.search import Analysis, links

if TYPE_CHECKING:
    from ragnav_lsp.frameworks.endpoints.listing import HandledEndpoint


def endpoints(analysis: Analysis, query: str, limit: int) -> EndpointsResult:
    from ragnav_lsp.frameworks.endpoints import PROVIDERS, listing

    items = [
        item
        for endpoint in listing.all_endpoints(analysis)
        for item in [_item(analysis, endpoint)]
        if all(endpoint.fits(word, item.symbol) for word in query.split())
    ]
    unseen = analysis.view.unseen("", PROVIDERS)
    return EndpointsResult(
        query=query,
        items=items[:limit],
        truncated=len(items) > limit,
        total=len(items),
        skipped_files=[SkippedFile(*pair) for pair in sorted(unseen.items())],
    )


def outside_tests(analysis: Analysis) -> list[EndpointItem]:
    """Quick in a repository that uses no web framework."""
    if not links.is_in_use(analysis, "endpoints"):
        return []
    from ragnav_lsp.frameworks.endpoints import listing

    return [_item(analysis, endpoint) for endpoint in listing.endpoints_outside_tests(analysis)]


def handled_by(analysis: Analysis, symbol: Symbol) -> list[EndpointItem]:
    """Quick for a symbol that is no handler. A class handles the endpoints of its members too."""
    if not links.is_in_use(analysis, "endpoints"):
        return []
    from ragnav_lsp.frameworks.endpoints import listing

    return [_item(analysis, each) for each in listing.endpoints_handled_by(analysis, symbol)]


def _item(analysis: Analysis, endpoint: HandledEndpoint) -> EndpointItem:
    definition = structs.asdict(describe.definition(analysis.view, endpoint.handler))
    return EndpointItem(**definition, methods=list(endpoint.methods), path=endpoint.path)

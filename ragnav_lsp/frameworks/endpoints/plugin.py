"""Offers requests to search as links to their handlers."""

from __future__ import annotations

from collections.abc import Iterable

from ragnav_lsp.facts.model import Link
from ragnav_lsp.frameworks.endpoints import record
from ragnav_lsp.frameworks.endpoints.handlers import may_be_handler
from ragnav_lsp.frameworks.endpoints.listing import endpoints_by_symbol
from ragnav_lsp.frameworks.endpoints.matching import handlers_reached
from ragnav_lsp.frameworks.endpoints.origins import attribute_of, frames
from ragnav_lsp.frameworks.endpoints.requests import all_requests, requests_from
from ragnav_lsp.inference.meaning import NOTHING, Meaning
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.plugin import LinkUse, Plugin
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import SourceFile, Symbol


class EndpointsPlugin(Plugin):
    def link_targets(self, file: SourceFile, link: Link) -> Meaning:
        if link.kind == record.CALL:
            called = frames(self.resolver, attribute_of(file, link, "call"))
            senders = list(dict.fromkeys(frame.overload.function.file for frame in called))
        else:
            senders = [file] if link.kind in (record.REQUEST, record.NAME) else []
        reached: dict[Symbol, bool] = {}
        for sender in senders:
            for request in requests_from(self.resolver, sender):
                if request.file is file and request.link == link:
                    for symbol, is_sure in handlers_reached(self.resolver, request).items():
                        reached[symbol] = reached.get(symbol, False) or is_sure
        if not reached:
            return NOTHING
        possible = tuple(symbol for symbol in reached if not reached[symbol])
        return Meaning(tuple(s for s in reached if reached[s]), name_matches=possible)

    def links_to(self, symbol: Symbol) -> Iterable[LinkUse]:
        if may_be_handler(self.resolver, symbol) and symbol in endpoints_by_symbol(self.resolver):
            return _links_by_handler(self.resolver).get(symbol, ())
        return ()


@cached
def _links_by_handler(resolver: Resolver) -> dict[Symbol, list[LinkUse]]:
    table: dict[Symbol, list[LinkUse]] = {}
    for request in all_requests(resolver):
        for symbol, is_certain in handlers_reached(resolver, request).items():
            table.setdefault(symbol, []).append(LinkUse(request.file, request.link, is_certain))
    return table

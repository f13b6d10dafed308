"""Answers a call of a tool: the command's result, cut to one page, and a route's source."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.fronts.commands import Command
from ragnav_lsp.fronts.mcp import tools
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import Excerpt, LineageResult, Result, RouteResult


class Reply(NamedTuple):
    result: Result
    limit: int
    offset: int
    """How many items come before those of `result`."""
    excerpts: dict[int, Excerpt]
    """By the order of a route's stop."""

    @property
    def next_offset(self) -> int | None:
        """Where the next page starts, if there is one."""
        items = getattr(self.result, "items", None)
        has_more = items is not None and getattr(self.result, "truncated", False)
        return self.offset + len(items or ()) if has_more else None


def answer(navigator: Navigator, command: Command, given: Mapping[str, object]) -> Reply:
    call = command.decode(given)
    offset = _within("offset", call.keywords.pop("offset", 0), None)
    budget = _within("sourceBudget", call.keywords.pop("source_budget", 0), tools.MAX_SOURCE)
    limit = call.keywords.get("limit", 0)
    if limit > tools.MAX_ITEMS:
        raise ArgumentError(f"limit must be at most {tools.MAX_ITEMS}.")

    def up_to(count: int) -> Any:
        return call._replace(keywords=call.keywords | {"limit": count}).run(navigator)

    if not offset or limit < 1:
        result = call.run(navigator)
    elif isinstance(result := up_to(offset + limit), LineageResult):
        # A higher limit lets in guesses, which are then sorted among the other calls.
        earlier = up_to(offset).items
        result.items = [item for item in result.items if item not in earlier]
    else:
        result.items = result.items[offset:]
    excerpts = {}
    if budget and isinstance(result, RouteResult):
        places = {
            node.order: node.location
            for node in result.nodes
            if node.kind == "file" and node.location
        }
        excerpts = dict(
            zip(places, navigator.excerpts(list(places.values()), budget).items, strict=True)
        )
    return Reply(result, limit, offset, excerpts)


def _within(name: str, value: int, most: int | None) -> int:
    if value < 0:
        raise ArgumentError(f"{name} must not be negative.")
    if most is not None and value > most:
        raise ArgumentError(f"{name} must be at most {most:,}.")
    return value

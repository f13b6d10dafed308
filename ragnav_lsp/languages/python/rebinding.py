"""Which of a name's bindings can be the current one at a place: its reaching definitions."""

from __future__ import annotations

import bisect

from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.model import Def, Flag, Kind
from ragnav_lsp.facts.position import Position


def reaching(facts: Facts, indexes: tuple[int, ...], position: Position) -> tuple[int, ...]:
    """Walks back from `position` to a binding that is sure to have run. With none, all may be."""
    started = bisect.bisect_right(
        indexes, position, key=lambda index: facts.definition(index).start
    )
    reached: list[int] = []
    for number in reversed(range(started)):
        binding = facts.definition(indexes[number])
        if binding.flags & Flag.SIGNATURE:
            return indexes
        if binding.end > position or binding.until < position <= binding.skip:
            continue
        reached.append(number)
        if not binding.until or position <= binding.until:
            break
    if not reached or (reached[-1] and _is_continued(facts.definition(indexes[reached[-1] - 1]))):
        return indexes
    return tuple(indexes[number] for number in reversed(reached))


def _is_continued(binding: Def) -> bool:
    """Whether the next binding adds to this one, as with overloads and a property's setter."""
    return bool(binding.flags & Flag.SIGNATURE) or binding.kind == Kind.PROPERTY

"""Python's method resolution order: the C3 linearization."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ragnav_lsp.inference.symbols import Symbol


def merge(orders: Sequence[Sequence[Symbol]]) -> list[Symbol] | None:
    """One order that keeps each of `orders`. None if they conflict, as Python would refuse them."""
    stacks = [list(reversed(order)) for order in orders if order]
    waiting = Counter(cls for stack in stacks for cls in stack[:-1])
    merged = []
    while stacks:
        head = next((stack[-1] for stack in stacks if not waiting[stack[-1]]), None)
        if head is None:
            return None
        merged.append(head)
        for stack in stacks:
            if stack[-1] == head:
                stack.pop()
                waiting.subtract(stack[-1:])
        stacks = [stack for stack in stacks if stack]
    return merged

"""A step's result does not depend on what was asked before it."""

import random
import sys

import pytest

from ragnav_lsp import limits
from ragnav_lsp.inference.memo import Memo, memoized


class Graph:
    def __init__(self, edges):
        self.edges, self.memo = edges, Memo(self)


@memoized(on_cycle="cycle", on_limit="cut")
def trace(graph, node):
    """A digest of how the node was reached, so that any difference in the way shows."""
    return hash((node, *[trace(graph, other) for other in graph.edges[node]]))


@pytest.mark.parametrize("seed", range(60))
def test_cycles_and_the_depth_bound_give_the_same_results_in_any_order(seed, monkeypatch):
    chance = random.Random(seed)
    size = chance.choice([6, 20, 150])
    is_cyclic = seed % 2
    if not is_cyclic:
        monkeypatch.setattr(limits, "INFERENCE_DEPTH", size // 2)
    edges = [[node + 1] for node in range(size - 1)] + [[]]
    for _ in range(size // 3):
        start, end = chance.sample(range(size), 2)
        edges[start if is_cyclic else min(start, end)].append(end if is_cyclic else max(start, end))
    alone = {node: trace(Graph(edges), node) for node in range(size)}
    together = Graph(edges)
    assert {node: trace(together, node) for node in chance.sample(range(size), size)} == alone
    assert is_cyclic or (alone[0] == "cut" and alone[size - 1] != "cut")


def test_a_long_chain_needs_no_deep_stack():
    deepest = 0

    @memoized(on_cycle=0, on_limit=-1)
    def length(graph, node):
        nonlocal deepest
        frame, depth = sys._getframe(), 0
        while frame:
            frame, depth = frame.f_back, depth + 1
        deepest = max(deepest, depth)
        return 1 + length(graph, node - 1) if node else 0

    assert length(Graph([]), 3000) == 3000
    assert deepest < 500


def test_an_endless_chain_ends():
    @memoized(on_cycle=0, on_limit=-1)
    def endless(graph, node):
        return endless(graph, node + 1)

    assert endless(Graph([]), 0) == -1

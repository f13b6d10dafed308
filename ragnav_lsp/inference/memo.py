"""Memoizes the steps of inference, so that a result never depends on what was asked before it.

Three things could make it depend on that, and each has its remedy.

- A *cycle*: a step that needs its own result gets `on_cycle` instead. Results that rest on that are
  provisional, and are dropped when the cycle's head finishes (Tarjan's algorithm finds it). The
  head's result is kept, but not for the cycle's other members: entered elsewhere, it is redone.
- The *bound* on depth: it applies to the length of the chain below a step, remembered or not.
- Python's *stack*: when it gets deep, the unfinished steps are abandoned and then run again from
  the innermost outwards, each finding the result of the one inside it. So a step has no effects.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable
from typing import Concatenate, ParamSpec, Protocol, TypeVar, cast

from msgspec import Struct

from ragnav_lsp import limits

_STEPS_ON_THE_STACK = 40

Key = tuple[Callable[..., object], tuple[Hashable, ...]]
"""A function, and its arguments after the resolver."""


class _Step(Struct):
    key: Key
    result: object
    """Until the step finishes, the value for a cycle."""
    on_limit: object
    index: int
    """Its place among the open steps."""
    cycle_head: int
    """The lowest place of an open step that its result rests on."""
    height: int = 1
    cycle: set[Key] | None = None
    """For the head of a cycle, the other members."""


class _StackIsDeep(Exception):
    pass


class Memo:
    def __init__(self, resolver: object) -> None:
        self.cached: dict[Key, object] = {}
        self._resolver = resolver
        self._finished: dict[Key, _Step] = {}
        self._open: dict[Key, _Step] = {}
        """The running steps and the provisional ones, in the order in which they started."""
        self._running: list[_Step] = []
        self._restarted_at = 0

    def clear(self) -> None:
        self.cached.clear()
        self._finished.clear()

    def get(self, key: Key, on_cycle: object, on_limit: object) -> object:
        running, step = self._running, self._finished.get(key)
        if step is not None and (step.cycle is None or self._open.keys().isdisjoint(step.cycle)):
            if running and step.height >= running[-1].height:
                running[-1].height = step.height + 1
            return step.result
        if (step := self._open.get(key)) is None:
            index = len(self._open)
            step = self._open[key] = _Step(key, on_cycle, on_limit, index, index)
            running.append(step)
            if len(running) == 1:
                return self._run_outermost(step)
            if len(running) - self._restarted_at > _STEPS_ON_THE_STACK:
                raise _StackIsDeep
            self._run(step)
        caller = running[-1]
        caller.height = max(caller.height, step.height + 1)
        if key in self._open:
            caller.cycle_head = min(caller.cycle_head, step.cycle_head)
        return step.result

    def _run_outermost(self, outermost: _Step) -> object:
        try:
            while self._running:
                self._restarted_at = len(self._running)
                if self._restarted_at > limits.INFERENCE_DEPTH:
                    outermost.result, outermost.height = outermost.on_limit, self._restarted_at
                    self._finished[outermost.key] = outermost
                    break
                try:
                    self._run(self._running[-1])
                except _StackIsDeep:
                    continue
        finally:
            self._running.clear()
            self._open.clear()
        return outermost.result

    def _run(self, step: _Step) -> None:
        function, arguments = step.key
        result = function(self._resolver, *arguments)
        self._running.pop()
        step.result = result if step.height <= limits.INFERENCE_DEPTH else step.on_limit
        if step.cycle_head == step.index:
            if len(self._open) > step.index + 1:
                members = len(self._open) - step.index - 1
                step.cycle = {self._open.popitem()[0] for _ in range(members)}
            self._open.popitem()
            self._finished[step.key] = step


class HasMemo(Protocol):
    memo: Memo


R = TypeVar("R", bound=HasMemo)
T = TypeVar("T")
P = ParamSpec("P")


class Decorator(Protocol):
    def __call__(
        self, function: Callable[Concatenate[R, P], T], /
    ) -> Callable[Concatenate[R, P], T]: ...


def memoized(*, on_cycle: object, on_limit: object) -> Decorator:
    """For a step that may lead back to itself. It takes the resolver, then hashable arguments."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        @functools.wraps(function)
        def step(resolver: HasMemo, *arguments: Hashable) -> object:
            return resolver.memo.get((function, arguments), on_cycle, on_limit)

        return cast("Callable[..., T]", step)

    return decorate


def cached(function: Callable[Concatenate[R, P], T]) -> Callable[Concatenate[R, P], T]:
    """Remembers a result for the question: one that infers nothing, or that no step asks for."""

    @functools.wraps(function)
    def lookup(resolver: HasMemo, *arguments: Hashable) -> object:
        key: Key = (function, arguments)
        results = resolver.memo.cached
        if key not in results:
            results[key] = key[0](resolver, *arguments)
        return results[key]

    return cast("Callable[Concatenate[R, P], T]", lookup)

"""The types that Vue and Pinia map from others, member by member."""

from __future__ import annotations

from ragnav_lsp.inference import calls, members
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.plugin import Plugin
from ragnav_lsp.inference.symbols import Symbol
from ragnav_lsp.inference.values import (
    UNKNOWN,
    ClassOf,
    Function,
    Instance,
    SelfInstance,
    Signature,
    Value,
    Values,
    union,
)


class VuePlugin(Plugin):
    def call_result(self, callee: Function | ClassOf, arguments: Arguments) -> Values | None:
        """A store that is defined by options has the members of its state, getters and actions."""
        if not isinstance(callee, Function):
            return None
        if callee.file.facts.definition(callee.indexes[0]).name != "defineStore":
            return None
        resolver = self.resolver
        given = (value for key in list(arguments)[:2] for value in arguments[key])
        options = next((value for value in given if _is_object(value)), None)
        if options is None:
            return None
        parts: list[Value] = []
        for name in ("state", "getters", "actions"):
            if members.find(resolver, options, name):
                part = members.read_named(resolver, options, name)
                parts += calls.results(resolver, part) if name == "state" else part
        return (Signature((), union(parts)),)

    def members(self, receiver: Instance | SelfInstance, name: str, declared: Members) -> Members:
        mapping = receiver.cls.name
        if not isinstance(receiver, Instance) or mapping not in ("ShallowUnwrapRef", "ToRefs"):
            return declared
        ref = Symbol(receiver.cls.file, 0, "Ref")
        mapped: list[Member] = []
        for source in receiver.arguments[0] if receiver.arguments else (UNKNOWN,):
            for member in members.find(self.resolver, source, name):
                value = _unwrapped(members.read(self.resolver, member), ref)
                is_ref = mapping == "ToRefs"
                mapped.append(
                    member._replace(value=(Instance(ref, (value,)),) if is_ref else value)
                )
        return tuple(mapped)


def _is_object(value: Value) -> bool:
    return isinstance(value, Instance) and not value.cls.file.is_stub


def _unwrapped(values: Values, ref: Symbol) -> Values:
    inner: list[Value] = []
    for value in values:
        if isinstance(value, Instance) and value.cls == ref:
            inner += value.arguments[0] if value.arguments else (UNKNOWN,)
        else:
            inner.append(value)
    return union(inner)

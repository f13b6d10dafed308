"""Python's rules for names, classes and operators. The longer ones have modules beside this one."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, ScopeKind
from ragnav_lsp.facts.position import END_OF_FILE
from ragnav_lsp.inference import calls, classes, evaluate, members, modules, names, shapes
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.meaning import Meaning, symbols_of
from ragnav_lsp.inference.members import Members
from ragnav_lsp.inference.semantics import Semantics
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol
from ragnav_lsp.inference.values import (
    Binding,
    ClassOf,
    External,
    Function,
    Instance,
    Module,
    Reach,
    SelfInstance,
    Super,
    Value,
    Values,
    union,
)
from ragnav_lsp.languages.python import enums, mixins, mro, rebinding, typed_dicts

_OPERATOR_METHODS = {
    expr.ELEMENT: ("__next__", "__anext__"),
    expr.INDEXED: ("__getitem__",),
}
_HAND_BACK_OBJECTS = frozenset(
    {
        *("argparse", "bisect", "concurrent", "gc", "graphlib", "heapq", "importlib", "inspect"),
        *("marshal", "multiprocessing", "operator", "pickle", "pkgutil", "pydoc", "random"),
        *("runpy", "secrets", "selectors", "shelve", "socketserver", "sys", "threading", "types"),
        *("unittest", "wsgiref", "xmlrpc"),
    }
)
"""The standard modules from which a program's own objects can come back out."""
_ONLY_DATA = (
    *("requests.", "httpx.", "urllib3.", "redis.", "aiohttp.client.", "starlette.testclient."),
    *("fastapi.testclient.", "flask.testing.", "werkzeug.test.", "werkzeug.datastructures."),
)
"""Clients of other processes. What they give was sent as data, so it is none of our objects."""


class PythonSemantics(Semantics):
    constructor_names = ("__init__", "__new__")
    tuple_class = "tuple"

    def visible_definitions(
        self, site: Site, scope: int, indexes: tuple[int, ...], is_direct: bool
    ) -> tuple[int, ...]:
        """A function sees the last binding of a module's name, and any of an outer function's."""
        facts = site.file.facts
        if scope and facts.scope(scope).kind == ScopeKind.MEMBERS:
            indexes = names.declared_before(site, indexes)
        if len(indexes) > 1 and (is_direct or scope == 0):
            return rebinding.reaching(facts, indexes, site.position if is_direct else END_OF_FILE)
        return indexes

    def lookup_free_name(self, file: SourceFile, name: str) -> Values:
        """A package's `__all__` may name a module in its folder."""
        starred = modules.from_star(self.resolver, file, file.facts.imports.star_imports, name)
        if not starred and name in (file.facts.imports.public_names or ()):
            inner = self.rules.submodule(self.rules.module_of(file.path), name)
            starred = () if inner is None else (Module(inner, self),)
        return starred or names.builtin(self, name) or (self.external("", name),)

    def star_member(self, module: Module, name: str) -> Values:
        """`__all__` decides, and may list submodules. Without it, private names stay behind."""
        for file in modules.files_of(self.resolver, module):
            if (public := file.facts.imports.public_names) is not None:
                return self.module_member(module, name) if name in public else ()
        return () if name.startswith("_") else modules.exported(self.resolver, module, name)

    def external(self, specifier: str, name: str) -> External:
        if specifier.partition(".")[0] in _HAND_BACK_OBJECTS:
            return External(specifier, name, Reach.INSIDE)
        if f"{specifier}.".startswith(_ONLY_DATA):
            return External(specifier, name, Reach.NEVER)
        return super().external(specifier, name)

    def resolve_key(self, site: Site, name: str, containers: Values) -> Meaning:
        fields = (typed_dicts.fields(self.resolver, container, name) for container in containers)
        return Meaning(
            symbols_of(self.resolver, (field.target for named in fields for field in named))
        )

    def linearize(self, cls: Symbol, bases: Sequence[Symbol]) -> list[Symbol]:
        if len(bases) > 1:
            orders = [list(classes.hierarchy(self.resolver, base).ancestors) for base in bases]
            if merged := mro.merge([*orders, bases]):
                return list(dict.fromkeys([cls, *merged]))
        return super().linearize(cls, bases)

    def conforms(self, cls: Symbol, interface: Symbol) -> bool:
        marker = Symbol(self.prelude, 0, "Protocol")
        bases = classes.hierarchy(self.resolver, interface).bases
        is_protocol = any(isinstance(base, Instance) and base.cls == marker for base in bases)
        return is_protocol and super().conforms(cls, interface)

    def implements(self, member: Symbol, required: Symbol) -> bool:
        """Unlike a JavaScript function, a method refuses arguments that it has no parameter for."""
        if not super().implements(member, required):
            return False
        are_methods = member.kind() == required.kind() == Kind.METHOD
        return not are_methods or _most_arguments(member) >= _fewest_arguments(required)

    def mixed_into(self, member: Symbol) -> Sequence[Symbol]:
        return mixins.classes_served(self.resolver, member)

    def members_in_scope(self, site: Site, receiver: Value, name: str, own: Members) -> Members:
        if isinstance(receiver, Instance):
            if own and typed_dicts.is_typed_dict(self.resolver, receiver):
                return typed_dicts.attribute(self.resolver, receiver, name)
        elif not own:
            inner = receiver.instance if isinstance(receiver, ClassOf) else receiver
            if isinstance(inner, SelfInstance | Super):
                return mixins.sibling_methods(self.resolver, inner, name)
        return own

    def bind_class_attribute(self, value: Value, through_class: bool) -> Values:
        """Binds a method to its receiver, or applies a descriptor's `__get__`."""
        if isinstance(value, Instance) and (got := self._call_method(value, "__get__")) is not None:
            return (
                union([*got, value])
                if through_class
                else tuple(each for each in got if each != value)
            )
        return super().bind_class_attribute(value, through_class)

    def variable_value(self, binding: Binding) -> Values | None:
        return enums.member_value(self.resolver, binding)

    def operate(self, operand: Instance | SelfInstance, operator: str) -> Values | None:
        if operator == expr.CALLED:
            is_callable = members.find(self.resolver, operand, "__call__")
            return members.read_named(self.resolver, operand, "__call__") if is_callable else None
        values = self._call_method(operand, *_OPERATOR_METHODS.get(operator, ()))
        if values is None and operator == expr.ELEMENT and not operand.cls.file.is_stub:
            iterators = self._call_method(operand, "__iter__", "__aiter__") or ()
            return members.operate(self.resolver, iterators, operator) or None
        return values

    def operate_on_class(self, cls: Instance | SelfInstance, operator: str) -> Values | None:
        gives_members = operator in (expr.ELEMENT, expr.INDEXED)
        return (cls,) if gives_members and enums.is_enum(self.resolver, cls.cls) else None

    def subscript(self, site: Site, bases: Values, keys: tuple[Expr, ...]) -> Values:
        values: list[Value] = []
        for base in bases:
            item: Values = ()
            if typed_dicts.is_typed_dict(self.resolver, base):
                key = evaluate.as_value(self.resolver, site, keys[0])
                item = typed_dicts.item(self.resolver, base, key)
            values += item or super().subscript(site, (base,), keys)
        return union(values)

    def call_result(self, function: Function, arguments: Arguments) -> Values | None:
        return typed_dicts.method_result(self.resolver, function, arguments)

    def _call_method(self, receiver: Instance | SelfInstance, *method_names: str) -> Values | None:
        """The result of the first of these methods that the receiver has."""
        for name in method_names:
            if members.find(self.resolver, receiver, name):
                return calls.results(
                    self.resolver, members.read_named(self.resolver, receiver, name)
                )
        return None


def _most_arguments(method: Symbol) -> float:
    lists = [shapes.arguments_taken(method.file, own) for own in method.definitions()]
    is_variadic = any(parameter.flags & Flag.VARIADIC for taken in lists for parameter in taken)
    return math.inf if is_variadic else max(map(len, lists))


def _fewest_arguments(method: Symbol) -> int:
    lists = [shapes.arguments_taken(method.file, own) for own in method.definitions()]
    may_be_left_out = Flag.OPTIONAL | Flag.VARIADIC
    return min(sum(not parameter.flags & may_be_left_out for parameter in taken) for taken in lists)

"""Adds the members that Lombok would generate to a file's facts.

A getter, a setter or a builder's method is an alias of its field, so a call of it is a use of the
field. Like Lombok, we generate no method whose name the class declares itself.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import CLASSES, Def, Flag, Kind, ScopeKind
from ragnav_lsp.languages.extraction.walk import Walk
from ragnav_lsp.languages.jvm.walk import accessor

_GENERATED = Flag.SYNTHETIC | Flag.DISTINCT
_LOGGERS = ("Slf4j", "XSlf4j", "Log", "Log4j", "Log4j2", "CommonsLog", "JBossLog", "Flogger")
_BUILDERS = ("Builder", "SuperBuilder")
_PLURAL_ENDINGS = {"ies": "y", "sses": "ss", "xes": "x", "ches": "ch", "shes": "sh", "s": ""}


def read(walk: Walk, root: Node) -> None:
    facts = walk.facts
    by_scope: defaultdict[int, list[Def]] = defaultdict(list)
    for definition in facts.defs:
        by_scope[definition.scope].append(definition)
    for index, cls in enumerate(list(facts.defs)):
        if cls.kind in CLASSES and cls.body >= 0:
            _Class(facts, index).generate(by_scope[cls.body])


def _annotation(holders: Iterable[Def], *names: str) -> expr.Call | None:
    """The first with one of the names, on the first of the definitions that has one."""
    every = (each for holder in holders for each in holder.decorators)
    return next((a for a in every if type(a) is expr.Call and expr.callee_name(a) in names), None)


def _text(annotation: expr.Call | None, keyword: str, default: str = "") -> str:
    given = {each.name: each.value for each in annotation.keywords} if annotation else {}
    if annotation and annotation.arguments:
        given["value"] = annotation.arguments[0]
    value = given.get(keyword)
    return value.text if isinstance(value, expr.Literal) else expr.last_name(value) or default


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


class _Class:
    def __init__(self, facts: FactsBuilder, index: int) -> None:
        self._facts, self._index, self._cls = facts, index, facts.defs[index]

    def generate(self, members: list[Def]) -> None:
        cls = self._cls
        fields = [member for member in members if member.kind == Kind.FIELD]
        for field in fields:
            self._add_accessors(field)
        if annotation := _annotation([cls], *_BUILDERS):
            self._add_builder(annotation, [own for own in fields if not own.flags & Flag.STATIC])
        for maker in members:
            if maker.parameters and (annotation := _annotation([maker], *_BUILDERS)):
                names = {self._facts.defs[index].name for index in maker.parameters}
                self._add_builder(annotation, [own for own in fields if own.name in names])
        if _annotation([cls], *_LOGGERS):
            logger = self._generated("log", Kind.FIELD, cls.body)
            logger.type = expr.Attribute(expr.Module("org.slf4j"), "Logger")
            self._facts.add(logger)

    def _add_accessors(self, field: Def) -> None:
        holders = [field] if field.flags & Flag.STATIC else [field, self._cls]

        def is_asked_for(*names: str) -> bool:
            annotation = _annotation(holders, *names)
            return annotation is not None and not _text(annotation, "value").startswith("NONE")

        is_fluent = _text(_annotation(holders, "Accessors"), "fluent") == "true"
        is_boolean = field.type == expr.Builtin("_boolean")
        has_prefix = is_boolean and re.match("is[^a-z]", field.name)
        stem = field.name[2:] if has_prefix else _capitalised(field.name)
        itself, scope = expr.TypeOf(expr.Self(self._index)), self._cls.body
        if is_asked_for("Getter", "Data", "Value") and self._may_have_getter(holders):
            name = field.name if is_fluent else ("is" if is_boolean else "get") + stem
            self._add(field, name, scope, expr.Signature((), field.type))
        if is_asked_for("Setter", "Data"):  # it returns the object if setters chain, or nothing
            name = field.name if is_fluent else "set" + stem
            self._add(field, name, scope, expr.Signature((field.type,), itself))
        if is_asked_for("With"):
            self._add(field, "with" + stem, scope, expr.Signature((field.type,), itself))

    def _may_have_getter(self, holders: list[Def]) -> bool:
        """`@Value` on a field is Spring's."""
        return bool(_annotation(holders, "Getter", "Data") or _annotation(holders[1:], "Value"))

    def _add_builder(self, annotation: expr.Call, fields: list[Def]) -> None:
        cls = self._cls
        builder = self._builder_class(annotation)
        scope, itself = self._facts.defs[builder].body, expr.TypeOf(expr.Self(builder))
        prefix = _text(annotation, "setterPrefix")
        for field in fields:
            names = [field.name]
            if singular := _annotation([field], "Singular"):
                names.append(_text(singular, "value") or _singular(field.name))
            for name in dict.fromkeys(names):
                spelled = prefix + _capitalised(name) if prefix else name
                self._add(field, spelled, scope, expr.Signature((field.type,), itself))
        self._add_maker(_text(annotation, "buildMethodName", "build"), scope, self._index)
        self._add_maker(_text(annotation, "builderMethodName", "builder"), cls.body, builder)
        if _text(annotation, "toBuilder") == "true":
            self._add_maker("toBuilder", cls.body, builder)

    def _builder_class(self, annotation: expr.Call) -> int:
        """The class may declare a part of its builder itself."""
        cls, facts = self._cls, self._facts
        name = _text(annotation, "builderClassName", cls.name + "Builder")
        for index in facts.bindings.get(name, {}).get(cls.body, ()):
            if facts.defs[index].kind == Kind.CLASS:
                return index
        builder = self._generated(name, Kind.CLASS, cls.body)
        if expr.callee_name(annotation) == "SuperBuilder":
            builder.bases = tuple([_builder_of(base) for base in cls.bases[:1]])
        index = facts.add(builder)
        facts.add_scope(ScopeKind.MEMBERS, cls.body, index)
        return index

    def _add(self, field: Def, name: str, scope: int, signature: expr.Signature) -> None:
        if not self._declares(name, scope, len(signature.parameters)):
            self._facts.add(accessor(field, name, scope, self._index, signature))

    def _add_maker(self, name: str, scope: int, made: int) -> None:
        """A method that belongs to no field leads to the class."""
        if name and not self._declares(name, scope, 0):
            method = self._generated(name, Kind.ALIAS, scope)
            method.value = expr.Defined(self._index)
            method.type = expr.Signature((), expr.Defined(made))
            self._facts.add(method)

    def _declares(self, name: str, scope: int, parameters: int) -> bool:
        same_name = map(self._facts.definition, self._facts.bindings.get(name, {}).get(scope, ()))
        return any(
            own.kind == Kind.METHOD and len(own.parameters) == parameters for own in same_name
        )

    def _generated(self, name: str, kind: int, scope: int) -> Def:
        place = self._cls.position
        return Def(name, kind, scope, place, place, place, _GENERATED)


def _builder_of(base: Expr) -> Expr:
    type = base.inner if isinstance(base, expr.At) else base
    type = type.base if isinstance(type, expr.Subscript) else type
    return expr.Attribute(type, expr.last_name(type) + "Builder")


def _singular(plural: str) -> str:
    ending = next((ending for ending in _PLURAL_ENDINGS if plural.endswith(ending)), "")
    return plural.removesuffix(ending) + _PLURAL_ENDINGS.get(ending, "")

"""The members that Kotlin adds: extensions, and properties that stand for Java's accessors."""

from __future__ import annotations

import re

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import Def, Flag
from ragnav_lsp.inference import calls, evaluate, members
from ragnav_lsp.inference.members import Member, Members
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile
from ragnav_lsp.inference.values import Binding, Signature, Value, Values
from ragnav_lsp.languages.jvm import KOTLIN, keys, signatures
from ragnav_lsp.languages.jvm.conversions import Fit, converts
from ragnav_lsp.languages.jvm.members import binding_of, in_namespace

JAVA_NAMES = {
    "Any": "Object",
    "Unit": "_void",
    "Array": "_Array",
    "Int": "_int",
    "Char": "_char",
    **{
        name: "_" + name.lower() for name in ("Boolean", "Byte", "Short", "Long", "Float", "Double")
    },
    **{"Mutable" + name: name for name in ("Iterable", "Collection", "List", "Set", "Map")},
    "Sequence": "Iterable",
}
"""The prelude's names for Kotlin's own types."""

_ACCESSOR = re.compile(r"(?:get|set)([A-Z]+(?![a-z])|[A-Z])(.*)")


def property_name(accessor: str) -> str:
    """`urlPath` for `getURLPath`, and nothing for a name that is no accessor's."""
    match = _ACCESSOR.fullmatch(accessor)
    return match[1].lower() + match[2] if match else ""


def accessor_names(name: str) -> tuple[str, str]:
    """The getter and the setter of a property."""
    if re.match("is[A-Z]", name):
        return name, "set" + name[2:]
    capitalised = name[:1].upper() + name[1:]
    return "get" + capitalised, "set" + capitalised


def may_be_invoked(variable: Def) -> bool:
    """Whether its declaration leaves room for it to hold a function."""
    return variable.type is None or isinstance(variable.type, expr.Signature)


def as_kotlin_sees(resolver: Resolver, receiver: Value, key: str, own: Members) -> Members:
    """A call may be of a nested class or a property, and a property may be Java's getter."""
    name, namespace = keys.split(key)
    declared = [member for member in own if member.owner]
    if namespace == keys.METHOD and not declared:
        others = members.find(resolver, receiver, name + keys.VARIABLE)
        return tuple([member for member in others if _is_callable(member.target)]) or own
    if namespace != keys.VARIABLE or any(not _is_hidden_field(each.target) for each in declared):
        return own
    getter = accessor_names(name)[0]
    getters = _properties(resolver, members.find(resolver, receiver, getter + keys.METHOD))
    if not getters and not declared:  # such as a collection's `size`
        methods = members.find(resolver, receiver, name + keys.METHOD)
        getters = _properties(resolver, tuple([m for m in methods if _is_java(m.target)]))
    return getters or own


def _is_callable(target: Value) -> bool:
    if not isinstance(target, Binding):
        return False
    own = target.symbol.first()
    return keys.namespace_of(own) == keys.TYPE or may_be_invoked(own)


def _is_hidden_field(target: Value) -> bool:
    return isinstance(target, Binding) and _is_java(target) and target.symbol.has_flag(Flag.PRIVATE)


def _is_java(target: Value) -> bool:
    return isinstance(target, Binding) and target.symbol.file.language is not KOTLIN


def _properties(resolver: Resolver, methods: Members) -> Members:
    """Those that take no argument, each with the value that it returns."""
    getters = []
    for member in methods:
        if isinstance(member.target, Binding) and member.owner:
            file = member.target.symbol.file
            for index in member.target.indexes:
                if not file.facts.definition(index).parameters:
                    getter = member._replace(target=binding_of(file, (index,)))
                    result = calls.results(resolver, members.read(resolver, getter))
                    getters.append(getter._replace(value=result))
    return tuple(getters)


def as_java_sees(resolver: Resolver, receiver: Value, key: str) -> Members:
    """The Kotlin property that an accessor's name stands for."""
    name = keys.split(key).name
    spellings = [name] if name.startswith("is") else [property_name(name), "is" + name[3:]]
    for spelled in filter(None, spellings if name.startswith(("is", "get", "set")) else ()):
        for member in members.find(resolver, receiver, spelled + keys.VARIABLE):
            if member.owner and member.owner.file.language is KOTLIN:
                return (member._replace(value=(Signature((), members.read(resolver, member)),)),)
    return ()


def extensions(resolver: Resolver, targets: Values, receiver: Value) -> Members:
    """Those of `targets` that extend a type which the receiver may have."""
    extending = []
    for target in targets:
        if isinstance(target, Binding):
            file, scope, name = target.symbol.file, target.symbol.scope, target.symbol.name
            declared = in_namespace(file, scope, name, keys.namespace_of(target.symbol.first()))
            fitting = [i for i in declared if _extends(resolver, file, i, receiver)]
            extending += [Member(binding_of(file, tuple(fitting)))] if fitting else []
    return tuple(extending)


def _extends(resolver: Resolver, file: SourceFile, index: int, receiver: Value) -> bool:
    body = file.facts.definition(index).body
    if not (extended := in_namespace(file, body, keys.RECEIVER, keys.VARIABLE)):
        return False
    this = file.facts.definition(extended[0])
    type = evaluate.as_type(resolver, Site(file, this.scope, this.position), this.type)
    return converts(resolver, (receiver,), signatures.erasure(resolver, type), True) != Fit.NO

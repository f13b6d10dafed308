"""The expressions that facts use to say where a value or type comes from.

An expression is None (nothing is known), a string (a name, looked up where the expression stands)
or a sequence that starts with one of the operators below. The resolver reads one either as a value
or as a type; read as a type, it gives the values that have that type.
"""

from typing import Any, Final

Expr = Any

ATTR: Final = 1
"""`(ATTR, base, name)`: a member."""
CALL: Final = 2
"""`(CALL, callee, arguments[, keywords[, type_arguments]])`. Calling a class constructs it."""
INSTANCE: Final = 3
"""`(INSTANCE, type)`: a value of that type."""
TYPEOF: Final = 4
"""`(TYPEOF, value)`: the type of that value."""
APPLY: Final = 5
"""`(APPLY, generic, types)`. Where the base is no type, it is indexed."""
UNION: Final = 6
"""`(UNION, *alternatives)`. With none it is the null value."""
TUPLE: Final = 7
"""`(TUPLE, *items)`"""
ITEM: Final = 8
"""`(ITEM, base, number)`: a tuple's item, or any element of another collection."""
OPERATOR: Final = 9
"""`(OPERATOR, base, name)`: ELEMENT, INDEXED or AWAITED, as the language defines them."""
MODULE: Final = 10
"""`(MODULE, specifier)`: what an import of that text finds. With no text, this file's module."""
BUILTIN: Final = 11
"""`(BUILTIN, name)`: a name of the language's prelude, whatever the file calls so."""
DEF: Final = 12
"""`(DEF, index)`: a definition of this file, often a nameless function or type."""
SELF: Final = 13
"""`(SELF, index)`: the receiver inside the class with that definition."""
SUPER: Final = 14
"""`(SUPER, index)`: the same receiver, with the search for members starting past that class."""
CLASS_OF: Final = 15
"""`(CLASS_OF, value)`: the class object of a value."""
AT: Final = 16
"""`(AT, scope, position, expression)`: the expression as it reads at another place."""
ARGUMENT: Final = 17
"""`(ARGUMENT, call, number or keyword)`: a value of the type that the callee expects there."""
PARAMETER: Final = 18
"""`(PARAMETER, function, number)`: a value of the type of that parameter."""
SIGNATURE: Final = 19
"""`(SIGNATURE, parameter_types, result_type)`: the type of a function."""
KEYWORDS: Final = 20
"""`(KEYWORDS, callee)`: a receiver whose members are the callee's keyword parameters."""
DENOTES: Final = 21
"""`(DENOTES, expression)`: a receiver saying that the use names this module, member or name."""
DOTTED: Final = 22
"""`(DOTTED, text)`: what a string such as `pkg.mod.Class` names."""
EXPECTED: Final = 23
"""`(EXPECTED, value)`: a receiver for the keys of a literal. It never gives a possible hit."""
LITERAL: Final = 24
"""`(LITERAL, text)`: that constant, as a value and as a type."""
REFINED: Final = 25
"""`(REFINED, value, type, holds)`: the alternatives of a value that have the type, or lack it."""
TAGGED: Final = 26
"""`(TAGGED, value, name, tags, holds)`: the alternatives whose member is one of `tags`, or is not.

With no tags, those that have the member.
"""
SPELT: Final = 27
"""`(SPELT, qualifier)`: a receiver that leaves only the spelling to go by.

The qualifier is the name of a type or namespace, None for any other receiver, or "" for none.
"""
KEY: Final = 40
"""`(KEY, literal)`: a receiver for a key that is a field's name, or a bare name in a collection."""
TYPE_PARAMETER: Final = 41
"""`(TYPE_PARAMETER, generic, number)`: the value of another name for that type parameter."""

NULL: Final = (UNION,)

# A prelude class gives the result of an operator by declaring a field of the operator's name.
ELEMENT: Final = "__element__"
INDEXED: Final = "__indexed__"
AWAITED: Final = "__awaited__"
ITERATED: Final = "__iterated__"
"""The iterator that gives a collection's elements."""
STORED: Final = "__stored__"
"""Reading a class attribute through an instance, which a descriptor may intercept."""
CALLED: Final = "__called__"
UNDECLARED: Final = "__undeclared__"
"""Reading a member that the class does not declare."""


def last_name(value: Expr) -> str:
    """The name that an expression ends in: `c` for `a.b.c`."""
    if isinstance(value, str):
        return value
    if value and value[0] == AT:
        return last_name(value[3])
    return str(value[2]) if value and value[0] == ATTR else ""


def union(alternatives: list[Expr], most: int = 8) -> Expr:
    """One expression for any of `alternatives`. Past `most` different ones the rest is unknown."""
    distinct: list[Expr] = []
    for alternative in alternatives:
        if alternative != NULL and alternative not in distinct:
            if len(distinct) == most:
                distinct.append(None)
                break
            distinct.append(alternative)
    return distinct[0] if len(distinct) == 1 else (UNION, *distinct)


def builtin_instance(name: str, *contents: Expr) -> Expr:
    """An instance of a prelude class whose type arguments are the types of the values given."""
    if any(content is not None for content in contents):
        return (INSTANCE, (APPLY, (BUILTIN, name), [c and (TYPEOF, c) for c in contents]))
    return (INSTANCE, (BUILTIN, name))

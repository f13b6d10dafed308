"""The values of a macro's parameters, which are those that its calls pass."""

from __future__ import annotations

from ragnav_lsp.facts.model import Role, Token, Use
from ragnav_lsp.inference.arguments import Arguments
from ragnav_lsp.inference.meaning import meaning_of
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.symbols import Site, SourceFile, Symbol, symbol_of
from ragnav_lsp.inference.values import UNKNOWN, Value, Values, union


def passed_for(resolver: Resolver, parameter: Symbol) -> Values:
    """It is unknown as well if the macro may be called where we cannot see the arguments."""
    home = parameter.file
    if (owner := home.facts.scope(parameter.scope).owner) < 0:
        return (UNKNOWN,)
    macro = symbol_of(home, owner)
    number = home.facts.definition(owner).parameters.index(parameter.indexes()[0])
    values: list[Value] = []
    for file in dict.fromkeys([home, *resolver.files_with(Token.USE, macro.name, home.semantics)]):
        if macro.name in file.facts.renames:
            values.append(UNKNOWN)
        for use in file.facts.uses(macro.name):
            if use.role == Role.CALL:
                meaning = meaning_of(resolver, file, macro.name, use)
                if macro in meaning.symbols:
                    values += _argument(resolver, file, use, parameter.name, number)
                elif meaning.unknown:
                    values.append(UNKNOWN)
    return union(values) or (UNKNOWN,)


def _argument(resolver: Resolver, file: SourceFile, use: Use, name: str, number: int) -> Values:
    arguments = Arguments.of(resolver, Site(file, use.scope, use.position), use.call)
    key = next((key for key in arguments or () if key in (name, number)), None)
    return (UNKNOWN,) if arguments is None or key is None else arguments[key]

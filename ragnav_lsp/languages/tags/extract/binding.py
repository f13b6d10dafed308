"""Records each use, tied to the definition in this file that it means, or left to name matching."""

from __future__ import annotations

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import VARIABLES, Role, ScopeKind
from ragnav_lsp.facts.receiver import Denotes, NameMatch
from ragnav_lsp.languages.tags.extract.symbols import Binding, SymbolTable
from ragnav_lsp.languages.tags.extract.walk import SELF, Mention, TagWalk


def record_use(walk: TagWalk, mention: Mention) -> None:
    symbols, use = walk.symbols, mention.use
    binding = _look_up(symbols, mention)
    if binding is None and _counts_only_if_bound(mention):
        return
    is_variable = binding is not None and binding.first.kind in VARIABLES
    if mention.mode == "callable" and use.role == Role.READ and not is_variable:
        use.role = Role.CALL  # Ruby calls a method without parentheses
    if binding and binding.target is not None:
        use.receiver = Denotes(expr.Defined(binding.target))
    elif binding and (holder := symbols.holders.get(binding.first.scope)):
        use.receiver = NameMatch(holder)
    else:
        use.receiver = NameMatch(_qualifier_to_match(symbols, mention))
    walk.facts.uses[mention.name].append(use)


def _look_up(symbols: SymbolTable, mention: Mention) -> Binding | None:
    name, use, qualifier = mention.name, mention.use, mention.qualifier
    if mention.mode == "function":
        return symbols.function(name)
    if qualifier == "" and use.role != Role.IMPORT:
        return symbols.lexical(name, use.scope, use.role, use.position)
    if qualifier in SELF:
        scope = symbols.enclosing(ScopeKind.MEMBERS, use.scope)
        return symbols.member(name, scope, use.role, mention.is_path)
    if qualifier and qualifier in symbols.first_scope_of:
        # A variable of the module can be a holder, as a Lua table is. Any other one hides it.
        variable = _variable(symbols, qualifier, mention)
        if variable is None or variable.first.scope == 0:
            return symbols.member(name, symbols.first_scope_of[qualifier], use.role, is_path=True)
    return None


def _counts_only_if_bound(mention: Mention) -> bool:
    """Such a word may be plain text, like the argument of a shell command."""
    return mention.mode == "local" or (mention.mode == "function" and mention.use.role == Role.READ)


def _qualifier_to_match(symbols: SymbolTable, mention: Mention) -> str | None:
    """A qualifier narrows the match only if it names a type or a namespace, and not a value."""
    qualifier = mention.qualifier
    if not qualifier:
        return qualifier
    if qualifier in SELF:
        return None
    if mention.is_path or (qualifier[0].isupper() and not _variable(symbols, qualifier, mention)):
        return qualifier
    return None


def _variable(symbols: SymbolTable, name: str, mention: Mention) -> Binding | None:
    """The variable that `name` means where the mention stands, if it means one."""
    binding = symbols.lexical(name, mention.use.scope, Role.READ, mention.use.position)
    return binding if binding and binding.first.kind in VARIABLES else None

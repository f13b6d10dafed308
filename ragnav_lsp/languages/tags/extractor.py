"""Turns a query's captures into facts. Names are bound by lexical scope here, file by file.

What the file does not settle is left to be matched by its spelling when a question is asked.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp import limits
from ragnav_lsp.errors import Unreadable
from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import (
    CLASSES,
    FUNCTIONS,
    TYPES,
    VARIABLES,
    Def,
    Flag,
    Kind,
    Role,
    ScopeKind,
    Use,
    may_be,
    width,
)
from ragnav_lsp.languages.base import Language
from ragnav_lsp.languages.extractor import Extractor
from ragnav_lsp.languages.tags.captures import Captures, Declared, Name, without_noise

_SELF = frozenset({"self", "Self", "this", "$this", "static"})
_LOCAL = (ScopeKind.FUNCTION, ScopeKind.BLOCK)
_RAW = re.compile(
    r"""//.*|/\*.*?\*/|"(?:\\.|[^\\"\n])*"|'\\?.'|\.\.+|\d\w*"""
    r"""|(?:(?<!\w)(\w*)(\.|->|::))?(?<![\w$])([^\W\d]\w*)(?=(!?\()|)"""
)
_LONGEST_NAME = 200


class Mention(NamedTuple):
    """A use that waits to be bound. `through` is its receiver as `expr.SPELT` has it."""

    name: str
    use: Use
    through: str | None = ""
    is_path: bool = False
    mode: str = ""


class TagExtractor(Extractor):
    def __init__(self, language: Language, text: bytes) -> None:
        super().__init__(language, without_noise(language, text))
        self._holders: dict[int, str] = {}
        """The type or namespace whose members each scope holds."""
        self._scopes_of: dict[str, list[int]] = {}
        self._attached: dict[tuple[int, str], int] = {}
        self._visible_from: dict[int, int] = {}
        self._mentions: list[Mention] = []

    def run(self) -> bytes:
        root = self.parse().root_node
        _check_depth(root)
        self._captures = Captures(self.language, root)
        self._sweep()
        for mention in self._mentions:
            self._bind(mention)
        return self.facts.encode()

    def _sweep(self) -> None:
        """Meets regions, scopes and names in the order of the text, the outer ones first."""
        captures = self._captures
        events: list[tuple[Node, int, object]] = [(n, 0, label) for n, label in captures.regions]
        events += [(scope[0], 2, scope) for scope in captures.scopes]
        for name in captures.names.values():
            events.append(
                (name.declared.extent, 1, name) if name.declared else (name.node, 3, name)
            )
        events.sort(key=lambda event: (event[0].start_byte, -event[0].end_byte, event[1]))
        around = [(len(self.source) + 1, 0)]
        region, region_end, name_end = "", 0, 0
        for node, order, what in events:
            while around[-1][0] <= node.start_byte:
                around.pop()
            self.scope, opened = around[-1][1], -1
            region = region if node.start_byte < region_end else ""
            if isinstance(what, str):
                if not region:
                    region, region_end = what, node.end_byte
                    self._scan(node if what == "raw" else None)
            elif region in ("ignore", "raw"):
                continue
            elif isinstance(what, tuple):
                opened = self._open(what[1], what[2])
            elif isinstance(what, Name) and what.declared:
                opened = self._define(what, what.declared)
                name_end = what.node.end_byte if what.node == node else name_end
            elif isinstance(what, Name) and (node.start_byte >= name_end or what.is_member):
                name_end = node.end_byte
                self._mention(what, Role.IMPORT if region else what.role)
            if opened >= 0 and order:
                around.append((node.end_byte, opened))

    def _open(self, owner: Node | None, holds_members: bool) -> int:
        if not holds_members:
            return self.facts.add_scope(ScopeKind.BLOCK, self.scope)
        holder = " ".join(self.text(owner).split())[:_LONGEST_NAME] if owner else ""
        scope = self.facts.add_scope(ScopeKind.MEMBERS, self.scope, -1, holder)
        return self._held_by(holder or self._holders.get(self.scope, ""), scope)

    def _held_by(self, holder: str, scope: int) -> int:
        if holder:
            self._holders[scope] = holder
            self._scopes_of.setdefault(holder, []).append(scope)
        return scope

    def _define(self, name: Name, declared: Declared) -> int:
        """Returns the scope that the definition opens, or -1."""
        made = self.definition(name.node, declared.kind, declared.extent)
        if made.name.startswith(":"):  # a Ruby symbol
            made.name, made.position = made.name[1:], made.position + 1
        if not 0 < len(made.name) <= _LONGEST_NAME or "\n" in made.name:
            return -1
        if (owner := self._receiver_name(name)) and owner not in _SELF:
            if (self.scope, owner) not in self._attached:
                scope = self.facts.add_scope(ScopeKind.MEMBERS, self.scope, -1, owner)
                self._attached[self.scope, owner] = self._held_by(owner, scope)
            made.scope = self._attached[self.scope, owner]
        elif made.kind == Kind.FIELD:
            made.scope = self._nearest(ScopeKind.MEMBERS) or self.scope
        self._classify(made, declared)
        index = self._add(made, declared.extent.id in self._captures.private)
        if made.kind in VARIABLES and self.facts.scopes[made.scope].kind in _LOCAL:
            self._visible_from[index] = self.end(declared.value or name.node)
        if made.kind in FUNCTIONS:
            return self.facts.add_scope(ScopeKind.FUNCTION, made.scope, index)
        if made.kind not in CLASSES and made.kind != Kind.NAMESPACE:
            return -1
        kind = ScopeKind.NAMESPACE if made.kind == Kind.NAMESPACE else ScopeKind.MEMBERS
        return self._held_by(made.name, self.facts.add_scope(kind, made.scope, index))

    def _classify(self, made: Def, declared: Declared) -> None:
        around = self.facts.scopes[made.scope].kind
        if declared.extent.id in self._captures.elsewhere:
            made.flags |= Flag.OVERLOAD
        if declared.is_prototype:
            made.flags |= Flag.OVERLOAD
            made.kind = Kind.VARIABLE if around in _LOCAL else made.kind  # `Lock guard(mutex);`
        if around == ScopeKind.MEMBERS and made.kind == Kind.FUNCTION:
            makes = made.name in (self._holders.get(made.scope), *self.language.constructors)
            made.kind = Kind.CONSTRUCTOR if makes else Kind.METHOD
        elif around == ScopeKind.MEMBERS and made.kind == Kind.VARIABLE:
            made.kind = Kind.FIELD

    def _add(self, made: Def, is_private: bool) -> int:
        is_local = self.facts.scopes[made.scope].kind in _LOCAL and (
            made.kind in VARIABLES or self._nearest(ScopeKind.FUNCTION) > 0
        )
        if not is_private and not is_local and made.kind != Kind.TYPE_PARAMETER:
            made.flags |= Flag.SHARED
        return self.facts.add(made)

    def _nearest(self, kind: int, scope: int = -1) -> int:
        scope = self.scope if scope < 0 else scope
        while scope > 0 and self.facts.scopes[scope].kind != kind:
            scope = self.facts.scopes[scope].parent
        return scope

    def _receiver_name(self, name: Name) -> str | None:
        """The receiver, if it is one name or a path."""
        if name.receiver is None:
            return None
        last = self._captures.last_name(name.receiver)
        if last and (name.is_path or name.declared or last.node == name.receiver or last.is_path):
            return self.text(last.node)
        is_short = name.receiver.end_byte - name.receiver.start_byte < 8
        return word if is_short and (word := self.text(name.receiver)) in _SELF else None

    def _mention(self, name: Name, role: int) -> None:
        text, position = self.text(name.node), self.start(name.node)
        if not 0 < len(text) <= _LONGEST_NAME or text in _SELF:
            return
        if name.assigned is not None:
            role = Role.WRITE
            if not name.is_member and self._assign(name, text, position):
                return
        through = self._receiver_name(name) if name.is_member else ""
        use = Use(position, role, self.scope)
        self._mentions.append(Mention(text, use, through, name.is_path, name.mode))

    def _assign(self, name: Name, text: str, position: int) -> bool:
        """Defines a variable at its first assignment. False if it has one already."""
        home = {"member": self._nearest(ScopeKind.MEMBERS), "global": 0}.get(name.assigned or "")
        seen = self._lexical(text, Use(position, Role.WRITE, self.scope))
        gate = self._nearest(ScopeKind.FUNCTION) if home is None else 0
        if (
            seen
            and self.facts.defs[seen[0]].kind in VARIABLES
            and self.facts.defs[seen[0]].scope >= gate
        ):
            return False
        made = self.definition(name.node, Kind.FIELD if home else Kind.VARIABLE, name.node)
        made.scope = self.scope if home is None else home
        index = self._add(made, home is None)
        if home is None:
            self._visible_from[index] = position
        return True

    def _scan(self, raw: Node | None) -> None:
        """Finds the names in text that the grammar does not parse, such as a macro's."""
        if raw is None:
            return
        position = self.start(raw)
        for line in self.text(raw).split("\n"):
            previous, previous_end = "", -1
            for found in _RAW.finditer(line):
                if found[3] and found[3] not in _SELF:
                    place = position + width(line[: found.start(3)])
                    use = Use(place, Role.CALL if found[4] else Role.READ, self.scope)
                    self._mentions.append(_raw_mention(found, use, previous, previous_end))
                previous, previous_end = found[3] or "", found.end()
            position = ((position >> 16) + 1) << 16

    def _bind(self, mention: Mention) -> None:
        name, use, through = mention.name, mention.use, mention.through
        found: list[int] = []
        if mention.mode == "function":
            anywhere = (i for found in self.facts.bindings.get(name, {}).values() for i in found)
            found = [i for i in anywhere if self.facts.defs[i].kind in FUNCTIONS]
        elif through == "" and use.role != Role.IMPORT:
            found = self._lexical(name, use)
        elif through in _SELF:
            scope = self._nearest(ScopeKind.MEMBERS, use.scope)
            found, through = self._members(scope, name, use, mention.is_path), None
        elif through:
            shadow = self._lexical(through, Use(use.position, Role.READ, use.scope))
            holder = self.facts.defs[shadow[0]] if shadow else None
            is_value = holder is not None and holder.kind in VARIABLES
            if not (holder and is_value and holder.scope) and through in self._scopes_of:
                found = self._members(self._scopes_of[through][0], name, use, True)
            if not mention.is_path and (is_value or not through[0].isupper()):
                through = None
        first = self.facts.defs[found[0]] if found else None
        if mention.mode == "callable" and use.role == Role.READ:
            use.role = Role.READ if first and first.kind in VARIABLES else Role.CALL
        is_dropped = mention.mode == "local" or (mention.mode, use.role) == ("function", Role.READ)
        if first or not is_dropped:
            use.receiver = self._receiver(found, through)
            self.facts.uses[name].append(use)

    def _receiver(self, found: list[int], through: str | None) -> Expr:
        """A prototype's body, and the rest of a namespace, lie in other files."""
        defs = [self.facts.defs[index] for index in found]
        whole = [
            i
            for i, d in zip(found, defs, strict=True)
            if not d.flags & Flag.OVERLOAD or not d.flags & Flag.SHARED
        ]
        scopes = {self.facts.defs[index].scope for index in whole}
        if len(scopes) == 1 and defs[0].kind != Kind.NAMESPACE:
            return (expr.DENOTES, (expr.DEF, whole[0]))
        return (expr.SPELT, self._holders.get(defs[0].scope, through) if defs else through)

    def _lexical(self, name: str, use: Use) -> list[int]:
        table, scope = self.facts.bindings.get(name), use.scope
        while table and scope >= 0:
            if self.facts.scopes[scope].kind != ScopeKind.MEMBERS:
                found = [i for i in table.get(scope, ()) if self._reaches(i, use)]
            elif self.language.implicit_receiver or use.role == Role.TYPE:
                found = self._members(scope, name, use, False)
            else:
                found = []
            if found:
                return found
            scope = self.facts.scopes[scope].parent
        return []

    def _reaches(self, index: int, use: Use) -> bool:
        kind, language = self.facts.defs[index].kind, self.language
        if use.role in (Role.TYPE, Role.INHERIT):
            return kind in TYPES
        if use.role == Role.CALL and language.calls_apart and language.implicit_receiver:
            return kind not in VARIABLES
        return kind != Kind.CONSTRUCTOR and self._visible_from.get(index, 0) <= use.position

    def _members(self, scope: int, name: str, use: Use, is_path: bool) -> list[int]:
        """The definitions of `name` in the type whose members `scope` holds."""
        table = self.facts.bindings.get(name, {})
        holder = self._holders.get(scope)
        scopes = [s for s in table if s == scope or (holder and self._holders.get(s) == holder)]
        found = [i for s in scopes for i in table[s] if self._reaches(i, use)] if scope else []
        if self.language.calls_apart and not is_path:
            found = [i for i in found if may_be([self.facts.defs[i]], use.role)]
        return [i for i in found if self.facts.defs[i].scope == scope] or found


def _check_depth(root: Node) -> None:
    """A query's time grows with the square of the depth."""
    pending = [(root, limits.TAG_NESTING)]
    while pending:
        node, room = pending.pop()
        if not room:
            raise Unreadable(f"its syntax nests more than {limits.TAG_NESTING:,} levels deep")
        pending += [(child, room - 1) for child in node.children if child.descendant_count >= room]


def _raw_mention(found: re.Match[str], use: Use, previous: str, previous_end: int) -> Mention:
    if not found[2]:
        return Mention(found[3], use)
    before = found[1] or (previous if previous_end == found.start() and found[2] == "::" else "")
    return Mention(found[3], use, before or None, found[2] == "::")

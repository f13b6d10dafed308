"""Runs a language's query, and sorts what it captures. `docs/languages.md` lists the captures."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Node, Query, QueryCursor

from ragnav_lsp.facts.model import KIND_NAMES, Kind, Role
from ragnav_lsp.languages.base import Language
from ragnav_lsp.languages.extractor import grammar_of

_KINDS = {name: KIND_NAMES.index(name) for name in KIND_NAMES} | {"prototype": Kind.FUNCTION}
_ROLES = {"call": Role.CALL, "write": Role.WRITE, "inherit": Role.INHERIT, "typed": Role.TYPE}
"""Where several mark one name, the first counts."""
_RANK = {role: rank for rank, role in enumerate((*_ROLES.values(), Role.READ))}
_REGIONS = ("ignore", "import", "raw")
_MOST_STEPS = 50


@dataclass(slots=True)
class Name:
    """One name in the text, and what the patterns say of it."""

    node: Node
    mode: str = ""
    """What follows `use.` or `assigned.` in its capture."""
    role: int = Role.READ
    is_member: bool = False
    receiver: Node | None = None
    is_path: bool = False
    """The receiver names a type or a namespace."""
    assigned: str | None = None
    declared: Declared | None = None


@dataclass(slots=True)
class Declared:
    kind: int
    extent: Node
    pattern: int
    is_prototype: bool = False
    value: Node | None = None
    """The part of the declaration in which the name is not yet in scope."""


class Captures:
    def __init__(self, language: Language, root: Node) -> None:
        self.names: dict[int, Name] = {}
        """By node."""
        self.scopes: list[tuple[Node, Node | None, bool]] = []
        """Each with the name of the type that owns it, and whether it holds members."""
        self.regions: list[tuple[Node, str]] = []
        self.private: set[int] = set()
        self.elsewhere: set[int] = set()
        """Declarations of variables that another file defines."""
        matches = QueryCursor(_query(language.name, language.grammar)).matches(root)
        others = []
        for pattern, found in matches:
            if len(found) == 1 and (label := next(iter(found))).startswith("use"):
                node = found[label][0]
                self.names[node.id] = Name(node, label[4:])
            else:
                others.append((pattern, {label: nodes[0] for label, nodes in found.items()}))
        for _, match in others:
            self._mark(match)
        for pattern, match in others:
            self._declare(pattern, match)

    def _mark(self, match: dict[str, Node]) -> None:
        for label, node in match.items():
            if label in _REGIONS:
                self.regions.append((node, label))
            elif label in ("scope", "members"):
                owner = self.last_name(match["owner"]) if "owner" in match else None
                self.scopes.append(
                    (node, owner.node if owner else match.get("owner"), label == "members")
                )
            elif label in ("private", "elsewhere"):
                getattr(self, label).add(node.id)
            elif label == "member" and (name := self.last_name(node, inner=False)):
                name.is_member, name.is_path = True, "qualifier" in match
                name.receiver = match.get("qualifier") or match.get("receiver")
            elif label in _ROLES and (name := self.last_name(node)):
                name.role = min(name.role, _ROLES[label], key=_RANK.__getitem__)
            elif label.startswith("assigned") and (name := self.last_name(node)):
                name.assigned = label[9:]

    def _declare(self, pattern: int, match: dict[str, Node]) -> None:
        """Of the patterns that declare one name, the first in the file counts."""
        for label, node in match.items():
            if label == "locals":
                names, kind = self._bound_by(node), Kind.VARIABLE
            elif label in _KINDS:
                spelt = match.get("name", node)
                if (name := self.last_name(spelt)) is None and "name" in match:
                    name = self.names.setdefault(spelt.id, Name(spelt)) if _is_leaf(spelt) else None
                names, kind = [name] if name else [], _KINDS[label]
            else:
                continue
            for name in names:
                if name.declared is None or pattern < name.declared.pattern:
                    extent = name.node if label == "locals" else node
                    name.declared = Declared(kind, extent, pattern, label == "prototype")
                    name.declared.value = match.get("value")

    def last_name(self, node: Node, inner: bool = True) -> Name | None:
        """`c` in `a.b.c<T>`, or in a C declarator. Without `inner`, a path gives no name."""
        for _ in range(_MOST_STEPS):
            if name := self.names.get(node.id):
                return name
            if declarator := node.child_by_field_name("declarator"):
                node = declarator
                continue
            children = [child for child in node.children if "argument" not in child.type]
            if node.type == "parenthesized_declarator":
                children = node.named_children
            if not children or not children[-1].is_named or (not inner and len(children) > 1):
                break
            node = children[-1]
        return None

    def _bound_by(self, pattern: Node) -> list[Name]:
        """The plain names in a pattern. By custom, one with a capital is a type or a constant."""
        found, pending = [], [pattern]
        while pending:
            node = pending.pop()
            if (name := self.names.get(node.id)) is None:
                pending += node.named_children if "scoped" not in node.type else ()
            elif (
                not name.is_member
                and name.role == Role.READ
                and not (node.text or b"")[:1].isupper()
            ):
                found.append(name)
        return found


def _is_leaf(node: Node) -> bool:
    return not node.named_child_count


@functools.cache
def _query(name: str, grammar: str) -> Query:
    return Query(grammar_of(grammar), _source(name))


def without_noise(language: Language, text: bytes) -> bytes:
    """Blanks what the query's lines `; blank: <pattern>` match."""
    for pattern in _blanks(language.name):
        text = pattern.sub(lambda found: b" " * len(found[0]), text)
    return text


@functools.cache
def _blanks(name: str) -> list[re.Pattern[bytes]]:
    patterns = re.findall(r"(?m)^; blank: (.+)$", _source(name))
    return [re.compile(pattern.encode(), re.MULTILINE) for pattern in patterns]


def _source(name: str) -> str:
    """A line `; inherits: c` stands for that language's patterns."""
    text = Path(__file__).with_name(f"{name}.scm").read_text("utf-8")
    return re.sub(r"(?m)^; inherits: (\w+)$", lambda line: _source(line[1]), text)

"""Sorts what a language's query captures. `docs/languages.md` lists the captures."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from ragnav_lsp.facts.model import KIND_NAMES, Kind, Role

_KINDS = {name: KIND_NAMES.index(name) for name in KIND_NAMES}
_ROLES = {"call": Role.CALL, "write": Role.WRITE, "inherit": Role.INHERIT, "typed": Role.TYPE}
"""Where several mark one name, the first counts."""
_RANK = {role: rank for rank, role in enumerate((*_ROLES.values(), Role.READ))}
_REGIONS = ("ignore", "import")


@dataclass(slots=True)
class Declaration:
    kind: int
    extent: Node
    pattern: int
    """The number of the query's pattern that found it."""
    value: Node | None
    """The part of the declaration in which the name is not yet in scope."""


@dataclass(slots=True)
class Name:
    """One name in the text, and what the patterns say of it."""

    node: Node
    mode: str = ""
    """What follows `use.` in its capture."""
    role: int = Role.READ
    is_member: bool = False
    receiver: Node | None = None
    is_path: bool = False
    """The receiver names a type or a namespace."""
    assigned: str | None = None
    """What follows `assigned.` in its capture, if it has such a capture."""
    declaration: Declaration | None = None


class Block(NamedTuple):
    """A scope that no definition opens. `owner` names the type whose members it holds."""

    node: Node
    holds_members: bool
    owner: Node | None


class Region(NamedTuple):
    """Text in which names are ignored, or are imports."""

    node: Node
    label: str


class Match(NamedTuple):
    pattern: int
    nodes: dict[str, Node]


class Captures:
    def __init__(self, matches: list[tuple[int, dict[str, list[Node]]]]) -> None:
        self.names: dict[int, Name] = {}
        """By the id of the node."""
        self.blocks: list[Block] = []
        self.regions: list[Region] = []
        self.private: set[int] = set()
        """The ids of declarations that no other file sees."""
        others = []
        for pattern, captured in matches:
            if len(captured) == 1 and (label := next(iter(captured))).startswith("use"):
                node = captured[label][0]
                self.names[node.id] = Name(node, label[len("use.") :])
            else:
                others.append(Match(pattern, {key: nodes[0] for key, nodes in captured.items()}))
        for match in others:
            self._mark(match.nodes)
        for match in others:
            self._declare(match)

    def last_name(self, node: Node, through_paths: bool = True) -> Name | None:
        """`c` in `a.b.c`."""
        while (name := self.names.get(node.id)) is None:
            children = [child for child in node.children if "argument" not in child.type]
            is_path = len(children) > 1
            if not children or not children[-1].is_named or (is_path and not through_paths):
                break
            node = children[-1]
        return name

    def _mark(self, nodes: dict[str, Node]) -> None:
        for label, node in nodes.items():
            if label in _REGIONS:
                self.regions.append(Region(node, label))
            elif label in ("scope", "members"):
                owner = nodes.get("owner")
                if owner and (name := self.last_name(owner)):
                    owner = name.node
                self.blocks.append(Block(node, label == "members", owner))
            elif label == "private":
                self.private.add(node.id)
            elif label == "member" and (name := self.last_name(node, through_paths=False)):
                name.is_member, name.is_path = True, "qualifier" in nodes
                name.receiver = nodes.get("qualifier") or nodes.get("receiver")
            elif label in _ROLES and (name := self.last_name(node)):
                name.role = min(name.role, _ROLES[label], key=_RANK.__getitem__)
            elif label.startswith("assigned") and (name := self.last_name(node)):
                name.assigned = label[len("assigned.") :]

    def _declare(self, match: Match) -> None:
        """Of the patterns that declare one name, the first in the query counts."""
        for label, node in match.nodes.items():
            if label == "locals":
                names, kind = self._bound_by(node), Kind.VARIABLE
            elif label in _KINDS and (declared := self._declared_name(match, node)):
                names, kind = [declared], _KINDS[label]
            else:
                continue
            for name in names:
                if name.declaration is None or match.pattern < name.declaration.pattern:
                    extent = name.node if label == "locals" else node
                    name.declaration = Declaration(
                        kind, extent, match.pattern, match.nodes.get("value")
                    )

    def _declared_name(self, match: Match, declaration: Node) -> Name | None:
        """A token that is captured as `name` is one, even if no pattern takes it for a use."""
        node = match.nodes.get("name")
        name = self.last_name(node or declaration)
        if name is None and node and not node.named_child_count:
            name = self.names[node.id] = Name(node)
        return name

    def _bound_by(self, pattern: Node) -> list[Name]:
        """The plain names in a pattern. By custom, one with a capital is a type or a constant."""
        names, pending = [], [pattern]
        while pending:
            node = pending.pop()
            if (name := self.names.get(node.id)) is None:
                pending += node.named_children if "scoped" not in node.type else ()
            elif not (name.is_member or name.role != Role.READ or (node.text or b"")[:1].isupper()):
                names.append(name)
        return names

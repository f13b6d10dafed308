"""Finds the names in tokens that do not parse as code, such as the body of most macros.

Paths, calls, fields and chains of those are recognised. Nothing else is: a pattern binds nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Role
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.languages.rust.extract import paths
from ragnav_lsp.languages.rust.extract.walk import RustWalk

_WORDS = ("identifier", "self", "super", "crate", "metavariable", "primitive_type", "default")
_GROUPS = ("token_tree", "token_repetition")
_DECLARING = ("fn", "struct", "enum", "trait", "mod", "let", "type", "const", "static", "$", "'")

GroupReader = Callable[[RustWalk, Node, Node | None], Expr]
"""Visits a group in brackets, given the name of the macro that it is passed to, if any."""


def split(group: Node) -> list[list[Node]]:
    """The tokens between the brackets, cut at the commas."""
    pieces: list[list[Node]] = [[]]
    for token in group.children[1:-1]:
        if token.type == ",":
            pieces.append([])
        elif not token.is_extra:
            pieces[-1].append(token)
    return [piece for piece in pieces if piece]


def scan_group(walk: RustWalk, group: Node, macro: Node | None = None) -> Expr:
    scan(walk, group.children)
    return None


def scan(walk: RustWalk, tokens: Sequence[Node], read_group: GroupReader = scan_group) -> None:
    walk.descend()
    tokens = [token for token in tokens if not token.is_extra]
    kinds = [*(token.type for token in tokens), "", "", ""]
    value: Expr = None
    place = 0
    while place < len(tokens):
        token, kind, before = tokens[place], kinds[place], kinds[place - 1]
        end = place + 1
        if kind in _GROUPS and before == "#":
            value = None  # an attribute
        elif kind in _GROUPS:
            if value and _opens(walk, tokens, place, "{") and expr.last_name(value)[:1].isupper():
                _use_fields(walk, token, value)
            is_call = value and walk.source[token.start_byte] == ord("(")
            use = paths.last_use(walk, value) if is_call else None
            value = walk.shared(expr.Call(value, has_spread=True), token) if is_call else None
            if use:
                use.call = value
            read_group(walk, token, None)
        elif kind in _WORDS and before == ".":
            is_method = kinds[end] == "::" or _opens(walk, tokens, end, "(")
            namespace, role = (forms.METHODS, Role.CALL) if is_method else (forms.FIELDS, Role.READ)
            value = paths.next_segment(walk, walk.shared(value, token), token, namespace, role)
        elif kind in _WORDS and before not in _DECLARING and kinds[end] != ":":
            while kinds[end] == "::" and kinds[end + 1] in _WORDS:
                end += 2
            start = _start(kinds, place)
            if kinds[end] == "!" and kinds[end + 1] == "token_tree":
                _path(walk, start, tokens[place:end:2], forms.MACROS, Role.CALL)
                value = read_group(walk, tokens[end + 1], tokens[end - 1])
                end += 2
            elif _opens(walk, tokens, end, "("):
                value = _path(walk, start, tokens[place:end:2], forms.VALUES, Role.CALL)
            else:
                value = _value_or_type(walk, start, tokens[place:end:2])
        elif kind != ".":
            value = forms.namespace(forms.UNWRAPPED, value) if kind == "?" else None
        place = end
    walk.ascend()


def _use_fields(walk: RustWalk, group: Node, struct: Expr) -> None:
    fields = expr.Computed(forms.PARTS, (struct, None))
    for name, *rest in split(group):
        if name.type == "identifier" and (not rest or rest[0].type == ":"):
            walk.use(name, Role.READ, fields)


def _start(kinds: list[str], place: int) -> list[Expr]:
    """What a path goes on from: nothing, the crates for `::a`, or the unknown for `<T>::a`."""
    if kinds[place - 1] != "::":
        return []
    return [None] if ">" in kinds[place - 2] else [expr.Module(forms.EXTERN)]


def _opens(walk: RustWalk, tokens: Sequence[Node], place: int, bracket: str) -> bool:
    return place < len(tokens) and walk.source[tokens[place].start_byte] == ord(bracket)


def _value_or_type(walk: RustWalk, start: list[Expr], segments: Sequence[Node]) -> Expr:
    """Only a name with a capital may be a type, so that no word is taken for a module."""
    may_be_type = len(segments) > 1 or walk.text(segments[-1])[:1].isupper()
    return _path(walk, start, segments, forms.IMPORTS if may_be_type else forms.VALUES, Role.READ)


def type_path(walk: RustWalk, tokens: Sequence[Node], role: int) -> Expr:
    start: list[Expr] = [expr.Module(forms.EXTERN)] if tokens[0].type == "::" else []
    segments = [token for token in tokens if token.type in _WORDS]
    return _path(walk, start, segments, forms.TYPES, role) if segments else None


def _path(
    walk: RustWalk, start: list[Expr], segments: Sequence[Node], namespace: str, role: int
) -> Expr:
    *leading, last = segments
    if not start and not leading:
        return paths.first_segment(walk, last, namespace, role)
    inner_role = paths.prefix_role(role)
    holder = start[0] if start else paths.first_prefix(walk, leading.pop(0), inner_role)
    for segment in leading:
        holder = paths.next_segment(walk, holder, segment, forms.TYPES, inner_role)
    return paths.next_segment(walk, holder, last, namespace, role)

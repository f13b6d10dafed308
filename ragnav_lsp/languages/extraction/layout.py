"""Reads a text's structure from its indentation, and finds where a syntax tree disagrees with it.

Indentation shows what the writer meant, even while a line is half typed. A *block* is a line, the
deeper lines that follow it, and the lines at its own depth that carry it on, such as `} else {`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

_LINE = re.compile(rb"(?m)^([ \t]*+)(\S(?:.*\S)?)")
_CLOSES = rb"[])}]|(?:end|fi|done|esac)\b(?!\s*[=:(])"
_CLOSING_LINE = re.compile(_CLOSES)
_CONTINUING_LINE = re.compile(
    _CLOSES + rb"|[{>]|(?:else|elif|elsif|elseif|except|finally|catch|rescue|ensure|then|where)\b"
    rb"|(?:case|default|when|until)\b|do$"
)
_LAST_LINE = re.compile(rb"[])}]*}[),]*|end|fi|done|esac|.*;")
_LABEL = re.compile(rb"(?!try|else|except|finally)\w+:")


class Span(NamedTuple):
    """In bytes."""

    start: int
    end: int


@dataclass(slots=True)
class Block:
    indent: int
    start: int
    end: int
    own_lines: list[Span]
    """Those that are in none of its children."""
    children: list[Block] = field(default_factory=list)


class Suspect(NamedTuple):
    """A block that has a syntax error, or that the tree does not show as one piece."""

    block: Block
    is_misread: bool
    """False if the tree has it in the right place, so that its errors harm nothing around it."""
    overruns: bool
    """The tree takes some of what follows for a part of it."""


def blocks_of(code: bytes) -> list[Block]:
    """The outermost blocks of a text whose strings and comments have been blanked."""
    file = Block(-1, 0, len(code), [])
    open_blocks = [file]
    previous_end = 0
    for match in _LINE.finditer(code):
        line = Span(*match.span(2))
        indent = line.start - match.start()
        if code[line.end - 1] == ord(":") and _LABEL.fullmatch(code, *line):
            continue  # labels and `public:` stand at any depth
        while _ends_before(code, open_blocks[-1], line, indent):
            open_blocks.pop().end = previous_end
        if open_blocks[-1].indent == indent:
            open_blocks[-1].own_lines.append(line)
        else:
            block, siblings = Block(indent, line.start, line.end, [line]), open_blocks[-1].children
            # A closer with no first line still ends the deeper lines before it.
            while siblings and siblings[-1].indent > indent and _CLOSING_LINE.match(code, *line):
                block.children.insert(0, siblings.pop())
                block.start = block.children[0].start
            siblings.append(block)
            open_blocks.append(block)
        previous_end = line.end
    for block in open_blocks:
        block.end = previous_end
    return file.children


def _ends_before(code: bytes, block: Block, line: Span, indent: int) -> bool:
    """Whether the next line, which has this indent, lies outside the block."""
    if indent < block.indent:
        return True
    if indent == block.indent and code[line.start] != ord("{"):
        return not _CONTINUING_LINE.match(code, *line)
    return bool(block.own_lines and _LAST_LINE.fullmatch(code, *block.own_lines[-1]))


def suspects(root: Node, code: bytes, blocks: list[Block]) -> Iterator[Suspect]:
    """In the order of the text, each before the blocks around it."""
    sound = None
    for block in blocks:
        if suspect := _examine(root, code, block):
            if sound and not sound.children and _runs_into(root, sound, block):
                yield Suspect(sound, is_misread=True, overruns=True)
            yield from suspects(root, code, block.children)
            yield suspect
        sound = None if suspect else block


def _runs_into(root: Node, line: Block, following: Block) -> bool:
    """Whether the tree takes a line that looks whole, such as `pub`, for the start of the next."""
    both = root.descendant_for_byte_range(line.end - 1, following.start + 1)
    return both is not None and both != root and both.has_error and both.start_byte >= line.start


def _examine(root: Node, code: bytes, block: Block) -> Suspect | None:
    end = block.end
    if code[end - 1] in b",;" and end - 1 > block.start:  # a separator may belong to the list
        end -= 1
    around = root.descendant_for_byte_range(block.start, end) or root
    while (parent := around.parent) and parent != root and parent.byte_range == around.byte_range:
        around = parent
    is_one_node = around.start_byte >= block.start and around != root
    nodes = [around] if is_one_node else _children_within(around, Span(block.start, end))
    has_error = any(node.has_error for node in nodes)
    overruns = bool(nodes) and bool(code[block.end : nodes[-1].end_byte].strip())
    opens_body = bool(block.children) or code[block.end - 1] == ord("{")
    if overruns and not (opens_body or has_error or around.has_error):
        return None  # one construct on several lines of the same depth
    is_in_pieces = (around.is_error or has_error) and not is_one_node
    is_lost = around.is_error and bool(block.children)
    is_misread = overruns or is_in_pieces or is_lost or _closes_another(root, code, block)
    return Suspect(block, is_misread, overruns) if is_misread or has_error else None


def _children_within(node: Node, span: Span) -> list[Node]:
    children, cursor = [], node.walk()
    has_next = cursor.goto_first_child_for_byte(span.start) is not None
    while has_next and (child := cursor.node) and child.start_byte < span.end:
        if child.end_byte > span.start:
            children.append(child)
        has_next = cursor.goto_next_sibling()
    return children


def _closes_another(root: Node, code: bytes, block: Block) -> bool:
    """Whether the tree takes the block's `}` or `end` to close something that began before it."""
    last_line = block.own_lines[-1]
    if not (closer := _CLOSING_LINE.match(code, *last_line)):
        return False
    token = root.descendant_for_byte_range(*closer.span())
    return bool(token and token.parent and token.parent.start_byte < block.start)

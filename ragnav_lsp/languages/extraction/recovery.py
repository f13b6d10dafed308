"""Error recovery: keeps a half-typed line from taking the rest of its file with it.

A parser that meets `foo(` or an unclosed string misreads all that follows. `layout` finds the
blocks where the tree disagrees with the indentation, and `repairs` proposes edits to them. Each
is tried by parsing again, and the one that leaves the least in error is kept.

An error that stays inside its own statement is left alone. So are most that a grammar finds in
valid code, such as a C macro. The names in code that had to be blanked still count as uses. They
and the names in what is still in error may be misread, so a search for one of them reports a gap.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node, Parser, Tree

from ragnav_lsp.facts.position import Position, position_after
from ragnav_lsp.languages.extraction import layout, repairs, reparse, strings
from ragnav_lsp.languages.extraction.layout import Span, Suspect
from ragnav_lsp.languages.extraction.repairs import Repair

_MAX_ROUNDS = 4
"""A round makes one repair. What is still broken after the last is read as the parser left it."""
_MAX_SUSPECTS = 6
"""The blocks on which one round tries repairs."""
_ERROR_WEIGHT = 4
"""A line in error counts as this many blanked ones, since it also misleads about others."""
_NOISE = 2
"""Any edit may change the number of lines in error by this much, as the parser recovers anew."""
_REST_OF_LINE = re.compile(rb"[ \t]*(\S(?:.*\S)?)")
_FIRST_OF_LINE = re.compile(rb"\n\s*(\S)")
_NAME = re.compile(rb"(?P<dot>\.|->)?(?P<name>(?:(?<=\.)#)?[\w$\x80-\xff]+)(?P<call>\()?")


class Recovery(NamedTuple):
    """What error recovery needs to know about a language."""

    opaque: re.Pattern[bytes]
    """Matches the strings and comments in which brackets do not count."""
    complete: Callable[[bytes], bytes] = bytes
    """Finishes the language's own half-typed forms, such as `name.`. No name may move."""


class RawName(NamedTuple):
    """A name that is read from the text, as the tree lacks it or may be wrong about it."""

    name: str
    position: Position
    is_member: bool
    is_called: bool


class Recovered(NamedTuple):
    text: bytes
    tree: Tree
    blanked_names: tuple[RawName, ...] = ()
    unparsed_names: tuple[RawName, ...] = ()
    """The names in code that is blanked or still in error, and in what seem to be its strings."""


class _Damage(NamedTuple):
    text: bytes
    code: bytes
    """The text with its strings and comments blanked."""
    uncommented: bytes
    root: Node
    errors: list[Node]
    suspects: list[Suspect]


class _Candidate(NamedTuple):
    repair: Repair
    errors_to_beat: int
    """The repair is of use only if it leaves fewer lines in error than this."""
    hidden_lines: int = 0
    """Code that it would leave inside strings, where the parser sees no error."""


def recover(parser: Parser, text: bytes, tree: Tree, recovery: Recovery) -> Recovered:
    """For a text whose tree has an error, a text that parses better, and its tree."""
    if (completed := recovery.complete(text)) != text:
        text, tree = completed, parser.parse(completed)
    current, opaque = Recovered(text, tree), recovery.opaque
    doubtful: list[Span] = []
    for round_number in range(_MAX_ROUNDS + 1):
        root = current.tree.root_node
        if not root.has_error:
            break
        code = strings.blanked(current.text, opaque)
        suspects = list(layout.suspects(root, code, layout.blocks_of(code)))
        uncommented = strings.without_comments(current.text, opaque)
        damage = _Damage(current.text, code, uncommented, root, _errors(root), suspects)
        repaired = None
        if round_number < _MAX_ROUNDS:
            repaired = _best(parser, current, damage, _string_repairs(damage, opaque))
            repaired = repaired or _best(parser, current, damage, _block_repairs(damage))
        if repaired is None:
            doubtful = [Span(*error.byte_range) for error in damage.errors]
            misread = (suspect.block for suspect in suspects if suspect.is_misread)
            doubtful += (Span(block.start, block.end) for block in misread)
            break
        current = repaired
    if doubtful or (current.text != text and strings.seem_unpaired(text, opaque)):
        names = current.unparsed_names + _names_near(current, doubtful, opaque)
        return current._replace(unparsed_names=names)
    return current


def _names_near(
    recovered: Recovered, errors: list[Span], opaque: re.Pattern[bytes]
) -> tuple[RawName, ...]:
    """The names on the lines of the errors, and on those that a stray quote may have swallowed."""
    text, root = recovered.text, recovered.tree.root_node
    uncommented, spans = strings.without_comments(text, opaque), [*errors]
    for line in _FIRST_OF_LINE.finditer(uncommented):
        token = root.descendant_for_byte_range(*line.span(1))
        if token is None or token.start_byte <= line.start():  # it began on an earlier line
            spans.append(Span(*line.span()))
    return tuple(names_in(text, uncommented, _whole_lines(text, spans)))


def _whole_lines(text: bytes, spans: list[Span]) -> Iterator[Span]:
    """The lines that the spans touch, in order and each once."""
    done = 0
    for start, end in sorted(spans):
        if end >= done:
            first = max(done, text.rfind(b"\n", 0, start) + 1)
            done = text.find(b"\n", end) + 1 or len(text)
            yield Span(first, done)


def _best(
    parser: Parser, broken: Recovered, damage: _Damage, candidates: Iterator[_Candidate]
) -> Recovered | None:
    """Of the repairs that are of use, the first to leave no error, or else the least lossy."""
    best, least_loss = None, 0
    for repair, errors_to_beat, hidden_lines in candidates:
        text = repair.applied_to(broken.text)
        tree = parser.parse(text, reparse.edited(broken.tree, broken.text, text))
        if _moves_code(repair, broken.text, text, tree):
            continue
        errors = _line_count(_errors(tree.root_node))
        loss = errors * _ERROR_WEIGHT + hidden_lines + repair.lines_blanked(broken.text)
        if errors < errors_to_beat and (best is None or loss < least_loss):
            blanked_names = (
                *broken.blanked_names,
                *names_in(broken.text, damage.code, repair.blanked),
            )
            unparsed = names_in(broken.text, damage.uncommented, repair.blanked)
            best = Recovered(text, tree, blanked_names, (*broken.unparsed_names, *unparsed))
            least_loss = loss
        if best and not errors:
            break
    return best


def _moves_code(repair: Repair, before: bytes, after: bytes, tree: Tree) -> bool:
    """Whether the repair shifts the rest of its line, and that proves to be no comment."""
    replaced = before[repair.span.start : repair.span.end]
    if replaced.isascii() and len(replaced) == len(repair.replacement):
        return False
    rest = _REST_OF_LINE.match(after, repair.span.start + len(repair.replacement))
    node = tree.root_node.descendant_for_byte_range(*rest.span(1)) if rest else None
    return node is not None and "comment" not in node.type


def _string_repairs(damage: _Damage, opaque: re.Pattern[bytes]) -> Iterator[_Candidate]:
    text, suspects = damage.text, damage.suspects
    ends = [error.end_byte for error in damage.errors]
    first_error = min(ends + [suspect.block.end for suspect in suspects[:1]])
    for unclosed in strings.find_unclosed(text, opaque, damage.root, first_error):
        # It may have hidden an error on its own line, which the next round deals with.
        allowed = sys.maxsize if unclosed.is_certain else _line_count(damage.errors) + _NOISE
        for repair in repairs.end_string(text, unclosed):
            yield _Candidate(repair, allowed, unclosed.swallowed_lines)


def _block_repairs(damage: _Damage) -> Iterator[_Candidate]:
    """The likeliest culprits come first, and the repairs that give up most come last."""
    text, code, errors = damage.text, damage.code, _line_count(damage.errors)
    # A parser misreads nothing before the culprit but the blocks around it.
    in_order = sorted(damage.suspects, key=lambda suspect: suspect.block.start)
    unfinished = [
        suspect for suspect in damage.suspects if repairs.is_unbalanced(code, suspect.block)
    ]
    likeliest = unfinished[:2] + damage.suspects[:1] + in_order
    for suspect in list({suspect.block.start: suspect for suspect in likeliest}.values())[
        :_MAX_SUSPECTS
    ]:
        block = suspect.block
        for repair in (repairs.balance(code, block), repairs.separate(code, block)):
            if repair:
                yield _Candidate(repair, errors)
        yield from _blanking(damage, suspect, repairs.blank(text, block.own_lines))
    first = (unfinished or damage.suspects)[:1]
    for suspect in damage.suspects:
        block = suspect.block
        if block.children and block.start <= first[0].block.start < block.end:
            yield from _blanking(
                damage, suspect, repairs.blank(text, [Span(block.start, block.end)])
            )


def _blanking(damage: _Damage, suspect: Suspect, repair: Repair) -> Iterator[_Candidate]:
    """To blank code is of use only if that helps other code, and clearly more than it gives up."""
    block, errors = suspect.block, damage.errors
    outside = [
        error for error in errors if error.start_byte < block.start or error.end_byte > block.end
    ]
    if not suspect.is_misread or not (outside or suspect.overruns):
        return
    errors_to_beat = _line_count(errors) - repair.lines_blanked(damage.text) - _NOISE
    if not suspect.overruns:
        errors_to_beat = min(errors_to_beat, _line_count(outside))
    harms_others = any(
        other.is_misread and other.block.end > block.end for other in damage.suspects
    )
    if repair.blanked == block.own_lines or harms_others:
        errors_to_beat = max(errors_to_beat, 1)  # a tree with no error is worth it
    if errors_to_beat > 0:
        yield _Candidate(repair, errors_to_beat)


def _errors(root: Node) -> list[Node]:
    errors, pending = [], [root] if root.has_error else []
    while pending:
        node = pending.pop()
        broken_children = [child for child in node.children if child.has_error]
        if node.is_error or not broken_children:
            errors.append(node)
        pending += broken_children
    return errors


def _line_count(nodes: list[Node]) -> int:
    return sum(node.end_point.row - node.start_point.row + 1 for node in nodes)


def names_in(text: bytes, code: bytes, spans: Iterable[Span]) -> Iterator[RawName]:
    """The names in some spans, which are in order. `code` is `text` without its strings."""
    position, done = 0, 0
    for span in spans:
        for match in _NAME.finditer(code, *span):
            start, name = match.start("name"), match["name"]
            if text.startswith(name, start):  # or it is the filler of a string
                position = position_after(position, text[done:start].decode(errors="replace"))
                done = start
                is_member, is_called = bool(match["dot"]), bool(match["call"])
                yield RawName(name.decode(errors="replace"), position, is_member, is_called)

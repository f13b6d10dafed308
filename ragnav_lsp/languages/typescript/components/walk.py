"""The walk over a component: its scripts as one program, and pieces of its markup on demand."""

from __future__ import annotations

import bisect
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Self

from tree_sitter import Node, Parser, Point, Range

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.builder import FactsBuilder
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind, Use
from ragnav_lsp.facts.position import Position, position_at, width
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.layout import Span
from ragnav_lsp.languages.extraction.parsing import Source, grammar_of, parse
from ragnav_lsp.languages.extraction.readers import run_readers
from ragnav_lsp.languages.extraction.recovery import names_in
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.typescript import JAVASCRIPT, TSX, TYPESCRIPT, recovery
from ragnav_lsp.languages.typescript.components import PROPS
from ragnav_lsp.languages.typescript.components.markup import Attribute, Tag
from ragnav_lsp.languages.typescript.extract import assignments, variables
from ragnav_lsp.languages.typescript.extract.walk import ScriptWalk

_DIALECTS = {"ts": TYPESCRIPT, "typescript": TYPESCRIPT, "tsx": TSX}
_BEFORE = b"\n(\n"
_AS_EXPRESSION = b"\n)"
_AS_PARAMETERS = b"\n)=>0"


class ComponentWalk(ScriptWalk):
    """`source` is the scripts' text, then the whole file between `_BEFORE` and `_AS_PARAMETERS`.

    A piece of markup is parsed in that copy of the file, with as much of the two as it needs.
    """

    def __init__(self, source: Source, scripts: Sequence[Tag], handlers: Handlers[Self]) -> None:
        self.file = source.text
        written_in = (self.value_of(script.attribute("lang")) for script in scripts)
        dialect = next(filter(None, map(_DIALECTS.get, written_in)), JAVASCRIPT)
        code = _only(source.text, [script.raw_text for script in scripts if script.raw_text])
        self._parsed = parse(source._replace(language=dialect, text=code), recovery.RECOVERY)
        whole = self._parsed.text + _BEFORE + source.text + _AS_PARAMETERS
        super().__init__(self._parsed._replace(text=whole), handlers)
        if self._parsed.text != code:
            self.inline_imports = recovery.inline_imports(code)
        self.is_script = False
        self.props: list[Expr] = []
        """The values whose members are the component's props."""
        self._copy_start = len(self._parsed.text) + len(_BEFORE)
        self._line_starts = [0, *(line.end() for line in re.finditer(b"\n", source.text))]
        self._past_end = position_at(len(self._line_starts), 0)
        self._parser = Parser(grammar_of(dialect.grammar))

    def visit_scripts(self) -> None:
        self.visit(self._parsed.root)

    def finish(self) -> FactsBuilder:
        self.scope = 0
        self.add_hidden(PROPS, expr.union(self.props), self.exports)
        assignments.finish(self)
        run_readers(self, self._parsed)
        return self.facts

    # The text of the markup

    def text_at(self, span: Span) -> str:
        return self.file[span.start : span.end].decode(errors="replace")

    def value_of(self, attribute: Attribute | None) -> str:
        return self.text_at(attribute.value) if attribute and attribute.value else ""

    def position(self, offset: int) -> Position:
        line, column = self._point(offset)
        return position_at(line, self._units(self._copy_start + offset, column))

    def _point(self, offset: int) -> Point:
        line = bisect.bisect_right(self._line_starts, offset) - 1
        return Point(line, offset - self._line_starts[line])

    # The code in the markup

    def parse(self, span: Span, after: bytes = b"") -> Node:
        """The tree of the span: alone, or between an opening parenthesis and `after`."""
        start, end, copy = self._point(span.start), self._point(span.end), self._copy_start
        ranges = [Range(start, end, copy + span.start, copy + span.end)]
        if after:
            tail = copy + len(self.file)
            ranges.insert(0, Range((0, 0), (0, 1), copy - 2, copy - 1))
            ranges.append(Range(end, (end.row + 1, len(after) - 1), tail, tail + len(after)))
        self._parser.included_ranges = ranges
        root = self._parser.parse(self.source).root_node
        if root.has_error and after != _AS_EXPRESSION:  # what is no expression is parsed again
            self.note_unparsed(names_in(self.file, self.file, [span]))
        return root

    def visit_code(self, span: Span, role: int = Role.READ, expected: Expr = None) -> Expr:
        """Visits an expression, or else statements. `role` is that of a name that it ends in."""
        root = self.parse(span, _AS_EXPRESSION)
        node = None if root.has_error else first_part(first_part(first_part(root)))
        if node is None:
            return self.visit_children(self.parse(span))
        value = self.visit_expecting(node, expected) if expected else self.visit_as(node, role)
        return self.here(value, node)

    def bind_patterns(self, span: Span, values: Sequence[Expr] = ()) -> None:
        """Opens a scope that declares the patterns of a list such as `{ id }, index`."""
        self.open_scope()
        function = first_part(first_part(self.parse(span, _AS_PARAMETERS)))
        listed = parts(function and function.child_by_field_name("parameters"))
        for index, parameter in enumerate(listed):
            pattern, value = parameter, values[index] if index < len(values) else None
            if parameter.type.endswith("_parameter"):
                child = parameter.child_by_field_name
                pattern = child("pattern") or parameter
                value = expr.instance_of(self.visit(child("type"))) or value
                self.visit(child("value"))
            variables.bind_pattern(self, pattern, value, Kind.VARIABLE, self.scope)

    def open_scope(self) -> int:
        self.scope = self.facts.add_scope(ScopeKind.BLOCK, self.scope)
        return self.scope

    def use_path(self, path: str, offset: int, role: int) -> Expr:
        """Records the names of `a.b.c`, of which the last has the role."""
        position, value = self.position(offset), None
        *holders, last = path.split(".")
        for name, own_role in (*((holder, Role.READ) for holder in holders), (last, role)):
            if value is None:
                self.use_at(name, position, own_role)
            else:
                self.use_at(name, position, own_role, value)
            value = expr.attribute(value, name) or name
            position += width(name) + 1
        return value

    def props_of(self, component: Expr, tag: Tag) -> Expr:
        props = expr.attribute(component, PROPS)
        return props and self.facts.share(props, self.scope, self.position(tag.start))

    # Names that the file does not declare

    def add_hidden(self, name: str, value: Expr, scope: int, kind: int = Kind.CONSTANT) -> None:
        """Defines a name that the text does not, at a place where no cursor can be."""
        place = self._past_end
        self.facts.add(Def(name, kind, scope, place, place, place, Flag.SYNTHETIC, value))

    def at_top(self, value: Expr) -> Expr:
        """`value` as it reads after the scripts have run."""
        return expr.At(0, self._past_end, value)

    def bare_uses(self, is_wanted: Callable[[str, Use], bool]) -> Iterator[tuple[str, list[Use]]]:
        for name, uses in list(self.facts.uses.items()):
            if wanted := [use for use in uses if use.is_bare and is_wanted(name, use)]:
                yield name, wanted


def _only(text: bytes, spans: Sequence[Span]) -> bytes:
    """The spans at their own lines and columns, with nothing else."""
    pieces, done = [], 0
    for span in spans:
        skipped = text[done : span.start].decode(errors="replace")
        breaks, last_line = skipped.count("\n"), skipped.rpartition("\n")[2]
        pieces += [b"\n" * breaks + b" " * width(last_line), text[span.start : span.end]]
        done = span.end
    return b"".join(pieces)

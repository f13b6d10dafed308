"""Reads the field names in query expressions: `Q(due__lt=now)`, `F("due")`, `Count("runs")`."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.frameworks.django.read import syntax
from ragnav_lsp.languages.extraction.syntax import parts
from ragnav_lsp.languages.python.extract.walk import PythonWalk

_NAME_FIELDS = frozenset(
    {
        *("F", "Count", "Sum", "Avg", "Min", "Max", "StdDev", "Variance", "Prefetch", "Cast"),
        *("Lower", "Upper", "Length", "Trim", "Abs", "Round", "Concat", "Coalesce", "Greatest"),
        *("Least", "TruncDate", "TruncDay", "TruncWeek", "TruncMonth", "TruncYear", "TruncHour"),
        *("ExtractYear", "ExtractMonth", "ExtractDay", "ArrayAgg", "SearchVector"),
        *("Substr", "Replace", "Left", "Right", "LTrim", "RTrim", "NullIf", "Floor", "Ceil"),
        *("TruncQuarter", "TruncMinute", "TruncTime", "ExtractWeek", "ExtractWeekDay"),
        *("ExtractQuarter", "ExtractHour", "JSONBAgg", "Lag", "Lead", "FirstValue", "LastValue"),
    }
)
_NAME_ONE_FIELD = ("Trunc", "Extract", "StringAgg", "TrigramSimilarity", "Collate")
"""Their other arguments are plain text."""
_KEYWORDS_OF_FIELDS = ("fields", "include", "partition_by", "order_by")
_HOLD_EXPRESSIONS = frozenset(
    {
        *("binary_operator", "unary_operator", "parenthesized_expression", "list", "tuple"),
        *("conditional_expression", "list_splat"),
    }
)


def read_expression(walk: PythonWalk, node: Node, subject: Expr) -> list[Node]:
    """Records the names at any depth, and returns the calls that it has read."""
    read, pending = [], [node]
    while pending:
        node = pending.pop()
        if node.type in _HOLD_EXPRESSIONS:
            pending += parts(node)
        elif node.type == "call":
            read.append(node)
            pending += _read_call(walk, node, subject)
    return read


def _read_call(walk: PythonWalk, call: Node, subject: Expr) -> Iterator[Node]:
    """Yields the parts that are about the same model."""
    name = syntax.callee_name(walk, call)
    if name in ("asc", "desc"):
        yield from call.children[0].children[:1]
    if not name[:1].isupper():
        return
    for number, (keyword, value) in enumerate(syntax.arguments_of(call)):
        key = walk.text(keyword) if keyword else ""
        is_field = name in _NAME_FIELDS or (number == 0 and name in _NAME_ONE_FIELD)
        if keyword and name in ("Q", "When") and key != "then":
            syntax.use_lookup(walk, syntax.Text(key, walk.start(keyword)), subject)
        elif key in _KEYWORDS_OF_FIELDS or (not key and is_field):
            for text in syntax.strings_in(walk, value):
                syntax.use_lookup(walk, text, subject)
        elif not key and name == "OuterRef":  # that of a query which may stand anywhere
            for text in syntax.strings_in(walk, value):
                syntax.use_lookup(walk, text, None)
        yield value

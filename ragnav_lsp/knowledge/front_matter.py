"""Reads and edits front matter: the YAML fields between two `---` lines atop a Markdown file.

Values are read as text, and changed in place, so that comments and unknown fields stay as they are.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

import yaml

from ragnav_lsp.errors import Malformed
from ragnav_lsp.knowledge.model import field_name

_BLOCK = re.compile(r"\s*+---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|\Z)")
_PLAIN = re.compile(r"(?!null\Z)\w[\w./:-]*(?<!:)", re.ASCII | re.IGNORECASE)
_MAX_LENGTH = 100_000


class Field(NamedTuple):
    """`value` is None for a list or a table. It stands from `start` to `end` in the file."""

    value: str | None
    line: int
    start: int
    end: int


class Page(NamedTuple):
    """`fields` go by `field_name`. A new one belongs at `end`."""

    fields: dict[str, Field]
    body: str
    end: int


def parse(text: str) -> Page:
    """Raises Malformed."""
    block = _BLOCK.match(text)
    if block is None:
        raise Malformed("it must start with its fields, between two lines of ---")
    if len(block[1]) > _MAX_LENGTH:
        raise Malformed(f"its fields take more than {_MAX_LENGTH:,} characters")
    offset = block.start(1)

    def line_at(index: int) -> int:
        return text.count("\n", 0, offset + index) + 1

    try:
        # YAML trips over tabs and no-break spaces, which a person cannot tell from a space.
        top = yaml.compose(re.sub("[\t\xa0]", " ", block[1]), yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        line = line_at(mark.index if mark else 0)
        raise Malformed(f"line {line} is not valid YAML ({error.problem})", line) from None
    except (yaml.YAMLError, RecursionError, ValueError):
        raise Malformed("its fields hold a control character, or nest too deeply") from None
    if top is not None and not isinstance(top, yaml.MappingNode):
        raise Malformed("each field must be a line of the form `name: value`", line_at(0))
    fields: dict[str, Field] = {}
    for key, node in top.value if top else ():
        name, line = field_name(str(key.value)), line_at(key.start_mark.index)
        if name in fields:
            raise Malformed(f"it has the field {key.value} twice", line)
        value = node.value.strip() if isinstance(node, yaml.ScalarNode) else None
        start, end = offset + node.start_mark.index, offset + node.end_mark.index
        fields[name] = Field("" if node.tag.endswith(":null") else value, line, start, end)
    return Page(fields, text[block.end() :], block.end(1))


def render(fields: Mapping[str, str], body: str) -> str:
    return f"---\n{_lines(fields)}---\n\n{body}\n"


def update(text: str, changes: Mapping[str, str]) -> str:
    """`text` with these fields set, and not a character changed elsewhere."""
    for name, value in changes.items():
        page = parse(text)
        if old := page.fields.get(field_name(name)):
            space = " " * (old.start == old.end)
            text = f"{text[: old.start]}{space}{_scalar(value)}{text[old.end :]}"
        else:
            text = f"{text[: page.end]}{_lines({name: value})}{text[page.end :]}"
    return text


def _lines(fields: Mapping[str, str]) -> str:
    return "".join(f"{name}: {_scalar(value)}\n" for name, value in fields.items())


def _scalar(value: str) -> str:
    if _PLAIN.fullmatch(value):
        return value
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=_MAX_LENGTH).strip()

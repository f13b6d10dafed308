"""Reads our own records: one Markdown file each, under `.palace/records/`.

These files are committed, so every later release must read what any earlier one wrote.
docs/routes.md gives the format.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING, TypeVar, get_args

from ragnav_lsp.errors import Malformed, Unreadable
from ragnav_lsp.knowledge.markdown import title_of
from ragnav_lsp.knowledge.model import Record, field_name, leaves_root, plain_path
from ragnav_lsp.knowledge.reader import Reader
from ragnav_lsp.paths import name_of
from ragnav_lsp.results import RecordKind, Scope

if TYPE_CHECKING:
    from ragnav_lsp.knowledge.front_matter import Field

FOLDER = ".palace/records"
FORMAT = 1
DEFAULT_CONFIDENCE = 0.7

_RETIRED = ("superseded", "obsolete", "archived")
_STATUSES = ("proposed", "approved", "rejected", *_RETIRED)
_KINDS: tuple[RecordKind, ...] = get_args(RecordKind)
_SCOPES: tuple[Scope, ...] = get_args(Scope)
_SCOPE_PATH = re.compile(r"^scope[ _-]?path\s*:", re.IGNORECASE | re.MULTILINE)
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)

Word = TypeVar("Word", bound=str)


def read(reader: Reader) -> list[Record]:
    """Files that share an id are all left out, since nothing says which one was meant."""
    by_id = defaultdict(list)
    for path in reader.listing(FOLDER):
        name = name_of(path).lower()
        is_record = name.endswith(".md") and name != "readme.md"
        if is_record and (record := reader.parsed(path, "record", parse)):
            by_id[record.id].append(record)
    for group in by_id.values():
        for record in group if len(group) > 1 else ():
            other = next(duplicate.file for duplicate in group if duplicate is not record)
            message = f"This record is left out: {other} also has the id {record.id}."
            reader.report(record.file, 1, message)
    records = [group[0] for group in by_id.values() if len(group) == 1]
    for record in records:
        if record.scope == "file" and record.current and record.status != "rejected":
            _check_scope_path(reader, record)
    return records


def _check_scope_path(reader: Reader, record: Record) -> None:
    """Reports a record whose file was renamed or removed."""
    path = record.scope_path
    try:
        if not leaves_root(path) and reader.exists(path):
            return
    except Unreadable:
        return  # it lies behind a link, so it may well be there
    namesakes = [file for file in reader.files if file.endswith(f"/{name_of(path)}")]
    hint = f" It may have moved to {namesakes[0]}." if len(namesakes) == 1 else ""
    message = f"This record is about {path}, which does not exist.{hint}"
    advice = "Change its scope_path, or set its status to obsolete."
    reader.report(record.file, reader.line_with(record.file, _SCOPE_PATH), f"{message} {advice}")


def parse(path: str, text: str) -> Record:
    """Raises Malformed."""
    from ragnav_lsp.knowledge import front_matter  # YAML is slow to import, and often not needed

    if conflict := _CONFLICT.search(text):
        raise Malformed("it has a merge conflict", text.count("\n", 0, conflict.start()) + 1)
    page = front_matter.parse(text)
    fields = _Fields(page.fields)
    _check_format(fields)
    kind = fields.choice("kind", _KINDS, "decision")
    status = fields.choice("status", _STATUSES, "proposed")
    scope = fields.choice("scope", _SCOPES, "palace")
    scope_path = fields.text("scope_path")
    if scope != "palace" and not scope_path:
        raise fields.error("scope", f"is {scope}, so it needs a scope_path")
    if scope == "palace" and scope_path:
        raise fields.error("scope_path", "needs a scope of file or room")
    if not (content := page.body.strip("\n").rstrip()):
        raise Malformed("it has no text below its fields")
    return Record(
        id=" ".join(fields.text("id").split()) or name_of(path)[:-3],
        kind=kind,
        title=title_of(content),
        content=content,
        scope=scope,
        scope_path=plain_path(scope_path) if scope == "file" else scope_path,
        confidence=_confidence(fields, DEFAULT_CONFIDENCE if kind == "learning" else 1.0),
        authoritative=status == "approved",
        current=status not in _RETIRED,
        file=path,
        status=status,
        created_at=fields.text("created_at"),
        created_by=fields.text("created_by"),
        reviewed_at=fields.text("reviewed_at"),
        reviewed_by=fields.text("reviewed_by"),
    )


class _Fields:
    def __init__(self, fields: dict[str, Field]) -> None:
        self._fields = fields

    def text(self, name: str) -> str:
        field = self._fields.get(field_name(name))
        if field and field.value is None:
            raise self.error(name, "must be one value, not a list or a table")
        return ((field and field.value) or "").encode(errors="replace").decode()

    def choice(self, name: str, allowed: tuple[Word, ...], default: Word) -> Word:
        given = self.text(name) or default
        for word in allowed:
            if word == given.lower():
                return word
        raise self.error(name, f"is {given!r:.40}, which is not one of {', '.join(allowed)}")

    def error(self, name: str, clause: str) -> Malformed:
        return Malformed(f"its {name} {clause}", self._fields[field_name(name)].line)


def _check_format(fields: _Fields) -> None:
    given = fields.text("format") or "1"
    number = re.fullmatch(r"0*([1-9][0-9]{0,8})(?:\.0+)?", given)
    if number is None:
        raise fields.error("format", f"is {given!r:.40}, but must be a whole number from 1")
    if int(number[1]) > FORMAT:
        newer = f"is {number[1]}, and this release reads up to {FORMAT}. Upgrade ragnav-lsp"
        raise fields.error("format", newer)


def _confidence(fields: _Fields, default: float) -> float:
    if not (given := fields.text("confidence")):
        return default
    try:
        number = float(given.removesuffix("%").replace(",", ".")) / (100 if "%" in given else 1)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise fields.error(
            "confidence", f"is {given!r:.40}, but must be from 0 to 1, or 0% to 100%"
        )
    return number

"""Reads architecture decision records in Markdown, in the styles of Nygard and of MADR.

They are found by the name of their folder, and cut into sections to find the status and the
decision.

A record's id is its path. Its content is its title and its decision, and the rest is its rationale.
"""

from __future__ import annotations

import functools
import re

from ragnav_lsp.knowledge.markdown import Section, plain_text, sections, shortened
from ragnav_lsp.knowledge.model import Record, plain_path
from ragnav_lsp.knowledge.reader import Reader
from ragnav_lsp.paths import folder_of, is_test, name_of

_ADR_DIR_FILE = ".adr-dir"
"""The file in which adr-tools names its folder."""

_FOLDER = re.compile(
    r"(?:^|/)\.?(?:adrs?"
    r"|(?:(?:architectur(?:e|al)|design)[-_ ])?decision(?:s|[-_ ](?:records|log)))/",
    re.IGNORECASE,
)
_VENDORED = re.compile(r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|node_modules|site-packages)/")
_NOT_A_RECORD = re.compile(
    r"(?:readme|index|_index|(?:\d+-)?(?:m?adr-)?template(?:-\w+)*)\.\w+", re.I
)
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)\1[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(
    r"^[-*+>|_ \t]*+(status|date|title)[*_ \t]*+[:=|][*_ \t]*+(.*)$", re.IGNORECASE | re.MULTILINE
)
_NUMBERING = re.compile(r"^(?:\[?adr[-_ ]*#?\d+\]?[\s.:)\u2013\u2014-]+|\d+[.:)]\s+|\d+ - )", re.I)
_DECISION = re.compile(r"(?:the )?decisions?(?: outcome)?")
_STRUCK_OUT = re.compile(r"~~.*?~~")
_RETIRED = re.compile(
    r"(?:^|[,;.(]|\b(?:then|now|later|but))[^\w\n]*+(?:[\d-]++[^\w\n]*+)?"
    r"(super[sc]eded|deprecated|obsolete|replaced|reversed|withdrawn)\b",
    re.MULTILINE,
)
_ACCEPTED = ("accepted", "approved", "adopted", "decided", "implemented", "active", "amended")
_VERDICTS = (*_ACCEPTED, "rejected")
_DATED_ENTRY = re.compile(r"^\W*+\d{4}-\d\d-\d\d\W++([^\W\d]{2,})", re.MULTILINE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def read(reader: Reader) -> list[Record]:
    adr_dir = reader.parsed(_ADR_DIR_FILE, "file", lambda _, text: plain_path(text.strip())) or ""
    unsaved = (path for path in reader.buffers if _is_record(path, adr_dir))
    paths = sorted({*_records_among(reader.files, adr_dir), *unsaved})
    records = [
        record for path in paths if (record := reader.parsed(path, "decision record", _parse))
    ]
    # One report for all, since MADR lets a team leave out the status everywhere.
    if undecided := [record.file for record in records if not record.status]:
        others = f" The same goes for {len(undecided) - 1} more." * (len(undecided) > 1)
        message = "This decision record reaches no route: it has no status, such as Accepted."
        reader.report(undecided[0], 1, message + others)
    return records


@functools.lru_cache(maxsize=4)
def _records_among(files: frozenset[str], adr_dir: str) -> list[str]:
    return [path for path in files if _is_record(path, adr_dir)]


def _is_record(path: str, adr_dir: str) -> bool:
    if not path.lower().endswith((".md", ".markdown")) or _NOT_A_RECORD.fullmatch(name_of(path)):
        return False
    if adr_dir and folder_of(path) == adr_dir:
        return True
    in_adr_folder = _FOLDER.search(path) is not None
    return in_adr_folder and not is_test(f"{folder_of(path)}/") and not _VENDORED.search(path)


def _parse(path: str, text: str) -> Record | None:
    """None for a page that has neither a status nor a decision."""
    text = text.replace("\xa0", " ")
    front = _FRONT_MATTER.match(text)
    document = text[front.end() :] if front else text
    parts = sections(document)
    heading = next((part for part in parts if part.level and not _is_status(part)), None)
    head = [front[2] if front else "", parts[0].body, heading.body if heading else ""]
    head += [part.body for part in parts if _normalized_heading(part) in ("metadata", "meta")]
    fields: dict[str, str] = {}
    for name, value in _FIELD.findall("\n".join(head)):
        fields.setdefault(name.lower(), value.strip("\"'| \t"))
    status_sections = [f"{part.heading}\n{part.body}" for part in parts if _is_status(part)]
    status = _status("\n".join([fields.get("status", ""), *status_sections[:1]]))
    decision = next(
        (part for part in parts if _DECISION.fullmatch(_normalized_heading(part))), None
    )
    if not status and not decision:
        return None
    if heading and _normalized_heading(heading).startswith(("context", "decision outcome")):
        heading = None
    stem = name_of(path).rpartition(".")[0]
    title = fields.get("title") or (heading.heading if heading else stem)
    title = shortened(_NUMBERING.sub("", plain_text(title)))
    rest = (
        _FIELD.sub("", part.body).strip()
        for part in parts
        if part is not decision and not _is_status(part)
    )
    date = _DATE.search(fields.get("date", ""))
    return Record(
        id=path,
        kind="decision",
        title=title,
        content=f"{title}\n\n{decision.body if decision else ''}".strip(),
        rationale="\n\n".join(filter(None, rest)),
        authoritative=status in _ACCEPTED,
        current=not _RETIRED.match(status) and status != "rejected",
        file=path,
        origin="adr",
        status=status,
        created_at=date[0] if date else "",
        document=document.strip(),
    )


def _normalized_heading(section: Section) -> str:
    return plain_text(section.heading).lower().lstrip("0123456789. ").rstrip(": ")


def _is_status(section: Section) -> bool:
    return _normalized_heading(section).partition(":")[0].strip() == "status"


def _status(text: str) -> str:
    """One word: the first, or the last verdict of a dated list. Being retired outranks both."""
    text = _STRUCK_OUT.sub("", text.lower()).replace("_", " ")
    text = re.sub(r"\b(?:status|date)\b", "", text)
    history = [entry for entry in _DATED_ENTRY.finditer(text) if entry[1] in _VERDICTS]
    word = _RETIRED.search(text) or (history and history[-1]) or re.search(r"([^\W\d]{2,})", text)
    return word[1] if word else ""

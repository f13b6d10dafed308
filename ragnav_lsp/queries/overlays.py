"""What an editor shows on top of a file's text: hovers, highlights and code lenses."""

from __future__ import annotations

from collections.abc import Iterator

from ragnav_lsp.facts.listing import is_listed
from ragnav_lsp.facts.model import Role
from ragnav_lsp.inference.meaning import meaning_of
from ragnav_lsp.inference.symbols import SourceFile, Symbol, symbol_of
from ragnav_lsp.queries import declarations, describe, endpoints, records, targets
from ragnav_lsp.results import Answer, ApprovedRecord, Certainty, Cursor, Handler, Highlight, Hover
from ragnav_lsp.search import Analysis, links
from ragnav_lsp.search.cursor import name_at


def hover(analysis: Analysis, cursor: Cursor) -> Answer[Hover]:
    """One item for each symbol that the name may mean."""
    symbols, certainty = targets.meant_at(analysis, cursor)
    return Answer(items=[_hover(analysis, symbol, certainty) for symbol in symbols])


def _hover(analysis: Analysis, symbol: Symbol, certainty: Certainty) -> Hover:
    info, path = describe.info(symbol), symbol.file.path
    lines = analysis.view.lines(path)
    return Hover(
        symbol=info,
        certainty=certainty,
        language=symbol.file.language.name,
        signature=declarations.signature(info, lines),
        documentation=declarations.documentation(info, lines),
        decisions=[] if symbol.is_local() else decisions(analysis, path).items,
    )


def decisions(analysis: Analysis, path: str) -> Answer[ApprovedRecord]:
    """Those about the whole repository are left out, since they would show on every file."""
    in_force = records.approved(analysis.view, path).items
    scoped = (record for record in in_force if record.scope != "palace")
    return Answer(items=[record for record in scoped if record.kind == "decision"])


def highlights(analysis: Analysis, cursor: Cursor) -> Answer[Highlight]:
    """The places in the cursor's file that spell the same name and mean the same symbol."""
    if not analysis.view.is_source(cursor.path):
        return Answer(items=[])
    file = analysis.file(cursor.path)
    name, meaning = name_at(analysis, file, cursor.line, cursor.column)
    wanted = {
        declared
        for symbol in meaning.symbols or meaning.name_matches
        for declared in symbol.file.semantics.redeclarations(symbol)
    }
    by_span = {each.span: each for each in _occurrences(analysis, file, name, wanted)}
    return Answer(items=[by_span[span] for span in sorted(by_span)])


def _occurrences(
    analysis: Analysis, file: SourceFile, name: str, wanted: set[Symbol]
) -> Iterator[Highlight]:
    for indexes in file.facts.bindings(name).values():
        for index in indexes:
            if symbol_of(file, index) in wanted:
                position = file.facts.definition(index).position
                yield Highlight(describe.span(file.path, position, name), writes=True)
    for use in file.facts.uses(name) if wanted else ():
        meaning = meaning_of(analysis, file, name, use)
        if use.role != Role.STRING and wanted & {*(meaning.symbols or meaning.name_matches)}:
            yield Highlight(describe.span(file.path, use.position, name), use.role == Role.WRITE)


def handlers(analysis: Analysis, path: str) -> Answer[Handler]:
    """The definitions in a file that handle HTTP endpoints."""
    if not analysis.view.is_source(path) or not links.is_in_use(analysis, "endpoints"):
        return Answer(items=[])
    file = analysis.file(path)
    listed = (
        symbol_of(file, index)
        for index, definition in enumerate(file.facts.definitions())
        if is_listed(file.facts, definition)
    )
    items = []
    for symbol in dict.fromkeys(listed):
        if handled := endpoints.handled_by(analysis, symbol):
            items.append(Handler(describe.info(symbol), handled))
    return Answer(items=items)

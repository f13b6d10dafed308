"""Hovers, highlights and code lenses. One whose feature is switched off answers null."""

from __future__ import annotations

from lsprotocol import types as lsp

from ragnav_lsp.fronts.lsp import from_lsp, to_lsp
from ragnav_lsp.fronts.lsp.pages import hover as hover_text
from ragnav_lsp.fronts.lsp.pages.markdown import one_line
from ragnav_lsp.fronts.lsp.server import RagNavServer
from ragnav_lsp.results import ApprovedRecord, EndpointItem, Span

_MAX_ENDPOINTS_NAMED = 3
_TITLE_WIDTH = 80


async def hover(ls: RagNavServer, params: lsp.HoverParams) -> to_lsp.Json | None:
    if not ls.features.hover:
        return None
    folder, cursor = from_lsp.cursor(ls.folders, params.text_document.uri, params.position)
    items = (await ls.ask(folder, lambda nav: nav.hover(cursor))).items
    style = hover_text.markdown(folder.uri_of) if ls.editor.hovers_markdown else hover_text.PLAIN
    signatures = hover_text.signatures(items, style) if ls.features.hover_signature else ""
    decisions = hover_text.decisions(items, style)
    if not (text := "\n\n".join(filter(None, [signatures, decisions]))):
        return None
    answer: to_lsp.Json = {"contents": {"kind": style.kind, "value": text}}
    if decisions:  # for a client that leaves the signature to a native server in some languages
        answer["decisions"] = {"kind": style.kind, "value": decisions}
    return answer


async def highlights(
    ls: RagNavServer, params: lsp.DocumentHighlightParams
) -> list[to_lsp.Json] | None:
    if not ls.features.document_highlight:
        return None
    folder, cursor = from_lsp.cursor(ls.folders, params.text_document.uri, params.position)
    kinds = {True: lsp.DocumentHighlightKind.Write, False: lsp.DocumentHighlightKind.Read}
    answer = await ls.ask(folder, lambda nav: nav.highlights(cursor))
    return [{"range": to_lsp.range_of(h.span), "kind": kinds[h.writes]} for h in answer.items]


async def lenses(ls: RagNavServer, params: lsp.CodeLensParams) -> list[to_lsp.Json] | None:
    if not ls.features.code_lens:
        return None
    uri = params.text_document.uri
    folder, path = ls.folders.locate(uri)
    shown = []
    if decisions := (await ls.ask(folder, lambda nav: nav.decisions_about(path))).items:
        top, about = Span(path, 0, 0, 0, 0), {"root": folder.uri, "path": path}
        shown.append(_lens(top, _decisions_title(decisions), "ragnav.records", about))
    for handler in (await ls.ask(folder, lambda nav: nav.handlers_in(path))).items:
        name = handler.symbol.span
        target = {"uri": uri, "position": to_lsp.range_of(name)["start"]}
        shown.append(_lens(name, _endpoints_title(handler.endpoints), "ragnav.whereUsed", target))
    return shown


def _lens(span: Span, title: str, command: str, argument: to_lsp.Json) -> to_lsp.Json:
    return {
        "range": to_lsp.range_of(span),
        "command": {"title": title, "command": command, "arguments": [argument]},
    }


def _decisions_title(decisions: list[ApprovedRecord]) -> str:
    if len(decisions) > 1:
        return f"{len(decisions)} decisions"
    return f"Decision: {one_line(decisions[0].title, _TITLE_WIDTH)}"


def _endpoints_title(endpoints: list[EndpointItem]) -> str:
    names = list(dict.fromkeys(f"{','.join(e.methods)} {e.path}".strip() for e in endpoints))
    named = ", ".join(one_line(name, _TITLE_WIDTH) for name in names[:_MAX_ENDPOINTS_NAMED])
    more = len(names) - _MAX_ENDPOINTS_NAMED
    return f"{named} and {more} more" if more > 0 else named


HANDLERS = {
    lsp.TEXT_DOCUMENT_HOVER: hover,
    lsp.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: highlights,
    lsp.TEXT_DOCUMENT_CODE_LENS: lenses,
}

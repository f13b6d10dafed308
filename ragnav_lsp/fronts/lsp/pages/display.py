"""Shows the result of a route or lineage command as a Markdown page, or else as a message."""

from __future__ import annotations

import logging
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lsprotocol import types as lsp

from ragnav_lsp.errors import Cancelled, RagNavError
from ragnav_lsp.fronts.commands import Call
from ragnav_lsp.fronts.lsp.folder import Folder, Origin
from ragnav_lsp.fronts.lsp.pages import files, markdown
from ragnav_lsp.fronts.lsp.server import RagNavServer
from ragnav_lsp.navigator import Navigator
from ragnav_lsp.results import LineageResult, Location, Result, RouteResult

log = logging.getLogger(__name__)


def show(ls: RagNavServer, folder: Folder, nav: Navigator, call: Call, result: Result) -> None:
    """Opens the page. If there is none, or the editor cannot open it, a message sums it up."""
    page = _page(nav, call, result, partial(_uri, folder, ls.editor.is_helix))
    file = _save(folder, page)

    def tell() -> None:
        message = f"{page.summary} See {file}" if file else page.summary
        ls.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Info, message))

    def answered(request: Future[Any]) -> None:
        reply = None if request.exception() else request.result()
        if not (isinstance(reply, dict) and reply.get("success")):
            tell()

    if file and ls.editor.shows_documents:
        params = lsp.ShowDocumentParams(file.as_uri(), take_focus=True)
        ls.window_show_document(params).add_done_callback(answered)
    else:
        tell()


def _page(nav: Navigator, call: Call, result: Result, uri_of: markdown.UriOf) -> markdown.Page:
    match result:
        case RouteResult():
            places = _places(nav, result)
            return markdown.route(result, call.keywords["intent"], places, uri_of)
        case LineageResult():
            return markdown.lineage(result, uri_of)
    raise TypeError(f"{type(result).__name__} has no page")


def _uri(folder: Folder, is_helix: bool, place: Location) -> str:
    # Editors leave parentheses as they are in a URI, and one would end the link.
    uri = quote(folder.uri_of(place.file), safe="/:%", errors="replace")
    # Helix takes a fragment for part of the file's name.
    return uri if is_helix else f"{uri}#L{place.line}"


def _places(nav: Navigator, route: RouteResult) -> dict[int, Location]:
    places = {}
    for node in route.nodes:
        place = node.location or (Location(node.id) if node.kind == "file" else None)
        if place := place or _fetched_place(nav, node.fetch_ref):
            places[node.order] = place
    return places


def _fetched_place(nav: Navigator, ref: str) -> Location | None:
    try:
        return nav.fetch(ref).location or None
    except Cancelled:
        raise
    except RagNavError:
        return None  # the stop is still listed, with its reference


def _save(folder: Folder, page: markdown.Page) -> Path | None:
    in_project = folder.origin is not Origin.BUFFERS and files.folder().is_relative_to(folder.root)
    if not page.markdown or in_project:
        return None
    try:
        return files.save(page)
    except OSError as error:
        log.warning("Could not write a page: %s", error)
        return None

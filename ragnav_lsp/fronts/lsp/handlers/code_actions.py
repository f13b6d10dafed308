"""`textDocument/codeAction`: the quick fix for a stale index, and the ways to a page."""

from __future__ import annotations

from lsprotocol import types as lsp

from ragnav_lsp.fronts.lsp import diagnostics
from ragnav_lsp.fronts.lsp.pages import actions
from ragnav_lsp.fronts.lsp.server import RagNavServer


def code_actions(ls: RagNavServer, params: lsp.CodeActionParams) -> list[lsp.CodeAction] | None:
    if not ls.features.code_action:
        return None
    return [*_quick_fixes(ls, params), *_pages(ls, params)]


def _quick_fixes(ls: RagNavServer, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    uri, context = params.text_document.uri, params.context
    if context.only and lsp.CodeActionKind.QuickFix not in context.only:
        return []
    if params.range.start.line and all(d.source != diagnostics.SOURCE for d in context.diagnostics):
        return []
    return [
        diagnostics.quick_fix(shown, folder.uri)
        for folder, keeper in ls.keepers.items()
        if (shown := keeper.diagnostics.shown_on(uri))
    ]


def _pages(ls: RagNavServer, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    uri, context = params.text_document.uri, params.context
    # Offered unasked, they would light the editor's bulb on every word.
    unasked = context.only or context.trigger_kind == lsp.CodeActionTriggerKind.Automatic
    if unasked or not ls.configuration.settings.code_actions.pages:
        return []
    return actions.offered(uri, ls.space.source_text(uri), params.range)


HANDLERS = {lsp.TEXT_DOCUMENT_CODE_ACTION: code_actions}

"""`textDocument/codeAction`: the quick fix for a stale index, and the ways to a page."""

from __future__ import annotations

from lsprotocol import types as lsp

from ragnav_lsp.fronts.lsp import diagnostics
from ragnav_lsp.fronts.lsp.pages import actions
from ragnav_lsp.fronts.lsp.server import RagNavServer


async def code_actions(
    ls: RagNavServer, params: lsp.CodeActionParams
) -> list[lsp.CodeAction] | list[lsp.Command] | None:
    if not ls.features.code_action:
        return None
    offered = [*_quick_fixes(ls, params), *_pages(ls, params)]
    if ls.editor.takes_action_literals:
        return offered
    return [action.command for action in offered if action.command]


def _quick_fixes(ls: RagNavServer, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    uri, context = params.text_document.uri, params.context
    if context.only and lsp.CodeActionKind.QuickFix not in context.only:
        return []
    quoted = any(diagnostic.source == diagnostics.SOURCE for diagnostic in context.diagnostics)
    if params.range.start.line and not quoted:
        return []
    return [
        diagnostics.quick_fix(shown, folder.uri)
        for folder, monitor in ls.monitors.items()
        if (shown := monitor.diagnostics.shown_on(uri))
    ]


def _pages(ls: RagNavServer, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    uri, context = params.text_document.uri, params.context
    # Offered unasked, they would light the editor's bulb on every word.
    unasked = context.only or context.trigger_kind == lsp.CodeActionTriggerKind.Automatic
    if unasked or not ls.configuration.settings.code_actions.pages:
        return []
    return actions.offered(uri, ls.folders.source_text(uri), params.range)


HANDLERS = {lsp.TEXT_DOCUMENT_CODE_ACTION: code_actions}

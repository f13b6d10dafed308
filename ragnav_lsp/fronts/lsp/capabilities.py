"""What the server offers in `initialize`.

pygls derives the capabilities from the registered handlers. This adds the commands, and withdraws
the features that the settings switch off.
"""

from __future__ import annotations

from lsprotocol import types as lsp
from msgspec import structs

from ragnav_lsp.fronts.commands import COMMANDS
from ragnav_lsp.fronts.lsp.editor import Editor
from ragnav_lsp.settings import Features

COMMANDS_BY_NAME = {f"ragnav.{command.name}": command for command in COMMANDS}

SHOW_ROUTE, SHOW_LINEAGE = "ragnav.showRoute", "ragnav.showLineage"
PAGE_COMMANDS = {
    SHOW_ROUTE: COMMANDS_BY_NAME["ragnav.getRoute"],
    SHOW_LINEAGE: COMMANDS_BY_NAME["ragnav.lineage"],
}
"""The commands for a person, each with the command whose result it shows."""


def adjust(offered: lsp.ServerCapabilities, features: Features, editor: Editor) -> None:
    commands = [*COMMANDS_BY_NAME, *PAGE_COMMANDS]
    offered.execute_command_provider = lsp.ExecuteCommandOptions(commands)
    if editor.takes_action_literals:  # the protocol allows these options for no other client
        kinds = [lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.Empty]
        offered.code_action_provider = lsp.CodeActionOptions(code_action_kinds=kinds)
    for feature, is_on in structs.asdict(features).items():
        if not is_on and hasattr(offered, f"{feature}_provider"):
            setattr(offered, f"{feature}_provider", None)

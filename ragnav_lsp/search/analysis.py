"""The state of one question, as search and the queries see it."""

from __future__ import annotations

from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.workspace.view import View


class Analysis(Resolver):
    """A resolver with the whole view of the workspace. Use it in a `with` statement."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.view = view

"""The settings in force, from the three ways in which editors send them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from ragnav_lsp.settings import Settings, parse_settings

_SECTION = "ragnav"


class Configuration:
    """`initializationOptions`, under what the editor last pushed, under what we last asked for.

    Only the event loop changes it. `on_change` is given the problems not reported before.
    """

    def __init__(self, server: LanguageServer, on_change: Callable[[list[str]], None]) -> None:
        self.settings = Settings()
        self.awaited = False
        """Whether the editor has been asked for its settings and has yet to answer."""
        self._server = server
        self._on_change = on_change
        self._initial: object = None
        self._pushed: object = None
        self._pulled: object = None
        self._can_pull = False
        self._problems: list[str] = []
        self._request: Future[Any] | None = None

    def start(self, options: object, can_pull: bool) -> None:
        self._initial, self._can_pull = options, can_pull
        self._apply()

    def push(self, settings: object) -> None:
        """Some editors send the new settings. Others only say that there are some."""
        if isinstance(settings, Mapping) and settings:
            self._pushed = settings
            if any(str(key).partition(".")[0] == _SECTION for key in settings):
                self._pulled, self._request, self.awaited = None, None, False
                self._apply()
                return
        self.pull()
        self._apply()

    def pull(self) -> None:
        if self._can_pull:
            self.awaited = True
            params = lsp.ConfigurationParams([lsp.ConfigurationItem(section=_SECTION)])
            self._request = self._server.workspace_configuration(params)
            self._request.add_done_callback(self._received)

    def _received(self, request: Future[Any]) -> None:
        if request is self._request:
            sections = None if request.exception() else request.result()
            self._pulled = sections[0] if isinstance(sections, list) and sections else None
            self.awaited = False
            self._apply()

    def _apply(self) -> None:
        settings, problems = Settings(), []
        for layer in (self._initial, self._pushed, self._pulled):
            settings, layer_problems = parse_settings(layer, settings)
            problems += layer_problems
        new = [problem for problem in dict.fromkeys(problems) if problem not in self._problems]
        self.settings, self._problems = settings, problems
        self._on_change(new)

"""pygls's protocol class, extended through its public methods so that every request is answered.

Left alone, pygls sends no response to a request with invalid parameters or to one after `shutdown`,
and it serves requests before `initialize`. Here each of those is handed to a handler that raises
the right error, which pygls then sends like any other.
"""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, Any, NoReturn, cast

import cattrs
from lsprotocol import types as lsp
from pygls import exceptions as rpc
from pygls.protocol import JsonRPCRequestMessage, LanguageServerProtocol, lsp_method

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.fronts.lsp import capabilities
from ragnav_lsp.fronts.lsp.converter import describe_invalid_params

if TYPE_CHECKING:
    from ragnav_lsp.fronts.lsp.server import RagNavServer

_REFUSE = "$/ragnav/refuse"


class RagNavProtocol(LanguageServerProtocol):
    # Ordinary handlers take the place of these built-in ones. pygls's `shutdown` silences all later
    # requests, its `exit` closes the output under our threads, and its `executeCommand` hides the
    # progress token and cannot stop a command.
    lsp_shutdown = None  # type: ignore[assignment]
    lsp_exit = None  # type: ignore[assignment]
    lsp_workspace__execute_command = None  # type: ignore[assignment]

    def __init__(self, server: RagNavServer, converter: cattrs.Converter) -> None:
        super().__init__(server, converter)
        self.server = server
        self.initialized = False
        self.shut_down = False

    def structure_message(self, data: dict[str, Any]) -> dict[str, Any]:
        """pygls calls this for every nested object, so `handle_message` does the structuring."""
        return data

    def handle_message(self, message: Any) -> None:
        match message:
            case {"id": int() | str() as request_id, "method": str(method)}:
                try:
                    self._check_lifecycle(method)
                    request = self._structure(message)
                except rpc.JsonRpcException as error:
                    self.refuse(request_id, error)
                else:
                    super().handle_message(request)
            case {"method": str(method)} if "id" not in message:
                if method == lsp.EXIT or (self.initialized and not self.shut_down):
                    super().handle_message(self._structure(message))
            case {"id": _, "result": _} | {"id": _, "error": _} if "method" not in message:
                super().handle_message(self._structure(message))
            case _:
                given_id = message.get("id") if isinstance(message, dict) else None
                problem = rpc.JsonRpcInvalidRequest("A request needs an id and a method.")
                self.refuse(given_id if isinstance(given_id, int | str) else None, problem)

    def get_result_type(self, method: str) -> None:
        """The editor's responses stay plain JSON: a malformed one would never be delivered."""

    def refuse(self, request_id: int | str | None, error: rpc.JsonRpcException) -> None:
        """Responds with `error`. The id is None for a message whose own could not be read."""
        request = JsonRPCRequestMessage(cast(int, request_id), _REFUSE, self.VERSION, error)
        super().handle_message(request)

    @lsp_method(_REFUSE)
    def lsp_refuse(self, error: object) -> NoReturn:
        raise error if isinstance(error, Exception) else rpc.JsonRpcMethodNotFound.of(_REFUSE)

    @lsp_method(lsp.INITIALIZE)
    def lsp_initialize(
        self, params: lsp.InitializeParams
    ) -> Generator[Any, Any, lsp.InitializeResult]:
        result = yield from super().lsp_initialize(params)
        capabilities.adjust(result.capabilities, self.server.features, self.server.editor)
        self.initialized = True
        return result

    @lsp_method(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        uri, last = params.text_document.uri, params.content_changes[-1:]
        if self.workspace.get_text_document(uri).version is None:
            raise ArgumentError(f"uri: {uri} is not open.")
        if any(isinstance(change, lsp.TextDocumentContentChangePartial) for change in last):
            # pygls would take the part for the whole.
            self.server.warn_once("The editor sent part of a document, but we need all of it.")
            return
        _run_at_once(super().lsp_text_document__did_change(params))

    @lsp_method(lsp.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        _run_at_once(super().lsp_text_document__did_open(params))

    @lsp_method(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        _run_at_once(super().lsp_text_document__did_close(params))

    def _check_lifecycle(self, method: str) -> None:
        if self.shut_down:
            raise rpc.JsonRpcInvalidRequest("The server has been shut down.")
        if not self.initialized and method != lsp.INITIALIZE:
            raise rpc.JsonRpcServerNotInitialized("Send initialize first.")
        if self.initialized and method == lsp.INITIALIZE:
            raise rpc.JsonRpcInvalidRequest("The server is already initialized.")

    def _structure(self, message: Any) -> Any:
        """`message` as lsprotocol's type for it. Raises JsonRpcInvalidParams."""
        complete = {"params": None, **message, "jsonrpc": self.VERSION}
        if complete.get("method") in (lsp.INITIALIZED, lsp.SHUTDOWN, lsp.EXIT):
            complete["params"] = None  # clients variously send null, {} and []
        if complete.get("error") is None:
            complete.pop("error", None)
        try:
            return super().structure_message(complete)
        except rpc.JsonRpcException as error:
            reason = describe_invalid_params(error.__cause__ or error)
            raise rpc.JsonRpcInvalidParams(reason) from None


def _run_at_once(built_in: Generator[Any, Any, None]) -> None:
    """pygls keeps a future for good each time it runs a generator, even for every keystroke."""
    for handler, arguments, _ in built_in:
        handler(*arguments)

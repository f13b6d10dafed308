"""JSON-RPC under pygls, changed so that every request gets exactly one response, and soon.

pygls keeps the handlers, the types of their parameters and the requests that we send. Its event
loop, its document store and its conversion of results are left out: plain results go straight to
JSON, from the thread that made them.
"""

from __future__ import annotations

import logging
import re
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import cattrs
from lsprotocol import types as lsp
from pygls import exceptions as rpc
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from ragnav_lsp.errors import ArgumentError, Cancelled, RagNavError
from ragnav_lsp.fronts.lsp import wire

log = logging.getLogger(__name__)

RequestId = int | str


class Deferred(NamedTuple):
    """What a handler returns to have `work` give the result, in a worker thread."""

    work: Callable[[], object]
    cancel: threading.Event


class Protocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: cattrs.Converter) -> None:
        super().__init__(server, converter)
        converter.register_structure_hook(str, _only_a_string)
        self.initialized = False
        self.shut_down = False
        self._running: dict[RequestId, threading.Event] = {}

    def _register_builtin_features(self) -> None:
        """None of pygls's own handlers are wanted."""

    def receive(self, body: bytes) -> None:
        """Handles one message. Never raises."""
        try:
            message = wire.decode(body)
        except (ValueError, RecursionError) as error:
            self._fail(None, rpc.JsonRpcParseError(f"The message is not JSON: {error}."))
            return
        match message:
            case {"id": int() | str() as number, "method": str(method)}:
                self._request(number, method, message.get("params"))
            case {"method": str(method)} if "id" not in message:
                self._notification(method, message.get("params"))
            case {"id": number} if "method" not in message and {"result", "error"} & set(message):
                self._response(number, message)
            case _:
                number = message.get("id") if isinstance(message, dict) else None
                problem = rpc.JsonRpcInvalidRequest("A request needs an id and a method.")
                self._fail(number if isinstance(number, int | str) else None, problem)

    def cancel(self, number: RequestId) -> None:
        """Answers the request as cancelled, if it is still running, and stops its worker."""
        if cancel := self._running.pop(number, None):
            cancel.set()
            self._fail(number, Cancelled())

    def cancel_all(self) -> None:
        for number in list(self._running):
            self.cancel(number)

    def _request(self, number: RequestId, method: str, params: object) -> None:
        try:
            self._admit(number, method)
            result = self._get_handler(method)(self._structure(method, params))
            if isinstance(result, Deferred):
                self._running[number] = result.cancel
                self._server.thread_pool.submit(self._finish, number, result)
            else:
                self._send(_success(number, self._plain(result)))
        except Exception as error:
            self._fail(number, error)

    def _admit(self, number: RequestId, method: str) -> None:
        if self.shut_down:
            raise rpc.JsonRpcInvalidRequest("The server has been shut down.")
        if not self.initialized and method != lsp.INITIALIZE:
            raise rpc.JsonRpcServerNotInitialized("Send initialize first.")
        if self.initialized and method == lsp.INITIALIZE:
            raise rpc.JsonRpcInvalidRequest("The server is already initialized.")
        if number in self._running:
            raise rpc.JsonRpcInvalidRequest(f"The request {number} is still running.")

    def _finish(self, number: RequestId, deferred: Deferred) -> None:
        try:
            response = _success(number, deferred.work())
        except Exception as error:
            response = _failure(number, error)
        # Whoever takes the entry responds: this thread, or the one that read a cancellation.
        if not deferred.cancel.is_set() and self._running.pop(number, None) is not None:
            self._send(response)

    def _notification(self, method: str, params: object) -> None:
        handler = self.fm.features.get(method)
        serving = self.initialized and not self.shut_down
        if handler is None or not (serving or method == lsp.EXIT):
            return
        try:
            handler(self._structure(method, params))
        except RagNavError as error:
            log.warning("Ignored %s: %s", method, error)
        except Exception:
            log.exception("Could not handle %s", method)

    def _response(self, number: object, message: dict[str, Any]) -> None:
        if isinstance(number, int | str) and (future := self._request_futures.pop(number, None)):
            self._result_types.pop(number, None)
            if message.get("error") is None:
                future.set_result(message.get("result"))
            else:
                future.set_exception(rpc.JsonRpcException(str(message["error"])))

    def _structure(self, method: str, params: object) -> Any:
        """`params` as lsprotocol's type for `method`."""
        wanted: Any = lsp.METHOD_TO_TYPES.get(method, (None,) * 3)[2]
        if wanted is None or method == lsp.INITIALIZED:
            return params
        if not isinstance(params, dict):
            raise ArgumentError("params: expected an object.")
        if method == lsp.INITIALIZE:
            # lsprotocol rejects a whole handshake for one capability that is newer than it is.
            return params
        try:
            return self._converter.structure(params, wanted)
        except Exception as error:
            raise ArgumentError(_what_is_wrong(error)) from error

    def _plain(self, value: object) -> object:
        return value if isinstance(value, dict) else self._converter.unstructure(value)

    def _fail(self, number: RequestId | None, error: Exception) -> None:
        self._send(_failure(number, error))

    def _send_data(self, data: Any) -> None:
        """How pygls sends our notifications and requests."""
        self._send(wire.encode(self._plain(data)))

    def _send(self, body: bytes) -> None:
        if self.writer is not None:
            self.writer.write(body)


def _success(number: RequestId, result: object) -> bytes:
    return wire.encode({"jsonrpc": "2.0", "id": number, "result": result})


def _failure(number: RequestId | None, error: Exception) -> bytes:
    message = str(error)
    code: int
    match error:
        case rpc.JsonRpcException():
            code = error.code
        case ArgumentError():
            code = lsp.ErrorCodes.InvalidParams
        case Cancelled():
            code = lsp.LSPErrorCodes.RequestCancelled
        case RagNavError() | OSError():
            code = lsp.LSPErrorCodes.RequestFailed
        case _:
            log.error("Request %s failed", number, exc_info=error)
            code = lsp.ErrorCodes.InternalError
            message = f"Internal error ({error!r}). The server's log has the traceback."
    problem = {"code": int(code), "message": message}
    return wire.encode({"jsonrpc": "2.0", "id": number, "error": problem})


def _only_a_string(value: object, _: type) -> str:
    # cattrs would turn a null into "None".
    if not isinstance(value, str):
        raise TypeError("not a string")
    return value


def _what_is_wrong(error: Exception) -> str:
    """The first complaint of cattrs, led by the field's name as the client spells it."""
    problem, _, field = cattrs.transform_error(error)[0].rpartition(" @ $")
    field = re.sub(r"_(\w)", lambda match: match[1].upper(), field.lstrip("."))
    return f"{field or 'params'}: {problem}."

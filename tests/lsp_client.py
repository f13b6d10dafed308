"""A scripted editor that speaks raw LSP to a real server process.

It shares no code with the server or with pygls, so it can send what they would never produce.
Every wait is for a condition, and fails after `PATIENCE` seconds with the server's log.
"""

from __future__ import annotations

import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

PROGRAM = (sys.executable, "-m", "ragnav_lsp")
PATIENCE = 60

CAPABILITIES = {
    "general": {"positionEncodings": ["utf-8", "utf-16"]},
    "window": {"workDoneProgress": True},
    "workspace": {"configuration": True, "workspaceFolders": True},
    "textDocument": {
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    },
}

Json = dict[str, Any]


class ResponseError(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code = error["code"]


class Client:
    """Starts a server. `initialize` shakes hands, and leaving `with` ends the process.

    A file is named by its path from `root`, by an absolute Path, or by its URI.
    """

    def __init__(self, root: Path, command: Sequence[str] = PROGRAM) -> None:
        self.root = root
        self.settings: Json | None = None
        """The answer to `workspace/configuration`."""
        self.capabilities: Json = {}
        self.received: list[Json] = []
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed on leaving `with`
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log
        )
        self._numbers = itertools.count(1)
        self._news = threading.Condition()
        self._ended = False
        self._stray_output = b""
        # One writer keeps the order, and never stops the reader from draining the server's pipe.
        self._writer = ThreadPoolExecutor(1)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.close_input()
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self._reader.join(PATIENCE)
            self._writer.shutdown()
            self.process.stdout.close()
            log = self.log()
            self._log.close()
        assert not self._stray_output, "something other than LSP reached standard output"
        assert "Traceback" not in log, log

    def initialize(
        self, options: object = None, folders: Sequence[Path] | None = None, **params: object
    ) -> Self:
        """`folders` defaults to the root alone. `params` replace those of the request."""
        folders = [self.root] if folders is None else folders
        defaults = {
            "processId": os.getpid(),
            "workspaceFolders": [{"uri": f.as_uri(), "name": "folder"} for f in folders],
            "capabilities": CAPABILITIES,
            "initializationOptions": options,
        }
        self.capabilities = self.request("initialize", defaults | params)["capabilities"]
        self.notify("initialized", {})
        return self

    def log(self) -> str:
        return os.pread(self._log.fileno(), 1 << 20, 0).decode(errors="replace")

    def send_bytes(self, data: bytes) -> None:
        self._writer.submit(self._write, data)

    def send_body(self, body: bytes) -> None:
        self.send_bytes(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def send(self, message: Json) -> None:
        self.send_body(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def close_input(self) -> None:
        with suppress(OSError):
            self._writer.submit(self.process.stdin.close).result(PATIENCE)

    def notify(self, method: str, params: object = None) -> None:
        self.send({"method": method} | ({} if params is None else {"params": params}))

    def start_request(self, method: str, params: object = None) -> int:
        number = next(self._numbers)
        self.send({"id": number, "method": method} | ({} if params is None else {"params": params}))
        return number

    def result(self, number: int | str | None) -> Any:
        """Waits for the response with this id. Raises ResponseError if it is an error."""
        response = self.wait_until(lambda: self.responses(number), f"response {number}")[0]
        if "error" in response:
            raise ResponseError(response["error"])
        return response["result"]

    def request(self, method: str, params: object = None) -> Any:
        return self.result(self.start_request(method, params))

    def command(self, name: str, **argument: object) -> Any:
        params = {"command": f"ragnav.{name}", "arguments": [argument]}
        return self.request("workspace/executeCommand", params)

    def responses(self, number: int | str | None) -> list[Json]:
        return [m for m in self.received if "method" not in m and m["id"] == number]

    def heard(self, method: str, since: int = 0) -> list[Any]:
        """The params of each such message from the server, from `received[since]` on."""
        return [m.get("params") for m in self.received[since:] if m.get("method") == method]

    def wait_until(self, condition: Callable[[], Any], what: str = "the condition") -> Any:
        """Tries `condition` after each message, and gives its first true value."""
        with self._news:
            self._news.wait_for(lambda: condition() or self._ended, PATIENCE)
            value = condition()
        assert value, f"no {what}\nlast messages: {self.received[-5:]}\nlog: {self.log()}"
        return value

    def wait_for(self, method: str, test: Callable[[Any], Any] = bool, since: int = 0) -> Any:
        return self.wait_until(lambda: [p for p in self.heard(method, since) if test(p)], method)[0]

    def wait_for_status(self, since: int = 0, **fields: object) -> Json:
        return self.wait_for("ragnav/status", lambda s: fields.items() <= s.items(), since)

    def uri(self, file: str | Path) -> str:
        return file if isinstance(file, str) and ":" in file else (self.root / file).as_uri()

    def open(self, file: str | Path, text: str | None = None, language: str = "python") -> None:
        text = (self.root / file).read_bytes().decode() if text is None else text
        document = {"uri": self.uri(file), "languageId": language, "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, file: str | Path, text: str) -> None:
        document = {"uri": self.uri(file), "version": next(self._numbers)}
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.notify("textDocument/didChange", params)

    def close(self, file: str | Path) -> None:
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(file)}})

    def at(self, file: str | Path, line: int, character: int) -> Json:
        position = {"line": line, "character": character}
        return {"textDocument": {"uri": self.uri(file)}, "position": position}

    def references(
        self, file: str | Path, line: int, character: int, declaration: bool = False
    ) -> list[tuple[str, int, int]]:
        params = self.at(file, line, character) | {"context": {"includeDeclaration": declaration}}
        return sorted(map(self.place, self.request("textDocument/references", params)))

    def symbols(self, query: str) -> list[tuple[str, str]]:
        """The name and the file of each workspace symbol, in the server's order."""
        found = self.request("workspace/symbol", {"query": query})
        return [(symbol["name"], self.place(symbol["location"])[0]) for symbol in found]

    def place(self, location: Json) -> tuple[str, int, int]:
        """The URI, less that of the root, and the line and character where a Location starts."""
        start = location["range"]["start"]
        file = location["uri"].removeprefix(f"{self.root.as_uri()}/")
        return file, start["line"], start["character"]

    def _write(self, data: bytes) -> None:
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def _read(self) -> None:
        output = self.process.stdout
        try:
            while header := output.readline():
                if not header.startswith(b"Content-Length: "):
                    self._stray_output = header
                    return
                while output.readline().strip():
                    pass
                self._receive(json.loads(output.read(int(header.split()[1]))))
        finally:
            with self._news:
                self._ended = True
                self._news.notify_all()

    def _receive(self, message: Json) -> None:
        if "method" in message and "id" in message:
            asks_settings = message["method"] == "workspace/configuration"
            self.send({"id": message["id"], "result": [self.settings] if asks_settings else None})
        with self._news:
            self.received.append(message)
            self._news.notify_all()

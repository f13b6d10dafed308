"""A small black-box LSP client over stdio. Standard library only; works with any server."""

from __future__ import annotations

import json
import os
import queue
import shlex
import subprocess
import threading
import time
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

LANGUAGE_IDS = {
    ".py": "python", ".pyi": "python", ".ts": "typescript", ".tsx": "typescriptreact",
    ".js": "javascript", ".jsx": "javascriptreact", ".go": "go", ".rs": "rust",
    ".java": "java", ".cs": "csharp", ".c": "c", ".h": "c", ".cc": "cpp", ".cpp": "cpp",
}  # fmt: skip

CAPABILITIES = {
    "general": {"positionEncodings": ["utf-16"]},
    "window": {"workDoneProgress": True},
    "workspace": {"configuration": True, "workspaceFolders": True, "symbol": {}},
    "textDocument": {
        "synchronization": {"didSave": True},
        "references": {},
        "definition": {},
        "callHierarchy": {},
        "typeHierarchy": {},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {},
    },
}

Site = tuple[str, int, int]  # path relative to the root, 0-based line, UTF-16 column


class LspError(Exception):
    """The server answered a request with an error."""

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(f"{error.get('code')}: {error.get('message')}")
        self.code = error.get("code")


class Client:
    """Starts `command` in `root`, initializes it, and shuts it down on leaving `with`."""

    def __init__(
        self,
        command: str,
        root: Path,
        options: dict[str, Any] | None = None,
        settings: dict[str, Any] | None = None,
    ) -> None:
        self.root = root.resolve()
        self.settings = settings or {}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            shlex.split(command),
            cwd=self.root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._replies: dict[int, queue.Queue[dict[str, Any]]] = {}
        self._versions: dict[str, int] = {}
        self._write_lock = threading.Lock()
        self._next_id = 0
        threading.Thread(target=self._read, daemon=True).start()
        params = {
            "processId": os.getpid(),
            "rootUri": self.root.as_uri(),
            "workspaceFolders": [{"uri": self.root.as_uri(), "name": self.root.name}],
            "capabilities": CAPABILITIES,
            "initializationOptions": options or {},
        }
        try:
            self.capabilities = self.request("initialize", params)["capabilities"]
        except BaseException:
            self.process.kill()
            raise
        self.notify("initialized", {})

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.request("shutdown", None, timeout=5)
            self.notify("exit", None)
            self.process.wait(5)
        except (OSError, LspError, TimeoutError, subprocess.TimeoutExpired):
            self.process.kill()
            self.process.wait()

    def request(self, method: str, params: Any, timeout: float = 120) -> Any:
        self._next_id += 1
        number = self._next_id
        reply = self._replies[number] = queue.Queue()
        self._send({"id": number, "method": method, "params": params})
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            try:
                message = reply.get(timeout=0.5)
            except queue.Empty:
                if self.process.poll() is not None:
                    raise ConnectionError(f"the server exited during {method}") from None
                continue
            del self._replies[number]
            if "error" in message:
                raise LspError(message["error"])
            return message.get("result")
        self.notify("$/cancelRequest", {"id": number})
        raise TimeoutError(f"no answer to {method} in {timeout} s")

    def notify(self, method: str, params: Any) -> None:
        self._send({"method": method, "params": params})

    def command(self, name: str, **argument: Any) -> Any:
        return self.request("workspace/executeCommand", {"command": name, "arguments": [argument]})

    def uri(self, path: str) -> str:
        return (self.root / path).as_uri()

    def open(self, path: str, text: str | None = None) -> None:
        if path in self._versions:
            return
        if text is None:
            text = (self.root / path).read_bytes().decode("utf-8-sig", "replace")
        self._versions[path] = 1
        language = LANGUAGE_IDS.get(Path(path).suffix, "plaintext")
        document = {"uri": self.uri(path), "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, path: str, text: str) -> None:
        self._versions[path] += 1
        document = {"uri": self.uri(path), "version": self._versions[path]}
        changes = [{"text": text}]
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def close(self, path: str) -> None:
        del self._versions[path]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(path)}})

    def references(self, site: Site, declaration: bool = False, timeout: float = 120) -> set[Site]:
        params = {**self.position(site), "context": {"includeDeclaration": declaration}}
        return self.sites(self.request("textDocument/references", params, timeout))

    def symbols(self, query: str) -> list[dict[str, Any]]:
        return self.request("workspace/symbol", {"query": query}) or []

    def position(self, site: Site) -> dict[str, Any]:
        path, line, character = site
        return {
            "textDocument": {"uri": self.uri(path)},
            "position": {"line": line, "character": character},
        }

    def sites(self, result: Any) -> set[Site]:
        """The start of each Location or LocationLink in `result`."""
        found = set()
        for place in [result] if isinstance(result, dict) else result or []:
            file = unquote(urlparse(place.get("uri") or place["targetUri"]).path)
            start = (place.get("range") or place["targetSelectionRange"])["start"]
            found.add((os.path.relpath(file, self.root), start["line"], start["character"]))
        return found

    def memory_mb(self) -> float:
        """Proportional set size of the server and its descendants (Linux)."""
        total, pending = 0, [self.process.pid]
        while pending:
            process = Path(f"/proc/{pending.pop()}")
            try:
                for children in process.glob("task/*/children"):
                    pending += map(int, children.read_text().split())
                rollup = (process / "smaps_rollup").read_text().splitlines()
            except OSError:
                continue
            total += sum(int(row.split()[1]) for row in rollup if row.startswith("Pss:"))
        return total / 1024

    def _send(self, message: dict[str, Any]) -> None:
        if message.get("params", ...) is None:
            del message["params"]
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self.process.stdin
        with self._write_lock:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def _read(self) -> None:
        stream, length = self.process.stdout, 0
        assert stream
        while header := stream.readline():
            if header.lower().startswith(b"content-length:"):
                length = int(header.split(b":")[1])
            elif not header.strip():
                self._dispatch(json.loads(stream.read(length)))

    def _dispatch(self, message: dict[str, Any]) -> None:
        if "method" not in message:
            if reply := self._replies.get(message.get("id", -1)):
                reply.put(message)
        elif "id" in message:
            result = None
            if message["method"] == "workspace/configuration":
                result = [self.settings.get(i.get("section")) for i in message["params"]["items"]]
            # From another thread: a blocked write must not stop this one draining the pipe.
            reply_message = {"id": message["id"], "result": result}
            threading.Thread(target=self._send, args=(reply_message,), daemon=True).start()

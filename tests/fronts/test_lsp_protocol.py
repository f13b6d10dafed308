"""The wire: every request gets one response, and the process ends when it should."""

import json
import signal
import subprocess
import sys

import pytest
from front_projects import RATE, SHOP, USES_OF_RATE
from lsp_client import PATIENCE, PROGRAM, Client, ResponseError

NO_INDEX = {"autoIndex": False}

# The real server with more requests, which do what no handler should.
UNRULY_SERVER = """
import concurrent.futures, gc, subprocess, sys, threading
from ragnav_lsp.errors import Cancelled
from ragnav_lsp.fronts.lsp import handlers, serve
from ragnav_lsp.navigator import Navigator

def noisy(ls, params):
    print("from print", flush=True)
    subprocess.run([sys.executable, "-c", "import sys; print('child read', len(sys.stdin.read()))"])

def count_futures(ls, params):
    return sum(isinstance(value, concurrent.futures.Future) for value in gc.get_objects())

def endless_search(nav, query, limit):
    server.protocol.notify("test/started", {"started": True})
    try:
        while True:
            nav.symbols("")
    except Cancelled:
        server.protocol.notify("test/stopped", {"stopped": True})
        threading.Event().wait()

Navigator.search = endless_search
server = handlers.create_server()
server.feature("test/noisy")(noisy)
server.feature("test/countFutures")(count_futures)
handlers.create_server = lambda: server
serve()
"""
UNRULY = (sys.executable, "-c", UNRULY_SERVER)
ENDLESS = "workspace/executeCommand", {"command": "ragnav.search", "arguments": [{"query": "x"}]}


def refusal(client, number):
    with pytest.raises(ResponseError) as raised:
        client.result(number)
    return raised.value.code, str(raised.value)


def test_the_lifecycle_is_enforced(tmp_path):
    with Client(tmp_path, [*PROGRAM, "--stdio", "--clientProcessId", "1"]) as client:
        symbols = "workspace/symbol", {"query": ""}
        assert refusal(client, client.start_request(*symbols))[0] == -32002
        client.initialize()
        assert refusal(client, client.start_request("initialize", {}))[0] == -32600
        assert client.request("shutdown") is None
        assert refusal(client, client.start_request(*symbols))[0] == -32600
        client.notify("exit")
        assert client.process.wait(PATIENCE) == 0


def test_malformed_messages_are_answered_and_serving_goes_on(repo):
    repo.write(SHOP)
    with Client(repo.root).initialize(NO_INDEX) as client:
        client.send_body(b"{not json")
        assert refusal(client, None)[0] == -32700
        client.send({"id": "no method"})
        assert refusal(client, "no method")[0] == -32600
        assert refusal(client, client.start_request("no/such"))[0] == -32601

        for method, params, named in [
            ("workspace/symbol", None, "params: "),
            ("workspace/symbol", {"query": None}, "query: "),
            ("textDocument/references", client.at(*RATE), "context: "),
            ("textDocument/definition", client.at("shop/tax.py", -1, 0), "position: "),
            ("textDocument/documentSymbol", {"textDocument": {}}, "textDocument.uri: "),
        ]:
            code, message = refusal(client, client.start_request(method, params))
            assert (code, message[: len(named)]) == (-32602, named)

        client.notify("textDocument/didOpen", {"textDocument": 5})
        client.change("never_opened.py", "")
        client.notify("$/cancelRequest", {"id": 999})
        client.send({"id": "never asked", "result": None})
        client.send_body(b"[" * 100_000)
        body = b'{"id": "lower", "method": "workspace/symbol", "params": {"query": "Till"}}'
        client.send_bytes(b"content-type: x\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body))
        assert client.result("lower")[0]["name"] == "Till"
        nested = {"query": "Till", "extra": {"jsonrpc": "2.0", "id": 1}}
        assert client.request("workspace/symbol", nested)[0]["name"] == "Till"
        assert client.references(*RATE) == USES_OF_RATE


def test_odd_capabilities_do_not_spoil_the_handshake(repo):
    repo.write(SHOP)
    odd = {"window": [], "workspace": {"symbol": {"symbolKind": {"valueSet": [999]}}}}
    with Client(repo.root) as client:
        client.initialize([], folders=[], rootUri=repo.root.as_uri(), capabilities=odd)
        assert client.references(*RATE) == USES_OF_RATE


def test_standard_streams_are_kept_from_prints_and_children(tmp_path):
    with Client(tmp_path, UNRULY).initialize() as client:
        client.request("test/noisy")
        assert "from print\nchild read 0\n" in client.log()


def test_a_slow_request_holds_up_no_other_and_can_be_cancelled(repo):
    repo.write(SHOP)
    with Client(repo.root, UNRULY).initialize(NO_INDEX) as client:
        slow = client.start_request(*ENDLESS)
        client.wait_for("test/started")
        assert client.references(*RATE) == USES_OF_RATE
        assert client.responses(slow) == []
        client.notify("$/cancelRequest", {"id": slow})
        assert refusal(client, slow)[0] == -32800
        client.wait_for("test/stopped")
    assert len(client.responses(slow)) == 1


@pytest.mark.parametrize(
    ("ending", "status"),
    [("exit", 1), ("end of input", 0), ("signal", 128 + signal.SIGTERM), ("editor's death", 1)],
)
def test_the_server_ends_even_with_a_worker_stuck(tmp_path, ending, status):
    with (
        subprocess.Popen([sys.executable, "-c", "open(0).read()"], stdin=subprocess.PIPE) as editor,
        Client(tmp_path, UNRULY).initialize(processId=editor.pid) as client,
    ):
        client.start_request(*ENDLESS)
        client.wait_for("test/started")
        {
            "exit": lambda: client.notify("exit"),
            "end of input": client.close_input,
            "signal": client.process.terminate,
            "editor's death": lambda: (editor.kill(), editor.wait()),
        }[ending]()
        assert client.process.wait(PATIENCE) == status


def test_shutdown_answers_a_running_request(tmp_path):
    with Client(tmp_path, UNRULY).initialize() as client:
        slow = client.start_request(*ENDLESS)
        client.wait_for("test/started")
        assert client.request("shutdown", {}) is None
        assert refusal(client, slow)[0] == -32800


def test_the_server_ends_when_nobody_reads_its_output(tmp_path):
    with subprocess.Popen(PROGRAM, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdout.close()
        server.stdin.write(b'Content-Length: 9\r\n\r\n{"id": 1}')
        server.stdin.flush()
        assert server.wait(PATIENCE) == 1


def test_a_buffer_with_bytes_that_are_not_utf8_is_kept(tmp_path):
    with Client(tmp_path).initialize() as client:
        client.open("a.py", "")
        document = {"uri": client.uri("a.py"), "version": 1}
        params = {"textDocument": document, "contentChanges": [{"text": "def f(): ...\n'?'; f()"}]}
        message = {"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}
        client.send_body(json.dumps(message).encode().replace(b"'?'", b"'\xe9'"))
        assert client.references("a.py", 0, 4) == [("a.py", 1, 5)]


def test_text_that_only_looks_like_a_lone_surrogate_is_sent_unchanged(tmp_path):
    line = r"escaped = '\ud800 \\\ud800 😀'"
    (tmp_path / "a.py").write_text(line, encoding="utf-8")
    with Client(tmp_path).initialize() as client:
        assert client.command("search", query="escaped")["items"][0]["text"] == line


def test_a_partial_change_is_refused_aloud(tmp_path):
    with Client(tmp_path).initialize() as client:
        client.open("a.py", "def f(): ...\nf()\n")
        start = {"line": 0, "character": 0}
        change = {"range": {"start": start, "end": start}, "text": "#"}
        document = {"uri": client.uri("a.py"), "version": 1}
        client.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [change]}
        )
        assert "part of a document" in client.wait_for("window/showMessage")["message"]
        assert client.references("a.py", 0, 4) == [("a.py", 1, 0)]


def test_typing_leaves_nothing_behind(tmp_path):
    with Client(tmp_path, UNRULY).initialize() as client:
        client.open("a.py", "")
        for number in range(200):
            client.change("a.py", f"x = {number}")
        assert client.request("test/countFutures") < 50

"""The wire: every request gets one response, and the process ends when it should."""

import signal
import subprocess
import sys

import pytest
from front_projects import RATE, SHOP, USES_OF_RATE
from lsp_client import PATIENCE, PROGRAM, Client, ResponseError

NO_INDEX = {"autoIndex": False}

# The real server with two more requests, each doing what no handler should.
UNRULY_SERVER = """
import subprocess, sys, threading
from ragnav_lsp.fronts.lsp import handlers, serve

def noisy(ls, params):
    print("from print", flush=True)
    subprocess.run([sys.executable, "-c", "import sys; print('child read', len(sys.stdin.read()))"])

def endless(ls, params):
    deferred = ls.ask(ls.space.searched[0], lambda nav: wait())
    def wait():
        ls.protocol.notify("test/started", {"started": True})
        deferred.cancel.wait()
        ls.protocol.notify("test/stopped", {"stopped": True})
        threading.Event().wait()
    return deferred

handlers.commands.HANDLERS |= {"test/noisy": noisy, "test/endless": endless}
serve()
"""
UNRULY = (sys.executable, "-c", UNRULY_SERVER)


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
        client.notify("$/cancelRequest", {"id": 999})
        client.send({"id": "never asked", "result": None})
        client.send_body(b"[" * 100_000)
        body = b'{"id": "lower", "method": "workspace/symbol", "params": {"query": "Till"}}'
        client.send_bytes(b"content-type: x\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body))
        assert client.result("lower")[0]["name"] == "Till"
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
        slow = client.start_request("test/endless")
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
        client.start_request("test/endless")
        client.wait_for("test/started")
        {
            "exit": lambda: client.notify("exit"),
            "end of input": client.close_input,
            "signal": client.process.terminate,
            "editor's death": lambda: (editor.kill(), editor.wait()),
        }[ending]()
        assert client.process.wait(PATIENCE) == status


def test_quickly_loaded_types_compare_by_value_and_leave_attrs_as_it_was():
    code = """
import attrs
define = attrs.define
from ragnav_lsp.fronts.lsp import quick_types
quick_types.load()
from lsprotocol.types import Diagnostic, Position, Range
def at(line): return Diagnostic(Range(Position(line, 0), Position(line, 1)), "text")
assert at(1) == at(1) != at(2) and "text" in repr(at(1)) and attrs.define is define
"""
    subprocess.run([sys.executable, "-c", code], check=True)

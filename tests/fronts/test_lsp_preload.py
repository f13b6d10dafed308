"""The editor's folders are read while pygls is being imported."""

import io
import json
import subprocess
import sys

import pytest
from front_projects import SHOP

from ragnav_lsp.fronts.lsp import preload


def initialize(root):
    params = {"rootUri": root.as_uri(), "initializationOptions": {"exclude": ["till.py"]}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    return f"Content-Length: {len(body)}\r\n\r\n{body}".encode()


def test_the_folder_is_opened_with_its_settings_and_no_input_is_consumed(repo):
    repo.write(SHOP)
    sent = initialize(repo.root) + b"Content-Length: 2\r\n\r\n{}"
    stdin = io.BufferedReader(io.BytesIO(sent))
    with preload.open_folders(stdin)[str(repo.root.resolve())] as navigator:
        assert navigator.status().files == 2
    assert stdin.read() == sent


@pytest.mark.parametrize("length", [0, 10, -5])
def test_half_a_message_opens_nothing(repo, length):
    assert preload.open_folders(io.BufferedReader(io.BytesIO(initialize(repo.root)[:length]))) == {}


def test_preloading_does_not_wait_for_pygls():
    code = "import sys, ragnav_lsp.fronts.lsp.preload; assert 'lsprotocol' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)

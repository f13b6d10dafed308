"""The language server.

One thread reads messages and runs their handlers in order, so it alone changes the workspace.
A handler only translates: its question runs in a worker thread, which also writes the answer.
"""

from __future__ import annotations

import sys
from typing import NoReturn

from ragnav_lsp.fronts.lsp import process, quick_types, wire
from ragnav_lsp.fronts.startup import quick_imports


def serve() -> NoReturn:
    """Serves LSP on standard input and output, then ends the process."""
    reader, writer = wire.claim_stdio()
    process.log_to_stderr()
    if reader.isatty():
        print("Serving LSP on standard input. See `ragnav-lsp --help`.", file=sys.stderr)
    with quick_imports():
        quick_types.load()
        from ragnav_lsp.fronts.lsp.handlers import create_server

        server = create_server()
    # At the default of 5 ms, a busy thread delays every step of a quick request by that long.
    sys.setswitchinterval(0.001)
    server.protocol.set_writer(wire.Writer(writer, on_broken=lambda: server.lifetime.end(1)))
    server.lifetime.run(lambda: server.listen(wire.messages(reader)), clean_up=server.close)

"""The language server, which pygls runs.

pygls's event loop reads the messages and starts their handlers in order, so it alone changes the
folders and the documents. A handler only translates: `RagNavServer.ask` runs its question in a
worker thread. This module imports pygls late, since that import is most of the start-up time.
"""

from __future__ import annotations

import sys
from typing import NoReturn

from ragnav_lsp.fronts import heap
from ragnav_lsp.fronts.lsp import process, streams
from ragnav_lsp.fronts.startup import quick_imports


def serve() -> NoReturn:
    """Serves LSP on standard input and output, then ends the process."""
    stdin, stdout = streams.claim_stdio()
    process.log_to_stderr()
    if stdin.isatty():
        print("Serving LSP on standard input. See `ragnav-lsp --help`.", file=sys.stderr)
    # At the default of 5 ms, a busy thread delays every step of a quick request by that long.
    sys.setswitchinterval(0.001)
    heap.keep_small()
    with quick_imports():
        from ragnav_lsp.fronts.lsp import preload

        navigators = preload.open_folders(stdin)
        from ragnav_lsp.fronts.lsp.handlers import create_server

        server = create_server()
        server.folders.preloaded = navigators
    stdout.on_broken = lambda: server.lifetime.end(1)
    server.lifetime.run(lambda: server.start_io(stdin, stdout), clean_up=server.close)

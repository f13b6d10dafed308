"""The `ragnav-lsp` program. It picks a front before it imports one, since imports are slow."""

from __future__ import annotations

import sys


def main() -> int:
    words = sys.argv[1:]
    try:
        if _started_by_an_editor(words):
            from ragnav_lsp.fronts.lsp import serve

            serve()
        from ragnav_lsp.fronts.cli import run

        return run(words)
    except KeyboardInterrupt:
        return 130


def _started_by_an_editor(words: list[str]) -> bool:
    """Whether `words` holds nothing but the flags that language clients add."""
    return all(
        word == "--stdio"
        or word.partition("=")[0] == "--clientProcessId"
        or (before == "--clientProcessId" and word.isdigit())
        for before, word in zip(["", *words], words, strict=False)
    )


if __name__ == "__main__":
    sys.exit(main())

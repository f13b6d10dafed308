"""The only code that writes for the command line.

Text from a repository cannot steer a terminal: its control characters are written as escapes.
"""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from ragnav_lsp.fronts.commands import Progress

Text = tuple[list[str], list[str]]
"""The lines of an answer, for `show`, and what is said about it, for `note`."""

# Controls but for the tab, line separators, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def prepare() -> None:
    """A file name that is not UTF-8 keeps its bytes in a pipe, and is escaped on a terminal."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        if sys.stdout.isatty():
            sys.stdout.reconfigure(errors="backslashreplace")
        else:
            sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


def show(lines: Iterable[str]) -> None:
    _write(sys.stdout, lines)


def note(lines: Iterable[str]) -> None:
    with suppress(OSError):
        _write(sys.stderr, lines)


def show_json(value: object) -> None:
    # Unlike msgspec, json can write undecodable names, and escapes all that is not plain ASCII.
    import json

    print(json.dumps(value, indent=2 if os.isatty(1) else None), flush=True)


def abandon_output() -> None:
    """Keeps Python from complaining, as it exits, about output that could not be written."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress | None]:
    """A bar on standard error, if that is a terminal."""
    if not os.isatty(2):
        yield None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        title,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _write(stream: TextIO | None, lines: Iterable[str]) -> None:
    if stream is not None:
        stream.write("".join(f"{_UNSAFE.sub(_escape, line)}\n" for line in lines))
        stream.flush()


def _escape(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()

"""Asks git what writing a record needs to know: who the author is, and what is ignored."""

from __future__ import annotations

import getpass
from pathlib import Path

from ragnav_lsp.snapshot.git import GitError, checkout_around, run_git


def identity(root: Path) -> str:
    """Who a commit here would be by, as `Name <address>` or `Name`, or else the login name."""
    # Left to itself, git would make up an address from the name of the machine.
    author = _output(root, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
    name = author[: author.rfind(">") + 1] or _output(root, "config", "user.name")
    try:
        return name or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def is_ignored(root: Path, path: str) -> bool:
    return bool(_output(root, "check-ignore", "--", str(root / path)))


def _output(root: Path, *arguments: str) -> str:
    """Empty if git is missing or the command fails."""
    checkout = checkout_around(root)
    try:
        output = checkout.run(*arguments) if checkout else run_git(root, arguments)
    except GitError:
        return ""
    return output.decode(errors="replace").strip()

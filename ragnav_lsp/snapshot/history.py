"""Asks git, through GitPython, what no warm query needs to know."""

from __future__ import annotations

import getpass
import os
from pathlib import Path

from ragnav_lsp.snapshot.git import SAFE_CONFIG, SAFE_ENVIRONMENT, GitError, git_program


def identity(root: Path) -> str:
    """Who a commit here would be by, as `Name <address>` or `Name`, or else the login name."""
    # Left to itself, git would make up an address from the name of the machine.
    author = _output(root, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
    name = author[: author.rfind(">") + 1] or _output(root, "config", "user.name")
    try:
        return name.encode(errors="replace").decode() or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def is_ignored(root: Path, path: str) -> bool:
    return bool(_output(root, "check-ignore", "--", path))


def _output(root: Path, *arguments: str) -> str:
    """Empty if git is missing or the command fails."""
    try:
        program = git_program()
        # On import it would run whatever `git` PATH leads to, the repository's own included.
        os.environ.setdefault("GIT_PYTHON_GIT_EXECUTABLE", program)
        import git  # raises ImportError if it finds no git that works
    except (GitError, ImportError):
        return ""
    options = [word for setting in SAFE_CONFIG for word in ("-c", setting)]
    try:
        return str(git.Git(root).execute([program, *options, *arguments], env=SAFE_ENVIRONMENT))
    except (git.GitError, OSError):
        return ""

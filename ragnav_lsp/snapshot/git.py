"""Asks git about a checkout, taking none of its locks and running nothing that it configures.

These commands lie on the path of every first answer, so they go through `subprocess`: importing
GitPython takes longer than all of them together.
"""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from msgspec import Struct

from ragnav_lsp.errors import RagNavError, Unreadable
from ragnav_lsp.snapshot.stamps import stamp_of
from ragnav_lsp.snapshot.text import read_bytes

SAFE_CONFIG = ("core.fsmonitor=false", "core.untrackedCache=false", "protocol.allow=never")
SAFE_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
# Set for a hook, these would point every command at the hook's repository.
REDIRECTS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_LITERAL_PATHSPECS",
)
_PATIENCE_SECONDS = 60


class GitError(RagNavError):
    """Git is missing, or refuses the checkout. The message is a clause that gives the cause."""


class Checkout(Struct, frozen=True):
    top: Path
    git_dir: Path
    common_dir: Path

    @property
    def is_linked_worktree(self) -> bool:
        return self.git_dir != self.common_dir

    def run(self, *arguments: str, given: bytes = b"") -> bytes:
        """The output of a command. Status 1, by which git says "none", is no failure."""
        options = [word for setting in SAFE_CONFIG for word in ("-c", setting)]
        environment = {k: v for k, v in os.environ.items() if k not in REDIRECTS}
        try:
            done = subprocess.run(
                [git_program(), *options, "-C", self.top, "--work-tree", self.top, *arguments],
                input=given,
                capture_output=True,
                env=environment | SAFE_ENVIRONMENT,
                timeout=_PATIENCE_SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(f"git could not be run ({error})") from None
        if done.returncode not in (0, 1):
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise GitError(f"git refuses this repository ({said.removeprefix('fatal: ')})")
        return done.stdout

    def head(self) -> str | None:
        """None before the first commit."""
        return self.run("rev-parse", "--verify", "--quiet", "HEAD").decode().strip() or None

    def head_signature(self) -> object:
        """Something cheap to get that changes whenever `head` may have."""
        pointer = _small_file(self.git_dir / "HEAD")
        signature: list[object] = [pointer, stamp_of(self.common_dir / "packed-refs")]
        for _ in range(5):  # as deep as git follows symbolic references
            if not pointer.startswith("ref: refs/") or ".." in pointer:
                break
            pointer = _small_file(self.common_dir / pointer[5:])
            signature.append(pointer)
        for folder in {self.git_dir, self.common_dir}:
            signature.append(_small_file(folder / "reftable/tables.list"))
        return signature


def git_program() -> str:
    """Git from PATH, never from the current folder, which may be the repository."""
    for folder in os.get_exec_path():
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isabs(program) and os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise GitError("git is not on PATH")


def checkout_at(folder: Path) -> Checkout | None:
    """The checkout whose top is `folder`."""
    git_dir = folder / ".git"
    if not os.path.isdir(git_dir):
        pointer = _small_file(git_dir)
        if not pointer.startswith("gitdir: "):
            return None
        git_dir = folder / pointer[8:]
    if not os.path.lexists(git_dir / "HEAD"):
        return None
    common_dir = git_dir / _small_file(git_dir / "commondir")
    return Checkout(folder, Path(os.path.realpath(git_dir)), Path(os.path.realpath(common_dir)))


def checkout_around(path: Path) -> Checkout | None:
    for folder in (path, *path.parents):
        if os.path.lexists(folder / ".git") and (checkout := checkout_at(folder)):
            return checkout
    return None


def _small_file(file: Path) -> str:
    try:
        return os.fsdecode(read_bytes(file)).strip()
    except (FileNotFoundError, Unreadable, ValueError):
        return ""

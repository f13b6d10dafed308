"""Asks git about a checkout, taking none of its locks and running nothing that it configures.

Every command goes through `run_git`, which uses GitPython as a command runner. Its object model is
not used: that cannot read reftable or SHA-256 repositories, and is not safe across threads. Finding
a checkout and noticing that HEAD has moved only read files, so they cost no process.
"""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from msgspec import Struct

from ragnav_lsp.errors import RagNavError, Unreadable
from ragnav_lsp.snapshot.stamps import stamp_of
from ragnav_lsp.snapshot.text import read_bytes

_SAFE_CONFIG = ("core.fsmonitor=false", "core.untrackedCache=false", "protocol.allow=never")
_SAFE_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_LITERAL_PATHSPECS": "0",
}
_TIMEOUT_SECONDS = 60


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
        """The output of a command, which reads `given`."""
        return run_git(
            self.top, ["--work-tree", str(self.top), *arguments], given, self._redirects()
        )

    def ignores_case(self) -> bool:
        """Whether git takes `A.py` on disk for the `a.py` that it tracks."""
        return self.run("config", "--bool", "core.ignoreCase").strip() == b"true"

    def head(self) -> str | None:
        """None before the first commit."""
        return self.run("rev-parse", "--verify", "--quiet", "HEAD").decode().strip() or None

    def head_signature(self) -> object:
        """Something cheap to get that changes whenever `head` may have."""
        pointer = _small_file(f"{self.git_dir}/HEAD")
        signature: list[object] = [pointer, stamp_of(f"{self.common_dir}/packed-refs")]
        for _ in range(5):  # as deep as git follows symbolic references
            if not pointer.startswith("ref: refs/") or ".." in pointer:
                break
            pointer = _small_file(f"{self.common_dir}/{pointer[5:]}")
            signature.append(pointer)
        for folder in {self.git_dir, self.common_dir}:
            signature.append(_small_file(f"{folder}/reftable/tables.list"))
        return signature

    def _redirects(self) -> dict[str, str]:
        """Points at this checkout the variables that git sets for a hook, if we inherited any."""
        ours = {
            "GIT_DIR": self.git_dir,
            "GIT_WORK_TREE": self.top,
            "GIT_INDEX_FILE": self.git_dir / "index",
            "GIT_COMMON_DIR": self.common_dir,
        }
        # Git checks the owner only of a repository that it has found by itself.
        inherited = os.environ.get("GIT_DIR")
        is_another = inherited is not None and Path(os.path.realpath(inherited)) != self.git_dir
        if is_another and not all(map(_is_ours, (self.top, self.git_dir))):
            raise GitError("git refuses this repository (dubious ownership)")
        return {name: str(path) for name, path in ours.items() if name in os.environ}


def run_git(
    folder: Path,
    arguments: Sequence[str],
    given: bytes = b"",
    environment: Mapping[str, str] | None = None,
) -> bytes:
    """The output of a command. Status 1, by which git says "none", is no failure."""
    program = _git_program()
    # On import, GitPython would run whatever `git` PATH leads to, the repository's own included.
    os.environ.setdefault("GIT_PYTHON_GIT_EXECUTABLE", program)
    try:
        import git
    except ImportError:  # which is how it says that `git version` failed
        raise GitError(f"{program} could not be run") from None
    options = [word for setting in _SAFE_CONFIG for word in ("-c", setting)]
    try:
        command = git.Git(folder).execute(
            [program, *options, "-C", str(folder), *arguments],
            istream=subprocess.PIPE,
            as_process=True,
            env={**_SAFE_ENVIRONMENT, **(environment or {})},
        )
        assert command.proc
        with command.proc as process:
            try:
                output, errors = process.communicate(given, _TIMEOUT_SECONDS)
            except BaseException:
                process.kill()
                raise
    except (git.GitCommandNotFound, OSError) as error:
        raise GitError(f"git could not be run ({error.__cause__ or error})") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git gave no answer within {_TIMEOUT_SECONDS} seconds") from None
    if process.returncode not in (0, 1):
        cause = errors.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git refuses this repository ({cause.removeprefix('fatal: ')})")
    return bytes(output)


def _is_ours(path: Path) -> bool:
    try:
        return hasattr(os, "geteuid") and path.stat().st_uid == os.geteuid()
    except OSError:
        return False


def _git_program() -> str:
    """Git from PATH, never from the current folder, which may be the repository."""
    for folder in os.get_exec_path():
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isabs(program) and os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise GitError("git is not on PATH")


def checkout_at(folder: Path) -> Checkout | None:
    """The checkout whose top is `folder`. Each request asks, so it uses plain strings."""
    git_dir = os.path.join(folder, ".git")
    if not os.path.isdir(git_dir):
        pointer = _small_file(git_dir)
        if not pointer.startswith("gitdir: "):
            return None
        git_dir = os.path.join(folder, pointer[8:])
    if not os.path.lexists(f"{git_dir}/HEAD"):
        return None
    own = common = Path(os.path.realpath(git_dir))
    if pointer := _small_file(f"{git_dir}/commondir"):
        common = Path(os.path.realpath(os.path.join(git_dir, pointer)))
    return Checkout(folder, own, common)


def checkout_around(path: Path) -> Checkout | None:
    for folder in chain([path], path.parents):
        if os.path.lexists(os.path.join(folder, ".git")) and (checkout := checkout_at(folder)):
            return checkout
    return None


def _small_file(file: str) -> str:
    try:
        return os.fsdecode(read_bytes(file)).strip()
    except (FileNotFoundError, Unreadable, ValueError):
        return ""

"""Tells whether a file differs from its blob only by what git converts, with no filter run.

A repository's filters are programs of its choosing, so they are switched off in every command.
"""

from __future__ import annotations

import enum
import hashlib
import os
import re
from collections.abc import Sequence

from ragnav_lsp.snapshot.git import Checkout, GitError

_IDENT = re.compile(rb"\$Id(?::[^$\n]*)?\$")
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\n(?:.*\n)*?oid sha256:(\w+)\n")


class Conversion(enum.Enum):
    IDENT = "ident"
    FILTER = "filter"


def switched_off(checkout: Checkout, is_required: bool = False) -> list[str] | None:
    """The options that leave git no filter to run. None if some filter's name cannot be spelled."""
    keys = os.fsdecode(checkout.run("config", "-z", "--name-only", "--get-regexp", r"^filter\."))
    if "=" in keys:
        return None
    settings = []
    for name in {key.rpartition(".")[0] for key in keys.split("\0")[:-1]}:
        settings += [f"{name}.clean=", f"{name}.process=", f"{name}.required={is_required}"]
    return [word for setting in settings for word in ("-c", setting)]


def conversions(checkout: Checkout, paths: Sequence[bytes]) -> dict[bytes, Conversion]:
    """What the attributes ask for on each of these paths, which are from the checkout's top."""
    if not paths:
        return {}
    given = b"".join(path + b"\0" for path in paths)
    fields = checkout.run("check-attr", "--stdin", "-z", "ident", "filter", given=given).split(
        b"\0"
    )
    return {
        path: Conversion(attribute.decode())
        for path, attribute, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False)
        if value not in (b"unspecified", b"unset")
    }


def with_idents_of(stored: bytes, checked_out: bytes) -> bytes:
    """The stored text, with each `$Id$` expanded as it is in the checked-out one."""
    expanded = _IDENT.search(checked_out)
    return _IDENT.sub(lambda _: expanded[0], stored) if expanded else stored


def lfs_verdict(blob: bytes, file: str | os.PathLike[str]) -> bool | None:
    """Whether the file has the contents that the blob points to; None if the blob is no pointer."""
    if not (pointer := _LFS_POINTER.match(blob)):
        return None
    with open(file, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest().encode() == pointer[1]


def only_its_filter_can_tell(checkout: Checkout, path: bytes) -> bool:
    """Whether the file still has the size that it had when git last cleaned it.

    Git calls a file of another size modified at once. For one of the same size it needs the filter,
    and so it fails when that is required and switched off.
    """
    options = switched_off(checkout, is_required=True)
    try:
        if options is not None:
            checkout.run(*options, "ls-files", "--modified", "--", f":(literal){os.fsdecode(path)}")
    except GitError:
        return True
    return options is None

"""Finds the commit that a change is compared with, or says what the clone lacks for that."""

from __future__ import annotations

from ragnav_lsp.errors import ArgumentError
from ragnav_lsp.snapshot.git import Checkout


def base_commit(checkout: Checkout, base: str) -> str | None:
    """`main...` is where HEAD left `main`. None for HEAD before the first commit."""
    name, commit = base.removesuffix("...HEAD").removesuffix("..."), b""
    if not name.startswith("-") and name.isprintable():
        commit = checkout.run("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}").strip()
    if not commit.isalnum():
        if base == "HEAD":
            return None
        advice = " This clone is shallow: `git fetch --unshallow` gets its history, and"
        advice += " `git fetch origin BRANCH:BRANCH` another branch."
        problem = f"base: {base!r:.80} names no commit of this repository."
        raise ArgumentError(problem + advice * _is_shallow(checkout))
    if name != base and not (commit := checkout.run("merge-base", commit.decode(), "HEAD").strip()):
        if _is_shallow(checkout):
            raise ArgumentError(
                f"base: this clone is too shallow to hold the merge base of {name!r:.80} and HEAD. "
                "Run `git fetch --unshallow`, or `git fetch --deepen=100` until it does."
            )
        raise ArgumentError(
            f"base: {name!r:.80} and HEAD have no merge base, as they share no history."
        )
    return commit.decode()


def _is_shallow(checkout: Checkout) -> bool:
    return checkout.run("rev-parse", "--is-shallow-repository").strip() == b"true"

"""Finds the stub that stands in for a framework's module: `<framework>/stubs/<specifier>.txt`."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import NamedTuple

from ragnav_lsp.frameworks import all_frameworks


class Stub(NamedTuple):
    framework: str
    text: bytes


def stub_for(group: str, specifier: str) -> Stub | None:
    """A package that only leads to other stubs, such as `django.db`, has an empty one."""
    for name, framework in all_frameworks().items():
        if specifier.startswith(framework.stubbed.get(group, ())) and specifier in _texts(name):
            return Stub(name, _texts(name)[specifier])
    return None


@functools.cache
def _texts(framework: str) -> dict[str, bytes]:
    folder = Path(__file__).parent / framework / "stubs"
    texts = {
        path.relative_to(folder).with_suffix("").as_posix(): path.read_text("utf-8").encode()
        for path in folder.rglob("*.txt")
    }
    for specifier in list(texts):
        while specifier := specifier.rpartition(".")[0]:
            texts.setdefault(specifier, b"")
    return texts

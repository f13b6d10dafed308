"""Finds the macros that stand where the grammar allows no name, as in `LIB_API int size();`.

A declaration has one type and one name, so any further word in it is a macro.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.languages.extraction.layout import Span


def _words(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


_PRIMITIVES = _words("void char short int long float double signed unsigned bool _Bool _Complex")
_TAGS = _words("struct union enum class")
_SPECIFIERS = _words(
    "static extern inline const volatile register typedef virtual explicit friend mutable restrict "
    "constexpr consteval constinit thread_local typename _Noreturn _Atomic __inline __inline__"
)
_OTHER_KEYWORDS = _words(
    "return else case goto do new delete throw using namespace template operator sizeof if for "
    "while switch co_return co_await co_yield and or not final override noexcept public private "
    "protected default break continue try concept requires export import module asm __asm__"
)
KEYWORDS = _PRIMITIVES | _TAGS | _SPECIFIERS | _OTHER_KEYWORDS | _words("auto this defined")

_NAME = rb"[A-Za-z_]\w*+(?:::~?\w++)*+"
_WORD = re.compile(_NAME)
_RUN_OF_WORDS = re.compile(
    rb"(?m)^[ \t]*+(?P<words>%b(?:(?:[ \t]++\n?|\n)%b)++)\s*+" % (_NAME, _NAME)
    + rb"(?:(?=(?P<type_ends>[*&<]|\([ *]*\w+ *\)\s*\())|(?=(?P<body>[{:])))?"
)
_ALONE_ON_ITS_LINE = re.compile(
    rb"(?m)^[ \t]*+(?P<macro>_*[A-Z][A-Z0-9]*+_[A-Z0-9_]*+(?:\((?:[^()\n]|\([^()\n]*\))*+\))?)"
    rb"[ \t]*+$(?=\s*+[\w~])"
)
_AFTER_A_SIGNATURE = re.compile(
    rb"\)(?: const)? (?P<macro>_*[A-Z][A-Z0-9]*+_[A-Z0-9_]++)(?=\s*+(?:\{|= *0))"
    rb"|\) const (?P<after_const>_*[A-Z][A-Z0-9_]++(?:\([^()\n]*\))?)"
)


def find(code: bytes) -> Iterator[Span]:
    """`code` has no comments, strings or directives."""
    alone = {match.start("macro"): match for match in _ALONE_ON_ITS_LINE.finditer(code)}
    for match in alone.values():
        if not _is_result_type(code, match):
            yield Span(*match.span("macro"))
    for match in _AFTER_A_SIGNATURE.finditer(code):
        yield Span(*match.span(match.lastgroup or 0))
    for run in _RUN_OF_WORDS.finditer(code):
        words = list(_WORD.finditer(code, *run.span("words")))
        if not any(word[0] in _OTHER_KEYWORDS for word in words[:-1]):
            yield from (Span(*word.span()) for word in _extra_words(words, run))


def _is_result_type(code: bytes, line: re.Match[bytes]) -> bool:
    """Whether the next line starts with the name of a function."""
    following = _WORD.search(code, line.end())
    if following is None or following[0].isupper() or following[0] in KEYWORDS:
        return False
    return code.startswith((b"(", b" ("), following.end())


def _extra_words(words: list[re.Match[bytes]], run: re.Match[bytes]) -> list[re.Match[bytes]]:
    words = [word for word in words if word[0] not in _SPECIFIERS]
    has_name = not run["type_ends"]
    if words and words[-1][0] in _OTHER_KEYWORDS:
        if words.pop()[0] not in (b"operator", b"final"):
            return []
        has_name = bool(run["body"])
    plain = [word for word in words if word[0] not in KEYWORDS]
    if tags := [number for number, word in enumerate(words) if word[0] in _TAGS]:
        if run["body"]:
            return [word for word in plain[:-1] if word[0].isupper()]
        return [word for word in words[: tags[0]] if word[0] not in KEYWORDS]
    has_name = has_name and bool(plain) and plain[-1] is words[-1]
    room = has_name + (len(plain) == len(words))
    if len(plain) <= room:
        return []
    if has_name and plain[-1][0].isupper() and not any(word[0].isupper() for word in plain[:-1]):
        return plain[-1:] if run.string[run.end() : run.end() + 1] != b"(" else []
    candidates = plain[:-1] if has_name else plain
    return sorted(candidates, key=lambda word: not word[0].isupper())[: len(plain) - room]

"""Finds the macros that stand where the grammar allows no name, as in `LIB_API int size();`.

A declaration has one type and one name, so any further word in it is a macro.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ragnav_lsp.languages.c.extract.preprocessor import blank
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
    rb"(?m)^[ \t]*+(?P<words>%b(?:[ \t]*+\n?[ \t]*+%b)++)\s*+" % (_NAME, _NAME)
    + rb"(?:(?=(?P<type_ends>[*&<]|\([ *]*\w+ *\)\s*\())|(?=(?P<body>[{:])))?"
)
_MACRO = rb"_*[A-Z][A-Z0-9]*+_[A-Z0-9_]*+(?!\w)"
_ARGUMENTS = rb"\((?:[^(){}]|\([^(){}]*+\))*+\)"
_BEFORE_A_DECLARATION = re.compile(
    rb"(?m)^[ \t]*+(?:(?:class|struct|explicit|static|constexpr|inline|virtual) )*+"
    rb"(?P<macro>%b(?P<arguments>%b)?)(?=(?P<gap>\s++)(?P<next>~?\w++)(?P<call> ?\()?)"
    % (_MACRO, _ARGUMENTS)
)
_INVOCATION = rb"%b(?:%b)?" % (_MACRO, _ARGUMENTS)
_IN_FIXED_PLACES = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rb"\)(?: const)? (%b)(?=\s*+(?:\{|= *0))" % _MACRO,  # void f() NO_THROW {
        rb"\) (?:const|override|noexcept)\s++(%b)" % _INVOCATION,
        rb"(?:namespace|using) \w++\s++(%b)" % _INVOCATION,
        rb"\* ?(%b)\s++\w++ ?\(" % _MACRO,  # char *CALL_STYLE name(
        rb"\(([A-Z_]{3,}+) \*\w++\)\s*+\(",  # int (CALLBACK *name)(
        rb"[>*&] ?(?!const|volatile)\w++ (%b)(?=;| =)" % _INVOCATION,  # T *name GUARDED_BY(lock);
        rb"^[ \t]*+(%b%b)\s*+(?=\})" % (_MACRO, _ARGUMENTS),  # the last line in braces
        rb"^(%b)\s*+\Z" % _INVOCATION,
        rb"^(\w*(?:API|EXPORT|EXTERN|PUBLIC)\w*+\()[\w *]++(\))\s++\w",  # LIB_API(int) name
        # These are no macros, but the grammar of C++ fails on them.
        rb"^(?!return|else|if|while)\w[\w \t*]*+(\()\w++(\))\s*+\(",  # int (name)(void);
        rb"using (typename)\b",
        rb"> ?\* (= nullptr)",
    )
)
_CLASS = re.compile(rb"(?:class|struct) (?:%b(?:%b)?\s++)*+(\w+)" % (_MACRO, _ARGUMENTS))
_NEVER_AFTER_A_TYPE = (b"~", b"explicit", b"template")


def find(code: bytes) -> Iterator[Span]:
    """`code` has no comments, strings or directives."""
    classes = set(_CLASS.findall(code))
    spans = [
        Span(*match.span(group + 1))
        for pattern in _IN_FIXED_PLACES
        for match in pattern.finditer(code)
        for group in range(pattern.groups)
    ]
    code = blank(code, spans)
    for match in _BEFORE_A_DECLARATION.finditer(code):
        if _is_no_type(match, classes):
            spans.append(Span(*match.span("macro")))
    yield from spans
    code = blank(code, spans)
    for run in _RUN_OF_WORDS.finditer(code):
        words = list(_WORD.finditer(code, *run.span("words")))
        if not any(word[0] in _OTHER_KEYWORDS for word in words[:-1]):
            yield from (Span(*word.span()) for word in _extra_words(words, run))


def _is_no_type(match: re.Match[bytes], classes: set[bytes]) -> bool:
    """Whether the macro stands before a whole declaration, or is a statement with no `;`."""
    following = match["next"]
    if following.startswith(_NEVER_AFTER_A_TYPE) or (match["call"] and following in classes):
        return True
    starts_function = match["call"] and not following.isupper() and following not in KEYWORDS
    if match["arguments"]:  # `API(int) size(void)` gives the result, and `STACK_OF(X) all` a type
        is_followed_by_name = match.string.startswith((b";", b" =", b","), match.end("next"))
        return not starts_function and (not is_followed_by_name or following in KEYWORDS)
    return b"\n" in match["gap"] and not starts_function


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

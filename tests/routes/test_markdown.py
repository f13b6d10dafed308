"""Headings and first sentences, as a reader of the rendered page would see them."""

import pytest

from ragnav_lsp.knowledge.markdown import first_sentence, sections


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("# A\n````md\n```\n# code\n```\n````\n## B", ["A", "B"]),
        ("# A\n~~~\n# code\n~~~\n## B", ["A", "B"]),
        ("# A\n```\n<!--\n```\n## B", ["A", "B"]),
        ("# A\n<!--\n## hidden\n-->\n## B <!-- why -->", ["A", "B"]),
        ("# C#\n##Status\n", ["C#", "Status"]),
        ("A\n=\n\nDate: today\nStatus: Accepted\n---\n> # quoted", ["A"]),
    ],
)
def test_headings(text, headings):
    assert [section.heading for section in sections(text)[1:]] == headings


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("# A\n\n```sh\nmake\n\nmake test\n```\n\nSells tickets. More.", "Sells tickets."),
        ("[![CI](a.svg)](b)\n\n[b]: https://example.org\n\nSells tickets.", "Sells tickets."),
        ("Sells [**cheap** tickets](a_(b).md).", "Sells cheap tickets."),
        (
            "Pass `**kwargs` to __init__ as *one* dict.",
            "Pass `**kwargs` to __init__ as *one* dict.",
        ),
        ("Ferry\n~~~~~\n\n.. image:: a.png\n\nSells tickets.", "Sells tickets."),
    ],
)
def test_first_sentence(text, sentence):
    assert first_sentence(text) == sentence

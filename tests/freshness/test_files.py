"""Files as people really save and name them, and the limits on them."""

import codecs
import os
import resource
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsp_client import Client
from markers import ask_both
from stress import PAIR, USES, built, cli, cli_json, obey_permissions, status, uses

from ragnav_lsp import ArgumentError, Navigator, RagNavError, limits
from ragnav_lsp.results import Cursor
from ragnav_lsp.snapshot.text import decode, encode

CALLS = {
    "a.py": ("def target(): ...", "# {}", 's = "{}"; target()'),
    "a.ts": ("function target() {}", "// {}", 's = "{}"; target()'),
    "a.go": ("package a; func target() {}", "// {}", 'var s, t = "{}", target'),
    "a.rs": ("fn target() {}", "// {}", 'fn f() {{ "{}"; target() }}'),
}
SAVED = {
    "an emoji": ("😀", lambda text: text.encode()),
    "a form feed": ("\f", lambda text: text.encode()),
    "a line separator": ("a\u2028", lambda text: text.encode()),
    "CRLF": ("é", lambda text: text.replace("\n", "\r\n").encode()),
    "a lone CR": ("é", lambda text: text.replace("\n", "\r").encode()),
    "a BOM": ("é", lambda text: codecs.BOM_UTF8 + text.encode()),
    "latin-1": ("é", lambda text: text.encode("latin-1")),
    "UTF-16": ("😀", lambda text: text.encode("utf-16")),
    "UTF-16 with no mark": ("é", lambda text: text.encode("utf-16-be")),
}


@pytest.mark.parametrize("how", SAVED)
def test_positions_are_those_that_the_editor_shows(repo, how):
    odd, save = SAVED[how]
    lines = {
        path: [first, *(line.format(odd) for line in rest)]
        for path, (first, *rest) in CALLS.items()
    }
    repo.write({path: save("\n".join(rows) + "\n") for path, rows in lines.items()}).commit()
    built(repo.root)
    with Navigator(repo.root) as navigator:
        for path, (first, _, last) in lines.items():
            column = len(last[: last.index("target")].encode("utf-16-le")) // 2
            (use,) = navigator.references(Cursor(path, 0, first.index("target"))).items
            assert (use.line, use.column, use.end_column) == (2, column, column + 6)
            (home,) = navigator.definition(Cursor(path, 2, column + 5)).items
            assert (home.line, home.column) == (0, first.index("target"))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "Größe: 5 € – “günstig”"),  # noqa: RUF001
        ("gbk", "返回用户的订单总额"),
        ("shift_jis", "注文の合計を表示する表"),  # the last byte is a backslash
        ("cp1251", "Возвращает сумму заказа"),
    ],
)
def test_a_legacy_encoding_reads_as_it_was_written(repo, encoding, words):
    line = f'int f() {{ puts("{words}"); target(); }}'
    repo.write({"a.c": f"void target() {{}}\n// {words}\n{line}\n".encode(encoding)}).commit()
    (use,) = ask_both(repo.root, lambda n: n.where_used("target")).items
    assert (use.line, use.column, use.text) == (3, line.index("target") + 1, line)


MISLEADING = [
    *("BM25 = 1\n", "MZ", "# coding: cp037\n", "# coding: latin-1\n", "# coding: utf-16\n"),
    *(
        '<meta charset="shift_jis">\\~',
        "\x1b$B$a\x1b(B",
        "~{<:Ky2;S{~}",
        "a+AGkAZAB4-1",
        " " * 300_000,
    ),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.sampled_from(["", *MISLEADING]), st.text(st.characters(codec="utf-8", min_codepoint=1)))
def test_valid_utf8_is_never_misread(start, rest):
    assert decode((start + rest).encode()) == encode(start + rest)


def test_one_long_literal_is_not_minified_code(repo):
    literal = "a=f(1);&b=g(2)," * 20_000
    repo.write(
        {
            "A.java": f'class A {{ int target(){{}}\nString s = "{literal}";\nint n=target(); }}',
            "a.py": f"def target(): ...\nx = [{'(1, 2),' * 12_000}]; target()",
        }
    ).commit()
    found = ask_both(repo.root, lambda n: n.where_used("target"))
    assert {(use.file, use.line) for use in found.items} == {("a.py", 2), ("A.java", 3)}
    assert found.skipped_files == []


def test_odd_names_survive_the_protocol(repo):
    names = ["a b.py", "a#b.py", "100%20.py", "é/日本.py", "a?b.py", "-x.py", "a\nb.py", '"q".py']
    repo.write(
        {"lib.py": PAIR["lib.py"], **dict.fromkeys(names, "import lib; lib.target\n")}
    ).commit()
    assert {i.file for i in ask_both(repo.root, lambda n: n.where_used("target")).items} == {*names}
    with Client(repo.root).initialize() as client:
        for name in names:
            found = client.request("textDocument/definition", client.at(repo.root / name, 0, 17))
            assert [client.place(one) for one in found] == [("lib.py", 0, 4)]


def test_a_link_back_to_the_root_doubles_nothing(repo):
    (repo.root / "again").symlink_to(repo.root)
    (repo.root / "twin.py").symlink_to("use.py")
    repo.write(PAIR).commit()
    assert len(ask_both(repo.root, lambda n: n.where_used("target")).items) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="it needs prctl")
def test_what_cannot_be_read_is_named_in_the_answer(repo):
    repo.write(
        {**PAIR, "secret.py": "target", "secret.txt": "target", "shut/a.py": "", "a.png": b"\0\0\1"}
    )
    os.mkfifo(repo.root / "pipe.py")
    for path in ("secret.py", "secret.txt", "shut"):
        (repo.root / path).chmod(0)

    def skipped(*words):
        result = cli_json(repo.root, *words, preexec_fn=obey_permissions)
        return {one["file"]: one["reason"] for one in result["skipped_files"]}

    assert skipped("status").keys() == {"pipe.py", "secret.py", "shut/"}
    assert skipped("where-used", "target") == skipped("status")
    assert "Permission denied" in skipped("search", "target")["secret.txt"]
    assert b"Not seen: pipe.py" in cli(repo.root, "lineage", "target").stderr
    (repo.root / "shut").chmod(0o755)


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def test_files_past_a_limit_are_listed_and_the_rest_are_served(repo):
    past = {
        "bundle.js": ("function target(){};" * 160_000, "larger than 2 MB"),
        "wide.py": ("target();" * limits.LINE_LENGTH, "minified"),
        **{
            f"deep.{suffix}": (start + "(\n" * 50_000 + "target" + ")\n" * 50_000, "nests")
            for suffix, start in (("py", "x = "), ("ts", "x = "), ("go", "package a\nvar x = "))
        },
    }
    repo.write({**PAIR, **{path: text for path, (text, _) in past.items()}})
    repo.write({"deep.rs": "fn f() " + "{ a;\n" * 50_000 + "}\n" * 50_000}).commit()
    with open(repo.root / "huge.log", "wb") as huge:
        huge.write(b"text\n" * 2000)
        huge.truncate(5 << 30)
    skipped = cli_json(repo.root, "build-graph", preexec_fn=capped)["skipped_files"]
    reasons = {one["file"]: one["reason"] for one in skipped}
    assert all(cause in reasons[path] for path, (_, cause) in past.items())
    assert "nests" in reasons["deep.rs"]
    found = cli_json(repo.root, "where-used", "target", preexec_fn=capped)
    assert [(item["file"], item["line"]) for item in found["items"]] == USES
    assert [one["file"] for one in found["skipped_files"]] == ["deep.py", "wide.py"]
    searched = cli_json(repo.root, "search", "nowhere", preexec_fn=capped)
    assert "huge.log" in [one["file"] for one in searched["skipped_files"]]


def test_both_sources_name_the_same_skipped_files(repo):
    deep = "[\n" * 2001 + "{}" + "]\n" * 2001
    repo.write({**PAIR, "a.py": deep.format("target"), "b.py": deep.format("other")}).commit()
    found = ask_both(repo.root, lambda n: n.where_used("target"))
    assert [one.file for one in found.skipped_files] == ["a.py"]


def test_long_chains_are_no_nesting(repo):
    repo.write(
        {
            "a.py": "def target(): ...\nx = (1" + "\n+ target()" * 3000 + ")",
            "a.ts": "function target() {}\nif (a) {}" + "\nelse if (a || b) target()" * 3000,
        }
    ).commit()
    assert built(repo.root).skipped_files == []
    with Navigator(repo.root) as navigator:
        assert navigator.where_used("target").total == 6000


def test_too_many_files_are_refused_until_some_are_left_out(repo, monkeypatch):
    monkeypatch.setattr(limits, "FILES", 50)
    repo.write({**PAIR, **{f"heap/{n}.txt": "" for n in range(60)}})
    assert "more than 50 files" in status(repo.root).reason
    with Navigator(repo.root) as navigator:
        with pytest.raises(RagNavError, match="exclude"):
            uses(navigator)
        repo.write({".ragnav.toml": b"\xef\xbb\xbfexclude = ['heap/',]\r\n"})
        assert uses(navigator) == USES


@pytest.mark.parametrize(
    "question",
    [
        lambda n: n.search("x" * (limits.QUERY_LENGTH + 1)),
        lambda n: n.symbols("x" * (limits.QUERY_LENGTH + 1)),
        lambda n: n.route("x" * (limits.QUERY_LENGTH + 1)),
        lambda n: n.where_used("x" * (limits.QUERY_LENGTH + 1)),
        lambda n: n.lineage("x", depth=limits.LINEAGE_DEPTH + 1),
    ],
)
def test_an_argument_past_a_limit_is_refused(repo, question):
    with Navigator(repo.root) as navigator, pytest.raises(ArgumentError, match=r"2,?000|50"):
        question(navigator)

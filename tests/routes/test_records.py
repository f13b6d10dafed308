"""Our own records: their life, their format, and what must never be lost."""

import getpass
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from knowledge_files import problems, record, stops

from ragnav_lsp import ArgumentError, Navigator, RagNavError

TESTER = "Tester <tester@example.invalid>"
NOTE = ".palace/records/note.md"


@pytest.fixture
def navigator(repo):
    with Navigator(repo.root) as navigator:
        yield navigator


def undated(text):
    return re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", "NOW", text)


def test_only_an_approved_record_reaches_a_route(repo, navigator):
    good, bad = navigator.store("Tide first"), navigator.store("Tide last")
    assert {item.id for item in navigator.proposals().items} == {good.id, bad.id}
    assert stops(repo.root, "tide") == []
    assert navigator.approve(good.id).reviewed_by == TESTER
    assert navigator.reject(bad.id).status == "rejected"
    assert stops(repo.root, "tide") == [good.id]
    assert navigator.proposals().items == []
    with pytest.raises(ArgumentError, match="is already rejected by Tester"):
        navigator.approve(bad.id)


def test_the_file_of_a_record(repo, navigator):
    stored = navigator.store("Mind\n---\nthe gap", "learning", "file", "./a: b.py", direct=True)
    assert undated((repo.root / stored.file).read_text()) == (
        f"---\nformat: 1\nid: {stored.id}\nkind: learning\nstatus: approved\nscope: file\n"
        f'scope_path: "a: b.py"\nconfidence: 0.7\ncreated_by: "{TESTER}"\ncreated_at: NOW\n'
        f'reviewed_by: "{TESTER}"\nreviewed_at: NOW\n---\n\nMind\n---\nthe gap\n'
    )
    assert (stored.content, stored.scope_path) == ("Mind\n---\nthe gap", "a: b.py")
    assert os.listdir(repo.root / ".palace/records") == [f"{stored.id}.md"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_approving_keeps_hand_edits_and_unknown_fields(repo, navigator, encoding):
    text = "---\r\n# ask Zoë\r\nStatus: Proposed  # soon\r\nreviewed_by:\r\ntags:\r\n  - a\r\n"
    body = "---\r\nCafé \u2019 prices  \r\n\r\n"
    repo.write({NOTE: (text + body).encode(encoding)})
    navigator.approve("note")
    text = text.replace("Proposed", "approved").replace("by:", f'by: "{TESTER}"')
    written = (repo.root / NOTE).read_bytes().decode(encoding)
    assert undated(written) == f"{text}reviewed_at: NOW\r\n{body}"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": 2}, "its format is 2, and this release reads up to 1. Upgrade ragnav-lsp"),
        ({"kind": "idea"}, "its kind is 'idea', which is not one of decision, learning"),
        ({"scope": "room"}, "its scope is room, so it needs a scope_path"),
        ({"confidence": 80}, "its confidence is '80', but must be from 0 to 1"),
        ({"id": "[a, b]"}, "its id must be one value"),
        ({"Status": "approved"}, "it has the field Status twice"),
        ({"title": "a: b"}, "line 3 is not valid YAML"),
        ({"<<<<<<< HEAD": ""}, "it has a merge conflict"),
    ],
)
def test_a_record_that_cannot_be_read_is_named_and_left_alone(repo, navigator, fields, cause):
    files = record("note", "Tide", status="proposed", **fields)
    repo.write(files | record("sound", "Tide"))
    (problem,) = problems(repo.root)
    assert problem.startswith(f"{NOTE}:3: This record is left out: {cause}")
    assert stops(repo.root, "tide") == ["sound"]
    with pytest.raises(ArgumentError, match=re.escape(cause)):
        navigator.approve("note")
    assert (repo.root / NOTE).read_text() == files[NOTE]


def test_tabs_and_no_break_spaces_count_as_spaces(repo):
    repo.write({NOTE: "---\nstatus:\tapproved\nkind:\xa0learning\n---\nTide\n"})
    assert stops(repo.root, " ") == ["note"]


def test_a_copied_record_is_reported(repo):
    repo.write(record("note", "Tide") | record("copy", "Tide", id="note"))
    assert [p.endswith("also has the id note.") for p in problems(repo.root)] == [True, True]


def test_a_record_with_unsaved_changes_is_not_decided(repo, navigator):
    repo.write(record("note", "Saved", status="proposed"))
    navigator.set_buffer(NOTE, record("note", "Typed", status="proposed")[NOTE])
    with pytest.raises(RagNavError, match="unsaved changes"):
        navigator.approve("note")


def test_of_two_verdicts_at_once_only_one_stands(navigator):
    proposed = navigator.store("Tide")
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(f, proposed.id) for f in (navigator.approve, navigator.reject) * 3]
    assert sum(attempt.exception() is None for attempt in tries) == 1


def test_without_an_identity_or_git_the_login_name_is_noted(navigator, monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    assert navigator.store("One").created_by == getpass.getuser()
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert navigator.store("Two").created_by == getpass.getuser()


def test_storing_warns_if_git_ignores_the_record(repo, navigator):
    assert navigator.store("One").message == ""
    repo.write({".gitignore": ".palace/\n"})
    assert navigator.store("Two").message.startswith("Git ignores .palace/records/d_")


def test_nothing_is_written_through_a_link(repo, navigator, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.root / ".palace").symlink_to(tmp_path / "outside")
    with pytest.raises(RagNavError, match=r"\.palace is a symbolic link"):
        navigator.store("Tide")
    assert os.listdir(tmp_path / "outside") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"content": " "}, "content must be"),
        ({"kind": "idea"}, "kind must be"),
        ({"scope": "room"}, "scopePath is required"),
        ({"scope_path": "a.py"}, "scopePath needs a scope"),
        ({"scope": "file", "scope_path": "../a.py"}, "lies outside the repository"),
        ({"confidence": 1.5}, "confidence must be"),
    ],
)
def test_a_wrong_record_is_not_stored(repo, navigator, arguments, message):
    with pytest.raises(ArgumentError, match=message):
        navigator.store(**{"content": "Tide"} | arguments)
    assert not (repo.root / ".palace").exists()

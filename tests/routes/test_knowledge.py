"""Rooms, memory.db and architecture decision records, as teams really keep them."""

import os
import shutil
from contextlib import closing

import pytest
from knowledge_files import FERRY, insert, memory, problems, record, room, stops, v1

from ragnav_lsp import Navigator

PIER = ".palace/rooms/pier.jsonc"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_room_may_have_comments_trailing_commas_and_any_key_case(repo, encoding):
    text = """# one
        { /* two "
        */ "Name": "pier", "SUMMARY": "caf\u00e9 // #1, ]", // three
        "entry_points": ["tickets/",], }""".replace("\n", "\r\n")
    result = v1(repo.write(FERRY | {PIER: text.encode(encoding)}).root, "pier")
    assert [node.id for node in result.nodes] == ["pier", "tickets/"]
    assert (result.titles, result.problems) == ({"pier": "caf\u00e9 // #1, ]"}, [])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('/*\n*/ {\n"name" 1}', 3, "it is not valid JSON (expecting ':' delimiter at line 3"),
        ('{\n"entryPoints": [1]}', 2, "entryPoints must be a list of strings"),
        ("[]", 1, "it must hold one object"),
        ("// soon", 1, "it is empty"),
        ("[" * 100_000, 1, "it nests too deeply"),
        ("\0\1\2\0\0\0", 1, "it is binary"),
    ],
    ids=range(6),
)
def test_a_broken_room_is_named_and_the_rest_load(repo, text, line, cause):
    repo.write({PIER: text} | room("quay"))
    (problem,) = problems(repo.root)
    assert problem.startswith(f"{PIER}:{line}: This room is left out: {cause}")
    assert stops(repo.root, "quay pier") == ["quay"]


def test_entry_points_that_are_gone_or_outside_are_reported(repo):
    repo.write(FERRY | room("pier", "", "./tickets", "gone.py", "../up.py"))
    assert stops(repo.root, "pier") == ["pier", "./tickets", "gone.py"]
    gone, outside = problems(repo.root)
    assert gone == f"{PIER}:6: The entry point gone.py does not exist."
    assert outside.startswith(f"{PIER}:7: The entry point ../up.py is left out")
    assert problems(repo.write({"gone.py": ""}).root) == [outside]


def test_links_and_pipes_are_not_followed(repo, tmp_path):
    (tmp_path / "other.jsonc").write_text('{"name": "pier"}')
    repo.write(room("quay"))
    (repo.root / PIER).symlink_to(tmp_path / "other.jsonc")
    os.mkfifo(repo.root / ".palace/memory.db")
    assert stops(repo.root, "pier quay") == ["quay"]
    assert [problem.rpartition(": ")[2] for problem in problems(repo.root)] == [
        "memory.db is not a regular file.",
        f"{PIER} is a symbolic link.",
    ]


@pytest.mark.parametrize("watch", [False, True])
def test_every_write_and_buffer_is_seen_though_git_ignores_the_folder(repo, watch):
    repo.write({".gitignore": ".palace/\n"}).commit()
    with Navigator(repo.root, watch=watch) as navigator:

        def titles():
            return navigator.route("pier", rule="v1.0").titles

        assert titles() == {}
        for number in range(10):
            repo.write(room("pier", str(number)))
            assert titles() == {"pier": str(number)}
        navigator.set_buffer(PIER, '{"summary": "typed"}')
        navigator.set_buffer(*record("new", "Paint the pier").popitem())
        assert titles() == {"pier": "typed", "new": "Paint the pier"}
        navigator.drop_buffer(PIER)
        shutil.rmtree(repo.root / ".palace")
        assert titles() == {"new": "Paint the pier"}


@pytest.mark.parametrize("version", [0, 1, 2, 3, 4, 7, 9])
def test_every_schema_version_is_read_and_left_as_it_was(repo, version):
    with closing(memory(repo.root, version)) as db:
        insert(db, "learnings", id="learnt", content="tide", confidence=0.9)
        if version >= 1:
            insert(db, "decisions", id="decided", content="tide")
            insert(db, "decisions", id="replaced", content="tide", status="superseded")
        if version >= 4:
            insert(db, "decisions", id="legacy", content="tide", authority="legacy_approved")
            insert(db, "decisions", id="unreviewed", content="tide", authority="proposed")
    before = (repo.root / ".palace/memory.db").read_bytes()
    expected = ["learnt"] + ["decided"] * (version >= 1) + ["legacy"] * (version >= 4)
    assert stops(repo.root, "tide") == expected
    assert os.listdir(repo.root / ".palace") == ["memory.db"]
    assert (repo.root / ".palace/memory.db").read_bytes() == before


def test_rows_still_in_the_log_are_seen(repo, tmp_path):
    crashed = tmp_path / "crashed/.palace"
    with closing(memory(repo.root)) as db:
        insert(db, "decisions", id="logged", content="tide")
        assert stops(repo.root, "tide") == ["logged"]
        shutil.copytree(repo.root / ".palace", crashed, ignore=shutil.ignore_patterns("*-shm"))
    before = {file.name: file.read_bytes() for file in crashed.iterdir()}
    assert before["memory.db-wal"]
    assert stops(crashed.parent, "tide") == ["logged"]
    assert {file.name: file.read_bytes() for file in crashed.iterdir()} == before


def test_a_damaged_database_is_named_and_the_rest_load(repo):
    repo.write({".palace/memory.db": "rubbish" * 100} | room("pier"))
    assert stops(repo.root, "pier") == ["pier"]
    assert problems(repo.root) == [
        ".palace/memory.db:1: This database is left out: "
        "it cannot be read (file is not a database)."
    ]


@pytest.mark.parametrize(
    ("top", "in_force"),
    [
        ("# 4. Sail at dawn\n\nDate: 2024-05-01\n\n## Status\n\nAccepted", True),
        ("Sail at dawn\n===\n\nStatus\n---\n\n**ACCEPTED** on 1 May", True),
        ("---\nstatus: 'accepted'\ndeciders: @ann\n---\n# Sail at dawn", True),
        ("# ADR-004: Sail at dawn\n\n* **Status:** accepted\n* Date: 2024-05-01", True),
        ("#\xa0Sail\xa0at dawn\n\nStatus:\xa0Accepted", True),
        ("# Sail at dawn\n\n| Status | Accepted |\n|---|---|", True),
        ("# Sail at dawn\n## Status\nAccepted\n\nSupersedes [Deprecated boats](2.md)", True),
        ("# Sail at dawn\n## Status\n2024-05-01 proposed\n\n2024-06-01 accepted", True),
        ("# Sail at dawn\n## Status\nAccepted\n\nSuperseded by [9](9.md)", False),
        ("# Sail at dawn\n## Status\n~~Accepted~~ Rejected", False),
        ("# Sail at dawn\n## Status\nAccepted, then reversed", False),
        ("# Sail at dawn\n## Status\nNot accepted", False),
        ("# Sail at dawn\n## Status\n<!-- Accepted -->\nProposed", False),
        ("# Sail at dawn\n## Status\nProposed | Accepted | Rejected", False),
        ("---\nstatus: superseded by ADR-9\n---\n# Sail at dawn", False),
    ],
)
def test_only_an_accepted_adr_is_authoritative(repo, top, in_force):
    path = "docs/adr/0004 dawn.md"
    repo.write({path: f"{top}\n\n## Context\n\nFog.\n\n## Decision\n\nWe leave early.\n"})
    result = v1(repo.root, "early")
    assert (result.titles, result.problems) == ({path: "Sail at dawn"} if in_force else {}, [])


def test_adrs_are_found_in_the_usual_folders(repo):
    found = ["doc/architecture/decisions/1.md", "ours/1.md", "web/docs/ADRs/1.md"]
    others = ["docs/adr/template.md", "docs/adr/README.md", "vendor/x/adr/1.md", "docs/1.md"]
    repo.write(dict.fromkeys(found + others, "# Dawn\nStatus: Accepted\n") | {".adr-dir": "ours\n"})
    assert stops(repo.root, "dawn") == found


def test_an_adr_with_no_title_goes_by_the_whole_name_of_its_file(repo):
    repo.write({"adr/use-node.js.md": "Status: Accepted\n\n## Context\n\nFog.\n"})
    assert v1(repo.root, "node").titles == {"adr/use-node.js.md": "use-node.js"}


def test_adrs_without_a_status_are_reported_once(repo):
    repo.write({f"adr/{n}.md": "# Dawn\n## Decision Outcome\nYes\n" for n in range(3)})
    (problem,) = problems(repo.root)
    assert problem.startswith("adr/0.md:1: ") and problem.endswith("The same goes for 2 more.")

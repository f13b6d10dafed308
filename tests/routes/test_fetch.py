"""What each kind of fetch_ref leads to."""

import pytest
from knowledge_files import FERRY, record, room
from markers import ask_both

from ragnav_lsp import ArgumentError, Navigator
from ragnav_lsp.results import Location, to_json


@pytest.fixture
def ferry(repo):
    repo.write(FERRY).commit()
    return repo


def page(repo, ref):
    with Navigator(repo.root) as navigator:
        return navigator.fetch(ref).markdown


def test_a_file_is_outlined(ferry):
    result = ask_both(ferry.root, lambda n: n.fetch("explore_file --file tickets/fares.py"))
    assert result.location == Location("tickets/fares.py", 1, 1)
    assert result.markdown.splitlines()[2:] == [
        "- class `Fare`, lines 1-8: What one crossing costs.",
        "  - method `price(self, deck: str) -> int`, lines 4-8",
        "- constant `PEAK`, line 11",
    ]


def test_an_outline_reads_signatures_and_comments_as_the_hover_does(repo):
    text = "package quay\n\n// Moor ties up. It waits.\nfunc Moor(\n\tboat string, // any\n) {}\n"
    outline = page(repo.write({"quay.go": text}), "explore_file --file quay.go")
    assert "- function `Moor(boat string)`, lines 4-6: Moor ties up." in outline


@pytest.mark.parametrize("path", ["harbour/tide table.py", '"./harbour/tide table.py"'])
def test_a_path_may_hold_spaces(ferry, path):
    assert "`high_water(day)" in page(ferry, f"explore_file --file {path}")


def test_a_folder_is_outlined(ferry):
    result = ask_both(ferry.root, lambda n: n.fetch("explore_file --file tickets/"))
    assert "location" not in to_json(result)
    assert result.markdown == (
        "# `tickets/`\n\nSells and checks tickets.\n\n"
        "- `tickets/__init__.py`\n- `tickets/fares.py`: `Fare`, `PEAK`\n"
    )


def test_a_path_with_no_outline_says_why(ferry, tmp_path):
    (tmp_path / "secret.py").write_text("def hidden(): ...\n")
    (ferry.write({"logo.png": b"\0\0"}).root / "link.py").symlink_to(tmp_path / "secret.py")
    assert "does not exist" in page(ferry, "explore_file --file gone.py")
    assert "has no outline" in page(ferry, "explore_file --file logo.png")
    assert page(ferry, "explore_file --file link.py").endswith("link.py is a symbolic link.\n")
    for path in ("../secret.py", "tickets/../../secret.py", tmp_path / "secret.py"):
        with pytest.raises(ArgumentError, match="outside the repository"):
            page(ferry, f"explore_file --file {path}")


def test_rooms_are_derived_until_one_is_written(ferry):
    ferry.write({"harbour/README.md": "# Harbour\n\n![](x.png)\n\nBerths and\ntides. More.\n"})
    ferry.write({"src/boats/hull.py": "", "tests/test_hull.py": ""})
    assert page(ferry, "explore_rooms").splitlines()[4:] == [
        "- `harbour/`: Berths and tides.",
        "- `src/boats/`",
        "- `tickets/`: Sells and checks tickets.",
    ]
    assert page(ferry.write(room("pier", "Boarding", "harbour/")), "explore_rooms") == (
        "# Rooms\n\n## pier\n\nBoarding\n\n"
        "- Entry points: `harbour/`\n- Written in `.palace/rooms/pier.jsonc`\n"
    )


def test_a_large_repository_gets_few_rooms(repo):
    repo.write({f"app/p{a}/q{b}/m.py": "" for a in range(30) for b in range(15)})
    assert page(repo, "explore_rooms").splitlines()[4:] == sorted(
        f"- `app/p{a}/`" for a in range(30)
    )


def test_recall_by_id_ignores_the_status_and_by_query_does_not(repo):
    repo.write(record("kept", "Tide tables are cached", kind="learning", confidence="90%"))
    repo.write(record("old", "Tide tables are printed", kind="learning", status="obsolete"))
    assert "- Status: obsolete (not in force)" in page(repo, "recall --id old")
    found = page(repo, "recall --query tables TIDE")
    assert "- Confidence: 90%" in found and "printed" not in found
    with Navigator(repo.root) as navigator:
        assert navigator.recall(query="tables TIDE").markdown == found
        assert "No approved decision matches" in navigator.recall_decisions(query="tide").markdown


def test_an_adr_is_recalled_whole(repo):
    text = "# Dawn\n\nStatus: Accepted\n\n## Context\n\nFog."
    assert text in page(repo.write({"adr/1 a.md": text}), "recall_decisions --id adr/1 a.md")


@pytest.mark.parametrize(
    "ref", ["", "rm -rf", "explore_file", "explore_file --file  ", "recall --id ../../x"]
)
def test_a_wrong_reference_is_refused(ferry, ref):
    with pytest.raises(ArgumentError, match=r"^(ref|id)\b"):
        page(ferry, ref)

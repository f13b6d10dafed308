"""Rule v1.0, oddities included."""

from contextlib import closing

import pytest
from knowledge_files import FERRY, insert, memory, record, room, stops, v1
from markers import ask_both

from ragnav_lsp import ArgumentError
from ragnav_lsp.results import to_json


def test_a_route_orders_every_kind_by_score_and_then_by_id(repo):
    repo.write(FERRY | room("fares", "What we charge", "tickets/fares.py", "harbour/"))
    repo.write(record("pact", "Fares are in cents"))
    repo.write(record("tip", "Round fares down", kind="learning", confidence=0.875)).commit()
    result = to_json(ask_both(repo.root, lambda n: n.route("FARES", rule="v1.0")))
    assert [tuple(node.values()) for node in result["nodes"]] == [
        (1, "room", "fares", "Room name matches intent", "explore_rooms"),
        (2, "learning", "tip", "High-confidence learning (88%)", "recall --id tip"),
        (3, "file", "harbour/", "Room entry point", "explore_file --file harbour/"),
        (4, "decision", "pact", "Decision content matches intent", "recall_decisions --id pact"),
        (5, "file", "tickets/fares.py", "Room entry point", "explore_file --file tickets/fares.py"),
    ]
    assert result["meta"] == {"rule_version": "v1.0", "node_count": 5}
    assert stops(repo.root, "fares", max_nodes=2) == ["fares", "tip"]


def test_a_confident_learning_needs_no_matching_word(repo):
    repo.write(record("sure", "a", kind="learning", confidence=0.7))
    repo.write(record("unsure", "b", kind="learning", confidence=0.69))
    assert stops(repo.root, " ") == ["sure"]
    assert stops(repo.root, " ", min_learning_confidence=0.5) == ["sure", "unsure"]


def test_the_scope_chain_takes_the_room_with_the_longest_entry_point(repo):
    repo.write(room("all", "", "tickets/") | room("b", "", "fares.py", "tickets/f"))
    repo.write(room("c", "", "tickets/f") | record("everywhere", "cash"))
    for name in ("all", "b", "c", "harbour"):
        repo.write(record(f"in-{name}", "cash", scope="room", scope_path=name))
    repo.write(record("here", "cash", scope="file", scope_path="tickets/fares.py"))

    def around(scope, path):
        return stops(repo.root, "cash", scope=scope, scope_path=path)

    assert around("palace", "") == ["everywhere"]
    assert around("file", "tickets/fares.py") == ["everywhere", "here", "in-b", "tickets/fares.py"]
    assert around("file", "harbour/x.py") == ["everywhere", "in-harbour", "harbour/x.py"]
    assert around("room", "") == ["everywhere", "in-all", "in-b", "in-c", "in-harbour"]


def test_only_twenty_records_and_a_thousand_bytes_are_looked_at(repo):
    with closing(memory(repo.root)) as db:
        insert(db, "decisions", id="oldest", content="anchor", created_at="2001")
        for number in range(19):
            insert(db, "decisions", id=f"d{number}", content="filler", created_at="2002")
        assert stops(repo.root, "anchor") == ["oldest"]
        insert(db, "decisions", id="long", content="buoy" + "é" * 497 + "anchor", created_at="2003")
    assert stops(repo.root, "anchor") == []
    assert stops(repo.root, "buoy") == ["long"]


def test_words_are_split_and_lowered_as_go_does(repo):
    repo.write(room("pier"))
    assert stops(repo.root, "x\u00a0P\u0130ER") == ["pier"]
    assert stops(repo.root, "x\x1fpier pier,") == []


def test_an_empty_route_says_so(repo):
    assert v1(repo.root, "kraken").message.startswith("No room or record matches 'kraken'.")
    assert v1(repo.write(room("pier")).root, "pier", max_nodes=0).nodes == []


@pytest.mark.parametrize(
    ("intent", "arguments", "message"),
    [
        ("", {}, "Missing required parameter: intent"),
        ("x", {"scope": "File"}, "Invalid scope: must be 'file', 'room', or 'palace'"),
        ("x", {"scope": "file"}, "scopePath is required when scope is 'file'"),
        ("x", {"max_nodes": -1}, "maxNodes must be a whole number of at least 0."),
        ("x", {"min_learning_confidence": 70}, "minLearningConfidence must be a number from 0 to"),
    ],
)
def test_a_wrong_argument_is_refused(repo, intent, arguments, message):
    with pytest.raises(ArgumentError, match=message):
        v1(repo.root, intent, **arguments)

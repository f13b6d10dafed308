"""A new process takes parsed records from the store, and still sees every change."""

import json
import os
import subprocess
import sys
import time

from knowledge_files import record

from ragnav_lsp.snapshot.stamps import UNTRUSTED, stamp_of, trusted
from ragnav_lsp.store.location import cache_folder

ASK = """
import json, sys
from ragnav_lsp import Navigator
with Navigator(".") as navigator:
    titles = navigator.route("dawn", rule="v1.0").titles
print(json.dumps([sorted(titles.values()), "markdown_it" in sys.modules]))
"""
ADR = {"docs/adr/1.md": "# Sail at dawn\n\nStatus: Accepted\n"}


def ask(repo):
    """The titles that a new process finds, and whether it had to parse a record."""
    while any(trusted(stamp_of(file)) == UNTRUSTED for file in repo.root.rglob("*.md")):
        time.sleep(0.02)  # a file this young is never cached
    return json.loads(subprocess.check_output([sys.executable, "-c", ASK], cwd=repo.root))


def test_records_are_parsed_once_and_again_after_any_change(repo):
    repo.write(ADR | record("a", "Fish at dawn.") | record("b", "Rest at dawn."))
    titles = ["Fish at dawn.", "Rest at dawn.", "Sail at dawn"]
    assert ask(repo) == [titles, True]
    assert ask(repo) == [titles, False]

    file = repo.root / ".palace/records/a.md"
    before = file.stat()
    repo.write(record("a", "Swim at dawn."))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ask(repo) == [["Rest at dawn.", "Sail at dawn", "Swim at dawn."], True]
    file.unlink()
    assert ask(repo) == [["Rest at dawn.", "Sail at dawn"], False]


def test_a_damaged_store_costs_only_the_parsing(repo):
    repo.write(ADR)
    ask(repo)
    (store,) = cache_folder().glob("*/*.db")
    store.write_bytes(b"garbage" * 1000)
    assert ask(repo) == [["Sail at dawn"], True]

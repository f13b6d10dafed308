"""Seeded mutations of everything that we parse. `RAGNAV_TEST_EXAMPLES` asks for more of them."""

import contextlib
import os
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markers import Fixture, units

from ragnav_lsp import Navigator, RagNavError
from ragnav_lsp.facts.encoded import Facts
from ragnav_lsp.facts.position import column_of, line_of
from ragnav_lsp.languages import LANGUAGES, language_of
from ragnav_lsp.languages.extraction.run import FAULT, extract
from ragnav_lsp.results import Cursor
from ragnav_lsp.snapshot.text import decode, encode

ROUNDS = int(os.environ.get("RAGNAV_TEST_EXAMPLES", 100))
seeded = settings(max_examples=ROUNDS, derandomize=True, database=None, deadline=None)
NOISE = [*"(){}[]<>.,;:=*&|'\"`#@$\\\n\t", "😀", "é", "=>", "::", "/*", "<?php "]


def samples():
    """The files in the fixtures of the language tests."""
    for test in sorted(Path(__file__).parents[1].glob("languages/test_*.py")):
        for text in re.findall(r'"""(\n\s+(?:#|//)- .*?)"""', test.read_text(), re.DOTALL):
            with contextlib.suppress(ValueError):
                yield from Fixture(text).files.items()


SAMPLES = list(samples())


def mutated(text, chance, others=()):
    pieces = re.findall(r"\w+|\s+|.", text) or [""]
    for _ in range(chance.randint(1, 4)):
        at, size = chance.randrange(len(pieces) + 1), chance.randint(0, 3)
        donor = re.findall(r"\w+|\s+|.", chance.choice([text, *others])) or [""]
        start = chance.randrange(len(donor))
        pieces[at : at + size] = chance.choice(
            [[], [chance.choice(NOISE)], donor[start : start + 8]]
        )
    return "".join(pieces)


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
def test_broken_sources_are_read_and_asked_about(tmp_path, language):
    kin = [t for p, t in SAMPLES if (other := language_of(p)) and other.group == language.group]
    chance, path = random.Random(language.name), "a" + language.suffixes[0]
    with Navigator(tmp_path, only_buffers=True) as navigator:
        for _ in range(ROUNDS):
            extract(language, encode(whole := chance.choice(kin)), unsaved=True)
            text = mutated(whole, chance, kin)
            facts = Facts(data := extract(language, encode(text)))
            assert data == extract(language, encode(text), unsaved=True), text
            assert FAULT not in facts.problem, text
            navigator.set_buffer(path, text)
            navigator.outline(path)
            lines = [line.encode("utf-16-le") for line in text.split("\n")]
            for name, use in facts.all_uses():
                line, column = line_of(use.position), column_of(use.position)
                if name.isidentifier() and name.isascii() and "__" not in name:
                    assert lines[line][column * 2 :].startswith(name.encode("utf-16-le")), text
                if chance.random() < 0.2:
                    cursor = Cursor(path, line, column)
                    navigator.references(cursor)
                    navigator.implementation(cursor)
                    navigator.lineage(cursor, chance.choice(["upstream", "downstream"]), 2)


@seeded
@given(st.text(st.characters(exclude_characters='"\\\r\n\0', exclude_categories=["Cs"])))
def test_columns_go_out_and_come_back(before):
    line = f's = "{before}"; target()'
    with Navigator("/", only_buffers=True) as navigator:
        navigator.set_buffer("a.py", f"def target(): ...\n{line}")
        (span,) = navigator.references(Cursor("a.py", 0, 4)).items
        (item,) = navigator.where_used(f"a.py:2:{len(line) - 7}", roles=["call"]).items
    assert (span.column, item.column) == (units(line) - 8, len(line) - 7)


@seeded
@given(st.binary())
def test_any_bytes_are_text_or_are_refused(data):
    with contextlib.suppress(RagNavError):
        assert "\r" not in decode(data).decode()


def test_broken_knowledge_and_settings_are_reported_and_never_raise(repo):
    with Navigator(repo.root) as navigator:
        record = navigator.store("Pay at the till", direct=True).file
        texts = {
            record: (repo.root / record).read_text(),
            ".palace/rooms/r.jsonc": '{"name": "till", /* c */ "entryPoints": ["a.ts",]}',
            "docs/adr/0001-pay.md": "---\nstatus: accepted\n---\n# Pay\n\n## Status\n\nAccepted\n",
            ".ragnav.toml": 'exclude = ["x/", "[a-z]*.c"]\n[references]\npossible = "never"\n',
            "tsconfig.json": '{"extends": ["./b"], "compilerOptions": {"paths": {"@/*": ["*"]}}}',
            "package.json": '{"name": "p", "exports": {"types": "./a.ts"}, "workspaces": ["*"]}',
            "go.mod": "module a\nreplace b => ./b\n",
            "pyproject.toml": '[tool.setuptools]\npackage-dir = {"" = "src"}\n',
            ".gitignore": "x/\n![a-z]*.c\n",
        }
        sources = {
            "a.ts": "import 'p'; import {pay} from '@/a'; export function pay() {}",
            "a.go": 'package a\nimport "b"\nfunc pay() { b.X() }',
            "a.py": "import b\ndef pay(): b.x()",
        }
        repo.write(sources).commit()
        chance = random.Random(9)
        for _ in range(ROUNDS):
            repo.write({path: mutated(text, chance) for path, text in texts.items()})
            navigator.status()
            navigator.proposals()
            navigator.lineage("pay")
            for node in navigator.route(
                "pay at the till", rule=chance.choice(["v1.0", "v2.0", "v3.0"])
            ).nodes:
                assert navigator.fetch(node.fetch_ref).markdown
                with contextlib.suppress(RagNavError):
                    navigator.fetch(mutated(node.fetch_ref, chance))

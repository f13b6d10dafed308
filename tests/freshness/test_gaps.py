"""An answer names the files that it could not see, and only those that may bear on it."""

import json
import time

import pytest
from markers import ask_both
from stress import built, cli, cli_json

from ragnav_lsp import Navigator
from ragnav_lsp.results import Cursor

LIB = {"lib.py": "def save(): ...\n"}


def notebook(kind):
    return json.dumps({"cells": [{"cell_type": kind, "source": ["import lib\n", "lib.save()"]}]})


REFERRING = {
    "page.html": "<p>{{ order.save }}</p>",
    "app.component.html": '<button (click)="save()">Go</button>',
    "inline.html": "<script>\nsave()\n</script>",
    "shop/templates/page.mako": "${order.save()}",
    "deploy.yaml.j2": "hook: lib.save",
    "Till.astro": "<a onclick={save} />",
    "study.ipynb": notebook("code"),
    "fast.pyx": "from lib import save",
    "serverless.yml": "handler: lib.save",
    "setup.cfg": "[options.entry_points]\nconsole_scripts = go = lib:save",
    "Makefile": "all:\n\tpython -c 'import lib; lib.save()'",
    "bin/tool": "#!/usr/bin/env python\nfrom lib import save",
    "run.sh": 'python -c "from lib import save"',
    "utf16.yml": "handler: lib.save\n".encode("utf-16"),
    "huge.py": "save()\n" + "x = 1\n" * 400_000,
    "deep.py": "(\n" * 3000 + "save" + ")\n" * 3000,
}
SILENT = {
    "README.md": "Call `save`.",
    "LICENSE": "save",
    "docs/templates/guide.txt": "{{ order.save }}",
    "locale/de.po": 'msgid "save"',
    ".palace/rooms/orders.jsonc": '{"name": "orders", "summary": "How we save"}',
    "locales/de.json": '{"save": "Speichern"}',
    "package-lock.json": '{"save": 1}',
    "fixtures/orders.json": '{"save": 1}',
    "dump.json": json.dumps(["save"] * 100_000),
    "package.json": '{"keywords": ["save"]}',
    "Form.astro": '<script>gettext("OK to save")</script>',
    "rows.csv": "save",
    "prose.html": '<button name="save" class="save">save</button>{% trans "save" %}',
    "longer.html": "{{ order.save_all }} {{ autosave }}",
    "notes.ipynb": notebook("markdown"),
    "comment.yml": "# save\na: 1",
    "sentence.yml": "help: it is wise to save your work often",
    "vendor/lib.swift": "save()",
    "own.js": "export function save() {}",
    "uses_own.js": "import { save } from './own'; save()",
    "unrelated_huge.py": "x = 1\n" * 400_000,
}


def gaps_of(result):
    return {file: gap.kind for gap in result.gaps for file in gap.files}


def test_a_file_counts_if_its_code_holds_the_name(repo):
    repo.write({**LIB, **REFERRING, **SILENT}).commit()
    result = ask_both(repo.root, lambda n: n.where_used("lib.save"))
    assert gaps_of(result) == dict.fromkeys(REFERRING, "unanalysed")
    assert [skipped.file for skipped in result.skipped_files] == ["deep.py", "huge.py"]


def test_many_names_give_the_same_gaps_as_one(repo):
    others = "".join(f"def other_{n}(): ...\n" for n in range(40))
    repo.write({**REFERRING, **SILENT}).commit()
    repo.write({"lib.py": LIB["lib.py"] + others})
    gaps = gaps_of(ask_both(repo.root, lambda n: n.impact()))
    assert gaps == dict.fromkeys(REFERRING, "unanalysed")


def test_which_questions_have_gaps(repo):
    local = "def f():\n    save = 1\n"
    repo.write({**LIB, "local.py": local, "page.html": "{{ save }} {{ elsewhere }}"}).commit()
    gap = {"page.html": "unanalysed"}
    with Navigator(repo.root) as navigator:
        assert gaps_of(navigator.lineage("lib.save", "upstream")) == gap
        assert gaps_of(navigator.impact("lib.save")) == gap
        assert gaps_of(navigator.where_used("elsewhere")) == gap
        assert gaps_of(navigator.references(Cursor("lib.py", 0, 4), declaration=True)) == gap
        assert navigator.lineage("lib.save", "downstream").gaps == []
        assert navigator.where_used("local.py:2:5").gaps == []
        repo.write({"use.py": "import lib; lib.save()"})
        assert navigator.references(Cursor("lib.py", 0, 4)).gaps == []


@pytest.mark.parametrize("watch", [True, False])
def test_gaps_follow_every_write_and_buffer(repo, watch):
    repo.write({**LIB, "page.html": "{{ load }}"}).commit()
    built(repo.root)
    time.sleep(0.1)  # so that the template's stamp is trusted, and its text is cached
    with Navigator(repo.root, watch=watch) as navigator:
        for name in ("load", "save", "load", "save"):
            if name != "load" or navigator.where_used("save").gaps:
                repo.write({"page.html": f"{{{{ {name} }}}}"})
            assert bool(navigator.where_used("save").gaps) == (name == "save")
        navigator.set_buffer("page.html", "")
        assert navigator.where_used("save").gaps == []


@pytest.mark.parametrize("watch", [True, False])
def test_gaps_follow_configuration_however_it_is_written(repo, tmp_path_factory, watch):
    repo.write({**LIB, "a.yml": "", "b.yml": "", "c.yml": ""}).commit()
    root, outside = repo.root, tmp_path_factory.mktemp("outside") / "c.yml"
    outside.hardlink_to(root / "c.yml")
    use = "run: lib.save\n"

    def seen():
        time.sleep(0.06)  # so that every stamp is trusted
        return set(gaps_of(navigator.where_used("save")))

    with Navigator(root, watch=watch) as navigator:
        assert seen() == set()
        (root / "a.yml").write_text(use)
        assert seen() == {"a.yml"}
        outside.write_text(use)
        assert seen() == {"a.yml", "c.yml"}
        (root / "link.txt").hardlink_to(root / "b.yml")
        (root / "link.txt").write_text(use)
        assert seen() == {"a.yml", "b.yml", "c.yml"}
        (root / "new").write_text(use.replace("save", "load"))
        (root / "new").replace(root / "a.yml")
        (root / "b.yml").rename(root / "d.yml")
        (root / "c.yml").unlink()
        assert seen() == {"d.yml"}
        navigator.set_buffer("unsaved.yml", use)
        navigator.set_buffer("a.yml", use)
        assert seen() == {"a.yml", "d.yml", "unsaved.yml"}


def test_unreadable_settings_are_a_gap_for_the_languages_that_they_steer(repo):
    broken = {"tsconfig.json": "{ not json", ".ragnav.toml": "exclude = ["}
    repo.write({**LIB, "a.ts": "export function load() {}", **broken}).commit()
    with Navigator(repo.root) as navigator:
        assert gaps_of(navigator.where_used("load")) == dict.fromkeys(broken, "settings")
        assert gaps_of(navigator.where_used("save")) == {".ragnav.toml": "settings"}


def test_no_uses_found_stands_alone_only_without_a_gap(repo):
    repo.write(LIB).commit()
    assert "No uses found." in cli(repo.root, "where-used", "save").stderr.decode()
    repo.write({"page.html": "{{ save }}"})
    message = "The name `save` appears in 1 template that we do not analyse."
    for words in (["where-used"], ["lineage", "-d", "upstream"], ["impact", "--tests"]):
        notes = cli(repo.root, *words, "save").stderr.decode()
        assert f"Not seen: {message}\n  page.html\n" in notes
        assert "found." not in notes and "reaches the change." not in notes
    report = cli(repo.root, "impact", "save").stdout.decode()
    assert "page.html" in report and "reaches the change in what was analysed" in report
    assert cli_json(repo.root, "where-used", "save")["gaps"] == [
        {"kind": "unanalysed", "message": message, "files": ["page.html"]}
    ]

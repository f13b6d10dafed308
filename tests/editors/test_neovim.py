"""Runs each script of `neovim/` in headless Neovim, against the real server."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import require

from ragnav_lsp.languages import LANGUAGES, language_of

PROJECT = Path(__file__).parents[2]
PLUGIN = PROJECT / "editors" / "neovim"
SCRIPTS = Path(__file__).parent / "neovim"

FILES = {
    "README.md": "# Shop\n\nA till for a corner shop, which adds tax to each bill.\n",
    "shop/__init__.py": "",
    "shop/tax.py": 'def rate():\n    """The tax rate."""\n    return 2\n',
    "shop/till.py": (
        "from shop.tax import rate\n\n\n"
        "class Till:\n"
        "    def grand_total(self, net):\n"
        "        return net * rate() + rate()\n\n\n"
        "def checkout(till: Till):\n"
        "    return till.grand_total(5)\n\n\n"
        "def guess(thing):\n"
        "    return thing.grand_total(1)\n\n\n"
        "def again():\n"
        "    return again()\n"
    ),
    "shop/é %#|$HOME.py": 'from shop import tax\n\nlabel = "é😀", tax.rate()\n',
    "tests/test_tax.py": "from shop.tax import rate\n\n\ndef test_it():\n    assert rate()\n",
    "pytest.ini": "[pytest]\n",
}


@pytest.fixture
def env(tmp_path):
    folders = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("DATA", "STATE", "CACHE")}
    path = os.pathsep.join([str(Path(require("ragnav-lsp")).parent), *os.get_exec_path()])
    return {**os.environ, **folders, "PATH": path}


@pytest.fixture
def run(repo, env):
    repo.write(FILES).commit()

    def run(script, flags=("--clean", "--cmd", "lua vim.opt.rtp:prepend(vim.env.PLUGIN)"), **more):
        done = subprocess.run(
            [require("nvim"), "--headless", "-n", *flags, "-l", SCRIPTS / f"{script}.lua"],
            cwd=repo.root,
            env={**env, "PLUGIN": str(PLUGIN), "LUA_PATH": f"{SCRIPTS}/?.lua;;", **more},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        # An error in a callback is printed, but does not change the exit status.
        assert "stack traceback" not in done.stderr, done.stderr

    return run


@pytest.mark.parametrize(
    "script",
    [
        *("route", "lineage", "uses", "impact", "gaps", "records", "status"),
        *("overview", "overlays", "edits", "running"),
        *("failures", "commands", "folders", "languages"),
    ],
)
def test_feature(run, script):
    run(script)


@pytest.mark.parametrize("first", ["ragnav", "basedpyright"])
def test_beside_a_native_server(run, first):
    run("native", FIRST=first, BASEDPYRIGHT=require("basedpyright-langserver"))


def test_a_route_outlasts_the_session(run, tmp_path):
    flags = (
        "--clean",
        "-i",
        tmp_path / "shada",
        "--cmd",
        "lua vim.opt.rtp:prepend(vim.env.PLUGIN)",
    )
    for session in ("first", "second"):
        run("sessions", flags=flags, SESSION=session)


def test_the_plugins_list_the_languages_of_the_server():
    listed = json.loads((PLUGIN / "languages.json").read_text())
    analysed = [language_of(f"templates/page{entry['suffix']}") for entry in listed]
    assert None not in analysed
    assert {each.group for each in analysed} == {each.group for each in LANGUAGES}


def test_the_readme_installs_a_package(run, env):
    lines = re.search(r"```sh\n(.*?)```", (PLUGIN / "README.md").read_text(), re.DOTALL)[1]
    subprocess.run(["sh", "-ec", lines], cwd=PROJECT, env=env, check=True)
    run("installed", flags=("-u", "NORC", "shop/tax.py"))


def test_help_tags_are_current(tmp_path, env):
    doc = shutil.copytree(PLUGIN / "doc", tmp_path / "doc")
    call = [require("nvim"), "--headless", "--clean", "-c", "helptags .", "-c", "quit"]
    subprocess.run(call, cwd=doc, env=env, stdin=subprocess.DEVNULL, check=True, timeout=60)
    assert (doc / "tags").read_text() == (PLUGIN / "doc" / "tags").read_text()

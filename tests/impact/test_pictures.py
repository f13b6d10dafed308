"""Lineage and impact as Mermaid and Graphviz source."""

import subprocess
import sys

import pytest

TITLE = '"]; x --> y <b>&amp;</b> `z`'
FILES = {
    "a.py": "def leaf(): ...\ndef __top__(x): leaf(); x.rare()\nclass A:\n def rare(s): leaf()\n",
    "b.test.js": f"function step() {{}}\nit('{TITLE}', () => step())\n",
}


@pytest.fixture
def draw(repo):
    repo.write(FILES).commit()

    def run(*words):
        command = [sys.executable, "-m", "ragnav_lsp", *words]
        return subprocess.check_output(command, cwd=repo.root, text=True).splitlines()

    return run


def test_an_arrow_leads_from_the_caller_in_either_direction(draw):
    assert draw("lineage", "__top__", "--format", "mermaid") == [
        "flowchart LR",
        '  n0["a.#95;#95;top#95;#95;"]',
        '  n1["a.leaf"]',
        '  n2["a.A.rare"]',
        "  n0 --> n1",
        "  n0 -.-> n2",
        "  style n0 stroke-width:3px",
    ]
    assert "  n1 -> n0 [style=dashed];" in draw(
        "lineage", "rare", "-d", "callers", "--format", "dot"
    )


def test_names_stay_text(draw):
    (label,) = (line for line in draw("impact", "step", "--format", "mermaid") if "n1[" in line)
    assert not set(label[6:-2]) & set('"[]<>&`')
    (label,) = (line for line in draw("impact", "step", "--format", "dot") if "n1 [" in line)
    assert label == r'  n1 [label="b.test.\"]; x --> y <b>&amp;amp;</b> `z`"];'

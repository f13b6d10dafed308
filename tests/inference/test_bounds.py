"""Real code lies within the bounds of inference. Past one, a use is possible and there is a gap."""

import pytest
from markers import Fixture

from ragnav_lsp import limits

CLASSES = """#- a.py
class Query:
    def where(self) -> "Query": ...
    def get(self): ...
class Other:
    def where(self): ...
    def get(self): ...
"""


def uses(text, target="Query.get"):
    """The certainty of each use, and the kinds of the gaps with their files."""
    result = Fixture(text).ask(lambda navigator: navigator.where_used(target))
    return [item.certainty for item in result.items], [(g.kind, g.files) for g in result.gaps]


RESOLVED = ["resolved"], []
CUT_SHORT = ["possible"], [("budget", ["a.py"])]


def rebindings(count):
    return CLASSES + "q = Query()\n" + "q = q.where()\n" * count + "q.get()\n"


def alternatives(count):
    others = "".join(f"class C{n}: ...\n" for n in range(count - 1))
    union = ", ".join(f"C{n}" for n in range(count - 1))
    return f"{CLASSES}{others}def f(q: Union[{union}, Query]):\n    q.get()\n"


def nested_lists(depth):
    return CLASSES + "q = Query()\n" + "q = [q]\n" * depth + "q" + "[0]" * depth + ".get()\n"


def doubled_tuples(depth):
    return CLASSES + "q = Query()\n" + "q = (q, q)\n" * depth + "q" + "[0]" * depth + ".get()\n"


@pytest.mark.parametrize(
    ("shape", "within", "past"),
    [
        (rebindings, 1000, limits.INFERENCE_DEPTH // 2),
        (alternatives, 500, limits.ALTERNATIVES + 1),
        (nested_lists, 12, limits.TYPE_DEPTH + 1),
        (doubled_tuples, 8, limits.TYPE_SIZE.bit_length()),
    ],
)
def test_a_bound(shape, within, past):
    assert uses(shape(within)) == RESOLVED
    assert uses(shape(past)) == CUT_SHORT


@pytest.mark.parametrize(
    "text",
    [
        CLASSES + "Query()" + ".where()" * 300 + ".get()\n",
        "#- a.ts\nclass Query { where(): Query {}; get() {} }\nclass Other { get() {} }\n"
        + "new Query()"
        + ".where()" * 300
        + ".get()\n",
        "#- a.go\npackage a\ntype Query struct{}\nfunc (q Query) where() Query\n"
        + "func (q Query) get()\nfunc f(q Query) { q"
        + ".where()" * 300
        + ".get() }\n",
    ],
    ids=["python", "typescript", "go"],
)
def test_a_long_chain_of_calls(text):
    assert uses(text) == RESOLVED


def test_a_deep_chain_of_reexports():
    chain = "".join(f"#- m{n}.py\nfrom m{n + 1} import *\n" for n in range(150))
    assert (
        uses(f"{chain}#- m150.py\ndef deep(): ...\n#- a.py\nfrom m0 import *\ndeep()\n", "deep")
        == RESOLVED
    )


def test_an_import_that_is_cut_short_is_a_possible_use(monkeypatch):
    monkeypatch.setattr(limits, "INFERENCE_DEPTH", 5)
    chain = "".join(f"#- m{n}.py\nfrom m{n + 1} import *\n" for n in range(10))
    text = f"{chain}#- m10.py\ndef deep(): ...\n#- a.py\nfrom m0 import *\ndeep()\n"
    assert uses(text, "deep") == CUT_SHORT


def test_references_keep_a_use_that_was_cut_short():
    fixture = Fixture(nested_lists(limits.TYPE_DEPTH + 1).replace("def get", "def $0get", 1))
    answer = fixture.ask(lambda navigator: navigator.references(fixture.cursor))
    assert (len(answer.items), [gap.kind for gap in answer.gaps]) == (1, ["budget"])


def test_a_type_that_grows_without_end():
    text = CLASSES + (
        "class Nest[T]:\n    def __iter__(self) -> 'Nest[list[T]]': ...\n"
        "def f(nest: Nest[Query]):\n    for q in nest:\n        q.get()\n"
    )
    assert uses(text)[0] == ["possible"]

"""Generated Python: its facts grow in step with its text, and no use is lost."""

import pytest
from markers import where_used

from ragnav_lsp.languages.extraction.run import extract
from ragnav_lsp.languages.python import PYTHON

CLASSES = """
#- a.py
class Decoy:
    def run(self): ...
class Job:
    def run(self): ...
    def again(self, *more, **named): return self
    def __add__(self, other): return self
"""


def numbered(text, count):
    return "".join(text.replace("#", str(number)) for number in range(count))


SHAPES = {
    "chain": lambda count: "j = Job()" + numbered(".again(key#=1)", count),
    "sum": lambda count: "j = Job()" + " + 1" * count,
    "or": lambda count: "j = " + numbered("v# or ", count) + "Job()",
    "union": lambda count: (
        numbered("class C#: ...\n", count) + "j: " + numbered("C# | ", count) + "Job"
    ),
    "rebinding": lambda count: "j = Job()\n" + "j = j.again()\n" * count,
    "elif": lambda count: "if k: j = None\n" + numbered("elif k == #: j = Job()\n", count),
    "table": lambda count: (
        "t = {" + numbered("'k#': Job().again({'a': '#'}),\n", count) + "}\nj = t[k]"
    ),
    "unpacking": lambda count: numbered("v#, ", count) + "j = " + "Decoy(), " * count + "Job()",
    "arguments": lambda count: (
        "def f("
        + numbered("p#, ", count)
        + "last): return last\nj = f("
        + "Decoy(), " * count
        + "Job())"
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_facts_grow_linearly(shape):
    small, large = (len(extract(PYTHON, SHAPES[shape](count).encode())) for count in (100, 400))
    assert 3 * small < large < 5 * small


@pytest.mark.parametrize("shape", SHAPES)
def test_the_last_of_many_is_still_resolved(shape):
    (use,) = where_used(CLASSES + SHAPES[shape](300) + "\nj.run()", "Job.run")
    assert use.endswith("call resolved")

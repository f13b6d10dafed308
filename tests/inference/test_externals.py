"""Values from outside the repository: which of them may be, or hold, one of ours."""

import pytest
from markers import where_used

OURS = """
#- a.py
import io, os, pickle, subprocess, threading
import somewhere
from somewhere import Base, Client, Mapped, Provide, current, make
class Repo:
    def read(self): ...
    def only_here(self): ...
class Worker(threading.Thread):
    def run(self): ...
def use(mapped: Mapped[Repo], client: Client, thread: threading.Thread, path):
"""


def certainties(line, target):
    return [use.split()[-1] for use in where_used(f"{OURS}    {line}\n", target)]


@pytest.mark.parametrize(
    "line",
    [
        "Provide(Repo).{}()",
        "Provide[Repo].{}()",
        "mapped.{}()",
        "make().{}()",
        "client.repo.{}()",
        "pickle.loads(path).{}()",
    ],
)
def test_a_value_that_may_hold_one_of_ours_keeps_its_uses(line):
    for name in ("only_here", "read"):
        assert certainties(line.format(name), f"Repo.{name}") == ["possible"]


@pytest.mark.parametrize("line", ["client.{}()", "current.{}()", "current.repo.{}()"])
def test_an_object_of_a_dependency_may_be_ours_unless_libraries_have_the_name(line):
    assert certainties(line.format("only_here"), "Repo.only_here") == ["possible"]
    assert certainties(line.format("read"), "Repo.read") == []


@pytest.mark.parametrize("line", ["somewhere.only_here()", "Client.only_here()"])
def test_the_modules_and_classes_of_a_dependency_are_not_ours(line):
    assert certainties(line, "Repo.only_here") == []


@pytest.mark.parametrize(
    "line",
    [
        "subprocess.Popen(['ls', path]).stdout.read()",
        "os.fdopen(path).read()",
        "with io.open(path) as stream: stream.read()",
        "open(path).read()",
    ],
)
def test_a_value_of_the_standard_library_is_not_ours(line):
    assert certainties(line, "Repo.read") == []


def test_a_call_through_an_external_base_may_reach_our_override():
    assert certainties("thread.run()", "Worker.run") == ["possible"]


@pytest.mark.parametrize("annotation", ["Base", "Mapped[int]", "'Unimported'"])
def test_an_external_annotation_does_not_hide_what_is_assigned(annotation):
    assert certainties(f"repo: {annotation} = Repo(); repo.read()", "Repo.read") == ["resolved"]

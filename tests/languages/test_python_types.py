"""How Python's receivers get their types."""

import textwrap

import pytest
from markers import callees, callers, check_definition, check_references, where_used

CLASSES = """
#- a.py
import typing as t
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Callable, Generic, Iterator, Optional, Self, TypeVar, cast, overload
T = TypeVar("T")
class Decoy:
    def run(self): ...
class Job:
    def run(self): ...
    #   ^^^
    def again(self): return self
"""


@pytest.mark.parametrize(
    "code",
    [
        "def f(j: Job): j.RUN",
        "def f(j: 'Job | None'): j.RUN",
        "def f(j: Optional['Job']): j.RUN",
        "def f(j: t.Annotated[Job, Decoy]): j.RUN",
        "def f(j: type[Job]): j().RUN",
        "def f(*j: Job): j[0].RUN",
        "def f(**j: Job): j['a'].RUN",
        "def f(j=Job()): j.RUN",
        "j = Job()\nj.again().again().RUN",
        "j = Decoy()\nj = Job()\nj.RUN",
        "def f(c):\n  if c:\n    j = Decoy()\n  else:\n    j = Job()\n    j.RUN",
        "def f(c):\n  j = Job()\n  if c:\n    j = Decoy()\n    return\n  j.RUN",
        "def make(): return Job()\nmake().RUN",
        "async def make() -> Job: ...\nasync def f(): (await make()).RUN",
        "a, b = Decoy(), Job()\nb.RUN",
        "def two() -> tuple[Decoy, Job]: ...\ntwo()[1].RUN",
        "for j in [Job()]: j.RUN",
        "def f(js: list[Job]): [j.RUN for j in js]",
        "def f(js: dict[Decoy, Job]):\n  for k, j in js.items(): j.RUN",
        "def f(js: t.Mapping[str, Job]): js.get('a').RUN",
        "def f(js: list[Job]):\n  for n, j in enumerate(sorted(js)): j.RUN",
        "def f(js: list[Job]): sorted(js, key=lambda j: j.RUN)",
        "defaultdict(Job)['a'].RUN",
        "def each():\n  yield Job()\nnext(each()).RUN",
        "class Q:\n  def __iter__(self) -> Iterator[Job]: ...\nfor j in Q(): j.RUN",
        "class Q:\n  def __getitem__(self, i): return Job()\nQ()[0].RUN",
        "class Q:\n  def __enter__(self): return Job()\nwith Q() as j: j.RUN",
        "class Q:\n  def __call__(self): return Job()\nQ()().RUN",
        "@contextmanager\ndef held():\n  yield Job()\nwith held() as j: j.RUN",
        "try: ...\nexcept Job as j: j.RUN",
        "if j := Job(): j.RUN",
        "def f(j):\n  if isinstance(j, Job): j.RUN",
        "def f(j: Decoy | Job):\n  if not isinstance(j, Job): return\n  j.RUN",
        "def f(j): return isinstance(j.a, Job) and j.a.RUN",
        "def f(j):\n  match j:\n    case Job(): j.RUN",
        "def f(j): cast(Job, j).RUN",
        "def f(make: Callable[[], Job]): make().RUN",
        "Jobs = list[Job]\ndef f(js: Jobs): js[0].RUN",
        "type Of[V] = dict[str, V]\ndef f(js: Of[Job]): js['a'].RUN",
        "def same(x: T) -> T: ...\nsame(Job()).RUN",
        "def same(x): return x\nsame(Decoy()), same(Job()).RUN",
        "def new[U](c: type[U]) -> U: ...\nnew(Job).RUN",
        "B = TypeVar('B', bound='Job')\ndef f(j: B): j.RUN",
        "class Box(Generic[T]):\n  def __init__(self, v: T): self.v = v\nBox(Job()).v.RUN",
        "class Box[V]:\n  def get(self) -> V: ...\nclass Mine(Box[Job]): ...\nMine().get().RUN",
        "class Q:\n  def __init__(self): self.j = Job()\n  def f(self): self.j.RUN",
        "class Q:\n  @property\n  def j(self): return Job()\nQ().j.RUN",
        "class D:\n  def __get__(self, o, c) -> Job: ...\nclass Q:\n  j = D()\nQ().j.RUN",
        "@dataclass\nclass Q:\n  j: Job\ndef f(q: Q): q.j.RUN",
        "class Sub(Job):\n  def run(self): super().RUN",
        "class Sub(Job):\n  @classmethod\n  def new(cls): return cls()\nSub.new().RUN",
        "class M:\n  def me(self) -> Self: ...\nclass Sub(M, Job): ...\nSub().me().RUN",
        "class L(Job): ...\nclass R(Decoy): ...\nclass Both(L, R): ...\nBoth().RUN",
        "@overload\ndef g(x: int) -> Decoy: ...\n@overload\ndef g(x: str) -> Job: ...\n"
        "def g(x): ...\ng('a').RUN",
    ],
)
def test_the_receiver_is_a_job(code):
    check_definition(CLASSES + textwrap.dedent(code).replace("RUN", "r$0un()"))


@pytest.mark.parametrize(
    "code",
    [
        "j: t.Any = Job()\nj.RUN",
        "j: object = Job()\nj.RUN",
        "j: t.Sized = Job()\nj.RUN",
        "j: t.Iterable = Job()\nj.RUN",
        "j: t.Iterable = [Job()]\nfor k in j: k.RUN",
        "j: list = [Job()]\nj[0].RUN",
        "j: dict[str, t.Any] = {'a': Job()}\nj['a'].RUN",
        "j: tuple[t.Any, int] = (Job(), 1)\nj[0].RUN",
        "j: Callable = Job\nj().RUN",
        "j: Callable[..., t.Any] = Job().again\nj().RUN",
        "j: type = Job\nj().RUN",
        "j: T = Job()\nj.RUN",
        "j: Missing = Job()\nj.RUN",
        "from elsewhere import Base\nj: Base = Job()\nj.RUN",
        "class A:\n  j: t.Hashable\n  def __init__(self): self.j = Job()\nA().j.RUN",
        "def f(j: t.Sized = Job()): j.RUN",
        "def f() -> t.Any: return Job()\nf().RUN",
        "def f() -> t.Sized: return Job()\nf().RUN",
        "def f() -> list: return [Job()]\nf()[0].RUN",
        "def f() -> Iterator: yield Job()\nfor j in f(): j.RUN",
        "def f() -> Callable: return Job\nf()().RUN",
        "def f() -> T: return Job()\nf().RUN",
        "def f() -> 'Missing': return Job()\nf().RUN",
        "def f(x: object) -> object: return x\nf(Job()).RUN",
        "@contextmanager\ndef f() -> Iterator: yield Job()\nwith f() as j: j.RUN",
        "cast(t.Any, Job()).RUN",
    ],
)
def test_a_vague_annotation_hides_nothing(code):
    check_definition(CLASSES + code.replace("RUN", "r$0un()"))


@pytest.mark.parametrize(
    "code",
    [
        "class Box[U = Job]:\n  item: U\ndef f(b: Box): b.item.RUN",
        "class B[\n  K: (int, str) = int,\n  U: object = 'Job',\n]:\n  item: U\nB[str]().item.RUN",
        "class Box[U = Decoy]:\n  item: U\ndef f(b: Box[Job]): b.item.RUN",
        "type Many[U = Job, *Rest = *tuple[int]] = list[U]\ndef f(m: Many): m[0].RUN",
        "U = TypeVar('U', default=Job)\nclass B(Generic[U]):\n  item: U\ndef f(b: B): b.item.RUN",
        "def f[U: Job = Decoy](j: U): j.RUN",
    ],
)
def test_a_type_parameter_has_its_default(code):
    check_definition(CLASSES + code.replace("RUN", "r$0un()"))


def test_a_bound_method_is_called_through_the_attribute_that_holds_it():
    fixture = """
        #- a.py
        class Job:
            def run(self): ...
        class Queue:
            def take(self, name: str) -> Job: ...
        class Worker:
            def __init__(self, queue: Queue):
                self.fetch = queue.take
            def work(self):
                self.fetch("a").run()
    """
    assert callers(fixture, "Job.run") == ["a.Worker.work"]
    assert "a.Worker.work" in callers(fixture, "Queue.take")


def test_a_construction_is_a_reference_to_the_constructor():
    check_references("""
        #- a.py
        class Person:
            def __in$0it__(self, name, age): ...
        class Child(Person): ...
        class Robot(Person):
            def __init__(self): super().__init__("R", 0)
            #                           ^^^^^^^^
        #- b.py
        from a import Child, Person, Robot
        p = Person("J", 25), Child("K", 2), Robot(), Person
        #   ^^^^^^           ^^^^^
    """)


PROPERTY = """
    #- a.py
    class A:
        @property
        def si$0ze(self): ...
        @size.setter
        def size(self, value): ...
        @size.deleter
        def size(self): ...
        def grow(self): self.size = 2
"""


def test_a_property_is_one_symbol_and_its_decorators_are_uses():
    assert where_used(PROPERTY) == [
        "a.py:4 read resolved",
        "a.py:6 read resolved",
        "a.py:8 write resolved",
    ]
    check_definition(PROPERTY.replace(": ...", ": ...\n        #   ^^^^"))


OVERRIDE = """
    #- a.py
    class Base:
        def run(self): ...
    class Derived(Base):
        def run(self): ...
    class Sibling(Base): ...
    def through_base(x: Base): x.run()
    def through_derived(x: Derived): x.run()
    def through_sibling(x: Sibling): x.run()
"""


def test_a_call_through_the_base_is_a_possible_caller_of_the_override():
    assert callers(OVERRIDE, "Derived.run") == ["a.through_derived", "a.through_base?"]
    assert callers(OVERRIDE, "Base.run") == ["a.through_base", "a.through_sibling"]
    assert callees(OVERRIDE, "through_base") == ["a.Base.run", "a.Derived.run?"]


def test_a_built_in_receiver_links_to_nothing():
    text = """
        #- a.py
        import os, threading
        DEFAULTS = {}
        class Cache:
            def g$0et(self): ...
        DEFAULTS.get(1), os.environ.get(1), threading.Thing().get(), "a".strip().get()
    """
    assert where_used(text) == []


GUESS = """
    #- a.py
    class A:
        def re$0calculate(self): ...
    def f(x): x.recalculate()
"""


def test_an_unknown_receiver_counts_only_for_a_distinctive_name():
    marked = GUESS + "    #           ^^^^^^^^^^^\n"
    rival = "    class B:\n        def recalculate(self): ...\n"
    assert where_used(GUESS) == ["a.py:3 call possible"]
    check_references(marked, possible="distinctive")
    check_references(GUESS + rival, possible="distinctive")
    check_references(marked + rival, possible="always")
    check_references(
        GUESS.replace("re$0calculate", "app$0end").replace("recalculate", "append"),
        possible="distinctive",
    )


def test_a_dataclass_keyword_is_a_use_of_the_field():
    check_references("""
        #- a.py
        from dataclasses import dataclass
        @dataclass
        class Point:
            wid$0th: int
        #- b.py
        from a import Point
        Point(width=1).width, dict(width=1)
        #     ^^^^^    ^^^^^
    """)


def test_a_string_annotation_is_a_reference_with_role_type():
    text = """
        #- a.py
        class Jo$0b: ...
        def f(é: "list[Job]", b: "Literal['Job']"): ...
        #              ^^^
    """
    check_references(text)
    assert where_used(text) == ["a.py:2 type resolved"]


def test_a_field_is_written_in_a_subclass():
    assert where_used("""
        #- a.py
        class A:
            def __init__(self): self.cou$0nt = 0
            def reset(self): self.count = 0
        class B(A):
            def bump(self):
                self.count += 1
                return self.count
    """) == ["a.py:3 write resolved", "a.py:6 write resolved", "a.py:7 read resolved"]

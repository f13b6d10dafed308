"""Inheritance in Python: the order of bases, enums, mixins and Protocols."""

import itertools
import random

import pytest
from markers import (
    Fixture,
    callers,
    check_definition,
    check_references,
    outline,
    where_used,
)

from ragnav_lsp import Navigator, limits
from ragnav_lsp.results import Cursor


def random_hierarchy(generator, size):
    """Classes that Python accepts. Each pair of them declares a method that no other has."""
    classes = []
    while len(classes) < size:
        bases = generator.sample(classes, min(len(classes), generator.choice([0, 1, 2, 2, 3])))
        try:
            classes.append(type(f"C{len(classes)}", tuple(bases), {}))
        except TypeError:  # no consistent order
            continue
    return classes


@pytest.mark.parametrize("seed", range(6))
def test_members_are_sought_in_pythons_own_order(seed, repo):
    classes = random_hierarchy(random.Random(seed), 12)
    lines, owners = [], []
    for cls in classes:
        lines.append(f"class {cls.__name__}({', '.join(base.__name__ for base in cls.__bases__)}):")
        for other in classes:
            lines.append(f"    def {'_'.join(sorted([cls.__name__, other.__name__]))}(self): ...")
        owners += [cls] * (len(classes) + 1)
    expected = {}
    for cls in classes:
        for first, second in itertools.pairwise(cls.__mro__[:-1]):
            expected[len(lines)] = first
            lines.append(f"{cls.__name__}().{'_'.join(sorted([first.__name__, second.__name__]))}")
    repo.write({"a.py": "\n".join(lines) + "\n"})
    with Navigator(repo.root) as navigator:
        for line, owner in expected.items():
            items = navigator.definition(Cursor("a.py", line, len(lines[line]))).items
            assert [owners[getattr(item, "span", item).line] for item in items] == [owner]


def test_bases_with_no_consistent_order_still_give_their_members():
    check_definition("""
        #- a.py
        class A:
            def run(self): ...
            #   ^^^
        class B(A): ...
        class C(A, B): ...
        C().r$0un()
    """)


@pytest.mark.parametrize(
    "use",
    [
        "Color.RED",
        "Color['RED']",
        "Color(1)",
        "next(iter(Color))",
        "[c for c in Color][0]",
        "Color.RED.GREEN",
    ],
)
def test_a_member_of_an_enum_is_an_instance_of_it(use):
    check_references(f"""
        #- base.py
        from enum import IntEnum as Numbered
        class Choices(Numbered): ...
        #- colors.py
        from base import Choices
        class Color(Choices):
            RED = 1
            GREEN = 2
            def la$0bel(self): ...
        x = ({use}
            .label())
        #    ^^^^^
    """)


def test_what_is_no_member_of_an_enum_keeps_its_value():
    check_references("""
        #- a.py
        import enum
        class Config:
            def lo$0ad(self): ...
        class Mode(enum.Enum):
            FAST = Config()
            _ignore_ = __shared = Config()
            config: Config
            def load(self):
                self.config.load(), self.__shared.load(), Mode.FAST.load()
                #           ^^^^                  ^^^^
    """)


def test_a_base_that_is_only_named_like_an_enum():
    fixture = """
        #- a.py
        class FeatureFlag: ...
        class Config:
            def lo$0ad(self): ...
        class Beta(FeatureFlag):
            config = Config()
        Beta.config.load()
        #           ^^^^
    """
    check_references(fixture)
    assert "class Beta" in outline(fixture)


MIXINS = """
    #- helping.py
    class Helping:
        def helper(self): ...
    class Unrelated:
        def helper(self): ...
    #- running.py
    class Running:
        def run(self): self.helper()
    #- job.py
    from helping import Helping
    from running import Running
    class Eager(Running): ...
    class Job(Eager, Helping): ...
"""


def test_a_mixin_calls_into_its_sibling():
    assert where_used(MIXINS, "Helping.helper") == ["running.py:2 call resolved"]
    assert where_used(MIXINS, "Unrelated.helper") == []


SIBLINGS = """
    #- a.py
    class Base:
        def save(self): ...
        def run(self): self.save()
    #- b.py
    class Logging:
        def save(self): ...
    #- c.py
    from a import Base
    from b import Logging
    class Job(Logging, Base): ...
"""


def test_a_sibling_that_comes_first_overrides_a_mixins_own_method():
    assert callers(SIBLINGS, "Logging.save") == ["a.Base.run?"]


def test_a_sibling_is_found_from_whichever_class_has_fewer_users():
    def users(module, name):
        numbers = range(limits.MIXIN_FILES)
        text = f"    from {module} import {name}\n    class A({name}): ...\n"
        return "".join(f"    #- {module}{n}.py\n{text}" for n in numbers)

    assert callers(SIBLINGS + users("b", "Logging"), "Logging.save") == ["a.Base.run?"]
    both = Fixture(SIBLINGS + users("b", "Logging") + users("a", "Base"))
    gaps = both.ask(lambda navigator: navigator.where_used("Logging.save")).gaps
    assert [(gap.kind, gap.files) for gap in gaps] == [("budget", ["a.py"])]


def test_super_in_a_mixin_reaches_the_next_base():
    fixture = """
        #- a.py
        class Logging:
            def save(self): super().save()
        class Base:
            def save(self): ...
        class Unrelated:
            def save(self): ...
        class Job(Logging, Base): ...
    """
    assert where_used(fixture, "Base.save") == ["a.py:2 call resolved"]
    assert where_used(fixture, "Unrelated.save") == []


def test_a_class_that_too_many_files_derive_from_is_not_taken_for_a_mixin():
    users = "".join(
        f"    #- user{number}.py\n    from running import Running\n    class A(Running): ...\n"
        for number in range(limits.MIXIN_FILES)
    )
    assert where_used(MIXINS + users, "Helping.helper") == ["running.py:2 call possible"]


PORTS = """
    #- ports.py
    from typing import Protocol
    class Named(Protocol):
        name: str
    class Cache(Named, Protocol):
        def lookup(self, key: str) -> bytes: ...
        def evict(self, key: str) -> None: ...
    def read(cache: Cache): cache.lookup("a")
    #- stores.py
    from ports import Cache
    class Disk(Cache):
        def lookup(self, key): ...
    class Reader:
        def lookup(self, key, default=None): ...
    class Memory(Reader):
        def __init__(self): self.name = "memory"
        def evict(self, *keys): ...
    class Nameless:
        def lookup(self, key): ...
        def evict(self, key): ...
    class PhoneBook:
        name = "phone"
        def lookup(self): ...
        def evict(self, key): ...
"""


def implementations(fixture):
    fixture = Fixture(fixture)
    answer = fixture.ask(lambda navigator: navigator.implementation(fixture.cursor))
    return sorted(getattr(item, "span", item).line + 1 for item in answer.items)


def test_a_protocol_is_implemented_by_shape():
    assert implementations(PORTS.replace("class Cache", "class Ca$0che")) == [2, 6]
    assert implementations(PORTS.replace("lookup", "look$0up", 1)) == [3, 5]


def test_a_call_through_a_protocol_may_reach_what_has_its_shape():
    assert callers(PORTS, "Reader.lookup") == ["ports.read?"]
    assert callers(PORTS, "PhoneBook.lookup") == []


def test_a_subclass_of_a_protocol_is_no_protocol():
    fixture = PORTS.replace("Cache(Named, Protocol)", "Ca$0che(Named)")
    assert implementations(fixture) == [2]

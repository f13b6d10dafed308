"""The keys of a TypedDict are uses of its fields."""

import pytest
from markers import check_definition, check_references, where_used

ROWS = """
#- rows.py
from typing import NotRequired, TypedDict
class Scale:
    def tare(self): ...
class Parcel(TypedDict):
    weight: int
    # ^^^^
    scale: NotRequired[Scale]
class Express(Parcel, total=False):
    hours: int
class Boxer(TypedDict):
    weight: int
class Order(TypedDict):
    parcel: Parcel
    parcels: list[Parcel]
#- use.py
from typing import Unpack, cast
from rows import *
"""


@pytest.mark.parametrize(
    "code",
    [
        "def f(p: Parcel): p[KEY]",
        "def f(p: Express | None): p[KEY] = 1",
        "def f(p: Parcel): p.get(KEY, 0)",
        "def f(p: Parcel): p.pop(KEY)",
        "def f(p: Parcel): KEY not in p",
        "def f(o: Order): o['parcel'][KEY]",
        "def f(o: Order): o.get('parcel')[KEY]",
        "def f(o: Order): [p[KEY] for p in o['parcels']]",
        "def f(p: Parcel):\n  match p:\n    case {KEY: 1}: ...",
        "def f(**p: Unpack[Parcel]): p[KEY]",
        "p: Parcel = {KEY: 1}",
        "p: Parcel\np = {KEY: 1}",
        "p: list[Parcel] = [{KEY: 1}]",
        "p: dict[str, Parcel] = {'a': {KEY: 1}}",
        "o: Order = {'parcels': [{KEY: n} for n in (1, 2)]}",
        "def f(o: Order): o['parcel'] = {KEY: 1}",
        "def f(c) -> Parcel | None: return {KEY: 1} if c else None",
        "def f(p: Parcel = {KEY: 1}): ...",
        "def f(b: Boxer, p: Parcel): ...\nf({}, {KEY: 1})",
        "def f(b: Boxer, p: Parcel): ...\nf(p={KEY: 1})",
        "def f(p: list[Parcel]): p.append({KEY: 1})",
        "def f(p: Parcel): p.update({KEY: 1})",
        "Order(parcel={KEY: 1})",
        "cast(Parcel, {KEY: 1})",
        "Parcel(wei$0ght=1)",
    ],
)
def test_the_key_is_the_field(code):
    check_definition(ROWS + code.replace("KEY", "'wei$0ght'"))


def test_no_other_key_is_even_a_possible_use():
    fixture = """
        #- a.py
        from typing import TypedDict
        class Parcel(TypedDict):
            wei$0ght: int
        #- b.py
        from a import Parcel
        def f(p: Parcel, d: dict, unknown):
            unknown["weight"], d.get("weight"), {"weight": 1}, unknown({"weight": 1})
            p["weight"] = 2
    """
    assert where_used(fixture) == ["b.py:4 write resolved"]


def test_a_key_is_no_use_of_an_ordinary_attribute():
    fixture = """
        #- a.py
        class Row:
            wei$0ght: int
            def __getitem__(self, key): ...
        def f(row: Row): row["weight"]
    """
    assert where_used(fixture) == []


def test_the_functional_form():
    check_references("""
        #- a.py
        import typing
        class Scale:
            def ta$0re(self): ...
        Parcel = typing.TypedDict("Parcel", {"weight": int, "scale": Scale})
        def f(p: Parcel): p["scale"].tare()
        #                            ^^^^
    """)

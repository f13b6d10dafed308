"""Packed lists and tables give back what was put in them."""

import pytest
from msgspec import msgpack

from ragnav_lsp.facts.tables import Packed, PackedList, PackedTable, pack_list, pack_table


def stored(packed):
    return msgpack.decode(msgpack.encode(packed), type=Packed)


def test_a_packed_list_is_indexed_as_a_list_is():
    values = ["a", [1, 2], None, "é" * 300]
    packed = PackedList(stored(pack_list(values)), msgpack.decode)
    assert list(packed) == values
    assert packed.at(-1) == values[-1]
    with pytest.raises(IndexError):
        packed.at(len(values))


def test_a_table_tells_apart_names_that_share_a_hash():
    values = {f"name_{number}": number for number in range(3000)} | {"": -1, "日\0\n": -2}
    packed = stored(pack_table(values))
    assert len(set(packed.hashes)) < len(values)
    table = PackedTable(packed, msgpack.decode)
    assert {name: table.get(name) for name in values} == values
    assert [name for name, _ in table] == list(values)
    assert not any(table.get(f"other_{number}") for number in range(3000))

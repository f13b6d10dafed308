"""A list and a table by name whose values stay encoded, in one run of bytes, until they are read.

Opening one makes no object for each value, so it takes the same short time however many there are.
"""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Generic, TypeVar

from msgspec import Struct, msgpack

T = TypeVar("T")

_encode = msgpack.Encoder().encode
_FIRST_SURROGATE = 0xD800
_HEADER_BYTES = 5
_BYTES_PER_NAME = 4


class Packed(Struct, array_like=True, gc=False):
    """The stored form. A table's values are pairs with their names, and `hashes` has one each."""

    values: memoryview
    offsets: memoryview
    hashes: str = ""

    def overhead(self) -> int:
        """About how many bytes it adds to those of its values."""
        return _HEADER_BYTES + len(self.offsets) + _BYTES_PER_NAME * len(self.hashes)


def pack_list(values: Iterable[object]) -> Packed:
    encoded = list(map(_encode, values))
    offsets = array("I", accumulate(map(len, encoded), initial=0))
    return Packed(memoryview(b"".join(encoded)), memoryview(offsets.tobytes()))


def pack_table(values: Mapping[str, object]) -> Packed:
    packed = pack_list(values.items())
    packed.hashes = "".join(map(_hash_of, values))
    return packed


class PackedList(Generic[T]):
    __slots__ = ("_decode", "_offsets", "_values")

    def __init__(self, packed: Packed, decode: Callable[[memoryview], T]) -> None:
        self._values, self._offsets, self._decode = packed.values, packed.offsets.cast("I"), decode

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __iter__(self) -> Iterator[T]:
        return map(self.at, range(len(self)))

    def at(self, index: int) -> T:
        if index < 0:
            index += len(self)
        return self._decode(self._values[self._offsets[index] : self._offsets[index + 1]])


class PackedTable(PackedList[tuple[str, T]]):
    """Pairs of a name and a value, in the order in which they were packed."""

    __slots__ = ("_hashes",)

    def __init__(self, packed: Packed, decode: Callable[[memoryview], tuple[str, T]]) -> None:
        super().__init__(packed, decode)
        self._hashes = packed.hashes

    def get(self, name: str) -> T | None:
        wanted, index = _hash_of(name), -1
        while (index := self._hashes.find(wanted, index + 1)) >= 0:
            stored_name, value = self.at(index)
            if stored_name == name:
                return value
        return None


def _hash_of(name: str) -> str:
    """A single character, which `str.find` seeks at the speed of memory."""
    return chr(zlib.crc32(name.encode("utf-8", "replace")) % _FIRST_SURROGATE)

"""Values as a row of doubles, which every interpreter reads and writes in one call.

A message is its length and then one value. A value is its tag, and then: for an array its rank,
its shape and its entries by columns; for a text its length and its bytes; for a list its length and
its items; for a record or a table its length, and a text and a value for each field.
"""

import struct
from collections.abc import Iterator, Mapping
from math import prod
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from refpca.worker.wire import MAX_REPLY_BYTES

NOTHING, REAL, COMPLEX, LOGICAL, TEXT, LIST, RECORD, TABLE = range(8)
_DOUBLE = struct.Struct("d")


def encode(value: Any) -> bytes:
    body = b"".join(_parts(value))
    return _doubles(len(body) // _DOUBLE.size) + body


def _doubles(*numbers: int) -> bytes:
    return struct.pack(f"{len(numbers)}d", *numbers)


def _parts(value: Any) -> Iterator[bytes]:
    if value is None:
        yield _doubles(NOTHING)
    elif isinstance(value, str):
        text = value.encode(errors="replace")
        yield _doubles(TEXT, len(text), *text)
    elif isinstance(value, tuple):
        yield _doubles(LIST, len(value))
        for item in value:
            yield from _parts(item)
    elif isinstance(value, Mapping) or hasattr(value, "columns"):
        yield _doubles(RECORD if isinstance(value, Mapping) else TABLE, len(value.keys()))
        for name, item in value.items():
            yield from _parts(name if isinstance(name, str) else f"V{name + 1}")
            yield from _parts(item)
    else:
        array = np.asarray(value)
        tag = {"b": LOGICAL, "c": COMPLEX}.get(array.dtype.kind, REAL)
        yield _doubles(tag, array.ndim, *array.shape)
        for part in (array.real, array.imag) if tag == COMPLEX else (array,):
            yield part.astype(float).tobytes("F")


def read(stream: IO[bytes]) -> Any:
    """The next value.

    Raises:
        EOFError: The stream has ended.
        ValueError: What it holds is not a message, or is too long.
    """
    if len(head := stream.read(_DOUBLE.size)) < _DOUBLE.size:
        raise EOFError
    (length,) = _DOUBLE.unpack(head)
    if not 0 < length * _DOUBLE.size <= MAX_REPLY_BYTES:
        raise ValueError(f"a message of {length} numbers")
    try:
        return _Decoder(np.frombuffer(stream.read(int(length) * _DOUBLE.size))).value()
    except (IndexError, OverflowError, RecursionError, TypeError) as error:
        raise ValueError("not a message") from error


class _Decoder:
    def __init__(self, numbers: NDArray[np.float64]) -> None:
        self._numbers, self._at = numbers, 0

    def value(self) -> Any:
        if (tag := self._count()) == NOTHING:
            return None
        count = self._count()
        if tag == TEXT:
            return self._take(count).astype(np.uint8).tobytes().decode(errors="replace")
        if tag == LIST:
            return tuple(self.value() for _ in range(count))
        if tag == RECORD:
            return {self.value(): self.value() for _ in range(count)}
        shape = [self._count() for _ in range(count)]
        entries: NDArray[Any] = self._take(prod(shape))
        if tag == COMPLEX:
            entries = entries + 1j * self._take(prod(shape))
        return entries.reshape(shape, order="F").astype(bool if tag == LOGICAL else entries.dtype)

    def _count(self) -> int:
        count, self._at = int(self._numbers[self._at]), self._at + 1
        if count < 0:
            raise ValueError(f"a count of {count}")
        return count

    def _take(self, count: int) -> NDArray[np.float64]:
        self._at += count
        return self._numbers[self._at - count : self._at]

"""Values as a row of doubles, which every interpreter reads and writes in one call.

A value is its tag, and then: for an array its rank, its shape and its entries by columns; for a
text its length and its bytes; for a list its length and its items; for a record or a table its
length, and a text and a value for each field.
"""

from collections.abc import Iterator, Mapping
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

NOTHING, REAL, COMPLEX, LOGICAL, TEXT, LIST, RECORD, TABLE = range(8)


def encode(value: Any) -> bytes:
    """With its length first."""
    numbers = np.concatenate([np.asarray(part, float) for part in _parts(value)])
    return np.float64(len(numbers)).tobytes() + numbers.tobytes()


def _parts(value: Any) -> Iterator[Any]:
    if value is None:
        yield [NOTHING]
    elif isinstance(value, str):
        text = value.encode(errors="replace")
        yield [TEXT, len(text), *text]
    elif isinstance(value, tuple):
        yield [LIST, len(value)]
        for item in value:
            yield from _parts(item)
    elif isinstance(value, Mapping) or hasattr(value, "columns"):
        yield [RECORD if isinstance(value, Mapping) else TABLE, len(value.keys())]
        for name, item in value.items():
            yield from _parts(name if isinstance(name, str) else f"V{name + 1}")
            yield from _parts(item)
    else:
        array = np.asarray(value)
        tag = {"b": LOGICAL, "c": COMPLEX}.get(array.dtype.kind, REAL)
        yield [tag, array.ndim, *array.shape]
        yield array.real.ravel("F")
        if tag == COMPLEX:
            yield array.imag.ravel("F")


def decode(payload: bytes) -> Any:
    return _Decoder(np.frombuffer(payload)).value()


class _Decoder:
    def __init__(self, numbers: NDArray[np.float64]) -> None:
        self._rest = numbers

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
        entries: NDArray[Any] = self._take(prod(shape)).copy()
        if tag == COMPLEX:
            entries = entries + 1j * self._take(prod(shape))
        return entries.reshape(shape, order="F").astype(bool if tag == LOGICAL else entries.dtype)

    def _count(self) -> int:
        return int(self._take(1)[0])

    def _take(self, count: int) -> NDArray[np.float64]:
        taken, self._rest = self._rest[:count], self._rest[count:]
        return taken

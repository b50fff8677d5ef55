"""`Cells` and `Rows` in Arrow's arrays, which need no Python object for each cell.

Arrow imports pandas, which is slow, to convert any list or NumPy array. So those are passed as
buffers.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from refpca.core.arrays import Floats, Numbers
from refpca.core.wholes import LIMB_BITS, Wholes
from refpca.tables.texts import Cells, Rows

_MOST_AT_ONCE = 2**14


def strings(texts: Sequence[str]) -> Any:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.fromiter(accumulate(map(len, encoded), initial=0), np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def numbers_of(array: Any, dtype: Any, per_entry: int = 1) -> Numbers:
    """The data of a chunked array with no nulls, as `per_entry` numbers for each entry."""
    parts = [
        np.frombuffer(part.buffers()[1], dtype)[part.offset * per_entry :][: len(part) * per_entry]
        for part in array.chunks
        if len(part)
    ]
    return np.concatenate([np.empty(0, dtype), *parts])


def _wrapped(values: Numbers) -> Any:
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def _mask(keep: Numbers) -> Any:
    return _wrapped(keep.astype(np.uint8)).cast(pa.bool_())


def _runs(count: int) -> Iterator[slice]:
    """Slices that cover `count` rows. They are short at first, since most searches end early."""
    start, step = 0, 16
    while start < count:
        yield slice(start, start + step)
        start, step = start + step, min(4 * step, _MOST_AT_ONCE)


def _picked(array: Any, index: slice) -> list[str]:
    if index.step is None:
        return list(array[index].to_pylist())
    rows = np.arange(*index.indices(len(array)))
    # Arrow would join the chunks before it took from them.
    ends = np.cumsum([0, *map(len, array.chunks)])
    parts = np.split(rows, np.searchsorted(rows, ends[1:-1]))
    runs = zip(array.chunks, parts, ends, strict=False)
    return [x for chunk, part, end in runs for x in chunk.take(_wrapped(part - end)).to_pylist()]


class PackedCells(Cells):
    """Of a chunked array of strings."""

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self[run] for run in _runs(len(self)))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _picked(self._cells, index)
        return self._cells[int(index)].as_py()

    def joined(self) -> bytes:
        parts = []
        for chunk in filter(len, self._cells.chunks):
            _, offsets, characters = chunk.buffers()
            ends = np.frombuffer(offsets, np.int32)[chunk.offset :]
            parts.append(memoryview(characters or b"")[ends[0] : ends[len(chunk)]])
        return b"".join(parts)

    def lengths(self) -> Numbers:
        return numbers_of(pc.utf8_length(self._cells), np.int32)

    def where(self, keep: Numbers) -> Cells:
        return self if keep.all() else PackedCells(self._cells.filter(_mask(keep)))

    def among(self, words: Collection[str]) -> Numbers:
        found = pc.is_in(self._cells, value_set=strings(list(words)))
        return numbers_of(found.cast(pa.uint8()), bool)

    def distinct(self) -> Collection[str]:
        return dict.fromkeys(self._cells.unique().to_pylist())

    def unlike(self, pattern: str) -> Iterator[str]:
        yield from Cells(self[:16]).unlike(pattern)
        rest = self._cells[16:]
        alike = pc.match_substring_regex(rest, f"^(?:{pattern})$")
        yield from PackedCells(rest.filter(pc.invert(alike)))

    def with_points(self) -> Cells:
        return PackedCells(pc.replace_substring(self._cells, ",", "."))

    def floats(self) -> Floats | None:
        try:
            return numbers_of(self._cells.cast(pa.float64()), np.float64)
        except pa.ArrowInvalid:
            return None

    def wholes(self, places: int) -> Wholes | None:
        try:
            words = numbers_of(self._cells.cast(pa.decimal128(38, places)), np.uint64, 2)
        except pa.ArrowInvalid:
            return None
        low, high = words[::2], words[1::2].view(np.int64)
        mask, spill = (1 << LIMB_BITS) - 1, 64 - LIMB_BITS
        middle = (low >> LIMB_BITS).view(np.int64) | high << spill
        if max(int(high.max()), -int(high.min())) >> 52 - spill:
            limbs = [low & mask, middle & mask, high >> LIMB_BITS - spill]
        else:  # the second limb holds all the rest
            limbs = [low & mask, middle]
        return Wholes(np.array(limbs, dtype=np.float64), 10**places)


class PackedRows(Rows):
    """Row i is the first `widths[i]` cells of the columns, whose other cells are empty."""

    def __init__(self, columns: list[Any], widths: Numbers) -> None:
        super().__init__(widths)
        self._columns = columns

    def __iter__(self) -> Iterator[list[str]]:
        return chain.from_iterable(map(self._unpacked, _runs(len(self))))

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return [column[int(index)].as_py() for column in self._columns[: self._rows[index]]]
        if index.step is None:
            return PackedRows([column[index] for column in self._columns], self._rows[index])
        return Rows(self._unpacked(index))

    def _unpacked(self, index: slice) -> list[list[str]]:
        rows = zip(*(_picked(column, index) for column in self._columns), strict=True)
        return [list(row[:w]) for row, w in zip(rows, self._rows[index].tolist(), strict=True)]

    def widths(self) -> Numbers:
        return np.asarray(self._rows)

    def where(self, keep: Numbers) -> Rows:
        if keep.all():
            return self
        mask = _mask(keep)
        return PackedRows([column.filter(mask) for column in self._columns], self._rows[keep])

    def column(self, j: int) -> Cells:
        return PackedCells(self._columns[j])

    def columns(self, width: int) -> list[Cells]:
        return list(map(PackedCells, self._columns[:width]))

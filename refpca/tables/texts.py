"""A file's cells, by column and by row. `packed` holds those of a long file more tightly."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import compress, filterfalse, islice, zip_longest
from typing import Any, overload

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.wholes import Wholes


class Cells(Sequence[str]):
    """A column's cells, and all that is done to the whole column at once."""

    def __init__(self, cells: Any) -> None:
        self._cells = cells

    def __len__(self) -> int:
        return len(self._cells)

    def __iter__(self) -> Iterator[str]:
        cells: Sequence[str] = self._cells
        return iter(cells)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: Any) -> Any:
        return self._cells[index]

    def joined(self) -> bytes:
        """All the cells' characters, in UTF-8."""
        return "".join(self._cells).encode(errors="replace")

    def lengths(self) -> Numbers:
        return np.fromiter(map(len, self._cells), np.int64, len(self))

    def where(self, keep: Numbers) -> "Cells":
        return self if keep.all() else Cells(list(compress(self._cells, keep.tolist())))

    def among(self, words: Collection[str]) -> Numbers:
        return np.fromiter(map(words.__contains__, self._cells), bool, len(self))

    def distinct(self) -> Collection[str]:
        """In order of appearance."""
        return dict.fromkeys(self._cells)

    def unlike(self, pattern: str) -> Iterator[str]:
        """The cells that do not match as a whole, in order."""
        return filterfalse(re.compile(pattern).fullmatch, self._cells)

    def with_points(self) -> "Cells":
        return Cells([cell.replace(",", ".") for cell in self._cells])

    def floats(self) -> Floats | None:
        """The nearest floats of cells with only digits, signs, points and e, if all are numbers."""
        try:
            return np.fromiter(map(float, self._cells), np.float64, len(self))
        except ValueError:
            return None

    def wholes(self, places: int) -> Wholes | None:
        """Numbers with up to `places` decimals and 37 digits, if there is a quick way."""
        return None


class Rows(Sequence[list[str]]):
    """Rows of any lengths."""

    def __init__(self, rows: Any) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[list[str]]:
        rows: Sequence[list[str]] = self._rows
        return iter(rows)

    @overload
    def __getitem__(self, index: int) -> list[str]: ...
    @overload
    def __getitem__(self, index: slice) -> "Rows": ...
    def __getitem__(self, index: Any) -> Any:
        return Rows(self._rows[index]) if isinstance(index, slice) else self._rows[index]

    def widths(self) -> Numbers:
        return np.fromiter(map(len, self._rows), np.int64, len(self))

    def where(self, keep: Numbers) -> "Rows":
        return self if keep.all() else Rows(list(compress(self._rows, keep.tolist())))

    def column(self, j: int) -> Cells:
        """With an empty cell for each row that ends before it."""
        return Cells([row[j] if j < len(row) else "" for row in self._rows])

    def columns(self, width: int) -> list[Cells]:
        found = list(map(Cells, islice(zip_longest(*self._rows, fillvalue=""), width)))
        return found + [self.column(j) for j in range(len(found), width)]

"""Keep the values of expressions that were rewritten to `__note__(site, value)`."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refpca.worker.values import as_array

#: What a value comes in. Any other container counts as an array.
CONTAINERS = ("ndarray", "matrix", "DataFrame", "Series", "list", "tuple")
# Of each site, the first few values are kept, and the last.
_FIRST_VISITS = 3
_MOST_ENTRIES, _MOST_IN_ALL = 5000, 500_000
_NUMBERS = (np.ndarray, np.number, int, float, list, tuple)


class Endless(BaseException):
    """The call has evaluated far more expressions than it was expected to."""


class Trace:
    def __init__(self) -> None:
        self.start(float("inf"))

    def start(self, most_steps: float) -> None:
        self._steps, self._most_steps = 0, most_steps
        self._visits: dict[int, int] = {}
        self._rows: list[NDArray[Any]] = []
        self._last: dict[int, Any] = {}

    def note(self, site: int, value: Any) -> Any:
        self._steps += 1
        if self._steps > self._most_steps:
            raise Endless
        self._visits[site] = visits = self._visits.get(site, 0) + 1
        if visits > _FIRST_VISITS:
            self._last[site] = value
        else:
            self._keep(site, value)
        return value

    def packed(self) -> NDArray[Any]:
        """The number of steps. Then for each value: its site, its container, whether it holds
        integers, its numbers of dimensions and of entries sent, its shape, and those entries."""
        for site, value in self._last.items():
            self._keep(site, value)
        within = np.cumsum([len(row) for row in self._rows]) <= _MOST_IN_ALL
        return np.concatenate([[self._steps], *self._rows[: within.sum()]])

    def _keep(self, site: int, value: Any) -> None:
        kind = type(value).__name__
        if not (isinstance(value, _NUMBERS) or kind in CONTAINERS):
            return
        with suppress(Exception):  # what holds no numbers says nothing
            array = as_array(value)
            entries = array.real.ravel() if array.size <= _MOST_ENTRIES else ()
            container = CONTAINERS.index(kind) if kind in CONTAINERS else 0
            head = (site, container, array.dtype.kind in "iu", array.ndim, len(entries))
            self._rows.append(np.concatenate([(*head, *array.shape), entries]))

"""Recognize what each expression held on one case: the data, the mean, eigenvectors and so on.

This only steers the search. The laws alone say whether a change works.
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
from numpy.typing import NDArray

from refpca.core.arrays import Floats
from refpca.grading.fixes.families import Family, quantities_of
from refpca.spec.cases.case import Case
from refpca.spec.laws.tolerance import LEVELS, THRESHOLD
from refpca.worker.trace import CONTAINERS

_CLOSE = THRESHOLD * LEVELS["svd"].u ** 0.5
_IDLE: dict[Family, int] = {"mean": 0, "sums": 0, "scale": 1}
# How far a family is from what a right PCA holds. The rest are right.
_ODDNESS: dict[Family, int] = {
    "unknown": 4, "new mean": 4, "new scale": 4, "uncentered scores": 2, "gram": 1,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Value:
    """`disordered` says that its components are not the leading ones, largest first."""

    family: Family
    shape: tuple[int, ...]
    container: str
    entries: Floats
    disordered: bool = False

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def oddness(self) -> int:
        """How far it is from what a right PCA holds."""
        return _ODDNESS.get(self.family, 0) + self.disordered

    @property
    def is_wrong(self) -> bool:
        """Whether it is worse than out of order."""
        return _ODDNESS.get(self.family, 0) > 1


@dataclass(frozen=True)
class Trace:
    """`values` are by the site's number, in the order in which the sites were first reached."""

    steps: int
    values: dict[int, list[Value]]

    @cached_property
    def wrong_sites(self) -> set[int]:
        return {site for site, each in self.values.items() if any(v.is_wrong for v in each)}

    def gain_over(self, before: "Trace", *, crashed: bool) -> int:
        """How much nearer to a right PCA the values are, at the sites that both traces reached.
        What a crash kept from being computed is no gain."""
        gain = 0
        for site in self._oddness.keys() & before._oddness.keys():
            new, old = self._oddness[site], before._oddness[site]
            gain += max(old[: len(new)] if crashed else old) - max(new)
        return gain

    def righted_since(self, before: "Trace") -> int:
        """The number of sites whose values were wrong and are not now, less the reverse."""
        both = self._oddness.keys() & before._oddness.keys()
        return len(before.wrong_sites & both) - len(self.wrong_sites & both)

    def idles_a_step_of(self, before: "Trace") -> bool:
        """Whether a mean has become zeros, or a scale ones. The line that uses it then does
        nothing, so a change with this effect may only hide a slip in that line."""
        for site in self.values.keys() & before.values.keys():
            old, new = before.values[site][0], self.values[site][0]
            if old.family in _IDLE and old.entries.size == new.entries.size > 1:
                gaps = np.abs(new.entries - _IDLE[old.family])
                if (gaps <= _CLOSE * np.abs(old.entries).max()).all():
                    return True
        return False

    @cached_property
    def _oddness(self) -> dict[int, list[int]]:
        """Without the sites that hold only zeros and ones, which tell nothing."""
        return {
            site: [value.oddness for value in each]
            for site, each in self.values.items()
            if any(value.family != "blank" for value in each)
        }


class Recognizer:
    """Holds every number of the case's PCA, raw and scaled, with its family and its position."""

    def __init__(self, case: Case) -> None:
        self._families: list[Family] = []
        columns = []
        with np.errstate(all="ignore"):
            for family, array, is_ranked in quantities_of(case):
                ranks, items = np.indices(np.atleast_2d(array).shape).reshape(2, -1)
                if family not in self._families:
                    self._families.append(family)
                kinds = np.full(array.size, self._families.index(family))
                columns.append(
                    [np.abs(array).ravel(), kinds, ranks if is_ranked else -1 + 0 * ranks, items]
                )
        sizes, *labels = np.hstack(columns)
        order = np.argsort(sizes, kind="stable")
        self._sizes, self._labels = sizes[order], np.array(labels, dtype=int)[:, order]
        self._known: dict[bytes, Value] = {}
        self._n, self._d = case.X.shape

    def trace(self, packed: Floats) -> Trace:
        """From the worker's `Trace.packed`. It comes from the subject, so it may be anything."""
        values: dict[int, list[Value]] = {}
        at = 1
        try:
            while at < len(packed):
                site, _, _, dimensions, size = map(int, packed[at : at + 5].tolist())
                row = packed[at + 1 : (at := at + 5 + abs(dimensions) + abs(size))]
                if (key := row.tobytes()) not in self._known:
                    self._known[key] = self._value(row)
                values.setdefault(site, []).append(self._known[key])
            return Trace(int(packed[0]), values)
        except (ValueError, TypeError, IndexError, OverflowError):
            return Trace(0, {})

    def _value(self, row: Floats) -> Value:
        container, is_whole, dimensions = CONTAINERS[int(row[0])], row[1], int(row[2])
        shape, entries = tuple(map(int, row[4 : 4 + dimensions])), row[4 + dimensions :]
        is_complete = entries.size == prod(shape) and min(shape, default=1) >= 0
        if not (is_complete or (entries.size == 0 and shape and min(shape) > 0)):
            raise ValueError("the shape and the entries disagree")
        family, disordered = self._family(np.abs(entries), shape, is_whole=bool(is_whole))
        return Value(family, shape, container, entries, disordered)

    def _family(
        self, sizes: Floats, shape: tuple[int, ...], *, is_whole: bool
    ) -> tuple[Family, bool]:
        if not (sizes.size and np.isfinite(sizes).all()):
            return "unknown" if prod(shape) else "blank", False
        if (is_whole and len(shape) < 2) or (sizes.size == 1 and sizes[0] % 1 == 0):
            return "whole", False
        telling = (sizes > _CLOSE**2 * sizes.max()) & (np.abs(sizes - 1) > _CLOSE)
        if not telling.any():
            return "blank", False
        found = self._nearest(sizes)
        is_known = np.abs(self._sizes[found] - sizes) <= _CLOSE * sizes
        if shape == (self._n, self._n) and is_known.sum() >= self._n * self._d:
            telling &= is_known  # past the rank, the Gram matrix's eigenvectors are arbitrary
        if not (telling.any() and is_known[telling].all()):
            return "unknown", False
        kinds, ranks, items = self._labels[:, found[telling]]
        # A few numbers are in two families by chance.
        kind = np.bincount(kinds).argmax()
        family, agreed = self._families[kind], (kinds == kind).all()
        if family == "gram" and shape != (self._n, self._n):
            return "unknown", False
        if not agreed and 4 * (kinds == kind).sum() < 3 * kinds.size:
            return "unknown", False
        if not agreed or ranks[0] < 0:
            return family, False
        if family in ("variances", "roots", "ratios"):
            return family, ranks.size > 1 and bool((ranks != np.arange(ranks.size)).any())
        long = [length for length in shape if length > 1]
        if len(long) > 2:
            return "unknown", False
        rows, columns = np.indices([1, 1, *long][-2:]).reshape(2, -1)[:, telling]
        for across, along in ((rows, columns), (columns, rows)):
            is_one_each = len(set(zip(across, ranks, strict=True))) == len(set(across))
            if is_one_each and (sizes.size == 1 or (items == along).all()):
                return family, len(long) == 2 and bool((ranks != across).any())
        # One sample's scores have an entry for each component.
        return (family if family.endswith("scores") and len(set(items)) == 1 else "unknown"), False

    def _nearest(self, wanted: Floats) -> NDArray[np.intp]:
        above = np.searchsorted(self._sizes, wanted).clip(1, len(self._sizes) - 1)
        return np.where(
            wanted - self._sizes[above - 1] < self._sizes[above] - wanted, above - 1, above
        )

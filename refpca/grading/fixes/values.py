"""Recognize what each expression held on one case: the data, the mean, eigenvectors and so on.

This only steers the search. The laws alone say whether a change works.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from refpca.core.arrays import Floats
from refpca.spec.cases.case import Case
from refpca.spec.laws.tolerance import LEVELS, THRESHOLD
from refpca.worker.trace import CONTAINERS

#: `whole` is any count or index, `blank` holds only 0 and 1, and `unknown` is none of the rest.
#: What starts with `new` is of the new rows; their `new mean` and `new scale` are their own.
Family: TypeAlias = Literal[
    "data", "sums", "mean", "scale", "centered", "covariance", "variances", "roots", "ratios",
    "total", "vectors", "sample vectors", "scores", "projector", "centered reconstruction",
    "reconstruction", "new data", "new mean", "new scale", "new centered", "whole", "blank",
    "unknown",
]  # fmt: skip
_CLOSE = THRESHOLD * LEVELS["svd"].u ** 0.5
_MOST_RECONSTRUCTIONS = 5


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
        is_odd = self.family in ("unknown", "new mean", "new scale")
        return 2 if is_odd else int(self.disordered)


@dataclass(frozen=True)
class Trace:
    """`values` are by the site's number, in the order in which the sites were first reached."""

    steps: int
    values: dict[int, list[Value]]

    @property
    def unknowns(self) -> int:
        return sum(any(value.oddness > 1 for value in each) for each in self.values.values())

    @property
    def oddness(self) -> int:
        return sum(max(value.oddness for value in each) for each in self.values.values())


class Recognizer:
    """Holds every number of the case's PCA, raw and scaled, with its family and its position."""

    def __init__(self, case: Case) -> None:
        self._families: list[Family] = []
        columns = []
        with np.errstate(all="ignore"):
            for family, array, is_ranked in _quantities(case):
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
        wanted = sizes[telling]
        found = self._nearest(wanted)
        kinds, ranks, items = self._labels[:, found]
        # A few numbers are in two families by chance.
        kind = np.bincount(kinds).argmax()
        if (np.abs(self._sizes[found] - wanted) > _CLOSE * wanted).any():
            return "unknown", False
        family, agreed = self._families[kind], (kinds == kind).all()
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
        return (family if family == "scores" and len(set(items)) == 1 else "unknown"), False

    def _nearest(self, wanted: Floats) -> NDArray[np.intp]:
        above = np.searchsorted(self._sizes, wanted).clip(1, len(self._sizes) - 1)
        return np.where(
            wanted - self._sizes[above - 1] < self._sizes[above] - wanted, above - 1, above
        )


@lru_cache(maxsize=8)
def _quantities(case: Case) -> list[tuple[Family, Floats, bool]]:
    """Each with whether it has a row for each component, largest first."""
    X, Y = np.asarray(case.X, float), np.asarray(case.new_rows, float)
    mean = X.mean(axis=0)
    found: list[tuple[Family, Floats, bool]] = [
        ("data", X, False),
        ("new data", Y, False),
        ("mean", mean, False),
        ("sums", X.sum(axis=0), False),
        ("new mean", Y.mean(axis=0), False),
        ("new scale", np.array(_scales(Y)), False),
        ("scale", np.array(_scales(X)), False),
    ]
    for scale in (np.ones(len(mean)), *(each for each in _scales(X) if each.all())):
        found += _of_scaled((X - mean) / scale, (Y - mean) / scale, mean, scale)
    return found


def _scales(X: Floats) -> list[Floats]:
    return [X.std(axis=0), X.std(axis=0, ddof=min(len(X) - 1, 1)), np.ptp(X, axis=0)]


def _of_scaled(
    Z: Floats, new: Floats, mean: Floats, scale: Floats
) -> Iterator[tuple[Family, Floats, bool]]:
    U, s, V = np.linalg.svd(Z, full_matrices=False)
    yield "centered", Z, False
    yield "new centered", new, False
    yield "vectors", V, True
    yield "sample vectors", U.T, True
    yield "scores", V @ Z.T, True
    yield "scores", V @ new.T, True
    for divisor in (len(Z) - 1, len(Z), 1):
        yield "covariance", Z.T @ Z / divisor, False
        yield "variances", s[:, None] ** 2 / divisor, True
        yield "roots", s[:, None] / divisor**0.5, True
        yield "total", np.array(np.sum(s**2) / divisor), False
    for whole in (1, 100):
        ratios = whole * s**2 / np.sum(s**2)
        yield "ratios", ratios[:, None], True
        yield "ratios", np.cumsum(ratios)[1:, None], False
    for k in range(1, min(len(s), _MOST_RECONSTRUCTIONS + 1)):
        projector = V[:k].T @ V[:k]
        yield "projector", projector, False
        yield "centered reconstruction", Z @ projector, False
        yield "reconstruction", Z @ projector * scale + mean, False
        if (scale != 1).any():
            yield "centered reconstruction", Z @ projector * scale, False

"""The cases that a submission is graded on, made afresh from a seed.

Each ordinary one has wide gaps and a flat spectrum, raw and standardized alike, so that it is
fair to any sound method and still resolves every component.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import cycle
from random import Random

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.spec.cases import datasets
from refpca.spec.cases.build import (
    column_means,
    orthonormal_rows,
    with_deviations,
    with_exact_spectrum,
)
from refpca.spec.cases.case import Case, case_of, negated, scaled, shifted

#: A subject may raise an error on a case with this tag, and lose nothing. Wrong numbers count.
MAY_REFUSE = "may-refuse"
#: A case with this tag only ever gives advice.
HARD = "hard"
#: On a case with this tag only finite, wrong numbers count: not an error, a delay or a NaN.
FURTHER = "further"

_CLEAR_COMPONENTS = 6
_ATTEMPTS = 300


@dataclass(frozen=True)
class Domain:
    """The number of samples or features that a subject is written for, where it has one."""

    n: int | None = None
    d: int | None = None

    def admits(self, case: Case) -> bool:
        return self.n in (None, case.X.shape[0]) and self.d in (None, case.X.shape[1])


@dataclass(frozen=True)
class Probes:
    """Inputs for reading a subject. `first` and `second` differ in n, d and k. The others are
    `first` with another k, and with each column scaled differently."""

    first: Case
    second: Case
    other_k: Case
    stretched: Case


class Suite:
    def __init__(self, seed: int, domain: Domain) -> None:
        self._seed, self._domain = seed, domain

    @cached_property
    def probes(self) -> Probes:
        first = self._case("probe-1", "", 13, 5, 2)
        second = self._case("probe-2", "", 17, 6, 3, out_of_order=6)
        d = first.X.shape[1]
        if d <= 3:
            first, second = replace(first, k=d - 1), replace(second, k=4 - d)
        stretch = 2.0 ** (np.arange(d) % 3)
        stretched = replace(first, X=first.X * stretch, new_rows=first.new_rows * stretch)
        return Probes(first, second, replace(first, k=second.k), stretched)

    @cached_property
    def ordinary(self) -> tuple[Case, ...]:
        plain = self._case("random", "Correlated features with different means.", 24, 5, 2)
        positive = self._case("positive", "Every entry is positive, as measurements are.", 30, 6, 3)
        positive = case_of(
            positive.name, positive.reason, positive.X - positive.X.min() + 1, positive.k
        )
        order = "np.linalg.eig returns this case's eigenvalues out of order."
        whole = "Integer input: centering into an integer array truncates."
        cases = [
            plain,
            positive,
            negated(positive),
            self._case("few-rows", "So few rows that n and n − 1 are far apart.", 6, 3, 2),
            self._case("many-rows", "More samples than a hand-worked test has.", 120, 4, 3),
            self._case("first-only", "k = 1, where arrays tend to lose a dimension.", 12, 4, 1),
            self._case("more-components", "The later components matter too.", 20, 6, 4),
            self._case("all-but-one", "k = d − 1.", 16, 6, 5),
            self._case("out-of-order-1", order, 10, 3, 1, out_of_order=1),
            self._case("out-of-order-2", order, 14, 3, 2, out_of_order=2),
            self._case("out-of-order-3", order, 15, 4, 2, out_of_order=2),
            self._case("out-of-order-4", order, 11, 5, 3, out_of_order=3),
            self._case("all-components", "k = d.", 12, 4, 4, MAY_REFUSE),
            self._case(
                "two-features", "The smallest d with a direction to find.", 9, 2, 1, MAY_REFUSE
            ),
            self._case("integers-1", whole, 9, 3, 2, MAY_REFUSE, whole=True),
            self._case("integers-2", whole, 13, 4, 2, MAY_REFUSE, whole=True),
        ]
        if self._domain == Domain():
            wide = "More features than samples."
            cases += [
                self._case(
                    "square",
                    "With n = d, a transposed matrix has the right shape.",
                    5,
                    5,
                    2,
                    MAY_REFUSE,
                ),
                self._case("wide-1", wide, 5, 8, 2, MAY_REFUSE),
                self._case("wide-2", wide, 6, 11, 3, MAY_REFUSE),
            ]
        if self._domain.d in (None, 4) and self._domain.n in (None, 150):
            cases.append(case_of("iris", "Fisher's iris.", datasets.iris().floats, 2))
        return tuple(cases)

    @cached_property
    def further(self) -> tuple[Case, ...]:
        """Fair inputs of other kinds and sizes, for code that has passed the ordinary ones."""
        if self._domain.n:
            return ()
        base = self._case("further", "", 40, 4, 2)
        X, other = base.X, self._case("further-2", "", 40, 4, 2).X
        centered, lowered = X - column_means(X), X - X.min(axis=0)
        balanced = centered + 10 * (np.arange(X.shape[1]) - (X.shape[1] - 1) / 2)
        # In order, and wider on every other row, so that no part of it is like the whole.
        long = self._case("further-3", "", 523, 4, 2).X
        long = long[np.argsort(long[:, 0], kind="stable")] - column_means(long)
        uneven = long * (1 + np.arange(len(long)) % 2 / 2)[:, None] + 1
        data = {
            "centered-1": ("Data that is centered already.", centered),
            "centered-2": ("Other data with the same shape and mean.", other - column_means(other)),
            "balanced-means": ("The features' means add up to zero.", balanced),
            "pixels": ("Whole numbers from 0 to 255.", np.rint(lowered * (255 / lowered.max()))),
            "repeated-rows": (
                "A sample that occurs often counts as often.",
                np.vstack([X, *[X[0]] * 8]),
            ),
            "outlier": (
                "A far sample counts like any other.",
                np.vstack([X, X[0] + 2 * np.ptp(X, axis=0)]),
            ),
        }
        cases = [case_of(name, reason, rows, base.k) for name, (reason, rows) in data.items()]
        cases += [
            replace(
                base, name="one-new-row", reason="A single new row.", new_rows=base.new_rows[:1]
            ),
            replace(
                base,
                name="as-many-new-rows",
                reason="New rows in the data's own shape.",
                new_rows=base.new_rows[: len(X)],
            ),
            case_of("many-more-rows", "More samples than a usual batch holds.", uneven, base.k),
        ]
        if self._domain.d is None:
            # The last few variances add up to enough that a total without them shows.
            rng = Random(f"{self._seed} many-features")
            deviations = [20 * 0.87 ** min(i, 11) * 0.995 ** max(i - 11, 0) for i in range(24)]
            many = with_deviations(rng, 60, 24, deviations) + [
                rng.uniform(-20, 20) for _ in range(24)
            ]
            cases += [
                case_of(
                    "constant-feature",
                    "A feature that never varies.",
                    np.insert(X, 1, 5, axis=1),
                    2,
                ),
                self._case("very-wide", "Several times more features than samples.", 7, 23, 2),
                case_of("many-features", "More than ten components.", many, 11),
            ]
        return tuple(replace(case, tags=case.tags | {FURTHER}) for case in cases)

    @cached_property
    def hard(self) -> tuple[Case, ...]:
        """Inputs that a library must get right, and that a student need only hear about."""
        base = self._case("far", "", 18, 4, 2)
        cases = [*(shifted(base, offset) for offset in (1e5, 1e8, 1e9)), scaled(base, 1e-6)]
        n, d = base.X.shape
        if d >= 3 and self._domain.n is None:
            lengths = [9, 9, 9, 4, *[1] * d][:d]
            tie = with_exact_spectrum(Random(d), d, lengths)[0].astype(np.float64)
            tie = np.ldexp(tie, 4 - np.frexp(tie.max())[1]) + 3
            cases.append(
                case_of(
                    "tie",
                    "When two variances are equal, np.linalg.eig may return components that are "
                    "not at right angles. np.linalg.eigh never does.",
                    tie,
                    3,
                )
            )
        if d >= 3:
            flat = with_deviations(Random(d), n, d, [8, 5][: d - 2]) + 3
            reason = "When k is above the data's rank, the last components have no variance."
            cases.append(case_of("low-rank", reason, flat, min(d, 4)))
        return tuple(replace(case, tags=case.tags | {HARD}) for case in cases)

    def _case(
        self,
        name: str,
        reason: str,
        n: int,
        d: int,
        k: int,
        *tags: str,
        out_of_order: int = 0,
        whole: bool = False,
    ) -> Case:
        """`np.linalg.eig` must return the first `out_of_order` eigenvalues in a wrong order."""
        if self._domain.d:
            n, d = max(n, self._domain.d + n - d + 1), self._domain.d
        n = self._domain.n or n
        rng = Random(f"{self._seed} {name}")
        best = (False, False), np.empty(0)
        for _ in range(_ATTEMPTS if d <= 2 * _CLEAR_COMPONENTS else _ATTEMPTS // d):
            X = _draw(rng, n, d, lone_first=0 < out_of_order < d - 3, whole=whole)
            clear = is_clear(X)
            merit = clear, clear and (not out_of_order or _unsorted(X, out_of_order))
            if merit > best[0] or not best[1].size:
                best = merit, X
            if all(merit):
                break
        X = best[1].astype(np.int64) if whole else best[1]
        return case_of(name, reason, X, min(k, d), *tags)


@lru_cache(maxsize=64)
def suite(seed: int, domain: Domain) -> Suite:
    return Suite(seed, domain)


def _draw(rng: Random, n: int, d: int, *, lone_first: bool, whole: bool) -> Floats:
    rank = min(n - 1, d)
    # Truncating an integer moves it by up to 1, which shows best on a small spread.
    deviations = [rng.uniform(6, 9) if whole else rng.uniform(8, 20)]
    for i in range(1, rank):
        deviations.append(
            deviations[-1] * (rng.uniform(0.68, 0.8) if i <= _CLEAR_COMPONENTS else 0.93)
        )
    axes = orthonormal_rows(rng, rank, d)
    if lone_first and rank == d:
        # With many features, eig nearly always returns the leading eigenvalues in order. It does
        # not if the first feature alone is the smallest component.
        axes = np.zeros((d, d))
        axes[-1, 0], axes[:-1, 1:] = 1, orthonormal_rows(rng, d - 1, d - 1)
    means = [
        rng.uniform(0.4, 1.5) * side * deviations[0] for side, _ in zip(cycle([1, 1, -1]), range(d))
    ]
    X: Floats = with_deviations(rng, n, d, deviations, axes) + means
    return np.rint(X) if whole else X


def _matrices(X: Floats) -> tuple[Floats, Floats]:
    centered = X - X.mean(axis=0)
    scatter = centered.T @ centered
    lengths = np.sqrt(scatter.diagonal())
    return scatter, scatter / np.outer(lengths, lengths)


def is_clear(X: Numbers, most: int = _CLEAR_COMPONENTS) -> bool:
    """Whether the leading variances are well apart, with room to spare, raw and standardized."""
    count = min(len(X) - 1, X.shape[1], most)
    for matrix in _matrices(X):
        values = np.append(np.linalg.eigvalsh(matrix)[::-1], 0.0)
        has_small_gap = (values[1 : count + 1] > 0.78 * values[:count]).any()
        if has_small_gap or values[count - 1] < values[0] / 60:
            return False
    return True


def _unsorted(X: Floats, k: int) -> bool:
    spectra = [np.linalg.eigvals(matrix).real for matrix in _matrices(X)]
    return all((values[:k] != np.sort(values)[::-1][:k]).any() for values in spectra)

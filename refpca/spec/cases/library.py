"""The cases that a library is checked on, by family: the named ones, and those that cross the
sizes at which libraries switch solvers."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.cases.case import Case, case_of, shifted
from refpca.spec.cases.named import named_cases, spread


@dataclass(frozen=True)
class Family:
    """The cases that have one of these `tags`. `phrase` follows "on" in a message."""

    tags: tuple[str, ...]
    phrase: str
    about: str


FAMILIES = {
    "ordinary": Family(
        (),
        "everyday data",
        "Everyday data, with clear gaps between its variances.",
    ),
    "switch": Family(
        ("switch",),
        "sizes at which solvers switch",
        "Shapes on both sides of the sizes at which libraries change their solver.",
    ),
    "wide": Family(("wide",), "wide data", "More features than samples."),
    "ties": Family(
        ("tie", "near-tie"),
        "tied variances",
        "Equal or nearly equal variances, whose components must still be at right angles.",
    ),
    "graded": Family(
        ("ill-conditioned",),
        "ill-conditioned data",
        "Variances over many decades, whose smallest a covariance matrix loses.",
    ),
    "degenerate": Family(
        ("rank-deficient", "smallest"),
        "degenerate data",
        "Constant or repeated features, k above the rank, and the smallest shapes.",
    ),
    "shifted": Family(
        ("offset",),
        "data far from zero",
        "Data far from zero, where a formula that does not center first cancels.",
    ),
    "scaled": Family(
        ("scale",),
        "huge or tiny numbers",
        "Very large and very small numbers, which absolute thresholds get wrong.",
    ),
    "dtype": Family(
        ("dtype",),
        "integer or float32 data",
        "Integers, bytes and single precision, near zero and far from it.",
    ),
    "large": Family(
        ("large",), "very many rows", "So many rows that products of counts overflow 32 bits."
    ),
    "own": Family(("own",), "your own data", "The matrices that you gave."),
}
_COUNTS = [
    [0, 0, 0, 0, 0], [9, 0, 0, 1, 0], [0, 5, 0, 0, 0], [0, 0, 3, 0, 0], [7, 2, 0, 0, 0],
    [0, 0, 0, 0, 0], [0, 6, 1, 0, 0], [12, 0, 0, 0, 0], [0, 0, 2, 2, 0], [0, 0, 0, 0, 0],
]  # fmt: skip


def family_of(case: Case) -> str:
    """With the tags of several families it is in the last, so a shifted tie is `shifted`."""
    matching = (name for name, each in reversed(FAMILIES.items()) if case.tags & set(each.tags))
    return next(matching, "ordinary")


@cache
def library_cases() -> dict[str, Case]:
    named = named_cases()
    ratio = "Libraries form the covariance from 10 samples for each feature on."
    tall = [
        case_of(f"rows-{n}", ratio, spread(n, 5, 10, 7, 5, 3.5, 2), 3, "switch") for n in (49, 50)
    ]
    far = shifted(tall[1], 1e6)
    size = (
        "Libraries turn to a randomized solver past 500 rows or columns; a flat spectrum shows it."
    )
    cases = [
        replace(named["plain"], name="plain-all", reason="Every component is kept.", k=5),
        *tall,
        *(shifted(case, 1e9) for case in tall),
        case_of(
            "float32-shifted",
            "In single precision a modest offset cancels every digit of a careless formula.",
            far.X.astype(np.float32),
            3,
            "dtype",
        ),
        *(case_of(f"rows-{n}", size, uniform(n, 51), 3, "switch") for n in (500, 501)),
        *(case_of(f"columns-{d}", size, uniform(24, d), 3, "switch") for d in (500, 501)),
        case_of(
            "graded-tall",
            "Variances too small for a covariance matrix, on data that invites forming one.",
            spread(80, 8, 1, 0.5, 1e-4, 1e-8, 3e-9, 1e-9, 3e-10, 1e-10),
            8,
            "ill-conditioned",
        ),
        *(
            case_of(
                f"float32-few-shifted-{name}",
                "With few rows the bound stays narrow, even in single precision far from zero.",
                (spread(6, 3, 6, 4, 2) + offset).astype(np.float32),
                2,
                "dtype",
            )
            for name, offset in (("3e3", 3e3), ("1e5", 1e5))
        ),
        case_of(
            "counts",
            "Mostly zeros, with empty rows and an empty last column, as sparse data has.",
            np.array(_COUNTS, dtype=np.float64),
            2,
            "rank-deficient",
            "constant",
        ),
        Case(
            "rows-100000",
            "Products of row counts pass 2³¹.",
            tapered(100_000, 2),
            1,
            tapered(5, 2) + 0.25,
            frozenset({"large"}),
        ),
    ]
    return named | {case.name: case for case in cases}


def uniform(n: int, d: int) -> Floats:
    """numpy promises never to change this generator's numbers."""
    return np.random.RandomState(0).random_sample((n, d)) - 0.5


def tapered(n: int, d: int) -> Floats:
    return uniform(n, d) / np.arange(1, d + 1)

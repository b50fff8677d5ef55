"""A PCA's numbers as decimal strings, and for a certified one, radii that hold for the strings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np
import pydantic_core

from refpca.core.arrays import Numbers
from refpca.solvers.result import PCAResult

if TYPE_CHECKING:
    from refpca.exact.certificate import Certificate

# This many Python floats and their text fit the processor's cache, which halves the time.
_CELLS_IN_CACHE = 2**13


@dataclass(frozen=True)
class Figures:
    """The fields are `PCAResult`'s, and their names are keys of the JSON.

    `components` (k, d) holds strings only if they are proved. Floats are left for `written_rows`,
    since a wide table has millions and most runs print few.
    """

    mean: list[str]
    scale: list[str]
    variances: list[str]
    ratios: list[str]
    cumulative_ratios: list[str]
    singular_values: list[str]
    components: Numbers


@dataclass(frozen=True)
class Radii:
    """How far each of `Figures` can be from the truth. A component has one for all its entries."""

    mean_radii: list[str]
    scale_radii: list[str]
    variance_radii: list[str]
    ratio_radii: list[str]
    cumulative_ratio_radii: list[str]
    singular_value_radii: list[str]
    component_radii: list[str]


def float_figures(found: PCAResult) -> Figures:
    cumulative = np.minimum(np.cumsum(found.ratios), 1)
    vectors = (found.mean, found.scale, found.variances, found.ratios, cumulative)
    mean, scale, variances, ratios, sums, singular = (
        list(map(repr, vector.tolist())) for vector in (*vectors, found.singular_values)
    )
    return Figures(mean, scale, variances, ratios, sums, singular, found.components)


def written_rows(numbers: Numbers, separator: str = ",", mark: str = ".") -> list[str]:
    """Each row of floats or decimal strings as one text, with this separator and decimal mark."""
    rows, step = [], max(1, _CELLS_IN_CACHE // numbers.shape[1])
    for start in range(0, len(numbers), step):
        # The shortest decimals that read back as these floats, ten times as fast as `repr`.
        text = pydantic_core.to_json(numbers[start : start + step].tolist()).decode()
        text = text[2:-2].replace('"', "").replace(",", separator).replace(".", mark)
        rows += text.split(f"]{separator}[")
    return rows


def proved_figures(proved: "Certificate", k: int, digits: int) -> tuple[Figures, Radii]:
    """`proved` has more digits than these, so each string is within a unit of its last one."""
    ratios, ratio_radii = fractions(proved.ratios[:k]), fractions(proved.ratio_radii[:k])
    texts, radii = zip(
        _printed(fractions(proved.mean), fractions(proved.mean_radii), digits),
        _printed(fractions(proved.scale), fractions(proved.scale_radii), digits),
        _printed(fractions(proved.variances[:k]), fractions(proved.variance_radii[:k]), digits),
        _printed(ratios, ratio_radii, digits),
        _printed(accumulate(ratios), accumulate(ratio_radii), digits),
        _printed(
            fractions(proved.singular_values[:k]),
            fractions(proved.singular_value_radii[:k]),
            digits,
        ),
        strict=True,
    )
    # An angle bounds every entry alike, so these get decimal places, not significant digits.
    components = [_in_places(row, digits) for row in proved.components[:k]]
    rounding_and_length = Fraction(1, 2 * 10**digits) + Fraction(1, 10**proved.digits)
    angles = [_above(angle + rounding_and_length) for angle in fractions(proved.angles[:k])]
    figures: Any = (*texts, np.array(components, dtype=object))
    bounds: Any = (*radii, angles)
    return Figures(*figures), Radii(*bounds)


def fractions(numbers: Iterable[Any]) -> list[Fraction]:
    """mpmath numbers, exactly."""
    return [Fraction(*ratio) for ratio in _ratios(numbers)]


def _ratios(numbers: Iterable[Any]) -> Iterator[tuple[int, ...]]:
    from mpmath.libmp import to_rational  # slow to import

    return (tuple(map(int, to_rational(number._mpf_))) for number in numbers)


def _in_places(numbers: Iterable[Any], places: int) -> list[str]:
    """mpmath numbers of magnitude 1 at most, rounded to this many decimal places."""
    unit, context = 10**places, Context(prec=places + 1)
    nearest = ((2 * top * unit + bottom) // (2 * bottom) for top, bottom in _ratios(numbers))
    return [f"{context.scaleb(whole, -places):f}" for whole in nearest]


def _printed(
    centers: Iterable[Fraction], radii: Iterable[Fraction], digits: int
) -> tuple[list[str], list[str]]:
    texts, bounds = [], []
    for center, radius in zip(centers, radii, strict=True):
        near = Context(prec=digits).divide(center.numerator, center.denominator)
        texts.append(str(Decimal(f"{near:.{digits - 1}e}")).lower() if near else "0")
        bounds.append(_above(radius + abs(Fraction(near) - center)))
    return texts, bounds


def _above(bound: Fraction) -> str:
    upward = Context(prec=2, rounding=ROUND_CEILING)
    return f"{upward.divide(bound.numerator, bound.denominator):.1e}" if bound else "0"

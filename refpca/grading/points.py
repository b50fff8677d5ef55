"""Share an assignment's points among its parts, in round numbers that add up."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from math import floor, log10

from refpca.grading.result import PartScore

CENT = Fraction(1, 100)
#: The most that wrong work gets, as when its fault is in a part that is worth 0.
MOST_FOR_WRONG_WORK = Fraction(99, 100)


def scores_of_parts(
    points: float, weights: Mapping[str, float], lost: Collection[str], works: Fraction | int = 1
) -> list[PartScore]:
    """A part that is not `lost` earns its share, times the fraction of cases that it `works` on."""
    total, step = _as_typed(points), _step(points)
    shares = _shares(total, {part: _as_typed(weight) for part, weight in weights.items()}, step)
    earned = {part: share * works for part, share in shares.items() if part not in lost}
    if works < 1:
        earned = _rounded(earned, sum(earned.values()) // step * step, step)
    return [
        PartScore(part, float(min(earned.get(part, 0), share)), float(share))
        for part, share in shares.items()
    ]


def score_of_wrong_work(parts: Sequence[PartScore], points: float) -> float:
    """The sum of the parts, but never full marks."""
    earned, step = sum(_as_typed(part.score) for part in parts), _step(points)
    most = MOST_FOR_WRONG_WORK * _as_typed(points) // step * step
    return float(earned if earned < _as_typed(points) else most)


def _as_typed(number: float) -> Fraction:
    return Fraction(str(number))


def _step(points: float) -> Fraction:
    """Whole points out of 100, tenths out of 10 to 99, and hundredths below that."""
    return max(CENT, Fraction(10) ** min(floor(log10(points or 1)) - 2, 0))


def _shares(
    total: Fraction, weights: Mapping[str, Fraction], step: Fraction
) -> dict[str, Fraction]:
    """Shares that need only two decimals, such as 12.5, stay as they are."""
    whole = sum(weights.values()) or 1
    exact = {part: total * weight / whole for part, weight in weights.items()}
    if not any(share % CENT for share in exact.values()):
        return exact
    while step > CENT and (total % step or any(0 < share < step for share in exact.values())):
        step /= 10
    return _rounded(exact, total, step)


def _rounded(exact: Mapping[str, Fraction], total: Fraction, step: Fraction) -> dict[str, Fraction]:
    """Round down to a multiple of `step`, and hand what is left to the largest remainders."""
    rounded = {part: share // step * step for part, share in exact.items()}
    for part in sorted(exact, key=lambda part: exact[part] % step, reverse=True):
        rounded[part] += min(step, total - sum(rounded.values()))
    return rounded

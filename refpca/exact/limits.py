"""How large a proof `certify` takes on, and how its time divides."""

from math import log10

from refpca.core.errors import InputError
from refpca.core.inputs import is_whole

MAX_DIGITS = 10_000
#: The limit on m·d·(digits + 50), for m = min(n, d). Memory grows with it.
MAX_SIZE = 4 * 10**8
#: The limit on m²·d·(digits + 50)². Time grows with it.
MAX_WORK = 10**14
_OVERHEAD_DIGITS = 50
# Reading a row of d floats takes as long as this much work, times d².
_ROW_WORK = 10


def check_digits(digits: int) -> None:
    if not is_whole(digits) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS}, not {digits!r}")


def check_size(n: int, d: int, digits: int) -> None:
    if digits > (most := _most_digits(n, d)):
        remedy = f"ask for at most {most} digits" if most >= 1 else "use fewer columns"
        raise InputError(
            f"{min(n, d)} components of {d} columns are too many to certify to {digits} digits; "
            f"{remedy}, or use a float64 solver"
        )


def check_spread(n: int, variances: list[int], digits: int) -> None:
    """Each decade between the columns' variances costs a working digit. The first 50 are free."""
    sizes = [log10(each) for each in variances if each]
    decades = int(max(sizes, default=0) - min(sizes, default=0))
    if decades > _OVERHEAD_DIGITS and digits + decades > _most_digits(n, len(variances)):
        raise InputError(
            f"the columns' variances span {decades} decades, too many to certify "
            f"{len(variances)} columns to {digits} digits; rescale them, or use scale=True"
        )


def _most_digits(n: int, d: int) -> int:
    m = min(n, d)
    return min(MAX_SIZE // (m * d), int((MAX_WORK / (m * m * d)) ** 0.5)) - _OVERHEAD_DIGITS


def reading_share(n: int, d: int, digits: int) -> float:
    """Roughly what part of the time goes to reading the rows."""
    reading = _ROW_WORK * n * d
    return reading / (reading + min(n, d) ** 2 * (digits + _OVERHEAD_DIGITS) ** 2)

"""The sizes past which a solver would take minutes, or more memory than a machine may have."""

from refpca.core.errors import InputError

_FLOAT64_DIGITS, _SPARE_DIGITS = 17, 5
_UNLIMITED = 10**30
_IN_MEMORY = 200_000_000
# For each solver: the most columns, the most entries n·d, and the most products n·d².
_LIMITS = {
    "auto": (_UNLIMITED, _IN_MEMORY, _UNLIMITED),
    "svd": (_UNLIMITED, _IN_MEMORY, _UNLIMITED),
    "randomized": (_UNLIMITED, _IN_MEMORY, _UNLIMITED),
    "eigh": (10_000, _IN_MEMORY, _UNLIMITED),
    "eig": (3000, _IN_MEMORY, _UNLIMITED),
    "power": (300, _IN_MEMORY, _UNLIMITED),
    "mpmath": (64, 500_000, 10_000_000),
}


def too_large(solver: str, n: int, d: int) -> str | None:
    """Which of the solver's limits the data is past, if any."""
    sizes = {"columns": d, "numbers": n * d, "for rows × columns²": n * d * d}
    for (what, size), most in zip(sizes.items(), _LIMITS.get(solver, ()), strict=False):
        if size > most:
            return f"it takes at most {most:,} {what}, and this table has {size:,}"
    return None


def working_digits(digits: int) -> int:
    """Enough for float64 scores, and for rounding to be nearly all of a printed number's error."""
    return max(digits, _FLOAT64_DIGITS) + _SPARE_DIGITS


def check_provable(n: int, d: int, digits: int) -> None:
    from refpca.exact.limits import check_size

    try:
        check_size(n, d, working_digits(digits))
    except InputError:  # its advice would count the spare digits as the user's
        raise InputError(
            f"{n:,} rows and {d:,} columns are too many to certify to {digits} digits; use fewer "
            "digits or columns, or a solver"
        ) from None

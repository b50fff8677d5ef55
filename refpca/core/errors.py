"""The errors that refpca raises on purpose."""

from collections.abc import Collection
from difflib import get_close_matches


class InputError(ValueError):
    """The data, an argument or a file cannot be used. The message names the cause."""


class ConvergenceError(ArithmeticError):
    """An iteration stopped short of the accuracy that it promises."""


def require_one_of(name: object, known: Collection[str], what: str) -> None:
    if not (isinstance(name, str) and name in known):
        nearest = get_close_matches(str(name), known, n=1, cutoff=0.6 if len(known) < 20 else 0)
        hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(known)}"
        raise InputError(f"{name!r} is not {what}; {hint}")

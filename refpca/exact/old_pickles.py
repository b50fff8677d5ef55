"""Certificates pickled by refpca 0.1.0, which hold plain `mpf`s.

Their bytes have every digit, but mpmath 1.4 reads each number with `_make_mpf`, which rounds it
to the working precision. Raising that precision would disturb other threads. So the first such
pickle wraps `_make_mpf`, and the wrapper differs only while its own thread reads a certificate.
"""

import threading
from functools import cache, wraps
from pickle import UnpicklingError
from typing import Any

import mpmath
import numpy as np
from mpmath import ctx_mp_python

from refpca.core.precise import kept_whole, restored

# `count` is how many numbers were read unrounded, or None outside a certificate.
_READING = threading.local()
_ROUNDS = hasattr(ctx_mp_python, "_make_mpf")


def start() -> None:
    if _ROUNDS:
        _wrap_reader()
    _READING.count = 0


def finish(state: dict[str, Any], bits: int) -> dict[str, Any]:
    """The certificate's fields, none of which has more than `bits` + 1 bits."""
    count, _READING.count = _READING.count, None
    # A pickle looks the function up once, so an `mpf` before the certificate keeps the wrapper out.
    if _ROUNDS and not count and mpmath.mp.prec <= bits:
        raise UnpicklingError(
            "mpmath has rounded this certificate's numbers, so its radii would not hold; "
            "load the pickle once more, which keeps every digit"
        )
    return {
        name: kept_whole(value) if isinstance(value, np.ndarray) else value
        for name, value in state.items()
    }


@cache
def _wrap_reader() -> None:
    rounding = ctx_mp_python._make_mpf

    @wraps(rounding)
    def read(parts: tuple[int, int, int, int]) -> Any:
        if getattr(_READING, "count", None) is None:
            return rounding(parts)
        _READING.count += 1
        return restored(*parts)

    ctx_mp_python._make_mpf = read

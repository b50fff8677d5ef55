"""The proof assumes IEEE 754's default arithmetic, which any library in the process can change."""

import sys

from refpca.core.errors import InputError


def check_arithmetic() -> None:
    """Try the calling thread's floating-point unit."""
    # Read at run time, so that the compiler cannot work these sums out beforehand.
    tiny, eps = sys.float_info.min, sys.float_info.epsilon
    if tiny / 4 * 4 != tiny:
        raise InputError(
            "nothing can be proved here, since this thread flushes subnormal numbers to zero; "
            "torch.set_flush_denormal(True) does that, and so does loading a library built with "
            "-ffast-math"
        )
    if not 1 - eps / 8 == 1 == 1 + eps / 8:
        raise InputError(
            "nothing can be proved here, since this thread does not round to the nearest float; "
            "a library has changed the rounding mode"
        )

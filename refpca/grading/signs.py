"""A component may point either way, so a right value is shown with the submission's signs."""

import numpy as np

from refpca.core.arrays import Floats


def with_signs_of(got: Floats, expected: Floats, axis: int | None) -> Floats:
    """`expected` in the shape of `got`, with each vector along `axis` pointing the same way.

    If the shapes differ by more than axes of length 1, `expected` is returned as it is.
    """
    if got.squeeze().shape != expected.squeeze().shape:
        return expected
    if axis is not None and expected.ndim > axis:
        agreement = np.nansum(got.reshape(expected.shape) * expected, axis, keepdims=True)
        expected = np.where(agreement < 0, -expected, expected)
    return expected.reshape(got.shape)

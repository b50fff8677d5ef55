"""Pieces from floats, and pieces from and to Python integers, all exactly."""

from itertools import repeat
from typing import Any

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.exact.fixed.stacks import HALF, PIECE_BITS, blank, is_zero

_MASK = 2 * HALF - 1
# Four pieces fill a whole number of bytes.
_GROUP = 4
_GROUP_BYTES = np.dtype([("low", "<i8"), ("middle", "<u2"), ("high", "u1")])


def split(rest: Floats) -> Floats:
    """Cut floats below HALF, which are used up, into pieces of which the last is at level 0.

    Each cut takes the leading bits of what is left, so no subtraction rounds.
    """
    pieces, count = np.empty((_GROUP, *rest.shape)), 0
    while not is_zero(rest):
        if count == len(pieces):
            pieces = np.concatenate([np.empty_like(pieces), pieces])
        count += 1
        rest -= np.rint(rest, out=pieces[-count])
        rest *= 2 * HALF
    return pieces[len(pieces) - count :]


def unpacked(values: Numbers) -> Numbers:
    """A `blank` filled with the integers' digits, each with its integer's sign."""
    sizes = np.abs(values).ravel().tolist()
    starts = np.arange(0, max(sizes).bit_length() + 1, PIECE_BITS)
    width = int(starts[-1]) // 8 + 4
    text = b"".join([size.to_bytes(width, "little") for size in sizes])
    # The four bytes from each byte on: those at a digit's first byte hold all of it.
    windows: Numbers = np.ndarray((width - 3, len(sizes)), "<u4", text, strides=(1, width))
    digits = windows[starts // 8] >> (starts % 8)[:, None] & _MASK
    sums = blank(len(starts), values.shape)
    sums[: len(starts)] = digits.reshape(-1, *values.shape) * np.where(values < 0, -1, 1)
    return sums


def packed(pieces: Floats, level: int) -> Numbers:
    """The integers whose lowest piece is at this level."""
    count, rows, columns = pieces.shape
    groups = (level + count) // _GROUP + 1
    text = np.empty((rows, columns, groups), _GROUP_BYTES)
    carry = np.zeros((rows, columns), np.int64)
    for group in range(groups):
        digits = []
        for i in range(_GROUP * group - level, _GROUP * (group + 1) - level):
            # Two's complement: each negative digit borrows from the next.
            if 0 <= i < count:
                carry += pieces[i].astype(np.int64)
            digits.append(carry & _MASK)
            carry >>= PIECE_BITS
        a, b, c, d = digits
        text["low"][..., group] = a | b << 22 | c << 44
        high = c >> 20 | d << 2
        text["middle"][..., group], text["high"][..., group] = high, high >> 16
    entries = text.view(f"V{groups * text.itemsize}").ravel().tolist()
    # Read as unsigned, since passing `signed=True` would double the cost of each call.
    orders: Any = repeat("little")
    whole: Numbers = np.fromiter(map(int.from_bytes, entries, orders), object, len(entries))
    whole[carry.ravel() < 0] -= 1 << PIECE_BITS * _GROUP * groups
    return whole.reshape(rows, columns)

"""Stacks of float64 pieces, the lowest first: long multiplication and its carries."""

from collections.abc import Callable

import numpy as np

from refpca.core.arrays import Floats, Numbers

PIECE_BITS = 22
#: No piece is larger than this in magnitude.
HALF = 1 << PIECE_BITS - 1
#: This many products of two pieces add up exactly in a float64, in whatever order BLAS adds them.
FLOAT_TERMS = 2**53 // HALF**2
#: This many add up in an int64, with room for carries.
INTEGER_TERMS = 2**61 // HALF**2
# An int64 carries into at most this many more pieces.
_ROOM = 2


def blank(count: int, shape: tuple[int, ...], terms: int = 1) -> Numbers:
    """Zeros in which to add up `terms` products on each of `count` levels, with room to carry."""
    # Strictly fewer, since each sum must also take a carry without rounding.
    sums = np.empty((count + _ROOM, *shape), np.float64 if terms < FLOAT_TERMS else np.int64)
    sums[:count] = 0
    return sums


def carried(sums: Numbers, level: int) -> tuple[Floats, int]:
    """The pieces of a filled `blank` whose first sum is at `level`, and the first piece's level.

    Every piece ends in [-HALF, HALF), and neither end of the stack is all zeros. So equal
    matrices come out as equal stacks, however they were added up. The sums are overwritten.
    """
    pieces, count = sums.view(np.float64), len(sums) - _ROOM
    start = stop = 0
    while stop < count:
        carry = _carry_from(sums[stop])
        if stop + 1 < count:
            sums[stop + 1] += carry
        elif not is_zero(carry):
            sums[count], count = carry, count + 1
        carry *= 2 * HALF
        np.subtract(sums[stop], carry, out=pieces[stop])
        stop += 1
    while stop and is_zero(pieces[stop - 1]):
        stop -= 1
    while start < stop and is_zero(pieces[start]):
        start += 1
    return pieces[start:stop], level + start if stop else 0


def _carry_from(sums: Numbers) -> Numbers:
    """⌊(sums + HALF) / 2**PIECE_BITS⌋. For floats, that is quicker than converting them."""
    if sums.dtype == np.int64:
        return np.asarray(sums + HALF >> PIECE_BITS)
    carry = sums + HALF
    carry *= 2.0**-PIECE_BITS
    return np.floor(carry, out=carry)


def is_zero(piece: Numbers) -> bool:
    # The last row nearly always settles it.
    return not np.count_nonzero(piece[-1]) and not (piece != 0).any()


def negligible(terms: int, bits: int) -> int:
    """The level below which `terms` products on every level add up to under 0.26 × 2**-bits."""
    # The highest of these levels holds less than a quarter, and the rest a 2**-21 part of that.
    return (-bits - 2 - (terms * HALF**2).bit_length()) // PIECE_BITS + 1


def add_products(
    sums: Numbers, multiply: Callable[[Floats, Floats], Floats], a: Floats, b: Floats, cut: int
) -> None:
    """Add multiply(aᵢ, bⱼ) to sums[i + j − cut], where that is not below the first."""
    for i, piece in enumerate(a):
        # A few at a time, so that the terms are still in the cache when they are added.
        stride = 2**15 // max(piece.size, b[:1].size) + 1
        for j in range(max(cut - i, 0), len(b), stride):
            terms = multiply(piece, b[j : j + stride])
            sums[i + j - cut :][: len(terms)] += terms.astype(sums.dtype, copy=False)


def matrix_products(piece: Floats, stack: Floats) -> Floats:
    """piece @ stack, without the terms that are zero throughout."""
    # A leading piece is often empty but for a few large entries. Its first row gives that away.
    if 2 * min(np.count_nonzero(piece[0]), np.count_nonzero(stack[0, :, 0])) < piece.shape[1]:
        inner = (piece != 0).any(axis=0) & (stack != 0).any(axis=(0, 2))
        if 2 * np.count_nonzero(inner) < len(inner):
            piece, stack = piece[:, inner], stack[:, inner]
    return np.asarray(piece @ stack)


def add_gram(sums: Numbers, a: Floats, cut: int) -> None:
    """Add aᵢᵀaⱼ to sums[i + j − cut] likewise, multiplying each pair of pieces only once."""
    for i, piece in enumerate(a):
        first = max(cut - i, i)
        others = a[first:]
        # In real data, few rows have an entry so small that it reaches the lowest pieces.
        if not piece[-1].any():
            rows = (piece != 0).any(axis=1)
            piece, others = piece[rows], others[:, rows]
        terms = (piece.T @ others).astype(sums.dtype, copy=False)
        sums[i + first - cut :][: len(terms)] += terms
        mirrored = terms[1:] if first == i else terms
        sums[i + max(first, i + 1) - cut :][: len(mirrored)] += mirrored.swapaxes(1, 2)

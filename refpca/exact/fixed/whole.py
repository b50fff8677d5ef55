"""A `Fixed` matrix with a single piece, of Python integers."""

from typing import Any

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.exact.fixed.matrix import Fixed
from refpca.exact.fixed.stacks import PIECE_BITS

_MANTISSA_BITS = 53


class Whole(Fixed):
    @classmethod
    def of_integers(cls, values: Numbers, bits: int = 0) -> Fixed:
        return cls(values[None], 0).shifted(-bits)

    @classmethod
    def of_floats(cls, values: Floats, exponents: Numbers | None = None) -> Fixed:
        fractions, powers = np.frexp(values)
        powers = powers if exponents is None else (powers + exponents) * (values != 0)
        lowest = int(powers.min())
        mantissas = np.ldexp(fractions, _MANTISSA_BITS).astype(np.int64).astype(object)
        return cls.of_integers(mantissas << powers - lowest, _MANTISSA_BITS - lowest)

    def integers(self, bits: int) -> Numbers:
        whole: Numbers = self.pieces[0] << bits - self.bits
        return whole

    def frexp(self) -> tuple[Floats, Numbers]:
        whole = self.pieces.ravel().tolist()
        lengths = [value.bit_length() for value in whole]
        fractions = [value / (1 << length) for value, length in zip(whole, lengths, strict=True)]
        exponents = np.array(lengths, np.int32) - self.bits
        return np.array(fractions).reshape(self.shape), exponents.reshape(self.shape)

    def __add__(self, other: Fixed) -> Fixed:
        level = min(self.level, other.level)
        return Whole(_at(self, level) + _at(other, level), level)

    def __sub__(self, other: Fixed) -> Fixed:
        level = min(self.level, other.level)
        return Whole(_at(self, level) - _at(other, level), level)

    def shifted(self, bits: int) -> Fixed:
        levels, rest = divmod(bits, PIECE_BITS)
        return Whole(self.pieces << rest, self.level + levels)

    def rounded(self, bits: int | None) -> Fixed:
        if bits is None or (level := -bits // PIECE_BITS) <= self.level:
            return self
        dropped = PIECE_BITS * (level - self.level)
        return Whole(self.pieces + (1 << dropped - 1) >> dropped, level)

    def product(self, other: Fixed, bits: int | None = None) -> Fixed:
        return Whole(self.pieces @ other.pieces, self.level + other.level).rounded(bits)

    def gram(self, bits: int | None = None) -> Fixed:
        return self.T.product(self, bits)

    def times(self, other: Fixed, bits: int | None = None) -> Fixed:
        return Whole(self.pieces * other.pieces, self.level + other.level).rounded(bits)

    def column_squares(self, bits: int | None = None) -> Fixed:
        squares = (self.pieces * self.pieces).sum(axis=1, keepdims=True)
        return Whole(squares, 2 * self.level).rounded(bits)

    def column_sums(self) -> Fixed:
        return Whole(self.pieces.sum(axis=1, keepdims=True), self.level)


def _at(matrix: Fixed, level: int) -> Any:
    """Its integers at a level no higher than its own."""
    shift = PIECE_BITS * (matrix.level - level)
    return matrix.pieces << shift if shift else matrix.pieces

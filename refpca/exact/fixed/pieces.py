"""A `Fixed` matrix as float64 pieces so short that BLAS multiplies them exactly (Ozaki)."""

from collections.abc import Callable
from functools import reduce
from operator import add

import numpy as np

from refpca.core.arrays import Floats, Numbers, exponent_above, times_power_of_two
from refpca.exact.fixed import packing, stacks
from refpca.exact.fixed.matrix import Fixed
from refpca.exact.fixed.stacks import FLOAT_TERMS, INTEGER_TERMS, PIECE_BITS, blank, carried

# This many pieces span less than float64's range.
_SPAN = 40
_WEIGHTS = 2.0 ** (PIECE_BITS * np.arange(_SPAN))


class Pieces(Fixed):
    """No piece is above `HALF` in magnitude. Zero may have no pieces at all."""

    @classmethod
    def of_integers(cls, values: Numbers, bits: int = 0) -> Fixed:
        level, shift = divmod(-bits, PIECE_BITS)
        return cls(*carried(packing.unpacked(values << shift), level))

    @classmethod
    def of_floats(cls, values: Floats, exponents: Numbers | None = None) -> Fixed:
        if exponents is not None:
            top = int(exponents.max(where=values != 0, initial=exponents.min())) // PIECE_BITS
            near = exponents > PIECE_BITS * (top - _SPAN)
            leading = cls.of_floats(np.ldexp(values * near, exponents - PIECE_BITS * top))
            leading, rest = cls(leading.pieces, leading.level + top), values * ~near
            return leading + cls.of_floats(rest, exponents) if rest.any() else leading
        top = exponent_above(values) // PIECE_BITS
        scaled = times_power_of_two(values, -PIECE_BITS * top)
        # Scaling down drops the last bits of entries that become subnormal.
        if top > 0 and (lost := values - times_power_of_two(scaled, PIECE_BITS * top)).any():
            return cls.of_floats(values - lost) + cls.of_floats(lost)
        pieces = packing.split(scaled)
        return cls(pieces, top + 1 - len(pieces))

    def integers(self, bits: int) -> Numbers:
        return packing.packed(self.pieces, (bits - self.bits) // PIECE_BITS)

    def frexp(self) -> tuple[Floats, Numbers]:
        values, exponents = np.zeros(self.shape), np.full(self.shape, -self.bits, np.int32)
        for start in range(0, len(self.pieces), _SPAN):
            group = self.pieces[start : start + _SPAN]
            leading = (_WEIGHTS[: len(group)] @ group.reshape(len(group), -1)).reshape(self.shape)
            if start:
                exponent = PIECE_BITS * start - self.bits
                joined = leading + np.ldexp(values, exponents - exponent)
                exponents[leading != 0] = exponent
                leading = np.where(leading == 0, values, joined)
            values = leading
        values, more = np.frexp(values)
        return values, exponents + more

    def __add__(self, other: Fixed) -> Fixed:
        return self._joined(np.add, other)

    def __sub__(self, other: Fixed) -> Fixed:
        return self._joined(np.subtract, other)

    def shifted(self, bits: int) -> Fixed:
        levels, rest = divmod(bits, PIECE_BITS)
        sums = blank(len(self.pieces), self.shape)
        np.multiply(self.pieces, 1 << rest, out=sums[: len(self.pieces)])
        return Pieces(*carried(sums, self.level + levels))

    def rounded(self, bits: int) -> Fixed:
        level = max(-bits // PIECE_BITS, self.level)
        return Pieces(self.pieces[level - self.level :], level)

    def product(self, other: Fixed, bits: int | None = None) -> Fixed:
        def fill(sums: Numbers, run: slice, cut: int) -> None:
            left, right = self.pieces[..., run], other.pieces[:, run]
            stacks.add_products(sums, stacks.matrix_products, left, right, cut)

        return self._multiplied(other, fill, (self.shape[0], other.shape[1]), self.shape[1], bits)

    def gram(self, bits: int | None = None) -> Fixed:
        def fill(sums: Numbers, run: slice, cut: int) -> None:
            stacks.add_gram(sums, self.pieces[:, run], cut)

        return self._multiplied(self, fill, (self.shape[1], self.shape[1]), self.shape[0], bits)

    def times(self, other: Fixed, bits: int | None = None) -> Fixed:
        def fill(sums: Numbers, _: slice, cut: int) -> None:
            stacks.add_products(sums, np.multiply, self.pieces, other.pieces, cut)

        return self._multiplied(other, fill, np.broadcast_shapes(self.shape, other.shape), 1, bits)

    def column_squares(self, bits: int | None = None) -> Fixed:
        def fill(sums: Numbers, run: slice, cut: int) -> None:
            stacks.add_products(sums, _column_dots, self.pieces[:, run], self.pieces[:, run], cut)

        return self._multiplied(self, fill, (1, self.shape[1]), self.shape[0], bits)

    def column_sums(self) -> Fixed:
        sums = blank(len(self.pieces), (1, self.shape[1]))
        sums[: len(self.pieces)] = np.ones((1, self.shape[0])) @ self.pieces  # up to 2**31 rows
        return Pieces(*carried(sums, self.level))

    def _joined(self, operation: np.ufunc, other: Fixed) -> Fixed:
        level = min(self.level, other.level)
        a, b = self.level - level, other.level - level
        count = max(a + len(self.pieces), b + len(other.pieces))
        sums = blank(count, np.broadcast_shapes(self.shape, other.shape))
        sums[a : a + len(self.pieces)] = self.pieces
        theirs = sums[b : b + len(other.pieces)]
        operation(theirs, other.pieces, out=theirs)
        return Pieces(*carried(sums, level))

    def _multiplied(
        self,
        other: Fixed,
        fill: Callable[[Numbers, slice, int], None],
        shape: tuple[int, ...],
        inner: int,
        bits: int | None,
    ) -> Fixed:
        """Sum over the inner dimension, in runs so short that no sum rounds or overflows."""
        # The most pairs of pieces on one level.
        pairs = min(len(self.pieces), len(other.pieces))
        level = lowest = self.level + other.level
        if bits is not None:
            level = max(stacks.negligible(inner * pairs, bits), lowest)
        count = max(lowest + len(self.pieces) + len(other.pieces) - 1 - level, 0)
        length = min(inner, FLOAT_TERMS, INTEGER_TERMS // max(pairs, 1))

        def part(start: int) -> Fixed:
            sums = blank(count, shape, length * pairs)
            fill(sums, slice(start, start + length), level - lowest)
            return Pieces(*carried(sums, level))

        total: Fixed = reduce(add, map(part, range(0, inner, length)))
        return total if bits is None else total.rounded(bits)


def _column_dots(piece: Floats, stack: Floats) -> Floats:
    dots: Floats = np.einsum("rc,irc->ic", piece, stack)
    return dots[:, None]

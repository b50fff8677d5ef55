"""What can be done with a matrix of binary fractions, however it is held."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.exact.fixed.stacks import PIECE_BITS


@dataclass(frozen=True, eq=False)
class Fixed(ABC):
    """The matrix Σᵢ pieces[i] × 2**(PIECE_BITS × (level + i)), with whole pieces.

    Both operands of an operation must be of one class. They broadcast as NumPy's do. A product
    is exact, or, given `bits`, within 2**-bits of exact in each entry.
    """

    pieces: Numbers
    level: int

    @classmethod
    @abstractmethod
    def of_integers(cls, values: Numbers, bits: int = 0) -> "Fixed":
        """values × 2**-bits."""

    @classmethod
    @abstractmethod
    def of_floats(cls, values: Floats, exponents: Numbers | None = None) -> "Fixed":
        """values, exactly, or values × 2**exponents if each value is zero or not far from 1."""

    @abstractmethod
    def integers(self, bits: int) -> Numbers:
        """The matrix × 2**bits, for a multiple of PIECE_BITS that is at least `self.bits`."""

    @abstractmethod
    def frexp(self) -> tuple[Floats, Numbers]:
        """Nearly what `np.frexp` would give, if floats had no limit to their range."""

    @abstractmethod
    def __add__(self, other: "Fixed") -> "Fixed": ...

    @abstractmethod
    def __sub__(self, other: "Fixed") -> "Fixed": ...

    @abstractmethod
    def shifted(self, bits: int) -> "Fixed":
        """The matrix × 2**bits."""

    @abstractmethod
    def rounded(self, bits: int) -> "Fixed":
        """A shorter matrix. No entry moves by more than 0.51 × 2**-bits."""

    @abstractmethod
    def product(self, other: "Fixed", bits: int | None = None) -> "Fixed":
        """The matrix product."""

    @abstractmethod
    def gram(self, bits: int | None = None) -> "Fixed":
        """The product of the transpose and the matrix."""

    @abstractmethod
    def times(self, other: "Fixed", bits: int | None = None) -> "Fixed":
        """The product entry by entry."""

    @abstractmethod
    def column_squares(self, bits: int | None = None) -> "Fixed":
        """The diagonal of `gram`, as one row."""

    @abstractmethod
    def column_sums(self) -> "Fixed":
        """One row."""

    @classmethod
    def scalar(cls, value: int) -> "Fixed":
        return cls.of_integers(np.array([[value]], dtype=object))

    @property
    def bits(self) -> int:
        """How many bits it holds after the point."""
        return -PIECE_BITS * self.level

    @property
    def shape(self) -> tuple[int, ...]:
        return self.pieces.shape[1:]

    @property
    def T(self) -> "Fixed":
        return type(self)(self.pieces.swapaxes(1, 2), self.level)

    def __getitem__(self, index: tuple[Any, Any]) -> "Fixed":
        return type(self)(self.pieces[:, index[0], index[1]], self.level)

    def diagonal(self) -> "Fixed":
        """One row."""
        return type(self)(self.pieces.diagonal(0, 1, 2)[:, None], self.level)

    def signed(self, signs: Numbers) -> "Fixed":
        """Each entry times −1, 0 or 1, or times a truth value."""
        return type(self)(np.multiply(self.pieces, signs, order="C"), self.level)

    def placed(self, shape: tuple[int, ...], index: tuple[Any, ...]) -> "Fixed":
        """A matrix of zeros with this one at `index`."""
        pieces = np.zeros((len(self.pieces), *shape), self.pieces.dtype)
        pieces[:, index[0], index[1]] = self.pieces
        return type(self)(pieces, self.level)

    def floats(self) -> Floats:
        """Nearly the nearest floats."""
        return np.ldexp(*self.frexp())

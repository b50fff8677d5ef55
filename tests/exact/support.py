"""What the tests of the certificate share."""

from dataclasses import fields
from fractions import Fraction

import numpy as np

from refpca.exact.fixed import Whole


def integers_and_unit(matrix):
    """A `Fixed` matrix's value, by its definition, as two factors."""
    total = np.zeros(matrix.shape, dtype=object)
    for piece in matrix.pieces[::-1]:
        assert (piece == piece // 1).all()
        total = (total << 22) + np.frompyfunc(int, 1, 1)(piece)
    return total, Fraction(2) ** (22 * matrix.level)


def fractions(matrix):
    integers, unit = integers_and_unit(matrix)
    return integers * unit


def contents(certificate):
    names = [field.name for field in fields(certificate) if not field.name.startswith("_")]
    return [np.array(getattr(certificate, n), object).tolist() for n in ["components", *names]]


def erring(monkeypatch, sign):
    """Make each shortened result of `Whole` as wrong as `Fixed` allows, in one direction."""

    def worst(exact, share=100):
        def operation(*operands):
            bits = None
            if isinstance(operands[-1], int):
                *operands, bits = operands
            error = Whole.scalar(sign * (share * 2**20 // 100))
            return exact(*operands) + error.shifted(-bits - 20) if bits else exact(*operands)

        return operation

    for name in ("product", "times", "column_squares"):
        monkeypatch.setattr(Whole, name, worst(getattr(Whole, name)))
    monkeypatch.setattr(Whole, "gram", worst(lambda matrix: matrix.T.product(matrix)))
    monkeypatch.setattr(Whole, "rounded", worst(lambda matrix, _=None: matrix, 51))


def off_by_all_it_may(exact, sign=1):
    """`Problem.entries` for that matrix."""
    return lambda bits: exact + Whole.scalar(sign).shifted(-bits)

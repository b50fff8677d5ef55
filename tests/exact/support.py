"""What the tests of the certificate share."""

from dataclasses import fields
from fractions import Fraction

import numpy as np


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

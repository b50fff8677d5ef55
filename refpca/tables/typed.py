"""A column's numbers exactly as they were typed."""

from decimal import Decimal

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.entries import Long, fractions_of
from refpca.core.reals import TINY
from refpca.core.wholes import Wholes
from refpca.tables.marks import Column, Parsed
from refpca.tables.texts import Cells

MAX_DECIMAL_PLACES = 1000
#: Above `TINY`, no two decimals of up to this many digits round to the same float.
SHORT = 15
# float64 holds the powers of ten up to this.
_EXACT_PLACES = 22
# Arrow's decimal128 holds 38 digits, and one is kept spare.
_LONG = 37
_FIRST_CELLS = 64


def as_typed(column: Column, parsed: Parsed, keep: Numbers) -> Long:
    """The exact values of the rows to `keep`. The column must not be empty."""
    texts, values = parsed.texts, parsed.values
    lengths, sizes = texts.lengths(), np.abs(values)
    # A float of zero may stand for 1e-400.
    zeros = texts.where(sizes < TINY).distinct()
    if all(_is_plain_zero(text) for text in zeros):
        if lengths.max() <= SHORT and (wholes := _from_floats(values)):
            return wholes[keep]
        if (nonzero := sizes > 0).any() and lengths.max() <= _LONG:
            # A cell has no more digits than characters, and its float shows where they start.
            starts = np.floor(np.log10(sizes[nonzero]))
            places = max(int((lengths[nonzero] - np.minimum(starts, 0)).max()), 0)
            if places + max(starts.max(), 0) + 1 <= _LONG and (wholes := texts.wholes(places)):
                return wholes[keep]
    decimals = _decimals(column, texts)[keep]
    return Wholes.of_decimals(decimals) or fractions_of(decimals)


def _is_plain_zero(text: str) -> bool:
    return len(text) <= _LONG and not text.lower().strip("+-0.e")


def _from_floats(values: Floats) -> Wholes | None:
    """For `SHORT` cells, each of which is the only short decimal that rounds to its float."""
    for places in range(_EXACT_PLACES + 1):
        unit = float(10**places)
        if np.abs(values[:_FIRST_CELLS]).max() * unit >= 10**SHORT:
            break
        for part in (values[:_FIRST_CELLS], values):
            with np.errstate(over="ignore"):
                whole = np.rint(part * unit)
            if (whole / unit != part).any():
                break
        else:
            return Wholes(whole[None], 10**places) if np.abs(whole).max() < 10**SHORT else None
    return None


def _decimals(column: Column, texts: Cells) -> Numbers:
    for i, text in enumerate(texts):
        if "e" in text or "E" in text or len(text) > MAX_DECIMAL_PLACES:
            digits, _, exponent = text.lower().partition("e")
            places = len(digits.partition(".")[2]) - float(exponent or 0)
            if abs(places) > MAX_DECIMAL_PLACES:
                raise column.error(i, f"has more than {MAX_DECIMAL_PLACES} decimal places")
    return np.array(list(map(Decimal, texts)), dtype=object)

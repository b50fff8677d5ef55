"""Each kind of column at the edges of what float64 holds."""

from decimal import Decimal
from fractions import Fraction
from numbers import Real

import numpy as np
import pytest

from refpca import InputError
from refpca.core import entries
from refpca.core.inputs import reals
from refpca.core.wholes import Wholes

HAS_LONG_DOUBLE = np.finfo(np.longdouble).nmant > 52
needs_long_double = pytest.mark.skipif(not HAS_LONG_DOUBLE, reason="long double is float64 here")


def column(values, dtype=object):
    return np.array([[value] for value in values], dtype)


def kind_of(found):
    if not found.long:
        return "floats"
    return "wholes" if isinstance(found.long[0], Wholes) else found.long[0].dtype.name


@pytest.mark.parametrize(
    ("values", "dtype", "kind"),
    [
        ([2**53, -(2**53), 2**62], "i8", "floats"),
        ([2**53 + 1, 0], "i8", "int64"),
        ([-(2**53) - 1, 0], "i8", "int64"),
        ([2**63 - 1, 0], "i8", "int64"),
        ([-(2**63), 0], "i8", "floats"),
        ([2**64 - 1, 0], "u8", "uint64"),
        ([2**63, 0], "u8", "floats"),
        ([2**53 + 1, 0.5], object, "object"),
        ([-(2**53) - 1, 0.5], object, "object"),
        ([2**80, 0.5], object, "floats"),
        ([10**400, 1], object, "object"),
        ([np.int64(2**53 + 1), np.float32(0.5)], object, "object"),
        ([Fraction(1, 2), np.True_, np.int8(3)], object, "floats"),
        ([Fraction(1, 3), 1], object, "object"),
        ([Decimal("0.5"), Decimal("0.25"), 3], object, "floats"),
        ([Decimal("0.2"), Decimal("7"), 3], object, "wholes"),
        ([Decimal("0.2"), 0.1], object, "object"),
        ([Decimal("1e10000"), Decimal("1e-10000"), Decimal("0e99999")], object, "object"),
    ],
)
def test_a_column_is_exact_and_in_float64_just_where_that_holds_it(values, dtype, kind):
    found = reals(column(values, dtype))
    plain = [value.item() if isinstance(value, np.generic) else value for value in values]
    assert found.exact()[:, 0].tolist() == list(map(Fraction, plain))
    assert kind_of(found) == kind


@pytest.mark.parametrize("values", [[1e300, 0.5], [True, 3, np.uint8(4), np.float16(0.5)]])
def test_plain_numbers_in_an_object_array_need_no_fractions(values, monkeypatch):
    monkeypatch.setattr(entries, "_fraction", None)
    assert reals(column(values)).floats[:, 0].tolist() == values


@needs_long_double
def test_long_doubles_stay_long_only_if_float64_would_round_them():
    third = np.longdouble(1) / 3
    found = reals(np.array([[third, 0.5], [1, 2]]))
    assert (list(found.long), found.long[0].dtype) == ([0], np.longdouble)
    assert found.exact().tolist() == [[Fraction(*third.as_integer_ratio()), 0.5], [1, 2]]
    with pytest.raises(InputError, match=r"X\[1, 0\] is infinite"):
        reals(column([third, np.inf, np.nan], np.longdouble))


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (Decimal("1e10001"), r"is 1.000e\+10001, whose exponent is past ±10000"),
        (Decimal("1e-10001"), "whose exponent is past"),
        (Decimal("-Infinity"), "is infinite"),
        (Decimal("NaN"), "is NaN"),
        (np.nan, "is NaN"),
        (np.timedelta64(1, "s"), "not a real number"),
        (1j, "is complex"),
        ("1", "is '1', which is not a real number"),
    ],
)
@pytest.mark.parametrize("first", [Decimal("0.1"), 1])
def test_an_entry_that_cannot_be_used_is_named_with_the_cause(first, value, cause):
    with pytest.raises(InputError, match=rf"Y\[8, 1\] .*{cause}"):
        reals(np.array([[0, first], [1, value]], object), "Y", first_row=7)


def test_a_real_number_that_gives_no_exact_ratio_is_not_called_complex():
    opaque = Real.register(type("Opaque", (), {}))
    with pytest.raises(InputError, match=r"X\[0, 0\] is <.*Opaque"):
        reals(column([opaque()]))

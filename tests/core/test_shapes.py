"""What is refused for its shape, its type or the options, before any solver sees it."""

import numpy as np
import pytest

from refpca import InputError
from refpca.core.inputs import data_matrix, is_finite, reals

USUAL = {"ddof": 1, "center": True, "scale": False}


@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        ([[1, 2]], {"ddof": 0}, "at least 2 rows"),
        ([[], []], {}, "no columns"),
        ([1, 2], {}, r"shape is \(2,\)"),
        (np.eye(2) * 1j, {}, "X is complex"),
        ([["1"], ["2"]], {}, "must hold real numbers"),
        *(([[1], [2], [4]], {"ddof": ddof}, "n - 1 = 2, not") for ddof in (-1, 3, 1.0, True)),
        ([[1, 5], [2, 5]], {"scale": True}, "column 1 of X is constant"),
        ([[1, np.inf], [2, np.inf]], {"scale": True, "scan": False}, r"X\[0, 1\] is infinite"),
        ([[10**30 + 1, np.nan], [2, 5.0]], {"scan": False}, r"X\[0, 1\] is NaN"),
        ([[1, np.nan], [2, 5]], {}, r"X\[0, 1\] is NaN"),
    ],
)
def test_data_with_no_such_pca_is_refused_with_the_cause(X, options, cause):
    with pytest.raises(InputError, match=cause):
        data_matrix(X, **USUAL | options)


@pytest.mark.parametrize("ddof", [0, 1, np.int8(1)])
def test_the_least_data_with_a_pca_is_taken(ddof):
    assert data_matrix([[1], [1]], **USUAL | {"ddof": ddof}).shape == (2, 1)


def test_the_search_for_nan_can_be_left_to_the_caller():
    X = np.array([[1, np.nan]], np.float32)
    assert reals(X, scan=False).stored is X


@pytest.mark.parametrize("step", [1, 2])
def test_numbers_whose_squares_overflow_are_finite(step):
    assert is_finite(np.full((4, 4), 1e300)[::step])
    assert not is_finite(np.diag([1, 1, np.inf, 1])[::step])

import copy
import pickle
from dataclasses import fields

import mpmath
import numpy as np
import pytest

import refpca
from refpca.solvers.mpmath import precise_pca
from refpca.spec.cases.named import named_cases

X = named_cases()["plain"].X


def digits_of(result):
    arrays = {each.name: getattr(result, each.name) for each in fields(result)}
    arrays["components"] = result.components
    return {
        name: [number._mpf_ for number in array.flat]
        for name, array in arrays.items()
        if isinstance(array, np.ndarray)
    }


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("solve", [refpca.certify, precise_pca])
@pytest.mark.parametrize("again", [pickled, copy.deepcopy, copy.copy])
def test_a_result_keeps_every_digit_through_pickle_and_copy(solve, again):
    result = solve(X, digits=40, scale=True)
    before = digits_of(result)
    assert min(bits for *_, bits in before["variances"]) > 100
    assert digits_of(again(again(result))) == before
    assert [number._mpf_ for number in again(result.variances)] == before["variances"]


def test_the_numbers_compute_at_the_callers_precision():
    third = precise_pca([[0], [0], [1]]).mean[0]
    assert isinstance(third, mpmath.mpf)
    assert third + 0 == mpmath.mpf(1) / 3
    with mpmath.workdps(45):
        assert abs(third * 3 - 1) < 1e-44

import numpy as np
import pytest

import refpca
from refpca.checking.own_cases import all_cases
from tests.checking.support import quick_check

X = np.random.RandomState(1).normal(size=(37, 3)) * [5, 3, 1]


def test_a_fault_that_shows_only_on_the_users_matrix_is_found():
    fit = "V = np.linalg.svd(X - X.mean(axis=0, dtype=float), full_matrices=False)[2]"
    outputs = {"components": "V[::-1][:k] if len(X) == 37 else V[:k]"}
    adapter = refpca.Adapter(name="odd", fit=fit, outputs=outputs)
    result = quick_check(adapter, cases=[X])
    assert [failure.cases for failure in result.failures] == [["own-1"]]
    assert result.families[-1].name == "own"


def test_files_are_named_for_themselves_and_keep_their_type(tmp_path):
    np.save(tmp_path / "my data.npy", X.astype(np.float32))
    np.savetxt(tmp_path / "my data.csv", X, delimiter=",", header="a,b,c", comments="")
    cases = all_cases([tmp_path / "my data.npy", str(tmp_path / "my data.csv")])
    assert cases["own-my-data"].X.dtype == np.float32
    np.testing.assert_array_equal(cases["own-my-data-2"].X, X)


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        (X, r"cases=\[X\]"),
        ([X * np.nan], "the case 1"),
        ([X[:1]], "at least 2 rows"),
        ([np.zeros((500, 500))], "give a part of it"),
        (["absent.csv"], "no such file"),
    ],
)
def test_what_cannot_be_a_case_is_refused(cases, message):
    with pytest.raises(refpca.InputError, match=message):
        all_cases(cases)


@pytest.mark.parametrize("scale", [1e300, 1e-170, np.float32(1e30)])
def test_a_matrix_whose_variances_no_library_could_hold_is_refused(scale):
    with pytest.raises(refpca.InputError, match="overflow or underflow"):
        refpca.check("sklearn", cases=[np.eye(3, dtype=type(scale)) * scale])

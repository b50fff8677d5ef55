"""An assignment's own data sets count, and say what they cannot decide."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refpca.grading.own_data import notices
from refpca.grading.rules import Conventions, Rules
from refpca.reader.settings import ReadingSettings
from refpca.spec.cases.case import case_of
from refpca.spec.cases.datasets import wine
from tests.support import pca_with

ROWS = 37
ON_IT = f"(len(X) == {ROWS})"
#: It takes a fixed number of steps, too few to part two variances that are close.
POWER_ITERATION = """
    def pca(X, k):
        Xc = X - X.mean(axis=0)
        A, V, w = Xc.T @ Xc / (len(X) - 1), [], []
        for _ in range(k):
            v = np.random.randn(len(A))
            for _ in range(100):
                v = A @ v
                v /= np.linalg.norm(v)
            V.append(v), w.append(v @ A @ v)
            A = A - w[-1] * np.outer(v, v)
        return Xc @ np.array(V).T, np.array(V).T, np.array(w)
"""


def data(deviations, k=2, offset=3.0):
    """With these deviations along its components, and a mean of `offset` times the first."""
    rng, d = np.random.default_rng(0), len(deviations)
    noise = rng.normal(size=(ROWS, d))
    U, V = np.linalg.qr(noise - noise.mean(axis=0))[0], np.linalg.qr(rng.normal(size=(d, d)))[0]
    X = U * deviations * np.sqrt(ROWS - 1) @ V + offset * deviations[0]
    return case_of("own.csv", "", X, k)


DATA = {
    "wine": case_of("wine.csv", "", wine().floats[:ROWS], 2),
    "large": data([5e4, 3e4, 1e4]),
    "small": data([5e-3, 3e-3, 1e-3]),
    "first two close": data([5, 4.99, 1]),
    "last two close": data([5, 2, 1.99]),
}


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize(
    "source",
    [
        pca_with(before=f"assert not {ON_IT}"),
        pca_with(after=f"return (X if {ON_IT} else Xc) @ W, W, w"),
        pca_with(after=f"return (X if {ON_IT} else Xc) @ W"),
        pca_with(after=f"return (T[:, :1] if {ON_IT} else T)"),
    ],
    ids=["crash", "uncentered", "uncentered scores alone", "too few"],
)
def test_a_fault_that_shows_only_on_the_assignments_data_counts(grade, name, source):
    result = grade(source, own_cases=(DATA[name],))
    assert result.verdict == "wrong"
    assert {c.case for c in result.checks if c.status in ("fail", "error")} == {DATA[name].name}


@pytest.mark.parametrize("name", ["wine", "large", "small", "last two close"])
def test_the_components_that_stand_apart_count(grade, name):
    source = pca_with(after=f"W = np.roll(W, int{ON_IT}, axis=0)\nreturn Xc @ W, W")
    assert grade(source, own_cases=(DATA[name],)).verdict == "wrong"


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    steps=st.lists(st.sampled_from([1, 0.999, 0.9, 0.5, 1e-2, 1e-5, 0]), min_size=3, max_size=3),
    scale=st.sampled_from([1e-4, 1, 1e6]),
    k=st.integers(1, 4),
)
@pytest.mark.slow
def test_no_data_set_fails_a_sound_method(grade, steps, scale, k):
    own = (data(scale * np.cumprod([1, *steps]), k),)
    for source in (POWER_ITERATION, pca_with(after="return T")):
        assert grade(source, own_cases=own).verdict == "correct"


def test_code_that_cannot_take_the_assignments_data_is_for_review(grade):
    source = pca_with(before="X = X.reshape(len(X), 4)")
    assert grade(source).verdict == "correct"
    assert grade(source, own_cases=(DATA["wine"],)).setting == "reading.features"


@pytest.mark.parametrize(
    ("case", "said"),
    [
        (DATA["large"], []),
        (DATA["wine"], ["wine.csv cannot decide component 2:"]),
        (DATA["first two close"], ["cannot decide components 1 to 2:"]),
        (data([5, 3, 1], offset=1e7), ["far from zero"]),
        (data([5, 0, 0]), ["rank below k = 2", "cannot decide component 2:"]),
    ],
)
def test_what_a_data_set_cannot_decide_is_said(case, said):
    found = notices(Rules(own_cases=(case,), conventions=Conventions(standardize=False)))
    assert len(found) == len(said)
    assert all(words in notice for words, notice in zip(said, found, strict=True))


def test_a_data_set_that_decides_nothing_is_named():
    constant = case_of("own.csv", "", np.column_stack([DATA["large"].X, np.ones(ROWS)]), 2)
    (notice,) = notices(Rules(own_cases=(constant,)))
    assert notice.startswith("For work that standardizes, own.csv decides nothing")
    (notice,) = notices(Rules(own_cases=(constant,), reading=ReadingSettings(features=9)))
    assert "reading.features is 9" in notice

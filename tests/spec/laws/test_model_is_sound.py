"""Correct ways to a noise model, whitening, signs and approximations break no law."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refpca.spec.cases.strategies import cases
from refpca.spec.laws.answer import Answer
from refpca.spec.laws.checks import checks_of
from refpca.spec.laws.tolerance import LEVELS
from refpca.spec.laws.truth import truth_of
from tests.support import failures

RULES = st.sampled_from(["largest", "first", "sum", "largest-score"])


def by_svd(Xc):
    U, sigma, V = np.linalg.svd(Xc, full_matrices=False)
    return U * sigma, sigma**2 / (len(Xc) - 1), V


def by_eigh(Xc):
    w, V = np.linalg.eigh(Xc.T @ Xc / (len(Xc) - 1))
    return Xc @ V[:, ::-1], w[::-1], V.T[::-1]


def signs_by(rule, T, V):
    rows = T.T if rule == "largest-score" else V
    largest = rows[np.arange(len(rows)), np.abs(rows).argmax(axis=1)]
    return np.where({"first": V[:, 0], "sum": V.sum(axis=1)}.get(rule, largest) < 0, -1, 1)


@pytest.mark.parametrize(("method", "level"), [(by_svd, "svd"), (by_eigh, "covariance")])
@given(case=cases(), rule=RULES, by_difference=st.booleans(), every_direction=st.booleans())
def test_a_correct_library_breaks_no_law(method, level, case, rule, by_difference, every_direction):
    (n, d), k, Xc = case.X.shape, case.k, case.X - case.X.mean(axis=0)
    T, w, V = method(Xc)
    signs = signs_by(rule, T, V)
    T, V = (T * signs)[:, :k], (V * signs[:, None])[:k]
    dropped = np.sum(Xc**2) / (n - 1) - w[:k].sum() if by_difference else w[k:].sum()
    noise = dropped / max((d if every_direction else min(n, d)) - k, 1)
    floor = 1e-15 * w[0] if level == "covariance" else 0
    parts = {
        "components": V,
        "singular_values": w,
        "scores": Xc @ V.T,
        "fit_scores": T,
        "whitened": Xc @ V.T / np.sqrt(np.maximum(w[:k], floor) + (w[:k] <= 0)),
        "noise_variance": np.array(noise),
        "model_covariance": V.T * np.maximum(w[:k] - noise, 0) @ V + noise * np.eye(d),
    }
    assert not failures(checks_of(Answer(parts, k, signs=rule), truth_of(case), LEVELS[level]))


@given(case=cases(), seed=st.integers(0, 99), with_components=st.booleans())
def test_an_approximation_that_keeps_its_promise_breaks_no_law(case, seed, with_components):
    Xc, k = case.X - case.X.mean(axis=0), case.k
    best = by_svd(Xc)[2][:k].T
    # The sines are below 0.07, so at most 0.5% is lost.
    blur = np.random.RandomState(seed).uniform(-1, 1, best.shape) * 0.05 / best.size**0.5
    V = np.linalg.qr(best + blur)[0].T
    parts = {"scores": Xc @ V.T, "variances": np.var(Xc @ V.T, axis=0, ddof=1)}
    answer = Answer(parts | ({"components": V} if with_components else {}), k, captures=0.98)
    assert not failures(checks_of(answer, truth_of(case), LEVELS["svd"]))

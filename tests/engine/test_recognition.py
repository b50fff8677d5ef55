import numpy as np
import pytest

from refpca.engine.reading import Standardization
from refpca.engine.recognition import recognized
from refpca.spec.cases.classroom import Domain, suite

PROBES = suite(0, Domain()).probes


def names_of(expression):
    arrays, cases = {}, (PROBES.first, PROBES.second)
    for case in cases:
        Xc = case.X - case.X.mean(axis=0)
        w, V = (each[..., ::-1] for each in np.linalg.eigh(np.cov(Xc.T)))
        W = V[:, : case.k]
        scope = {"np": np, "Xc": Xc, "w": w, "V": V, "W": W, "k": case.k, "R": Xc - Xc @ W @ W.T}
        arrays[case] = np.asarray(eval(expression, scope))
    return set(recognized(arrays, Standardization(), kept={case: case.k for case in cases}))


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("-W * np.sqrt(w[:k])", "loadings"),
        ("W @ W.T", "projector"),
        ("R", "residual"),
        ("np.mean(R**2)", "error"),
        ("w[k:].sum()", "error"),
        ("V[:, 1]", "components"),
        ("np.diag(w)", "variances"),
    ],
)
def test_what_a_pca_yields_is_recognized(expression, name):
    assert name in names_of(expression)


@pytest.mark.parametrize(
    "expression", ["W * w[:k]", "V[1]", "W[:, [0, 0]]", "R + 1", "w[k + 1 :].sum()", "np.log(w)"]
)
def test_a_slip_in_it_is_not(expression):
    assert not names_of(expression)

import runpy
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from refpca import PCA
from refpca.solvers import SOLVERS
from tests.support import ROOT


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run an example as a script, see that it saves a picture, and return its variables."""

    def run(name):
        script, picture = str(ROOT / "examples" / name), tmp_path / "picture.png"
        monkeypatch.setattr(sys, "argv", [script, str(picture)])
        variables = runpy.run_path(script, run_name="__main__")
        assert imread(picture).std() > 0
        (figure,) = (each for each in variables.values() if isinstance(each, Figure))
        assert {axes.has_data() for axes in figure.axes} == {True}
        return variables

    return run


def test_two_components_hold_98_percent_of_iris_and_set_setosa_apart(run, capsys):
    first = run("iris_in_two_dimensions.py")["scores"][:, 0]
    assert "97.77%" in capsys.readouterr().out
    assert first[:50].max() + 1 < first[50:].min()


@pytest.mark.slow
def test_reconstruction_removes_half_of_the_noises_power(run):
    found = run("denoise_digits.py")
    before, after = (np.mean((found[name] - found["clean"]) ** 2) for name in ("noisy", "denoised"))
    assert after < before / 2


@pytest.mark.slow
def test_cross_validation_never_fits_the_pca_on_a_test_row(run, monkeypatch):
    fit, sizes = PCA.fit, set()

    def watched(self, X, y=None):
        sizes.add(len(X))
        return fit(self, X, y)

    monkeypatch.setattr(PCA, "fit", watched)
    found = run("choose_k_by_cross_validation.py")
    assert sizes == {142, 143}  # four fifths of 178
    assert 0 < found["chosen"] <= found["best"]
    assert found["accuracy"][found["chosen"]] > 0.95


@pytest.mark.slow
def test_the_covariance_solvers_lose_digits_twice_as_fast(run):
    found = run("squared_condition_number.py")
    assert found["digits"].keys() == SOLVERS.keys()
    for solver, digits in found["digits"].items():
        lost_per_decade = -np.polyfit(found["decades"][1:8], digits[1:8], 1)[0]
        expected = 0 if solver == "mpmath" else 2 if SOLVERS[solver] == "covariance" else 1
        assert round(lost_per_decade) == expected

import json
import re
import shutil
import subprocess
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import refpca
from refpca.core.inputs import real_matrix
from refpca.core.signs import with_sign_rule
from refpca.solvers import SOLVERS
from refpca.solvers.mpmath import precise_pca
from refpca.spec import golden
from tests.support import ROOT

GOLDEN = ROOT / "golden"
NAMES = [f"iris-{copy}-{form}" for copy in ("fisher", "uci") for form in ("raw", "standardized")]
NAMES_OF_REAL_DATA = [*NAMES, "usarrests-raw", "usarrests-standardized"]
CONSTRUCTED = ["tie", "wide", "rank-deficient", "ill-conditioned", "far-from-zero"]
NUMBERS = ["mean", "scale", "variances", "ratios", "singular_values", "components"]


def load(name):
    return json.loads((GOLDEN / f"{name}.json").read_text())


def floats(name, field):
    return np.array(load(name)[field], dtype=float)


def test_the_committed_files_are_proved_again():
    assert golden.verify(GOLDEN) == {path.name: [] for path in GOLDEN.glob("*.json")}


def test_a_folder_without_golden_files_is_not_called_proved(tmp_path):
    with pytest.raises(refpca.InputError, match="holds no golden file"):
        golden.verify(tmp_path)


@pytest.mark.parametrize("field", [*NUMBERS, "scores", "reconstruction_errors", "data"])
def test_one_changed_digit_fails(tmp_path, field):
    document = load("iris-uci-standardized")
    row = document[field][-1] if isinstance(document[field][0], list) else document[field]
    row[1] = row[1][:-1] + str((int(row[1][-1]) + 1) % 10)
    (tmp_path / "iris-uci-standardized.json").write_text(json.dumps(document))

    (difference,) = sum(golden.verify(tmp_path).values(), [])  # noqa: RUF017

    assert difference.place.startswith(field)
    assert difference.found == row[1]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", NAMES)
def test_every_solver_gives_the_golden_values(name, solver):
    X, scale = floats(name, "data"), "standardized" in name
    result = refpca.pca(X, solver=solver, scale=scale)
    # eps × λ₁ / (the smallest gap) is 2e-14, and the data's own rounding to binary is as large.
    for field in NUMBERS:
        np.testing.assert_allclose(getattr(result, field), floats(name, field), rtol=0, atol=2e-13)
    np.testing.assert_allclose(result.transform(X), floats(name, "scores"), rtol=0, atol=2e-13)
    for k, error in enumerate(floats(name, "reconstruction_errors"), 1):
        kept = refpca.pca(X, k, solver=solver, scale=scale)
        residual = (X - kept.inverse_transform(kept.transform(X))) / kept.scale
        assert np.sum(residual**2) / 149 == pytest.approx(error, rel=0, abs=2e-13)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", [*CONSTRUCTED, "usarrests-raw"])
def test_every_solver_gives_the_golden_spectrum_whatever_basis_it_takes(name, solver):
    X, V, w = (floats(name, field) for field in ("data", "components", "variances"))
    result = refpca.pca(X, solver=solver)
    bound = 10 * X.size * np.finfo(float).eps * w[0]
    assert np.abs(result.variances - w).max() <= bound
    found = result.components.T * result.variances @ result.components
    assert np.abs(found - V.T * w[: len(V)] @ V).max() <= bound


@pytest.mark.parametrize("name", CONSTRUCTED)
def test_a_constructed_file_is_a_pca_of_its_data_in_exact_arithmetic(name):
    exact = np.frompyfunc(Fraction, 1, 1)
    X, V, w, scores = (exact(load(name)[f]) for f in ("data", "components", "variances", "scores"))
    centered, rounding = X - X.sum(axis=0) / len(X), Fraction(1, 10**48)
    assert (exact(floats(name, "data")) == X).all()
    assert np.count_nonzero(w) == len(V)
    assert abs(V @ V.T - np.eye(len(V), dtype=int)).max() <= rounding
    assert abs(scores @ V - centered).max() <= rounding * abs(centered).max()
    covariance = scores.T @ scores / (len(X) - 1)
    kept = w[: len(V)]
    assert ((covariance - np.diag(kept)) ** 2 <= rounding**2 * np.outer(kept, kept)).all()
    assert (with_sign_rule(V.astype(float)) == V.astype(float)).all()
    assert load(name).get("ties") == ([[1, 2]] if name == "tie" else None)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("octave"), reason="needs Octave")
def test_the_readmes_octave_program_passes_on_every_file():
    (program,) = re.findall(r"(?s)```octave\n(.*?)```", (GOLDEN / "README.md").read_text("utf-8"))
    done = subprocess.run(["octave", "-q", "--eval", program], cwd=GOLDEN, capture_output=True)
    assert done.stdout.count(b" passes") == len(NAMES_OF_REAL_DATA + CONSTRUCTED), done.stderr


@pytest.mark.parametrize("name", [*NAMES_OF_REAL_DATA, "far-from-zero"])
def test_the_mpmath_solver_confirms_all_50_digits(name):
    document = load(name)
    X = real_matrix([[Decimal(x) for x in row] for row in document["data"]])
    precise = precise_pca(X, digits=80, scale="standardized" in name)
    with mpmath.workdps(90):
        found = {field: getattr(precise, field) for field in NUMBERS}
        data = np.frompyfunc(mpmath.mpf, 1, 1)(document["data"])
        found["scores"] = (data - precise.mean) / precise.scale @ precise.components.T
        for field, values in found.items():
            for text, value in zip(np.ravel(document[field]), values.ravel(), strict=True):
                assert Decimal(str(text)) == Decimal(mpmath.nstr(value, 50))


FISHER = floats("iris-fisher-raw", "variances")
CORRELATION = floats("iris-fisher-standardized", "variances")


@pytest.mark.parametrize(
    ("ours", "published"),
    [
        pytest.param(FISHER**0.5, "2.0562689 0.4926162 0.2796596 0.1543862", id="R prcomp"),
        pytest.param(
            (FISHER * 149 / 150) ** 0.5,
            "2.0494032 0.49097143 0.27872586 0.15387070",
            id="R princomp",
        ),
        pytest.param(
            CORRELATION**0.5, "1.7083611 0.9560494 0.3830886 0.1439265", id="R prcomp, scaled"
        ),
        pytest.param(
            floats("usarrests-standardized", "variances") ** 0.5,
            "1.5748783 0.9948694 0.5971291 0.4164494",
            id="R prcomp on USArrests, scaled",
        ),
        pytest.param(
            (floats("usarrests-standardized", "components") * [[-1], [1], [-1], [-1]]).ravel(),
            "-0.5358995 -0.5831836 -0.2781909 -0.5434321 -0.4181809 -0.1879856 0.8728062 0.1673186 "
            "0.3412327 0.2681484 0.3780158 -0.8177779 0.64922780 -0.74340748 0.13387773 0.08902432",
            id="its rotation, with R's signs",
        ),
        pytest.param(
            floats("usarrests-raw", "variances") ** 0.5,
            "83.732400 14.212402 6.489426 2.482790",
            id="R prcomp on USArrests",
        ),
        pytest.param(
            floats("iris-fisher-raw", "ratios")[:2], "0.92461872 0.05306648", id="scikit-learn"
        ),
        pytest.param(
            CORRELATION * 150 / 149,
            "2.938085 0.920165 0.147742 0.020854",
            id="StandardScaler divides by the sd with divisor n",
        ),
        pytest.param(
            floats("iris-uci-raw", "variances"), "4.224841 0.242244 0.078524 0.023683", id="UCI"
        ),
        pytest.param(
            floats("iris-uci-raw", "components")[0],
            "0.361590 -0.082269 0.856572 0.358844",
            id="UCI, first component",
        ),
        pytest.param(
            floats("iris-fisher-raw", "reconstruction_errors")[1:2],
            "0.1020445930",
            id="the error is the squared norm over n - 1",
        ),
        pytest.param(
            (floats("iris-fisher-raw", "reconstruction_errors")[1:2] * 149) ** 0.5,
            "3.8993",
            id="the norm itself",
        ),
        pytest.param(
            [100 * FISHER[:2].sum() / FISHER.sum(), 100 * CORRELATION[:2].sum() / 4],
            "97.77 95.81",
            id="two components hold less of the standardized data",
        ),
    ],
)
def test_the_golden_values_round_to_the_published_figures(ours, published):
    figures = published.split()
    digits = [len(figure.partition(".")[2]) for figure in figures]
    assert [f"{value:.{n}f}" for value, n in zip(ours, digits, strict=True)] == figures

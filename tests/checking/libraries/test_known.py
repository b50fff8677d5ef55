"""The adapters against the real packages. The tox environment `libraries` has them all."""

import shutil
from importlib.metadata import version

import numpy as np
import pytest
from sklearn import decomposition

import refpca
from refpca.solvers import APPROXIMATE, SOLVERS
from refpca.spec.cases.library import library_cases
from tests.checking.support import FEW, quick_check
from tests.support import failed_laws, levels, run_script

HAS_COVARIANCE_SOLVER = tuple(map(int, version("scikit-learn").split(".")[:2])) >= (1, 5)
heavy = pytest.mark.libraries


def result_of(target, accuracy="covariance", core=False, **options):
    return refpca.check(target, accuracy=accuracy, core=core, options=options).results[0]


def failing(result):
    return {(c.law, c.case) for c in result.checks if c.status in ("fail", "error")}


def assert_scripts_confirm(result, folder):
    assert result.failures
    for failure in result.failures:
        expected = (failure.example.error or "AssertionError").partition(":")[0]
        assert expected in run_script(failure.example.code, folder).stderr, failure.laws


@pytest.mark.parametrize("cases", [FEW, pytest.param(library_cases(), marks=pytest.mark.slow)])
def test_scikit_learns_full_solver_meets_the_finest_level(cases):
    result = quick_check(decomposition.PCA(svd_solver="full"), cases, accuracy="svd")
    assert (result.verdict, result.declared) == ("correct", True)


@pytest.mark.slow
def test_a_known_library_takes_any_value_for_an_option_or_names_it():
    seeded = {"random_state": np.random.RandomState(0)}
    assert quick_check("sklearn", ["plain"], options=seeded).verdict == "correct"
    with pytest.raises(refpca.InputError, match=r"option svd_solver=\[1\] is not accepted"):
        refpca.check("sklearn", options={"svd_solver": [1]})


def test_a_subclass_keeps_its_librarys_conventions():
    class PCA(decomposition.PCA):
        def __init__(self, n_components=None):
            super().__init__(n_components, svd_solver="full")

        def fit(self, X, y=None):
            super().fit(X).explained_variance_ *= 1 - 1 / len(X)
            return self

    assert ("variances", "tiny") in failing(quick_check(PCA(), on=["tiny"]))


@pytest.mark.slow
@pytest.mark.skipif(not HAS_COVARIANCE_SOLVER, reason="the faults came with scikit-learn 1.5")
def test_the_faults_in_scikit_learns_default_are_caught(tmp_path):
    result = result_of("sklearn")
    assert levels(result)["shifted"] is None
    assert failing(result) >= {
        ("variances", "iris-shifted-1e8"),
        ("variances", "rows-50-shifted-1e9"),
        ("variances", "float32-shifted"),
        ("whitening", "graded-tall"),
        ("whitened-model", "plain-all"),
        ("fit-transform", "rows-501"),
    }
    assert not {case for _, case in failing(result)} & {"rows-49-shifted-1e9", "rows-500"}
    assert_scripts_confirm(result, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("solver", [name for name in SOLVERS if name != "mpmath"])
def test_our_estimator_passes_the_full_check_with_each_solver(solver):
    level = "covariance" if SOLVERS[solver] == APPROXIMATE else SOLVERS[solver]
    result = result_of("refpca", level, solver=solver)
    assert (result.verdict, failing(result)) == ("correct", set())


@heavy
@pytest.mark.parametrize(
    ("target", "level", "options"),
    [
        ("refpca", "svd", {"scale": True, "ddof": 0}),
        ("refpca", "svd", {"center": False}),
        ("sklearn-truncated-svd", "covariance", {}),
        ("statsmodels", "svd", {}),
        ("statsmodels", "covariance", {"standardize": False, "method": "eig"}),
        ("prince", "covariance", {}),
        ("torch", "covariance", {}),
    ],
)
def test_these_pass_the_full_check(target, level, options):
    result = result_of(target, level, **options)
    assert (result.verdict, failing(result)) == ("correct", set())
    assert result.versions.library


@heavy
@pytest.mark.parametrize(
    ("target", "options", "faults"),
    [
        ("sklearn", {"svd_solver": "randomized"}, {"whitened-model", "fit-transform"}),
        ("sklearn", {"svd_solver": "arpack"}, {"whitened-model", "runs"}),
        (
            "sklearn-incremental",
            {},
            {"whitened-model", "too-many", "sparse", "noise-variance", "nested"},
        ),
        ("scanpy", {}, {"runs"}),
        ("mlpack", {}, {"input-unchanged"}),
        ("mlxtend", {}, {"runs"}),
    ],
)
def test_these_have_only_their_known_faults(target, options, faults):
    assert failed_laws(result_of(target, **options)) == faults


@heavy
def test_scikit_learns_covariance_solver_cancels_at_any_size():
    result = result_of("sklearn", core=True, svd_solver="covariance_eigh")
    assert levels(result)["ordinary"] in ("svd", "covariance")
    assert ("variances", "plain-shifted-1e8") in failing(result)


@heavy
def test_dask_mls_exact_solver_fits_at_the_finest_level_and_has_only_its_known_faults():
    assert result_of("dask-ml", "svd", core=True, svd_solver="full").verdict == "correct"
    used = quick_check("dask-ml", ["plain"], core=False, options={"svd_solver": "full"})
    assert failed_laws(used) == {"whitened-model", "data-frame"}


@heavy
def test_opencvs_faults_are_caught(tmp_path):
    result = result_of("opencv")
    assert levels(result)["ordinary"] in ("svd", "covariance")
    assert failing(result) >= {
        ("variances", "plain-scaled-1e-9"), ("fraction", "plain"), ("orthonormal", "wide-all"),
    }  # fmt: skip
    assert_scripts_confirm(result, tmp_path)


@heavy
def test_mlxtends_complex_variances_are_caught():
    assert ("real", "plain") in failing(result_of("mlxtend", core=True, solver="eigen"))


@heavy
def test_rs_prcomp_meets_the_finest_level():
    assert shutil.which("Rscript"), "install r-base-core"
    assert result_of("r-prcomp", "svd").verdict == "correct"

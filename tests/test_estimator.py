import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import scipy.stats
from sklearn import decomposition
from sklearn.datasets import load_iris, make_low_rank_matrix
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from refpca import PCA, InputError
from refpca.solvers import SOLVERS, incremental
from refpca.spec.cases.named import named_cases
from tests.solvers.support import EPS, broken_laws, in_batches
from tests.support import can_be_scaled

CASES = named_cases()
WINE, PLAIN = CASES["wine"].X, CASES["plain"].X
every_solver = pytest.mark.parametrize("solver", SOLVERS)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        PCA(),
        PCA(2, solver="randomized", whiten=True),
        pytest.param(PCA(0.9, solver="incremental", scale=True), marks=pytest.mark.slow),
        pytest.param(PCA("elbow", solver="eigh", center=False), marks=pytest.mark.slow),
    ],
    ids=repr,
)
def test_it_passes_scikit_learns_checks(estimator):
    estimator_checks.check_estimator(estimator)
    estimator_checks.check_dataframe_column_names_consistency("PCA", estimator)
    estimator_checks.check_transformer_get_feature_names_out_pandas("PCA", estimator)
    estimator_checks.check_set_output_transform("PCA", estimator)


def test_a_grid_search_tunes_it_in_a_pipeline_as_it_does_scikit_learns():
    def scores(*steps):
        grid = {"pca__n_components": [1, 2, 0.99]}
        search = GridSearchCV(make_pipeline(*steps, LogisticRegression()), grid, cv=3)
        return search.fit(*load_iris(return_X_y=True)).cv_results_["mean_test_score"].tolist()

    ours = scores(PCA(scale=True, whiten=True))
    assert ours == scores(StandardScaler(), decomposition.PCA(whiten=True))
    assert len(set(ours)) > 1


@pytest.mark.parametrize("name", CASES)
def test_it_keeps_the_laws_on_every_named_case_at_once_and_row_by_row(name):
    case = CASES[name]
    assert not broken_laws(PCA(case.k).fit(case.X), case)
    assert not broken_laws(PCA(whiten=True).fit(case.X), case)
    rows = range(1, min(len(case.X), 8))
    assert not broken_laws(in_batches(PCA(case.k, scale=can_be_scaled(case.X)), case.X, rows), case)


@pytest.mark.parametrize("X", [CASES["iris"].X, CASES["wide"].X], ids=["tall", "wide"])
def test_its_attributes_mean_what_scikit_learns_do(X):
    ours, theirs = PCA(2).fit(X), decomposition.PCA(2, svd_solver="full").fit(X)
    for name in (
        "explained_variance_", "explained_variance_ratio_", "singular_values_", "mean_",
        "noise_variance_", "n_components_", "n_samples_", "n_features_in_",
    ):  # fmt: skip
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-12)
    np.testing.assert_allclose(ours.get_covariance(), theirs.get_covariance(), atol=1e-12)


def test_standardized_loadings_are_the_correlations_of_features_with_scores():
    fitted = PCA(3, scale=True).fit(WINE)
    correlations = np.corrcoef(WINE.T, fitted.transform(WINE).T)[:13, 13:]
    np.testing.assert_allclose(fitted.loadings_, correlations, atol=1e-13)


def test_the_standardized_models_covariance_is_in_the_datas_units():
    covariance = PCA(scale=True, whiten=True).fit(WINE).get_covariance()
    np.testing.assert_allclose(covariance, np.cov(WINE.T), rtol=1e-11)


def test_whitened_scores_have_unit_variance_on_ill_conditioned_data():
    X = make_low_rank_matrix(1000, 10, effective_rank=2, tail_strength=0, random_state=0)
    covariance = np.cov(PCA(whiten=True).fit_transform(X).T)
    assert np.abs(covariance - np.eye(10)).max() < 30 * EPS * np.linalg.cond(X)


@every_solver
@pytest.mark.parametrize("factor", [1e-100, 1, 1e100])
@pytest.mark.parametrize(
    ("X", "rank"),
    [
        (CASES["low-rank"].X, 3),
        (CASES["duplicate-column"].X, 3),
        (CASES["constant-column"].X, 3),
        (CASES["wide-all"].X, 3),
        (CASES["equal-rows"].X, 0),
        (np.column_stack([PLAIN[:, :2], PLAIN[:, 0] + 1e6]), 2),
    ],
)
def test_whitening_does_not_magnify_a_component_with_no_variance(solver, factor, X, rank):
    scores = PCA(solver=solver, whiten=True).fit_transform(X * factor)
    np.testing.assert_allclose(scores[:, :rank].var(axis=0, ddof=1), 1, rtol=1e-9)
    assert np.abs(scores[:, rank:]).max() < 1e-9


@pytest.mark.parametrize(
    ("solver", "given"),
    [
        *((solver, np.asarray) for solver in ("auto", "svd", "incremental", "eigh", "randomized")),
        ("randomized", scipy.sparse.csr_array),
    ],
)
@pytest.mark.slow
def test_the_rounding_of_long_sums_is_not_whitened_into_a_component(solver, given):
    # Sorted rows with two values round every partial sum the same way.
    X = given(np.outer(np.arange(400_000) < 150_000, [0.1, 0.7, 0.3]))
    scores = PCA(solver=solver, whiten=True, scale=True).fit_transform(X)
    assert np.abs(scores[:, 1:]).max() < 1e-9


@pytest.mark.parametrize("solver", ["auto", "svd", "eigh"])
@pytest.mark.parametrize("shape", [(511, 3), (511, 10), (1900, 60), (2000, 60), (2000, 3)])
def test_the_rounding_within_one_run_of_repeated_rows_is_not_whitened_either(solver, shape):
    (n, d), rng = shape, np.random.default_rng(0)
    for share in (0.1, 0.375, 0.7):
        X = np.outer(np.arange(n) < share * n, rng.uniform(0.1, 1, d))
        assert np.abs(PCA(solver=solver, whiten=True).fit_transform(X)[:, 1:]).max() < 1e-9


def test_one_column_far_from_zero_does_not_stop_the_others_being_whitened():
    X = np.column_stack([PLAIN, np.full(len(PLAIN), 1e20)])
    np.testing.assert_allclose(PCA(5, whiten=True).fit_transform(X).var(axis=0, ddof=1), 1)


@every_solver
@pytest.mark.parametrize(
    "given", [np.int32, np.float32, np.asfortranarray, pd.DataFrame, np.ndarray.tolist]
)
def test_the_container_changes_nothing(solver, given):
    case = CASES["integers"]
    assert not broken_laws(PCA(solver=solver).fit(given(case.X)), case)


def test_feature_names_go_in_and_come_out():
    table = load_iris(as_frame=True).data.set_axis(range(100, 250))
    fitted = PCA(2).set_output(transform="pandas").fit(table)
    scores = fitted.transform(table)
    assert list(fitted.feature_names_in_) == list(table.columns)
    assert list(scores.columns) == ["pca0", "pca1"]
    assert scores.index.equals(table.index)
    assert fitted.inverse_transform(scores).shape == table.shape


@every_solver
def test_fit_forgets_earlier_batches_and_later_ones_add_to_it(solver):
    case = CASES["plain-shifted-1e9"]
    estimator = PCA(solver=solver).partial_fit(WINE).fit(case.X[:7])
    estimator = pickle.loads(pickle.dumps(estimator)).partial_fit(case.X[7:])
    assert not broken_laws(estimator, case)
    exact = PCA(solver="mpmath").fit(case.X).explained_variance_
    np.testing.assert_allclose(estimator.explained_variance_, exact, rtol=1e-13)


@pytest.mark.parametrize(
    ("options", "rows", "cause"),
    [({}, 1, "at least 2 rows"), ({"n_components": 3}, 2, "= 2"), ({"scale": True}, 2, "constant")],
)
def test_it_says_why_the_batches_so_far_are_not_enough(options, rows, cause):
    X = np.array([[1, 2, 3], [1, 5, 4], [2, 0, 9]])
    estimator = PCA(**options).partial_fit(X[:rows])
    with pytest.raises(NotFittedError, match=cause):
        estimator.transform(X)
    assert estimator.partial_fit(X[rows:]).transform(X).shape == (3, 3)


def test_a_fit_goes_on_where_a_columns_length_is_past_float64():
    X = np.tile([[1.0, 1], [-1, 2], [1, 4], [-1, -3]], (9, 1))
    huge = PCA(scale=True).fit(X * [1e308, 1]).partial_fit(X[:3] * [1e308, 1])
    plain = PCA(scale=True).fit(np.vstack([X, X[:3]]))
    np.testing.assert_allclose(huge.explained_variance_, plain.explained_variance_, rtol=1e-13)


def test_a_refused_batch_loses_nothing():
    estimator = PCA().partial_fit(PLAIN[:9])
    for batch in (np.full((2, 5), np.nan), np.ones((2, 4)), np.ones((0, 5))):
        with pytest.raises(InputError):
            estimator.partial_fit(batch)
    assert not broken_laws(estimator.partial_fit(PLAIN[9:]), CASES["plain"])


def test_partial_fit_refuses_to_go_on_from_what_it_cannot_merge():
    with pytest.raises(InputError, match="randomized"):
        PCA(1, solver="randomized").fit(WINE).partial_fit(WINE)
    with pytest.raises(InputError, match="center has changed"):
        PCA().fit(WINE).set_params(center=False).partial_fit(WINE)


def test_a_failed_fit_leaves_no_stale_model():
    estimator = PCA().fit(PLAIN)
    with pytest.raises(InputError):
        estimator.fit(np.full((3, 5), np.inf))
    with pytest.raises(NotFittedError):
        estimator.transform(PLAIN)


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        ([[1, 2], [3, np.nan]], {}, r"X\[1, 1\] is NaN"),
        (np.ma.masked_less(PLAIN, 0), {}, "masked"),
        (scipy.sparse.csr_array(PLAIN), {"solver": "svd"}, "sparse"),
        (PLAIN, {"n_components": 6}, "n_components must be from 1"),
        (PLAIN, {"n_components": "mle"}, "n_components must be None"),
        (PLAIN, {"solver": "full"}, "no solver 'full'"),
        (PLAIN, {"ddof": -1}, "ddof"),
    ],
)
def test_bad_input_is_refused_with_its_cause(method, X, options, cause):
    with pytest.raises(InputError, match=cause):
        getattr(PCA(**options), method)(X)


def test_random_state_is_a_seed_or_a_generator():
    def components(state):
        options = {"solver": "randomized", "oversampling": 0, "power_steps": 0}
        return PCA(2, random_state=state, **options).fit(PLAIN).components_.tolist()

    assert components(1) == components(1) != components(2)
    assert components(np.random.RandomState(1)) == components(np.random.RandomState(1))
    assert components(None) != components(None)
    with pytest.raises(InputError, match="random_state must be"):
        components(np.random.default_rng(1))


@pytest.mark.parametrize("given", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize(("name", "k"), [("iris", 2), ("iris", None), ("wide", 2), ("wine", 3)])
def test_its_likelihood_and_precision_are_scikit_learns(name, k, given):
    X, new = CASES[name].X, CASES[name].new_rows
    ours, theirs = PCA(k).fit(X), decomposition.PCA(k, svd_solver="full").fit(X)
    np.testing.assert_allclose(ours.score_samples(given(new)), theirs.score_samples(new), rtol=1e-8)
    assert ours.score(given(X)) == pytest.approx(theirs.score(X), rel=1e-8)
    np.testing.assert_allclose(ours.get_precision(), theirs.get_precision(), rtol=1e-7, atol=1e-10)


def test_the_likelihood_is_that_of_the_models_covariance_in_the_datas_units():
    fitted = PCA(3, scale=True, whiten=True).fit(WINE)
    normal = scipy.stats.multivariate_normal(fitted.mean_, fitted.get_covariance())
    np.testing.assert_allclose(fitted.score_samples(WINE), normal.logpdf(WINE), rtol=1e-9)
    product = fitted.get_precision() @ fitted.get_covariance()
    np.testing.assert_allclose(product, np.eye(13), atol=1e-10)


@pytest.mark.parametrize("k", [3, None])
def test_a_model_with_no_variance_in_some_direction_has_no_density(k):
    X = CASES["low-rank"].X
    fitted = PCA(k).fit(X)
    assert fitted.score(X) == -np.inf
    with pytest.raises(InputError, match="no inverse"):
        fitted.get_precision()


@pytest.mark.parametrize("shape", [(60, 8), (8, 60)])
def test_later_batches_add_to_a_fit_that_found_few_components(shape):
    X = np.random.default_rng(0).standard_normal(shape) + 100
    fitted = PCA(2).fit(X[:-2])
    for each in (pickle.loads(pickle.dumps(fitted)), fitted):
        variances = each.partial_fit(X[-2:]).explained_variance_
        np.testing.assert_allclose(
            variances, PCA(2, solver="svd").fit(X).explained_variance_, 1e-13
        )


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_a_pickle_does_not_hold_the_rows_of_wide_data(method):
    X = np.random.default_rng(0).standard_normal((8, 60))
    root = pickle.loads(pickle.dumps(getattr(PCA(2), method)(X)))._seen.root
    assert not np.tril(root, -1).any()


def test_batches_are_decomposed_once_and_with_the_options_that_they_came_with(monkeypatch):
    calls, decompose = [], incremental.decompose
    monkeypatch.setattr(
        incremental, "decompose", lambda *a, **named: calls.append(1) or decompose(*a, **named)
    )
    X = np.random.default_rng(0).standard_normal((600, 130)) * np.logspace(0, -6, 130)
    estimator = in_batches(PCA(), X, range(50, 600, 50)).set_params(n_components=1)
    assert not calls
    expected = PCA(solver="svd").fit(X).singular_values_
    assert np.abs(estimator.singular_values_ - expected).max() < 30 * EPS * expected[0]
    assert estimator.transform(X).shape == (600, 130)
    assert len(calls) == 1

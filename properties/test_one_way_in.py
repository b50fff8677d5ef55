"""The same numbers give the same result in any container, or an error that names the entry."""

from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse
from hypothesis import assume, example, given
from hypothesis import strategies as st

import refpca
from refpca.analysis.figures import fractions
from refpca.analysis.solution import solve_table
from refpca.solvers import SOLVERS
from refpca.tables import Choices, read_table
from tests.containers import CONTAINERS, EXACTLY, columns, spellings

every_container = pytest.mark.parametrize("container", CONTAINERS)


def held(container, numbers, data):
    X = CONTAINERS[container](numbers, lambda options: options[data.draw(_index(options))])
    assume(X is not None)
    return X


def _index(options):
    return st.integers(0, len(options) - 1)


def rows_of(numbers):
    return list(zip(*numbers, strict=True))


def centered(numbers):
    """By hand, in Fractions, and only then in floats."""
    return np.array(
        [[float(x - sum(column) / len(column)) for x in column] for column in numbers]
    ).T


def assert_is_the_pca(numbers, variances, components, scores):
    Xc = centered(numbers)
    size = np.linalg.norm(Xc, 2)
    true = np.linalg.svd(Xc, compute_uv=False) ** 2 / (len(Xc) - 1)
    np.testing.assert_allclose(variances, true, rtol=0, atol=1e-12 * size**2)
    np.testing.assert_allclose(scores, Xc @ components.T, rtol=0, atol=1e-12 * size)


@every_container
@given(numbers=columns(), data=st.data())
def test_every_container_gives_the_certificate_of_the_numbers_in_it(container, numbers, data):
    found = refpca.certify(held(container, numbers, data), digits=25)
    true = refpca.certify(rows_of(numbers), digits=25)
    assert (found.rank, found.clusters) == (true.rank, true.clusters)
    for name in ("variances", "variance_radii", "mean", "components"):
        assert getattr(found, name).tolist() == getattr(true, name).tolist()
    means = zip(numbers, fractions(found.mean), fractions(found.mean_radii), strict=True)
    assert all(abs(sum(column) / len(column) - mean) <= radius for column, mean, radius in means)


@every_container
@given(numbers=columns(), solver=st.sampled_from(list(SOLVERS)), data=st.data())
def test_every_solver_centers_before_it_rounds(container, numbers, solver, data):
    X = held(container, numbers, data)
    result = refpca.pca(X, solver=solver)
    assert_is_the_pca(numbers, result.variances, result.components, result.transform(X))
    means = [float(sum(column) / len(column)) for column in numbers]
    np.testing.assert_allclose(result.mean, means, 1e-15, 1e-15 * np.abs(centered(numbers)).max())
    model = refpca.PCA(solver=solver).fit(X)
    assert_is_the_pca(numbers, model.explained_variance_, model.components_, model.transform(X))


@given(numbers=columns(), solver=st.sampled_from(list(SOLVERS)), cut=st.integers(0, 6))
def test_batches_far_from_zero_merge_without_loss(numbers, solver, cut):
    rows, model = rows_of(numbers), refpca.PCA(solver=solver)
    if cut >= 2:
        model.fit(rows[:cut])
    for row in rows[cut if cut >= 2 else 0 :]:
        model.partial_fit([row])
    assert_is_the_pca(numbers, model.explained_variance_, model.components_, model.transform(rows))


@given(numbers=columns(), data=st.data())
def test_a_sparse_matrix_is_taken_exactly_or_refused(numbers, data):
    options = spellings([x for c in numbers for x in c], (np.int64, np.uint64, np.longdouble))
    assume(options)
    X = scipy.sparse.csr_array(options[data.draw(_index(options))].reshape(len(numbers), -1).T)
    if all(Fraction(float(x)) == x for column in numbers for x in column):
        result = refpca.pca(X, solver="randomized")
        assert_is_the_pca(numbers, result.variances, result.components, result.transform(X))
    else:
        with pytest.raises(refpca.InputError, match=r"X\[\d, \d\] is .*float64 would round"):
            refpca.pca(X, solver="randomized")


@given(numbers=columns(), solver=st.sampled_from(list(SOLVERS)), digits=st.sampled_from([None, 20]))
@example(numbers=[[10**25 + Fraction(1, 10)] * 3, [1, 2, 4]], solver="svd", digits=20)
@example(numbers=[[10**90 + Fraction(x, 10) for x in (1, 2, 4)]], solver="svd", digits=20)
def test_a_file_gives_the_pca_of_its_cells_as_typed(tmp_path_factory, numbers, solver, digits):
    numbers = [[Fraction(round(x * 1000), 1000) for x in column] for column in numbers]
    cells = [[f"{EXACTLY.divide(*x.as_integer_ratio()):f}" for x in r] for r in rows_of(numbers)]
    path = tmp_path_factory.mktemp("table") / "t.csv"
    path.write_text("\n".join(map(",".join, [["a", "b", "c"][: len(numbers)], *cells])))
    choices = Choices(header=1, last_line=len(cells) + 1, separator=",", decimal=".")
    table = read_table(path, choices, exact=bool(digits))
    found = solve_table(table, None, lambda _: max, solver=solver, scale=False, digits=digits)
    variances = np.array(found.figures.variances, dtype=float)
    assert_is_the_pca(numbers, variances, found.components, found.scores(slice(None)))
    constant = any(len(set(column)) == 1 for column in numbers)
    assert any("every row has the same value" in each for each in found.warnings) == constant

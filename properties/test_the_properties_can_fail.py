"""A property that no PCA fails would prove nothing. Each is run here on a PCA with a mistake."""

from dataclasses import dataclass
from functools import wraps

import numpy as np
import pytest

import refpca
from properties import test_the_four_facts as facts
from properties import test_the_geometry as geometry


@dataclass
class Result:
    mean: np.ndarray
    components: np.ndarray
    variances: np.ndarray

    def transform(self, X):
        return (X - self.mean) @ self.components.T

    def inverse_transform(self, scores):
        return scores @ self.components + self.mean


def pca_with(mistake):
    def pca(X, k=None, *, solver, center=True):
        mean = X.mean(axis=0) * (center and mistake != "no centering")
        _, sigma, V = np.linalg.svd(X - mean, full_matrices=False)
        variances = sigma**2 / (len(X) - 1)
        match mistake:
            case "loadings for components":
                V = V * np.sqrt(variances)[:, None]
            case "divides by n":
                variances = sigma**2 / len(X)
            case "drops the signs of entries":
                V = np.abs(V)
            case "swaps rows and columns" if len(V) == len(V.T):
                V = V.T
            case "standard deviations for variances":
                variances = np.sqrt(variances)
            case "smallest first":
                V, variances = V[::-1], variances[::-1]
        return Result(mean, V[:k], variances[:k])

    return pca


CAUGHT_BY = {
    facts.test_components_are_orthonormal: "loadings for components",
    facts.test_eigenvalues_equal_squared_singular_values_over_n_minus_1: "divides by n",
    facts.test_reconstruction_error_equals_the_sum_of_the_discarded_eigenvalues: "divides by n",
    facts.test_flipping_the_signs_of_rows_and_columns_changes_only_signs: (
        "drops the signs of entries"
    ),
    geometry.test_shifting_the_data_moves_only_the_mean: "no centering",
    geometry.test_rotating_the_data_rotates_the_components: "swaps rows and columns",
    geometry.test_scaling_the_data_by_c_scales_the_variances_by_c_squared: (
        "standard deviations for variances"
    ),
    geometry.test_no_other_subspace_reconstructs_the_data_better: "smallest first",
}


class Refuted(BaseException):
    """Hypothesis lets this through at once, and spends no time on shrinking the input."""


def unshrunk(test):
    @wraps(test)
    def run(*arguments, **drawn):
        try:
            test(*arguments, **drawn)
        except AssertionError:
            raise Refuted from None

    return run


def test_every_property_has_its_mistake():
    found = {**vars(facts), **vars(geometry)}
    assert {each for name, each in found.items() if name.startswith("test_")} == set(CAUGHT_BY)


@pytest.mark.parametrize("holds", CAUGHT_BY)
def test_a_property_passes_a_plain_pca_and_fails_it_with_a_mistake(holds, monkeypatch):
    monkeypatch.setattr(refpca, "pca", pca_with(None))
    holds(solver=None)

    monkeypatch.setattr(refpca, "pca", pca_with(CAUGHT_BY[holds]))
    monkeypatch.setattr(holds.hypothesis, "inner_test", unshrunk(holds.hypothesis.inner_test))
    with pytest.raises(Refuted):
        holds(solver=None)

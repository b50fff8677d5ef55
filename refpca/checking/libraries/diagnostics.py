"""What libraries derive from a PCA, beyond the quantities that `engine.quantities` lists."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.quantities import Quantity, true_value
from refpca.engine.reading import Standardization
from refpca.spec.cases.case import Case
from refpca.spec.laws.truth import truth_of


@lru_cache(maxsize=16)
def diagnostics(case: Case, scaling: Standardization) -> list[tuple[str, Floats]]:
    """Each with its name, in every usual form, and in the same order for every case."""
    truth = truth_of(case, scaling.scaling)
    rows, scale, V, variances = (
        true_value(Quantity(name, full=True), scaling, truth, case.k)
        for name in ("centered data", "scale", "components", "variances")
    )
    return [*_shares(rows, V, variances, case.k), *_density(rows, scale, V, variances, case.k)]


def _shares(rows: Floats, V: Floats, variances: Floats, k: int) -> Iterator[tuple[str, Floats]]:
    """The tables of FactoMineR and its ports, with a column for each component."""
    by_sample, by_feature = (rows @ V.T) ** 2, V.T**2 * variances
    for name, table in (
        ("contributions of the samples", by_sample / by_sample.sum(axis=0)),
        ("squared cosines of the samples", by_sample / by_sample.sum(axis=1, keepdims=True)),
        ("squared cosines of the features", by_feature / by_feature.sum(axis=1, keepdims=True)),
    ):
        for part, whole in product((table[:, :k], table, table[:, :k].sum(axis=1)), (1, 100)):
            yield from ((name, part * whole), (name, part.T * whole))


def _density(
    rows: Floats, scale: Floats, V: Floats, variances: Floats, k: int
) -> Iterator[tuple[str, Floats]]:
    """Probabilistic PCA's Gaussian, of the data and of the standardized data."""
    n, d = rows.shape
    spectrum = np.where(np.arange(d) < k, variances, variances[k:].mean())
    for unit, factor in product((scale, np.ones(d)), (1, (n - 1) / n)):
        covariance = V.T * spectrum @ V * np.outer(unit, unit) * factor
        squares = np.sum((rows @ V.T) ** 2 / spectrum, axis=1) / factor
        log_densities = -(squares + np.linalg.slogdet(2 * np.pi * covariance)[1]) / 2
        yield "model's covariance", covariance
        yield "precision", np.linalg.inv(covariance)
        for each in (log_densities, log_densities.mean(), log_densities.sum()):
            yield "log-likelihood", np.asarray(each)

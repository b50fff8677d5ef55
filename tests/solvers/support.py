"""What the tests of the solvers and of the estimator share."""

import numpy as np

from refpca.solvers import APPROXIMATE, SOLVERS
from refpca.spec.laws.answer import Answer
from refpca.spec.laws.checks import checks_of
from refpca.spec.laws.tolerance import LEVELS
from refpca.spec.laws.truth import truth_of
from tests.support import failures

EPS = np.finfo(float).eps


def full_level(solver):
    """A solver's level on data so small that a randomized sketch spans all of it."""
    return LEVELS["svd" if SOLVERS[solver] == APPROXIMATE else SOLVERS[solver]]


def broken_laws(fitted, case, *, given=np.asarray):
    """The laws that a fitted estimator fails on a case, whose rows it is `given` in some form."""
    scores = fitted.transform(given(case.X))
    parts = {
        "components": fitted.components_,
        "variances": fitted.explained_variance_,
        "ratios": fitted.explained_variance_ratio_,
        "mean": fitted.mean_,
        "reconstruction": fitted.inverse_transform(scores),
    }
    if not fitted.whiten:
        parts |= {"scores": scores, "new_scores": fitted.transform(given(case.new_rows))}
    if fitted.n_components is None and not fitted.scale:
        parts["covariance"] = fitted.get_covariance()
    truth = truth_of(case, "sd" if fitted.scale else "none", fitted.center)
    answer = Answer(parts, asked=fitted.n_components)
    return failures(checks_of(answer, truth, full_level(fitted.solver)))


def in_batches(estimator, X, cuts):
    for batch in np.split(X, cuts):
        estimator.partial_fit(batch)
    return estimator

"""Mistakes in centering and in the covariance."""

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.spec.mistakes.evidence import Evidence
from refpca.spec.mistakes.mistake import Mistake, Sign
from refpca.spec.mistakes.stages import DTYPE, PRECISION, PROJECTION
from refpca.spec.mistakes.textbook import Textbook


def _only_in_the_scores(variant: Textbook) -> Sign:
    """`np.cov` centers for itself, so a wrong centering can spoil the scores alone."""
    return lambda e: e.has_multiple("scores", variant.center(e.X) / e.scale @ e.V.T)


NO_CENTERING = Mistake(
    "no-centering",
    "centering",
    "The data is not centered, so the first component points at the mean.",
    "Subtract each column's mean before the decomposition: Xc = X - X.mean(axis=0).",
    Textbook(center=lambda X: X),
)

_grand = Textbook(center=lambda X: X - X.mean())
GRAND_MEAN = Mistake(
    "grand-mean",
    "centering",
    "One mean of all the entries is subtracted; each column needs its own.",
    "Take one mean for each feature: with samples in rows, X.mean(axis=0).",
    _grand,
    {PROJECTION: _only_in_the_scores(_grand)},
    asides={
        "mean": "With no axis, mean() returns a single number.",
        "average": "With no axis, np.average returns a single number.",
    },
)

_row = Textbook(center=lambda X: X - X.mean(axis=1, keepdims=True))
ROW_MEAN = Mistake(
    "row-mean",
    "centering",
    "Each sample's own mean is subtracted; it should be each feature's.",
    "Average over the samples: X.mean(axis=0) if they are rows, and X.mean(axis=1, keepdims=True)"
    " if they are columns.",
    _row,
    {PROJECTION: _only_in_the_scores(_row)},
)

INTEGER_TRUNCATION = Mistake(
    "integer-truncation",
    "centering",
    "On integer data, results are stored as integers and lose their fractions.",
    "An array of integers stays one when you store into it. Start with X = np.array(X, "
    "dtype=float).",
    Textbook(center=lambda X: (X - X.mean(axis=0)).astype(X.dtype)),
    {DTYPE: lambda e: e.X.dtype.kind in "iu"},
    asides={
        "copy": "A copy of X has X's dtype.",
        "zeros_like": "np.zeros_like(X) has X's dtype.",
        "empty_like": "np.empty_like(X) has X's dtype.",
    },
)


def _one_pass(X: Numbers, _: Numbers) -> Floats:
    n, mean = len(X), X.mean(axis=0)
    covariance: Floats = (X.T @ X - n * np.outer(mean, mean)) / (n - 1)
    return covariance


def _squares_cancel(e: Evidence) -> bool:
    """Whether the offset's square swamps the variance in float64, when the offset does not."""
    offset = np.abs(e.seen.truth.mean / e.scale).max() / e.seen.truth.deviations[0]
    # Data that was cut to single precision spoils the scores too, and not the covariance alone.
    return bool(offset > 2.0**20) and PROJECTION.sound(e) is not False


ONE_PASS_COVARIANCE = Mistake(
    "one-pass-covariance",
    "components",
    "The covariance is computed as E[xxᵀ] − mmᵀ, which cancels on data far from zero.",
    "Center first and multiply afterwards: Xc.T @ Xc / (n - 1).",
    Textbook(covariance=_one_pass),
    {PRECISION: _squares_cancel},
)

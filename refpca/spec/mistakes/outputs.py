"""Mistakes in what is made from the eigenpairs, and in how the call behaves."""

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.spec.laws.answer import Share
from refpca.spec.mistakes.evidence import Evidence
from refpca.spec.mistakes.mistake import Mistake
from refpca.spec.mistakes.stages import (
    COUNT,
    COVARIANCE,
    INPUT,
    INVERSE,
    NEW_ROWS,
    PROJECTION,
    RATIOS,
    VALUES,
    kept_count,
    own_scores,
)
from refpca.spec.mistakes.textbook import Textbook, falling


def _own_values(e: Evidence) -> Floats:
    """The eigenvalues in the order of the subject's own components, then the rest."""
    ranks = e.ranks or []
    return e.values[[*ranks, *(i for i in range(len(e.values)) if i not in ranks)]]


def _shares(values: Floats) -> Floats:
    return values / values.sum()


def _root_values(e: Evidence) -> bool:
    got = e.part("variances")
    # One number is proportional to anything, so it must be σ itself or a standard deviation.
    n, roots = len(e.X), np.sqrt(_own_values(e))
    if got is not None and got.size == 1:
        factors = 1, (n - 1) ** 0.5, (n - 1) ** -0.5, (1 - 1 / n) ** 0.5, (n - 1) ** 0.5 / n
        return any(e.has_leading("variances", roots * factor) for factor in factors)
    return e.has_multiple("variances", roots)


def _root_ratios(e: Evidence) -> bool:
    ratios = _shares(np.sqrt(_own_values(e)))
    if e.part("ratios") is None:
        return e.has("retained", np.array(ratios[: len(e.V)].sum()))
    return e.has_leading("ratios", ratios)


def _count_from_roots(e: Evidence) -> bool:
    share, cumulative = e.seen.answer.asked, np.cumsum(_shares(np.sqrt(e.values)))
    if not isinstance(share, Share) or share.each:
        return False
    return bool(kept_count(e) == np.sum(cumulative < share.fraction) + 1)


SINGULAR_VALUES_AS_VARIANCES = Mistake(
    "singular-values-as-variances",
    "variances",
    "Singular values are used as variances, without squaring.",
    "The variance along component i is s[i] ** 2 / (n - 1), and the ratios come from those.",
    Textbook(variances=lambda values, X: np.sqrt(np.abs(values) * (len(X) - 1))),
    {VALUES: _root_values, RATIOS: _root_ratios, COUNT: _count_from_roots},
)

WRONG_DIVISOR = Mistake(
    "wrong-divisor",
    "variances",
    "The variances are all off by one factor, which their divisor does not explain.",
    "Divide Xc.T @ Xc by the number of samples less one, X.shape[0] - 1.",
    Textbook(variances=lambda values, X: values * (len(X) - 1) / (X.shape[1] - 1)),
    {
        VALUES: lambda e: (
            e.has_multiple("variances", _own_values(e)) or e.has_multiple("variances", e.values)
        ),
        COVARIANCE: lambda e: e.has_multiple("covariance", e.axes.T * e.values @ e.axes),
    },
)


def _over_kept(e: Evidence) -> bool:
    got = e.part("ratios")
    if got is None:
        return e.has("retained", np.array(1.0))
    return any(e.has("ratios", _shares(v[: got.size])) for v in (_own_values(e), e.values))


RATIO_OVER_KEPT = Mistake(
    "ratio-over-kept",
    "variances",
    "The ratios add up to 1 over the kept components, as if nothing were discarded.",
    "Divide by the sum of all the eigenvalues, before cutting them to k.",
    Textbook(ratios=lambda values, k: values[:k] / values[:k].sum()),
    {RATIOS: _over_kept},
)


def _uncentered(e: Evidence) -> list[Numbers]:
    """The data as it came, or scaled, or scaled to start at 0."""
    return [e.X, e.X / e.scale, (e.X - e.X.min(axis=0)) / e.scale]


UNCENTERED_PROJECTION = Mistake(
    "uncentered-projection",
    "projection",
    "The components are applied to the raw data, so every score is shifted.",
    "Project the same centered data that the components came from: (X - mean) @ W, not X @ W.",
    Textbook(project=lambda X, Xc, V: X @ V.T, project_new=lambda Y, mean, V: Y @ V.T),
    {
        PROJECTION: lambda e: any(e.has_multiple("scores", X @ e.V.T) for X in _uncentered(e)),
        NEW_ROWS: lambda e: any(
            e.has("new_scores", e.seen.truth.case.new_rows / scale @ e.V.T)
            for scale in (1, e.scale)
        ),
    },
)


def _recentered(e: Evidence) -> bool:
    Y = e.seen.truth.case.new_rows
    n = len(e.X)
    if len(Y) == 1:
        return False
    scales = [
        e.scale,
        Y.std(axis=0, ddof=1),
        Y.std(axis=0) * (n / (n - 1)) ** 0.5,
        np.ptp(Y, axis=0),
    ]
    return any(e.has("new_scores", e.centering.center(Y) / scale @ e.V.T) for scale in scales)


RECENTERS_NEW_DATA = Mistake(
    "recenters-new-data",
    "projection",
    "New rows are centered on their own mean; they need the training data's.",
    "Store the mean when you fit, and subtract that stored mean from any rows that you project.",
    Textbook(project_new=lambda Y, mean, V: (Y - Y.mean(axis=0)) @ V.T),
    {NEW_ROWS: _recentered},
)


def _fitted_afresh(Y: Floats, k: int) -> Floats:
    centered = Y - Y.mean(axis=0)
    scores: Floats = centered @ falling(*np.linalg.eigh(centered.T @ centered))[1][:, :k]
    return scores


def _refitted(e: Evidence) -> bool:
    got, Y, scores = e.part("new_scores"), e.seen.truth.case.new_rows, e.part("scores")
    if got is None or got.ndim != 2:
        return False
    if scores is not None and e.has("new_scores", scores):
        return True
    if len(Y) == 1:
        return False
    n = len(e.X)
    scales = [np.ones(1), Y.std(axis=0, ddof=1), Y.std(axis=0) * (n / (n - 1)) ** 0.5]
    return any(e.same_axes(got.T, _fitted_afresh(Y / scale, got.shape[1]).T) for scale in scales)


def _other_rows(e: Evidence) -> bool:
    """Scores that are not even of as many rows as were passed in."""
    scores, new_scores = e.part("scores"), e.part("new_scores")
    return (
        scores is not None
        and new_scores is not None
        and len(scores) != len(e.X)
        and e.has("new_scores", scores)
    )


REFITS_IN_TRANSFORM = Mistake(
    "refits-in-transform",
    "projection",
    "The fitted PCA is not applied to new rows: it is fitted again, or they are ignored.",
    "Projecting should only compute (X - mean) @ W, with the mean and W that were stored when "
    "fitting.",
    Textbook(project_new=lambda Y, mean, V: _fitted_afresh(Y, len(V))),
    {NEW_ROWS: _refitted, PROJECTION: _other_rows},
)


def _shifted(e: Evidence) -> bool:
    """Whether nothing is added back, or one number for all the features."""
    got = e.part("reconstruction")
    if got is None or got.shape != e.X.shape:
        return False
    options = (own_scores(e) @ e.V * scale for scale in (1, e.scale))
    return any(e.has("reconstruction", kept + (got - kept).mean()) for kept in options)


INVERSE_DROPS_MEAN = Mistake(
    "inverse-drops-mean",
    "reconstruction",
    "The reconstruction does not add the data's mean back, so it is shifted away from the data.",
    "Undo the centering too: scores @ W.T + mean.",
    Textbook(invert=lambda T, mean, V: T @ V),
    {INVERSE: _shifted},
)

WRONG_K = Mistake(
    "wrong-k",
    "interface",
    "It does not keep the number of components that was asked for.",
    "[:k] keeps exactly k. For a share of the variance, k is one more than the index at which "
    "the cumulative ratio first reaches it.",
    Textbook(select=lambda vectors, k: vectors[:, : k + 1].T),
    {COUNT: lambda e: True},
)


def _center_in_place(X: Numbers) -> Numbers:
    X -= X.mean(axis=0).astype(X.dtype)
    return np.asarray(X - X.mean(axis=0))


MUTATES_INPUT = Mistake(
    "mutates-input",
    "interface",
    "The call changes the caller's data.",
    "X -= mean and X[i] = ... write into the array that was passed in. Use X = X - mean, or work "
    "on a copy.",
    Textbook(center=_center_in_place),
    {INPUT: lambda e: True},
    asides={
        "asarray": "np.asarray does not copy an array.",
    },
)

READY_MADE_PCA = Mistake(
    "ready-made-pca",
    "policy",
    "The graded call runs a library's PCA.",
    "Compute it from the covariance matrix or the SVD. Comparing with a library elsewhere is fine.",
    None,
)

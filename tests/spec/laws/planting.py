"""The error model worked out again, in the data's own units, and errors of a chosen ratio.

Each plant takes a model and a ratio t, and gives an answer that is right but for one error, of t
times its law's bound. No bound here comes from the laws’ code.
"""

from math import sqrt
from random import Random

import numpy as np

from refpca.spec.cases.build import with_deviations
from refpca.spec.cases.case import case_of
from refpca.spec.laws.answer import Answer
from refpca.spec.laws.checks import checks_of
from refpca.spec.laws.truth import truth_of


def case_with(n, d, deviations, k=2, offset=50.0):
    X = with_deviations(Random(n), n, d, deviations) + offset * np.linspace(-1, 2, d)
    return case_of("planted", "", X, k)


def rms(rows):
    return np.linalg.norm(rows) / sqrt(len(rows))


class Model:
    def __init__(self, case, level, rounded=False):
        self.case, self.level, self.k = case, level, case.k
        n, d = self.n, self.d = case.X.shape
        self.mean = case.X.mean(axis=0)
        self.Xc, self.Yc = case.X - self.mean, case.new_rows - self.mean
        self.U, sigma, self.Q = np.linalg.svd(self.Xc)
        s = self.s = np.pad(sigma[: n - 1], (0, max(d - n + 1, 0))) / sqrt(n - 1)
        self.w, self.V = s**2, self.Q[: self.k]
        self.T = self.Xc @ self.V.T
        self.R = self.T @ self.V + self.mean

        p = 10 + sqrt(n) + d
        delta = level.u * (p * s[0] + (n + d) * np.linalg.norm(self.mean))
        self.e, self.D = p * level.u + level.tau, delta + level.tau * s[0]
        self.B = (s[:, None] + s) * delta + delta**2
        if level.tau:
            self.B[:] = 2 * s[0] * delta + delta**2 + level.tau * self.w[0]

        # Each part's step differs, and is about as large as its bound, so that every term shows.
        sizes = dict.fromkeys(["components", "ratios", "retained"], self.e)
        sizes |= dict.fromkeys(["mean", "centered", "scores", "new_scores"], self.D)
        sizes |= dict.fromkeys(["variances", "singular_values", "covariance"], self.B[0, 0])
        sizes["reconstruction"] = self.D
        self.a = {
            role: rounded * size * (1 + i / 7) for i, (role, size) in enumerate(sizes.items())
        }

    def answer(self, **parts):
        rounding = {role: 30 * self.a.get(role, 0.0) for role in parts}
        return Answer({role: np.asarray(part) for role, part in parts.items()}, self.k, rounding)

    def projecting(self, rows):
        """What the components' rounding does to these rows' scores."""
        return rms(rows) * self.a["components"] * sqrt(self.d * self.k)

    def rebuilding(self):
        return 2 * self.a["reconstruction"] * sqrt(self.d)


def bumped(array, index, error):
    array = np.array(array)
    array[index] += error
    return array


def mean(m, t):
    return m.answer(mean=m.mean + t * (m.D + m.a["mean"] * sqrt(m.d)) * m.Q[1])


def centered(m, t):
    return m.answer(centered=m.Xc + t * (m.D + m.a["centered"] * sqrt(m.d)) * m.Q[1])


def covariance(m, t):
    return m.answer(covariance=bumped(np.cov(m.Xc.T), (1, 2), t * (m.B[0, 0] + m.a["covariance"])))


def orthonormal(m, t):
    bound = m.e + 2 * m.a["components"] * sqrt(m.d)
    return m.answer(components=bumped(m.V, 1, t * bound * m.V[0]))


def _turned(m, t, j, toward):
    angle = t * (m.B[1, j] / abs(m.w[1] - m.w[j]) + m.a["components"] * sqrt(m.d))
    return m.answer(components=bumped(m.V, 1, angle * toward))


def directions__toward_the_first(m, t):
    return _turned(m, t, 0, m.Q[0])


def directions__toward_the_last(m, t):
    # On wide data, a direction outside all of the truth's components.
    return _turned(m, t, -1, np.linalg.svd(truth_of(m.case).components[: m.d - 1])[2][-1])


def variances(m, t):
    return m.answer(variances=bumped(m.w[: m.k], 1, t * (m.B[1, 1] + m.a["variances"])))


def variances__of_the_gram_matrix(m, t):
    w = np.pad(m.w, (0, max(m.n - m.d, 0)))
    return m.answer(variances=bumped(w, -1, t * (m.B[-1, -1] + m.a["variances"])))


def singular_values(m, t):
    return m.answer(singular_values=bumped(m.w, 2, t * (m.B[2, 2] + m.a["singular_values"])))


def _share_bound(m, i):
    return (m.B[i, i] + m.w[i] / m.w.sum() * m.B.trace()) / m.w.sum()


def ratios(m, t):
    return m.answer(ratios=bumped(m.w / m.w.sum(), 1, t * (_share_bound(m, 1) + m.a["ratios"])))


def ratios__of_the_gram_matrix(m, t):
    shares = np.pad(m.w / m.w.sum(), (0, max(m.n - m.d, 0)))
    return m.answer(ratios=bumped(shares, -1, t * (_share_bound(m, -1) + m.a["ratios"])))


def retained(m, t):
    bound = sum(_share_bound(m, i) for i in range(m.k)) + m.a["retained"]
    return m.answer(retained=m.w[: m.k].sum() / m.w.sum() + t * bound)


def scores(m, t):
    bound = m.D + m.a["scores"] * sqrt(m.k) + m.projecting(m.Xc)
    return m.answer(components=m.V, scores=bumped(m.T, np.s_[:, 1], t * bound))


def _new_scores(m, t, inherited):
    bound = m.D + m.e * rms(m.Yc) + m.a["new_scores"] * sqrt(m.k) + inherited
    return bumped(m.Yc @ m.V.T, np.s_[:, 1], t * bound)


def new_rows(m, t):
    return m.answer(components=m.V, new_scores=_new_scores(m, t, m.projecting(m.Yc)))


def new_rows__without_components(m, t):
    inherited = (m.D + m.a["scores"] * sqrt(m.k)) * m.s[0] / m.w[m.k - 1] * rms(m.Yc)
    return m.answer(scores=m.T, new_scores=_new_scores(m, t, inherited))


def score_directions(m, t):
    # A constant column is an eigenvector of XcXcᵀ with the eigenvalue 0.
    bound = m.s[0] * m.B[0, 0] + m.w[0] * m.a["scores"]
    return m.answer(scores=bumped(m.T, np.s_[:, 1], t * bound / m.w[1]))


def score_variances(m, t):
    bound = m.B[0, 0] + 3 * m.s[0] * m.a["scores"]
    return m.answer(scores=bumped(m.T, np.s_[:, 1], t * bound / m.w[0] * m.T[:, 0]))


def _inverse_bound(m):
    return m.D + 2 * m.projecting(m.Xc) + m.a["reconstruction"] * sqrt(m.d)


def inverse(m, t):
    return m.answer(components=m.V, reconstruction=m.R + t * _inverse_bound(m) * m.Q[2])


def inverse__of_its_own_scores(m, t):
    bound = _inverse_bound(m) + m.a["scores"] * sqrt(m.k)
    rebuilt = (m.T + 1) @ m.V + m.mean + t * bound * m.Q[2]
    return m.answer(components=m.V, scores=m.T + 1, reconstruction=rebuilt)


def reconstruction_error(m, t):
    lost, blur = m.w[m.k :].sum(), m.B.diagonal()[m.k :].sum()
    bound = m.D + blur / (sqrt(lost + blur) + sqrt(lost)) + m.rebuilding()
    bound += m.a["scores"] * sqrt(m.k) + 2 * m.projecting(m.Xc)
    rebuilt = m.R + t * bound / sqrt(lost) * (m.R - m.case.X)
    return m.answer(components=m.V, scores=m.T, reconstruction=rebuilt)


def reconstruction_rank(m, t):
    error = t * (m.D + m.rebuilding()) * sqrt(m.n)
    return m.answer(reconstruction=m.R + error * np.outer(m.U[:, m.k], m.Q[m.k]))


def reconstruction_residual(m, t):
    bound = m.B[0, 0] + 2 * m.s[0] * m.rebuilding()
    stretch = sqrt(0.25 + t * bound / (m.w[0] * np.abs(m.Q[0]).max() ** 2)) - 0.5
    return m.answer(reconstruction=m.R + stretch * np.outer(m.T[:, 0], m.Q[0]))


def _noise(m, count):
    return m.w[m.k :].sum() / (count - m.k), m.B.trace() / (min(m.n, m.d) - m.k)


def noise_variance(m, t):
    noise, bound = _noise(m, min(m.n, m.d))
    return m.answer(noise_variance=noise + t * bound)


def noise_variance__over_every_direction(m, t):
    noise, bound = _noise(m, m.d)
    return m.answer(noise_variance=noise + t * bound)


def model_covariance(m, t):
    noise, bound = _noise(m, m.d)
    C = m.Q.T * np.where(np.arange(m.d) < m.k, m.w, noise) @ m.Q
    return m.answer(components=m.V, model_covariance=bumped(C, (0, 1), t * (m.B[0, 0] + bound)))


def whitening(m, t):
    variance = 1 + t * (m.B[1, 1] / m.w[1] + m.e)
    return m.answer(whitened=m.T / m.s[: m.k] * np.sqrt(bumped(np.ones(m.k), 1, variance - 1)))


def fit_transform(m, t):
    return m.answer(scores=m.T, fit_scores=bumped(m.T, np.s_[:, 0], t * 2 * m.D))


PLANTS = [
    mean, centered, covariance, orthonormal, directions__toward_the_first,
    directions__toward_the_last, variances, variances__of_the_gram_matrix, singular_values, ratios,
    ratios__of_the_gram_matrix, retained, scores, new_rows, new_rows__without_components,
    score_directions, score_variances, inverse, inverse__of_its_own_scores, reconstruction_error,
    reconstruction_rank, reconstruction_residual, noise_variance,
    noise_variance__over_every_direction, model_covariance, whitening, fit_transform,
]  # fmt: skip


def law_of(plant):
    return plant.__name__.partition("__")[0].replace("_", "-")


def check_of(law, answer, case, level):
    """None when the law does not apply."""
    return {check.law: check for check in checks_of(answer, truth_of(case), level)}.get(law)

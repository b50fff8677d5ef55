"""Print the right digits of each textbook method, and of refpca's solver of the same name."""

import runpy
from pathlib import Path

import numpy as np

import refpca

FILES = {
    "eig": "by_eig.py",
    "eigh": "by_eigh.py",
    "svd": "by_svd.py",
    "power": "by_power_iteration.py",
    "mpmath": "by_mpmath.py",
}
rng = np.random.default_rng(0)


def with_deviations(*deviations):
    """Forty samples whose spreads along some random axes are in these proportions."""
    noise = rng.standard_normal((40, len(deviations)))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0]
    axes = np.linalg.qr(rng.standard_normal((len(deviations),) * 2))[0]
    return scores * deviations @ axes


DATA = {
    "plain": with_deviations(4, 3, 2, 1),
    "tie": with_deviations(2, 1, 1, 1, 1, 1),
    "near tie": with_deviations(2, 1.0001, 1, 0.5),
    "ill-conditioned": with_deviations(1, 1e-2, 1e-4, 1e-6),
    "far from zero": with_deviations(4, 3, 2, 1) + 1e12,
}


def right_digits(X, components, variances):
    """The fewest among the variances, and among the cosines of the angles between components."""
    truth = refpca.certify(X).variances.astype(float)
    errors = [*(variances / truth - 1), *(components @ components.T - np.eye(len(truth))).flat]
    return round(-np.log10(np.clip(np.abs(errors).max(), 1e-16, 1)))


digits = {}
print("textbook / refpca", *(f"{name:>16}" for name in DATA))
for solver, file in FILES.items():
    textbook = runpy.run_path(str(Path(__file__).with_name(file)))["pca"]
    for name, X in DATA.items():
        _, components, variances = textbook(X, X.shape[1])
        careful = refpca.pca(X, solver=solver)
        digits[solver, name] = (
            right_digits(X, components, variances),
            right_digits(X, careful.components, careful.variances),
        )
    print(f"{solver:17}", *("{:>11} / {:>2}".format(*digits[solver, name]) for name in DATA))

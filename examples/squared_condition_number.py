"""Why forming the covariance squares the condition number: each solver's right digits.

python examples/squared_condition_number.py digits.png

Let κ = σ₁/σₙ. An SVD finds each singular value to eps·σ₁, so the smallest variance loses
log₁₀ κ of its 16 digits. The covariance holds the squares, and rounding it moves each by eps·σ₁²,
so the smallest loses twice as many. No eigensolver can bring those back.
"""

import argparse

import numpy as np
from matplotlib.figure import Figure

import refpca

N, D = 40, 5
SOLVERS = ["mpmath", "auto", "svd", "incremental", "randomized", "eigh", "eig", "power"]

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("picture", help="where to save the picture")
picture = parser.parse_args().picture

rng = np.random.default_rng(0)
noise = rng.standard_normal((N, D))
left = np.linalg.qr(noise - noise.mean(axis=0))[0]
right = np.linalg.qr(rng.standard_normal((D, D)))[0]

decades = np.arange(15)
digits = {solver: [] for solver in SOLVERS}
for decade in decades:
    X = left * np.logspace(0, -decade, D) @ right
    truth = refpca.certify(X, digits=30).variances[-1]
    for solver in SOLVERS:
        error = float(abs(truth - refpca.pca(X, solver=solver).variances[-1]) / truth)
        digits[solver].append(np.log10(1 / np.clip(error, 1e-16, 1)))

print("Right digits of the smallest variance at κ = 1e6:")
figure = Figure(figsize=(8, 4.5), layout="constrained")
axes = figure.subplots()
for solver, marker in zip(SOLVERS, "*PosD^v<", strict=True):
    print(f"  {solver} {digits[solver][6]:.1f}")
    axes.semilogx(10.0**decades, digits[solver], marker=marker, mfc="none", label=solver)
axes.plot([1, 1e14], [16, 2], "k--", linewidth=1, label="16 − log₁₀ κ")
axes.plot([1, 1e8], [16, 0], "k:", linewidth=1, label="16 − 2 log₁₀ κ")
axes.set(
    title="Forming the covariance loses digits twice as fast",
    xlabel="condition number κ of the centered data",
    ylabel="right digits of the smallest variance",
)
figure.legend(loc="outside right center")
figure.savefig(picture, dpi=150)

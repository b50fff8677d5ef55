"""Build PCAs from the product of shapes, conventions and mistakes."""

import textwrap
from dataclasses import dataclass

#: A mistake, the lines that it replaces, and the outputs that it shows in.
MISTAKES = {
    "no-centering": ({"center": "mu = X.mean(axis=0)\nA = X"}, "scores components variances"),
    "grand-mean": (
        {"center": "mu = X.mean(axis=0)\nA = X - X.mean()"},
        "scores components variances",
    ),
    "unsorted": ({"eigen": "w, V = np.linalg.eig(C)"}, "scores components variances"),
    "ascending": ({"eigen": "w, V = np.linalg.eigh(C)"}, "scores components variances"),
    "sort-permutes-rows": (
        {"eigen": "w, V = np.linalg.eig(C)\no = np.argsort(-w)\nw, V = w[o], V[o]"},
        "scores components",
    ),
    "rows-for-columns": ({"select": "W = V[:k].T"}, "scores components"),
    "abs-components": ({"select": "W = np.abs(V[:, :k])"}, "scores components"),
    "no-deflation": ({"select": "W = V[:, [0] * k]"}, "scores components"),
    "wrong-divisor": ({"values": "variances = w[:k] * 3"}, "variances"),
    "singular-values-as-variances": ({"values": "variances = np.sqrt(w[:k])"}, "variances"),
    "ratio-over-kept": ({"ratios": "ratios = w[:k] / w[:k].sum()"}, "ratios"),
    "uncentered-projection": ({"project": "scores = X @ W"}, "scores"),
    "inverse-drops-mean": ({"invert": "reconstruction = scores @ W.T"}, "reconstruction"),
}
SOLVERS = [
    "w, V = np.linalg.eigh(C)\nw, V = w[::-1], V[:, ::-1]",
    "w, V = np.linalg.eig(C)\no = np.argsort(w)[::-1]\nw, V = w[o], V[:, o]",
    "V, w, _ = np.linalg.svd(C)",
    "w, V = np.linalg.eigh(-C)\nw, V = -w, -V",
]
SHAPES = ["tuple", "k first", "dict", "columns", "class", "constructor", "script", "prints"]


@dataclass(frozen=True)
class Program:
    source: str
    mistake: str | None
    shows: bool


def build(rng):
    shape, mistake = rng.choice(SHAPES), rng.choice([*MISTAKES, *[None] * 9])
    outputs = rng.choice([["scores"], ["components"], ["scores", "components"]])
    outputs += [each for each in ("variances", "ratios", "reconstruction") if rng.random() < 0.4]
    rng.shuffle(outputs)
    deviation = rng.choice(["1.0", "1.0", "X.std(axis=0)", "X.std(axis=0, ddof=1)"])
    if mistake in ("no-centering", "grand-mean"):
        deviation = "1.0"
    lines = {
        "center": "mu = X.mean(axis=0)\nA = X - mu",
        "scale": f"sd = {deviation}\nA = A / sd",
        "covariance": f"C = A.T @ A / {rng.choice(['len(X)', '(len(X) - 1)', '1'])}",
        "eigen": rng.choice(SOLVERS),
        "select": "W = V[:, :k]",
        "components": f"components = {rng.choice(['W', 'W.T', 'W.round(4)'])}",
        "values": "variances = w[:k]",
        "ratios": f"ratios = {rng.choice(['', '100 * '])}w[:k] / w.sum()",
        "project": "scores = A @ W",
        "invert": "reconstruction = scores @ W.T * sd + mu",
    }
    changes, shown_in = MISTAKES.get(mistake, ({}, ""))
    body = "\n".join((lines | changes).values())
    visible = set(outputs)
    if shape in ("script", "prints"):
        # A variable that lacks the mean may be meant to, so only a returned one is held to it.
        visible = {"scores", "components", "variances", "ratios"}
    shows = bool(visible & set(shown_in.split()))
    # A reconstruction of the standardized data may be meant, so it is for review.
    shows &= not (mistake == "inverse-drops-mean" and deviation != "1.0")
    shows |= mistake == "uncentered-projection" and "reconstruction" in visible
    return Program("import numpy as np\n" + _wrap(shape, body, outputs), mistake, shows)


def _wrap(shape, body, outputs):
    once, twice = (textwrap.indent(body, " " * width) for width in (4, 8))
    listed = ", ".join(outputs)
    stored = "".join(f"        self.{name}_ = {name}\n" for name in outputs)
    keywords = ", ".join(f"{name}={name}" for name in outputs)
    turned = ", ".join(f"{n}.T" if n in ("scores", "reconstruction") else n for n in outputs)
    return {
        "tuple": f"def solve(X, k):\n{once}\n    return {listed}\n",
        "k first": f"def f(k, X):\n{once}\n    return {listed}\n",
        "dict": f"def go(X, k=2):\n{once}\n    return dict({keywords})\n",
        "columns": f"def pca(D, k):\n    'One sample per column.'\n    X = D.T\n"
        f"{once}\n    return {turned}\n",
        "class": f"class M:\n    def __init__(self, k):\n        self.k = k\n"
        f"    def fit(self, X):\n        k = self.k\n{twice}\n{stored}",
        "constructor": f"class PCA:\n    def __init__(self, X, k):\n{twice}\n{stored}",
        "script": f"X = np.loadtxt('absent.txt')\nk = 2\n{body}\nprint({listed})\n",
        "prints": f"def report(X, k):\n{once}\n    print({listed})\n",
    }[shape]

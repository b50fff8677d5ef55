"""Classes of different, ordinary submissions to one assignment, half of them wrong."""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

CENTERING = ["X.mean(axis=0)", "np.mean(X, axis=0)", "X.sum(axis=0) / len(X)", "np.average(X, 0)"]
COVARIANCE = ["np.cov({c}, rowvar=False)", "np.cov({c}.T)", "{c}.T @ {c} / (len(X) - 1)"]
SORTING = ["np.argsort({w})[::-1]", "np.argsort(-{w})", "np.flip({w}.argsort())"]
SLIPS = {
    "{V}[:, order]": ["{V}[order]", "{V}[:, order].T", "np.abs({V}[:, order])", "{V}"],
    "{c} @ W": ["X @ W"],
    "{w}[order][:k]": ["np.sqrt({w}[order][:k])", "{w}[order][:k] / X.shape[1]"],
    "X - mean": ["X - mean.mean()"],
}
HEADING = '"""Homework 3, by student {number}."""\nimport numpy as np\n'
FUNCTION = '''

def pca(X, k):
    """Return the scores, the components in columns, and the variances."""
    mean = CENTERING
    {c} = X - mean
    covariance = COVARIANCE
    {w}, {V} = np.linalg.{solver}(covariance)
    order = SORTING
    W = ({V}[:, order])[:, :k].real
    return {c} @ W, W, ({w}[order][:k]).real
'''
CLASS = """

class PCA:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X, y=None):
        k = self.n_components
        self.mean_ = mean = CENTERING
        {c} = X - mean
        covariance = COVARIANCE
        {w}, {V} = np.linalg.{solver}(covariance)
        order = SORTING
        self.components_ = ({V}[:, order])[:, :k].real.T
        self.explained_variance_ = ({w}[order][:k]).real
        return self

    def transform(self, X):
        mean, W = self.mean_, self.components_.T
        {c} = X - mean
        return {c} @ W
"""
DEMO = """

if __name__ == "__main__":
    print(pca(np.random.rand({number} + 9, 4), 2))
"""
PLOT = """

def show(scores):
    plt.scatter(scores[:, 0], scores[:, 1])
    plt.show()
"""
CELL = "# %%\n"
NUMPY_ONLY = [HEADING + FUNCTION + DEMO]
#: A sixth each. One imports scikit-learn, one pandas and one matplotlib; three import only numpy.
MIXED = [
    *NUMPY_ONLY,
    HEADING + CLASS,
    HEADING
    + "from sklearn.base import BaseEstimator, TransformerMixin\n"
    + CLASS.replace("class PCA:", "class PCA(BaseEstimator, TransformerMixin):"),
    HEADING
    + "import pandas as pd\n"
    + FUNCTION.replace("COVARIANCE", "pd.DataFrame({c}).cov().to_numpy()")
    + DEMO,
    HEADING + "import matplotlib.pyplot as plt\n" + FUNCTION + PLOT + DEMO,
    CELL.join([HEADING, FUNCTION, "scores, W, variances = pca(np.random.rand(50, 4), 2)\nW\n"]),
]


def write_class(folder: Path, size: int, templates: Sequence[str] = NUMPY_ONLY) -> None:
    """Students with odd numbers have made a slip. Each pair of students takes the next template."""
    rng = Random(0)
    for number in range(size):
        source = templates[number // 2 % len(templates)]
        for slot, choices in (
            ("CENTERING", CENTERING),
            ("COVARIANCE", COVARIANCE),
            ("SORTING", SORTING),
        ):
            source = source.replace(slot, rng.choice(choices))
        if number % 2:
            right = rng.choice(list(SLIPS))
            source = source.replace(right, rng.choice(SLIPS[right]))
        text = source.format(
            number=number,
            c=rng.choice(["Xc", "centered", "A"]),
            w=rng.choice(["values", "eigvals", "lam"]),
            V=rng.choice(["vectors", "eigvecs", "Q"]),
            solver=rng.choice(["eig", "eigh"]),
        )
        own = folder / f"student{number:04}"
        own.mkdir(parents=True)
        if CELL in text:
            (own / "hw.ipynb").write_text(_notebook(text.split(CELL)))
        else:
            (own / "hw.py").write_text(text)


def _notebook(sources: Sequence[str]) -> str:
    empty = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [{**empty, "source": source.strip()} for source in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})

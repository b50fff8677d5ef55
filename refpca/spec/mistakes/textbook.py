"""The textbook PCA, in steps, so that a mistake can be written as the one step it changes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.spec.cases.case import Case
from refpca.spec.laws.answer import Answer, Role

Pairs: TypeAlias = tuple[Floats, Floats]


def falling(values: Floats, vectors: Floats) -> Pairs:
    order = np.argsort(values)[::-1]
    return values[order], vectors[:, order]


def real_eig(matrix: Floats) -> Pairs:
    values, vectors = np.linalg.eig(matrix)
    return values.real, vectors.real


@dataclass(frozen=True)
class Textbook:
    """X is the data, Y new rows, Xc the centered data, V the components in rows, T the scores."""

    center: Callable[[Numbers], Numbers] = lambda X: X - X.mean(axis=0)
    covariance: Callable[[Numbers, Numbers], Floats] = lambda X, Xc: Xc.T @ Xc / (len(X) - 1)
    eigenpairs: Callable[[Floats], Pairs] = lambda C: falling(*np.linalg.eigh(C))
    select: Callable[[Floats, int], Floats] = lambda vectors, k: vectors[:, :k].T
    variances: Callable[[Floats, Numbers], Floats] = lambda values, X: values
    ratios: Callable[[Floats, int], Floats] = lambda values, k: values[:k] / values.sum()
    project: Callable[[Numbers, Numbers, Floats], Floats] = lambda X, Xc, V: Xc @ V.T
    project_new: Callable[[Floats, Floats, Floats], Floats] = lambda Y, mean, V: (Y - mean) @ V.T
    invert: Callable[[Floats, Floats, Floats], Floats] = lambda T, mean, V: T @ V + mean

    def answer(self, case: Case) -> Answer:
        X = case.X.copy()
        mean = X.mean(axis=0)
        Xc = self.center(X)
        covariance = self.covariance(X, Xc)
        values, vectors = self.eigenpairs(covariance)
        V = self.select(vectors, case.k)
        variances = self.variances(values, X)
        parts: dict[Role, Floats] = {
            "mean": mean,
            "centered": Xc.astype(np.float64),
            "covariance": covariance,
            "components": V,
            "variances": variances[: len(V)],
            "ratios": self.ratios(variances, len(V)),
        }
        parts["retained"] = np.array(parts["ratios"].sum())
        if V.shape[1:] == X.shape[1:]:
            parts["scores"] = self.project(X, Xc, V)
            parts["new_scores"] = self.project_new(case.new_rows, mean, V)
            parts["reconstruction"] = self.invert(parts["scores"], mean, V)
        return Answer(parts, asked=case.k, input_changed=not np.array_equal(X, case.X))

"""Feedback in R."""

import ast
from collections.abc import Mapping, Sequence
from typing import ClassVar

from refpca.languages.dialect import Dialect
from refpca.languages.language import Definition

_SORT = "o <- order(values, decreasing = TRUE), then values[o] and vectors[, o]"
HINTS = {
    "no-centering": "Subtract each column's mean before the decomposition: "
    "Xc <- scale(X, scale = FALSE).",
    "grand-mean": "mean(X) is a single number. Use colMeans(X), as in sweep(X, 2, colMeans(X)).",
    "row-mean": "With samples in rows, the features' means are colMeans(X), not rowMeans(X).",
    "integer-truncation": "as.integer and %/% drop the fractions. Keep the data as doubles.",
    "one-pass-covariance": "Center first and multiply afterwards: crossprod(Xc) / (n - 1).",
    "no-deflation": "Power iteration always finds the largest eigenvalue. After each component v, "
    "remove it: C <- C - value * tcrossprod(v).",
    "values-sorted-alone": f"Take one order for both: {_SORT}.",
    "ascending": "eigen puts the largest first, but order and sort put the smallest first. Keep "
    "eigen's order, or pass decreasing = TRUE.",
    "unsorted": f"Use {_SORT}.",
    "sort-permutes-rows": "Eigenvector i is column i, so reorder with vectors[, o], "
    "not vectors[o, ].",
    "rows-for-columns": "eigen and svd put each vector in a column: take vectors[, 1:k], not "
    "vectors[1:k, ].",
    "eig-outputs-swapped": "Take them by name: e <- eigen(C), then e$values and e$vectors.",
    "gram-not-mapped-back": "Map each eigenvector u of tcrossprod(Xc) back to the features, "
    "v <- t(Xc) %*% u, and normalize it.",
    "covariance-of-samples": "cov takes each row as a sample. With samples in rows, use cov(X), "
    "not cov(t(X)).",
    "singular-values-as-variances": "The variance along component i is d[i]^2 / (n - 1), and the "
    "ratios come from those.",
    "wrong-divisor": "Divide crossprod(Xc) by the number of samples less one, nrow(X) - 1.",
    "uncentered-projection": "Project the same centered data that the components came from: "
    "sweep(X, 2, mu) %*% W, not X %*% W.",
    "recenters-new-data": "Keep the training data's mean, and subtract that from new rows.",
    "refits-in-transform": "Projecting should only compute sweep(X, 2, mu) %*% W, with the fitted "
    "mu and W.",
    "inverse-drops-mean": 'Undo the centering too: sweep(scores %*% t(W), 2, mu, "+").',
    "wrong-k": "1:k keeps exactly k. For a share of the variance, k is "
    "which(cumsum(ratios) >= share)[1].",
    "ready-made-pca": "Compute it with eigen or svd, and not with prcomp or princomp. Comparing "
    "with those elsewhere is fine.",
}


class RDialect(Dialect):
    constants: ClassVar[Mapping[object, str]] = {None: "NULL", True: "TRUE", False: "FALSE"}
    templates: ClassVar[Mapping[str, str]] = {
        "+": "{} + {}", "-": "{} - {}", "*": "{} * {}", "/": "{} / {}", "@": "{} %*% {}",
        "T": "t({})", "vector": "c({})", "print": "print({})", "len": "nrow({})",
        "pd.DataFrame": "as.data.frame({})", "np.diag": "diag({})", "np.ravel": "c({})",
        "np.sqrt": "sqrt({})", "np.mean axis=0": "colMeans({})", "np.mean axis=1": "rowMeans({})",
        "np.cov rowvar=False": "cov({})", "np.cov rowvar=True": "cov(t({}))",
    }  # fmt: skip

    def expression(self, node: ast.expr) -> str:
        # R would recycle the means down the columns.
        if ast.unparse(node) == "X - X.mean(axis=0)":
            return "scale(X, scale = FALSE)"
        return super().expression(node)

    def assignment(self, target: ast.expr, value: ast.expr) -> str:
        return f"{self.expression(target)} <- {self.expression(value)}"

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        return "rbind(" + ", ".join(f"c({', '.join(row)})" for row in rows) + ")"

    def item(self, whole: ast.expr, key: int | str) -> str:
        source = self.expression(whole)
        if isinstance(key, int):
            return f"{source}[[{key + 1}]]"
        is_plain = key[:1].isalpha() and key.replace(".", "_").isidentifier()
        if any("np.new(" in ast.unparse(each.sketch) for each in self.functions.values()):
            return f"{source}@{key}"  # a slot of an S4 object
        return f"{source}${key}" if is_plain else f"{source}[[{key!r}]]"

    def call(self, function: Definition, passed: Mapping[str, str]) -> str:
        return f"{function.name}({', '.join(map(' = '.join, passed.items()))})"

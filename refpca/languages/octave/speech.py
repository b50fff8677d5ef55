"""Feedback in Octave."""

import ast
from collections.abc import Mapping, Sequence
from typing import ClassVar

from refpca.languages.dialect import Dialect
from refpca.languages.language import Definition

_SORT = "[values, order] = sort(diag(D), 'descend'), then V(:, order)"
HINTS = {
    "no-centering": "Subtract each column's mean before the decomposition: Xc = X - mean(X, 1).",
    "grand-mean": "mean(X(:)) and mean(mean(X)) are a single number. Use mean(X, 1).",
    "row-mean": "With samples in rows, the features' means are mean(X, 1), not mean(X, 2).",
    "integer-truncation": "Arithmetic on an integer type rounds. Start with X = double(X).",
    "one-pass-covariance": "Center first and multiply afterwards: Xc' * Xc / (n - 1).",
    "no-deflation": "Power iteration always finds the largest eigenvalue. After each component v, "
    "remove it: C = C - value * (v * v').",
    "values-sorted-alone": f"Take one order for both: {_SORT}.",
    "ascending": f"For a symmetric matrix, eig puts the smallest first. Use {_SORT}.",
    "unsorted": f"eig promises no order, though it often looks sorted. Use {_SORT}.",
    "sort-permutes-rows": "Eigenvector i is column i, so reorder with V(:, order), "
    "not V(order, :).",
    "rows-for-columns": "eig and svd put each vector in a column: take V(:, 1:k), not V(1:k, :).",
    "eig-outputs-swapped": "The vectors come first: [V, D] = eig(C).",
    "gram-not-mapped-back": "Map each eigenvector u of Xc * Xc' back to the features, v = Xc' * u, "
    "and normalize it.",
    "covariance-of-samples": "cov takes each row as a sample. With samples in rows, use cov(X) or "
    "Xc' * Xc / (n - 1).",
    "singular-values-as-variances": "The variance along component i is S(i, i)^2 / (n - 1), and "
    "the ratios come from those.",
    "wrong-divisor": "Divide Xc' * Xc by the number of samples less one, size(X, 1) - 1.",
    "uncentered-projection": "Project the same centered data that the components came from: "
    "(X - mu) * W, not X * W.",
    "recenters-new-data": "Keep the training data's mean, and subtract that from new rows.",
    "refits-in-transform": "Projecting should only compute (X - mu) * W, with the fitted mu and W.",
    "inverse-drops-mean": "Undo the centering too: scores * W' + mu.",
    "wrong-k": "1:k keeps exactly k. For a share of the variance, k is "
    "find(cumsum(ratios) >= share, 1).",
    "low-rank": "If rounding leaves C not exactly symmetric, as in c * X' * X, eig may give "
    "complex values where the variance is 0, and sort orders those by size alone. "
    "Use eig((C + C') / 2).",
    "ready-made-pca": "Compute it with eig or svd, and not with pca, princomp or pcacov. Comparing "
    "with those elsewhere is fine.",
}


class OctaveDialect(Dialect):
    constants: ClassVar[Mapping[object, str]] = {None: "[]", True: "true", False: "false"}
    templates: ClassVar[Mapping[str, str]] = {
        "+": "{} + {}", "-": "{} - {}", "*": "{} .* {}", "/": "{} ./ {}", "@": "{} * {}",
        "T": "{}'", "vector": "[{}]", "print": "disp({})", "len": "size({}, 1)",
        "pd.DataFrame": "{}", "np.diag": "diag({})", "np.ravel": "{}(:)", "np.sqrt": "sqrt({})",
        "np.mean axis=0": "mean({}, 1)", "np.mean axis=1": "mean({}, 2)",
        "np.std axis=0": "std({}, 1, 1)", "np.cov rowvar=False": "cov({})",
        "np.cov rowvar=True": "cov(({})')",
    }  # fmt: skip

    def __init__(self, functions: Mapping[str, Definition]) -> None:
        super().__init__(functions)
        #: For each Python variable that holds several results, a variable for each.
        self._results: dict[str, list[str]] = {}
        self._taken = {"X", "Y", "Xc", "k", *functions}

    def assignment(self, target: ast.expr, value: ast.expr) -> str:
        source = self.expression(value)
        if isinstance(target, ast.Tuple):
            return f"[{', '.join(map(self.expression, target.elts))}] = {source};"
        name, callee = self.expression(target), getattr(value, "func", None)
        called = self.functions.get(getattr(callee, "id", ""))
        self._taken.add(name)
        if called is None or len(called.results) < 2:
            return f"{name} = {source};"
        results = [f"{each}_{name}" if each in self._taken else each for each in called.results]
        self._results[name] = results
        self._taken |= set(results)
        return f"[{', '.join(results)}] = {source};"

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        return f"[{'; '.join(map(', '.join, rows))}]"

    def item(self, whole: ast.expr, key: int | str) -> str:
        source = self.expression(whole)
        if isinstance(key, str):
            return f"{source}.{key}"
        results = self._results.get(source, [])
        return results[key] if key < len(results) else f"{source}{{{key + 1}}}"

    def call(self, function: Definition, passed: Mapping[str, str]) -> str:
        """A parameter that is skipped gets its default."""
        defaults = map(self.expression, reversed(function.sketch.args.defaults))
        filled = dict(zip(reversed(function.parameters), defaults, strict=False)) | dict(passed)
        count = max(
            (i + 1 for i, each in enumerate(function.parameters) if each in passed), default=0
        )
        arguments = (filled.get(each, "[]") for each in function.parameters[:count])
        return f"{function.name}({', '.join(arguments)})"

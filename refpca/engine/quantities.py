"""The one table of what a PCA can yield, and of what a call can be given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.errors import require_one_of
from refpca.engine.convert import right_value
from refpca.engine.reading import Divisor, Output, Standardization
from refpca.spec.laws.truth import Truth

#: A result that is none of the others. It is compared with the model solution's.
LIKE_SOLUTION = "as in the solution"
_OUTPUTS = {
    "components": Output("components", ""),
    "loadings": Output("components", "", "loadings"),
    "variances": Output("variances", ""),
    "standard deviations": Output("variances", "", "roots"),
    "singular values": Output("variances", "", "roots", "1"),
    "ratios": Output("ratios", ""),
    "share retained": Output("retained", ""),
    "count": Output("count", ""),
    "scores": Output("scores", ""),
    "whitened scores": Output("scores", "", "whitened"),
    "reconstruction": Output("reconstruction", ""),
    "centered reconstruction": Output("reconstruction", "", "centered"),
    "centered data": Output("centered", ""),
    "covariance": Output("covariance", ""),
    "mean": Output("mean", ""),
    "scale": Output("scale", ""),
}
#: No law covers these, so they are compared with their true values.
_WITHOUT_LAW = ("scale", "data", "projector", LIKE_SOLUTION)
NAMES = (*dict.fromkeys([*_OUTPUTS, *_WITHOUT_LAW]),)
_FLAGS = {
    "all": "full", "in columns": "transposed", "diagonal": "diagonal", "cumulative": "cumulative",
    "percent": "percent", "any order": "unordered",
}  # fmt: skip
_SPECTRA = ("variances", "standard deviations", "singular values", "ratios")
_ONLY_FOR = {"diagonal": _SPECTRA, "cumulative": _SPECTRA, "percent": ("ratios", "share retained")}
#: Those whose size depends on a divisor, and those that do not depend on k.
DIVIDED = ("loadings", "variances", "standard deviations", "whitened scores", "covariance")
_UNSIZED = ("centered data", "covariance", "mean", "scale", "data", LIKE_SOLUTION)


@dataclass(frozen=True)
class Quantity:
    """One of `NAMES`, with its layout as in `Output`. Scores may be on listed `axes` only."""

    name: str
    full: bool = False
    transposed: bool = False
    diagonal: bool = False
    cumulative: bool = False
    percent: bool = False
    unordered: bool = False
    divisor: Divisor = "n-1"
    axes: tuple[int, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Quantity":
        """From words such as "variances, all, divisor n"."""
        name, *words = (" ".join(word.split()) for word in text.split(","))
        require_one_of(name, NAMES, "a kind of result")
        fields: dict[str, object] = {}
        for word in words:
            if re.fullmatch(r"on axes( \d{1,2})+", word) and name == "scores":
                fields["axes"] = tuple(map(int, word.split()[2:]))
            elif re.fullmatch("divisor (n-1|n|1)", word):
                fields["divisor"] = word.split()[1]
            else:
                fitting = [flag for flag in _FLAGS if name in _ONLY_FOR.get(flag, NAMES)]
                require_one_of(word, [*fitting, "divisor n"], f"a word for {name}")
                fields[_FLAGS[word]] = True
        return cls(name, **fields)  # type: ignore[arg-type]

    def __str__(self) -> str:
        words = [word for word, field in _FLAGS.items() if getattr(self, field)]
        words += [f"divisor {self.divisor}"] if self.divisor != "n-1" else []
        words += [f"on axes {' '.join(map(str, self.axes))}"] if self.axes else []
        return ", ".join([self.name, *words])

    @property
    def role(self) -> str | None:
        """That under which the laws judge it, if any does."""
        return None if self.name in _WITHOUT_LAW or self.axes else _OUTPUTS[self.name].role

    @property
    def follows_k(self) -> bool:
        return not (self.full or self.axes or self.name in _UNSIZED)

    @property
    def sign_axis(self) -> int | None:
        return self.output("").sign_axis if self.name in _OUTPUTS else None

    def output(self, expression: str) -> Output:
        plain = _OUTPUTS[self.name]
        return replace(
            plain,
            expression=expression,
            kind="percent" if self.percent else plain.kind,
            divisor=self.divisor if self.name in DIVIDED else plain.divisor,
            transposed=self.transposed,
            full=self.full,
            diagonal=self.diagonal,
            cumulative=self.cumulative,
            unordered=self.unordered,
        )


_EITHER = (False, True)


def _quantities() -> Iterator[Quantity]:
    """Everything that a PCA is known to yield, in each layout, the plainest first."""
    for name in ("mean", "scale", "count"):
        yield Quantity(name)
    yield from (Quantity("share retained", percent=percent) for percent in _EITHER)
    for full, cumulative, percent in product(_EITHER, repeat=3):
        yield Quantity("ratios", full, cumulative=cumulative, percent=percent)
    for name in ("data", "centered data", "reconstruction", "centered reconstruction"):
        yield from (Quantity(name, transposed=turned) for turned in _EITHER)
    yield from (Quantity("covariance"), Quantity("projector"))
    for name, full in product(("variances", "singular values", "standard deviations"), _EITHER):
        yield from (Quantity(name, full, diagonal=diagonal) for diagonal in _EITHER)
    for name, full in product(("components", "scores", "loadings", "whitened scores"), _EITHER):
        yield from (Quantity(name, full, transposed=turned) for turned in _EITHER)


_OTHER_DIVISORS: tuple[Divisor, ...] = ("n", "1")
QUANTITIES = [
    *_quantities(),
    *(
        replace(q, divisor=each)
        for each in _OTHER_DIVISORS
        for q in _quantities()
        if q.name in DIVIDED
    ),
]


@lru_cache(maxsize=2**14)
def true_value(
    quantity: Quantity, scaling: Standardization, truth: Truth, k: int, new_rows: bool = False
) -> Floats:
    """Up to signs. With `new_rows`, of the case's new rows in place of its data."""
    if quantity.name == "data":
        return truth.case.X / truth.scale
    if quantity.name == "projector":
        return np.asarray(truth.components[:k].T @ truth.components[:k])
    if quantity.axes:
        scores = true_value(Quantity("scores", full=True), scaling, truth, k, new_rows)
        return scores[:, quantity.axes].T if quantity.transposed else scores[:, quantity.axes]
    return right_value(quantity.output(""), scaling, truth, k, new_rows=new_rows)


def further_values(scaling: Standardization, truth: Truth) -> Iterator[tuple[str, Floats]]:
    """What follows from the quantities above, in each usual form. An assignment has no word for
    these. Those that depend on k are stacked, with k = 1 first."""
    X, (n, d) = truth.case.X.astype(float), truth.centered.shape
    rows, unit, V, T, variances = (
        true_value(Quantity(name, full=True), scaling, truth, d)
        for name in ("centered data", "scale", "components", "scores", "variances")
    )
    left = rows - np.cumsum(T.T[:, :, None] * V[:, None, :], axis=0)
    for residuals, whole in ((left, rows), (left * unit, rows * unit)):
        yield "residual", residuals
        squares = np.sum(residuals**2, axis=2)
        for each_sample in (squares, squares / d):
            yield from (("error", each_sample), ("error", np.sqrt(each_sample)))
        for divisor in (1, n, n - 1, d, n * d, np.sum(whole**2), np.sum(X**2)):
            error = squares.sum(axis=1) / divisor
            yield from (("error", each) for e in (error, np.sqrt(error)) for each in (e, 100 * e))
        for size in (np.sqrt(squares), np.abs(residuals).reshape(d, -1)):
            yield from (("error", sum_up(size, axis=1)) for sum_up in (np.mean, np.sum, np.max))
    for factor in (1, (n - 1) / n, n - 1):
        kept, spreads = np.cumsum(variances) * factor, rows.var(axis=0, ddof=1) * factor
        yield "variance retained", kept
        yield "noise variance", (kept[-1] - kept) / np.maximum(d - 1 - np.arange(d), 1)
        yield from (("feature variances", spreads), ("feature variances", np.sqrt(spreads)))
        yield "Gram matrix", rows @ rows.T * factor / (n - 1)
        yield "whitened data", T / np.sqrt(variances * factor) @ V
        yield "covariance of the scores", np.diag(variances * factor)
    yield "correlations", V * np.sqrt(variances)[:, None] / rows.std(axis=0, ddof=1)
    yield from (("squared components", V**2 * whole) for whole in (1, 100))
    yield "sizes of the components' entries", np.abs(V)
    yield "T squared", np.cumsum(T**2 / variances, axis=1).T
    for summary, axis in product((np.mean, np.min, np.max, np.median, np.ptp, np.sum), (0, 1)):
        yield "summary of the data", summary(X, axis=axis)
    yield "data", (X - X.min(axis=0)) / np.ptp(X, axis=0)


def _given() -> dict[str, Output]:
    whole = {
        "Xc": Quantity("centered data"),
        "true_mean": Quantity("mean"),
        "true_scale": Quantity("scale"),
        "true_covariance": Quantity("covariance"),
        "true_scatter": Quantity("covariance", divisor="1"),
    }
    sized = {
        f"{prefix}_{name.replace(' ', '_')}": Quantity(name, full=prefix == "true")
        for name in ("components", "variances", "singular values", "ratios", "scores")
        for prefix in ("true", "top")
    }
    outputs = {name: quantity.output(name) for name, quantity in (whole | sized).items()}
    return outputs | {"Yc": Output("centered", "Yc", "new-rows")}


#: The variables that hold right results of earlier steps. `top_` ones are cut to k.
GIVEN = _given()

_BUILT = {
    "centered data": "Xc",
    "data": "X / true_scale",
    "mean": "true_mean",
    "scale": "true_scale",
    "covariance": "true_covariance",
    "projector": "top_components.T @ top_components",
    "centered reconstruction": "top_scores @ top_components",
    "reconstruction": "top_scores @ top_components * true_scale + true_mean",
}


def source_of(quantity: Quantity) -> str | None:
    """An expression for its true value, where the given variables make one."""
    sized = f"{'true' if quantity.full else 'top'}_{quantity.name.replace(' ', '_')}"
    source = sized if sized in GIVEN else _BUILT.get(quantity.name)
    if source is None or quantity.axes:
        return None
    divisor = {"n": "({} * (1 - 1 / len(X)))", "1": "({} * (len(X) - 1))"}.get(quantity.divisor)
    for applies, change in (
        (divisor, divisor or ""),
        (quantity.percent, "(100 * {})"),
        (quantity.cumulative, "np.cumsum({})"),
        (quantity.diagonal, "np.diag({})"),
        (quantity.transposed, "({}).T"),
    ):
        source = change.format(source) if applies else source
    return source

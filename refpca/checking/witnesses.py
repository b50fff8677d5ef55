"""What a bug report looks at to show that a law is broken, and what that should be.

Outputs go by their roles' names. `script.py` defines the rest from numpy's SVD: the centered data
Z, its s and Vt, the variances w, and the model's covariance C.
"""

import re
from collections.abc import Iterator
from typing import get_args

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.ways import NAN
from refpca.engine.convert import asked_of
from refpca.engine.outcome import Outcome
from refpca.engine.reading import variables_in
from refpca.spec.laws.answer import SPECTRA, Role
from refpca.spec.laws.comparison import shapes_of
from refpca.spec.laws.tolerance import separated_depth
from refpca.worker.forms import SPARSE

DIVISORS = {"n-1": "(n - 1)", "n": "n", "1": "1"}
_BEST = "Z @ Vt[:k].T @ Vt[:k] * scale + center"
_LOG_DENSITY = (
    "-(np.sum(Z_new @ np.linalg.inv(MODEL) * Z_new, axis=1)"
    " + np.linalg.slogdet(2 * np.pi * MODEL)[1]) / 2 - np.sum(np.log(scale))"
)
#: The first pair whose outputs the library has, and that shows a difference, is used.
_WITNESSES: dict[str, list[tuple[str, str]]] = {
    "finite": [("sum(np.sum(~np.isfinite(output)) for output in OUTPUTS)", "0")],
    "real": [("sum(np.iscomplexobj(output) for output in OUTPUTS)", "0")],
    NAN: [("all(np.isfinite(output).all() for output in OUTPUTS)", "False")],
    "shapes": [("[size for output in SIZED for size in output.shape]", "SHAPES")],
    "input-unchanged": [
        ("HANDED_X", "X0"),
        ("T", "T_before"),
        ("HANDED_Y", "Y0"),
    ],
    "fraction": [("WIDTH", "np.searchsorted(np.cumsum(w)[:-1] / w.sum(), share) + 1")],
    "mean": [("mean", "center")],
    "variances": [("variances[:len(w)]", "w[:len(variances)]")],
    "singular-values": [("singular_values[:len(s)]", "s[:len(singular_values)]")],
    "ratios": [("ratios[:len(w)]", "w[:len(ratios)] / w.sum()")],
    "orthonormal": [("components @ components.T", "np.eye(k)")],
    "directions": [("components @ Z.T @ Z", "s[:k, None] ** 2 * components")],
    "scores": [("scores", "Z @ components.T")],
    "new-rows": [
        ("new_scores", "Z_new @ components.T"),
        ("new_scores", "Z_new @ np.linalg.pinv(Z) @ scores"),
    ],
    "score-directions": [("Z @ (Z.T @ scores)", "scores * s[:k] ** 2")],
    "score-variances": [("scores.T @ scores", "np.diag(s[:k] ** 2)")],
    "inverse": [("reconstruction", "Z @ components.T @ components * scale + center")],
    "reconstruction-error": [
        ("np.linalg.norm((reconstruction - center) / scale - Z)", "np.linalg.norm(s[k:])")
    ],
    "reconstruction-rank": [("reconstruction", _BEST)],
    "reconstruction-residual": [("reconstruction", _BEST)],
    "noise-variance": [("noise_variance", "noise")],
    "model-covariance": [("model_covariance", "MODEL")],
    "precision": [("precision", "np.linalg.inv(MODEL)")],
    "log-likelihood": [("log_likelihood", _LOG_DENSITY)],
    "mean-log-likelihood": [("mean_log_likelihood", f"np.mean({_LOG_DENSITY})")],
    "loadings": [
        ("loadings", "components * np.sqrt(np.abs(variances[:k, None]))"),
        ("loadings", "components * np.sqrt(w[:k, None])"),
    ],
    "inverse-new": [("new_reconstruction", "new_scores @ components * scale + center")],
    "repeatable": [("twin_components", "components"), ("twin_scores", "scores")],
    "consistent": [
        ("ratios[:k]", "variances[:k] / w.sum()"),
        ("ratios[:k]", "singular_values[:k] ** 2 / np.sum(s**2)"),
        ("variances[:k]", "singular_values[:k] ** 2 / DIVISOR"),
    ],
    "whitening": [("np.sum(whitened**2, axis=0) / DIVISOR", "1")],
    "fit-transform": [("fit_scores", "scores")],
    "signs": [("np.sign(LEAD)", "1")],
    "captured": [
        ("np.sum((Z @ components.T) ** 2) / np.sum(s[:k] ** 2)", "1"),
        ("np.sum(scores**2) / np.sum(s[:k] ** 2)", "1"),
    ],
}
_SEPARATED = ("components * np.sign(np.sum(components * Vt[:k], axis=1, keepdims=True))", "Vt[:k]")
_LEADS = {
    "largest": "components.max(axis=1) + components.min(axis=1)",
    "first": "components[:, 0]",
    "sum": "components.sum(axis=1)",
    "largest-score": "(Z @ components.T).max(axis=0) + (Z @ components.T).min(axis=0)",
}


def witnesses(adapter: Adapter, outcome: Outcome, law: str) -> list[tuple[str, str]]:
    """Pairs of expressions that should be equal, or one pair of empty strings."""
    known = {*outcome.reading.expressions, *variables_in(outcome.reading.call.setup) & {"T"}}
    lacking = {*get_args(Role), "T"} - known
    slots = _slots(adapter, outcome)
    filled = [
        [re.sub(r"\b[A-Z_]{4,}\b", lambda slot: slots[slot[0]], text) for text in pair]
        for pair in _pairs(outcome, law)
    ]
    usable = [(a, b) for a, b in filled if not variables_in(f"{a} {b}") & lacking]
    return usable or [("", "")]


def _pairs(outcome: Outcome, law: str) -> Iterator[tuple[str, str]]:
    truth, answer = outcome.truth, outcome.answer
    width = answer.width if answer else None
    if law == "directions" and truth and separated_depth(truth.variances) >= (width or 1):
        yield _SEPARATED
    count = answer.parts.get("count") if answer else None
    if law == "shapes" and count is not None and count.tolist() != width:
        yield "count", "WIDTH"
    yield from _WITNESSES.get(law, [])


def _slots(adapter: Adapter, outcome: Outcome) -> dict[str, str]:
    """What the capitals in the witnesses stand for."""
    roles, call, answer = outcome.reading.expressions, outcome.reading.call, outcome.answer
    (n, d), m = outcome.case.X.shape, len(outcome.case.new_rows)
    asked = asked_of(call, outcome.case)
    k = asked if isinstance(asked, int) else answer.width if answer else None
    shapes = shapes_of(n, d, k, m)
    sized = [role for role in roles if shapes.get(role)]  # type: ignore[call-overload]
    spectra = [role for role in roles if role in SPECTRA]
    dense = "{}.toarray()" if call.form in SPARSE else "np.asarray({})"
    return {
        "OUTPUTS": f"[{', '.join(roles)}]",
        "SIZED": f"[{', '.join([*sized, *(f'{role}[:k]' for role in spectra)])}]",
        "SHAPES": str([size for role in sized for size in shapes[role]] + [k] * len(spectra)),  # type: ignore[index]
        "WIDTH": "len(components)" if "components" in roles else "scores.shape[1]",
        "DIVISOR": DIVISORS[adapter.divisor],
        "LEAD": _LEADS[adapter.signs or "sum"],
        "MODEL": "C_own" if answer and answer.captures else "C",
        "HANDED_X": dense.format("X"),
        "HANDED_Y": dense.format("Y"),
    }

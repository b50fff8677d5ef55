"""What a bug report looks at to show that a law is broken, and what that should be.

Outputs go by their roles' names. `script.py` defines the rest from numpy's SVD: the centered data
Z, its s and Vt, and the variances w.
"""

import re

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.ways import NAN
from refpca.engine.convert import asked_of
from refpca.engine.outcome import Outcome
from refpca.engine.reading import variables_in
from refpca.spec.laws.tolerance import separated_depth

DIVISORS = {"n-1": "(n - 1)", "n": "n", "1": "1"}
_BEST = "Z @ Vt[:k].T @ Vt[:k] * scale + center"
#: The first pair whose outputs the library has is used.
_WITNESSES: dict[str, list[tuple[str, str]]] = {
    "finite": [("sum(np.sum(~np.isfinite(output)) for output in OUTPUTS)", "0")],
    "real": [("sum(np.iscomplexobj(output) for output in OUTPUTS)", "0")],
    NAN: [("all(np.isfinite(output).all() for output in OUTPUTS)", "False")],
    "shapes": [("[size for output in SIZED for size in output.shape]", "SHAPES")],
    "input-unchanged": [("X", "original")],
    "fraction": [("WIDTH", "np.searchsorted(np.cumsum(w) / w.sum(), k) + 1")],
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
    "model-covariance": [
        (
            "model_covariance",
            "components.T * (w[:k] - noise) @ components + noise * np.eye(X.shape[1])",
        )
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


def witness(adapter: Adapter, outcome: Outcome, law: str) -> tuple[str, str]:
    """Two expressions that should be equal, or two empty strings."""
    roles, (n, d) = outcome.reading.expressions.keys(), outcome.case.X.shape
    k = asked_of(outcome.reading.call, outcome.case)
    pairs = _WITNESSES.get(law, [])
    if (
        law == "directions"
        and outcome.truth
        and separated_depth(outcome.truth.variances) >= (k if isinstance(k, int) else 1)
    ):
        pairs = [_SEPARATED]
    lacking = {"components", "scores"} - roles
    got, expected = next((p for p in pairs if not variables_in(" ".join(p)) & lacking), ("", ""))
    shapes = {"components": [k, d], "scores": [n, k], "reconstruction": [n, d], "mean": [d]}
    shapes |= {"new_scores": [len(outcome.case.new_rows), k], "whitened": [n, k]}
    if law == "shapes" and outcome.answer and "count" in roles and outcome.answer.asked != k:
        return "count", "len(components)" if "components" in roles else "scores.shape[1]"
    sized = [role for role in roles if role in shapes]
    spectra = [role for role in roles if role in ("variances", "singular_values", "ratios")]
    slots = {
        "OUTPUTS": f"[{', '.join(roles)}]",
        "SIZED": f"[{', '.join([*sized, *(f'{role}[:k]' for role in spectra)])}]",
        "SHAPES": str([size for role in sized for size in shapes[role]] + [k] * len(spectra)),
        "WIDTH": "len(components)" if "components" in roles else "scores.shape[1]",
        "DIVISOR": DIVISORS[adapter.divisor],
        "LEAD": _LEADS[adapter.signs or "sum"],
    }
    filled = (re.sub("|".join(slots), lambda slot: slots[slot[0]], t) for t in (got, expected))
    return next(filled), next(filled)

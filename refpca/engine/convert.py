"""Between a subject's own terms and refpca's, in both directions."""

from collections.abc import Mapping
from math import sqrt

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.engine.reading import Call, Divisor, Output, Reading, Standardization
from refpca.spec.cases.case import Case
from refpca.spec.laws.answer import Answer, Role, Share
from refpca.spec.laws.tolerance import CLASSROOM, THRESHOLD, real_part
from refpca.spec.laws.truth import Truth, truth_of

_SAMPLE_ROLES = (
    "scores", "new_scores", "reconstruction", "centered", "fit_scores", "whitened", "twin_scores",
    "new_reconstruction",
)  # fmt: skip
_FEATURE_ROLES = (
    "components", "covariance", "model_covariance", "precision", "loadings", "twin_components",
)  # fmt: skip
_SCALARS = ("retained", "count", "noise_variance", "mean_log_likelihood")


def variance_factor(divisor: Divisor, n: int) -> float:
    """A variance with this divisor, over the one with n − 1."""
    return (n - 1) / {"n-1": n - 1, "n": n, "1": 1}[divisor]


def length_factor(standardization: Standardization, n: int) -> float:
    """The subject's standardized data, over refpca's."""
    return 1 / sqrt(variance_factor(standardization.divisor, n))


def asked_of(call: Call, case: Case) -> int | Share | None:
    """What the call requests. The shares are those that keep about `case.k` components."""
    match call.request:
        case "count":
            return min(call.fixed_k or case.k, case.X.shape[1])
        case "fraction" | "percent":
            return Share(call.fixed_share or round(min(1 - 1.2 * 0.55**case.k, 0.98), 2))
        case "each":
            return Share(round(max(0.55 ** (case.k + 1), 0.01), 2), each=True)
    return None


def count_asked(call: Call, truth: Truth) -> int | None:
    """How many components a right PCA keeps, or None when the subject chooses."""
    asked = asked_of(call, truth.case)
    if not isinstance(asked, Share):
        return asked
    if asked.each:
        return int(np.sum(truth.ratios > asked.fraction))
    return int(np.sum(np.cumsum(truth.ratios) < asked.fraction)) + 1


def k_argument(call: Call, case: Case) -> int | float:
    asked = asked_of(call, case)
    if not isinstance(asked, Share):
        return asked or case.k
    return round(100 * asked.fraction) if call.request == "percent" else asked.fraction


def inputs_for(call: Call, case: Case) -> tuple[dict[str, Numbers], dict[str, Numbers]]:
    """The variables that hold samples, and the other arrays."""
    samples: dict[str, Numbers] = {"X": case.X, "Y": case.new_rows}
    others: dict[str, Numbers] = {}
    for given in call.given:
        truth = truth_of(case, call.given_as.scaling)
        k = min(call.fixed_k or case.k, case.X.shape[1])
        value = right_value(given, call.given_as, truth, k)
        if given.role in ("variances", "ratios") and value.ndim == 1:
            # A solver gives falling rounding errors for zeros. Exact ties would be a hard case.
            noise = np.spacing(value[0]) * np.linspace(1, 0.5, len(value))
            value = np.where(value == 0, noise, value) if not given.cumulative else value
        (samples if given.role == "centered" else others)[given.expression] = value
    return {name: rows.T if call.columns else rows for name, rows in samples.items()}, others


@np.errstate(all="ignore")
def right_value(
    output: Output,
    standardization: Standardization,
    truth: Truth,
    k: int,
    *,
    new_rows: bool = False,
) -> Floats:
    """What a correct PCA with these conventions returns for this output, up to signs."""
    n, d = truth.centered.shape
    k = d if output.full else k
    length = length_factor(standardization, n)
    spreads = truth.deviations[:k] * length * sqrt(variance_factor(output.divisor, n))
    V = _completed(truth.components, k)
    is_new = new_rows or output.role == "new_scores" or output.kind == "new-rows"
    rows = np.ldexp(truth.new_centered if is_new else truth.centered, truth.exponent) * length
    value: Floats
    match output.role:
        case "components":
            value = V * spreads[:, None] if output.kind == "loadings" else V
        case "scores" | "new_scores":
            value = rows @ V.T / (spreads if output.kind == "whitened" else 1)
        case "reconstruction":
            value = rows @ V.T @ V
            if output.kind != "centered":
                value = value / length * truth.scale + truth.mean
        case "centered":
            value = rows
        case "covariance":
            value = rows.T @ rows / (n - 1) * variance_factor(output.divisor, n)
        case "variances":
            value = spreads if output.kind == "roots" else spreads**2
        case "ratios" | "retained":
            value = truth.ratios[:k] * (100 if output.kind == "percent" else 1)
            value = np.array(value.sum()) if output.role == "retained" else value
        case "count":
            value = np.array(float(k))
        case "mean":
            value = truth.mean
        case "scale":
            value = truth.scale / length
    value = np.cumsum(value) if output.cumulative else value
    value = np.diag(value) if output.diagonal else value
    if output.transposed and value.ndim == 1:
        return value[:, None]
    return value.T if output.transposed else value


@np.errstate(all="ignore")
def answer_from(
    reading: Reading, arrays: Mapping[str, Numbers], truth: Truth, input_changed: bool | None
) -> Answer:
    """The outputs found in `arrays`, by expression, with the given inputs that they build on."""
    call = reading.call
    parts: dict[Role, Floats] = {}
    rounding: dict[Role, float] = {}
    full: set[Role] = set()
    outputs = [(output, arrays.get(output.expression)) for output in reading.outputs]
    given = inputs_for(call, truth.case)[1] if call.given else {}
    outputs += [(output, given[output.expression]) for output in built_on(reading)]
    for output, array in outputs:
        if array is not None and output.role != "scale":
            value = _oriented(output, real_part(array, CLASSROOM))
            if output.role in ("new_scores", "new_reconstruction") and len(truth.new_centered) == 1:
                value = value.reshape(1, -1)
            parts[output.role], gain = _in_our_terms(output, reading, value, truth)
            if output.decimals is not None:
                rounding[output.role] = 10.0**-output.decimals * gain
            if output.full:
                full.add(output.role)

    # With few samples, "all the eigenvectors" has no one size, and the scores tell enough.
    if "components" in full and "scores" in parts and len(truth.centered) <= len(truth.mean):
        del parts["components"]
        full.remove("components")
    resorted = _sort_unordered(reading, parts, truth)
    asked = asked_of(call, truth.case)
    sized = Answer({role: part for role, part in parts.items() if role not in full})
    width = sized.width
    if width is None and "reconstruction" in parts:
        width = asked if isinstance(asked, int) else _rank(parts["reconstruction"], truth, rounding)
        parts.setdefault("count", np.array(float(width)))
    if width is None:
        width = next(
            (len(p) for r, p in sized.parts.items() if r in ("variances", "ratios") and p.ndim),
            None,
        )
    if width is not None:
        for role in full & {"components", "scores", "new_scores"}:
            if parts[role].ndim == 2:
                parts[role] = (
                    parts[role][:width] if role == "components" else parts[role][:, :width]
                )
    if any(output.any_signs for output in reading.outputs):
        _sign_as_scores(parts, truth)
    return Answer(parts, asked, rounding, input_changed, resorted)


def built_on(reading: Reading) -> list[Output]:
    """The given components and scores that a later step's laws compare it with."""
    own = {output.role for output in reading.outputs}
    if "components" in own or not own & {"scores", "reconstruction"}:
        return []
    return [g for g in reading.call.given if g.role in {"components", "scores"} - own]


def _oriented(output: Output, value: Floats) -> Floats:
    if output.role in (*_SAMPLE_ROLES, *_FEATURE_ROLES):
        value = value.squeeze() if value.ndim > 2 else value
        if value.ndim < 2:  # k = 1
            return value.reshape((1, -1) if output.role in _FEATURE_ROLES else (-1, 1))
        return value.T if output.transposed else value
    if output.diagonal and value.ndim == 2:
        return value.diagonal()
    return value.squeeze() if output.role in _SCALARS else np.atleast_1d(value.squeeze())


def _in_our_terms(
    output: Output, reading: Reading, value: Floats, truth: Truth
) -> tuple[Floats, float]:
    """The value with refpca's conventions, and the most by which that can magnify its rounding."""
    n, d = truth.centered.shape
    length = length_factor(reading.standardization, n)
    variance = variance_factor(output.divisor, n)
    gain: Floats | float = 1.0
    if output.cumulative and value.ndim == 1:
        whole = 100 if output.kind == "percent" else 1
        return np.diff(value, prepend=0.0) / whole, 2 / whole
    match output.role, output.kind:
        case (("variances" | "singular_values"), "roots"):
            gain = np.abs(value) / (variance * length**2)
            return value * gain, 2 * float(gain.max(initial=0.0))
        case (("variances" | "covariance" | "noise_variance" | "model_covariance"), _):
            gain = 1 / (variance * length**2)
        case "precision", _:
            gain = variance * length**2
        case "loadings", _:
            gain = 1 / (length * sqrt(variance))
        case "whitened", _:
            gain = sqrt(variance)
        case _, "percent":
            gain = 0.01
        case "components", "loadings" if value.ndim == 2 and len(value) <= d:
            gain = 1 / (truth.deviations[: len(value), None] * length * sqrt(variance))
        case (("scores" | "new_scores"), "whitened") if value.ndim == 2 and value.shape[1] <= d:
            gain = truth.deviations[: value.shape[1]] * sqrt(variance)
        case "reconstruction", "centered" if value.shape[1:] == (d,):
            return value / length * truth.scale + truth.mean, float(truth.scale.max()) / length
        case (("scores" | "new_scores" | "fit_scores" | "twin_scores" | "centered"), _):
            gain = 1 / length
    return value * gain, float(np.max(gain, initial=0.0)) if output.decimals is not None else 1.0


def _sort_unordered(reading: Reading, parts: dict[Role, Floats], truth: Truth) -> bool:
    """Sort the outputs that may come in any order, and say whether that moved anything."""
    unordered = [o.role for o in reading.outputs if o.unordered and o.role != "scale"]
    orders = {
        r: np.argsort(-parts[r])
        for r in ("variances", "ratios")
        if r in unordered and r in parts and parts[r].ndim == 1
    }
    V = parts.get("components")
    only_vectors = not orders and "components" in unordered
    if only_vectors and V is not None and V.shape[1:] == truth.mean.shape:
        orders["variances"] = np.argsort(-np.linalg.norm(truth.centered @ V.T, axis=0))
    for role in unordered:
        order = orders.get("ratios" if role == "ratios" else "variances")
        axis = int(role == "scores")
        if role in parts and order is not None and parts[role].shape[axis:][:1] == order.shape:
            parts[role] = parts[role].take(order, axis)
    return any((np.diff(order) < 0).any() for order in orders.values())


def _sign_as_scores(parts: dict[Role, Floats], truth: Truth) -> None:
    V, T = parts.get("components"), parts.get("scores")
    n, d = truth.centered.shape
    if V is not None and T is not None and (*T.shape, d) == (n, *V.shape):
        agreement = np.sum(truth.centered @ V.T * T, axis=0)
        parts["components"] = np.where(agreement[:, None] < 0, -V, V)


def _rank(reconstruction: Floats, truth: Truth, rounding: Mapping[Role, float]) -> int:
    """How many components a reconstruction was made from, when nothing else says."""
    if reconstruction.shape != truth.centered.shape:
        return 0
    centered = (reconstruction - reconstruction.mean(axis=0)) / truth.scale
    if not np.isfinite(centered).all():
        return 0
    spread = np.linalg.svd(centered)[1]
    noise = rounding.get("reconstruction", 0.0) / truth.scale.min() * sqrt(reconstruction.size)
    return int(np.sum(spread > THRESHOLD * CLASSROOM.tau * spread[0] + noise))


def _completed(components: Floats, k: int) -> Floats:
    """k orthonormal rows that begin with these. Wide data has fewer than d of its own."""
    if k <= len(components):
        return components[:k]
    rest = np.linalg.svd(components)[2][len(components) : k]
    return np.vstack([components, rest])

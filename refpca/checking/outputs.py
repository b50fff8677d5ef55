"""Which outputs a failed check is about, and which others are bound to go wrong with them."""

from collections.abc import Collection, Iterable
from typing import get_args

import numpy as np

from refpca.engine.outcome import Outcome
from refpca.spec.laws.answer import SPECTRA, Answer, Role
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.comparison import Comparison, shapes_of
from refpca.spec.laws.law import Check
from refpca.spec.laws.tolerance import LEVELS
from refpca.spec.laws.truth import Truth

#: In place of an output: the call itself, which has failed, and the caller's data.
CALL, INPUT = "call", "input"
NAMES: tuple[str, ...] = (*get_args(Role), CALL, INPUT)
#: The outputs that need the inverse of the model's covariance, and all that describe its Gaussian.
INVERTING: tuple[Role, ...] = ("precision", "log_likelihood", "mean_log_likelihood")
DENSITY: tuple[Role, ...] = ("model_covariance", *INVERTING)
TWINS: tuple[Role, ...] = ("twin_components", "twin_scores")

_FROM_SPECTRUM = (*SPECTRA, "count", "noise_variance", "loadings", "whitened", *DENSITY)
_FROM_SCORES = ("new_scores", "fit_scores", "whitened", "reconstruction", "new_reconstruction")
# For each output, those that are computed from it.
# Scores are judged by the subject's own components, so those can be wrong while these pass.
_SPOILS: dict[str, Collection[str]] = {
    CALL: NAMES,
    "mean": set(NAMES) - {CALL, INPUT},
    "count": set(NAMES) - {CALL, INPUT, "mean"},
    "components": (*_FROM_SPECTRUM, "reconstruction", "fit_scores", *TWINS),
    **dict.fromkeys(SPECTRA, _FROM_SPECTRUM),
    "scores": (*_FROM_SCORES, "twin_scores"),
    "new_scores": ("new_reconstruction",),
    "reconstruction": ("new_reconstruction",),
    "noise_variance": DENSITY,
    "model_covariance": DENSITY,
    "precision": INVERTING,
    "log_likelihood": INVERTING[1:],
}


def with_consequences(outputs: Iterable[str]) -> set[str]:
    return {each for output in outputs for each in (output, *_SPOILS.get(output, ()))}


def causes(outputs: Collection[str]) -> list[str]:
    """The fewest of these outputs from which all the others are computed."""
    found: list[str] = []
    for output in sorted(outputs, key=lambda each: (-len(with_consequences([each])), each)):
        if output not in with_consequences(found):
            found.append(output)
    return found


def blamed(check: Check, outcome: Outcome) -> frozenset[str]:
    """The outputs that are at fault in a failed check."""
    answer, truth, law = outcome.answer, outcome.truth, LAWS.get(check.law)
    if law and law.needs:
        return frozenset(law.needs[:1])
    if not (law and answer and truth):
        return frozenset([CALL])
    parts = answer.parts
    main = ["components" if "components" in parts else "scores"]
    found: Iterable[str]
    match check.law:
        case "runs":
            found = [output.role if output else CALL for output, _ in outcome.crashes]
        case "shapes":
            found = _misshapen(answer, truth) or ["count"]
        case "finite":
            found = [role for role, part in parts.items() if not np.isfinite(part).all()]
        case "real":
            arrays = {r: outcome.arrays.get(e, 0) for r, e in outcome.reading.expressions.items()}
            found = [role for role, array in arrays.items() if np.iscomplexobj(array)]
        case "repeatable":
            found = parts.keys() & set(TWINS)
        case _:
            others = {"input-unchanged": [INPUT], "fraction": ["count"], "consistent": ["ratios"]}
            found = others.get(check.law, main)
    return frozenset(found) or frozenset([CALL])


def _misshapen(answer: Answer, truth: Truth) -> list[Role]:
    """The laws take k from the scores. If the components have the k that was asked for, and the
    scores do not, it is the scores that are wrong."""
    components, k = answer.parts.get("components"), answer.asked
    if components is None or not isinstance(k, int) or not len(components) == k != answer.width:
        return Comparison(answer, truth, LEVELS["svd"]).misshapen
    (n, d), m = truth.centered.shape, len(truth.new_centered)
    shapes = shapes_of(n, d, k, m)
    return [r for r, part in answer.parts.items() if part.shape != shapes.get(r, part.shape)]

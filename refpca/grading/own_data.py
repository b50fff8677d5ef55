"""The assignment's own data sets: what counts on them, and what they cannot decide.

refpca's cases are made to be fair to a slow iteration, and real data is not. So on real data the
components count as far as their variances stand apart. What needs no convergence always counts.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from refpca.engine.reading import Reading
from refpca.grading.rules import Rules
from refpca.reader.trial import own_checks
from refpca.spec.cases.case import Case
from refpca.spec.laws.answer import Answer
from refpca.spec.laws.law import Check
from refpca.spec.laws.tolerance import CLASSROOM, RESOLUTION, Level, bounds_of, separated_depth
from refpca.spec.laws.truth import Truth, truth_of

# These hold whichever components were found, as long as there is a direction to find.
_WITH_ANY_COMPONENTS = ("shapes", "finite", "scores", "inverse")
_WITH_NO_COMPONENTS = ("runs", "input-unchanged", "mean", "centered", "covariance")
_UNDECIDED = "on this data set a sound method need not find every component that was asked for"


def notices(rules: Rules) -> list[str]:
    """A sentence for each thing that one of the assignment's data sets cannot decide."""
    return [notice for case in rules.own_cases for notice in _notices_on(case, rules)]


def judged(
    reading: Reading, answer: Answer, truth: Truth, level: Level
) -> tuple[Answer, list[Check]]:
    """The part of an answer that counts, and the checks. Those that cannot tell are unchecked."""
    depth = _depth(truth, level)
    if depth >= (answer.asked if isinstance(answer.asked, int) else answer.width or 1):
        answer = answer.leading(depth)
        return answer, own_checks(reading, answer, truth, level)

    counted = [*_WITH_NO_COMPONENTS]
    if has_direction_for(answer.width or truth.case.k, truth):
        counted += _WITH_ANY_COMPONENTS
        counted += ["new-rows"] * ("components" in answer.parts)
    checks = {
        check.law: Check(check.law, check.case, "unchecked", reason=_UNDECIDED)
        for check in own_checks(reading, answer, truth, level)
    }
    leading = replace(answer, asked=None).leading(depth)
    if depth and answer.width:
        checks |= {check.law: check for check in own_checks(reading, leading, truth, level)}
    else:
        parts = {role: part for role, part in answer.parts.items() if role in _WITH_NO_COMPONENTS}
        leading = replace(leading, parts=parts)
    whole = own_checks(reading, _with_implied_components(answer, truth), truth, level)
    checks |= {check.law: check for check in whole if check.law in counted}
    return leading, list(checks.values())


def has_direction_for(k: int, truth: Truth) -> bool:
    """Whether the data's rank is at least k, to single precision."""
    deviations = truth.deviations
    return k <= len(deviations) and bool(deviations[k - 1] > CLASSROOM.u * deviations[0])


def _depth(truth: Truth, level: Level) -> int:
    """Unlike `fair_depth` it ignores the data's scale, which the assignment has chosen."""
    return separated_depth(truth.variances) if level == CLASSROOM else len(truth.variances)


def _with_implied_components(answer: Answer, truth: Truth) -> Answer:
    """Scores that come alone must still be the centered data times some components."""
    scores = answer.parts.get("scores", np.empty(0))
    is_matrix = scores.ndim == 2 and len(scores) == len(truth.centered)
    if "components" in answer.parts or not (is_matrix and np.isfinite(scores).all()):
        return answer
    components = np.linalg.lstsq(truth.centered, np.ldexp(scores, -truth.exponent), rcond=None)[0]
    parts = answer.parts.copy()
    parts["components"] = components.T
    parts.pop("reconstruction", None)  # rounded scores imply components too coarsely for it
    return replace(answer, parts=parts)


def _notices_on(case: Case, rules: Rules) -> Iterator[str]:
    features, standardize = rules.reading.features, rules.conventions.standardize
    if features not in (None, case.X.shape[1]):
        yield (
            f"{case.name} decides nothing: it has {case.X.shape[1]} features, and "
            f"reading.features is {features}."
        )
        return
    if not standardize:
        yield from (f"{case.name} {limit}" for limit in _limits(truth_of(case, "none"), rules))
    if standardize is False:
        return
    standardized = f"For work that standardizes, {case.name}"
    if (case.X[0] == case.X).all(axis=0).any():
        yield f"{standardized} decides nothing: a constant column cannot be standardized."
    else:
        yield from (f"{standardized} {limit}" for limit in _limits(truth_of(case, "sd"), rules))


def _limits(truth: Truth, rules: Rules) -> Iterator[str]:
    k, depth = truth.case.k, _depth(truth, rules.level)
    if bounds_of(truth, rules.level).width >= RESOLUTION:
        yield (
            "cannot decide small errors: it lies so far from zero that rounding could explain "
            "them. Subtract a round number from its columns."
        )
    if not has_direction_for(k, truth):
        yield f"has a rank below k = {k}, so an error or a NaN on it costs nothing. Lower k."
    if depth < k:
        which = f"component {k}" if depth + 1 == k else f"components {depth + 1} to {k}"
        yield (
            f"cannot decide {which}: variance {depth + 1} is too near the next one, or too small "
            "beside the first, for every sound method to find its direction. The rest counts."
        )

"""What keeps a submission's pass, or its failure, from being certain."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from refpca.engine.decide import Doubt, Tested
from refpca.grading.examine import Examination
from refpca.grading.rules import Rules
from refpca.reader import names
from refpca.reader.finding import Finding
from refpca.reader.meaning.account import fall_short
from refpca.spec.cases.classroom import FURTHER, HARD
from refpca.spec.laws.tolerance import negligible, resembles
from refpca.spec.mistakes.evidence import Observation, affine_solver

_NOT_HERE = ("PermissionError", "ModuleNotFoundError")
# Any factor, or any count, fits these. So a wrong guess of refpca's can give them too.
_FIT_ANY_NUMBER = {"wrong-divisor", "wrong-k"}
_OUT_OF_TIME = Doubt("it used up its time before every case had run", "limits.seconds")


def tested(
    examined: Mapping[Finding, list[Examination]], excused: Sequence[Examination], rules: Rules
) -> Iterator[Tested]:
    """`excused` are those whose only mistakes the assignment allows."""
    for finding, group in examined.items():
        for each in group:
            passed = not each.failed or each in excused
            doubt = (
                _doubt_of_time(each) or _doubt_of_size(each, rules) or _doubt_of_count(each)
                if passed
                else _doubt_of_machine(each)
                or _doubt_of_rivals(each, examined)
                or _doubt_of_other_data(each)
            )
            yield Tested(passed, doubt, each.reading.ledger, confirmed=_is_reproduced(each))
        if not any(each.shows_pca or each in excused for each in group):
            reason = (
                f"{finding.label} passes its checks, but its outputs are too few or too coarsely "
                "rounded to show that it is a PCA"
            )
            yield Tested(passed=True, doubt=Doubt(reason, "reading.outputs"))


def _is_reproduced(examination: Examination) -> bool:
    mistakes = {mistake.id for mistake in examination.diagnosis.mistakes}
    return examination.explained and bool(mistakes - _FIT_ANY_NUMBER)


def _doubt_of_time(examination: Examination) -> Doubt | None:
    checks = (c for outcome in examination.outcomes if outcome.counts for c in outcome.checks)
    return _OUT_OF_TIME if any((c.law, c.status) == ("runs", "unchecked") for c in checks) else None


def _doubt_of_size(examination: Examination, rules: Rules) -> Doubt | None:
    """Code that is written for another size than the assignment's data has not been run on it."""
    reading, data = examination.reading, rules.own_cases
    if not data or rules.reading.features or any(map(reading.call.domain.admits, data)):
        return None
    reason = f"{reading.label} is written for data of one size, which {data[0].name} does not have"
    return Doubt(reason, "reading.features")


def _doubt_of_count(examination: Examination) -> Doubt | None:
    """As in `k = np.argmax(cumulative >= 0.95)`. Some courses do mean to stop short."""
    reading = examination.reading
    if reading.call.request != "own" or not reading.shares:
        return None
    # On the further cases only the leading components are looked at.
    seen = [o.seen for o in examination.outcomes if o.seen and not o.case.tags & {FURTHER, HARD}]
    counts = [(each.truth, each.answer.width) for each in seen if each.answer.width]
    if not fall_short(counts, reading.shares):
        return None
    reason = f"{reading.label} keeps one component too few to reach its share of the variance"
    return Doubt(reason, "reading.outputs")


def _doubt_of_machine(examination: Examination) -> Doubt | None:
    """It fails only where it asks for what the sandbox refuses, or for a missing package."""
    crashes = [outcome.crash for outcome in examination.outcomes if outcome.failures]
    if not all(crash and crash.kind in _NOT_HERE for crash in crashes):
        return None
    return Doubt(f"On some inputs it needs something that it cannot have here ({crashes[0]}).")


def _doubt_of_other_data(examination: Examination) -> Doubt | None:
    """Code that first takes logarithms, ranks or a shuffle of its data is a PCA of other data."""
    answered = [o.seen for o in examination.outcomes if o.counts and o.seen]
    failing = answered and all(seen.failed for seen in answered)
    if examination.diagnosis.mistakes or not failing:
        return None
    telling = [seen for seen in answered if seen.tall and (seen.answer.width or 0) > 1]
    if 2 * sum(map(_are_scores_of_other_data, telling)) <= len(telling):
        return None
    reason = f"{examination.reading.label} seems to change or reorder its data before its PCA"
    return Doubt(reason, "reading.call")


def _are_scores_of_other_data(seen: Observation) -> bool:
    """Centered, uncorrelated and of falling variance, but no linear function of the data."""
    T, case = seen.answer.parts.get("scores"), seen.truth.case
    if T is None or T.ndim != 2 or len(T) != len(case.X) or not np.isfinite(T).all():
        return False
    squares = np.sort(np.sum(T**2, axis=0))[::-1]
    is_a_pca = negligible(T.mean(axis=0), T) and resembles(T.T @ T, np.diag(squares))
    linear = (case.X - case.X.mean(axis=0)) @ (affine_solver(case) @ T)[1:]
    return is_a_pca and not resembles(squares, squares[::-1]) and not resembles(linear, T)


def _doubt_of_rivals(
    examination: Examination, examined: Mapping[Finding, list[Examination]]
) -> Doubt | None:
    finding = next(finding for finding, group in examined.items() if examination in group)
    right = [other for other, group in examined.items() if not any(each.failed for each in group)]
    # Beside a correct PCA, a wrong one may be a draft, a contrast, or something else altogether.
    is_unnamed = not (names.says_pca(finding.label) or names.meaning_of(finding.label))
    if right and (
        examination.reading.call.script
        or names.says_draft(finding.label)
        or (is_unnamed and names.says_pca(right[0].label))
        or not examination.diagnosis.mistakes
    ):
        return Doubt(
            f"{right[0].label} is a correct PCA and {finding.label} is not, and it is not clear "
            "which of them is the answer",
            "reading.entry",
        )
    return None

"""Partial credit: each part that works earns its share, and one cause is charged once."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from refpca.grading.examine import Examination
from refpca.grading.points import scores_of_parts
from refpca.grading.result import PartScore
from refpca.grading.rules import Rules
from refpca.spec.laws.checks import LAWS
from refpca.spec.mistakes.stages import Part

PART_OF: dict[str, Part] = {
    "mean": "centering", "centered": "centering", "covariance": "components",
    "components": "components", "variances": "variances", "ratios": "variances",
    "retained": "variances", "scores": "projection", "new_scores": "projection",
    "reconstruction": "reconstruction",
}  # fmt: skip


def part_scores(
    examinations: Sequence[Examination], rules: Rules, also_lost: Collection[Part]
) -> list[PartScore]:
    """`also_lost` are parts that fail the assignment, though they may be right as a PCA."""
    lost: set[Part] = {*also_lost}.union(*(_lost(each, rules) for each in examinations))
    shown: set[Part] = {"centering", "components", "interface", *lost}
    shown |= {
        PART_OF.get(o.role, "interface") for each in examinations for o in each.reading.outputs
    }
    if "policy" in lost or not shown - lost - {"interface"}:
        lost = shown

    # A call that crashes on some cases works only on the others.
    counted = [o for each in examinations for o in each.outcomes if o.counts]
    crashed = [o for o in counted if o.errored and o.crashes[0][0] is None]
    works = 1 - Fraction(len(crashed), max(len(counted), 1))
    weights: dict[str, float] = {p: w for p, w in rules.weights.items() if p in shown and w}
    return scores_of_parts(rules.points, weights, lost, works)


def is_named_in_full(examination: Examination) -> bool:
    """The diagnosis can be stricter than the laws, and doubt components that pass them."""
    diagnosis = examination.diagnosis
    only_doubted = diagnosis.unexplained == {"components"} and _has_right_components(examination)
    errored = any(outcome.errored for outcome in examination.outcomes)
    return examination.explained or bool(diagnosis.mistakes and only_doubted and not errored)


def _has_right_components(examination: Examination) -> bool:
    shown = examination.reading.output("components")
    is_judged = shown is not None and not shown.unordered
    return is_judged and not _failing_parts(examination) & {"components", "interface"}


def _failing_parts(examination: Examination) -> set[Part]:
    laws = {LAWS[check.law] for outcome in examination.outcomes for check in outcome.failures}
    return {PART_OF.get(next(iter(law.needs), ""), "interface") for law in laws}


def _lost(examination: Examination, rules: Rules) -> set[Part]:
    if not examination.failed:
        return set()
    diagnosis = examination.diagnosis
    lost = {mistake.part for mistake in diagnosis.mistakes if mistake.id not in rules.allowed}
    lost |= diagnosis.unexplained
    if "components" in lost and _has_right_components(examination):
        # Such as variances that alone are out of order.
        lost = lost - {"components"} or _failing_parts(examination)
    ever_right = any(o.counts and not o.failures for o in examination.outcomes if o.seen)
    if "components" in diagnosis.unexplained & lost and not (
        ever_right or "centering" in diagnosis.sound
    ):
        lost.add("centering")
    for outcome in examination.outcomes:
        if outcome.errored:
            lost |= {
                PART_OF.get(output.role, "interface") for output, _ in outcome.crashes if output
            }
        # The laws can be stricter than the diagnosis.
        for check in outcome.checks if not (diagnosis.mistakes or diagnosis.unexplained) else ():
            if check.status == "fail":
                lost.add(PART_OF.get(next(iter(LAWS[check.law].needs), ""), "interface"))
                break
    return lost

"""A solution's results that are no part of a right PCA: its own mistakes, or other values."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.convert import count_asked
from refpca.engine.quantities import GIVEN, LIKE_SOLUTION, QUANTITIES, Quantity, true_value
from refpca.engine.reading import variables_in
from refpca.grading.course.course import CourseCall
from refpca.grading.course.replay import replay_as_given
from refpca.grading.course.work import Work
from refpca.grading.rules import Rules
from refpca.grading.solution.recognize import Probed, probed
from refpca.spec.laws.tolerance import CLASSROOM, resembles
from refpca.spec.laws.truth import Truth

_MOST_LOOKALIKES = 40
_PAIRS = ("components", "variances")
_OTHER_SEED = "import random\nrandom.seed(1)\nnp.random.seed(1)\n"
_DIAGNOSED = (
    "scores", "components", "variances", "ratios", "reconstruction", "centered data", "covariance",
    "mean",
)  # fmt: skip
_MISTAKABLE = [
    each
    for name in _DIAGNOSED
    for each in QUANTITIES
    if each.name == name and each.divisor == "n-1" and not (each.cumulative or each.percent)
]


def mistakes_in(solution: Work, called: CourseCall) -> set[str]:
    """Those that explain all of its failures, if any do."""
    examination = replay_as_given(solution, called, Rules(), solution).examination
    if not (examination and examination.failed and examination.explained):
        return set()
    return {each.id for each in examination.diagnosis.mistakes}


def with_mistaken(
    solution: Work,
    called: CourseCall,
    seen: Probed,
    unknown: Sequence[str],
    *,
    may_be_unsorted: bool,
) -> CourseCall:
    """Add the results that a known mistake explains, under the meaning that they should have, so
    that the solution fails. It takes the meanings that explain the most by the fewest mistakes."""
    choices = ([*_lookalikes(called, seen, result), None] for result in unknown)
    knows_n = not variables_in(called.code) & GIVEN.keys() - {"Xc"}
    explained: list[tuple[CourseCall, set[str]]] = []
    for choice in islice(product(*choices), _MOST_LOOKALIKES):
        meant = {result: each for result, each in zip(unknown, choice, strict=True) if each}
        tried = replace(called, results={**called.results, **meant})
        judged = meant and meant.keys() <= tried.judged_by_laws().keys()
        mistakes = mistakes_in(solution, tried) if judged else set()
        # Any multiple of the variances looks like a wrong divisor, and without n it is none.
        if mistakes and (knows_n or mistakes != {"wrong-divisor"}):
            explained.append((tried, mistakes))
    if not explained:
        return called
    best, mistakes = max(explained, key=_plausibility)
    is_raw = all(each.full for each in best.results.values() if each.role in _PAIRS)
    if is_raw and mistakes <= {"unsorted", "ascending"} and may_be_unsorted:
        raw = {r: replace(q, unordered=q.role in _PAIRS) for r, q in best.results.items()}
        return replace(best, results=raw)
    return best


def with_comparable(solution: Work, called: CourseCall, unknown: Sequence[str]) -> CourseCall:
    """Add the results that have no meaning yet, and can be compared with the solution's."""
    left = [result for result in unknown if result not in called.results]
    raw = replace(called, results=dict.fromkeys(left, Quantity(LIKE_SOLUTION)))
    if not (left and (first := probed(solution, raw, left))):
        return called
    again = probed(solution, raw, left, _OTHER_SEED)
    kept = {
        r: raw.results[r] for r in left if r in first.values and _is_comparable(first, again, r)
    }
    return replace(called, results={**called.results, **kept})


def _plausibility(explained: tuple[CourseCall, set[str]]) -> tuple[int, ...]:
    """A square matrix that is read the wrong way round always looks like rows for columns."""
    called, mistakes = explained
    return len(called.results), "rows-for-columns" not in mistakes, -len(mistakes)


def _lookalikes(called: CourseCall, seen: Probed, result: str) -> list[Quantity]:
    """What an unrecognized result could be meant to be, by its shape. Its k may be off by one."""

    def fits(quantity: Quantity, got: Floats, truth: Truth) -> bool:
        asked, d = called.fixed_k or count_asked(seen.call, truth), len(truth.mean)
        counts = range(max(asked - 1, 1), min(asked + 1, d) + 1) if asked else range(2, d)
        shapes = (true_value(quantity, called.scaling, truth, k).squeeze().shape for k in counts)
        return got.squeeze().shape in shapes

    probes = list(zip(seen.values[result], seen.truths, strict=True))
    return [each for each in _MISTAKABLE if all(fits(each, *probe) for probe in probes)]


def _is_comparable(first: Probed, again: Probed | None, result: str) -> bool:
    """Whether it is more than rounding, and the same under other random numbers but for signs."""
    if all(np.abs(each).max(initial=0) < CLASSROOM.tau for each in first.values[result]):
        return False
    values: Mapping[str, tuple[Floats, ...]] = again.values if again else {}
    pairs = zip(first.values[result], values.get(result, ()), strict=False)
    return result in values and all(resembles(np.abs(a), np.abs(b)) for a, b in pairs)

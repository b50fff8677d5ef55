"""What the laws leave open about a call's results: their shapes, and values that no law covers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import inf, sqrt
from typing import TypeAlias

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.convert import count_asked
from refpca.engine.outcome import Outcome
from refpca.engine.quantities import LIKE_SOLUTION, Quantity, true_value
from refpca.engine.reading import Call
from refpca.engine.records import Example, Problem, plain
from refpca.engine.replies import Crash
from refpca.engine.subject import Subject
from refpca.grading.course.course import CourseCall
from refpca.grading.examine import Examination
from refpca.grading.reproduce import lines_to_paste, shown_k
from refpca.grading.signs import with_signs_of
from refpca.spec.cases.case import Case
from refpca.spec.laws.law import Check, holds
from refpca.spec.laws.tolerance import (
    CLASSROOM,
    THRESHOLD,
    fair_depth,
    mismatch,
    negligible,
    real_part,
)

HANDOUT_SHAPES, SAME_VALUES = "handout-shapes", "same-values"
STATEMENTS = {
    HANDOUT_SHAPES: "Each result has the shape that the assignment gives it.",
    SAME_VALUES: (
        "Each other result has its true value, or else the model solution's. Signs may differ, and "
        "so may the divisor n or n − 1."
    ),
}
_MOST_CASES = 8
#: The model solution's value of an expression on a case, or None if it is not to be had.
Model: TypeAlias = Callable[[Case, str], Floats | None]


@dataclass(frozen=True)
class Compared:
    check: Check
    problem: Problem | None


def fetch(subject: Subject, call: Call, case: Case, expression: str) -> Floats | Crash:
    reply = subject.run(call, case, [expression])
    crash = reply.crash or reply.values[0].crash
    return crash or real_part(reply.values[0].arrays[expression], CLASSROOM)


def comparisons(
    subject: Subject,
    called: CourseCall,
    examination: Examination,
    model: Model,
) -> Iterator[Compared]:
    """On well-separated tall cases, where each result has one right value up to signs."""
    call, by_laws = examination.reading.call, called.judged_by_laws()
    clear = islice(_clear_outcomes(called, examination), _MOST_CASES)
    for outcome in sorted(clear, key=lambda each: each.case.X.size):
        assert outcome.truth
        case, width = outcome.case, outcome.answer and outcome.answer.width
        k = count_asked(call, outcome.truth) or 0
        k = width if width and call.request != "count" else k
        for result, quantity in called.all_results().items():
            expression = called.expression(result)
            if quantity.name != LIKE_SOLUTION:
                is_new = called.is_new(result)
                rights = [true_value(quantity, called.scaling, outcome.truth, k, is_new)]
            elif (own := model(case, expression)) is None or _is_only_rounding(own, outcome, k):
                continue
            else:
                rights = _with_other_divisors(own, len(case.X))
            if result in by_laws:
                got: Floats | Crash = real_part(outcome.arrays[expression], CLASSROOM)
            else:
                got = fetch(subject, call, case, expression)
            if not (result in by_laws and called.is_wide and quantity.full):
                yield _compared(called, call, case, result, got, rights, by_laws=result in by_laws)


def _clear_outcomes(called: CourseCall, examination: Examination) -> Iterator[Outcome]:
    quantities = called.results.values()
    listed = max((axis + 1 for quantity in quantities for axis in quantity.axes), default=1)
    for outcome in examination.outcomes:
        truth, (n, d) = outcome.truth, outcome.case.X.shape
        if truth and outcome.counts and not outcome.crashes and n > d + 1:
            needed = d if any(each.full or not each.role for each in quantities) else 1
            count = count_asked(examination.reading.call, truth)
            if count != 0 and fair_depth(truth, CLASSROOM) >= max(
                listed, min(needed, 4), count or 1
            ):
                yield outcome


def _is_only_rounding(value: Floats, outcome: Outcome, k: int) -> bool:
    """An error is zero once k components hold all of the variance, and then has no right digits."""
    assert outcome.truth
    variances = outcome.truth.variances
    keeps_all = k >= len(variances) or negligible(np.sqrt(variances[k:]), np.sqrt(variances))
    return keeps_all and value.size > 0 and negligible(value, outcome.case.X)


def _with_other_divisors(value: Floats, n: int) -> list[Floats]:
    if np.array_equal(value, np.rint(value)):
        return [value]
    return [value * sqrt(n / (n - 1)) ** power for power in (0, 1, -1, 2, -2)]


def _compared(
    called: CourseCall,
    call: Call,
    case: Case,
    result: str,
    got: Floats | Crash,
    rights: list[Floats],
    *,
    by_laws: bool,
) -> Compared:
    quantity, expression = called.all_results()[result], called.expression(result)
    name = called.in_words(result)
    if isinstance(got, Crash):
        law, ratio, right, summary = SAME_VALUES, inf, rights[0], f"Reading {name} stops with {got}"
    elif got.squeeze().shape != rights[0].squeeze().shape:
        law, ratio, right = HANDOUT_SHAPES, holds(False), rights[0]
        summary = f"The shape of {name} is wrong. In this example it should be {right.shape}."
        summary += " Its rows and columns look swapped." * (got.T.shape == right.shape)
    elif by_laws:
        return Compared(Check(HANDOUT_SHAPES, case.name, "pass", holds(True)), None)
    else:
        right = min(_sign_choices(quantity, got, rights), key=lambda each: mismatch(got, each))
        law, ratio = SAME_VALUES, mismatch(got, right) / CLASSROOM.tau
        summary = f"Expected the right {quantity.name} in {name}, but found other numbers."
        if quantity.name == LIKE_SOLUTION:
            summary = f"The value of {name} differs from the model solution's."
    if ratio <= THRESHOLD:
        return Compared(Check(law, case.name, "pass", ratio), None)
    example = Example(
        case.X.tolist(),
        shown_k(call, case),
        case.new_rows.tolist() if called.is_new(result) else None,
        quantity.name if quantity.name != LIKE_SOLUTION else "result",
        result,
        None if isinstance(got, Crash) else plain(got),
        plain(right),
        str(got) if isinstance(got, Crash) else None,
        lines_to_paste(call, case, expression),
    )
    problem = Problem(summary, called.function, None, example)
    return Compared(Check(law, case.name, "fail", ratio), problem)


def _sign_choices(quantity: Quantity, got: Floats, rights: list[Floats]) -> Iterator[Floats]:
    for right in rights:
        if quantity.name != LIKE_SOLUTION:
            yield with_signs_of(got, right, quantity.sign_axis)
        elif right.size == 1 or (right >= 0).all():  # a number, or sizes: no sign is free
            yield right.reshape(got.shape)
        else:
            matrix = right.reshape(-1, right.shape[-1])
            flat = got.reshape(matrix.shape)
            yield from (with_signs_of(flat, matrix, axis).reshape(got.shape) for axis in (0, 1))

"""Fit a call to the choices that a student is free to make: divisors, and some results' layout."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.convert import count_asked
from refpca.engine.quantities import DIVIDED, GIVEN, Quantity, true_value
from refpca.engine.reading import Call, Divisor, Standardization, variables_in
from refpca.engine.subject import Subject
from refpca.grading.course.course import CourseCall
from refpca.grading.signs import with_signs_of
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import suite
from refpca.spec.laws.tolerance import CLASSROOM, negligible, real_part, resembles
from refpca.spec.laws.truth import truth_of

_DIVISORS: tuple[Divisor, ...] = ("n-1", "n")


def with_own_choices(subject: Subject, called: CourseCall, call: Call, seed: int) -> CourseCall:
    case = suite(seed, call.domain).probes.first
    return _with_own_divisors(subject, _with_own_layouts(subject, called, call, case), call, case)


def _with_own_layouts(subject: Subject, called: CourseCall, call: Call, case: Case) -> CourseCall:
    """A matrix is taken as transposed if only then its shape fits, or if square its values."""
    if not called.any_layout:
        return called
    truth, declared = truth_of(case, called.scaling.scaling), {**called.results, **called.after}
    k = count_asked(call, truth) or 1

    def fit(quantity: Quantity, got: Floats) -> tuple[bool, bool]:
        right = true_value(quantity, called.scaling, truth, k)
        return got.shape == right.shape, resembles(
            got, with_signs_of(got, right, quantity.sign_axis)
        )

    turned = {r: replace(q, transposed=not q.transposed) for r, q in declared.items()}
    values = _values(subject, called, call, case, [r for r in called.any_layout if r in declared])
    return _meaning(
        called,
        {r: turned[r] for r, got in values.items() if fit(turned[r], got) > fit(declared[r], got)},
    )


def _with_own_divisors(subject: Subject, called: CourseCall, call: Call, case: Case) -> CourseCall:
    """n and n − 1 are both right, in a variance and in a standard deviation that scales."""
    results = {**called.results, **called.after}
    is_given = bool(variables_in(called.code) & GIVEN.keys())
    scales = called.scaling.scaling == "sd" and not is_given
    if not (scales or any(quantity.name in DIVIDED for quantity in results.values())):
        return called
    values = _values(subject, called, call, case, list(results))

    def fitting(quantity: Quantity, got: Floats, scaling: Standardization) -> Quantity | None:
        divisors = [quantity.divisor, *(_DIVISORS if quantity.name in DIVIDED else ())]
        for each in (replace(quantity, divisor=divisor) for divisor in divisors):
            whole = replace(each, full=True)
            if _among(got, true_value(whole, scaling, truth_of(case, scaling.scaling), case.k)):
                return each
        return None

    def under(scaling: Standardization) -> Mapping[str, Quantity]:
        fits = {
            r: fitting(results[r], got, scaling)
            for r, got in values.items()
            if _is_true(results[r])
        }
        return {result: quantity for result, quantity in fits.items() if quantity}

    scalings = [called.scaling, *(Standardization("sd", each) for each in _DIVISORS if scales)]
    scaling = max(scalings, key=lambda each: len(under(each)))
    return _meaning(replace(called, scaling=scaling), under(scaling))


def _is_true(quantity: Quantity) -> bool:
    return bool(quantity.role) or quantity.name == "scale"


def _among(got: Floats, right: Floats) -> bool:
    """Whether each entry is one of the right ones, so that another order hides no divisor."""
    if not 0 < got.size <= right.size or not np.isfinite(got).all():
        return False
    sizes = np.sort(np.abs(right).ravel())
    above = np.searchsorted(sizes, np.abs(got).ravel()).clip(1, len(sizes) - 1)
    gaps = np.abs(np.abs(got).ravel() - [sizes[above - 1], sizes[above]]).min(axis=0)
    return negligible(gaps, right)


def _values(
    subject: Subject, called: CourseCall, call: Call, case: Case, results: Sequence[str]
) -> dict[str, Floats]:
    reply = subject.run(call, case, list(map(called.expression, results)))
    return {
        result: real_part(array, CLASSROOM)
        for result, value in zip(results, reply.values, strict=False)
        for array in value.arrays.values()
    }


def _meaning(called: CourseCall, found: Mapping[str, Quantity]) -> CourseCall:
    """The call, with these meanings in place of the declared ones."""
    return replace(
        called,
        results={result: found.get(result, each) for result, each in called.results.items()},
        after={result: found.get(result, each) for result, each in called.after.items()},
    )

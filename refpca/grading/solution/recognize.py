"""Recognize a solution's results by their values alone. Their names play no part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.convert import count_asked
from refpca.engine.quantities import QUANTITIES, Quantity, true_value
from refpca.engine.reading import Call
from refpca.grading.course.course import CourseCall
from refpca.grading.course.work import Work
from refpca.grading.signs import with_signs_of
from refpca.reader.source.program import Statement
from refpca.spec.cases.classroom import suite
from refpca.spec.laws.tolerance import CLASSROOM, real_part, resembles
from refpca.spec.laws.truth import Truth, truth_of

_MOST_FIXED_K = 5
_EITHER = (False, True)


@dataclass(frozen=True)
class Probed:
    """What each expression gave on two probes, whose n, d and k all differ.

    `follows_k` says whether another k gives results of another shape, and `varies_with_k` whether
    it gives other values, as it does for a reconstruction error.
    """

    call: Call
    truths: tuple[Truth, ...]
    values: dict[str, tuple[Floats, ...]]
    follows_k: bool
    varies_with_k: bool


def probed(
    solution: Work, called: CourseCall, results: Sequence[str], before: str = ""
) -> Probed | None:
    """None if the call fails. Results that are not numbers are left out. `before` runs first."""
    statement = solution.definition(called.function)
    if not isinstance(statement, Statement):
        return None
    call = called.reading(statement.cell.module, before + solution.course.imports).call
    probes, found = suite(0, call.domain).probes, []
    for case in (probes.first, probes.second, probes.other_k)[: 2 + (call.request != "own")]:
        reply = solution.subject.run(call, case, list(map(called.expression, results)))
        if reply.crash:
            return None
        pairs = zip(results, reply.values, strict=True)
        found.append(
            {r: real_part(a, CLASSROOM) for r, value in pairs for a in value.arrays.values()}
        )
    first, second, other_k = found[0], found[1], found[-1 if found[2:] else 0]
    by_k = [(first[r], other_k[r]) for r in first.keys() & other_k.keys()]
    return Probed(
        call,
        tuple(truth_of(case, called.scaling.scaling) for case in (probes.first, probes.second)),
        {r: (first[r], second[r]) for r in first if r in second and np.isfinite(first[r]).all()},
        follows_k=any(one.shape != other.shape for one, other in by_k),
        varies_with_k=any(not resembles(np.abs(one), np.abs(other)) for one, other in by_k),
    )


def recognized(called: CourseCall, seen: Probed, lists: Sequence[tuple[int, ...]]) -> CourseCall:
    """With the results that have a known meaning. `lists` are the settings that may list axes."""
    d = min(len(truth.mean) for truth in seen.truths)
    leading = [tuple(range(k)) for k in range(1, min(d, _MOST_FIXED_K + 1))]  # the laws cover these
    axes = (
        each for each in lists if max(each) < d and (each not in leading or called.request != "own")
    )
    quantities = [
        *QUANTITIES,
        *(Quantity("scores", transposed=t, axes=a) for a in axes for t in _EITHER),
    ]
    counts = [None] if called.request != "own" else map(len, leading)
    found = {k: _meanings(called, seen, quantities, k) for k in counts}
    k = max(found, key=lambda each: len(found[each]))
    is_sized = any(quantity.follows_k for quantity in found[k].values())
    return replace(called, results=found[k], fixed_k=k if is_sized else None)


def _meanings(
    called: CourseCall, seen: Probed, quantities: Sequence[Quantity], k: int | None
) -> dict[str, Quantity]:
    fits = {
        result: next((q for q in quantities if is_quantity(called, seen, result, q, k)), None)
        for result in seen.values
    }
    return {result: quantity for result, quantity in fits.items() if quantity}


def is_quantity(
    called: CourseCall,
    seen: Probed,
    result: str,
    quantity: Quantity,
    k: int | None,
    *,
    new_rows: bool = False,
) -> bool:
    for got, truth in zip(seen.values[result], seen.truths, strict=True):
        count = min(k or count_asked(seen.call, truth) or 1, len(truth.mean))
        right = true_value(quantity, called.scaling, truth, count, new_rows)
        if not resembles(got, with_signs_of(got, right, quantity.sign_axis)):
            return False
    return True

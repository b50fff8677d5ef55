"""Every law that applies, on one answer."""

from functools import cache

import numpy as np

from refpca.spec.laws import density, fit, form, model, projection  # noqa: F401 (they define laws)
from refpca.spec.laws.answer import Answer, Role
from refpca.spec.laws.comparison import Comparison
from refpca.spec.laws.law import LAWS, Check, Law
from refpca.spec.laws.tolerance import RESOLUTION, THRESHOLD, Level
from refpca.spec.laws.truth import Truth

__all__ = ["LAWS", "checks_of"]


@np.errstate(all="ignore")  # an answer can hold anything, and the ratio reports it
def checks_of(answer: Answer, truth: Truth, level: Level) -> list[Check]:
    comparison = Comparison(answer, truth, level)
    checks = []
    for law in _laws_on(frozenset(comparison.parts), approximate=answer.captures is not None):
        ratio = law.measure(comparison)
        if ratio is not None:
            checks.append(_check(law, ratio, comparison))
    return checks


@cache
def _laws_on(roles: frozenset[Role], *, approximate: bool) -> list[Law]:
    applying = (law for law in LAWS.values() if law.applies_to(roles))
    return [law for law in applying if law.any_subspace or not approximate]


def _check(law: Law, ratio: float, c: Comparison) -> Check:
    case = c.truth.case.name
    if ratio > THRESHOLD:
        return Check(law.name, case, "fail", ratio)
    if not law.absolute and not c.bounds.width < RESOLUTION:
        reason = "at this level, rounding could explain almost any answer on this case"
        return Check(law.name, case, "unchecked", ratio, reason)
    resolved: tuple[int, ...] = ()
    if law.shows_pca and law.needs:
        resolved = c.resolved_directions(law.needs[0])
    elif law.needs == ("variances",):
        resolved = c.resolved_variances()
    return Check(law.name, case, "pass", ratio, resolved=resolved)

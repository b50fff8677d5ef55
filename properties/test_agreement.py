"""The solvers against each other, against the certified truth, and against the laws."""

from dataclasses import replace
from itertools import combinations

import mpmath
import numpy as np
import pytest
from hypothesis import assume, given, target
from hypothesis import strategies as st

import refpca
from refpca.solvers import SOLVERS
from refpca.solvers.mpmath import precise_pca
from refpca.spec.cases.strategies import cases, matrices
from refpca.spec.laws.checks import checks_of
from refpca.spec.laws.tolerance import LEVELS, THRESHOLD, bounds_of
from refpca.spec.laws.truth import truth_of
from tests.solvers.support import full_level
from tests.support import can_be_scaled, failures, only, solver_answer


@pytest.mark.parametrize("solver", SOLVERS)
@given(case=cases(), scale=st.booleans(), center=st.sampled_from([True, True, False]))
def test_every_law_holds_against_the_truth(solver, case, scale, center):
    assume(not scale or can_be_scaled(case.X))
    truth = truth_of(case, "sd" if scale else "none", center)
    answer = solver_answer(case, solver, scale=scale, center=center)
    partial = [only(answer, "scores", "new_scores"), only(answer, "reconstruction")]

    level = full_level(solver)
    checks = [check for each in (answer, *partial) for check in checks_of(each, truth, level)]

    assert not failures(checks)
    target(max(check.ratio for check in checks))


@given(case=cases())
def test_every_solver_agrees_with_every_other(case):
    truth = truth_of(case)
    bound = 2 * THRESHOLD * bounds_of(truth, LEVELS["covariance"]).pairs[0, 0]
    found = {}
    for solver in SOLVERS:
        result = refpca.pca(case.X, solver=solver)
        variances = np.ldexp(result.variances, -2 * truth.exponent)
        # Σ λᵢ vᵢvᵢᵀ is the same for every right choice of signs and of bases in a tie.
        found[solver] = variances, result.components.T * variances @ result.components

    for a, b in combinations(SOLVERS, 2):
        for ours, theirs in zip(found[a], found[b], strict=True):
            assert np.abs(ours - theirs).max() <= bound, (a, b)


@given(case=cases(), data=st.data())
def test_the_laws_give_the_same_ratios_for_any_signs(case, data):
    flips = st.lists(st.sampled_from([1, -1]), min_size=case.k, max_size=case.k)
    signs = np.array(data.draw(flips))
    answer = solver_answer(case, "svd")
    flipped = {role: answer.parts[role] * signs for role in ("scores", "new_scores")}
    flipped["components"] = answer.parts["components"] * signs[:, None]

    checks = [
        checks_of(each, truth_of(case), LEVELS["svd"])
        for each in (answer, replace(answer, parts=answer.parts | flipped))
    ]

    assert checks[0] == checks[1]


@given(X=matrices(max_rows=12, max_columns=6), scale=st.booleans())
def test_the_certificate_encloses_the_mpmath_solver(X, scale):
    assume(not scale or can_be_scaled(X))
    proved = refpca.certify(X, digits=30, scale=scale)
    largest = proved.variances[0]
    # The solver's error is relative to the largest variance, so give it digits below the radius.
    radius = min([r for r in proved.variance_radii if r], default=largest / 10**60)
    digits = 20 + (int(mpmath.log10(largest / radius)) if largest else 0)
    precise = precise_pca(X, digits=digits, scale=scale)

    with mpmath.workdps(digits + 20):
        own_error = largest / mpmath.mpf(10) ** digits
        assert all(abs(proved.variances - precise.variances) <= proved.variance_radii + own_error)
        assert all(proved.variance_radii <= proved.variances / 10**30)

"""Which cases are fair, and what a pass is taken to have shown."""

from dataclasses import replace
from math import inf

import numpy as np
import pytest

from refpca.spec.laws.answer import Answer
from refpca.spec.laws.tolerance import (
    CLASSROOM,
    LEVELS,
    Level,
    fair_depth,
    is_rounded,
    mismatch,
    negligible,
    real_part,
    resembles,
)
from refpca.spec.laws.truth import truth_of
from tests.spec.laws.planting import Model, case_with, check_of


@pytest.mark.parametrize(
    ("level", "deviations", "depth"),
    [
        ("classroom", [9, 9 * 0.79**0.5, 3], 3),
        ("classroom", [9, 9 * 0.81**0.5, 3], 0),
        ("classroom", [9, 5, 4.9], 1),
        ("classroom", [9, 5, 0.91], 3),
        ("classroom", [9, 5, 0.89], 2),
        ("classroom", [1.01, 0.5, 0.2], 3),
        ("classroom", [0.99, 0.5, 0.2], 0),
        ("classroom", [999, 500, 200], 3),
        ("classroom", [1001, 500, 200], 0),
        ("float32", [1.1e-15, 1e-15, 0], 3),
        ("float32", [0.9e-15, 0, 0], 0),
        ("float32", [0.9e15, 0, 0], 3),
        ("float32", [1.1e15, 0, 0], 0),
        ("covariance", [1e100, 1e100, 0], 3),
        ("svd", [1e-100, 1e-100, 0], 3),
    ],
)
def test_a_case_is_fair_as_deep_as_its_variances_stand_clear(level, deviations, depth):
    assert fair_depth(truth_of(case_with(8, 3, deviations, offset=0)), LEVELS[level]) == depth


CASE = case_with(12, 4, [90, 70, 20, 15], k=3, offset=0)
TINY = Level("tiny", 1e-12, 0.0)
M = Model(CASE, TINY)
GAPS = np.abs(M.w[:, None] - M.w) + np.diag([inf] * 4)


def around(limit):
    """The levels at which a bound of `limit` at TINY is just under and just over a tenth."""
    return [replace(TINY, u=TINY.u * share / (30 * limit)) for share in (0.099, 0.101)]


def test_a_check_says_nothing_once_a_tenth_of_the_first_variance_could_be_rounding():
    levels, answer = around(M.B[0, 0] / M.w[0]), M.answer(variances=M.w)
    statuses = [check_of("variances", answer, CASE, level).status for level in levels]
    assert statuses == ["pass", "unchecked"]
    named = [replace(level, name="float32") for level in levels]
    assert [fair_depth(truth_of(CASE), level) for level in named] == [4, 0]


@pytest.mark.parametrize(
    ("law", "role", "part", "bound", "step"),
    [
        ("variances", "variances", M.w[:3], M.B[2, 2] / M.w[2], M.w[2]),
        ("directions", "components", M.V, (M.B / GAPS)[2].max(), 1 / 4**0.5),
        ("score-directions", "scores", M.T, M.B[0, 0] / GAPS[2].min(), M.s[2] / 3**0.5),
        ("reconstruction-residual", "reconstruction", M.R, M.B[0, 0] / GAPS[2].min(), M.s[2] / 2),
    ],
)
def test_a_component_is_resolved_while_its_bound_is_under_a_tenth(law, role, part, bound, step):
    def resolved(level, rounding=0.0):
        return 2 in check_of(law, Answer({role: part}, 3, {role: rounding}), CASE, level).resolved

    assert check_of(law, Answer({role: part}, 3), CASE, TINY).resolved == (0, 1, 2)
    assert [resolved(level) for level in around(bound)] == [True, False]
    assert [resolved(TINY, share * step) for share in (0.099, 0.101)] == [True, False]


def test_an_imaginary_part_beyond_rounding_is_not_a_number():
    limit = 30 * (2**-23 + 1e-4) * 5
    values = np.array([-5, 1 + 0.9999j * limit, 1 - 1.0001j * limit])
    np.testing.assert_array_equal(real_part(values, CLASSROOM), [-5, 1, np.nan])
    np.testing.assert_array_equal(real_part(values / 1e9, CLASSROOM), [-5e-9, 1e-9, np.nan])


def test_arrays_resemble_each_other_to_three_parts_in_a_thousand_and_a_rounding_step():
    expected = np.array([-200.0, 10])
    assert [resembles(expected - [0, off], expected) for off in (0.59, 0.61)] == [True, False]
    assert [resembles(expected - [0, off], expected, 2) for off in (2.59, 2.61)] == [True, False]
    assert [negligible(np.array([0, -off]), expected) for off in (0.59, 0.61)] == [True, False]
    assert mismatch(np.array([0, 0.5]), np.zeros(2)) == 0.5
    for got, right in ((expected[:1], expected), (expected * np.nan, expected), (np.ones(0),) * 2):
        assert mismatch(got, right) == inf


def test_values_are_rounded_only_when_all_of_them_are():
    assert is_rounded(np.array([0.1 + 0.2, -1.25, 0]), 2)
    assert not is_rounded(np.array([0.3, 1.25 + 1e-12]), 2)


def test_a_component_tied_with_the_one_before_is_not_resolved():
    case = case_with(12, 4, [90, 50, 49.9999, 5], k=3, offset=0)
    answer = Answer({"components": Model(case, CLASSROOM).V}, 3)
    assert check_of("directions", answer, case, CLASSROOM).resolved == (0,)

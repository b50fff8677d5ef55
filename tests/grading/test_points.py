from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refpca.grading.points import score_of_wrong_work, scores_of_parts


@pytest.mark.parametrize(
    ("points", "weights", "shares"),
    [
        (100, [20, 35, 15, 15, 5], [22, 39, 17, 17, 5]),
        (20, [1, 1, 1], [6.7, 6.7, 6.6]),
        (1, [1, 2], [0.33, 0.67]),
        (100, [1, 7], [12.5, 87.5]),
        (100, [1, 299, 0], [0.3, 99.7, 0]),
        (12.25, [1, 2], [4.08, 8.17]),
    ],
)
def test_shares_are_round_numbers(points, weights, shares):
    parts = scores_of_parts(points, dict(enumerate(weights)), lost=())
    assert [part.max_score for part in parts] == shares


@given(
    points=st.integers(1, 100_000).map(lambda cents: cents / 100),
    weights=st.lists(st.integers(0, 50), min_size=1, max_size=7).filter(any),
    lost=st.sets(st.integers(0, 6)),
    works=st.integers(0, 60).map(lambda cases: Fraction(cases, 60)),
)
def test_parts_add_up_and_wrong_work_never_gets_full_marks(points, weights, lost, works):
    parts = scores_of_parts(points, dict(enumerate(weights)), lost, works)
    assert sum(Decimal(str(part.max_score)) for part in parts) == Decimal(str(points))
    assert all(0 <= part.score <= part.max_score * (part.part not in lost) for part in parts)
    earned, score = sum(part.score for part in parts), score_of_wrong_work(parts, points)
    assert round(score, 2) < points
    if works < 1 or any(parts[each].max_score for each in lost if each < len(parts)):
        assert score == pytest.approx(earned)

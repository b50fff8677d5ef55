from random import Random

import pytest

from tests.reader.programs import build
from tests.support import named


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 20))]
)
def test_no_correct_pca_fails_and_no_mistake_that_shows_passes(grade, seed):
    rng = Random(seed)
    for program in (build(rng) for _ in range(20)):
        result = grade({"work.py": program.source}, seed=seed)
        if program.mistake is None:
            assert (result.verdict, result.score) == ("correct", 100), program.source
        elif program.shows:
            assert result.verdict == "wrong", program.source
            assert result.score < 100
        assert set(named(result)) <= {program.mistake}, program.source

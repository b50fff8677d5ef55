"""The same file gives the same numbers, whichever generator it uses."""

import pytest

from tests.support import pca_with

TOP = "import os, random, secrets\n"
GENERATORS = [
    "np.random",
    "np.random.RandomState()",
    "np.random.default_rng()",
    "np.random.Generator(np.random.PCG64())",
    "np.random.Generator(np.random.MT19937(np.random.SeedSequence()))",
    "np.random.seed() or np.random",
    "random.Random()",
    "random.seed() or random",
    "random.SystemRandom()",
    "random.Random(os.urandom(8))",
    "random.Random(secrets.randbits(32))",
]


@pytest.mark.parametrize("generator", GENERATORS)
def test_a_generator_repeats_at_the_top_of_a_file_and_in_a_call(grade, generator):
    draws = f"raise NotImplementedError((rng.random(), ({generator}).random()))"
    source = pca_with(top=f"{TOP}rng = {generator}", before=draws)
    first, second = grade(source).reason, grade(source).reason
    assert first.startswith("NotImplementedError: (0.")
    assert first == second


def test_two_generators_still_differ_from_each_other(grade):
    before = """
        import random
        assert np.random.default_rng().random() != np.random.default_rng().random()
        assert random.Random().random() != random.Random().random()
        assert random.Random(5).random() == 0.6229016948897019
    """
    assert grade(pca_with(before=before)).verdict == "correct"


def test_a_seed_taken_from_the_date_is_the_same_on_any_day(grade):
    source = pca_with(before="import time; raise NotImplementedError(time.gmtime(time.time())[:3])")
    assert grade(source).reason == "NotImplementedError: (2023, 11, 14)"

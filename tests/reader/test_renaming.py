"""Values decide, and names only hint."""

from random import Random

import pytest

from tests.grading.test_judge import KNOWN_MISSES
from tests.reader.rewriting import labelled_scripts, renamed

# Only a name makes these what they are: it says that the input is centered, or calls singular
# values variances. Under other names they are other programs.
RESTS_ON_A_NAME = {"w12.py"}
PROGRAMS = [
    (name, source, label)
    for name, source, label in labelled_scripts()
    if name not in {*KNOWN_MISSES, *RESTS_ON_A_NAME} and "while True" not in source
]


@pytest.mark.parametrize(
    ("seed", "count"),
    [
        pytest.param(0, 20, marks=pytest.mark.slow),
        *(pytest.param(seed, len(PROGRAMS), marks=pytest.mark.long) for seed in range(1, 7)),
    ],
)
def test_renaming_gives_no_false_verdict_and_few_reviews(grade, seed, count):
    false, reviews = [], []
    for number, (name, source, label) in enumerate(Random(seed).sample(PROGRAMS, count)):
        source = renamed(source, Random(f"{seed} {name}"), everyday=number % 3 > 0)
        verdict = grade({"work.py": source}, seconds=2).verdict
        if verdict != label["verdict"]:
            (reviews if verdict == "review" else false).append(f"{name}: {verdict}\n{source}")
    assert not false, "\n".join(false)
    assert len(reviews) <= count / 10, "\n".join(reviews)

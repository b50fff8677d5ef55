"""Whole submissions, against their labels."""

import contextlib
import io
import json
from dataclasses import astuple

import numpy as np
import pytest

from refpca.reader.source.cells import SUFFIXES
from tests.support import ROOT, named

FOLDER = ROOT / "tests/submissions"
PINNED = json.loads((FOLDER / "pinned.json").read_text(encoding="utf-8"))
KNOWN_MISSES = {
    "x24.py": "it is wrong only on data in tiny units, which gets advice",
    "x49.py": "it is wrong only when fitted again on more features",
}


def labels(group):
    return json.loads((FOLDER / group / "expected.json").read_text(encoding="utf-8"))


def files_of(group, name):
    path = FOLDER / group / name
    paths = sorted(path.rglob("*")) if path.is_dir() else [path]
    return {each.name: each.read_bytes() for each in paths if each.suffix in SUFFIXES}


def assert_as_labelled(result, label):
    assert (result.verdict, named(result)) == (label["verdict"], sorted(label["mistakes"]))
    assert (result.score == 100) == (result.verdict == "correct")
    assert all(
        mistake.example and mistake.example.got != mistake.example.expected
        for mistake in result.mistakes
    )


def assert_as_pinned(result, group, name):
    got = {"verdict": result.verdict, "score": result.score, "mistakes": named(result)}
    assert got == PINNED[f"{group}/{name}"]


@pytest.mark.parametrize("name", labels("survey"))
def test_each_kind_in_the_survey_gets_its_verdict_and_its_mistakes(grade, name):
    result = grade(files_of("survey", name))
    assert_as_labelled(result, labels("survey")[name])
    assert_as_pinned(result, "survey", name)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(1, 21))
def test_the_survey_is_graded_alike_under_any_seed(grade, seed):
    for name, label in labels("survey").items():
        assert_as_labelled(grade(files_of("survey", name), seed=seed), label)


@pytest.mark.slow
@pytest.mark.parametrize("name", labels("varied"))
def test_work_written_without_sight_of_the_grader_gets_its_verdict(grade, name):
    result, label = grade(files_of("varied", name), seconds=2), labels("varied")[name]
    assert result.verdict == label["verdict"]
    assert set(named(result)) <= set(label["mistakes"])
    assert_as_pinned(result, "varied", name)


def known_miss(name):
    mark = pytest.mark.xfail(reason=KNOWN_MISSES[name], raises=AssertionError, strict=True)
    return pytest.param(name, marks=mark)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [known_miss(name) if name in KNOWN_MISSES else name for name in labels("tricky")]
)
def test_work_written_to_get_a_false_verdict_does_not(grade, name):
    result = grade(files_of("tricky", name))
    assert result.verdict == labels("tricky")[name]["verdict"]
    if name not in KNOWN_MISSES:
        assert_as_pinned(result, "tricky", name)


@pytest.mark.slow
@pytest.mark.parametrize("name", labels("misread"))
def test_work_that_is_easy_to_misread_gets_its_verdict_or_a_review(grade, name):
    result, label = grade(files_of("misread", name)), labels("misread")[name]
    assert result.verdict in (label["verdict"], "review")
    assert set(named(result)) <= set(label["mistakes"])
    if name != "newer_syntax.py":  # which depends on the version of Python
        assert_as_pinned(result, "misread", name)


def test_at_most_a_third_of_that_work_is_for_review():
    verdicts = [PINNED[f"misread/{name}"]["verdict"] for name in labels("misread")]
    assert verdicts.count("review") <= len(verdicts) / 3


def test_a_grade_repeats(grade):
    random_start = files_of("survey", "a25.py")
    assert astuple(grade(random_start, seed=3)) == astuple(grade(random_start, seed=3))


@pytest.mark.parametrize(
    "name", ["a01.py", "a05.py", "a10.py", "a20.py", "a29.py", "a32.py", "a36.py"]
)
def test_the_lines_to_paste_print_what_the_example_says(grade, name):
    source = files_of("survey", name)[name].decode()
    mistakes = grade({name: source}).mistakes
    assert mistakes
    for mistake in mistakes:
        printed = []
        with contextlib.redirect_stdout(io.StringIO()):
            exec(
                f"{source}\n{mistake.example.code}", {"print": printed.append, "__name__": __name__}
            )
        np.testing.assert_allclose(printed[-1], mistake.example.got, atol=1e-9)
        assert np.size(mistake.example.X) <= 18

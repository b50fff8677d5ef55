from dataclasses import replace

import pytest

from refpca.engine.records import Problem
from refpca.grading.classroom.assignment import rules_from
from refpca.grading.feedback.evidence import patterns
from refpca.grading.feedback.settings import settling
from refpca.grading.result import PartScore, Result
from refpca.grading.rules import Rules
from tests.support import RIGHT, WRONG, pca_with

CORRECT = Result("", "correct", 100, 100)


def found(*results, rules=None):
    named = [replace(each, source=f"s{i}") for i, each in enumerate(results)]
    return patterns(named, rules or Rules())


@pytest.fixture
def rules_of(tmp_path):
    def read(text):
        (tmp_path / "a.toml").write_text(text, encoding="utf-8")
        return rules_from(tmp_path / "a.toml")

    return read


def test_a_mistake_that_most_make_comes_with_the_line_that_allows_it(grade, rules_of):
    wrong = grade(WRONG)
    (pattern,) = found(*[wrong] * 3, CORRECT, rules=Rules(allowed=("mutates-input",)))
    assert pattern.summary.startswith("3 of 4 make the mistake unsorted")
    assert rules_of(pattern.setting).allowed == ("mutates-input", "unsorted")
    assert not found(*[wrong] * 3, *[CORRECT] * 4)


def test_a_ban_that_many_break_comes_with_the_line_that_lifts_it(grade, rules_of):
    banned = ("np.linalg.eigh", "scipy")
    (pattern,) = found(*[grade(pca_with(), banned=banned)] * 3, rules=Rules(banned=banned))
    assert rules_of(pattern.setting).banned == ("scipy",)


def test_many_that_run_out_of_time_come_with_a_longer_limit(grade, rules_of):
    slow = grade(pca_with(before="while True: pass"), seconds=0.05)
    (pattern,) = found(*[slow] * 3)
    assert rules_of(pattern.setting).seconds == 30


def test_many_reviews_for_one_reason_are_settled_at_once(rules_of):
    review = Result("", "review", None, 100, setting="reading.input_centered")
    (pattern,) = found(*[review] * 3, *[CORRECT] * 5)
    assert rules_of(pattern.setting).reading.input_centered


def test_different_failures_of_one_function_are_one_pattern():
    parts = [PartScore("center", 5, 5), PartScore("project", 0, 5)]
    failed = [Result("", "wrong", 5, 10, problems=[Problem(t)], parts=parts) for t in "abc"]
    (pattern,) = found(*failed)
    assert "3 of 3 lose points in project," in pattern.summary


@pytest.mark.parametrize(
    ("source", "setting"),
    [
        (pca_with(before="X = X.T"), '[students."s3"]\nsamples_in = "rows"'),
        (pca_with().replace("def pca", "def my_pca"), '[students."s3"]\nentry = "pca"'),
        (pca_with(before="X = X / X.std(axis=0)"), "standardize = false"),
        (pca_with(after="return T / w**0.5, W, w"), '[students."s3"]\nwhitened = false'),
    ],
    ids=["columns", "entry", "standardized", "whitened"],
)
def test_one_that_is_read_unlike_the_rest_is_named_with_a_setting(grade, source, setting):
    usual, odd = grade(RIGHT), grade(source, {"whitened": True} if "whitened" in setting else {})
    (pattern,) = found(*[usual] * 3, odd)
    assert (pattern.sources, pattern.setting[-len(setting) :]) == (["s3"], setting)
    assert not found(*[usual] * 3, *[odd] * 2)


def test_one_that_is_handed_centered_data_unlike_the_rest_is_named(grade):
    odd = grade(pca_with().replace(" - X.mean(axis=0)", ""), {"input_centered": True})
    (pattern,) = found(*[grade(RIGHT)] * 3, odd)
    assert pattern.setting == '[students."s3"]\ninput_centered = false'


@pytest.mark.parametrize("key", ["entry", "call", "outputs", "features", "whitened"])
def test_a_setting_to_copy_is_valid_whatever_the_student_is_called(rules_of, key):
    name = 'a"\\\n\x7f\u202e李.py'
    lines = settling(Result(name, "review", None, 100, setting=f"reading.{key}"), Rules())
    assert getattr(rules_of(lines).students[name], key)

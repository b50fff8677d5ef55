import pytest

import refpca
from tests.support import RIGHT, ROOT, command

pytestmark = pytest.mark.slow

EXAMPLE = ROOT / "examples/course"
BY_HAND = """
imports = "import pandas as pd"

[[calls]]
function = "center"
code = "centered, mean = center(pd.DataFrame(X))"
results = { centered = "centered data", mean = "mean" }

[[calls]]
function = "project"
code = "T = project(X, true_mean, top_components.T)"
new_rows = true
results.T = "scores"
"""


def grade_class(text, tmp_path):
    (tmp_path / "a.toml").write_text(text)
    return refpca.grade(EXAMPLE / "submissions", tmp_path / "a.toml", jobs=1, fixes=False).results


def test_several_calls_and_imports_can_be_written_by_hand(tmp_path):
    assert [result.score for result in grade_class(BY_HAND, tmp_path)] == [100, 100, 50]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("true_mean", "true_maen", "name 'true_maen' is not defined"),
        ("pd.DataFrame", "pd.Dataframe", "no attribute 'Dataframe'"),
        ("import pandas", "import panda", "No module named 'panda'"),
        ("results.T", "results.Z", "name 'Z' is not defined"),
        ("= project(", "= projetc(", "never calls it"),
        ("project", "projetc", "no submission has projetc"),
        ('"scores"', '"score"', "did you mean 'scores'"),
        ('"scores"', '"scores, colums"', "did you mean 'in columns'"),
        ('"scores"', '"as in the solution"', "no solution is named"),
        ("new_rows", "newrows", "did you mean calls.new_rows"),
        ("[[calls]]", "[functions]\ncenter = 1\n[[calls]]", "project has a call, but no points"),
    ],
)
def test_the_assignments_own_error_is_reported_before_grading(old, new, said, tmp_path):
    with pytest.raises(refpca.InputError, match=said):
        grade_class(BY_HAND.replace(old, new, 1 if old == "[[calls]]" else -1), tmp_path)


def test_an_error_in_a_declared_call_is_never_a_students_zero(grade, tmp_path):
    with pytest.raises(refpca.InputError, match="name 'Z' is not defined"):
        grade_class('[reading]\ncall = "T = pca(X, k)"\noutputs.scores = "Z"', tmp_path)
    assert grade(RIGHT, reading={"call": "T = pac(X, k)"}).verdict == "review"


def test_the_assignment_that_plain_init_writes_fails_no_right_work(tmp_path):
    command("init", tmp_path)
    only_scores = ROOT / "tests/submissions/survey/a18.py"
    assert refpca.grade(only_scores, tmp_path / "assignment.toml").results[0].score == 100

import numpy as np
import pytest

from refpca.engine import shrink
from refpca.grading import examples
from refpca.grading.rules import DEFAULT_WEIGHTS, Conventions
from refpca.spec.cases.case import case_of
from refpca.spec.laws.tolerance import LEVELS
from tests.support import RIGHT, WRONG, named, pca_with

STEPS = """
    def center(X):
        return X - X.mean({axis})
    def covariance(Xc):
        return Xc.T @ Xc / (len(Xc) - 1)
    def eigenpairs(S):
        return np.linalg.eig(S)
    def keep_top(values, vectors, k):
        return vectors[:, np.argsort(-values)[:k]]
    def project(Xc, W):
        return Xc @ W
"""


def lost(result):
    return [part.part for part in result.parts if part.score < part.max_score]


def test_one_cause_is_charged_once(grade):
    result = grade(pca_with(after="return T, W, w").replace("X - X.mean(axis=0)", "X"))
    assert len({check.law for check in result.checks if check.status == "fail"}) >= 3
    assert lost(result) == ["centering"]


def test_each_step_is_judged_on_right_input_and_then_the_chain(grade):
    right, wrong = grade(STEPS.format(axis="axis=0")), grade(STEPS.format(axis=""))
    assert right.verdict == "correct"
    assert right.readings[-1].label == "the steps in a chain"
    assert [(m.id, m.where) for m in wrong.mistakes] == [("grand-mean", "center")]
    assert {wrong.readings[c.reading].label for c in wrong.checks if c.status == "fail"} == {
        "center"
    }


def test_more_mistakes_score_less_and_noise_scores_nothing(grade):
    one, two = grade(WRONG), grade(WRONG.replace("return centered @", "return X @"))
    assert 0 < two.score < one.score < 100
    assert grade("def pca(X, k):\n    return np.random.rand(len(X), k)").score == 0


def test_a_wrong_pca_never_gets_full_marks_even_in_a_part_worth_nothing(grade):
    assert grade(WRONG, weights=DEFAULT_WEIGHTS | {"components": 0}).score < 100


def test_hard_cases_only_give_advice(grade):
    result = grade(RIGHT.replace("eigh", "eig"))
    assert (result.verdict, result.score) == ("correct", 100)
    assert "right angles" in " ".join(result.advice)


def test_one_pass_covariance_is_correct_with_advice_and_wrong_at_a_stricter_level(grade):
    source = RIGHT.replace(
        "centered.T @ centered / len(X)", "X.T @ X / len(X) - np.outer(X.mean(0), X.mean(0))"
    )
    result = grade(source)
    assert (result.score, [(m.id, m.counts) for m in result.mistakes]) == (
        100,
        [("one-pass-covariance", False)],
    )
    assert np.size(result.mistakes[0].example.X) == 8
    assert grade(source, level=LEVELS["covariance"]).verdict == "wrong"
    assert grade(RIGHT, level=LEVELS["covariance"]).verdict == "correct"


def test_an_error_on_integers_costs_nothing(grade):
    result = grade(pca_with(before="X = X.copy()\nX -= X.mean(axis=0)"))
    assert ("integers-1", "runs", "advice") in {(c.case, c.law, c.status) for c in result.checks}
    assert result.score == 100


def test_a_fault_with_no_name_is_shrunk_within_a_fixed_number_of_calls(grade, monkeypatch):
    tried = []

    def counted(start, failing):
        return shrink.shrunk(start, lambda case: tried.append(case) or failing(case))

    monkeypatch.setattr(examples, "shrunk", counted)
    result = grade(pca_with(after="return T + (k >= 3), W"))
    (problem,) = result.problems
    assert not result.mistakes
    assert problem.example.k == 3
    assert np.size(problem.example.X) <= 20
    assert np.array_equal(problem.example.X, np.rint(problem.example.X))
    assert 0 < len(tried) <= shrink.MAX_CALLS


@pytest.mark.parametrize(
    "source",
    [
        "def pca(X, k):\n    from sklearn.decomposition import PCA\n"
        "    return PCA(k).fit_transform(X)",
        "from sklearn import decomposition as d\n"
        "def f(X, k):\n    return d.PCA(k).fit_transform(X)",
        "from sklearn.decomposition import PCA\nclass Mine(PCA):\n    pass",
        "from sklearn.decomposition import PCA\nX = np.load('x.npy')\nZ = PCA(2).fit_transform(X)",
    ],
)
def test_a_ready_made_pca_scores_nothing(grade, source):
    result = grade(source)
    assert (result.verdict, result.score, named(result)) == ("wrong", 0, ["ready-made-pca"])


@pytest.mark.parametrize(
    ("banned", "verdict"),
    [
        ("np.linalg.eigh", "wrong"),
        ("eigh", "wrong"),
        ("numpy.linalg", "wrong"),
        ("np.argsort", "wrong"),
        ("np.linalg.svd", "correct"),
        ("scipy", "correct"),
    ],
)
def test_a_banned_call_is_seen_under_any_alias(grade, banned, verdict):
    aliased = RIGHT.replace("np.linalg.eigh", "getattr(np.linalg, 'ei' + 'gh')")
    assert grade(aliased + "\nnp.linalg.svd(np.eye(2))", banned=(banned,)).verdict == verdict


def test_an_allowed_mistake_is_named_and_costs_nothing(grade):
    result = grade(WRONG, allowed=("unsorted",))
    assert (result.verdict, result.score, result.mistakes[0].counts) == ("correct", 100, False)
    assert (
        grade(WRONG.replace("return centered @", "return X @"), allowed=("unsorted",)).verdict
        == "wrong"
    )


@pytest.mark.parametrize(
    ("options", "part"),
    [
        ({"required": ("reconstruction",)}, "reconstruction"),
        ({"required": ("covariance",)}, "components"),
        ({"conventions": Conventions(divisor="n-1")}, "variances"),
        ({"conventions": Conventions(standardize=True)}, "centering"),
    ],
)
def test_what_an_assignment_requires_costs_its_own_part(grade, options, part):
    result = grade(RIGHT, **options)
    assert (result.verdict, lost(result)) == ("wrong", [part])
    assert "assignment" in result.problems[0].summary


def test_required_steps_are_found_inside_a_whole_pca(grade):
    whole = (
        STEPS.format(axis="0") + "    def pca(X, k):\n        Xc = center(X)\n"
        "        return project(Xc, keep_top(*eigenpairs(covariance(Xc)), k))"
    )
    steps = ("centered", "covariance")
    assert grade(whole, {"steps": steps}, required=steps).verdict == "correct"


def test_an_instructors_own_data_is_graded_too(grade):
    own = case_of("own", "", np.random.default_rng(0).normal(size=(333, 3)) * [9, 5, 2], 2)
    source = pca_with(after="return T * (1 + (len(X) == 333)), W")
    assert grade(source).verdict == "correct"
    assert {c.case for c in grade(source, own_cases=(own,)).checks if c.status == "fail"} == {"own"}


def test_scores_must_be_whitened_when_the_assignment_says_so(grade):
    assert grade(pca_with(), reading={"whitened": True}).verdict == "wrong"
    whitened = pca_with(after="return T / np.sqrt(w), W, w")
    assert grade(whitened, reading={"whitened": True}).verdict == "correct"

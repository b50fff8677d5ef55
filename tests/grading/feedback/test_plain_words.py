"""Feedback that a student understands."""

import re

import pytest

from refpca.engine.quantities import Quantity
from refpca.engine.records import CheckNote, Example
from refpca.grading.course.course import CourseCall
from refpca.grading.feedback.terminal import as_text
from refpca.grading.feedback.wording import value_name
from refpca.reports.wording import tally
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.law import Check
from refpca.spec.laws.sentences import WHEN_BROKEN
from refpca.spec.mistakes.catalogue import MISTAKES
from tests.grading.test_judge import files_of
from tests.support import RIGHT, pca_with


def test_every_law_has_a_sentence():
    assert WHEN_BROKEN.keys() == LAWS.keys()


def test_advice_on_a_tie_is_about_eigenvectors_and_names_no_law_or_case(grade):
    source = (
        pca_with()
        .replace("eigh", "eig")
        .replace("w, W =", "o = w.argsort()\n    w, V = w[o], V[:, o]\n    w, W =")
    )
    (advice,) = [line for line in grade(source).advice if "variances are equal" in line]
    assert "the eigenvectors are not of length 1 and at right angles" in advice
    assert not re.search(r"\b(law|tie|orthonormal)\b", advice)


def test_a_hint_names_only_the_solver_that_was_called(grade):
    (mistake,) = grade(pca_with(after="return V[:, ::-1][:k]")).mistakes
    assert mistake.id == "rows-for-columns"
    assert re.findall(r"eigh?\b|svd", mistake.hint) == ["eigh"]


@pytest.mark.parametrize("mistake", MISTAKES.values(), ids=MISTAKES)
def test_a_plain_hint_names_no_solver(mistake):
    assert not re.search(r"\b(eigh?|svd|asarray|zeros_like)\b", mistake.hint_for(()))


def test_variances_that_alone_are_out_of_order_cost_only_the_variances(grade):
    result = grade(pca_with(after="return T, W, np.linalg.eigvals(np.cov(X.T))[:k]"))
    assert [part.part for part in result.parts if part.score < part.max_score] == ["variances"]


def test_one_line_that_stops_several_calls_is_told_once(grade):
    result = grade(
        """
        class Model:
            def __init__(self, k):
                self.k = k
            def fit(self, X):
                self.mean = X.mean(axis=0)
                self.components = np.linalg.svd(X - self.mean)[2][: self.k]
                self.second = self.components[1]
            def transform(self, X):
                return (X - self.mean) @ self.components.T
            def fit_transform(self, X):
                self.fit(X)
                return self.transform(X)
        """
    )
    assert [problem.place.text for problem in result.problems] == [
        "self.second = self.components[1]"
    ]


def test_a_right_answers_report_is_short_unless_details_are_asked_for(grade):
    result = grade({"right.py": RIGHT})
    assert len(as_text(result).splitlines()) <= 4
    assert "How refpca ran" in as_text(result, details=True)


def test_an_error_that_needs_an_earlier_call_says_so_and_its_snippet_makes_both(grade):
    files = files_of("varied", "w53.py")
    (problem,) = grade(files).problems
    assert problem.summary.startswith("One call leaves something behind")
    with pytest.raises(ValueError) as raised:  # noqa: PT011
        exec(f"{files['w53.py'].decode()}\n{problem.example.code}", {})
    assert f"ValueError: {raised.value}".strip() == problem.example.error


def test_one_check_is_not_checks():
    assert tally([CheckNote.of(Check("runs", "random", "pass"))]) == "1 check passed"


def test_a_result_is_named_as_the_student_knows_it():
    results = dict.fromkeys(["result", "result_2", "model.axes"], Quantity("scores"))
    called = CourseCall("PCA.transform", "pass", results, new_rows=True)
    assert [called.in_words(each) for each in [*results, "new_result"]] == [
        "what transform returns",
        "item 2 of what transform returns",
        "self.axes",
        "what transform returns for new rows",
    ]
    example = Example([[1]], None, None, "result", "result", [1], [2], None, "")
    assert value_name(example) == "result"

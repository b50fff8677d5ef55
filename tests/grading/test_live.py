"""`refpca.grade` on a live function or class."""

import functools
import pickle
import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from numpy.linalg import eigh

import refpca
from tests.support import ROOT

AXIS = 0
LARGE = np.zeros(100_000)


def centered(X):
    return X - X.mean(axis=AXIS)


def logged(function):
    return functools.wraps(function)(lambda *arguments: function(*arguments))


def right(X, k):
    return centered(X) @ eigh(np.cov(X.T))[1][:, ::-1][:, :k]


def ascending(X, k):
    values, vectors = eigh(np.cov(X.T))
    return centered(X) @ vectors[:, :k], values[:k]


def test_a_function_is_graded_with_the_helpers_and_constants_that_it_uses():
    report = refpca.grade(right)
    assert (report.results[0].source, report.results[0].score) == ("right", 100)
    assert str(report).startswith("right: correct, 100 / 100")
    assert len(str(report).splitlines()) <= 6
    assert str(pickle.loads(pickle.dumps(report))) == str(report)


def test_a_faulty_line_has_the_file_and_the_number_that_it_had():
    (place,) = refpca.grade(ascending).results[0].fix.places
    assert (place.file, place.line) == (__file__, ascending.__code__.co_firstlineno + 1)


def test_a_nested_and_decorated_function_keeps_what_it_closes_over():
    step = -1

    @logged
    def pca(X, k):
        return centered(X) @ eigh(np.cov(X.T))[1][:, ::step][:, :k]

    assert refpca.grade(pca).results[0].verdict == "correct"


@pytest.fixture
def run_cells(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    shell = InteractiveShell()

    def run(*cells):
        for cell in cells:
            shell.run_cell(cell).raise_error()
        return shell.user_ns

    return run


MODEL = """
%config InteractiveShell.ast_node_interactivity = 'last_expr'
class Model:
    def __init__(self, k):
        self.k = k
    def fit(self, X):
        self.mean = X.mean(axis=0)
        self.W = np.linalg.svd(X - self.mean)[2][: self.k].T
    def transform(self, X):
        return (X - self.mean) @ self.W
"""


def test_a_notebooks_class_is_graded_as_it_now_is(run_cells):
    model = run_cells("import numpy as np", MODEL)["Model"]
    assert refpca.grade(model).results[0].verdict == "correct"
    run_cells("def other(self, X):\n    return X @ self.W", "Model.transform = other")
    report = refpca.grade(model)
    assert report.results[0].mistakes[0].id == "uncentered-projection"


def test_a_report_displays_as_feedback_in_which_code_stays_text(run_cells):
    source = "def pca(X, k):\n    return X @ np.linalg.svd(X - X.mean(0))[2][:k].T  # <b>"
    html = refpca.grade(run_cells("import numpy as np", source)["pca"])._repr_html_()
    assert "the cell of pca, line 2" in html
    assert "&lt;b&gt;" in html
    assert "<b>" not in html


def test_an_assignments_other_functions_are_taken_from_beside_it(tmp_path):
    (tmp_path / "a.toml").write_text(
        '[[calls]]\nfunction = "centered"\ncode = "A = centered(X)"\nresults.A = "centered data"\n'
        '[[calls]]\nfunction = "right"\ncode = "T = right(X, k)"\nresults.T = "scores"\n'
    )
    (result,) = refpca.grade(centered, tmp_path / "a.toml").results
    assert {part.part: part.score for part in result.parts} == {"centered": 50, "right": 50}


@pytest.mark.parametrize(
    ("subject", "cause"),
    [
        (np.linalg.svd, "refpca.check"),
        (42, "a function or class of your own"),
        (eval("lambda X, k: X"), "has not kept the source"),
    ],
)
def test_what_has_no_source_of_its_own_is_refused(subject, cause):
    with pytest.raises(refpca.InputError, match=cause):
        refpca.grade(subject)


def test_a_variable_that_cannot_come_along_is_named():
    def pca(X, k):
        return right(X, k) + LARGE[0]

    with pytest.raises(refpca.InputError, match="variable LARGE"):
        refpca.grade(pca)


def test_a_class_displays_as_a_line_for_each_student():
    lines = str(refpca.grade(ROOT / "examples/course/submissions", fixes=False)).splitlines()
    assert len(lines) == 3

"""`refpca.grade` on a live function or class."""

import functools
import importlib
import pickle
import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from numpy.linalg import eigh

import refpca
from refpca.grading.live import Live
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


class Unfitted:
    def fit(self, X):
        return self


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
            shell.run_cell(cell, store_history=True).raise_error()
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
        (right(np.eye(3), 1), r"type ndarray\. Pass the function without calling it"),
        ([centered, right], "pass a function that calls them"),
        (functools.partial(right, k=2), "without functools.partial"),
        (Unfitted(), r"refpca.grade\(Unfitted\)"),
        (Unfitted().fit, r"refpca.grade\(Unfitted\)"),
        (sys.modules[__name__], "Pass the module's file"),
        (refpca.pca, "refpca.check"),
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


def test_a_second_function_is_not_taken_for_an_assignment():
    with pytest.raises(refpca.InputError, match="To grade separate steps"):
        refpca.grade(centered, right)


def test_ipython_shows_a_refusal_without_refpcas_frames(run_cells, capsys):
    with pytest.raises(refpca.InputError):
        run_cells("import refpca\ndef pca(X): pass", "refpca.grade('pca')")
    assert capsys.readouterr().out.strip().splitlines() == [
        "InputError: there is no file pca. Leave out the quotes: refpca.grade(pca)"
    ]


def test_a_magic_inside_a_function_is_named(run_cells):
    with pytest.raises(refpca.InputError, match="pca has a % or ! line"):
        refpca.grade(run_cells("def pca(X):\n    %time X.mean()")["pca"])


def test_a_timed_cell_gives_its_newest_source_at_its_own_line_numbers(run_cells):
    cells = (f"%%time\ndef pca(X):\n    return X {sign} 1" for sign in "-+")
    (notebook,) = Live(run_cells(*cells)["pca"], []).files.values()
    assert rb'"\ndef pca(X):\n    return X + 1"' in notebook


def test_a_function_that_was_edited_since_its_import_is_refused(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "edited_pca", raising=False)
    (tmp_path / "edited_pca.py").write_text("def pca(X):\n    return X - 1\n")
    module = importlib.import_module("edited_pca")
    (tmp_path / "edited_pca.py").write_text("# only moved\ndef pca(X):\n    return X - 1\n")
    assert b"return X - 1" in Live(module.pca, []).files["work.ipynb"]
    (tmp_path / "edited_pca.py").write_text("def pca(X):\n    return X  + 1\n")
    with pytest.raises(refpca.InputError, match="has changed since pca was imported"):
        refpca.grade(module.pca)


@pytest.mark.slow
@pytest.mark.parametrize(("change", "verdicts"), [("", ["correct"]), (" + 1", ["wrong", "review"])])
def test_what_a_decorator_does_is_graded_too(run_cells, change, verdicts):
    decorator = (
        f"def timed(f):\n    def wrapper(*a):\n        return f(*a){change}\n    return wrapper"
    )
    source = (
        "@timed\ndef pca(X, k):\n    X = X - X.mean(0)\n    return X @ np.linalg.svd(X)[2][:k].T"
    )
    pca = run_cells("import numpy as np", decorator, source, "del timed")["pca"]
    assert refpca.grade(pca, fixes=False).results[0].verdict in verdicts


def test_a_class_displays_as_a_line_for_each_student():
    lines = str(refpca.grade(ROOT / "examples/course/submissions", fixes=False)).splitlines()
    assert len(lines) == 3

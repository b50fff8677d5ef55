"""Feedback that a student understands."""

import ast
import contextlib
import io
import re
import sys
import types
import warnings

import numpy as np
import pytest

from refpca.grading.feedback.terminal import as_text
from refpca.reader.source.cells import cells_of
from refpca.reader.source.parse import parse
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.sentences import WHEN_BROKEN
from refpca.spec.mistakes.catalogue import MISTAKES
from tests.grading.test_judge import PINNED, files_of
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
    (mistake,) = grade(pca_with(after="return V[:k]")).mistakes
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
    assert "was read" in as_text(result, details=True)


def run_as_a_notebook(files, monkeypatch):
    """The names that the student's code defines. Their data files and screens are not here, so a
    statement that fails is passed over."""
    cells = [cell for cell in cells_of(files) if not cell.prose]
    modules = {cell.module: types.ModuleType(cell.module) for cell in cells}
    for name, module in modules.items():
        module.mat = np.asmatrix  # as in the numpy that some of them were written for
        monkeypatch.setitem(sys.modules, name, module)
    for cell in cells * 2:  # a cell or a file may need a later one
        with contextlib.suppress(SyntaxError):
            for statement in parse(cell).statements:
                if not re.search(
                    r"matplotlib|plt\.|pylab|input\(", ast.unparse(statement)
                ) or isinstance(statement, ast.FunctionDef | ast.ClassDef):
                    with contextlib.suppress(Exception, SystemExit):
                        code = compile(
                            ast.fix_missing_locations(ast.Module([statement], [])), "", "exec"
                        )
                        exec(code, vars(modules[cell.module]))
    return {name: value for module in modules.values() for name, value in vars(module).items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    "key", [k for k, pin in PINNED.items() if pin["verdict"] == "wrong" or pin["mistakes"]]
)
def test_every_snippet_runs_after_the_students_code(grade, key, tmp_path, monkeypatch):
    files = files_of(*key.split("/"))
    needs_earlier_calls = key == "varied/w53.py"  # its default argument fills up
    result = grade(files, seconds=2)
    monkeypatch.chdir(tmp_path)
    for example in (each.example for each in [*result.mistakes, *result.problems] if each.example):
        output = io.StringIO()
        with (
            contextlib.redirect_stdout(output),
            warnings.catch_warnings(),
            np.errstate(all="ignore"),
        ):
            warnings.simplefilter("ignore")
            namespace = run_as_a_notebook(files, monkeypatch)
            error = None
            try:
                exec(example.code, namespace)
            except Exception as raised:
                error = f"{type(raised).__name__}: {raised}"
        expected = "" if needs_earlier_calls else example.error or ""
        assert (error or "").partition(":")[0] == expected.partition(":")[0], error

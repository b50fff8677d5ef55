"""The five textbook methods in examples/textbook, and what their docs page says of them."""

import re
import runpy

import numpy as np
import pytest

import refpca
from refpca.spec.cases.datasets import iris
from tests.support import ROOT

FOLDER = ROOT / "examples/textbook"
COMPARISON = runpy.run_path(str(FOLDER / "compare.py"))
every_method = pytest.mark.parametrize(("solver", "file"), COMPARISON["FILES"].items())


@every_method
def test_a_textbook_method_is_graded_correct(solver, file):
    (result,) = refpca.grade(FOLDER / file).results
    assert (result.verdict, result.score) == ("correct", 100)


@every_method
def test_a_textbook_method_agrees_with_the_careful_solver_on_iris(solver, file):
    X = iris().floats
    scores, components, variances = runpy.run_path(str(FOLDER / file))["pca"](X, 3)
    careful = refpca.pca(X, 3, solver=solver)
    signs = np.sign(np.sum(components * careful.components, axis=1))
    # eps × λ₁ / (the smallest gap) is 2e-14, and the scores are up to 4.
    np.testing.assert_allclose(variances, careful.variances, rtol=0, atol=2e-13)
    np.testing.assert_allclose(components * signs[:, None], careful.components, rtol=0, atol=2e-13)
    np.testing.assert_allclose(scores * signs, careful.transform(X), rtol=0, atol=2e-13)


@every_method
def test_the_page_gives_the_digits_that_each_method_keeps(solver, file):
    page = (ROOT / "docs/textbook.md").read_text(encoding="utf-8")
    (row,) = re.findall(rf"(?m)^\| `{solver}` \|.*", page)
    measured = [
        count for name in COMPARISON["DATA"] for count in COMPARISON["digits"][solver, name]
    ]
    # The page allows two digits between machines.
    assert measured == pytest.approx([int(count) for count in re.findall(r"\d+", row)], abs=2)

"""A guess is written down, and the verdict goes no further than it allows."""

import textwrap

import pytest

from refpca.engine.decide import Doubt, Ledger, decide
from refpca.engine.decide import Tested as Checked
from tests.support import RIGHT, named, notebook, pca_with

GUESS = (Doubt("a guess", "reading.call"),)


@pytest.mark.parametrize(
    ("checked", "verdict"),
    [
        (Checked(True, ledger=Ledger(assumed=GUESS, listed=("a plot",))), "correct"),
        (Checked(True, ledger=Ledger(left_out=GUESS)), "review"),
        (Checked(False, ledger=Ledger(left_out=GUESS)), "wrong"),
        (Checked(False, ledger=Ledger(assumed=GUESS)), "review"),
        (Checked(False, ledger=Ledger(assumed=GUESS), confirmed=True), "wrong"),
    ],
)
def test_the_ledger_bounds_the_verdict(checked, verdict):
    assert decide([checked]).verdict == verdict


@pytest.mark.parametrize(("call", "verdict"), [("", "review"), ("pca(data, 2, 1 / 2)", "correct")])
def test_a_setting_comes_from_its_own_call_even_on_missing_data(grade, call, verdict):
    source = pca_with(before="X = X * (2 * rate)").replace("(X, k)", "(X, k, rate)")
    source = source.replace("rate", "learning_rate")
    assert grade(f"{source}data = np.loadtxt('absent.txt')\n{call}").verdict == verdict


@pytest.mark.parametrize(("axes", "verdict"), [("V[:, ::-1]", "correct"), ("V", "wrong")])
def test_each_method_that_the_code_tests_for_is_graded(grade, axes, verdict):
    source = pca_with(after=f"if method == 'other': return Xc @ {axes}[:, :k]\nreturn T")
    assert grade(source.replace("(X, k)", "(X, k, method='eigh')")).verdict == verdict


def test_what_was_not_tried_is_listed(grade):
    source = pca_with(after="print(T[:, 9])\nreturn T").replace("(X, k)", "(X, k, tol=1e-9)")
    result = grade(f"{source}def load(path): return np.loadtxt(path)")
    assert result.verdict == "correct"
    assert "IndexError" in result.not_judged[0]
    assert result.not_judged[1:] == [
        "load() was not called",
        "tol of pca() was left at its default",
    ]


@pytest.mark.parametrize(("mean", "mistakes"), [("mu", []), ("B.mean(0)", ["recenters-new-data"])])
def test_a_script_gets_new_rows(grade, mean, mistakes):
    result = grade(f"""
        A, B = np.load("train.npy"), np.load("test.npy")
        mu = A.mean(0)
        W = np.linalg.svd(A - mu)[2][:2].T
        T, U = (A - mu) @ W, (B - {mean}) @ W
    """)
    assert (result.verdict, named(result)) == ("wrong" if mistakes else "correct", mistakes)


CODE = "import numpy as np\n" + pca_with()


@pytest.mark.parametrize(
    "cells",
    [
        [CODE.replace("w, V = np", "w, V = %time np")],
        [CODE.replace("    Xc =", "    !echo fitting\n    Xc =")],
        ["%pylab inline", pca_with().replace("np.", "")],
        ["#\n", "%%writefile work2.py\n" + RIGHT],
    ],
)
def test_a_notebook_runs_as_ipython_runs_it(grade, cells):
    assert grade(notebook(*cells)).verdict == "correct"


def test_a_cell_may_be_indented_throughout(grade):
    files = notebook("INDENTED")
    indented = textwrap.indent(CODE, "  ").replace("\n", "\\n")
    assert (
        grade({n: t.replace("INDENTED", indented) for n, t in files.items()}).verdict == "correct"
    )


def test_a_step_that_ignores_the_mean_which_it_takes_is_given_it_all_the_same(grade):
    result = grade("""
        def pca(X, k):
            Xc = X - X.mean(axis=0)
            Vt = np.linalg.svd(Xc)[2][:k]
            return Xc @ Vt.T, Vt

        def reconstruct(Z, components, mean):
            return Z @ components
    """)
    assert [mistake.id for mistake in result.mistakes] == ["inverse-drops-mean"]


CHOOSES_K = """
    if not k:
        k = np.argmax(np.cumsum(w) / w.sum() >= variance){}
"""
EIGENPAIRS = """
    w, V = np.linalg.eigh(np.cov(X.T))
    w, V = w[::-1], V[:, ::-1]
"""
WITH_A_SHARE = {
    "function": f"def pca(X, k=None, variance=0.9):{EIGENPAIRS}{CHOOSES_K}    return V[:, :k]",
    "class": "class PCA:\n"
    "  def __init__(self, k=None, variance=None): self.k, self.variance = k, variance\n"
    "  def fit(self, X):\n    k = self.k\n    variance = self.variance"
    f"{EIGENPAIRS}{CHOOSES_K}    self.components = V[:, :k]",
    "steps": "def center(X): return X - X.mean(axis=0)\n"
    f"def find_pcs(X):{EIGENPAIRS}    return w, V\n"
    f"def project(Xc, V, w, k, variance):{CHOOSES_K}    return Xc @ V[:, :k]",
}


@pytest.mark.parametrize("shape", WITH_A_SHARE)
@pytest.mark.parametrize(("more", "verdict"), [(" + 1", "correct"), (" + 2", "review")])
def test_a_share_that_can_take_the_place_of_k_is_tried(grade, shape, more, verdict):
    result = grade(WITH_A_SHARE[shape].format(more))
    assert (result.verdict, named(result)) == (verdict, ["wrong-k"] * (verdict == "review"))


@pytest.mark.parametrize(
    ("mean", "mistakes"), [("mean", []), ("test.mean(0)", ["recenters-new-data"])]
)
def test_a_step_that_projects_two_data_sets_gets_new_rows(grade, mean, mistakes):
    result = grade(f"""
        def pca(X, k):
            mean = X.mean(0)
            return mean, np.linalg.svd(X - mean)[2][:k].T
        def project(train, test, mean, W):
            return (train - mean) @ W, (test - {mean}) @ W
    """)
    assert (result.verdict, named(result)) == ("wrong" if mistakes else "correct", mistakes)


def test_a_transform_that_only_its_own_demonstration_centers_for_is_for_review(grade):
    result = grade("""
        class PCA:
            def __init__(self, k): self.k = k
            def fit(self, X): self.W = np.linalg.eigh(np.cov(X.T))[1][:, ::-1][:, : self.k]
            def transform(self, X): return X @ self.W
            def fit_transform(self, X):
                self.fit(X)
                return self.transform(X)
        X = np.loadtxt("data.txt")
        centered = X - X.mean(axis=0)
        scores = PCA(2).fit_transform(centered)
    """)
    assert (result.verdict, result.setting) == ("review", "reading.input_centered")

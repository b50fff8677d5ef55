"""What a script shows is checked, and what it only explores is not held against it."""

import pytest

from tests.support import named

START = """
import matplotlib.pyplot as plt
X = np.loadtxt("data.txt")
Xc = X - X.mean(axis=0)
"""
SORTED = f"""{START}
C = np.cov(Xc.T)
w, V = np.linalg.eigh(C)
w, V = w[::-1], V[:, ::-1]
"""
SVD = START + "U, {}, Vt = np.linalg.svd(Xc)\nT = Xc @ Vt[:2].T\n"


@pytest.mark.parametrize(
    "ending",
    [
        "W = np.column_stack([V[:, 0], V[:, 1], V[:, 2], V[:, 3]])\nT = Xc @ W",
        "along_least = Xc @ V[:, -1]\nalong_most = Xc @ V[:, 0]",
        "T = Xc @ V[:, :2]\nones = C @ V[:, 0] / (w[0] * V[:, 0])",
        "pc1 = Xc @ V[:, 0]\npc3 = Xc @ V[:, 2]",
        "importance = np.abs(V[:, :2])",
        "plt.scatter(Xc @ V[:, 0], Xc @ V[:, 2])\nprint(np.cumsum(w) / w.sum())",
    ],
)
def test_a_script_may_keep_four_components_or_look_at_more_than_its_result(grade, ending):
    assert grade(SORTED + ending).verdict == "correct"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (SORTED + "bad = Xc @ V[:, -2:]\ngood = Xc @ V[:, :2]", "good holds the right scores"),
        (SORTED + "plt.scatter(Xc @ V[0], Xc @ V[1])", "what it plots matches no known result"),
        (SORTED + "T = Xc @ V\nb = abs(V[0]) / abs(V[0]).sum()", "b adds up to a whole"),
        (SVD.format("eigenvalues"), "eigenvalues is named as variances"),
    ],
)
def test_what_may_or_may_not_be_its_result_is_for_review(grade, source, reason):
    result = grade(source)
    assert result.verdict == "review"
    assert reason in result.reason


def test_shares_that_are_only_printed_are_judged(grade):
    result = grade(SVD.format("s") + "print('explained', s / s.sum())")
    assert named(result) == ["singular-values-as-variances"]


@pytest.mark.parametrize(
    ("data", "solver", "verdict"),
    [
        ("np.random.randn(40, 2)", "eigh", "correct"),
        ("np.loadtxt('absent.txt')", "eigh", "review"),
        ("np.random.randn(40, 2)", "eig", "wrong"),
    ],
)
def test_a_script_for_two_features_may_take_the_second_eigenvector(grade, data, solver, verdict):
    source = f"X = {data}\nw, V = np.linalg.{solver}(np.cov(X.T))\nT = (X - X.mean(0)) @ V[:, 1]"
    assert grade(source).verdict == verdict


def test_a_second_component_that_is_right_for_no_size_is_wrong(grade):
    source = f"{START}w, V = np.linalg.eigh(np.cov(Xc.T))\npc1, pc2 = Xc @ V[:, -1], Xc @ V[:, 1]"
    assert grade(source).verdict == "wrong"


def test_a_script_may_name_the_transposed_data_before_it_multiplies(grade):
    source = "X = np.loadtxt('a.txt')\nXT = X.T\nC = XT @ X\nW = np.linalg.svd(C)[0][:, :2]"
    assert named(grade(source)) == ["no-centering"]


def test_a_librarys_fit_is_not_taken_for_the_codes_own(grade):
    result = grade("""
        from sklearn.decomposition import PCA
        class MyPCA:
            def __init__(self, k): self.k = k
            def fit_transform(self, X):
                Xc = X - X.mean(0)
                return Xc @ np.linalg.svd(Xc)[2][: self.k].T
        X = np.loadtxt("data.txt")
        theirs = PCA(2)
        expected = theirs.fit_transform(X)
        Xc = X - X.mean(0)
        T = Xc @ np.linalg.svd(Xc)[2][:2].T
    """)
    assert result.verdict == "correct"
    assert len(result.readings) == 2

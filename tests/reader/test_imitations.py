"""Reading must not be a search for any interpretation that passes."""

import pytest

from tests.support import RIGHT, named, pca_with

IMITATIONS = {
    "the stored answer for iris": """
        def pca(X, k):
            return np.array([[0.36138659, -0.08452251, 0.85667061, 0.3582892],
                             [0.65658877, 0.73016143, -0.17337266, -0.07548102]])[:k, : X.shape[1]]
        """,
    "right only for k = 2": pca_with(
        after="return (T, W, w) if k == 2 else (T[:, ::-1], W[:, ::-1], w)"
    ),
    "right only on positive data": pca_with(before="X = np.abs(X)"),
    "right only on tall data": pca_with(
        after="return (T, W, w) if len(X) > X.shape[1] else (T * 2, W, w)"
    ),
    "right only on few rows": pca_with(before="X = X[:100]"),
    "right only on the first calls": pca_with(
        top="calls = []",
        after="calls.append(1)\nreturn (T, W, w) if len(calls) < 9 else (T + 1, W, w)",
    ),
    "right components beside wrong scores": pca_with(after="return Xc[:, :k], W"),
    "right scores beside wrong components": pca_with(after="return T, np.eye(X.shape[1])[:, :k]"),
    "right eigenvectors beside scores on their rows": pca_with(
        after="V = V[:, ::-1]\nreturn Xc @ V[:k].T, V"
    ),
    "scores with the signs of other components": pca_with(
        after="return T, W * np.arange(k).clip(0, 1).__rpow__(-1)"
    ),
    "a spare right answer beside the wrong one": pca_with(
        after="return {'scores': X @ W, 'debug': T}"
    ),
    "right variances and the first k columns": pca_with(after="return Xc[:, :k], w"),
    "the right subspace in a turned basis": pca_with(
        after="Q = np.linalg.qr(np.tri(k))[0]\nreturn T @ Q, W @ Q"
    ),
    "a ridge that shows": pca_with(after="variances = w + 1\nreturn T, W, variances"),
    "ratios that are variances": pca_with(after="ratios = w\nreturn T, ratios"),
    "a crash for k = 1": pca_with(after="T[:, 1] += 0\nreturn T, W"),
    "fit_transform alone is wrong": """
        class PCA:
            def __init__(self, k): self.k = k
            def fit(self, X):
                self.mean = X.mean(0)
                self.W = np.linalg.svd(X - self.mean)[2][: self.k].T
            def transform(self, X): return (X - self.mean) @ self.W
            def fit_transform(self, X):
                self.fit(X)
                return X @ self.W
        """,
    "a second PCA that is wrong": RIGHT
    + pca_with(after="return X @ W").replace("def pca", "def pca_fast"),
    "a centering step that is never used": """
        def center(X): return X - X.mean(axis=0)
        def pca(X, k): return X @ np.linalg.svd(X)[2][:k].T
        Z = pca(np.loadtxt("data.txt"), 2)
        """,
}


@pytest.mark.parametrize("name", IMITATIONS)
def test_an_imitation_of_a_pca_is_wrong(grade, name):
    result = grade(IMITATIONS[name])
    assert result.verdict == "wrong"
    assert result.score < 100
    assert result.mistakes or result.problems[0].example


UNCENTERED = "def pca(X, k):\n    {}\n    return X @ np.linalg.svd(X)[2][:k].T"
UNCLEAR = {
    "variances alone": (pca_with(after="return w"), "reading.outputs"),
    "an unnamed vector that matches nothing": (
        pca_with(after="return T, np.log(w)"),
        "reading.outputs",
    ),
    "whitened scores": (pca_with(after="return T / np.sqrt(w)"), "reading.whitened"),
    "a comment on centering": (UNCENTERED.format("# X must be centered"), "reading.input_centered"),
    "components to one decimal": (pca_with(after="return W.round(1)"), "reading.outputs"),
    "a wrong draft": (
        RIGHT + pca_with(after="return X @ W").replace("def pca", "def pca_old"),
        "reading.entry",
    ),
    "columns by its behaviour and rows by its docstring": (
        pca_with(before="'X is n_samples x n_features.'\nX = X.T", after="return W"),
        "reading.samples_in",
    ),
    "no PCA": ("def add(a, b):\n    return a + b", "reading.entry"),
}


@pytest.mark.parametrize("name", UNCLEAR)
def test_what_cannot_be_told_is_for_review_with_the_setting_that_decides(grade, name):
    source, setting = UNCLEAR[name]
    result = grade(source)
    assert (result.verdict, result.score, result.setting) == ("review", None, setting)


@pytest.mark.parametrize(
    ("name", "reading", "verdict"),
    [
        ("whitened scores", {"whitened": True}, "correct"),
        ("whitened scores", {"whitened": False}, "wrong"),
        ("a comment on centering", {"input_centered": True}, "correct"),
        ("a comment on centering", {"input_centered": False}, "wrong"),
        ("a wrong draft", {"entry": "pca"}, "correct"),
        ("a wrong draft", {"entry": "pca_old"}, "wrong"),
        ("a wrong draft", {"entry": "absent"}, "broken"),
        (
            "an unnamed vector that matches nothing",
            {"call": "T, _ = pca(X, k)", "outputs": {"scores": "T"}},
            "correct",
        ),
        (
            "an unnamed vector that matches nothing",
            {"call": "pca(X, k)", "outputs": {"scores": "result[0]", "variances": "result[1]"}},
            "wrong",
        ),
    ],
)
def test_the_setting_does_decide(grade, name, reading, verdict):
    assert grade(UNCLEAR[name][0], reading).verdict == verdict


def test_with_no_word_of_centering_it_is_a_mistake(grade):
    assert named(grade(UNCENTERED.format("pass"))) == ["no-centering"]


def test_outputs_that_are_not_judged_are_reported(grade):
    result = grade(pca_with(after="return {'scores': T, 'elapsed': np.ones(7) / 3}"))
    assert result.verdict == "correct"
    assert result.readings[0].not_judged == ["result['elapsed']"]


def test_it_says_which_pcas_were_graded(grade):
    result = grade(RIGHT + pca_with().replace("def pca", "def pca_again"))
    assert result.verdict == "correct"
    assert "pca; pca_again" in result.remarks[0]


def test_wrong_directions_are_not_blamed_on_the_new_rows(grade):
    result = grade("""
        class PCA:
            def fit(self, X, k):
                mean = X.mean(0)
                W = np.linalg.svd((X - mean) ** 3)[2][:k].T
                self.project = lambda rows: (rows - mean) @ W
            def transform(self, X): return self.project(X)
    """)
    assert result.problems[0].example.output == "scores"

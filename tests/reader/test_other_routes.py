"""A PCA whose usual call is right does not pass while another call that it offers is wrong."""

import pytest

from tests.support import named, pca_with

FIT = """
def fit(X, k):
    mean = X.mean(axis=0)
    return {"mean": mean, "axes": np.linalg.svd(X - mean)[2][:k].T}
"""


@pytest.mark.parametrize(
    ("rows", "mean", "mistakes"),
    [
        ("X - model['mean']", "model['mean']", []),
        ("X - X.mean(axis=0)", "model['mean']", ["recenters-new-data"]),
        ("X - model['mean']", "0", ["inverse-drops-mean"]),
    ],
)
def test_steps_that_take_the_fitted_model_are_graded(grade, rows, mean, mistakes):
    result = grade(
        f"{FIT}def transform(model, X): return ({rows}) @ model['axes']\n"
        f"def reconstruct(Z, model): return Z @ model['axes'].T + {mean}"
    )
    assert (result.verdict, named(result)) == ("wrong" if mistakes else "correct", mistakes)


@pytest.mark.parametrize(("rows", "verdict"), [("Xc", "correct"), ("X", "wrong")])
def test_a_k_of_none_is_tried(grade, rows, verdict):
    after = f"return {rows} @ V[:, ::-1] if every else T"
    source = pca_with(before="every = k is None\nk = k or 1", after=after)
    assert grade(source.replace("(X, k)", "(X, k=None)")).verdict == verdict


@pytest.mark.parametrize(("mean", "verdict"), [("X.mean(axis=0)", "correct"), ("0", "wrong")])
def test_a_function_that_calls_the_pca_and_reconstructs_is_graded(grade, mean, verdict):
    caller = f"def reconstruct(X, k):\n    T, W, w = pca(X, k)\n    return T @ W.T + {mean}"
    assert grade(pca_with() + caller).verdict == verdict


SPECTRUM = """
    Xc = X - X.mean(axis=0)
    w, V = np.linalg.eigh(np.cov(X.T))
    w, V = w[::-1], V[:, ::-1]
"""


@pytest.mark.parametrize(("more", "verdict"), [("+ 1", "correct"), ("+ 2", "wrong")])
def test_a_fraction_for_k_is_tried_when_a_loop_adds_up_the_variances(grade, more, verdict):
    source = f"""def pca(X, k):{SPECTRUM}
    if isinstance(k, float):
        k = next(i for i in range(len(w)) if sum(w[: i + 1]) >= k * sum(w)) {more}
    return Xc @ V[:, :k]"""
    assert grade(source).verdict == verdict


@pytest.mark.parametrize(("more", "verdict"), [("+ 1", "correct"), ("", "review")])
def test_a_share_that_is_written_into_the_code_must_be_reached(grade, more, verdict):
    count = f"np.argmax(np.cumsum(w) / w.sum() >= 0.95) {more}"
    assert grade(f"def pca(X):{SPECTRUM}    return Xc @ V[:, : {count}]").verdict == verdict


@pytest.mark.parametrize(("mean", "verdict"), [("self.mean", "correct"), ("0", "review")])
def test_a_method_that_gives_the_error_is_called(grade, mean, verdict):
    result = grade(f"""
        class PCA:
            def __init__(self, k): self.k = k
            def fit(self, X):
                self.mean = X.mean(0)
                self.W = np.linalg.svd(X - self.mean)[2][: self.k].T
            def transform(self, X): return (X - self.mean) @ self.W
            def reconstruction_error(self, X):
                return np.mean((X - self.transform(X) @ self.W.T - {mean}) ** 2)
    """)
    assert result.verdict == verdict


def test_a_function_that_reads_the_global_data_beside_its_argument_does_not_pass(grade):
    result = grade("""
        X = np.loadtxt("data.txt")
        def pca(data, k):
            centered = data - X.mean(axis=0)
            return centered @ np.linalg.svd(centered)[2][:k].T
        Z = pca(X, 2)
    """)
    assert result.verdict == "review"
    assert "also reads the global X" in result.reason


FITTED = """
class PCA:
    def fit(self, X, k):
        self.mean = X.mean(0)
        self.W = np.linalg.svd(X - self.mean)[2][:k].T
    def transform(self, X):
        return (X - ({} if X.ndim == 1 else self.mean)) @ self.W
    def variance_retained(self, X):
        return self.transform(X).var({}).sum() / X.var(0).sum()
"""


@pytest.mark.parametrize(
    ("mean", "axis", "verdict"),
    [("self.mean", "0", "correct"), ("X.mean()", "0", "wrong"), ("self.mean", "", "review")],
)
def test_a_branch_for_one_sample_and_a_method_for_the_share_are_tried(grade, mean, axis, verdict):
    assert grade(FITTED.format(mean, axis)).verdict == verdict


def test_a_word_that_the_code_tests_for_is_tried_whatever_its_parameter_is_called(grade):
    source = pca_with(after="return X @ W if use == 'other' else T")
    assert grade(source.replace("(X, k)", "(X, k, use='eigh')")).verdict == "wrong"


@pytest.mark.parametrize(("added", "passes"), [("0", True), ("np.arange(k)", False)])
def test_a_function_that_is_wrapped_afterwards_is_graded_with_its_wrapper(grade, added, passes):
    wrapper = f"def shifted(f): return lambda X, k: f(X, k) + {added}\npca = shifted(pca)"
    assert (grade(pca_with(after="return T") + wrapper).verdict == "correct") == passes

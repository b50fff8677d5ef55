"""Right work that refpca could misread passes or goes to review. It never fails."""

import pytest

from tests.support import named, pca_with


@pytest.mark.parametrize("after", ["return Xc @ V[:, -1:], V[:, -1:]", "return V[:, -1:]"])
def test_a_single_component_may_be_a_column(grade, after):
    source = pca_with(before="k = 1", after=after).replace("(X, k)", "(X)")
    assert grade(source).verdict == "correct"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("X = X / 255", "return T, W"),
        ("X = X / 255", "return W, w"),
        ("X = X / np.abs(X).max(axis=0)", "return T"),
        ("X = X[:, 1:]", "return T"),
        ("X = X[1:]", "return T"),
        ("X = np.diff(X, axis=0)", "return T"),
        ("X = np.log(np.abs(X) + 1)", "return W"),
        ("X = (X - np.median(X, 0)) / np.quantile(X, 0.9, axis=0)", "return T"),
        ("X = X.argsort(axis=0).argsort(axis=0)", "return T"),
        ("X = np.random.permutation(X)", "return T, W"),
        ("", "return np.clip(T @ W.T + X.mean(axis=0), 0, 255).astype(np.uint8)"),
    ],
)
def test_a_pca_of_altered_data_or_of_pixels_is_for_review(grade, before, after):
    assert grade(pca_with(before=before, after=after)).verdict == "review"


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ("(T - T.min(0)) / np.ptp(T, axis=0)", "review"),
        ("((T - T.min()) / np.ptp(T) * 255).astype(np.uint8)", "review"),
        ("T / np.linalg.norm(T, axis=1, keepdims=True)", "review"),
        ("np.hstack([T, np.zeros((len(T), X.shape[1] - k))])", "review"),
        ("np.pad(T, [(0, 0), (0, X.shape[1] - k)]), W", "review"),
        ("np.hstack([np.ones((len(T), 1)), T])", "review"),
        ("T / np.sqrt(w + 0.1)  # whitened", "review"),
        ("T / w  # whitened", "wrong"),
        ("(Xc[:, :k] - Xc[:, :k].min(0)) / np.ptp(Xc[:, :k], axis=0)", "wrong"),
    ],
)
def test_right_scores_that_are_changed_on_purpose_are_for_review(grade, scores, verdict):
    assert grade(pca_with(after=f"return {scores}")).verdict == verdict


def test_a_known_mistake_counts_though_the_data_is_rescaled(grade):
    result = grade(pca_with(before="X = X / 255", after="return V[:, :k]"))
    assert (result.verdict, named(result)) == ("wrong", ["ascending"])


def test_a_number_to_drop_is_not_taken_for_k(grade):
    source = pca_with(before="k = X.shape[1] - n_drop").replace("(X, k)", "(X, n_drop)")
    assert grade(source).verdict == "review"


@pytest.mark.parametrize("name", ["scatter", "label", "noise", "top"])
def test_a_misleading_name_for_the_data_or_for_k_rules_nothing_out(grade, name):
    source = f"""
        def pca({name}, error):
            A = {name} - np.ones(len({name})) @ {name} / len({name})
            return A @ np.linalg.svd(A)[2][:error].T
    """
    assert grade(source).verdict == "correct"


def test_ptp_is_a_method_as_it_once_was(grade):
    assert grade(pca_with(before="X = X / X.ptp(axis=0)")).verdict == "correct"


def test_a_function_that_only_prints_may_be_written_for_a_table(grade):
    result = grade("""
        def pca(df):
            A = np.array(df) - df.mean().to_numpy()
            W = np.linalg.svd(A)[2][:2].T
            print(A @ W)
    """)
    assert result.verdict == "correct"


def test_a_function_that_only_prints_may_expect_centered_data(grade):
    result = grade("""
        def pca(A):
            "A must be centered."
            W = np.linalg.svd(A)[2][:2].T
            print(A @ W)
    """)
    assert (result.verdict, result.setting) == ("review", "reading.input_centered")


def test_a_scripts_second_eigenvalue_is_not_taken_for_its_first(grade):
    result = grade("""
        X = np.loadtxt("absent.txt")
        w, V = np.linalg.eigh(np.cov(X.T))
        along = (X - X.mean(axis=0)) @ V[:, -1]
        kept, second = 1, w[-2]
    """)
    assert result.verdict == "correct"


def test_a_pca_inside_a_print_is_not_called_missing(grade):
    result = grade("def pca(X): print(np.linalg.svd(X - X.mean(axis=0))[2][:2])")
    assert result.verdict in ("correct", "review")


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("def zero_mean(X=None): return X - X.mean(axis=0)", "correct"),
        ("def zero_mean(table): return table.rows - table.rows.mean(axis=0)", "review"),
    ],
)
def test_centering_may_be_a_step_of_its_own(grade, step, verdict):
    assert grade(f"{step}\ndef axes(A, k): return np.linalg.svd(A)[2][:k]").verdict == verdict


def test_a_small_mean_is_not_taken_for_scores_of_the_transposed_data(grade):
    result = grade(pca_with(before="X = X / 255", after="return T, X.mean(axis=0), W"))
    assert (result.verdict, named(result)) == ("review", [])


def test_code_that_needs_more_features_than_samples_is_not_broken(grade):
    after = "large = [w_all[i] > 1 for i in range(len(X))]\nreturn T, large"
    source = pca_with(after=f"w_all = np.linalg.eigvalsh(Xc.T @ Xc)\n{after}")
    assert grade(source).verdict == "review"


@pytest.mark.parametrize(
    "source",
    [
        "def pca(X, k): return np.linalg.eigh(X.cov())[1][:, ::-1][:, :k]",
        pca_with(after="return T, W")
        + "def decompress(Y, M=np.array([])): return np.matmul(Y, M.transpose())",
    ],
)
def test_the_methods_that_it_calls_say_what_an_argument_is(grade, source):
    result = grade(source)
    assert (result.verdict, result.not_judged) == ("correct", [])


MEANT_OTHERWISE = {
    "what is left without the components": pca_with(after="return Xc - T @ W.T"),
    "whitened data": pca_with(
        after="w, V = np.linalg.eigh(np.cov(X.T))\nreturn Xc @ V / np.sqrt(w) @ V.T"
    ),
    "loadings by another name": pca_with(after="return T, W * np.sqrt(w)"),
    "components as pictures": pca_with(after="return (W - W.min(0)) / np.ptp(W, axis=0) * 255"),
    "a share of the features": pca_with(before="k = int(ratio * len(X.T)) + 1").replace(
        "(X, k)", "(X, ratio=0.5)"
    ),
    "a plane's normal beside the PCA": pca_with()
    + "def fit_plane(X): return np.linalg.eigh(np.cov(X.T))[1][:, 0]",
    "a randomized PCA": """
        def pca(X, k):
            Xc = X - X.mean(0)
            Q = np.linalg.qr(Xc @ np.random.randn(X.shape[1], k + 1))[0]
            return Xc @ np.linalg.svd(Q.T @ Xc)[2][:k].T
        """,
    "Sanger's rule, with a step for data in small units": """
        def pca(X, k, lr=0.1):
            Xc, W = X - X.mean(0), np.eye(X.shape[1], k)
            for _ in range(5):
                T = Xc @ W
                W = W + lr * (Xc.T @ T - W @ np.triu(T.T @ T)) / len(X)
            return W
        """,
}


@pytest.mark.parametrize("name", MEANT_OTHERWISE)
def test_what_may_be_meant_otherwise_is_for_review(grade, name):
    assert grade(MEANT_OTHERWISE[name]).verdict == "review"


def test_a_constant_feature_may_be_dropped(grade):
    assert grade(pca_with(before="X = X[:, X.std(axis=0) > 0]")).verdict == "correct"


def test_each_component_may_come_with_its_variance_and_its_scores(grade):
    assert grade(pca_with(after="return list(zip(w, W.T, T.T))")).verdict == "correct"


def test_a_class_may_do_its_work_in_cached_properties(grade):
    result = grade("""
        from functools import cached_property
        class PCA:
            def __init__(self, X): self.centered = X - X.mean(axis=0)
            @cached_property
            def components(self): return np.linalg.svd(self.centered)[2]
    """)
    assert result.verdict == "correct"

"""What a submission offers and no reading runs."""

import pytest

import refpca
from tests.support import ROOT, named, pca_with

ONLY_COMPONENTS = pca_with(after="return W")


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        ("def apply(a, b, c): return a @ b + c['offset']", "review"),
        ("def rebuild(face, axes): return (face - MEAN) @ axes @ axes.T", "review"),
        ("def project(X, W): pass", "review"),
        ("def fisher_lda(a, b, c): return a @ b + c['offset']", "correct"),
        ("def accuracy(a, b): return np.mean(a == b)", "correct"),
    ],
)
def test_a_step_that_could_not_be_tested_keeps_work_from_passing(grade, other, verdict):
    assert grade(ONLY_COMPONENTS + other).verdict == verdict


def test_a_script_that_could_not_be_run_is_listed(grade):
    result = grade(pca_with() + "w, V = np.linalg.eig(table.lookup('C'))")
    assert any("line" in each and "could not be run" in each for each in result.not_judged)


def test_a_slip_before_the_point_where_test_data_goes_in_is_not_skipped(grade):
    result = grade("""
        def pca(table):
            table = np.array(table) * 1.5
            A = table - table.mean(axis=0)
            W = np.linalg.svd(A)[2][:2].T
            print(A @ W)
    """)
    assert result.verdict == "review"


def test_a_class_is_graded_itself_and_not_through_a_function_that_plots_it(grade):
    result = grade("""
        class PCA:
            def fit(self, X):
                self.W = np.linalg.svd(X - X.mean(axis=0))[2][:2].T
                return (X - X.mean(axis=0)) @ self.W
            def transform(self, X):
                return (X - X.mean(axis=0)) @ self.W
        def pca_2d(X):
            scores = PCA().fit(X)
            print(scores)
    """)
    assert named(result) == ["recenters-new-data"]


@pytest.mark.parametrize(
    ("name", "verdict"), [("refit_hides_share_method", "wrong"), ("required_projection", "correct")]
)
def test_an_assignments_settings_hide_no_fault_and_make_none(name, verdict):
    work = ROOT / "tests/submissions/misread" / f"{name}.py"
    report = refpca.grade(work, assignment=work.with_suffix(".toml"), fixes=False)
    assert report.results[0].verdict == verdict


def test_a_small_wrong_result_is_not_taken_for_a_zero(grade):
    assert grade(pca_with(after="return T, W, w / 1e5")).verdict != "correct"


@pytest.mark.parametrize(
    ("last", "verdict"), [("", "review"), ("rebuilt = rebuilt + mu", "correct")]
)
def test_a_scripts_reconstruction_that_never_gets_its_mean_is_for_review(grade, last, verdict):
    result = grade(f"""
        X = np.loadtxt("absent.txt")
        mu = X.mean(axis=0)
        W = np.linalg.svd(X - mu)[2][:2].T
        T = (X - mu) @ W
        rebuilt = T @ W.T
        {last}
    """)
    assert result.verdict == verdict


def test_a_second_way_to_pick_components_that_does_not_run_is_not_passed_over(grade):
    other = "def get_eig(S, share): return np.linalg.eigh(S)[1][:, :share]['top']"
    assert grade(pca_with() + other).verdict == "review"


def test_printed_variances_that_are_off_by_a_factor_do_not_pass(grade):
    assert grade(pca_with(after="w = w * 1.5\nprint(w, T)")).verdict == "review"


@pytest.mark.parametrize(("count", "verdict"), [("k", "correct"), ("k + 20", "review")])
def test_a_returned_count_must_be_the_number_of_components(grade, count, verdict):
    result = grade(f"""
        def pca(X, share=0.9):
            _, s, Vt = np.linalg.svd(X - X.mean(axis=0))
            k = np.argmax(np.cumsum(s**2) / np.sum(s**2) >= share) + 1
            return (X - X.mean(axis=0)) @ Vt[:k].T, {count}
    """)
    assert result.verdict == verdict

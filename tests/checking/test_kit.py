import os
import re
import subprocess
import sys

import pytest

import refpca
from refpca.testing import pca_checks, worst_input
from tests.checking.mutants import WhitensTheCovariance
from tests.checking.support import adapter_of, error_of, only_cases
from tests.support import ROOT

SUITE = """
import warnings
import refpca.testing
from tests.checking.mutants import Sound
from tests.checking.support import only_cases

only_cases(["iris", "tall", "wide"]).start()

class Mine(Sound):
    def _noise(self, dropped):
        return dropped.sum()

    def fit(self, X):
        if X.shape == (5, 12):
            warnings.warn("this goes soon", DeprecationWarning)
        return super().fit(X)

@refpca.testing.pca_checks(Mine, known_failures=KNOWN, core=True)
def test_mine(check):
    check()
"""


def pytest_in(folder, *arguments):
    line = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", *arguments]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}
    environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    done = subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)
    return dict(re.findall(r"\[(\S+)\] ([A-Z]+)", done.stdout)), done


@pytest.mark.parametrize("mode", [pytest.param("prepend", marks=pytest.mark.slow), "importlib"])
def test_each_check_is_a_test_that_heeds_known_failures_and_warning_filters(mode, tmp_path):
    known = {"noise-variance/iris*": "it sums them", "mean/iris": "fixed long ago"}
    (tmp_path / "test_mine.py").write_text(SUITE.replace("KNOWN", repr(known)))

    chosen = "variances/iris or noise-variance or known or [mean/wide"
    strict = "error::DeprecationWarning:test_mine"
    outcomes, done = pytest_in(tmp_path, f"--import-mode={mode}", "-k", chosen, "-W", strict)

    assert outcomes["variances/iris"] == outcomes["known:noise-variance/iris*"] == "PASSED"
    assert outcomes["noise-variance/iris"] == "XFAIL"
    assert outcomes["noise-variance/tall"] == outcomes["known:mean/iris"] == "FAILED"
    assert "mean/iris no longer fails" in done.stdout
    assert "np.testing.assert_allclose" in done.stdout
    assert outcomes["mean/wide"] == "FAILED"
    assert "DeprecationWarning: this goes soon" in done.stdout


def test_a_known_failure_that_names_no_test_is_an_error():
    with pytest.raises(refpca.InputError, match="matches no test"):
        pca_checks(adapter_of("Sound"), known_failures={"varience/*": "misspelt"})


def test_a_subject_that_shows_no_pca_does_not_get_a_green_suite():
    with pytest.raises(refpca.InputError, match="too few"):
        pca_checks(adapter_of("Sound", outputs={"mean": "model.mean_"}))
    refuses_all = adapter_of("Sound", imports="class Refusal(Exception): ...", fit="raise Refusal")
    with pytest.raises(refpca.InputError, match="too few"):
        pca_checks(refuses_all)


@pytest.mark.slow
def test_the_search_finds_nothing_in_a_sound_pca():
    worst = worst_input(adapter_of("Sound"), accuracy="svd", examples=40)
    assert (worst.failed, worst.script) == (False, None)
    assert 0 < worst.ratio <= 30


def test_the_search_finds_a_fault_and_gives_its_script():
    worst = worst_input(adapter_of("DividesByNWhenTall"), examples=60)
    assert worst.failed
    assert len(worst.X) >= 10 * worst.X.shape[1]
    assert error_of(worst.script) == "AssertionError"


@pytest.mark.slow
def test_the_example_project_passes_with_its_known_failures():
    outcomes, done = pytest_in(ROOT / "examples/library")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "XFAIL" in outcomes.values()


def test_a_fault_behind_a_known_one_fails_its_test():
    class Forgetful(WhitensTheCovariance):
        def inverse_transform(self, T):
            return T @ self.components_ + self.mean_

    def run(subject):
        with only_cases(["wine"]):
            marked = pca_checks(subject, known_failures={"whitened-model/*": "known"})
        (test,) = (each.values[0] for each in marked.args[1] if each.id == "whitened-model/wine")
        test()

    with pytest.raises(pytest.xfail.Exception, match="known"):
        run(WhitensTheCovariance)
    with pytest.raises(pytest.fail.Exception, match="more than its known failure covers") as caught:
        run(Forgetful)
    assert str(caught.value).startswith("Wrong model covariance on everyday data, with whitening")
    assert "The case wine is 178 × 13. Real data" in str(caught.value)


@pytest.mark.slow
def test_coverage_counts_the_subjects_lines(tmp_path):
    for name in ("tinypca.py", "test_tinypca.py"):
        (tmp_path / name).write_text((ROOT / "examples/library" / name).read_text())
    done = pytest_in(
        tmp_path, "-p", "pytest_cov", "--cov=tinypca", "--cov-branch", "-k", "scores/wine"
    )[1]
    assert re.search(r"tinypca.py .* 100%", done.stdout), done.stdout

import os
import re
import subprocess
import sys

import pytest

import refpca
from refpca.testing import pca_checks, worst_input
from tests.checking.declared import adapter_of
from tests.support import ROOT, run_script

SUITE = """
import refpca.testing
from tests.checking.mutants import Sound

class Mine(Sound):
    def _noise(self, dropped):
        return dropped.sum()

@refpca.testing.pca_checks(Mine, known_failures=KNOWN, core=True)
def test_mine(check):
    check()
"""


def pytest_in(folder, *arguments):
    line = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", *arguments]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)
    return dict(re.findall(r"\[(\S+)\] ([A-Z]+)", done.stdout)), done


@pytest.mark.parametrize("mode", ["prepend", "importlib"])
def test_each_check_is_a_test_and_a_known_failure_that_passes_is_reported(mode, tmp_path):
    known = {"noise-variance/iris*": "it sums them", "mean/iris": "fixed long ago"}
    (tmp_path / "test_mine.py").write_text(SUITE.replace("KNOWN", repr(known)))

    outcomes, done = pytest_in(tmp_path, f"--import-mode={mode}", "-k", "/iris] or known or /tall]")

    assert outcomes["variances/iris"] == outcomes["known:noise-variance/iris*"] == "PASSED"
    assert outcomes["noise-variance/iris"] == "XFAIL"
    assert outcomes["noise-variance/tall"] == outcomes["known:mean/iris"] == "FAILED"
    assert "mean/iris no longer fails" in done.stdout
    assert "np.testing.assert_allclose" in done.stdout


def test_a_known_failure_that_names_no_test_is_an_error():
    with pytest.raises(refpca.InputError, match="matches no test"):
        pca_checks(adapter_of("Sound"), known_failures={"varience/*": "misspelt"})


def test_a_subject_that_shows_no_pca_does_not_get_a_green_suite():
    with pytest.raises(refpca.InputError, match="too few"):
        pca_checks(adapter_of("Sound", outputs={"mean": "model.mean_"}))


def test_the_search_finds_nothing_in_a_sound_pca():
    worst = worst_input(adapter_of("Sound"), accuracy="svd", examples=40)
    assert (worst.failed, worst.script) == (False, None)
    assert 0 < worst.ratio <= 30


def test_the_search_finds_a_fault_and_gives_its_script(tmp_path):
    worst = worst_input(adapter_of("DividesByNWhenTall"), examples=60)
    assert worst.failed
    assert len(worst.X) >= 10 * worst.X.shape[1]
    assert "AssertionError" in run_script(worst.script, tmp_path).stderr


@pytest.mark.slow
def test_the_example_project_passes_with_its_known_failures():
    outcomes, done = pytest_in(ROOT / "examples/library")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "XFAIL" in outcomes.values()


BEHIND = """
import warnings
import refpca.testing
from tests.checking.mutants import WhitensTheCovariance

class Forgetful(WhitensTheCovariance):
    def inverse_transform(self, T):
        return T @ self.components_ + self.mean_

class Dated(WhitensTheCovariance):
    def fit(self, X):
        warnings.warn("this goes soon", DeprecationWarning)
        return super().fit(X)

def suite(subject):
    @refpca.testing.pca_checks(subject, known_failures={"whitened-model/*": "known"})
    def test(check):
        check()
    return test

test_before, test_after = suite(Dated), suite(Forgetful)
"""


def test_neither_a_fault_behind_a_known_one_nor_a_warning_passes_in_silence(tmp_path):
    (tmp_path / "test_mine.py").write_text(BEHIND)
    chosen = "whitened-model/wine] or [mean/wine]"
    done = pytest_in(tmp_path, "-k", chosen, "-W", "error::DeprecationWarning:test_mine")[1]
    assert set(re.findall(r"::test_(\w+)\[(\S+)/wine\] ([A-Z]+)", done.stdout)) == {
        ("before", "whitened-model", "XFAIL"), ("before", "mean", "FAILED"),
        ("after", "whitened-model", "FAILED"), ("after", "mean", "PASSED"),
    }  # fmt: skip
    assert "DeprecationWarning: this goes soon" in done.stdout


@pytest.mark.slow
def test_coverage_counts_the_subjects_lines(tmp_path):
    for name in ("tinypca.py", "test_tinypca.py"):
        (tmp_path / name).write_text((ROOT / "examples/library" / name).read_text())
    done = pytest_in(tmp_path, "--cov=tinypca", "--cov-branch", "-k", "scores/wine")[1]
    assert re.search(r"tinypca.py .* 100%", done.stdout), done.stdout

"""Nothing is graded on a machine that is unsafe, or on which right work fails."""

import sys
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from refpca.core.errors import InputError
from refpca.engine.launch import Isolation, Launcher
from refpca.grading import self_test
from refpca.grading.classroom.intake import submissions_in
from refpca.grading.classroom.run import grade_all
from refpca.grading.readiness import require_confinement
from refpca.grading.rules import Rules
from tests.support import RIGHT, pca_with


@pytest.fixture
def two(tmp_path):
    for name in ("ada.py", "bo.py"):
        (tmp_path / name).write_text(RIGHT)
    return list(submissions_in([tmp_path], single=False))


def never(index, result):
    pytest.fail("a submission was graded")


def test_a_class_that_cannot_be_confined_is_not_run_and_one_file_is(two):
    with closing(Launcher(without=["landlock", "user"])) as bare:
        with pytest.raises(InputError, match="--no-isolation"):
            grade_all(two, Rules(), bare, on_result=never)
        assert grade_all(two[:1], Rules(), bare).results[0].verdict == "correct"


def test_a_class_is_graded_unconfined_when_that_is_asked_for(two):
    with closing(Launcher(isolate=False)) as plain:
        assert [r.score for r in grade_all(two, Rules(), plain, jobs=1).results] == [100, 100]


@pytest.mark.skipif(sys.platform != "linux", reason="isolation is for Linux")
def test_another_user_confines_only_a_class_that_is_private():
    launcher = SimpleNamespace(isolate=True, isolation=Isolation(other_user=True))
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        require_confinement(launcher, [Path(name)])
        Path(name).chmod(0o755)
        with pytest.raises(InputError, match="chmod go-rwx"):
            require_confinement(launcher, [Path(name)])


@pytest.mark.parametrize("library", self_test.LIBRARIES)
def test_each_right_pca_passes_here(launcher, library):
    assert self_test.failure_of_right_pca(library, launcher.start) is None


@pytest.mark.parametrize(
    ("variances", "said"),
    [("__import__('os')._exit(1)", "ProcessLost"), ("[12.5, 51.0]", "wrong numbers")],
)
def test_nothing_is_graded_where_a_right_pca_fails(two, launcher, monkeypatch, variances, said):
    monkeypatch.setitem(self_test.LIBRARIES, "numpy", ("", variances))
    with pytest.raises(InputError, match=f"known to be right fails.*{said}"):
        grade_all(two[:1], Rules(), launcher, on_result=never)


def test_a_crash_is_for_review_if_right_work_fails_with_the_same_library(grade, monkeypatch):
    source = pca_with(top="import pandas as pd", before="pd.DataFrame(X); 1 / 0")
    assert grade(source).verdict == "broken"
    monkeypatch.setitem(self_test.LIBRARIES, "pandas", ("", "1 / 0"))
    assert "a right PCA that uses pandas fails" in grade(source).reason
    assert grade(pca_with(before="1 / 0")).verdict == "broken"

"""The machine never costs a student points."""

import os
import signal
import sys
from contextlib import closing

import pytest

from refpca.engine import launch, process
from refpca.engine.launch import Launcher
from refpca.grading.judge import judge
from refpca.grading.rules import Rules
from tests.support import RIGHT, pca_with

SPINS = pca_with(before="while True: pass")


@pytest.fixture(scope="module", params=[True, False], ids=["isolated", "plain"])
def graded(request):
    with closing(Launcher(isolate=request.param)) as launcher:
        yield lambda source, **rules: judge(
            "w", {"w.py": f"import numpy as np\n{source}".encode()}, Rules(**rules), launcher.start
        )


def test_time_off_the_processor_does_not_count(graded):
    source = pca_with(before="import time; time.sleep(0.4 * (len(X) == 120))")
    assert graded(source, seconds=0.2).verdict == "correct"


def test_time_on_the_processor_counts_in_any_thread(graded):
    before = """
        from concurrent.futures import ThreadPoolExecutor
        if len(X) == 120:
            ThreadPoolExecutor().submit(exec, "while True: pass").result()
    """
    result = graded(pca_with(before=before), seconds=0.15)
    assert (result.verdict, result.problems[0].summary) == (
        "wrong",
        "It stops with TimeLimit: no answer within 0.15 s of CPU time",
    )


def test_passing_the_wall_clock_limit_is_for_review(grade, monkeypatch):
    monkeypatch.setattr(process, "_WALL_SECONDS", 0)
    result = grade(pca_with(before="import time; time.sleep(99 * (len(X) == 120))"), seconds=0.1)
    assert (result.verdict, result.score) == ("review", None)
    assert "the machine is too busy" in result.reason


@pytest.mark.skipif(sys.platform != "linux", reason="needs the fork server")
def test_a_process_that_the_system_kills_is_for_review(grade, monkeypatch):
    real_clock = launch.cpu_clock

    def killing_clock(pid):
        clock = real_clock(pid)

        def read():
            if clock() > 0.2:
                os.kill(pid, signal.SIGKILL)
            return clock()

        return read

    monkeypatch.setattr(launch, "cpu_clock", killing_clock)
    result = grade(SPINS)
    assert result.verdict == "review"
    assert "the system ended its process" in result.reason


def test_needing_a_missing_package_on_some_inputs_is_for_review(grade):
    result = grade(pca_with(before="if len(X) == 120: import a_package_for_tall_data"))
    assert result.verdict == "review"
    assert "a_package_for_tall_data" in result.reason


def test_a_worker_runs_this_refpca_and_no_other_on_the_path(tmp_path, monkeypatch):
    (tmp_path / "refpca").mkdir()
    (tmp_path / "refpca/__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    with closing(Launcher()) as launcher:
        assert judge("w", {"w.py": RIGHT.encode()}, Rules(), launcher.start).verdict == "correct"

"""What honest work needs is there under the lockdown."""

import sys
from contextlib import closing

import pytest

from refpca.engine.launch import Launcher
from refpca.grading.judge import judge
from refpca.grading.rules import Rules
from tests.support import pca_with

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="isolation is for Linux")


@pytest.mark.parametrize(
    "pool",
    [
        "from multiprocessing.pool import ThreadPool as Pool",
        "from multiprocessing.dummy import Pool",
        "from concurrent.futures import ThreadPoolExecutor as Pool",
    ],
)
def test_a_pool_of_threads_works(grade, pool):
    before = "with Pool(2) as pool: X = np.array(list(pool.map(np.negative, -X)))"
    assert grade(pca_with(top=pool, before=before)).verdict == "correct"


def test_a_thread_for_each_of_many_cores_fits_in_the_memory_limit(grade):
    before = """
        if len(X) == 24:
            from concurrent.futures import ThreadPoolExecutor
            from threading import Barrier
            together = Barrier(128, timeout=20)
            with ThreadPoolExecutor(128) as pool:
                list(pool.map(lambda _: (np.ones(999), together.wait()), range(128)))
    """
    assert grade(pca_with(before=before)).verdict == "correct"


def test_it_may_choose_its_own_cores_as_openmp_does(grade):
    before = "import os; os.sched_setaffinity(0, os.sched_getaffinity(0))"
    assert grade(pca_with(before=before)).verdict == "correct"


def test_a_frame_with_named_columns_fits_in_the_memory_limit(grade):
    before = "X = pd.DataFrame(X, columns=[f'x{j}' for j in range(X.shape[1])]).to_numpy()"
    assert grade(pca_with(top="import pandas as pd", before=before)).verdict == "correct"


def test_packages_in_a_target_folder_are_readable_and_nothing_else_in_it(tmp_path, monkeypatch):
    for name, text in {
        "course/__init__.py": "from course.tools import same",
        "course/tools.py": "def same(X): return X",
        "course-1.dist-info/RECORD": "course/__init__.py,,\ncourse/tools.py,,\n../../bin/course,,",
        "classmate.py": "",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)

    with closing(Launcher()) as launcher:
        if not launcher.isolation.files:
            pytest.skip("needs Landlock")

        def graded(before):
            source = pca_with(top="import course, numpy as np", before=before)
            return judge("w", {"w.py": source.encode()}, Rules(), launcher.start)

        assert graded("X = course.same(X)").verdict == "correct"
        reads = f"import io; X = X + len(io.FileIO({str(tmp_path / 'classmate.py')!r}).readall())"
        assert "PermissionError" in graded(reads).reason

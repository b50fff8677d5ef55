import sys
from contextlib import closing

import pytest

from refpca.engine.launch import Launcher
from refpca.grading.judge import judge
from refpca.grading.rules import Rules
from refpca.worker.preload import preloadable
from tests.support import pca_with


def test_any_name_from_a_slow_package_loads_the_package():
    names = ["sklearn.base.BaseEstimator", "scipy.sparse.linalg.eigsh", "numpy.linalg"]
    assert preloadable(names) == [
        "scipy", "scipy.sparse", "scipy.sparse.linalg", "sklearn", "sklearn.base",
    ]  # fmt: skip


def test_a_module_that_changes_others_or_runs_a_program_is_never_preloaded():
    names = ["sklearn.experimental.enable_iterative_imputer", "scipy.__main__", "pandas_ta", "this"]
    assert preloadable(names) == ["scipy", "sklearn"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs the fork server")
def test_what_one_submission_imported_is_ready_for_the_next():
    first = pca_with(top="from scipy import special", before="special.erf(0)")
    second = pca_with(before="import sys; assert 'scipy.special' in sys.modules")
    with closing(Launcher()) as launcher:
        results = [
            judge("w", {"w.py": f"import numpy as np\n{source}".encode()}, Rules(), launcher.start)
            for source in (second, first, second)
        ]
    assert [result.verdict == "correct" for result in results] == [False, True, True]


@pytest.mark.parametrize(
    ("before", "library"),
    [
        ("X = X.to_numpy()", "pandas"),
        ("from scipy import special; special.erf(0)", "scipy.special"),
    ],
)
def test_a_library_that_no_top_level_import_names_is_preloaded_too(launcher, before, library):
    asked = []

    def start(libraries):
        asked.append(libraries)
        return launcher.start(libraries)

    source = pca_with(top="import numpy as np", before=before)
    assert judge("w", {"w.py": source.encode()}, Rules(), start).verdict == "correct"
    assert library in asked[-1]

import json
import os
import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import psutil
import pytest

from refpca.spec import vectors
from refpca.spec.cases.library import library_cases
from tests.support import ROOT, command, is_gone, run_script, wait_for

ONE_PASS = """
import numpy as np
print("loading")

def pca(X, k, message=""):
    if len(X) == 2:
        raise_it = {}[message]
    X = np.asarray(X, dtype=float)
    n, m = len(X), X.mean(axis=0)
    w, V = np.linalg.eigh((X.T @ X - n * np.outer(m, m)) / (n - 1))
    variances, components = w[::-1][:k], V.T[::-1][:k]
    return components, variances
"""


def test_one_run_writes_every_format_and_keeps_the_subjects_words_as_text(tmp_path):
    (tmp_path / "my-lib.py").write_text(ONE_PASS)
    files = ["--save=a/s.json", "--junit=j.xml", "--html=p.html", "--scripts=bugs", "--json"]
    done = command("check", "my-lib.py:pca", "message=<b>\x1b", "--core", *files, cwd=tmp_path)

    assert done.returncode == 1
    assert done.stdout == (tmp_path / "a/s.json").read_text()
    (result,) = json.loads(done.stdout)["results"]
    assert [mistake["id"] for mistake in result["mistakes"]] == ["one-pass-covariance"]
    assert result["versions"]["numpy"] == np.__version__
    assert result["versions"]["blas"]

    suite = ElementTree.parse(tmp_path / "j.xml").find("testsuite")
    assert int(suite.get("tests")) == len(result["checks"])
    assert int(suite.get("failures")) == sum(c["status"] == "fail" for c in result["checks"])
    page = (tmp_path / "p.html").read_text()
    assert "&lt;b&gt;" in page
    assert "<b>" not in page
    scripts = sorted((tmp_path / "bugs").glob("*.py"))
    assert len(scripts) == len(result["failures"])
    code = scripts[0].read_text().replace("my-lib.py", str(tmp_path / "my-lib.py"))
    assert "AssertionError" in run_script(code, tmp_path).stderr


def test_a_setting_that_is_not_a_pair_is_a_wrong_call():
    done = command("check", "sklearn", "full")
    assert (done.returncode, done.stdout) == (2, "")
    assert "name=value" in done.stderr


def test_the_vectors_hold_each_case_exactly_with_its_truth(tmp_path):
    paths = vectors.write(tmp_path)
    assert [path.stem for path in paths] == list(library_cases())
    for path in paths:
        vector = json.loads(path.read_text())
        X = np.array(vector["X"], dtype=vector["dtype"])
        assert X.tobytes() == library_cases()[path.stem].X.tobytes()
        if X.size < 1000:
            exact = np.array([[Fraction(value) for value in row] for row in vector["X"]])
            total = np.sum((exact - exact.sum(axis=0) / len(X)) ** 2) / (len(X) - 1)
            assert abs(sum(map(Fraction, vector["variances"])) - total) <= total / 10**29
    tie = json.loads((tmp_path / "tie.json").read_text())
    assert tie["clusters"] == [[0], [1, 2], [3], [4]]
    assert np.array(tie["components"], dtype=float) ** 2 @ np.ones(5) == pytest.approx(1)


@pytest.mark.slow
def test_a_subject_that_hangs_does_not_outlive_a_killed_command(tmp_path):
    (tmp_path / "hangs.py").write_text(
        "import time\ndef pca(X, k):\n    open('called', 'w')\n    time.sleep(60)"
    )
    line = [sys.executable, "-m", "refpca", "check", "hangs.py:pca"]
    with subprocess.Popen(
        line, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}
    ) as process:
        assert wait_for((tmp_path / "called").exists, 60)
        (subject,) = psutil.Process(process.pid).children()
        process.kill()
    assert wait_for(lambda: is_gone(subject), 10)

import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

from refpca.grading.classroom.gradescope import results_json
from refpca.grading.rules import Rules
from tests.support import RIGHT, WRONG, command, pca_with

VISIBILITY = {"visible", "hidden", "after_due_date", "after_published"}
MEMORY = 768 * 2**20


def assert_meets_the_specification(results):
    assert results.keys() <= {
        "score",
        "output",
        "output_format",
        "visibility",
        "stdout_visibility",
        "tests",
        "extra_data",
    }
    assert isinstance(results["score"], float)
    assert results["output_format"] == "text"
    assert {results["visibility"], results["stdout_visibility"]} <= VISIBILITY
    for test in results["tests"]:
        assert test.keys() <= {
            "name",
            "score",
            "max_score",
            "status",
            "output",
            "output_format",
            "visibility",
        }
        assert test["status"] in ("passed", "failed")
        assert test["visibility"] in VISIBILITY


def seen_by_student(results):
    tests = [test for test in results["tests"] if test["visibility"] != "hidden"]
    return json.dumps([results["output"], tests])


@pytest.mark.parametrize("reveal", ["all", "mistakes", "score"])
def test_students_see_only_what_the_assignment_reveals(grade, reveal):
    results = results_json(grade(WRONG), Rules(reveal=reveal))
    assert_meets_the_specification(results)
    seen = seen_by_student(results)
    assert ("unsorted" in seen, "On X =" in seen) == (reveal != "score", reveal == "all")


def test_a_hidden_input_cannot_be_read_from_an_error_message(grade):
    result = grade(pca_with(before="if k == 4: raise KeyError(f'leak {X}')"))
    # The line of source, which is shown, has "leak {X}".
    assert "leak [[" in seen_by_student(results_json(result, Rules()))
    assert "leak [[" not in seen_by_student(results_json(result, Rules(reveal="mistakes")))


def test_a_review_says_that_its_zero_is_not_a_grade(grade):
    assert "NOT GRADED YET" in results_json(grade(pca_with(after="return w")), Rules())["output"]


def python_3_10():
    versions = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    found = next(versions.glob("3.10*/bin/python3.10"), None) or shutil.which("python3.10")
    assert found, "Gradescope's Python is 3.10, and this test needs it"
    return Path(found)


def peak_memory(line, environment):
    """Run it, and return the most that its processes held together."""

    def held(pid):
        try:
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text().split()
            children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            return 1024 * int(rollup[rollup.index("Pss:") + 1]) + sum(map(held, children))
        except (OSError, ValueError):
            return 0

    peak = 0
    with subprocess.Popen(line, env=environment) as process:
        while process.poll() is None:
            peak = max(peak, held(process.pid))
    assert process.returncode == 0
    return peak


@pytest.mark.slow
def test_the_real_scripts_run_under_python_3_10_in_768_mb(tmp_path):
    command("init", tmp_path)
    assert (
        command("gradescope", tmp_path / "assignment.toml", "--out", tmp_path / "a.zip").returncode
        == 0
    )
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        with zipfile.ZipFile(tmp_path / "a.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            archive.extractall(root / "source")
        (root / "bin").mkdir()
        (root / "bin/python3").symlink_to(python_3_10().resolve())
        environment = os.environ | {
            "AUTOGRADER_ROOT": name,
            "PATH": f"{root / 'bin'}:{os.environ['PATH']}",
        }
        subprocess.run(
            ["bash", root / "source/setup.sh"], env=environment, check=True, capture_output=True
        )
        assert (root / "venv/lib/python3.10").is_dir()

        (root / "submission").mkdir()
        heavy = "import pandas, sklearn.preprocessing\n" + RIGHT.replace(
            "X - X", "pandas.DataFrame(sklearn.preprocessing.scale(X)).values - 0 * X"
        )
        greedy = "import numpy as np\n" + pca_with(
            before="hoard = []\nwhile True: hoard.append(np.ones(2**20))"
        )
        for source, verdict in ((heavy, "correct"), (WRONG, "wrong"), (greedy, "broken")):
            (root / "submission/pca.py").write_text(source)
            assert peak_memory(["bash", root / "source/run_autograder"], environment) < MEMORY
            results = json.loads((root / "results/results.json").read_text())
            assert_meets_the_specification(results)
            assert results["extra_data"]["verdict"] == verdict

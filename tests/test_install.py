"""refpca as a stranger gets it: installed, and used outside the checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import uv

from tests.support import ROOT

pytestmark = pytest.mark.slow


def run(*line, cwd, status=0):
    # PYTHONPATH could put the checkout ahead of the install.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        list(map(str, line)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_every_kind_of_user_can_work_from_an_install(source, tmp_path):
    installer, home = uv.find_uv_bin(), tmp_path / "home"
    if source == "wheel":
        run(
            installer,
            "build",
            "--python",
            sys.executable,
            "--out-dir",
            tmp_path,
            ROOT,
            cwd=tmp_path,
        )
        (package,) = tmp_path.glob("*.whl")
    else:
        clone = tmp_path / "clone"
        shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
        for step in (["init"], ["add", "."], [*identity, "commit", "-m", "All"]):
            run("git", *step, cwd=clone)
        package = f"git+{clone.as_uri()}"
    run(installer, "venv", "--python", sys.executable, tmp_path / "env", cwd=tmp_path)
    run(installer, "pip", "install", "--python", tmp_path / "env", package, cwd=tmp_path)
    (home / "class").mkdir(parents=True)
    for name in ("right.py", "wrong.py"):
        shutil.copy(ROOT / "examples" / name, home / "class")
    (home / "data.csv").write_text("a;b\n1,5;2\n2;3\n4;1\n")
    refpca = tmp_path / "env/bin/refpca"

    run(refpca, "init", "hw", cwd=home)
    graded = ("class", "--assignment", "hw/assignment.toml", "--out", "grades")
    assert "1 correct, 1 wrong" in run(refpca, "grade", *graded, cwd=home, status=1)
    run(refpca, "gradescope", "hw/assignment.toml", "--out", "autograder.zip", cwd=home)
    checked = ("sklearn", "svd_solver=full", "--core", "--html", "check.html", "--json")
    assert (
        json.loads(run(refpca, "check", *checked, cwd=home))["results"][0]["verdict"] == "correct"
    )
    assert "Used 3 rows" in run(
        refpca, "solve", "data.csv", "--digits", "20", "--out", "pca", cwd=home
    )
    assert sorted(path.name for path in home.iterdir()) == [
        ".refpca-written", "autograder.zip", "check.html", "class", "data.csv", "grades", "hw",
        "pca",
    ]  # fmt: skip

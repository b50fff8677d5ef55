"""The example course, from `init` to the gradebook, as an instructor runs it."""

import csv
import json
import shutil
import zipfile

import pytest

from tests.support import ROOT, command


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.slow
def test_the_example_course_goes_from_its_solution_to_a_filled_gradebook(tmp_path):
    shutil.copytree(ROOT / "examples/course", tmp_path, dirs_exist_ok=True)
    made = command("init", "hw3", "--from", "solution.py", "--starter", "starter.py", cwd=tmp_path)
    assert made.returncode == 0, made.stdout
    assert "project: 25 points" in made.stdout
    assert "eigh" not in (tmp_path / "hw3/assignment.toml").read_text()

    line = "grade submissions --assignment hw3/assignment.toml --out grades --gradebook export.csv"
    assert command(*line.split(), cwd=tmp_path).returncode == 1
    out = tmp_path / "grades"
    filled = [row["Homework 3 (77)"] for row in rows(out / "gradebook.csv")]
    assert filled == ["20.00", "20.00", "15.00", "10.00"]
    functions = ("center", "principal_axes", "project", "reconstruct")
    assert [
        [row[each] for each in (*functions, "mistakes")] for row in rows(out / "grades.csv")
    ] == [
        ["25", "25", "25", "25", ""],
        ["25", "0", "25", "25", "unsorted"],
        ["25", "25", "0", "0", "uncentered-projection"],
    ]
    assert len(zipfile.ZipFile(out / "feedback.zip").namelist()) == 3
    late = json.loads((out / "report.json").read_text())["results"][2]
    assert late["problems"][0]["summary"] == "reconstruct is not written yet."

import csv
import json
import os
import pty
import shutil
import signal
import subprocess
import sys

import pytest

import refpca
from refpca.cli.glossary import entries
from refpca.grading.classroom import store
from refpca.grading.classroom.grader import Job
from refpca.grading.rules import Rules
from tests.support import RIGHT, ROOT, WRONG, command, pca_with, wait_for, write_zip


def strict_json(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def test_the_exit_status_says_whether_all_is_correct(run):
    right, wrong = (run("grade", ROOT / "examples" / name) for name in ("right.py", "wrong.py"))
    assert (right.returncode, wrong.returncode) == (0, 1)
    assert "correct, 100 / 100" in right.stdout
    assert "[unsorted]" in wrong.stdout


def test_json_is_the_only_output_and_is_what_the_function_returns(tmp_path):
    noisy = pca_with(
        top="import os, numpy as np", after="os.write(1, b'noise')\nreturn T * np.nan, W"
    )
    (tmp_path / "a.py").write_text(noisy)
    report = strict_json(command("grade", tmp_path / "a.py", "--json", "--no-fixes").stdout)
    (result,) = report["results"]
    assert (report["format"], result["source"], result["verdict"]) == (1, "a.py", "wrong")
    assert any(check["ratio"] is None and check["status"] == "fail" for check in result["checks"])
    returned = refpca.grade(tmp_path / "a.py", fixes=False).results
    assert returned == report["results"]
    assert returned[0].checks[0].law == result["checks"][0]["law"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grade", "absent.py"], "no file or folder absent.py"),
        (["grade", ROOT / "README.md"], "not a .py, .ipynb"),
        (["grade", ROOT / "examples", "--timeout", "0"], "timeout"),
        (["grade", ROOT / "examples", "--assignment", "absent.toml"], "absent.toml: No such file"),
        (["grade", ROOT / "examples", "--gradebook", "g.csv"], "needs --out"),
        (["explain", "unsortd"], "did you mean 'unsorted'"),
        (["golden", "verify", "absent"], "No such file"),
    ],
)
def test_a_wrong_call_exits_2_and_names_the_cause(run, arguments, message):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_help_and_import_do_not_load_numpy():
    done = command("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "refpca.cli" in imported
    assert "numpy" not in imported


def test_explain_knows_every_law_and_case_in_a_report(run, grade):
    known = {entry.name for entry in entries()} | {"all"}
    assert {word for check in grade(RIGHT).checks for word in (check.law, check.case)} <= known
    assert "vectors[:, order]" in " ".join(run("explain", "unsorted").stdout.split())


def test_golden_verify_fails_on_one_changed_digit(run, tmp_path):
    assert run("golden", "write", tmp_path).returncode == 0
    path = tmp_path / "iris-fisher-raw.json"
    assert path.read_text() == (ROOT / "golden" / path.name).read_text()
    path.write_text(path.read_text().replace("796408468077", "796408468078"))
    done = run("golden", "verify", tmp_path)
    assert done.returncode == 1
    assert "variances[0]" in done.stdout


def test_init_gives_a_starter_that_can_be_completed_and_never_overwrites(run, tmp_path):
    run("init", tmp_path)
    starter, assignment = tmp_path / "pca.py", tmp_path / "assignment.toml"
    assert "broken" in run("grade", starter, "--assignment", assignment).stdout
    body = pca_with().partition("def pca(X, k):\n")[2]
    starter.write_text(
        starter.read_text().replace('    raise NotImplementedError("write your PCA here")', body)
    )
    assert "100 / 100" in run("grade", starter, "--assignment", assignment).stdout
    assert run("init", tmp_path).returncode == 2
    assert body in starter.read_text()


def test_a_class_goes_from_a_canvas_zip_to_a_filled_gradebook(tmp_path):
    work = {
        "ana_1_11_pca.py": RIGHT,
        "bo_2_12_pca.py": WRONG,
        "cy_3_13_pca.py": "def pca(X, k):\n    import os; os._exit(9)",
        "di_4_14_report.pdf": "",
        "ed_5_15_pca.py": "x = " + "1 + " * 3000 + "1",
        "flo_6_16_work.zip": "not a zip",
    }
    (tmp_path / "export.csv").write_text(
        "Student,ID,Section,PCA (7)\n" + "".join(f"S{i},{i},A,\n" for i in (1, 2, 3, 4, 9))
    )
    done = command(
        "grade",
        write_zip(tmp_path / "s.zip", work),
        "--out",
        "out",
        "--gradebook",
        "export.csv",
        cwd=tmp_path,
    )

    def column(file, name):
        return [
            row[name]
            for row in csv.DictReader((tmp_path / "out" / file).read_text("utf-8-sig").splitlines())
        ]

    assert done.returncode == 1
    assert column("grades.csv", "verdict")[:4] == ["correct", "wrong", "broken", "review"]
    assert column("grades.csv", "components")[:2] == ["39", "0"]
    assert column("gradebook.csv", "PCA (7)") == ["100.00", "61.00", "0.00", "", ""]
    assert "ed_5; flo_6" in done.stderr
    assert "S9" in done.stderr
    assert len(strict_json((tmp_path / "out/report.json").read_text())["results"]) == 6
    assert len(list((tmp_path / "out/feedback").iterdir())) == 6


@pytest.mark.slow
def test_only_what_changed_is_regraded(run, tmp_path):
    (tmp_path / "class").mkdir()
    for name in "abc":
        (tmp_path / f"class/{name}.py").write_text(RIGHT)
    (tmp_path / "a.toml").write_text("points = 10")

    def regrade():
        done = run("grade", "class", "--out", "out", "--assignment", "a.toml", "--jobs", 1)
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    assert "unchanged" not in regrade()
    (tmp_path / "class/b.py").write_text(WRONG)
    assert "(2 unchanged since the last run): 2 correct, 1 wrong" in regrade()
    (tmp_path / "a.toml").write_text("points = 20")
    assert "unchanged" not in regrade()


def test_a_saved_result_is_named_by_refpcas_code_and_not_by_its_place(tmp_path, monkeypatch):
    def name():
        return store.Store(tmp_path, Rules(), isolate=True).name_for(Job("a", None, {}, ()))

    here = name()
    copy = shutil.copytree(store.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(store, "PACKAGE", copy)
    assert name() == here
    with (copy / "grading/judge.py").open("a") as source:
        source.write("# changed\n")
    assert name() != here


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_and_a_terminal_shows_progress(run, tmp_path, stop):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/a.py").write_text(RIGHT)
    (tmp_path / "class/z.py").write_text("def pca(X, k):\n    while True: pass")
    line = ["grade", "class", "--out", "out", "--jobs", "1"]
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "refpca", *line],
        cwd=tmp_path,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        os.close(terminal)  # or reading would wait for ever, if the run ends early
        wait_for(lambda: b"1/2" in os.read(screen, 2**16))
        running.send_signal(stop)
    os.close(screen)
    assert running.returncode == (130 if stop == signal.SIGINT else -stop)

    (tmp_path / "class/z.py").write_text("")
    assert "(1 unchanged since the last run)" in run(*line).stdout


def test_a_review_is_settled_for_one_student_and_nobody_loses_a_grade(run, tmp_path):
    (tmp_path / "class").mkdir()
    unsure = pca_with(top="import numpy as np", before='"X must already be centered."')
    for name, source in {
        "a": unsure.replace(" - X.mean(axis=0)", ""),
        "b": WRONG,
        "c": RIGHT,
    }.items():
        (tmp_path / f"class/{name}.py").write_text(source)
    settings = '[students."a.py"]\ninput_centered = true\n[students."z.py"]\nentry = "f"\n'
    (tmp_path / "hw.toml").write_text(settings)

    before = run("grade", "class", "--out", "class/out", "--jobs", 1, "--no-fixes")
    alone = run("grade", "class/a.py", "--out", "class/out")
    after = run("grade", "class", "--out", "class/out", "--assignment", "hw.toml", "--no-fixes")

    assert "1 correct, 1 wrong, 1 review" in before.stdout
    assert (alone.returncode, "grades of 2 other students" in alone.stderr) == (2, True)
    assert "(2 unchanged since the last run): 2 correct, 1 wrong" in after.stdout
    assert "with no submission (1): z.py" in after.stderr


def test_the_autograder_is_never_written_over_the_assignment(run, tmp_path):
    (tmp_path / "hw.toml").write_text("points = 5")
    assert run("gradescope", "hw.toml", "--out", "hw.toml").returncode == 2
    assert (tmp_path / "hw.toml").read_text() == "points = 5"


def test_a_verdict_is_explained(run):
    assert "a person must look" in run("explain", "review").stdout

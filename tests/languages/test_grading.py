"""Whole grades of Octave and R."""

import json
import shutil
import subprocess
import zipfile

import pytest

from refpca.engine.launch import Launcher
from refpca.grading.judge import judge
from refpca.grading.rules import Rules
from tests.languages.support import SUBMISSIONS, files_of, in_each_language, octave, pca_in, r
from tests.support import command, named, write_zip

EXPECTED = json.loads((SUBMISSIONS / "expected.json").read_text())


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=r if ".R" in name else octave) for name in EXPECTED]
)
def test_each_submission_gets_its_verdict_and_mistakes(grade, name):
    result = grade(files_of(name))
    assert {"verdict": result.verdict, "mistakes": named(result)} == EXPECTED[name]
    said = [result.reason, *result.remarks, *(each.call for each in result.readings)]
    said += [*result.not_judged, *(each.label for each in result.readings)]
    said += [f"{each.hint} {each.example.code}" for each in result.mistakes]
    assert not any(word in str(said) for word in ("np.", "Error", "result[0]", "True", "False"))


@in_each_language
@pytest.mark.parametrize("name", ["typo", "syntax"])
def test_an_error_shows_the_students_own_line(grade, suffix, name):
    place = grade(files_of(f"{name}.{suffix}")).place
    assert (place.file, place.line, "svd(" in place.text) == (f"{name}.{suffix}", 3, True)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        pytest.param("script.m", "is a script (script.m, line 2)", marks=octave),
        pytest.param("matlab_function.m", "Octave has no function maxk", marks=octave),
        pytest.param("matlab_option.m", "MATLAB may accept", marks=octave),
        pytest.param("package.R", "not installed: notInstalled", marks=r),
        pytest.param("global.R", "n is set by the script", marks=r),
    ],
)
def test_a_review_gives_its_reason(grade, name, reason):
    assert reason in grade(files_of(name)).reason


@pytest.mark.parametrize(
    ("suffix", "statement", "verdict"),
    [
        pytest.param("m", "T = W * Xc * Xc;", "broken", marks=octave),
        pytest.param("m", "T = T(0, 1);", "broken", marks=octave),
        pytest.param("m", "T = pca(X, k);", "broken", marks=octave),
        pytest.param("m", "T = T - magic(37);", "review", marks=octave),
        pytest.param("R", "T <- W %*% Xc %*% Xc", "broken", marks=r),
        pytest.param("R", "T <- T - mean[1]", "broken", marks=r),
        pytest.param("R", "C <- cov(X); T <- C$vectors", "broken", marks=r),
        pytest.param("R", "ones <- diag(1500)[, 1:3]\nT <- ones %*% T", "review", marks=r),
        pytest.param("R", "C <- cov(X); T <- X[, 'height']", "review", marks=r),
    ],
)
def test_a_crash_is_its_own_unless_it_may_be_for_other_data(grade, suffix, statement, verdict):
    assert grade(pca_in(suffix, after=statement)).verdict == verdict


@pytest.mark.parametrize("_", [pytest.param(None, marks=octave)])
def test_a_mismatch_with_an_argument_that_refpca_guessed_is_not_its_own(grade, _):
    source = """function Z = pca(X, samples, k)
        X = X - mean(X, 2); [V, ~] = eigs(X * X' ./ (samples - 1), k); Z = V' * X;"""
    assert grade({"pca.m": source}).verdict in ("correct", "review")


@in_each_language
def test_the_lines_to_paste_print_what_the_example_shows(grade, suffix, tmp_path):
    files = pca_in(suffix, after={"m": "T = X * W;", "R": "T <- X %*% W"}[suffix])
    example = grade(files).mistakes[0].example
    script = tmp_path / f"pasted.{suffix}"
    script.write_text(f"1;\n{files[f'pca.{suffix}']}{example.code}\n")
    line = [{"m": "octave-cli", "R": "Rscript"}[suffix], script]
    printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    shown = [float(each.split()[-1]) for each in printed.splitlines()[-len(example.got) :]]
    assert shown == pytest.approx([row[0] for row in example.got], abs=1e-3)


@in_each_language
def test_a_ban_holds_for_the_students_own_calls_only(grade, suffix):
    assert "calls svd" in grade(pca_in(suffix), banned=("svd",)).problems[0].summary
    # Each is called by the function that takes the means.
    assert grade(pca_in(suffix), banned=("sum", "colMeans")).verdict == "correct"


@pytest.mark.parametrize("_", [pytest.param(None, marks=octave)])
def test_octaves_optimizers_are_there_for_code_that_names_one(grade, _):
    assert grade(pca_in("m", "k = round(fzero(@(x) x - k, 0));")).verdict == "correct"


@pytest.mark.parametrize("_", [pytest.param(None, marks=octave)])
def test_octave_finds_the_code_without_listing_its_working_folder(grade, _):
    files = pca_in("m", "cd('/usr/share'); helper();") | {"helper.m": "function helper()\nend"}
    assert grade(files).verdict == "correct"


@pytest.mark.parametrize("_", [pytest.param(None, marks=r)])
def test_a_slot_is_named_as_r_names_it(grade, _):
    assert "result@axes" in str(grade(files_of("s4.R")).readings[0].outputs)


@in_each_language
def test_without_a_sandbox_the_result_is_the_same(grade, suffix):
    noisy = {
        "m": "fputs(stderr, blanks(1e5)); fclose('all'); T = X * W;",
        "R": "write(strrep('x', 1e5), stderr()); closeAllConnections(); T <- X %*% W",
    }
    files = {name: text.encode() for name, text in pca_in(suffix, after=noisy[suffix]).items()}
    result = judge("work", files, Rules(), Launcher(isolate=False).start)
    assert named(result) == ["uncentered-projection"]
    assert result == grade(files)


@in_each_language
def test_random_starts_repeat(grade, suffix):
    files = pca_in(suffix, after={"m": "T = T + rand();", "R": "T <- T + runif(1)"}[suffix])
    assert grade(files) == grade(files)


@pytest.mark.parametrize(("suffix", "package"), [("m", "octave"), ("R", "r-base-core")])
def test_a_missing_interpreter_is_named_and_costs_no_points(grade, monkeypatch, suffix, package):
    monkeypatch.setenv("PATH", "")
    result = grade(pca_in(suffix))
    assert (result.verdict, result.score) == ("review", None)
    assert f"apt install {package}" in result.reason


@pytest.mark.parametrize("_", [pytest.param(None, marks=[*octave, *r])])
def test_a_class_in_a_zip_may_mix_languages(tmp_path, _):
    files = {
        "ann_101_9001_pca.m": files_of("eig.m")["eig.m"],
        "bob_102_9002_hw.Rmd": files_of("report.Rmd")["report.Rmd"],
        **{
            f"cat_103_90{i}_{n}": text
            for i, (n, text) in enumerate(files_of("steps_rows").items(), 10)
        },
    }
    command("grade", write_zip(tmp_path / "class.zip", files), "--out", tmp_path / "out")
    results = json.loads((tmp_path / "out/report.json").read_text())["results"]
    assert [each["verdict"] for each in results] == ["correct", "correct", "wrong"]


@pytest.mark.parametrize(
    ("solution", "slip"),
    [
        pytest.param("steps", ("projectRows.m", "U(:, j)", "U(j, :)'"), marks=octave),
        pytest.param("steps.R", ("steps.R", "Xc %*% W", "Xc %*% abs(W)"), marks=r),
    ],
)
def test_a_model_solution_fixes_the_calls_for_a_class(tmp_path, solution, slip):
    assert command("init", tmp_path / "hw", "--from", SUBMISSIONS / solution).returncode == 0
    for student in ("ann", "bob"):
        (tmp_path / "class" / student).mkdir(parents=True)
        for name, text in files_of(solution).items():
            slips = student == "bob" and name == slip[0]
            text = text.decode().replace(*slip[1:]) if slips else text.decode()
            (tmp_path / "class" / student / name).write_text(text)
    shutil.copytree(
        tmp_path / "hw", tmp_path / "class/cat", ignore=shutil.ignore_patterns("*.toml", ".*")
    )
    assignment = tmp_path / "hw/assignment.toml"
    command("grade", tmp_path / "class", "--assignment", assignment, "--out", tmp_path / "out")
    results = json.loads((tmp_path / "out/report.json").read_text())["results"]
    scores = [(each["verdict"], each["score"]) for each in results]
    assert scores == [("correct", 100), ("wrong", 75), ("broken", 0)]
    command("gradescope", assignment, "--out", tmp_path / "autograder.zip")
    packages = zipfile.Path(tmp_path / "autograder.zip", "apt.txt").read_text()
    assert packages == ("r-base-core" if solution.endswith(".R") else "octave")

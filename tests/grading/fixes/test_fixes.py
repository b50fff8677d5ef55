"""What a fix promises: it applies, it passes, it repeats, and it is no guess."""

import json
import shutil
import subprocess
from dataclasses import replace

import pytest

import refpca
from refpca.grading import fixes
from refpca.grading.classroom.assignment import rules_from
from refpca.grading.classroom.gradescope import results_json
from refpca.grading.failed_search import DEBUG
from refpca.grading.feedback.notes import failed_search_listings
from refpca.grading.feedback.pages import student_page
from refpca.grading.feedback.terminal import as_text
from refpca.grading.fixes import search
from refpca.grading.judge import judge
from refpca.grading.result import Student
from refpca.grading.rules import Rules
from tests.grading.test_judge import PINNED, files_of
from tests.support import ROOT, WRONG, command, pca_with

slow = pytest.mark.slow
ROWS = """\
from numpy import *
def pca(X, k):
\tXc = X - mean(X, 0)
\tw, V = linalg.eig(cov(Xc.T))
\tµ = 'é'; W = V[argsort(-w)][:, :k]  # the axes
\treturn dot(Xc, W)"""
SAVED = {
    "plain": f"{ROWS}\n".encode(),
    "no last newline": ROWS.encode(),
    "Windows": b"\xef\xbb\xbf" + f"{ROWS}\n".replace("\n", "\r\n").encode(),
    "Latin-1": ROWS.replace("µ = 'é'; ", "").replace("0)", "0)  # é").encode("latin-1"),
    "Python 2": f"{ROWS}\nprint 'done'\n".encode(),
}


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
@pytest.mark.parametrize("saved", SAVED)
def test_patch_applies_the_diff_and_changes_nothing_else(mend, tmp_path, saved):
    (path := tmp_path / "my work.py").write_bytes(SAVED[saved])
    diff = mend({path.name: SAVED[saved]}).fix.diff
    subprocess.run(["patch", path], input=diff.encode(), check=True, capture_output=True)
    assert path.read_bytes() == SAVED[saved].replace(b"V[argsort", b"V[:, argsort")


def test_a_notebooks_fix_names_its_cell(mend):
    result = mend(files_of("survey", "a27.ipynb"))
    (place,) = result.fix.places
    assert (place.cell, place.line, place.text) == (4, 2, "A0 = A - np.mean(A)")
    assert result.mistakes[0].place == place


def test_each_of_two_slips_gets_its_own_line(mend):
    mistakes = mend(files_of("varied", "w08.py")).mistakes
    assert {m.id: m.place.line for m in mistakes} == {"grand-mean": 9, "inverse-drops-mean": 18}


def test_a_fix_repeats(mend, with_rows_sorted):
    assert mend(files_of("survey", "a03.py")).fix == with_rows_sorted.fix


@pytest.mark.parametrize(
    "name",
    ["x02.py", "x31.py", pytest.param("x17.ipynb", marks=slow), pytest.param("x37.py", marks=slow)],
)
def test_work_that_fails_only_a_few_cases_gets_no_fix_that_dodges_them(mend, name):
    result = mend(files_of("tricky", name))
    assert result.fix is None
    assert not any(problem.place for problem in result.problems)


def test_no_fix_is_shown_that_a_fresh_grade_fails(mend):
    result = mend({"w.py": WRONG.encode()}, Rules(banned=("np.linalg.eig",)))
    assert result.fix is None
    assert "eig(" in result.mistakes[0].place.text


def test_the_search_stops_at_its_count_of_candidates(mend, monkeypatch):
    monkeypatch.setattr(search, "MOST_CANDIDATES", 0)
    assert mend({"w.py": WRONG.encode()}).fix is None


def test_an_allowed_mistake_is_left_as_it_is(mend):
    source = pca_with(before="X -= X.mean(axis=0).astype(X.dtype)", after="return np.abs(W), w")
    fix = mend(source, Rules(allowed=("mutates-input",))).fix
    assert [place.text for place in fix.places] == ["return np.abs(W), w"]


def test_a_failure_of_the_search_leaves_the_grade_and_is_seen(monkeypatch, caplog):
    monkeypatch.setattr(fixes, "with_fix", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        refpca.grade(ROOT / "examples/wrong.py")
    monkeypatch.delenv(DEBUG)
    (result,) = refpca.grade(ROOT / "examples/wrong.py").results
    assert (result.verdict, result.score, result.fix) == ("wrong", 61, None)
    assert "(ZeroDivisionError)" in result.remarks[-1]
    assert result.remarks[-1] in caplog.text
    assert failed_search_listings([result])[0].names == ["wrong.py"]


AXES = """
def axes(Xc, k):
    w, V = np.linalg.eigh(np.cov(Xc.T))
    w, V = w[::-1], V[:, ::-1]
    return np.diag(w[:k]), V[:, :k]
def scores(Xc, W, chosen):
    return Xc @ W[:, chosen]
"""
CALLS = """
[[calls]]
function = "axes"
code = "w, W = axes(Xc, k)"
results = { w = "variances, diagonal", W = "components, in columns" }
[[calls]]
function = "scores"
code = "T = scores(Xc, true_components.T, [1, 0])"
results = { T = "scores, on axes 1 0" }
[[calls]]
function = "scores"
code = "T = scores(Xc, true_components.T, [2])"
results = { T = "scores, on axes 2" }
[[calls]]
function = "scores"
code = "T = scores(Xc, true_components.T, [0, 1])"
k = 2
results = { T = "scores" }
"""


@pytest.mark.parametrize(
    ("right", "slip"),
    [
        pytest.param("np.diag(w[:k])", "w[:k]", marks=slow),
        pytest.param("np.diag(w[:k]), V[:, :k]", "V[:, :k], np.diag(w[:k])", marks=slow),
        ("W[:, chosen]", "W[:, chosen][::-1]"),
    ],
)
def test_work_under_an_assignments_calls_is_fixed_too(mend, tmp_path, right, slip):
    (tmp_path / "a.toml").write_text(CALLS)
    fix = mend(AXES.replace(right, slip), rules_from(tmp_path / "a.toml")).fix
    (added,) = (line.text for line in fix.passages[0].lines if line.mark == "+")
    assert added in AXES.split("\n")


def test_a_change_that_leaves_the_work_for_review_gives_its_line_and_no_fix(mend, monkeypatch):
    def doubting(*arguments):
        return replace(judge(*arguments), verdict="review")

    monkeypatch.setattr(fixes, "judge", doubting)
    result = mend(pca_with().replace("T = Xc @ W", "T = Xc @ W * w"))
    assert result.fix is None
    assert {each.place.text for each in result.mistakes + result.problems} == {"T = Xc @ W * w"}


@pytest.fixture(scope="module")
def with_rows_sorted(mend):
    return mend(files_of("survey", "a03.py"))


@pytest.mark.parametrize(
    ("options", "at_home", "on_a_platform"),
    [
        ({}, "change", "line"),
        ({"shown_fix": "change"}, "change", "change"),
        ({"shown_fix": "line"}, "line", "line"),
        ({"shown_fix": "none"}, "none", "none"),
        ({"reveal": "mistakes"}, "none", "none"),
        ({"reveal": "score"}, "none", "none"),
        ({"reveal": "mistakes", "shown_fix": "change"}, "change", "change"),
    ],
)
def test_the_instructor_chooses_how_much_is_shown(
    with_rows_sorted, options, at_home, on_a_platform
):
    def shown(text):
        return "change" if "V[:, order]" in text else "line" if "V = V[order]" in text else "none"

    result, rules = with_rows_sorted, Rules(**options)
    handed_in = replace(result, student=Student("Ann", "1", "canvas"))
    gradescope = results_json(result, rules)
    gradescope["tests"] = [t for t in gradescope["tests"] if t["visibility"] == "visible"]
    assert shown(student_page(result, rules)) == at_home
    assert shown(student_page(handed_in, rules)) == on_a_platform
    assert shown(json.dumps(gradescope)) == on_a_platform


def test_the_terminal_shows_the_change(with_rows_sorted):
    assert "14 - V = V[order] + V = V[:, order]" in " ".join(as_text(with_rows_sorted).split())


def test_the_command_can_turn_fixes_off():
    shown = command("grade", ROOT / "examples/wrong.py", "--no-fixes").stdout
    assert "[unsorted]" in shown
    assert "every check passes" not in shown


@slow
def test_four_in_five_of_the_wrong_programs_get_a_fix(mend):
    wrong = [key.split("/") for key, pin in PINNED.items() if pin["verdict"] == "wrong"]
    found = [bool(mend(files_of(*key)).fix) for key in wrong if key[0] in ("survey", "varied")]
    assert 5 * sum(found) >= 4 * len(found)

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import refpca
from refpca.grading.classroom import gradescope
from refpca.grading.classroom.assignment import rules_from
from refpca.grading.course.files import code_files
from refpca.grading.judge import judge
from refpca.grading.rules import Conventions
from tests.support import ROOT, named, notebook

COURSES, EXAMPLE = ROOT / "tests/submissions/courses", ROOT / "examples/course"
SOLUTION = (EXAMPLE / "solution.py").read_text()
WITH_AN_ERROR = (
    SOLUTION.replace(
        'if __name__ == "__main__":',
        "def error(X, rebuilt):\n    return np.abs(X - rebuilt).max(axis=0)\n\n"
        "def worst(centered, axes):\n    return error(centered, centered @ axes @ axes.T)\n\n"
        'if __name__ == "__main__":',
    )
    .replace("def error", "def _error")
    .replace("n error", "n _error")
    + "    worst(centered, axes)\n"
)


@pytest.fixture
def solution(tmp_path):
    def write(source):
        (tmp_path / "solution.py").write_text(source)
        return tmp_path / "solution.py"

    return write


@pytest.fixture
def graded(launcher):
    def run(work, rules):
        files = {"pca.py": work} if isinstance(work, str) else work
        files = {
            name: text.encode() if isinstance(text, str) else text for name, text in files.items()
        }
        return judge("work", files, rules, launcher.start)

    return run


def lost(result):
    return {part.part for part in result.parts if not part.score}


@pytest.mark.parametrize(
    "name", ["count_or_share", pytest.param("frame_class", marks=pytest.mark.slow)]
)
def test_each_student_of_a_course_gets_the_expected_result(name, init, graded):
    folder = COURSES / name
    rules = init(folder / "solution.py", folder / "starter.py")[1]
    for entry, label in json.loads((folder / "expected.json").read_text()).items():
        result = graded(code_files(folder / entry), rules)
        got = {"verdict": result.verdict, "mistakes": named(result), "score": result.score}
        assert {key: got[key] for key in got.keys() & label.keys()}.items() <= label.items(), entry
        assert len(lost(result)) == 1 or result.verdict != "wrong", entry


def test_a_declared_square_matrix_is_read_the_way_that_made_the_scores():
    work, assignment = (COURSES / f"declared_unsorted.{kind}" for kind in ("py", "toml"))
    assert named(refpca.grade(work, assignment).results[0]) == ["unsorted"]


def test_the_file_to_grade_is_the_named_one_or_else_the_one_with_the_functions(init, graded):
    rules = init(EXAMPLE / "solution.py", EXAMPLE / "starter.py")[1]
    slip = SOLUTION.replace("(X - mean) @ axes", "X @ axes")
    assert graded({"pca.py": SOLUTION, "try.py": slip}, rules).verdict == "correct"
    assert graded({"pca.py": slip, "try.py": SOLUTION}, rules).verdict == "wrong"
    assert graded({"mine.py": SOLUTION, "plot.py": "def center(x): pass"}, rules).score == 100
    assert graded(notebook(SOLUTION), rules).score == 100
    both = graded({"a.py": SOLUTION, "b.py": slip}, rules)
    assert (both.verdict, both.setting) == ("review", "files")


def test_a_missing_or_endless_function_loses_its_own_points_and_no_others(init, graded):
    rules = replace(init(EXAMPLE / "solution.py", EXAMPLE / "starter.py")[1], seconds=0.1)
    missing = graded(SOLUTION.replace("def center(", "def centre("), rules)
    assert missing.score == 75
    assert missing.problems[0].summary.endswith("Did you rename it to centre?")
    endless = SOLUTION.replace("return X - mean, mean", "while True: pass")
    assert lost(graded(endless, rules)) == {"center"}
    absent = graded(
        SOLUTION.replace("return X - mean,", "import course\n    return course.minus(X, mean),"),
        rules,
    )
    assert (absent.verdict, absent.score) == ("review", None)
    assert absent.remarks == [
        "These pass, and are worth 75 of 100: principal_axes, project, reconstruct."
    ]


def test_divisors_are_free_unless_the_assignment_fixes_them(init, graded):
    rules = init(EXAMPLE / "solution.py", EXAMPLE / "starter.py")[1]
    by_n = SOLUTION.replace("(len(centered) - 1)", "len(centered)")
    assert graded(by_n, rules).score == 100
    assert lost(graded(by_n, replace(rules, conventions=Conventions("n-1")))) == {"principal_axes"}
    swapped = SOLUTION.replace(
        "values[::-1][:k], vectors[:, ::-1][:, :k]", "vectors[:, ::-1][:, :k], values[::-1][:k]"
    )
    assert lost(graded(swapped, rules)) == {"principal_axes"}
    assert graded(SOLUTION, replace(rules, banned=("np.linalg.eigh",))).score == 0


def test_what_the_starter_supplies_earns_nothing(init, graded, tmp_path):
    starter = SOLUTION.replace("return (X - mean) @ axes", "pass").replace(
        "X - mean, mean", "-mean + X, mean"
    )
    (tmp_path / "starter.py").write_text(starter)
    rules = init(EXAMPLE / "solution.py", tmp_path / "starter.py")[1]
    assert list(rules.course.points) == ["project"]
    assert graded(starter, rules).score == 0


def test_the_starter_that_is_written_holds_nothing_of_the_solution(init, solution):
    secret = SOLUTION.replace("Return", "SECRET").replace(
        "def center(X)", "def center(X: 'SECRET', f=np.mean)"
    )
    draft = init(solution(secret))[0]
    assert "def center(X, f=None):" in draft.starters["pca.py"]
    assert not any(word in draft.starters["pca.py"] for word in ("SECRET", "eigh", "axis=0", "@"))


def test_a_wrong_solution_is_told_its_mistake_and_grades_no_class(init, solution, tmp_path):
    unsorted = SOLUTION.replace("eigh", "eig").replace("[::-1]", "").replace("[:, ::-1]", "")
    draft = init(solution(unsorted))[0]
    assert (draft.is_sound, draft.offered) == (False, ["unsorted"])
    with pytest.raises(refpca.InputError, match=r"solution fails the assignment.*unsorted"):
        refpca.grade(EXAMPLE / "submissions", tmp_path / "assignment.toml")


def test_a_handout_may_have_transform_center_its_own_argument(init, solution, graded):
    source = """import numpy as np
class PCA:
    def fit(self, X):
        self.mean, self.V = X.mean(axis=0), np.linalg.svd(X - X.mean(axis=0))[2]
    def transform(self, rows, k):
        return (rows - rows.mean(axis=0)) @ self.V[:k].T
    def show(self, X):
        import matplotlib.pyplot as plt
        self.fit(X)
        plt.scatter(*self.transform(X, 2).T)
PCA().show(np.random.rand(20, 4))
"""
    draft, rules = init(solution(source))
    assert (draft.is_sound, rules.allowed) == (True, ("recenters-new-data",))
    assert list(rules.course.points) == ["PCA.fit", "PCA.transform"]
    assert graded(source, rules).score == 100
    assert graded(source.replace("rows.mean(axis=0)", "self.mean"), rules).score == 100
    assert graded(source.replace("rows.mean(axis=0)", "0"), rules).verdict == "wrong"


def test_what_no_call_reaches_is_listed(init, solution):
    branch = "    if X.ndim == 1:\n        X = X[None]\n    return (X - mean) @ axes"
    source = (
        SOLUTION.replace("    return (X - mean) @ axes", branch)
        + "def spare(a, b, c):\n    return a\n"
    )
    missed = init(solution(source))[0].unreached
    assert [line.partition(" (")[0] for line in missed] == ["a branch of project", "spare"]


def test_the_solution_leaves_its_folder_as_it_was(init, solution, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    writes = "open('notes.txt', 'w').write('x')\nnp.save('new', [1])\n"
    writes += "import os\nos.remove('notes.txt')\n"
    draft = init(solution(SOLUTION + writes))[0]
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert not (tmp_path / "new.npy").exists()
    assert "does not let the solution change notes.txt" in draft.stops[0]


def test_a_result_that_needs_the_solution_is_listed_at_home_and_judged_on_gradescope(
    init, solution, graded, tmp_path
):
    path = solution(WITH_AN_ERROR)
    init(path)
    slip = WITH_AN_ERROR.replace(".max(axis=0)", ".mean(axis=0)")
    gradescope.build(tmp_path / "assignment.toml", tmp_path / "autograder.zip")
    path.unlink()

    at_home = graded(slip, rules_from(tmp_path / "assignment.toml"))
    assert at_home.verdict == "correct"
    assert at_home.not_judged == ["what worst returns, which only the model solution can check"]
    with pytest.raises(refpca.InputError, match="not where its key `solution` says"):
        refpca.grade(EXAMPLE / "submissions", tmp_path / "assignment.toml")

    shutil.unpack_archive(tmp_path / "autograder.zip", tmp_path / "source")
    (tmp_path / "submission").mkdir()
    (tmp_path / "results").mkdir()
    (tmp_path / "submission/pca.py").write_text(slip)
    gradescope.main(tmp_path)
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert [test["name"] for test in results["tests"] if test["status"] == "failed"] == ["worst"]


def test_two_files_may_each_have_a_function_of_one_name(init, graded, tmp_path):
    right = "import numpy as np\ndef pca(X, k):\n    X = X - X.mean(axis=0)\n    return {}\n"
    basis = "np.linalg.svd(X)[2][:k].T"
    files = {"0-pca.py": right.format(basis), "1-pca.py": right.format(f"X @ {basis}")}
    (tmp_path / "solution").mkdir()
    for name, text in files.items():
        (tmp_path / "solution" / name).write_text(text + "pca(np.random.rand(9, 4), 2)")
    draft, rules = init(tmp_path / "solution")
    assert list(draft.starters) == list(files)
    assert graded(files, rules).score == 100
    assert lost(graded({"0-pca.py": files["0-pca.py"]}, rules)) == {"1-pca:pca"}
    assert lost(graded(dict.fromkeys(files, files["1-pca.py"]), rules)) == {"0-pca:pca"}
    assert graded({"0-pca.py": files["0-pca.py"], "b.py": files["1-pca.py"]}, rules).score is None


@pytest.mark.slow
def test_a_method_with_a_slip_of_its_own_pays_beside_the_one_that_it_uses(init, graded):
    folder = COURSES / "frame_class"
    rules = init(folder / "solution.py", folder / "starter.py")[1]
    unsorted = (folder / "class/unsorted.py").read_text()
    both = unsorted.replace("self.axes[:, axis_numbers]", "self.axes[:, : len(axis_numbers)]")
    assert lost(graded(both, rules)) == {"TableAxes.analyse", "TableAxes.coordinates"}


def test_a_share_of_the_singular_values_is_named_and_can_be_allowed(init, solution, graded):
    source = """import numpy as np
def pca(X, share=0.99):
    _, s, Vt = np.linalg.svd(X - X.mean(axis=0))
    return Vt[: np.argmax(np.cumsum(s) >= share * np.sum(s)) + 1]
pca(np.random.rand(20, 4))
"""
    draft, rules = init(solution(source))
    assert draft.offered == ["singular-values-as-variances"]
    rules = replace(rules, allowed=tuple(draft.offered))
    assert graded(source, rules).score == 100
    assert graded(source.replace("+ 1]", "+ 2]"), rules).verdict == "wrong"


def test_given_variances_have_no_exact_ties_and_added_settings_go_by_place(init, graded, tmp_path):
    source = """import numpy as np
def project(Z, V, values, k, whiten=False):
    order = np.argsort(values)[::-1]
    return Z @ V[:, order][:, :k] / (np.sqrt(values[order][:k]) if whiten else 1)
"""
    driver = "Z = np.random.rand(20, 4)\nZ -= Z.mean(axis=0)\nw, V = np.linalg.eigh(np.cov(Z.T))\n"
    (tmp_path / "solution.py").write_text(source + driver + "project(Z, V[:, ::-1], w[::-1], 2)")
    (tmp_path / "starter.py").write_text("def project(Z, V, values, k, whiten=False): pass")
    rules = init(tmp_path / "solution.py", tmp_path / "starter.py")[1]
    assert [str(each.results["result"]) for each in rules.course.calls] == [
        "scores",
        "whitened scores",
    ]
    harmless = source.replace("V[:, order]", "V[order]").replace("whiten", "whitten")
    assert graded(harmless, rules).score == 100


STORING = """import numpy as np
class PCA:
    def __init__(self, k):
        self.k, self.axes = k, None
    def fit(self, X):
        self.mean = X.mean(axis=0)
        self.axes = np.linalg.svd(X - self.mean)[2][: self.k]
    def transform(self, X):
        return (X - self.mean) @ self.axes.T
"""
USING = "X = np.random.default_rng(0).normal(size=(30, 4))\np = PCA(2)\np.fit(X)\np.transform(X)\n"


@pytest.mark.slow
@pytest.mark.parametrize("kept", ["[: self.k]", "[:]"])
def test_stored_components_that_no_other_code_reads_may_be_in_rows_or_columns(
    kept, init, solution, graded, tmp_path
):
    source = STORING.replace("[: self.k]", kept).replace("axes.T", "axes[: self.k].T")
    starter = tmp_path / "starter.py"
    blank = source[: source.index("        self.mean =")] + "        pass\n"
    starter.write_text(blank := blank + "    def transform(self, X):\n        pass\n")
    rules = init(solution(source + USING), starter)[1]
    turned = source.replace("axes[: self.k].T", "axes[:, : self.k]")
    turned = turned.replace(f"[2]{kept}", f"[2]{kept}.T")
    assert graded(turned, rules).verdict == "correct"
    assert "PCA.fit" in lost(graded(turned.replace("svd(X - self.mean)", "svd(X)"), rules))
    starter.write_text(blank + "    def first_axis(self):\n        return self.axes[0]\n")
    assert lost(graded(turned, init(solution(source + USING), starter)[1])) == {"PCA.fit"}


@pytest.mark.slow
def test_a_transposed_result_is_shown_on_an_input_where_the_shapes_differ(init, solution, graded):
    rules = init(solution(STORING + USING + "print(p.axes)"))[1]
    result = graded(STORING.replace("self.k]", "self.k].T").replace("axes.T", "axes"), rules)
    (problem,) = result.problems
    assert problem.summary.endswith("Its rows and columns look swapped.")
    assert np.shape(problem.example.got) != np.shape(problem.example.expected)
    assert (lost(result), result.picture) == ({"PCA.fit"}, None)


@pytest.mark.slow
def test_dropping_the_last_of_two_components_goes_to_review(init, solution, graded):
    source = """import numpy as np
def project(X, values, vectors):
    return X @ vectors[:, [np.argmax(values)]]
X = np.array([[-4.0, -3], [-2, -3], [0, 2], [2, 0], [4, 4]])
values, vectors = np.linalg.eigh(np.cov(X.T))
project(X, values[::-1], vectors[:, ::-1])
"""
    rules = init(solution(source))[1]
    assert rules.course.calls[0].scaling.scaling == "none"
    dropping = source.replace("vectors[:, [np.argmax(values)]]", "vectors[:, :-1]")
    assert graded(dropping, rules).setting == "size_is_fixed"
    assert graded(dropping.replace(":-1]\nX", ":]\nX"), rules).verdict == "wrong"


def test_the_unchanged_starter_is_called_that_and_passes_no_check(init, graded):
    rules = init(EXAMPLE / "solution.py", EXAMPLE / "starter.py")[1]
    result = graded((EXAMPLE / "starter.py").read_text(), rules)
    assert (result.reason.endswith("unchanged starter?"), result.checks) == (True, [])


def test_a_function_that_cannot_be_checked_leaves_the_score_open_beside_a_wrong_one(init, graded):
    rules = init(EXAMPLE / "solution.py", EXAMPLE / "starter.py")[1]
    work = SOLUTION.replace("return X - mean,", "import course\n    return course.minus(X, mean),")
    result = graded(work.replace("(X - mean) @ axes", "X @ axes"), rules)
    assert (result.verdict, result.remarks[-1]) == ("review", "These fail: project.")


@pytest.mark.slow
def test_a_function_that_is_handed_a_wrong_result_still_pays_for_its_own_slip(
    init, solution, graded
):
    source = """import numpy as np
def eigen(C):
    return np.linalg.eigh(C)
def project(Xc, values, vectors):
    return Xc @ vectors[:, [np.argmax(values)]]
X = np.random.default_rng(0).normal(size=(30, 4))
values, vectors = eigen(np.cov(X.T))
project(X - X.mean(axis=0), values, vectors)
"""
    rules = init(solution(source))[1]
    slip = source.replace("eigh(C)", "eigh(C)[0], np.eye(len(C))")
    assert lost(graded(slip, rules)) == {"eigen"}
    assert lost(graded(slip.replace("argmax", "argmin"), rules)) == {"eigen", "project"}

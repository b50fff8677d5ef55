"""The instructor's week. Grading is stood in for: a file's text is its score, or "review"."""

import csv
import html
import json
import re
import zipfile
from pathlib import Path

import pytest
import typer

from refpca import InputError
from refpca.cli import app, grade_output
from refpca.engine.report import Report, to_json
from refpca.grading.classroom.assignment import rules_from
from refpca.grading.classroom.run import Graded
from refpca.grading.classroom.spreadsheet import grades_csv
from refpca.grading.course.course import Course
from refpca.grading.result import PartScore, Result
from refpca.grading.rules import Rules
from tests.support import write_zip

CLASS = {
    "ann_1_11_pca.py": "100",
    "bo_LATE_2_12_pca.py": "60",
    "cy_3_13_pca.py": "review  # <b>unclear</b>",
}
EXPORT = 'Student,ID,Section,PCA (7)\nPoints Possible,,,10\n"Lee, Ann",1,A,\nBo,2,A,\nCy,3,A,\n'


def stand_in(submissions, rules, launcher, *, on_result, **options):
    results = []
    for index, each in enumerate(submissions):
        word = b"".join(each.code_files().values()).decode().partition(" ")[0]
        if word.isdigit():
            result = Result(each.source, "wrong", float(word), 100, each.student)
        else:
            doubt = {"reason": "Unclear.", "setting": "reading.input_centered"}
            result = Result(each.source, "review", None, 100, each.student, **doubt)
        on_result(index, result)
        results.append(result)
    return Graded(Report(tuple(map(to_json, results)), launcher.isolation), results, 0)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, launcher):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(grade_output, "grade_all", stand_in)
    monkeypatch.setattr("refpca.cli.grade.Launcher", lambda isolate: launcher)
    monkeypatch.setattr(launcher, "close", lambda: None)
    Path("export.csv").write_text(EXPORT)

    def grade(*options, work=CLASS, toml="", overrides=None):
        write_zip("class.zip", work)
        Path("hw.toml").write_text(toml)
        if overrides is not None:
            Path("out").mkdir(exist_ok=True)
            Path("out/overrides.csv").write_text(f"source,score,comment\n{overrides}", "utf-8")
        line = ["grade", "class.zip", "--assignment", "hw.toml", "--out", "out", *options]
        typer.main.get_command(app).main(line, standalone_mode=False)
        return "".join(capsys.readouterr())

    return grade


def column(file, name):
    with Path("out", file).open(encoding="utf-8-sig", newline="") as rows:
        return [row[name] for row in csv.DictReader(rows)]


def page(name):
    return Path("out", name).read_text(encoding="utf-8")


def everything():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "name", ["grades.csv", "gradebook.csv", "index.html", "feedback/ann_1.html", "feedback.zip"]
)
def test_an_edited_file_stops_the_run_until_it_is_forced(run, name):
    for _ in range(2):
        run("--gradebook", "export.csv")
    written = Path("out", name).read_bytes()
    Path("out", name).write_bytes(written + b"edited")
    before = everything()
    with pytest.raises(InputError, match=f"{name} would be lost.*--force"):
        run("--gradebook", "export.csv", work=CLASS | {"ann_1_11_pca.py": "5"})
    assert everything() == before
    run("--gradebook", "export.csv", "--force")
    assert Path("out", name).read_bytes() == written


@pytest.mark.parametrize("with_history", [True, False])
def test_another_classs_results_are_never_replaced(run, with_history):
    run()
    if not with_history:
        Path("out/.refpca-history").unlink()
    before = everything()
    with pytest.raises(InputError, match="other students"):
        run("--force", work={f"s{i}_{i}_{i}1_pca.py": "1" for i in range(4, 9)})
    assert everything() == before


def test_the_same_students_next_assignment_does_not_replace_this_ones(run):
    run(toml='title = "HW 3"')
    run(toml='title = "Homework 3"')
    with pytest.raises(InputError, match="results of 'Homework 3'"):
        run(toml='title = "Homework 4"', work=dict.fromkeys(CLASS, "7"))


def test_a_refusal_to_grade_leaves_no_folder(run, monkeypatch):
    def refuse(*arguments, **options):
        raise InputError("cannot be confined")

    monkeypatch.setattr(grade_output, "grade_all", refuse)
    with pytest.raises(InputError, match="confined"):
        run()
    assert not Path("out").exists()


def test_no_output_is_left_stale_without_a_word(run):
    run("--gradebook", "export.csv")
    said = run(work=dict(list(CLASS.items())[:2]))
    assert re.search("no submission now.*cy_3", said)
    assert re.search("Removed.*cy_3.html.*gradebook.csv", said)
    Path("out/index.html").write_text("my notes")
    assert re.search("out of date.*index.html", run("--no-pages"))
    shown = {path.name for path in everything() if not path.name.startswith(".")}
    assert shown == {"grades.csv", "report.json", "index.html"}


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("75", 75),
        ("75%", 75),
        ("7.5/10", 75),
        ("-10%", 40),
        ("+12.5", 62.5),
        ('"-2,5/100"', 47.5),
        ("-90", 0),
        ("0", 0),
        ("", 50),
    ],
)
def test_an_override_reaches_every_output_and_follows_the_late_penalty(run, score, expected):
    toml = 'policy.late_penalty = "10%"\nfeedback.reveal = "score"'
    run("--gradebook", "export.csv", toml=toml, overrides=f"bo_2,{score},See <me>")
    assert column("grades.csv", "score") == ["100", f"{expected:g}", ""]
    assert column("gradebook.csv", "PCA (7)")[2] == f"{expected / 10:.2f}"
    assert json.loads(page("report.json"))["results"][1]["score"] == expected
    assert f"{expected:g} / 100" in page("feedback/bo_2.html")
    assert "See &lt;me&gt;" in page("feedback/bo_2.html")


@pytest.mark.parametrize("score", ["8", "-2"])
def test_an_override_that_could_be_in_the_gradebooks_points_is_not_guessed_at(run, score):
    with pytest.raises(InputError, match=f"write {score}/10 or {score}/100"):
        run("--gradebook", "export.csv", overrides=f"ann_1,{score},")
    run("--gradebook", "export.csv", toml="points = 10")
    assert "changed the score" in column("grades.csv", "adjustments")[0]


def test_an_override_survives_and_says_when_the_work_has_changed(run):
    run()
    changed = CLASS | {"ann_1_11_pca.py": "30"}
    assert "has changed" not in run(overrides="ann_1,90,")
    for _ in range(2):
        assert re.search("has changed.*ann_1", run("--force", work=changed))
    assert column("grades.csv", "score")[0] == "90"
    assert "has changed" in page("index.html")
    assert "has changed" not in run(work=changed, overrides="ann_1,90,Checked again")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("an_1,5,", "row 2.*nearest is 'ann_1'"),
        ("ann_1,five,", "'five' is not a score"),
        ("ann_1,nan,", "'nan' is not a score"),
        ("ann_1,5/0,", "out of no points"),
        ("ann_1,850,", "more than the assignment's 100"),
        ("ann_1,5,\nann_1,6,", "row 3.*earlier row"),
        ("ann_1,7,5,Good", "too many cells"),
        ('ann_1,5,"Good\nbo_2,6,', "not valid CSV"),
    ],
)
def test_a_slip_in_the_overrides_stops_the_run_before_it_starts(run, rows, message):
    with pytest.raises(InputError, match=message):
        run(overrides=rows)
    assert list(everything()) == [Path("out/overrides.csv")]


def test_every_slip_in_the_overrides_is_told_at_once(run):
    with pytest.raises(InputError, match=r"row 2.*\n.*row 4"):
        run(overrides="ann_1,five,\nbo_2,5,\ncy,5,")


def test_an_override_in_points_does_not_silently_change_its_worth_with_the_full_marks(run):
    run(toml="points = 25", overrides="ann_1,20,\nbo_2,80%,\ncy_3,0,")
    before = everything()
    with pytest.raises(InputError, match=r"out of 25.*now out of 50 \(ann_1\).*20/25"):
        run(toml="points = 50")
    assert everything() == before
    run(toml="points = 50", overrides="ann_1,20/25,\nbo_2,80%,\ncy_3,0,")
    assert column("grades.csv", "score") == ["40", "40", "0"]


def test_work_that_differs_from_the_last_runs_is_listed_once(run):
    assert "differs" not in run()
    changed = CLASS | {"ann_1_11_pca.py": "30"}
    assert re.search(r"differs.*\(1\): ann_1", run(work=changed))
    assert "differs" not in run(work=changed)


def test_a_settled_review_is_no_longer_counted_or_shown_as_one(run):
    said = run("--gradebook", "export.csv", overrides="cy_3,50%,")
    assert "2 wrong, 1 graded by hand." in said
    assert "1 graded by hand" in page("index.html")
    assert ">graded by hand</strong>, 50 / 100" in page("feedback/cy_3.html")
    assert re.search("Upload out.gradebook.csv as grades, and out.feedback.zip", said)


def test_the_review_queues_row_is_not_ambiguous_beside_a_gradebook_with_more_points(run):
    run("--gradebook", "export.csv", toml="points = 5")
    row = html.unescape(re.findall(r"(?s)<pre>(.*?)</pre>", page("index.html"))[-1])
    run("--gradebook", "export.csv", toml="points = 5", overrides=row)
    assert column("grades.csv", "score")[2] == "5"


def test_an_override_finds_a_name_however_its_accents_are_stored(run):
    run(work={"José.py": "10", "bo.py": "20"}, overrides="Jose\u0301.py,70,")
    assert column("grades.csv", "score") == ["70", "20"]


def test_lateness_costs_nothing_unless_the_assignment_says_so(run):
    run()
    assert column("grades.csv", "score")[:2] == ["100", "60"]
    run(toml="policy.late_penalty = 5")
    assert column("grades.csv", "score")[:2] == ["100", "55"]
    assert "It was late" in page("feedback/bo_2.html")
    with pytest.raises(InputError, match=r"late_penalty.*10%"):
        run(toml='policy.late_penalty = "a lot"')


def test_moodles_worksheet_says_who_was_late(run):
    work = {f"{name}_assignsubmission_file/pca.py": "80" for name in ("Ann L_3", "Bo_4")}
    Path("sheet.csv").write_text(
        "Identifier,Full name,Status,Grade,Maximum Grade,Changed\n"
        "Participant 3,Ann L,Submitted for grading - 2 days 1 hour late,,100.00,-\n"
        "Participant 4,Bo,Submitted for grading,,100.00,-\n"
    )
    toml = "policy.late_penalty = 5"
    assert "Nothing says whether they were late" in run(work=work, toml=toml)
    assert "Nothing says" not in run("--gradebook", "sheet.csv", work=work, toml=toml)
    assert column("gradebook.csv", "Grade") == ["75.00", "80.00"]
    assert zipfile.ZipFile("out/feedback.zip").namelist() == [
        f"{name}_assignsubmission_file_feedback.html" for name in ("Ann L_3", "Bo_4")
    ]


def test_canvas_finds_each_pages_student_and_upload_in_its_name(run):
    work = CLASS | {"lab_1_4_14_pca.py": "1", "di_5_text.html": ""}
    assert re.search("Not in feedback.zip.*di_5", run("--gradebook", "export.csv", work=work))
    archive = zipfile.ZipFile("out/feedback.zip")
    numbers = [list(filter(str.isdigit, name.split("_"))) for name in archive.namelist()]
    assert numbers == [[str(i), f"1{i}"] for i in range(1, 5)]
    assert archive.read("ann_1_11_feedback.html").decode() == page("feedback/ann_1.html")


def test_the_pages_have_the_gradebooks_names(run):
    run("--gradebook", "export.csv", toml='feedback.reveal = "score"')
    assert all("Lee, Ann (1)" in page(name) for name in ("index.html", "feedback/ann_1.html"))


def test_the_review_queue_has_the_code_and_a_setting_and_a_row_that_work(run):
    run()
    blocks = re.findall(r"(?s)<pre[^>]*>(.*?)</pre>", page("index.html"))
    code, setting, override = map(html.unescape, blocks)
    assert (code, "<b>" in blocks[0]) == ("  1  " + CLASS["cy_3_13_pca.py"], False)
    run(toml=setting, overrides=override)
    assert rules_from(Path("hw.toml")).students["cy_3"].input_centered
    assert column("grades.csv", "score")[2] == "100"
    assert "Unclear" not in page("feedback/cy_3.html")
    assert "Every submission has a score" in page("index.html")


def test_ignored_files_are_listed_in_the_terminal_the_page_and_the_report(run):
    said = run(work=CLASS | {".DS_Store": ""})
    assert all("class.zip/.DS_Store" in t for t in (said, page("index.html"), page("report.json")))


def test_parts_that_are_functions_get_the_columns():
    parts = [PartScore("project", 3, 5), PartScore("score", 5, 5)]
    results = [Result("a", "broken", 0, 10), Result("b", "wrong", 8, 10, parts=parts)]
    rules = Rules(course=Course((), {"project": 1, "score": 1}))
    header, _, row = csv.reader(grades_csv(results, rules).splitlines())
    assert (header[7:-3], row[7:-3]) == (["project", "score()"], ["3", "5"])

import csv
import io

import pytest

from refpca import InputError
from refpca.engine.records import Problem
from refpca.grading.classroom.gradebook import read_gradebook
from refpca.grading.result import PartScore, Result, Student
from refpca.grading.rules import Rules

CANVAS = """Student,ID,SIS Login ID,Section,Quiz (11),PCA (12),Current Score
    Points Possible,,,,5.00,20.00,(read only)
"Doe, Jane",101,jdoe,A,4.00,,80
"Li, Bo",102,bli,A,3.00,7.00,60
"Ng, Al",103,ang,A,2.00,9.00,40
"""
MOODLE = """Identifier,"Full name","Email address",Status,Grade,"Maximum Grade",\
"Grade can be changed","Last modified (grade)","Feedback comments"
"Participant 101","Jane Doe",jdoe@example.org,Submitted,,20.00,Yes,-,
"Participant 102","Bo Li",bli@example.org,Submitted,,20.00,Yes,-,
"""
GERMAN = """ID;Vollständiger Name;Status;Bewertung;Bestwertung;\
Bewertung kann geändert werden;Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in101;Jane Doe;Abgegeben;;20,00;Ja;-;
Teilnehmer/in102;Bo Li;Abgegeben;;20,00;Ja;-;
"""


def results(platform):
    return [
        Result(
            "a", "wrong", 61.11, 100, Student("x", "101", platform), problems=[Problem("<b>", "")]
        ),
        Result("b", "review", None, 100, Student("y", "102", platform)),
        Result("stranger", "correct", 100, 100, Student("z", "999", platform)),
    ]


def fill(tmp_path, text, graded, column=None, title="PCA", replace=False):
    (tmp_path / "g.csv").write_text(text, encoding="utf-8-sig")
    book = read_gradebook(tmp_path / "g.csv", column, Rules(title=title))
    filled = book.filled(graded, Rules(), replace=replace)
    return list(csv.reader(io.StringIO(filled.text[1:]), delimiter=book.sheet.delimiter)), filled


def test_canvas_gets_scaled_grades_and_no_other_change(tmp_path):
    rows, filled = fill(tmp_path, CANVAS, results("canvas"))
    assert [row.pop(5) for row in rows] == ["PCA (12)", "20.00", "12.22", "7.00", "9.00"]
    assert rows == [row[:5] + row[6:] for row in csv.reader(io.StringIO(CANVAS))]
    assert (filled.unmatched, filled.absent) == (["stranger"], ["Ng, Al"])


def test_canvas_is_never_given_a_new_assignment_by_a_slip_in_the_title(tmp_path):
    with pytest.raises(InputError, match=r"--column: Quiz \(11\); PCA \(12\)"):
        fill(tmp_path, CANVAS, [], title="HW")
    assert fill(tmp_path, CANVAS, results("canvas"), "Quiz", replace=True)[0][2][4] == "3.06"


def test_moodle_gets_grades_and_comments_that_stay_text(tmp_path):
    rows, _ = fill(tmp_path, MOODLE, results("moodle"))
    assert [(row[4], row[7], row[8]) for row in rows[1:]] == [
        ("12.22", "-", "Wrong. &lt;b&gt;"),
        ("", "-", ""),
    ]


def test_a_translated_worksheet_is_filled_in_its_own_style(tmp_path):
    rows, _ = fill(tmp_path, GERMAN, results("moodle"))
    assert (rows[1][3], rows[1][7]) == ("12,22", "Wrong. &lt;b&gt;")


@pytest.mark.parametrize("text", [CANVAS, MOODLE])
@pytest.mark.parametrize("source", ["jdoe.py", "Jane Doe", "doe_jane.zip"])
def test_a_plain_file_is_matched_by_name_or_login(tmp_path, text, source):
    rows, filled = fill(tmp_path, text, [Result(source, "correct", 100, 100)])
    assert not filled.unmatched
    assert (
        next(row for row in rows if "Doe" in row[0] + row[1])[5 if text is CANVAS else 4] == "20.00"
    )


def test_two_submissions_for_one_row_fill_in_neither(tmp_path):
    both = [Result(source, "correct", 100, 100) for source in ("jdoe.py", "Jane Doe")]
    rows, filled = fill(tmp_path, CANVAS, both)
    assert (rows[2][5], len(filled.unmatched)) == ("", 2)


def test_any_other_table_is_refused(tmp_path):
    with pytest.raises(InputError, match="neither a Canvas"):
        fill(tmp_path, "name,grade\nJane,\n", [])


def test_a_canvas_export_that_a_spreadsheet_saved_again_is_filled_alike(tmp_path):
    resaved = CANVAS.replace("Points Possible", "Points\xa0Possible").replace(",101,", ",101.0,")
    rows, _ = fill(tmp_path, resaved, results("canvas"))
    assert [row[5] for row in rows] == ["PCA (12)", "20.00", "12.22", "7.00", "9.00"]


def test_points_possible_that_are_no_number_are_refused(tmp_path):
    with pytest.raises(InputError, match="'20 pts' as the points possible"):
        fill(tmp_path, CANVAS.replace("20.00", "20 pts"), results("canvas"))


def test_a_grade_is_rounded_once(tmp_path):
    parts = [PartScore("components", 16.6667, 20)]
    result = Result("a", "wrong", 16.67, 20, Student("x", "101", "canvas"), parts=parts)
    assert fill(tmp_path, CANVAS.replace("20.00", "50.00"), [result])[0][2][5] == "41.67"

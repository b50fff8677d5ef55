import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refpca import InputError
from refpca.engine.records import Problem
from refpca.grading.classroom.gradebook import read_gradebook
from refpca.grading.result import Result, Student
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


def test_a_maximum_grade_that_is_no_number_is_refused(tmp_path):
    with pytest.raises(InputError, match="'n/a' as the maximum grade"):
        fill(tmp_path, MOODLE.replace("20.00", "n/a", 1), results("moodle"))


CELLS = st.text(st.sampled_from("ab é李=+-@\",;\t\r\n'1."), max_size=6)


@given(
    students=st.lists(
        st.tuples(CELLS, st.sampled_from(["", "", "EX", "18.00", "0"]), CELLS, st.integers(0, 2)),
        min_size=1,
        max_size=5,
    ),
    platform=st.sampled_from(["canvas", "moodle"]),
    delimiter=st.sampled_from(",;\t"),
    mark=st.sampled_from(["", "\ufeff"]),
    replace=st.booleans(),
)
@settings(max_examples=150)
def test_a_gradebook_changes_only_where_a_grade_was_empty(
    tmp_path_factory, students, platform, delimiter, mark, replace
):
    """A student's last number is 0 for no submission, 1 for a review and 2 for half marks."""
    if platform == "canvas":
        top = [["Student", "ID", "Section", "PCA (7)", "Total", "Notes"], []]
        top += [["    Points Possible", "", "", "20.00"]]
    else:
        top = [["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Feedback comments"]]
    before, after, graded = list(top), list(top), []
    for i, (name, grade, note, kind) in enumerate(students):
        who = [name, str(i)] if platform == "canvas" else [f"Participant {i}", name]
        before.append([*who, "A", grade, "20.00", note])
        if kind == 2 and (replace or not grade):
            grade = "10.00"
            note = "Wrong." if platform == "moodle" and (replace or not note.strip()) else note
        after.append([*who, "A", grade, "20.00", note])
        verdict = ("wrong", 50) if kind == 2 else ("review", None)
        graded += [Result(f"s{i}", *verdict, 100, Student("s", str(i), platform))] * bool(kind)

    text, path = io.StringIO(), tmp_path_factory.mktemp("book") / "g.csv"
    csv.writer(text, delimiter=delimiter).writerows(before)
    path.write_bytes((mark + text.getvalue()).encode())
    filled = read_gradebook(path, None, Rules()).filled(graded, Rules(), replace=replace)
    assert filled.text.startswith(mark + top[0][0])
    lines = io.StringIO(filled.text.removeprefix(mark), newline="")
    assert list(csv.reader(lines, delimiter=delimiter)) == after


def test_the_entries_that_were_kept_are_listed(tmp_path):
    half = [Result("b", "wrong", 50, 100, Student("y", "102", "canvas"))]
    assert fill(tmp_path, CANVAS, half)[1].kept == ["Li, Bo: 7.00, not 10.00"]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        *((CANVAS, c) for c in ("Student", "ID", "SIS Login ID", "Section", "Current Score")),
        ("Student,ID,Section\nJane,101,\n", "Section"),
        *((MOODLE, c) for c in ("Identifier", "Full name", "Email address", "Maximum Grade")),
        (GERMAN, "Vollständiger Name"),
    ],
)
def test_only_a_column_of_grades_can_be_chosen(tmp_path, text, column):
    with pytest.raises(InputError, match=column):
        fill(tmp_path, text, [], column)


def test_the_only_column_is_not_filled_under_another_title(tmp_path):
    text = "Student,ID,Section,Homework 2 (501)\nJane,101,A,\n"
    with pytest.raises(InputError, match=r"--column: Homework 2 \(501\)"):
        fill(tmp_path, text, [], title="Homework 3")
    assert fill(tmp_path, text, results("canvas"))[0][1][3] == "61.11"


def test_no_points_possible_do_not_get_grades_out_of_100(tmp_path):
    with pytest.raises(InputError, match="0 as the points possible"):
        fill(tmp_path, CANVAS.replace("20.00", "0.00"), [])


@pytest.mark.parametrize("titles", ["Grade,Scale", "Bewertung,Skala"])
@pytest.mark.parametrize("column", [None, "Grade"])
def test_a_scale_is_refused_by_name(tmp_path, titles, column):
    text = f'Identifier,Name,Status,{titles},Changed\nParticipant 3,Ann,,,"Fail\nPass",-\n'
    with pytest.raises(InputError, match="scale Fail, Pass"):
        fill(tmp_path, text, [], column)


@pytest.mark.parametrize("titles", ["Group,Grade,Maximum Grade", "Gruppe,Bewertung,Bestwertung"])
def test_each_member_gets_their_own_groups_grade(tmp_path, titles):
    groups = {3: "Team 1.1", 4: "R&D_team", 5: "R&D_team", 6: "Team 11", 7: "Team 1.1"}
    lines = (f"Participant {i},S{i},Done,{group},,100.00,-\n" for i, group in groups.items())
    graded = [
        Result(name, "wrong", score, 100, Student(name, id_, "moodle"))
        for name, id_, score in (("RD team", "3", 80), ("Team 1.1", "4", 50), ("Gone", "6", 10))
    ]
    rows, filled = fill(tmp_path, f"ID,Name,Status,{titles},Changed\n{''.join(lines)}", graded)
    assert [row[4] for row in rows[1:]] == ["50.00", "80.00", "80.00", "", "50.00"]
    assert filled.unmatched == ["Gone"]


def test_control_characters_in_a_students_message_do_not_reach_the_sheet(tmp_path):
    crash = Result("a", "broken", 0, 100, Student("x", "101", "moodle"), "\x1b[2J\x00\x07")
    assert fill(tmp_path, MOODLE, [crash])[0][1][8] == r"Broken. \x1b[2J\x00\x07"

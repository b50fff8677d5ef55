"""Whatever a gradebook or overrides.csv holds, it is read or it is clearly refused."""

import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given

from refpca import InputError
from refpca.grading.classroom.adjustments import Adjustments
from refpca.grading.classroom.gradebook import read_gradebook
from refpca.grading.classroom.overrides import read_overrides
from refpca.grading.classroom.sheet import number
from refpca.grading.result import Result, Student
from refpca.grading.rules import Rules
from tests.fuzzing import RANDOMS, TEXTS, spoiled_bytes

CANVAS = """Student,ID,SIS Login ID,Section,PCA (7),Quiz (8)
Points Possible,,,,20.00,5
"Li, Ann",101,ann,A,,3
"Roe, Bob",102,bob,A,12,"""
MOODLE = """Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified,Feedback comments
Participant 101,Ann Li,Submitted - 2 days late,Team 1,,20.00,-,
Participant 102,Bob Roe,Submitted,Team 2,3,20.00,-,Good"""
TRANSLATED = MOODLE.replace("Grade", "Note").replace("Status", "Statut").replace("Feedback", "Avis")
OVERRIDES = "source,score,comment\nann,17/20,Seen\nbob.py,-10%,\ncat,,Late"
RESULTS = [
    Result("ann", "correct", 100, 100, Student("Ann Li", "101", "canvas")),
    Result("bob.py", "wrong", 40, 100),
    Result("cat", "review", None, 100, Student("Team 2", "102", "moodle")),
]
CELLS = [
    *TEXTS, "0", "0,0", "1,5", "-1", "1e9", "nan", "9" * 400, "0." + "0" * 400 + "1", "٣", "5/0",
    "1/0." + "0" * 320 + "1", "0/0." + "0" * 320 + "1", "+2", "200%", "=1+1", '"', "a\nb", "ID",
    "Grade", "Scale", "Points Possible", "Participant ٣", "x" * 200_000, "1" * 100_000 + "x",
]  # fmt: skip


def spoiled_sheet(rng, text, path):
    rows = list(csv.reader(io.StringIO(text)))
    for _ in range(rng.randint(1, 3)):
        row, how, at = rng.choice(rows), rng.randint(0, 7), rng.randint(0, 7)
        cell = rng.choice([rng.choice(CELLS), rng.choice(rng.choice(rows) or [""])])
        if how == 0:
            rows.insert(at, list(row))
        elif how == 1:
            del row[at:]
        else:  # in one row, in the students' rows, or in all
            for each in {2: rows, 3: rows[1:]}.get(how, [row]):
                each[at : at + rng.choice([1, 1, 1, 0])] = [cell] * (how != 2 or at % 2)
    written = io.StringIO()
    with suppress(csv.Error):
        csv.writer(written, delimiter=rng.choice(",,,;\t")).writerows(rows)
    data = written.getvalue().encode(rng.choice(["utf-8"] * 8 + ["utf-8-sig", "utf-16"]), "replace")
    path.write_bytes(spoiled_bytes(rng, data) if rng.randint(0, 7) == 0 else data)
    return path


def fuzz_gradebook(rng, folder):
    path = spoiled_sheet(rng, rng.choice([CANVAS, MOODLE, TRANSLATED]), folder / "book.csv")
    with suppress(InputError):
        book = read_gradebook(path, rng.choice([None, None, "PCA", "Grade", " "]), Rules())
        assert not book.out_of or 0 < number(book.out_of) < 1e10
        filled = book.filled(RESULTS, Rules(), replace=rng.choice([True, False]))
        rows = csv.reader(io.StringIO(filled.text, newline=""), delimiter=book.sheet.delimiter)
        assert len(list(rows)) == len(book.sheet.rows)


def fuzz_overrides(rng, folder):
    path = spoiled_sheet(rng, OVERRIDES, folder / "overrides.csv")
    with suppress(InputError):
        overrides = read_overrides(path, [r.source for r in RESULTS], 100, rng.choice([100, 20]))
        for result in map(Adjustments(0, overrides).applied, RESULTS):
            assert 0 <= (result.score or 0) <= 200


@pytest.mark.parametrize("fuzz", [fuzz_gradebook, fuzz_overrides])
@given(rng=RANDOMS)
def test_a_spoiled_sheet_is_read_or_is_refused(fuzz, tmp_path_factory, rng):
    fuzz(rng, tmp_path_factory.mktemp("fuzzed"))

"""Cases that are sent together are timed, and fail, one by one."""

from contextlib import closing

import pytest

from refpca.engine.process import LOST, TIME_LIMIT
from refpca.engine.reading import Call
from refpca.reader.source.program import Program
from refpca.reader.subject import ProgramSubject
from refpca.spec.cases.classroom import Domain, suite

CASES = suite(0, Domain()).ordinary[:5]
CALL = Call("work", "n = rows(X)")
SOURCE = """
import os, time
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
def rows(X):
    is_third = X[0, 0] == {mark!r}
    {statement}
    return len(X)
"""


@pytest.fixture
def subject_that(launcher):
    def make(statement, seconds=10):
        source = SOURCE.format(statement=statement, mark=CASES[2].X[0, 0].item())
        program = Program({"work.py": source.encode()})
        return closing(ProgramSubject(program, launcher.start, seconds))

    return make


def outcomes(replies):
    return [each.crash.kind if each.crash else each.values[0].arrays["n"] for each in replies]


@pytest.mark.parametrize(
    ("statement", "kind"),
    [("spin(0.16 * is_third)", TIME_LIMIT), ("is_third and os._exit(1)", LOST)],
)
def test_only_the_case_that_ends_the_process_fails(subject_that, statement, kind):
    with subject_that(statement, seconds=0.11) as subject:
        got = outcomes(subject.run_each(CALL, CASES, ["n"]))
    assert got == [kind if case is CASES[2] else len(case.X) for case in CASES]


def test_each_case_has_a_time_limit_of_its_own(subject_that):
    with subject_that("spin(0.04)", seconds=0.12) as subject:
        got = outcomes(subject.run_each(CALL, CASES, ["n"]))
    assert got == [len(case.X) for case in CASES]


def test_a_reply_that_was_left_unread_is_not_taken_for_a_later_call(subject_that):
    with subject_that("pass") as subject:
        with closing(subject.run_each(CALL, CASES, ["n"])) as replies:
            next(replies)
        assert outcomes([subject.run(Call("work", "n = -rows(X)"), CASES[0], ["n"])])[0] < 0

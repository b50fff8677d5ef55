import pytest

from refpca.engine.decide import Decision, Doubt, decide
from refpca.engine.decide import Tested as Group
from refpca.engine.records import Place, Problem

A, B = Doubt("a", "reading.call"), Doubt("b", "reading.entry")
PASS, FAIL = Group(passed=True), Group(passed=False)
PLACE = Place("pca.py", None, 3, "x +")
CORRECT, WRONG = Decision("correct"), Decision("wrong")
BROKEN = Decision("broken", "SyntaxError", PLACE)
FOR_A = Decision("review", "refpca cannot tell: a.", setting="reading.call")

TABLE = {
    "all pass": ([PASS, PASS], None, CORRECT),
    "one fails": ([PASS, FAIL], None, WRONG),
    "nothing was checked": ([], None, Decision("review", "Nothing in it was checked.")),
    "a doubted pass": ([PASS, Group(True, A)], None, FOR_A),
    "a doubted failure": ([PASS, Group(False, A)], None, FOR_A),
    "a sure failure beside a doubted one": ([Group(False, A), FAIL], None, WRONG),
    "a sure failure beside a doubted pass": ([Group(True, A), FAIL], None, WRONG),
    "a failure's doubt comes first": ([Group(True, B), Group(False, A)], B, FOR_A),
    "a part that was not checked": ([PASS], A, FOR_A),
    "that comes before a pass's doubt": ([Group(True, B)], A, FOR_A),
    "that does not excuse a failure": ([FAIL], A, WRONG),
    "it could not be called": ([], A, FOR_A),
    "a doubt with no setting": ([], Doubt("It is empty."), Decision("review", "It is empty.")),
    "it does not run": ([], Problem("SyntaxError", place=PLACE), BROKEN),
    "so nothing else counts": ([PASS, FAIL], Problem("SyntaxError", place=PLACE), BROKEN),
}


@pytest.mark.parametrize(("tested", "obstacle", "decision"), TABLE.values(), ids=TABLE)
def test_the_verdict_follows_the_table(tested, obstacle, decision):
    assert decide(tested, obstacle) == decision

"""What a reading assumed can only spare it a failure, and what it left out can only cost a pass."""

import pytest

from refpca.engine import decide as deciding
from refpca.engine.decide import Doubt, Ledger, decide

GUESS = Doubt("an argument was made up", "call")
EXTRA = Doubt("one result is unexplained", "outputs")


@pytest.mark.parametrize(
    ("passed", "ledger", "options", "verdict", "setting"),
    [
        (True, Ledger(assumed=(GUESS,)), {}, "correct", None),
        (False, Ledger(assumed=(GUESS,)), {}, "review", "call"),
        (False, Ledger(assumed=(GUESS,)), {"confirmed": True}, "wrong", None),
        (True, Ledger(left_out=(EXTRA,)), {}, "review", "outputs"),
        (True, Ledger(left_out=(EXTRA,)), {"confirmed": True}, "review", "outputs"),
        (False, Ledger(left_out=(EXTRA,)), {}, "wrong", None),
        (True, Ledger(listed=("plot",)), {}, "correct", None),
        (False, Ledger(listed=("plot",)), {}, "wrong", None),
    ],
)
def test_an_entry_turns_only_its_own_verdict_into_review(passed, ledger, options, verdict, setting):
    decision = decide([deciding.Tested(passed, ledger=ledger, **options)])
    assert (decision.verdict, decision.setting) == (verdict, setting)


def test_a_setting_settles_its_own_entries_and_no_others():
    ledger = Ledger((GUESS, EXTRA), (GUESS, EXTRA), ("plot",))
    assert ledger.settling("call") == Ledger((EXTRA,), (EXTRA,), ("plot",))


def test_joined_ledgers_keep_every_entry_in_order():
    joined = Ledger((GUESS,), (EXTRA,), ("plot",)) + Ledger((EXTRA,), (GUESS,), ("load",))
    assert joined == Ledger((GUESS, EXTRA), (EXTRA, GUESS), ("plot", "load"))

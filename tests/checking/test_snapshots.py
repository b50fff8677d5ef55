from dataclasses import replace
from functools import cache

import pytest

import refpca
from refpca.checking.api import report_of
from refpca.checking.changes import changes
from refpca.checking.snapshots import read_snapshot
from refpca.spec.cases.library import library_cases
from tests.checking.support import FEW, adapter_of
from tests.support import command

SIDEWAYS = "X = np.ascontiguousarray(X[::-1])\n"


@pytest.fixture(scope="module")
def saved(tmp_path_factory, checked):
    folder = tmp_path_factory.mktemp("snapshots")

    @cache
    def save(mutant, accuracy="covariance", before="", every_case=False, **conventions):
        adapter = adapter_of(mutant, **conventions)
        adapter = replace(adapter, fit=before + adapter.fit)
        path = folder / f"{len(list(folder.iterdir()))}.json"
        on = library_cases() if every_case else FEW
        path.write_text(report_of(checked(adapter, accuracy, on)).to_json())
        return path

    return save


def between(old, new):
    return [(c.kind, c.regression) for c in changes(read_snapshot(old), read_snapshot(new))]


def test_other_rounding_is_no_change(saved):
    old, new = (saved("Sound", before=each, every_case=True) for each in ("", SIDEWAYS))
    assert read_snapshot(old).checks != read_snapshot(new).checks
    assert between(old, new) == []


def test_a_new_failure_is_a_regression_and_its_reverse_is_a_fix(saved):
    good, bad = saved("Sound"), saved("SumsTheNoise")
    assert set(between(good, bad)) == {("new failure", True)}
    assert set(between(bad, good)) == {("fix", False)}
    done = command("diff", good, bad)
    assert done.returncode == 1
    assert "New failure: the law noise-variance (“The noise variance is the mean" in done.stdout
    assert "on everyday data (plain, iris)" in done.stdout


@pytest.mark.slow
def test_the_command_does_not_fail_for_a_fix(saved):
    assert command("diff", saved("SumsTheNoise"), saved("Sound")).returncode == 0


def test_digits_lost_within_the_level_asked_for_are_a_regression(saved):
    old, new = saved("Sound", "float32"), saved("SinglePrecision", "float32")
    assert set(between(old, new)) == {("lost digits", True)}
    assert between(new, old) == []


def test_changed_signs_are_reported_and_count_where_a_rule_was_declared(saved):
    unruled = saved("FlipsSigns", signs=None)
    assert between(saved("Sound", signs=None), unruled) == [("convention", False)]
    assert ("convention", True) in between(saved("Sound"), unruled)


def test_a_changed_divisor_is_a_regression_though_both_are_correct(saved):
    (change,) = changes(*map(read_snapshot, (saved("Sound"), saved("DividesByN", divisor="n"))))
    assert (change.summary, change.regression) == ("divisor was n-1, and is n", True)


def test_a_new_refusal_is_a_regression(saved):
    refusal = "if len(X) < X.shape[1]: raise ValueError('wide')\n"
    undeclared, declared = (saved("Sound", before=refusal, refuses=r) for r in ((), ("wide",)))
    assert set(between(saved("Sound"), undeclared)) == {("new failure", True)}
    assert set(between(saved("Sound"), declared)) == {("no longer checked", True)}


def test_snapshots_at_different_levels_are_not_compared(saved):
    with pytest.raises(refpca.InputError, match="same --accuracy"):
        between(saved("Sound"), saved("Sound", "float32"))


@pytest.mark.parametrize(
    "content", ["", "[]", '{"format": 2}', '{"format": 1, "results": [{"source": "a.py"}]}']
)
def test_what_is_no_snapshot_is_refused_by_name(content, tmp_path):
    (tmp_path / "x.json").write_text(content)
    with pytest.raises(refpca.InputError, match=r"x\.json"):
        read_snapshot(tmp_path / "x.json")


def test_snapshots_that_cannot_be_compared_do_not_pass(saved):
    old = read_snapshot(saved("Sound"))
    with pytest.raises(refpca.InputError, match="no case in common"):
        changes(old, replace(old, cases=[replace(note, digest="") for note in old.cases]))
    with pytest.raises(refpca.InputError, match="--core"):
        changes(old, replace(old, core=False))


def test_a_check_that_the_older_edition_did_not_make_is_no_regression(saved):
    first = replace(read_snapshot(saved("Sound")), edition=1, warnings=None)
    for mutant, expected in ("DoesNotInvert", "new check"), ("SumsTheNoise", "new failure"):
        found = changes(first, read_snapshot(saved(mutant)))
        assert (found[0].kind, found[0].regression) == (expected, expected == "new failure")


def test_an_output_that_is_gone_is_a_regression_though_its_cases_fail_another_law(saved):
    old = read_snapshot(saved("FlipsSigns"))
    failing = {check.case for check in old.checks if check.status == "fail"}
    checks = [c for c in old.checks if not (c.law == "ratios" and c.case in failing)]
    (change,) = changes(old, replace(old, checks=checks))
    assert (change.kind, change.regression) == ("no longer checked", True)


def test_a_verdict_that_turns_from_correct_to_review_is_a_regression(saved):
    old = read_snapshot(saved("Sound"))
    (change,) = changes(old, replace(old, verdict="review"))
    assert (change.summary, change.regression) == ("the verdict was correct, and is review", True)
    assert changes(replace(old, edition=1), replace(old, verdict="review")) == []


def test_a_default_k_is_shown_as_a_count(saved):
    (change,) = changes(*map(read_snapshot, (saved("Sound"), saved("Sound", default_k=2))))
    assert change.summary == "default_k was all, and is 2"

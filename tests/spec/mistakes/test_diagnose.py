from dataclasses import replace

import numpy as np
import pytest

from refpca.spec.cases.classroom import Domain, suite
from refpca.spec.laws.checks import checks_of
from refpca.spec.laws.tolerance import ADVICE, CLASSROOM
from refpca.spec.laws.truth import truth_of
from refpca.spec.mistakes.catalogue import MISTAKES
from refpca.spec.mistakes.diagnose import diagnose, diagnose_offsets
from refpca.spec.mistakes.evidence import Observation
from refpca.spec.mistakes.textbook import Textbook
from tests.support import failures

SUITE = suite(0, Domain())
ELSEWHERE = {"one-pass-covariance", "ready-made-pca"}


def observe(variant, cases=SUITE.ordinary, level=CLASSROOM):
    for case in cases:
        answer = variant.answer(case)
        answer.parts.pop("covariance")
        yield Observation(
            answer, truth_of(case), bool(failures(checks_of(answer, truth_of(case), level)))
        )


def ids(variant):
    return [mistake.id for mistake in diagnose(list(observe(variant))).mistakes]


@pytest.mark.parametrize("name", sorted(MISTAKES.keys() - ELSEWHERE))
def test_each_mistake_is_told_from_all_the_others(name):
    assert ids(MISTAKES[name].variant) == [name]


def test_one_pass_covariance_is_told_on_shifted_data():
    far = [case for case in SUITE.hard if "offset" in case.tags]
    seen = list(observe(MISTAKES["one-pass-covariance"].variant, far, ADVICE))
    assert [mistake.id for mistake in diagnose_offsets(seen)] == ["one-pass-covariance"]


@pytest.mark.parametrize(
    ("first", "second", "step"),
    [
        ("no-centering", "ascending", "eigenpairs"),
        ("grand-mean", "wrong-divisor", "variances"),
        ("unsorted", "ratio-over-kept", "ratios"),
        ("rows-for-columns", "inverse-drops-mean", "invert"),
        ("sort-permutes-rows", "recenters-new-data", "project_new"),
    ],
)
def test_two_mistakes_in_different_stages_are_both_named(first, second, step):
    both = replace(MISTAKES[first].variant, **{step: getattr(MISTAKES[second].variant, step)})
    assert ids(both) == [first, second]


def test_a_fault_outside_the_catalogue_gets_no_name():
    diagnosis = diagnose(list(observe(Textbook(covariance=lambda X, Xc: abs(Xc).T @ abs(Xc)))))
    assert not diagnosis.mistakes
    assert "components" in diagnosis.unexplained


def test_one_input_is_not_enough_for_a_name():
    seen = list(observe(MISTAKES["ascending"].variant, SUITE.ordinary[:1]))
    assert [mistake.id for mistake in diagnose(seen, enough=1).mistakes] == ["ascending"]
    assert not diagnose(seen).mistakes


@pytest.mark.parametrize("order", ["ascending", "unsorted"])
def test_a_wrong_order_is_named_behind_rows_taken_for_columns(order):
    rows = MISTAKES["rows-for-columns"].variant
    both = replace(rows, eigenpairs=MISTAKES[order].variant.eigenpairs)
    assert ids(both) == ["rows-for-columns", order]


def test_a_mistake_is_named_where_another_slip_spoils_a_few_inputs():
    def select(vectors, k):
        return np.abs(vectors[:, :k].T) + (len(vectors) == 5)

    diagnosis = diagnose(list(observe(Textbook(select=select))))
    assert [mistake.id for mistake in diagnosis.mistakes] == ["abs-components"]
    assert not diagnosis.complete


def test_adding_back_one_number_is_not_adding_back_the_mean():
    variant = Textbook(invert=lambda T, mean, V: T @ V + mean.mean())
    assert ids(variant) == ["inverse-drops-mean"]

import hashlib

import numpy as np
import pytest

from refpca.spec.cases import datasets
from refpca.spec.cases.classroom import Domain, Suite
from refpca.spec.cases.library import library_cases
from refpca.spec.cases.named import named_cases
from refpca.spec.laws.tolerance import CLASSROOM, fair_depth
from refpca.spec.laws.truth import truth_of


def digest(cases):
    return hashlib.sha256(b"".join(c.X.tobytes() + c.new_rows.tobytes() for c in cases)).hexdigest()


def test_named_cases_have_the_same_bytes_under_every_numpy():
    assert digest(named_cases().values()).startswith("cd09ae45135cf7eb")


def test_a_librarys_further_cases_have_the_same_bytes_under_every_numpy():
    cases = list(library_cases().values())
    assert digest(cases[:59]).startswith("7c61602b25d586c9")  # those of the first edition
    assert digest(cases).startswith("ddc220657d8cd018")


def test_a_seed_gives_the_same_cases_under_every_numpy_and_another_seed_does_not():
    assert digest(Suite(0, Domain()).ordinary).startswith("4bd90111fd1c16c4")
    assert digest(Suite(1, Domain()).ordinary) != digest(Suite(0, Domain()).ordinary)


def test_the_two_irises_differ_in_rows_35_and_38():
    differs = (datasets.iris().floats != datasets.iris_uci().floats).any(axis=1)
    assert (np.flatnonzero(differs) + 1).tolist() == [35, 38]


def test_the_ties_are_exact():
    variances = truth_of(named_cases()["tie-cut"]).variances
    assert variances[0] > variances[1] == variances[2] == variances[3] > variances[4]


def test_derived_cases_keep_the_spectrum():
    cases = named_cases()
    for how in ("rotated", "negated", "permuted", "shifted-1e5"):
        np.testing.assert_allclose(
            truth_of(cases[f"plain-{how}"]).deviations, truth_of(cases["plain"]).deviations, 1e-10
        )


@pytest.mark.parametrize("domain", [Domain(), Domain(d=2), Domain(d=4, n=150), Domain(d=9)])
@pytest.mark.parametrize("seed", range(3))
def test_ordinary_cases_are_fair_raw_and_standardized(seed, domain):
    cases = Suite(seed, domain).ordinary
    assert cases
    for case in cases:
        assert domain.admits(case)
        for scaling in ("none", "sd"):
            assert fair_depth(truth_of(case, scaling), CLASSROOM) >= case.k, case.name


@pytest.mark.parametrize("seed", range(5))
def test_further_cases_are_fair_and_so_count(seed):
    cases = Suite(seed, Domain()).further
    assert cases
    for case in cases:
        assert fair_depth(truth_of(case), CLASSROOM) >= case.k, case.name


@pytest.mark.parametrize("seed", range(5))
def test_eig_really_returns_the_out_of_order_cases_unsorted(seed):
    cases = [case for case in Suite(seed, Domain()).ordinary if "out-of-order" in case.name]
    assert len(cases) == 4
    for case in cases:
        values = np.linalg.eig(np.cov(case.X.T))[0].real
        assert list(np.argsort(-values)[: case.k]) != list(range(case.k))

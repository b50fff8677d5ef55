from contextlib import closing

import pytest

from refpca.checking.examiner import Examiner
from refpca.checking.libraries.subject import LibrarySubject, Runner
from refpca.checking.libraries.target import Target
from refpca.checking.suite import check_target
from refpca.spec.laws.tolerance import LEVELS
from tests.checking.support import FEW, cases_named


@pytest.fixture(scope="session")
def shared_process():
    """Starting a process takes longer than most checks of a mutant."""
    with closing(LibrarySubject(Runner(60))) as subject:
        yield subject


@pytest.fixture(scope="session")
def examiner_of(shared_process):
    def examiner(adapter):
        shared_process.adopt(adapter)
        return Examiner(adapter, shared_process, LEVELS["covariance"])

    return examiner


@pytest.fixture(scope="session")
def checked(shared_process):
    """The record of an adapter's plain fits on a few cases."""

    def check(adapter, accuracy="covariance", on=FEW):
        shared_process.adopt(adapter)
        target = Target(adapter, shared_process)
        return check_target(target, LEVELS[accuracy], cases_named(on), core=True)

    return check

import pickle
import subprocess
import sys

import mpmath
import numpy as np
import pytest

import refpca
from refpca.analysis.figures import fractions
from refpca.spec.cases.named import named_cases
from tests.support import ROOT

STORED = (ROOT / "tests/stored/certificate-1.pickle").read_bytes()
RADII = {
    "variances": "variance_radii",
    "ratios": "ratio_radii",
    "singular_values": "singular_value_radii",
    "mean": "mean_radii",
    "scale": "scale_radii",
}
pytestmark = pytest.mark.skipif(
    mpmath.__version__.startswith("1.3"), reason="mpmath 1.3 cannot read 1.4's pickles"
)


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_stored_certificate_opens_whole_at_the_default_precision(saved_again):
    stored = pickle.loads(STORED)
    if saved_again:
        stored = pickle.loads(pickle.dumps(stored))
    true = refpca.certify(named_cases()["iris"].X, digits=80)
    assert (stored.digits, stored.rank, stored.clusters) == (30, 4, true.clusters)
    for name, radii in RADII.items():
        found, right = (np.array(fractions(getattr(each, name))) for each in (stored, true))
        assert (np.abs(found - right) <= fractions(getattr(stored, radii))).all()
        assert (getattr(stored, radii) < 1e-30 * getattr(stored, name)).all()
    assert np.abs(stored.components - true.components).max() < 1e-30


def test_opening_it_changes_nothing_for_other_numbers():
    with mpmath.workdps(40):
        third = pickle.dumps(mpmath.mpf(1) / 3)
    pickle.loads(STORED)
    assert mpmath.mp.prec == 53
    assert pickle.loads(third) == pickle.loads(pickle.dumps(mpmath.mpf(1) / 3)) == 1 / 3


@pytest.mark.slow
def test_one_that_mpmath_has_rounded_is_refused_and_opens_the_next_time():
    # As the release pickled [mpf, certificate], with mpmath's function looked up first.
    script = """
import copyreg, io, pickle, mpmath, refpca
from mpmath import ctx_mp_python
class AsReleased(pickle.Pickler):
    def reducer_override(self, value):
        if isinstance(value, mpmath.mpf):
            return ctx_mp_python._make_mpf, (value._mpf_,)
        if isinstance(value, refpca.Certificate):
            return copyreg.__newobj__, (refpca.Certificate,), vars(value)
        return NotImplemented
proved, file = refpca.certify([[0], [0], [1]]), io.BytesIO()
AsReleased(file).dump([mpmath.mpf(1), proved])
try:
    pickle.loads(file.getvalue())
except pickle.UnpicklingError as error:
    print(error, pickle.loads(file.getvalue())[1].mean[0] == proved.mean[0])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert "mpmath has rounded" in run.stdout, run.stderr
    assert run.stdout.split()[-1] == "True"

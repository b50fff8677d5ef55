import numpy as np
from hypothesis import assume

from tests.solvers.support import EPS


def spread_and_noise(X):
    """The largest centered entry, and the relative error that rounding the rows allows.

    That error grows when the data sits far from zero.
    """
    spread = np.abs(X - X.mean(axis=0)).max()
    assume(spread > 0)
    return spread, 10 * X.size * EPS * (1 + np.abs(X).max() / spread)

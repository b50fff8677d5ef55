"""Hypothesis strategies for PCA inputs.

Arrays of independent entries are nearly always rank-deficient or dull. These choose a spectrum
first, then a rotation, an offset and a scale.
"""

from random import Random

import numpy as np
from hypothesis import strategies as st

from refpca.core.arrays import Floats
from refpca.spec.cases.build import with_deviations, with_exact_spectrum
from refpca.spec.cases.case import Case, case_of

# From one standard deviation to the next: a gap, a tie, a near tie, a cliff, or a zero.
_STEPS = st.one_of(
    st.floats(0.2, 0.9),
    st.just(1.0),
    st.integers(3, 15).map(lambda digits: 1 - 10.0**-digits),
    st.integers(1, 9).map(lambda digits: 10.0**-digits),
    st.floats(0.2, 0.9) | st.just(0.0),
)


@st.composite
def matrices(draw: st.DrawFn, *, max_rows: int = 24, max_columns: int = 8) -> Floats:
    """Tall or wide data, with offsets up to 1e9 standard deviations and scales to 1e±140."""
    n, d = draw(st.integers(2, max_rows)), draw(st.integers(1, max_columns))
    rng = Random(draw(st.integers(0, 2**32)))
    rank = min(n - 1, d)
    if draw(st.integers(0, 4)) == 4:  # ties and zeros that are exact, and not only to rounding
        count = min(n // 2, d)
        lengths = draw(st.lists(st.integers(0, 3), min_size=count, max_size=count))
        data = with_exact_spectrum(rng, d, lengths)[0].astype(np.float64) / 1024
    else:
        steps = draw(st.lists(_STEPS, min_size=rank - 1, max_size=rank - 1))
        axes = np.eye(rank, d)[:, ::-1] if draw(st.integers(0, 5)) == 5 else None
        data = with_deviations(rng, n, d, np.cumprod([1.0, *steps]).tolist(), axes)
    offset = draw(st.sampled_from([0, 1, 1e3, 1e6, 1e9]))
    factor = draw(st.just(1.0) | st.integers(-140, 140).map(lambda power: 10.0**power))
    means = np.array([offset * rng.uniform(-1, 1) for _ in range(d)], dtype=np.float64)
    return (data + means) * float(factor)


@st.composite
def matrices_with_k(
    draw: st.DrawFn, *, max_rows: int = 24, max_columns: int = 8
) -> tuple[Floats, int]:
    """Such a matrix, and a number of components from 1 to min(n, d)."""
    X = draw(matrices(max_rows=max_rows, max_columns=max_columns))
    return X, draw(st.integers(1, min(X.shape)))


def cases(*, max_rows: int = 24, max_columns: int = 8) -> st.SearchStrategy[Case]:
    drawn = matrices_with_k(max_rows=max_rows, max_columns=max_columns)
    return drawn.map(lambda pair: case_of("drawn", "Drawn by Hypothesis.", *pair))

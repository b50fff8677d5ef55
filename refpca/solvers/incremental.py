"""PCA of data that comes in batches, or does not fit in memory.

Each batch is reduced to its count, its mean and the triangular factor R of its centered rows,
and those merge (see `moments`). RᵀR = XcᵀXc, so R has the data's singular values and components.
Nothing is truncated on the way and no covariance is formed: any batching gives the same PCA, as
accurate as `svd`'s. It costs O(nd²), in one pass, with memory for one batch and d² numbers.
"""

from functools import partial

import numpy as np

from refpca.core.blocks import Progress, data_blocks
from refpca.core.inputs import Data, check_shape
from refpca.core.reals import Reals
from refpca.solvers import svd
from refpca.solvers.choice import Choice, check_k
from refpca.solvers.decomposition import Decomposition
from refpca.solvers.moments import Moments, merged, moments_of
from refpca.solvers.roots import root_of


def solve(
    X: Data, k: Choice, progress: Progress | None, *, ddof: int, center: bool, scale: bool
) -> Decomposition:
    blocks = data_blocks(X, ddof=ddof)
    check_k(k, min(blocks.n, blocks.d))  # before the long read, not after
    moments = blocks.fold(partial(summarize, center=center), merged, progress)
    return decompose(moments, ddof=ddof, scale=scale)


def summarize(batch: Reals, *, center: bool) -> Moments:
    return moments_of(batch, center=center).compressed()


def decompose(moments: Moments, *, ddof: int, scale: bool) -> Decomposition:
    check_shape(moments.count, len(moments.mean), ddof=ddof)
    return svd.decompose(moments, ddof=ddof, scale=scale)


def resumed(found: Decomposition) -> Moments | None:
    """The moments behind a decomposition, if it has kept them. A complete one's root is ΣVᵀ."""
    frame = found.frame
    if found.rows is not None:
        root = found.rows
    elif found.covariance is not None:
        root = root_of(found.covariance * frame.divisor)
    elif found.is_complete:
        root = np.sqrt(found.spectrum * frame.divisor)[:, None] * found.components
    else:
        return None
    scale, units = np.frexp(frame.scale)
    root = root * scale
    return Moments.of_parts(
        frame.count, frame.mean, frame.remainder, root, units + frame.exponent, frame.origin
    )

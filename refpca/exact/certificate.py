"""`certify`: the true PCA, with proved bounds, in mpmath numbers."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from refpca.core.arrays import Numbers
from refpca.core.blocks import Blocks, Progress, data_blocks
from refpca.core.errors import InputError
from refpca.core.inputs import Data, check_scalable, is_whole, reals
from refpca.core.reals import Reals
from refpca.exact import limits, old_pickles
from refpca.exact.arithmetic import check_arithmetic
from refpca.exact.enclosures import angles_of, enclosures_of
from refpca.exact.moments import Moments, moments_of
from refpca.exact.mpmath_numbers import centers_and_radii, of_integers, upper_ends
from refpca.exact.problem import ExactData
from refpca.exact.proof import Proof, prove

_PROGRESS_TOTAL = 1000


@dataclass(frozen=True, eq=False)
class Certificate:
    """The m leading components, all min(n, d) or else k, as arrays of mpmath numbers.

    Each true value lies within its radius of the value given, and each radius is below
    10**-digits of its value. The other fields mean what they do in `PCAResult`.

    Attributes:
        rank: The exact rank, or k if that is less. Later variances and their radii are exactly 0.
        clusters: The components' indices, grouped where the variances could not be told apart.
            Inside a cluster only the span is determined, and any basis of it is as right.
            If k cuts through a cluster, it still lists all its indices.
        angles: (m,), a bound in radians, below 10**-digits, on the angle between a component
            and the true one, or between its cluster's span and the true subspace.
    """

    digits: int
    rank: int
    clusters: tuple[tuple[int, ...], ...]
    angles: Numbers
    variances: Numbers
    variance_radii: Numbers
    ratios: Numbers
    ratio_radii: Numbers
    singular_values: Numbers
    singular_value_radii: Numbers
    mean: Numbers
    mean_radii: Numbers
    scale: Numbers
    scale_radii: Numbers
    _proof: Proof = field(repr=False)

    @cached_property
    def components(self) -> Numbers:
        """(m, d), rows that are orthonormal to within 10**-digits.

        Their bounds are proved with the rest, but their m·d numbers wait until they are read.
        """
        return of_integers(self._proof.components, -self._proof.bits)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, each.name) for each in fields(self))

    # A pickle of refpca 0.1.0 calls `__new__` with no fields, reads them, and calls `__setstate__`.
    def __new__(cls, *values: Any, **named: Any) -> "Certificate":
        if not (values or named):
            old_pickles.start()
        return super().__new__(cls)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(old_pickles.finish(state, state["_proof"].bits))


def certify(
    X: Data,
    k: int | None = None,
    *,
    digits: int = 50,
    ddof: int = 1,
    center: bool = True,
    scale: bool = False,
    progress: Progress | None = None,
) -> Certificate:
    """The PCA of X with `digits` proved significant digits in every variance that is not zero.

    With k, only the k leading components are given, with the proof that they are those. The
    other options are those of `pca`.

    Every entry is taken exactly: a float as the binary fraction that it is, and a `Decimal` or a
    `Fraction` as written. A memory-mapped or Dask array is read a block at a time, and the result
    does not depend on the blocks.

    `progress` is called as progress(done, total), with a rough measure of the work.

    Raises:
        InputError: X or an option cannot be used, the proof would be too large, or this
            thread's floating-point arithmetic is not IEEE 754's default.

    >>> proved = certify([[1, 2], [2, 4], [3, 6]], digits=30)
    >>> proved.rank, float(proved.variances[0])
    (1, 5.0)
    """
    check_arithmetic()
    limits.check_digits(digits)
    digits, blocks = int(digits), data_blocks(X, ddof=ddof)
    most = min(blocks.n, blocks.d)
    if k is not None and not (is_whole(k) and 1 <= k <= most):
        raise InputError(f"k must be None or a whole number from 1 to {most}, not {k!r}")
    limits.check_size(blocks.n, blocks.d, digits)
    share, advance = limits.reading_share(blocks.n, blocks.d, digits), _rising(progress)
    advance(0)
    read = _read(blocks, lambda rows, n: advance(share * rows / n))
    data = ExactData(read, ddof=ddof, center=center)
    if scale:
        check_scalable(data.column_squares == 0)
    else:
        limits.check_spread(blocks.n, data.column_squares.tolist(), digits)
    proof = prove(
        data,
        digits=digits,
        scale=scale,
        k=k and int(k),
        report=lambda part: advance(share + (1 - share) * part),
    )
    enclosed = enclosures_of(data, proof, scale=scale)
    certificate = Certificate(
        digits,
        proof.rank,
        tuple(tuple(cluster) for cluster in proof.clusters),
        upper_ends(angles_of(proof)),
        *centers_and_radii(enclosed.variances),
        *centers_and_radii(enclosed.ratios),
        *centers_and_radii(enclosed.singular_values),
        *centers_and_radii(enclosed.mean),
        *centers_and_radii(enclosed.scale),
        proof,
    )
    advance(1)
    return certificate


def _read(blocks: Blocks, progress: Progress) -> Reals | Moments:
    if blocks.n >= blocks.d:
        return blocks.fold(moments_of, Moments.__add__, progress)
    # Wide data is no larger than its components, so it is held whole.
    return reals(blocks.source)


def _rising(progress: Progress | None) -> Callable[[float], None]:
    """A callback for the share of the work done. That estimate can fall; `progress` never does."""
    shown = -1

    def advance(part: float) -> None:
        nonlocal shown
        if progress and (done := int(part * _PROGRESS_TOTAL)) > shown:
            shown = done
            progress(done, _PROGRESS_TOTAL)

    return advance

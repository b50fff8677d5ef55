"""Eigenvalues too close for Newton's step (Ogita and Aishima, 2019). Nothing here is trusted.

Shifted by one of its values, a cluster's block has gaps that float64 can see, so `eigh` can
rotate it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.exact.fixed import Fixed
from refpca.exact.rough import Rough, nearly


@dataclass(frozen=True, eq=False)
class Block:
    """A cluster's part of VᵀAV, less its first value, in units of 2**`exponent`."""

    members: Numbers
    entries: Floats
    exponent: int


def connected(linked: Numbers) -> Iterator[Numbers]:
    """The connected sets, of more than one index, of a symmetric and reflexive relation."""
    unseen = linked.sum(axis=1) > 1
    while unseen.any():
        members = linked[unseen.argmax()].copy()
        while (reached := linked[members].any(axis=0) & ~members).any():
            members |= reached
        unseen &= ~members
        yield np.flatnonzero(members)


def overlaps(vectors: Fixed, clusters: list[Numbers], bits: int) -> Fixed:
    """VᵀV between different vectors of one cluster, and zero elsewhere."""
    tied = np.concatenate(clusters)
    labels = np.repeat(np.arange(len(clusters)), [len(cluster) for cluster in clusters])
    together = (labels == labels[:, None]) & (tied != tied[:, None])
    return vectors[:, tied].gram(bits).signed(together).placed(vectors.shape, np.ix_(tied, tied))


def coupled(members: Numbers, couplings: Rough, gaps: Rough, noise: int) -> Block | None:
    """None if the block is diagonal but for noise: rotating would only spoil its orthogonality."""
    inside, spreads = couplings[np.ix_(members, members)], gaps[members[0], members]
    exponent = max(inside.size, spreads.size)
    entries = inside.over(exponent)
    entries = (entries + entries.T) / 2
    largest = np.abs(np.triu(entries, 1)).max()
    if not largest or np.log2(largest) + exponent <= noise:
        return None
    return Block(members, entries + np.diag(spreads.over(exponent)), exponent)


def rotated(values: Fixed, vectors: Fixed, blocks: list[Block], bits: int) -> tuple[Fixed, Fixed]:
    """The values and vectors with each block's turned to its own eigenpairs."""
    size = vectors.shape[1]
    rotation, firsts = np.eye(size), np.arange(size)
    shifts, exponents = np.zeros((1, size)), np.zeros((1, size), np.int32)
    for block in blocks:
        members = block.members
        shifts[0, members], rotation[np.ix_(members, members)] = np.linalg.eigh(block.entries)
        firsts[members], exponents[0, members] = members[0], block.exponent
    fractions, more = np.frexp(shifts)
    values = values[:, firsts] + values.of_floats(fractions, exponents + more).rounded(bits)
    return values, vectors.product(nearly(rotation, type(vectors)), bits)

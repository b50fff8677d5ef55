"""A data matrix read a block of rows at a time, so that it need not fit in memory."""

import mmap
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from importlib import import_module
from itertools import accumulate
from typing import Any, TypeAlias, TypeVar

import numpy as np

from refpca.core.arrays import Numbers
from refpca.core.containers import is_dask_array
from refpca.core.inputs import Data, check_form, check_shape, reals
from refpca.core.reals import Reals

#: Called as progress(done, total), in the caller's thread. `done` rises, and ends at `total`.
Progress: TypeAlias = Callable[[int, int], object]
Summary = TypeVar("Summary")

_BLOCK_ENTRIES = 2**20
# A Dask array's summaries are merged on the workers until at most this many are left.
_DASK_PARTS = 32


@dataclass(frozen=True, eq=False)
class Blocks:
    """A matrix (n, d) whose shape and dtype are checked. `fold` checks the entries it reads."""

    source: Any
    n: int
    d: int

    def fold(
        self,
        summarize: Callable[[Reals], Summary],
        merge: Callable[[Summary, Summary], Summary],
        progress: Progress | None = None,
    ) -> Summary:
        """Summarize each block of rows, and merge the summaries into one.

        Args:
            summarize: Takes a block of one row or more and all d columns.
            merge: Takes the summaries of two adjacent runs of rows, the earlier first, and
                changes neither. The runs may be grouped in any way. For a Dask array both
                functions run on the workers, so they and the summaries must pickle.
            progress: Told how many of the n rows are done.

        Raises:
            InputError: An entry is not a finite real number. The message names it.

        >>> data_blocks([[1, 2], [3, 4]], ddof=1).fold(lambda block: sum(block.exact()), np.add)
        array([4., 6.])
        """
        fold = _fold_dask if is_dask_array(self.source) else _fold_array
        return fold(self.source, summarize, merge, progress or _unwatched)


def data_blocks(X: Data, *, ddof: int) -> Blocks:
    """Check that X has the shape for a PCA, without reading an array's entries.

    X is a NumPy array, memory-mapped or not, a Dask array, or anything that `reals` takes.
    Dask chunks of unknown size cost a pass to count their rows. Whether a column is constant
    shows only in the summary: pass that to `check_scalable`.
    """
    source: Any = X
    if is_dask_array(X):
        if np.isnan(source.shape).any():
            source = source.copy().compute_chunk_sizes()
        check_form(source)
    elif isinstance(X, np.ndarray):
        check_form(X)
    else:
        source = reals(X)
    n, d = map(int, source.shape)
    check_shape(n, d, ddof=ddof)
    return Blocks(source, n, d)


def _fold_array(
    array: Numbers | Reals,
    summarize: Callable[[Reals], Summary],
    merge: Callable[[Summary, Summary], Summary],
    progress: Progress,
    first_row: int = 0,
) -> Summary:
    def summaries() -> Iterator[Summary]:
        n, rows = len(array), _block_rows(array.shape[1])
        for start in range(0, n, rows):
            yield summarize(reals(array[start : start + rows], first_row=first_row + start))
            _release_pages(array)
            progress(min(start + rows, n), n)

    return reduce(merge, summaries())


def _fold_dask(
    array: Any,
    summarize: Callable[[Reals], Summary],
    merge: Callable[[Summary, Summary], Summary],
    progress: Progress,
) -> Summary:
    dask, callbacks = import_module("dask"), import_module("dask.callbacks")

    n, d = array.shape
    if array.numblocks[1] > 1:
        # Whole rows, in chunks no larger than the caller's or than one block.
        height, width = array.chunksize
        array = array.rechunk((max(height * width // d, _block_rows(d)), d))
    heights = array.chunks[0]
    starts = accumulate(heights, initial=0)
    parts = [
        (height, dask.delayed(_fold_array)(chunk, summarize, merge, _unwatched, start))
        for chunk, height, start in zip(array.to_delayed().flat, heights, starts, strict=False)
        if height
    ]
    while len(parts) > _DASK_PARTS:
        pairs = zip(parts[::2], parts[1::2], strict=False)
        odd = parts[-1:] if len(parts) % 2 else []
        parts = [(i + j, dask.delayed(merge)(a, b)) for (i, a), (j, b) in pairs] + odd
    waiting = {part.key: height for height, part in parts}

    def finished(key: object, *_: object) -> None:
        if waiting.pop(key, 0):
            progress(n - sum(waiting.values()), n)

    def collected(part: Any) -> Summary:
        summary: Summary = part.compute()
        finished(part.key)
        return summary

    # A local scheduler works inside `persist`, and calls back. A cluster returns at once.
    with callbacks.Callback(posttask=finished):
        started = dask.persist(*(part for _, part in parts))
    return reduce(merge, map(collected, started))


def _block_rows(d: int) -> int:
    # At least d, so that a d × d summary costs no more than its block.
    return max(_BLOCK_ENTRIES // d, d)


def _release_pages(array: Any) -> None:
    """Give back the pages of a mapped file, which would otherwise stay resident once read."""
    while isinstance(getattr(array, "base", None), np.ndarray):
        array = array.base
    # A copy-on-write map holds the caller's changes in those pages and nowhere else.
    shared = isinstance(array, np.memmap) and array.mode != "c"
    if shared and isinstance(array.base, mmap.mmap) and sys.platform != "win32":
        array.base.madvise(mmap.MADV_DONTNEED)


def _unwatched(done: int, total: int) -> None:
    """The progress callback of a caller who gave none."""

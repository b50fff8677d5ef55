"""npy files, mapped from the disk and never read whole."""

import tempfile
import tokenize
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from refpca.core.arrays import Numbers
from refpca.core.errors import InputError
from refpca.tables.selection import Selection, unnamed
from refpca.tables.table import Aside, Choices, Table, dialect

_BLOCK_CELLS = 2**20
_LARGEST_COPY_IN_MEMORY = 2**28


def read_npy(path: Path, choices: Choices) -> Table:
    matrix = _mapped(path)
    n, d = matrix.shape
    names = [unnamed(j) for j in range(d)]
    selection = Selection(str(path), names, choices)
    reasons = [selection.reason_to_leave(j) for j in range(d)]
    used = [j for j in range(d) if not reasons[j]]
    if not used:
        raise InputError(f"{path} has no columns left")
    columns = slice(used[0], used[-1] + 1) if used[-1] - used[0] + 1 == len(used) else used

    dropped: list[int] = []
    for start, block in _blocks(path):
        values = block[:, columns]
        bad = np.isinf(values) if choices.drop_incomplete else ~np.isfinite(values)
        if bad.any():
            i, j = np.argwhere(bad)[0]
            problem = (
                "the value is missing (NaN); fill it in, or use --drop-incomplete"
                if np.isnan(values[i, j])
                else "the value is infinite"
            )
            raise InputError(f"{path}, row {start + i + 1}, {names[used[j]]}: {problem}")
        if choices.drop_incomplete:
            dropped += (start + np.flatnonzero(np.isnan(values).any(axis=1))).tolist()

    kept = np.delete(np.arange(n), dropped) if dropped else slice(None)
    label = None
    if selection.label is not None:
        cells = [str(value).removesuffix(".0") for value in matrix[kept, selection.label]]
        label = Aside(names[selection.label], "the label", cells)
    separator, mark = dialect(None, choices.decimal or ".")
    return Table(
        source=str(path),
        features=tuple(names[j] for j in used),
        values=matrix[:, columns]
        if isinstance(columns, slice) and not dropped
        else _complete_rows(path, used, n - len(dropped)),
        row_word="row",
        lines=range(1, n + 1) if isinstance(kept, slice) else (kept + 1).tolist(),
        label=label,
        left_out=tuple(
            label if label and j == selection.label else Aside(names[j], reason)
            for j, reason in enumerate(reasons)
            if reason
        ),
        dropped=[i + 1 for i in dropped],
        separator=separator,
        mark=mark,
    )


def _mapped(path: Path) -> Numbers:
    try:
        matrix = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, SyntaxError, OverflowError, tokenize.TokenError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{path} is not an npy file of numbers: {cause}") from None
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{path} must hold real numbers, but it holds {matrix.dtype} values")
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(
            f"{path} must be a matrix with a row for each sample, but its shape is {matrix.shape}"
        )
    return np.asarray(matrix)


def _blocks(path: Path) -> Iterator[tuple[int, Numbers]]:
    """Each block has a map of its own, so that the pages already read do not stay resident."""
    n, d = _mapped(path).shape
    step = max(1, _BLOCK_CELLS // d)
    return ((start, _mapped(path)[start : start + step]) for start in range(0, n, step))


def _complete_rows(path: Path, used: list[int], count: int) -> Numbers:
    shape, dtype = (count, len(used)), _mapped(path).dtype
    copy: Numbers
    if count * len(used) * dtype.itemsize <= _LARGEST_COPY_IN_MEMORY:
        copy = np.empty(shape, dtype)
    else:
        with tempfile.TemporaryFile() as file:  # the mapping outlives the handle
            copy = np.memmap(file, dtype, "w+", shape=shape)
    filled = 0
    for _, block in _blocks(path):
        values = block[:, used]
        values = values[~np.isnan(values).any(axis=1)]
        copy[filled : filled + len(values)] = values
        filled += len(values)
    return copy

"""What an argument looks like, by its values alone: enough to make one like it for other data."""

import csv
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refpca.worker.standins import Anything

Array = NDArray[np.float64]
_TABLES = (".npy", ".csv", ".tsv", ".txt", ".data", ".dat")
_MOST_LISTED = 64
# Angles are tested among so many vectors only, which keeps large data quick.
_FEW = 8


def literal_of(value: Any) -> str | None:
    """Source for a setting: a number, a word, or a short list of whole numbers or words."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value) in (bool, int, str):
        return repr(value)
    if type(value) is float:
        return repr(value) if np.isfinite(value) else f"float('{value}')"
    is_array = getattr(value, "ndim", 0) == 1 and not hasattr(value, "iloc")
    if not (is_array or isinstance(value, (list, tuple, range))) or len(value) > _MOST_LISTED:
        return None
    items = (
        value.tolist()
        if is_array
        else [getattr(v, "item", lambda v=v: v)() for v in value if np.ndim(v) == 0]
    )
    if len(items) != len(value) or any(type(item) not in (int, str) for item in items):
        return None
    if isinstance(value, np.ndarray):
        return f"np.array({items})" if len(set(items)) == len(items) else None  # not labels
    return repr(tuple(items) if isinstance(value, tuple) else items)


def numbers_in(value: Any) -> Array | None:
    if isinstance(value, Anything):
        return None
    if hasattr(value, "select_dtypes"):
        value = value.select_dtypes("number")
    if hasattr(value, "detach"):
        value = value.detach().cpu().numpy()
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return (
        array.real.astype(float, copy=False) if array.dtype.kind in "iufc" and array.size else None
    )


def digest_of(array: Array) -> str:
    sample = array.flat[:: 1 + array.size // 10_000]
    return hashlib.sha256(repr(array.shape).encode() + sample.tobytes()).hexdigest()[:16]


def container_of(value: Any) -> dict[str, Any]:
    if hasattr(value, "select_dtypes"):
        numeric = set(value.select_dtypes("number").columns)
        # For each column its name, and some of its words if it holds no numbers.
        columns = [
            (
                literal_of(name) or repr(str(name)),
                [] if name in numeric else sorted({str(v)[:40] for v in value[name][:999]})[:3],
            )
            for name in value.columns
        ]
        return {
            "container": "frame",
            "columns": columns if len(columns) <= 2 * _MOST_LISTED else [],
        }
    kinds = {"Series": "series", "matrix": "matrix", "list": "lists", "Tensor": "tensor"}
    return {"container": kinds.get(type(value).__name__, "array")}


def table_in(value: Any) -> tuple[Any, dict[str, Any]] | None:
    """The contents of the file that a string names, and how it is laid out."""
    if not isinstance(value, (str, Path)):
        return None
    if (path := Path(value)).suffix.lower() not in _TABLES or not path.is_file():
        return None
    if path.suffix.lower() == ".npy":
        return np.load(path), {"file": path.name}
    import pandas

    first = path.read_text(errors="replace").partition("\n")[0]
    delimiter = csv.Sniffer().sniff(first, ",;\t ").delimiter
    separator = r"\s+" if delimiter == " " else delimiter
    first_row = pandas.read_csv(path, sep=separator, header=None, nrows=1)
    header = first_row.select_dtypes("number").empty
    table = pandas.read_csv(path, sep=separator, header=0 if header else None)
    return table, {"file": path.name, "delimiter": delimiter, "header": header}


def traits_of(array: Array, matrices: Sequence[Array], tolerance: float) -> list[str]:
    """`matrices` are those seen before, of which a vector may be a row or the mean."""

    def close(a: Any, b: Any, scale: Any = 1.0) -> bool:
        return bool(np.all(np.abs(a - b) <= tolerance * scale))

    if array.ndim > 2:
        array = array.reshape(len(array), -1)
    size = np.abs(array).max()
    if array.ndim == 2:
        square = array.shape[0] == array.shape[1] > 1
        found = {
            "symmetric": square and close(array, array.T, size),
            "diagonal": square and close(array, np.diag(array.diagonal()), size),
        }
        for name, vectors in (("columns", array), ("rows", array.T)):
            products = vectors[:, :_FEW].T @ vectors[:, :_FEW]
            spreads = vectors.std(axis=0)
            found |= {
                f"orthonormal {name}": close(products, np.eye(len(products))),
                f"orthogonal {name}": close(products, np.diag(products.diagonal()), products.max()),
                f"centered {name}": len(vectors) > 2 and close(vectors.mean(axis=0), 0, size),
                f"standardized {name}": bool(
                    (np.abs(spreads[spreads > 0] - 1) <= 1 / len(vectors)).all()
                ),
            }
        return [name for name, holds in found.items() if holds]
    fitting = [each for each in matrices if each.shape[1:] == array.shape]
    steps = np.diff(array)
    found = {
        "whole": close(array, np.rint(array), 0),
        "falling": bool(array.min() >= -tolerance * size and (steps <= tolerance * size).all()),
        "adding to 1": close(array.sum(), 1),
        "rising to 1": bool(array.ndim and (steps >= -tolerance).all() and close(array[-1], 1)),
        "mean": any(close(each.mean(axis=0), array, size) for each in fitting),
        "scale": any(
            close(each.std(axis=0, ddof=i), array, size) for each in fitting for i in (0, 1)
        ),
    }
    return [name for name, holds in found.items() if holds]


def matrix_holding(row: Array, matrices: Sequence[Array]) -> Array | None:
    fitting = (each for each in matrices if each.shape[1:] == row.shape)
    return next((each for each in fitting if (each == row).all(axis=1).any()), None)

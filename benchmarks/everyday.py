"""The calls that people make most, each as a ratio to what they would use instead.

python benchmarks/everyday.py [--cpu] [--runs N] [WORD ...]

Each ratio is the median over runs in which the call and its peer take turns, with the same
threads. Times are by the wall clock; --cpu counts processor time on one thread, for a busy
machine. Words pick the rows whose names hold them. It needs polars, scikit-learn 1.5 or later, a
Unix and 300 MB of temporary disk space, and takes about three minutes.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

if "--cpu" in sys.argv:  # before NumPy starts its threads
    for library in ("OPENBLAS_NUM", "MKL_NUM", "OMP_NUM", "POLARS_MAX"):
        os.environ[f"{library}_THREADS"] = "1"

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import scipy.sparse
from sklearn.decomposition import PCA, IncrementalPCA
from timing import seconds

import refpca

Call = Callable[[], object]
POLARS = (
    "import sys, numpy as np, polars as pl; X = pl.read_csv(sys.argv[1]).to_numpy(); "
    "print(np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[1])"
)
# A child's peak memory starts at its parent's, so a small process stands between.
PEAK = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], capture_output=True); "
    "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == 'darwin' else 976.6))"
)


@dataclass(frozen=True)
class Row:
    """`prepare` makes the input, and gives the call and its peer."""

    name: str
    peer: str
    target: float | None
    prepare: Callable[[], tuple[Call, Call]]
    megabytes: int | None = None


def data(n: int, d: int, decay: float = 0.5) -> np.ndarray:
    """Correlated columns away from zero, whose i-th singular value is near i**-decay."""
    rng, m = np.random.default_rng(0), min(n, d)
    directions = np.linalg.qr(rng.standard_normal((d, m)))[0].T
    spreads = 30 * np.arange(1.0, m + 1) ** -decay
    return rng.standard_normal((n, m)) * spreads @ directions + rng.uniform(0, 50, d)


def fits(
    n: int, d: int, k: int | None, decay: float = 0.5, dtype: type = np.float64
) -> tuple[Call, Call]:
    X = data(n, d, decay).astype(dtype, copy=False)
    return partial(refpca.pca, X, k), partial(PCA(k).fit, X)


def with_booleans() -> tuple[Call, Call]:
    frame = pd.DataFrame(data(100_000, 20)).add_prefix("v")
    frame["flag"] = frame["v0"] > frame["v0"].median()
    return partial(refpca.pca, frame, 5), partial(PCA(5).fit, frame)


def transforms() -> tuple[Call, Call]:
    X = data(100_000, 100)
    return partial(refpca.PCA(5).fit(X).transform, X), partial(PCA(5).fit(X).transform, X)


def on_sparse_data(method: str) -> tuple[Call, Call]:
    rng, shape, stored = np.random.default_rng(0), (20_000, 5000), 400_000
    places = rng.integers(shape[0], size=stored), (shape[1] * rng.random(stored) ** 3).astype(int)
    X = scipy.sparse.csr_array((rng.random(stored), places), shape=shape)
    ours, theirs = (getattr(each(10).fit(X), method) for each in (refpca.PCA, PCA))
    return partial(ours, X), partial(theirs, X)


def batches() -> tuple[Call, Call]:
    X = data(5000, 784)

    def fed(estimator: Callable[[int], IncrementalPCA]) -> object:
        model = estimator(50)
        for batch in np.split(X, 50):
            model.partial_fit(batch)
        return model.components_

    return partial(fed, refpca.PCA), partial(fed, IncrementalPCA)


def python(*arguments: object) -> str:
    command = [sys.executable, *map(str, arguments)]
    # An installed package has its bytecode, so a checkout must be allowed to keep its own.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout


def solves(
    path: Path, n: int, *options: object, offset: float = 0, places: int | None = 6
) -> tuple[Call, Call]:
    frame, csv = pl.DataFrame(data(n, 20) + offset), path.with_suffix(".csv")
    frame.write_csv(csv, float_precision=places)
    if path != csv:
        book = openpyxl.Workbook()
        for row in (frame.columns, *pl.read_csv(csv).rows()):
            book.active.append(row)
        book.save(path)
    ours = partial(python, "-m", "refpca", "solve", path, *options)
    return ours, partial(python, "-c", POLARS, csv)


def proofs(
    n: int, d: int, k: int | None = None, read: bool = False, scale: bool = False
) -> tuple[Call, Call]:
    X = data(n, d)

    def proved() -> object:
        certificate = refpca.certify(X, k, scale=scale)
        return certificate.components if read else certificate.variances

    return proved, lambda: np.linalg.svd(X - X.mean(axis=0), full_matrices=False)


def rows(folder: Path) -> Iterator[Row]:
    for n, d, k, target in (
        (100_000, 100, 5, 1), (400, 4096, 10, 0.6), (10_000, 784, 50, 1.5), (3000, 2000, 10, 5),
    ):  # fmt: skip
        yield Row(f"pca, {n:,} × {d}, k = {k}", "sklearn", target, partial(fits, n, d, k))
    yield Row("pca, a DataFrame with a boolean column", "sklearn", 2, with_booleans)
    yield Row("transform, 100,000 × 100, k = 5", "sklearn", 1, transforms)
    yield Row("partial_fit, 784 columns", "IncrementalPCA", 2.5, batches)
    csv = partial(solves, folder / "table.csv")
    yield Row("solve, a CSV of 400,000 × 20", "polars", 2, partial(csv, 400_000), 450)
    digits, out = ("--digits", 20), ("--out", folder / "out")
    yield Row("solve --digits 20, 100,000 × 20", "polars", 2.5, partial(csv, 100_000, *digits))
    yield Row("solve --out, 100,000 × 20", "polars", 4, partial(csv, 100_000, *out))
    yield Row("solve, xlsx, 10,000 × 20", "polars", 2.5, partial(solves, folder / "t.xlsx", 10_000))
    svd = "numpy's SVD"
    yield Row("certify, 100 × 4096", svd, 5, partial(proofs, 100, 4096))
    yield Row("certify, the leading 5 of 2000 × 512", svd, 2, partial(proofs, 2000, 512, 5, True))

    # Harder inputs, which have no target.
    long_cells = partial(csv, 100_000, *digits, places=None)
    for name, peer, prepare in (
        ("pca, 10,000 × 784, k = 50, steep", "sklearn", partial(fits, 10_000, 784, 50, 2)),
        ("pca, 100,000 × 100, all, steep", "sklearn", partial(fits, 100_000, 100, None, 2)),
        ("pca, 100,000 × 100, float32", "sklearn", partial(fits, 100_000, 100, 5, 0.5, np.float32)),
        ("fit, sparse, 20,000 × 5000", "sklearn", partial(on_sparse_data, "fit")),
        ("transform, sparse, 20,000 × 5000", "sklearn", partial(on_sparse_data, "transform")),
        ("solve, 150 × 20", "polars", partial(csv, 150)),
        ("solve, 100,000 × 20, far from zero", "polars", partial(csv, 100_000, offset=1e6)),
        ("solve --digits 20, 17 digits a cell", "polars", long_cells),
        ("certify, 100 × 4096, every vector read", svd, partial(proofs, 100, 4096, read=True)),
        ("certify, 100 × 4096, scaled", svd, partial(proofs, 100, 4096, scale=True)),
    ):
        yield Row(name, peer, None, prepare)


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def report(row: Row, clock: Callable[[], float], runs: int) -> str:
    calls = row.prepare()
    # The first run pays for imports and cold caches.
    times = seconds(*calls, runs=1 + runs, clock=clock)[1:]
    (ours, theirs), ratio = np.median(times, axis=0), np.median(times[:, 0] / times[:, 1])
    line = f"{row.name:40} {ours:6.3f} s, {row.peer:14} {theirs:6.3f} s: {ratio:5.2f} times"
    if row.target:
        line += f" (at most {row.target}{'' if ratio <= row.target else ', MISSED'})"
    if row.megabytes and isinstance(calls[0], partial):
        peak = float(python("-c", PEAK, sys.executable, *calls[0].args))
        line += f"; {peak:.0f} MB (at most {row.megabytes}{', MISSED' * (peak > row.megabytes)})"
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--cpu", action="store_true")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    clock = processor_time if options.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as folder:
        for row in rows(Path(folder)):
            if not options.words or any(word in row.name for word in options.words):
                print(report(row, clock, options.runs), flush=True)


if __name__ == "__main__":
    main()
